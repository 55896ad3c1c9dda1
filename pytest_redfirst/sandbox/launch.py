"""Starting pytest in a copy as the parent was started in the project, with every path moved along."""

from __future__ import annotations

import marshal
import os
import pickle
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

import pytest

from .. import git
from ..corpus.sources import Changes
from ..old_code.protocol import NOTES, ORDER, STEPS, Order
from . import installs as imports
from . import redirect as pinning
from .workspace import Workspace

_PARENTS_OWN = (
    "PYTEST_XDIST_",
    "PYTEST_CURRENT_TEST",
    "COV_CORE_",
    "COVERAGE_PROCESS_",
    "GITHUB_STEP_SUMMARY",
)


class Launch:
    def __init__(
        self,
        config: pytest.Config,
        workspace: Workspace,
        twins: Mapping[Path, PurePosixPath],
        changes: Changes,
    ) -> None:
        self._config, self._workspace = config, workspace
        layout, copy = workspace.layout, workspace.root
        kept = [*layout.environments, str(layout.scratch)]
        moves = [(str(layout.root), str(copy)), *((path, path) for path in kept)]
        for twin, unit in twins.items():
            # A twin inside the project, such as setuptools' tree of links, is in the copy as well.
            moves += [
                (each, str(copy / unit)) for each in {str(twin), pinning.Places(moves).moved(str(twin))}
            ]
        self.places = pinning.Places(moves)
        modules = [layout.root / name for name in changes if name.endswith(".py")]
        scripts = Path(sysconfig.get_path("scripts"))
        self._plan = {
            "moves": moves,
            "changed": [str(copy / name) for name in changes],
            "todays": [pinning.fingerprint(str(path)) for path in modules if path.is_file()],
            "revived": [str(copy / unit) for unit in imports.revived(layout.root, changes)],
            "commands": [name for path in scripts.glob("*") for name in (path.name, path.stem)],
            "root": str(layout.root),
            "top": str(layout.top),
            "copy": str(workspace.top),
            "notes": str(workspace.private / NOTES),
        }
        started_in = config.invocation_params.dir.resolve()
        is_mirrored = started_in.is_relative_to(layout.root) or started_in in layout.root.parents
        is_mirrored = is_mirrored and started_in.is_relative_to(layout.top)
        self.folder = workspace.top / started_in.relative_to(layout.top) if is_mirrored else copy
        """Where the child starts."""

    def write(self, order: Order) -> None:
        private = self._workspace.private
        for folder in ("pin", "tmp"):
            (private / folder).mkdir()
        shutil.copyfile(pinning.__file__, private / "pin" / "sitecustomize.py")
        # An old version of the format, which any Python that a test starts can read.
        (private / "pin" / "plan").write_bytes(marshal.dumps(self._plan, 2))
        (private / ORDER).write_bytes(pickle.dumps(order))
        (private / NOTES).touch()
        (private / STEPS).touch()

    def search_path(self) -> list[str]:
        return [moved for entry in sys.path if (moved := self.places.moved_folder(str(entry))) != entry]

    def command(self) -> list[str]:
        config, private = self._config, self._workspace.private
        ours = ["-p", "pytest_redfirst.old_code.child", f"--code-child-folder={private}"]
        ours += [f"--rootdir={self._workspace.root}"]
        if config.inipath:
            ours += ["-c", self.places.moved(str(config.inipath))]
        return self.pytest_command(config.invocation_params.args, ours)

    def pytest_command(self, words: Iterable[object], additions: Iterable[str]) -> list[str]:
        """pytest with these of the parent's arguments, and with its scratch files kept private."""
        config, private = self._config, self._workspace.private
        given, ours = self._moved_words(words), [*additions]
        if hasattr(config.option, "basetemp"):
            ours += [f"--basetemp={private / 'base'}"]
        if config.pluginmanager.has_plugin("cacheprovider"):
            ours += ["-o", f"cache_dir={private / 'cache'}"]
        if hasattr(config.option, "no_cov"):
            ours += ["--no-cov"]
        end = given.index("--") if "--" in given else len(given)
        # `python -m pytest` puts the current folder on the path, and `pytest` does not.
        finds_here = not {"", str(config.invocation_params.dir)}.isdisjoint(sys.path)
        python = [sys.executable, *["-P"] * (not finds_here), *["-Xutf8"] * sys.flags.utf8_mode]
        return [*python, "-m", "pytest", *given[:end], *ours, *given[end:]]

    def environment(self) -> dict[str, str]:
        private = self._workspace.private
        variables = {
            name: os.pathsep.join(map(self.places.moved_folder, value.split(os.pathsep)))
            for name, value in git.environment().items()
            if not name.startswith(_PARENTS_OWN)
        }
        if options := variables.get("PYTEST_ADDOPTS"):
            variables["PYTEST_ADDOPTS"] = shlex.join(self._moved_words(shlex.split(options)))
        search_path = [str(private / "pin"), variables.get("PYTHONPATH", "")]
        return variables | {
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "GIT_CEILING_DIRECTORIES": str(self._workspace.top.parent),
            "REDFIRST_COPY": f"{os.getpid()}_{private.parent.name}",
            "PWD": str(self.folder),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(private / "tmp")),
        }

    def _moved_words(self, words: Iterable[object]) -> list[str]:
        return [self._moved_word(str(word)) for word in words]

    def _moved_word(self, word: str) -> str:
        option, equals, value = word.rpartition("=") if not os.path.isabs(word) else ("", "", word)  # noqa: PTH117
        if word in self._config.option.file_or_dir:
            # From outside the copy a relative path would lead back to the project.
            path = self._config.invocation_params.dir / word.partition("::")[0]
            if path.exists() and not (self.folder / word.partition("::")[0]).exists():
                return self.places.moved_folder(str(path))
        return option + equals + self.places.moved_folder(value)
