"""Running gates in a copy of today's tree in which some of the changes are undone.

Unlike a bare checkout, the copy has what tests need and Git does not hold, such as built files. Imports are
redirected to it as for recorded code, so the base's modules are used however the project is installed.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import pytest

from ..corpus.reading import Corpus
from ..corpus.sources import Changes
from ..progress import announce
from ..sandbox import Child, Copy, Invocation, Run, Sandbox, Scratch
from .child import BaseGates, Message, Request
from .differences import Differences
from .start import Start

PATIENCE = 900
"""The seconds that the child may go without an answer."""

_SECONDS_BETWEEN_LINES = 10
_UNKNOWN_OPTIONS = re.compile(r"error: unrecognized arguments: (.*)")
_PLACE_OPTIONS = ("-c", "--config-file", "--rootdir", "--ignore", "--ignore-glob")

# What lies at the old path of a renamed module. A copy would not do, since a test may patch the module.
_FORWARDING = """\
import importlib, os, runpy, sys
if __name__ == "__main__":
    runpy.run_path(os.path.join(os.path.dirname(__file__), {path!r}), run_name=__name__)
else:
    _module = importlib.import_module(".".join({parts!r}[{start} - __name__.count("."):]))
    if "__path__" in globals():
        __getattr__ = lambda name: getattr(_module, name)
    else:
        sys.modules[__name__] = _module
"""


class Runs:
    """Starts one child after another in one copy, which is made when the first is started."""

    def __init__(
        self, config: pytest.Config, scratch: Scratch, base: Differences, names: Iterable[str], start: Start
    ) -> None:
        """`names` are all the files that a run may change."""
        self._config, self._scratch, self._base, self._start = config, scratch, base, start
        # A helper module that changed outside the project, in the same repository, is the base's too.
        folders = [os.path.normpath((base.root / name).parent) for name in names]
        self._top = Path(os.path.commonpath([base.root, *folders]))
        named = [config.invocation_params.dir / each.partition("::")[0] for each in config.option.file_or_dir]
        self._named = [path.resolve() for path in named if path.resolve().is_relative_to(base.root)]
        self._options = _options(config)
        self._announced = 0.0

    @cached_property
    def _sandbox(self) -> Sandbox:
        linked, left_out = [self._base.today.folder], [self._scratch.folder.parent]
        return Sandbox(self._config, self._scratch, root=self._top, linked=linked, left_out=left_out, size=1)

    def run(
        self,
        request: Request,
        corpus: Corpus,
        undone: Collection[str] = (),
        forwarded: Collection[str] = (),
        appended: Mapping[str, Sequence[str]] | None = None,
        laid: Changes | None = None,
    ) -> Run[Request, Message]:
        """The `undone` files are the base's. The old names in `forwarded` lead to today's renamed files.

        `appended` has lines of code for the end of today's modules. `laid` is laid over all the rest.
        """
        base = self._base
        base.fetch(undone)
        files = {name: file for name in undone if (file := base.file(name)) not in base.pointers}
        links = {name: file.readlink() for name, file in files.items() if file and file.is_symlink()}
        changes: Changes = {name: b"" if name in links else base.read(name) for name in files}
        changes |= {name: self._forwarding(name) for name in forwarded}
        for name, lines in (appended or {}).items():
            if (today := base.read_today(name)) is not None:
                changes[name] = today + "\n".join(["", *lines, ""]).encode()
        changes |= laid or {}
        child = Child(
            BaseGates,
            request._replace(paths=[*self._named, *request.paths]),
            {self._from_top(name): data for name, data in changes.items()},
            {self._from_top(name): target for name, target in links.items()},
            lambda copy: self._invocation(copy, corpus),
        )
        while True:
            self._announced = 0.0
            with self._start.environment():
                [run] = self._sandbox.run([child], lambda _: PATIENCE, self._show_progress)
            # The base does not know an option that this change brought.
            unknown = _UNKNOWN_OPTIONS.search(run.output)
            known = [word for word in self._options if not unknown or word not in unknown[1].split()]
            if known == self._options:
                return run
            self._options = known

    def written_files(self) -> set[str]:
        """The files of the project, apart from code, that were written since pytest started."""
        root = self._base.root
        paths = (self._top / name for name in self._sandbox.files() if not name.endswith((".py", ".pyc")))
        written = (path for path in paths if path.is_relative_to(root) and self._start.was_written(path))
        return {path.relative_to(root).as_posix() for path in written}

    def _from_top(self, name: str) -> str:
        return Path(os.path.normpath(self._base.root / name)).relative_to(self._top).as_posix()

    def _forwarding(self, old: str) -> bytes | None:
        base, new = self._base, self._base.renamed[old]
        if not (old.endswith(".py") and new.endswith(".py") and base.read_today(new)):
            return base.read_today(new)
        before, parts = (each.removesuffix(".py").removesuffix("/__init__").split("/") for each in (old, new))
        old_depth, depth = _depth(old, base.read), _depth(new, base.read_today)
        if before[-old_depth - 1 :] == parts[-depth - 1 :]:
            return base.read_today(new)  # It has moved, and is imported by the same name.
        # The name at run time counts too, since namespace packages make it longer than the disk tells.
        start = old_depth - depth - 1
        path = posixpath.relpath(f"/{self._from_top(new)}", posixpath.dirname(f"/{self._from_top(old)}"))
        return _FORWARDING.format(path=path, parts=parts, start=start).encode()

    def _invocation(self, copy: Copy, corpus: Corpus) -> Invocation:
        config, root = self._config, copy.moved(self._base.root)
        # In the copy large folders are links, which a corpus may not hold.
        ours = [f"--rootdir={root}", "-o", f"redfirst_corpus={corpus.folder}"]
        home = corpus.root if corpus.folder.is_relative_to(corpus.root) else self._base.today.root
        if corpus.folder.is_relative_to(home):
            ours += [f"--ignore={root / corpus.folder.relative_to(home)}"]
        if config.option.inifilename and config.inipath and copy.moved(config.inipath).is_file():
            ours += ["-c", str(copy.moved(config.inipath))]
        folder = copy.start_folder if copy.start_folder.is_dir() else root
        # They decide which conftest.py files may add options.
        named = [str(path) for path in map(copy.moved, self._named) if path.exists()]
        return Invocation([*self._options, *ours, *(named or [str(root)] * (folder != root))], folder)

    def _show_progress(self, run: Run[Request, Message]) -> None:
        if run.seconds >= self._announced + _SECONDS_BETWEEN_LINES:
            self._announced = run.seconds
            announce(self._config, f"running the base's gates: {run.seconds:.0f} s")


def _depth(name: str, read: Callable[[str], bytes | None]) -> int:
    """How many regular packages the module or package lies in."""
    folder = posixpath.dirname(name.removesuffix("/__init__.py"))
    is_package = folder.strip("./") and read(f"{folder}/__init__.py") is not None
    return 1 + _depth(folder, read) if is_package else 0


def _options(config: pytest.Config) -> list[str]:
    """Today's command line, which the tests may need, less the places that it names."""
    words, kept = iter(map(str, config.invocation_params.args)), []
    for word in words:
        if word in _PLACE_OPTIONS:
            next(words, None)
        elif word not in (*config.option.file_or_dir, "--") and word.partition("=")[0] not in _PLACE_OPTIONS:
            kept.append(word)
    return kept
