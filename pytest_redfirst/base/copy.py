"""The base as a place where pytest can run: a copy of today's tree with each change undone.

Unlike a bare checkout it has what tests need and Git does not hold, such as built files. Imports are pinned
to it as for recorded code, so the base's helper modules are used however the project is installed.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest

from ..corpus.sources import Changes
from ..old_code.protocol import NOTES, Order, gist
from ..processes import Family
from ..progress import announce
from ..sandbox import installs as imports
from ..sandbox.contents import Layout
from ..sandbox.launch import Launch
from ..sandbox.workspace import Workspace
from . import child
from .export import Export

PATIENCE = 900
"""The seconds that the child may go without an answer."""

_BETWEEN_LINES = 10
_UNKNOWN_OPTIONS = re.compile(r"error: unrecognized arguments: (.*)")
_PLACE_OPTIONS = ("-c", "--config-file", "--rootdir", "--ignore", "--ignore-glob")


class BaseCopy:
    def __init__(self, config: pytest.Config, export: Export, gate_files: Iterable[str]) -> None:
        self._config, self._export = config, export
        self._today = export.today.root.resolve()
        former_root = export.top / export.corpus.root.relative_to(export.folder)
        reversal = export.reversal()
        # A helper module that changed outside the project, in the same repository, is the base's too.
        shared = Path(os.path.commonpath([self._today, former_root, *(path.parent for path in reversal)]))
        hidden = config.option.redfirst_hidden
        left_out = [export.scratch.parent, *([config.invocation_params.dir / hidden] if hidden else [])]
        layout = Layout(shared, export.scratch, [export.today.folder], left_out)
        self._workspace = Workspace(layout, export.scratch / "child")
        self._root = self._workspace.root / former_root.relative_to(shared)
        self._reversal = {path.relative_to(shared).as_posix(): old for path, old in reversal.items()}
        self._changes: Changes = {
            name: None if old is None else b"" if old.is_symlink() else old.read_bytes()
            for name, old in self._reversal.items()
        }
        self._twins = imports.installed_twins(
            layout, {imports.unit_of(name, shared, self._changes) for name in self._changes}
        )
        named = [config.invocation_params.dir / each.partition("::")[0] for each in config.option.file_or_dir]
        inside = [path.resolve() for path in named if path.resolve().is_relative_to(self._today)]
        self._named = [self._root / path.relative_to(self._today) for path in inside]
        self._paths = [*map(str, self._named), *(str(self._root / file) for file in sorted(gate_files))]
        self._was_moved = former_root != self._today
        self._words = _options(config)
        self.trouble = ""
        """Why the last run's answers may not be complete, or not the base's alone."""

    def run(self, tests: Sequence[str] | None, hear: Mapping[str, Sequence[str]]) -> list[dict[str, Any]]:
        """The child's answers. `hear` has the files for each gate; with none the run is a survey."""
        launch, private = self._prepared(), self._workspace.private
        orders = {"today": str(self._today), "paths": self._paths, "tests": tests, "hear": hear}
        (private / child.ORDERS).write_text(json.dumps(orders), encoding="utf-8")
        (private / child.ANSWERS).touch()
        ended = self._wait_for(launch)
        output = (private / "output").read_text(encoding="utf-8", errors="replace")
        unknown = _UNKNOWN_OPTIONS.search(output)
        if (
            unknown
            and (known := [word for word in self._words if word not in unknown[1].split()]) != self._words
        ):
            # An option that this change brought.
            self._words = known
            return self.run(tests, hear)
        lines = (private / child.ANSWERS).read_text(encoding="utf-8").split("\n")[:-1]
        answers = [json.loads(line) for line in lines]
        notes = (private / NOTES).read_text(encoding="utf-8", errors="replace").splitlines()
        leaks = [
            f"it read today's {note.removeprefix('leak ')}" for note in notes if note.startswith("leak ")
        ]
        if not ended:
            self.trouble = f"it gave no answer for {PATIENCE} seconds"
        elif not any(answer.get("finished") for answer in answers):
            self.trouble = self.without_its_path(unknown[0] if unknown else gist(output)) or "it ended early"
        else:
            self.trouble = next(iter(leaks), "")
        return answers

    def made(self, path: str) -> Path:
        """Where the last run left a candidate of the base's that lived in memory or in a temporary file."""
        return self._workspace.private / path

    def without_its_path(self, text: str) -> str:
        return text.replace(f"{self._root}{os.sep}", "")

    def _prepared(self) -> Launch:
        workspace = self._workspace
        workspace.reset()
        workspace.supplement(imports.only_installed(workspace.layout.root, self._twins))
        workspace.lay(self._changes)
        for name, old in self._reversal.items():
            if old and old.is_symlink():
                (workspace.root / name).unlink()
                (workspace.root / name).symlink_to(old.readlink())
        launch = Launch(self._config, workspace, self._twins, self._changes)
        launch.write(Order([], None, [], False))
        return launch

    def _wait_for(self, launch: Launch) -> bool:
        private, corpus = self._workspace.private, self._export.corpus
        ours = ["-p", child.__name__, f"--base-child-folder={private}", f"--rootdir={self._root}"]
        # The export's corpus, since in the copy large folders are links, which a corpus may not hold.
        ours += ["-o", f"redfirst_corpus={corpus.folder}"]
        ours += [f"--ignore={self._root / os.path.relpath(corpus.folder, corpus.root)}"]
        if self._config.option.inifilename and self._config.inipath:
            chosen = Path(launch.places.moved(str(self._config.inipath)))
            ours += ["-c", str(chosen)] * chosen.is_file()
        folder = launch.folder if launch.folder.is_dir() and not self._was_moved else self._root
        # They decide which conftest.py files may add options.
        ours += [str(path) for path in self._named if path.exists()] or [str(self._root)] * (
            folder != self._root
        )
        with (
            (private / "output").open("wb") as output,
            Family(
                launch.pytest_command(self._words, ours),
                cwd=folder,
                env=launch.environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            ) as process,
        ):
            self._export.janitor.mind(process.pid)
            try:
                return self._attend(process)
            finally:
                self._export.janitor.forget(process.pid)

    def _attend(self, process: Family) -> bool:
        """False if it fell silent."""
        heard, since = 0, 0.0
        for seconds in process.watched(every=min(_BETWEEN_LINES, PATIENCE)):
            answers = (self._workspace.private / child.ANSWERS).read_bytes().count(b"\n")
            if answers > heard:
                heard, since = answers, seconds
            elif seconds - since >= PATIENCE:
                return False
            announce(self._config, f"running the base's gates: {heard:,} done in {seconds:.0f} s")
        return True


def _options(config: pytest.Config) -> list[str]:
    """Today's command line, which the tests may need, less the places that it names."""
    words, kept = iter(map(str, config.invocation_params.args)), []
    for word in words:
        if word in _PLACE_OPTIONS:
            next(words, None)
        elif word not in (*config.option.file_or_dir, "--") and word.partition("=")[0] not in _PLACE_OPTIONS:
            kept.append(word)
    return kept
