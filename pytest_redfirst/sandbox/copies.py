"""Starting pytest in a copy as the parent was started in the project, with every path moved along."""

from __future__ import annotations

import marshal
import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import git
from ..corpus.sources import Changes
from . import installs, limits, redirect
from .channel import NOTES, Location, Message, Request
from .contents import Contents
from .pool import Child, Launch, Pool, Run
from .scratch import Scratch, explained_failures
from .workspace import Workspace

if TYPE_CHECKING:
    import pytest

_PARENTS_OWN = (
    "PYTEST_XDIST_", "PYTEST_CURRENT_TEST", "COV_CORE_", "COVERAGE_PROCESS_", "GITHUB_STEP_SUMMARY",
)  # fmt: skip


class Invocation(NamedTuple):
    """pytest's arguments, and the folder that it starts in. Paths into the project are moved to the copy."""

    arguments: Sequence[str]
    folder: Path


class Sandbox:
    """Runs children in copies of the project, each with its own changes laid over today's files.

    What a copy consists of is worked out once. Each slot of the pool has one copy, which is put back between
    two children. `root` is the folder that is copied, by default pytest's rootdir; `linked` folders are
    linked instead, and `left_out` ones are missing. A `size` of 0 leaves the number of slots to `limits`.
    """

    def __init__(
        self,
        config: pytest.Config,
        scratch: Scratch,
        *,
        root: Path | None = None,
        linked: Collection[Path] = (),
        left_out: Collection[Path] = (),
        size: int = 0,
    ) -> None:
        self._config = config
        # No test may come upon the hidden examples.
        hidden = [config.invocation_params.dir / each for each in [config.option.redfirst_hidden] if each]
        with explained_failures():
            self._contents = Contents(root or config.rootpath, scratch.folder, linked, [*left_out, *hidden])
        self.root = self._contents.root
        self.size = size or limits.pool_size(config, len(self._contents.entries))
        self._workspaces = [Workspace(self._contents, scratch.folder / str(n)) for n in range(self.size)]
        self._pool = Pool(scratch, self.size, self._prepare)
        self._installed: dict[Path, PurePosixPath] = {}
        self._built_files: dict[str, Path] = {}

    def files(self) -> list[str]:
        """Today's files that a copy holds, by their names from the root."""
        paths = (Path(each.source) for each in self._contents.entries.values() if each.kind == "file")
        names = (path.relative_to(self.root) for path in paths if path.is_relative_to(self.root))
        return [name.as_posix() for name in names if name.parts[0] != ".git"]

    def redirect_installs(self, changes: Iterable[Changes]) -> bool:
        """Have all later children import these files' packages from the copy. True if that is news."""
        units = {installs.unit_of(name, self.root, each) for each in changes for name in each}
        found = installs.installed_copies(self._contents, units)
        if is_news := not found.items() <= self._installed.items():
            self._installed |= found
            self._built_files = installs.only_installed(self.root, self._installed)
        return is_news

    def run(
        self,
        children: Sequence[Child[Request, Message]],
        time_limit: Callable[[Run[Request, Message]], float],
        watch: Callable[[Run[Request, Message]], None] | None = None,
    ) -> list[Run[Request, Message]]:
        """The run of each child, in order. Raises SandboxError if the temporary folder fails.

        `time_limit` gives the seconds that a child may take for its next message. `watch` sees each running
        child four times a second, and once more when it is over.
        """
        self.redirect_installs(child.changes for child in children)
        capture = self._config.pluginmanager.get_plugin("capturemanager")
        if not (capture and any(child.is_interactive for child in children)):
            return self._pool.run(children, time_limit, watch)
        capture.suspend_global_capture(in_=True)
        try:
            return self._pool.run(children, time_limit, watch)
        finally:
            capture.resume_global_capture()
            capture.suspend_global_capture()

    def _prepare(self, child: Child[Any, Any], slot: int) -> Launch:
        workspace = self._workspaces[slot]
        workspace.reset()
        workspace.supplement(self._built_files)
        workspace.lay(child.changes, child.links)
        copy = Copy(self._config, workspace, self._installed)
        copy.install_redirection(child.changes)
        return copy.launch((child.invocation or Copy.as_the_parent)(copy))


class Copy:
    """A copy that is ready for one child. It knows where each path of the project lies in it."""

    def __init__(
        self, config: pytest.Config, workspace: Workspace, installed: Mapping[Path, PurePosixPath]
    ) -> None:
        self._config, self._workspace = config, workspace
        contents, self.root = workspace.contents, workspace.root
        kept = [*contents.environments, str(contents.scratch)]
        self._moves = [(str(contents.root), str(self.root)), *((path, path) for path in kept)]
        for place, unit in installed.items():
            # An installation inside the project, such as setuptools' tree of links, is in the copy as well.
            places = {str(place), redirect.Places(self._moves).moved(str(place))}
            self._moves += [(each, str(self.root / unit)) for each in places]
        self._places = redirect.Places(self._moves)
        here = config.invocation_params.dir.resolve()
        is_copied = here.is_relative_to(contents.root) or here in contents.root.parents
        is_copied = is_copied and here.is_relative_to(contents.top)
        self.start_folder = workspace.top / here.relative_to(contents.top) if is_copied else self.root
        """The place in the copy of the folder that the parent was started in."""

    def moved(self, path: Path) -> Path:
        return Path(self._places.moved_folder(str(path)))

    def as_the_parent(self) -> Invocation:
        config = self._config
        ours = [f"--rootdir={self.moved(config.rootpath)}"]
        ours += ["-c", self._places.moved(str(config.inipath))] if config.inipath else []
        return Invocation(_with_options(config.invocation_params.args, ours), self.start_folder)

    def install_redirection(self, changes: Changes) -> None:
        """Write `redirect` as the child's sitecustomize.py, with the plan that it follows."""
        contents, private = self._workspace.contents, self._workspace.private
        modules = [contents.root / name for name in changes if name.endswith(".py")]
        scripts = Path(sysconfig.get_path("scripts"))
        plan: redirect.Plan = {
            "moves": self._moves,
            "changed": [str(self.root / name) for name in changes],
            "todays": [redirect.fingerprint(str(path)) for path in modules if path.is_file()],
            "revived": [str(self.root / unit) for unit in installs.revived(contents.root, changes)],
            "commands": [name for path in scripts.glob("*") for name in (path.name, path.stem)],
            "root": str(contents.root),
            "top": str(contents.top),
            "copy": str(self._workspace.top),
            "notes": str(private / NOTES),
        }
        for folder in ("redirect", "tmp"):
            (private / folder).mkdir()
        shutil.copyfile(redirect.__file__, private / "redirect" / "sitecustomize.py")
        # This is an old version of the format, which any Python that a test starts can read.
        (private / "redirect" / "plan").write_bytes(marshal.dumps(dict(plan), 2))

    def launch(self, invocation: Invocation) -> Launch:
        config, workspace, private = self._config, self._workspace, self._workspace.private
        ours = [f"--basetemp={private / 'base'}"] * hasattr(config.option, "basetemp")
        ours += ["-o", f"cache_dir={private / 'cache'}"] * config.pluginmanager.has_plugin("cacheprovider")
        ours += ["--no-cov"] * hasattr(config.option, "no_cov")
        # `python -m pytest` puts the current folder on the path, and `pytest` does not.
        finds_here = not {"", str(config.invocation_params.dir)}.isdisjoint(sys.path)
        python = [sys.executable, *["-P"] * (not finds_here), *["-Xutf8"] * sys.flags.utf8_mode]
        search_path = [moved for each in sys.path if (moved := self._places.moved_folder(str(each))) != each]
        location = Location(str(workspace.contents.top), str(workspace.top), self._moves, search_path)
        arguments = _with_options(self._moved_words(invocation.arguments), ours)
        folder = invocation.folder
        return Launch(python, arguments, folder, private, self._environment(folder), location)

    def _environment(self, folder: Path) -> dict[str, str]:
        private = self._workspace.private
        variables = {
            name: os.pathsep.join(map(self._places.moved_folder, value.split(os.pathsep)))
            for name, value in git.environment().items()
            if not name.startswith(_PARENTS_OWN)
        }
        if options := variables.get("PYTEST_ADDOPTS"):
            variables["PYTEST_ADDOPTS"] = shlex.join(self._moved_words(shlex.split(options)))
        search_path = [str(private / "redirect"), variables.get("PYTHONPATH", "")]
        return variables | {
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "GIT_CEILING_DIRECTORIES": str(self._workspace.top.parent),
            "REDFIRST_COPY": f"{os.getpid()}_{private.parent.name}",
            "PWD": str(folder),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(private / "tmp")),
        }

    def _moved_words(self, words: Iterable[object]) -> list[str]:
        return [self._moved_word(str(word)) for word in words]

    def _moved_word(self, word: str) -> str:
        option, equals, value = word.rpartition("=") if not os.path.isabs(word) else ("", "", word)  # noqa: PTH117
        if word in self._config.option.file_or_dir:
            # From outside the copy a relative path would lead back to the project.
            path = self._config.invocation_params.dir / word.partition("::")[0]
            if path.exists() and not (self.start_folder / word.partition("::")[0]).exists():
                return self._places.moved_folder(str(path))
        return option + equals + self._places.moved_folder(value)


def _with_options(arguments: Iterable[object], options: Sequence[str]) -> list[str]:
    words = [str(each) for each in arguments]
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *options, *words[end:]]
