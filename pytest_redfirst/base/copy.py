"""The base as a place where pytest can run: a copy of today's tree with each change undone.

Unlike a bare checkout it has what tests need and Git does not hold, such as built files. Imports are pinned
to it as for recorded code, so the base's helper modules are used however the project is installed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest

from ..corpus.sources import Changes
from ..progress import announce
from ..sandbox import Child, Copy, Invocation, Run, Sandbox, gist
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
        self._sandbox = Sandbox(
            config,
            export.temporary,
            root=shared,
            linked=[export.today.folder],
            left_out=[export.scratch.parent],
            size=1,
        )
        self._root = former_root
        self._reversal = {path.relative_to(shared).as_posix(): old for path, old in reversal.items()}
        self._changes: Changes = {
            name: None if old is None else b"" if old.is_symlink() else old.read_bytes()
            for name, old in self._reversal.items()
        }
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
        orders = {"today": str(self._today), "paths": self._paths, "tests": tests, "hear": hear}
        links = {name: old.readlink() for name, old in self._reversal.items() if old and old.is_symlink()}
        self._announced = 0.0
        [run] = self._sandbox.run(
            [Child(child._Child, orders, self._changes, links, self._invocation)],
            lambda _: PATIENCE,
            self._watch,
        )
        output, self._private = run.output, run.folder
        unknown = _UNKNOWN_OPTIONS.search(output)
        if (
            unknown
            and (known := [word for word in self._words if word not in unknown[1].split()]) != self._words
        ):
            # An option that this change brought.
            self._words = known
            return self.run(tests, hear)
        answers = run.messages
        leaks = [f"it read today's {note.subject}" for note in run.notes if note.kind == "leak"]
        if run.overran:
            self.trouble = f"it gave no answer for {PATIENCE} seconds"
        elif not any(answer.get("finished") for answer in answers):
            self.trouble = (unknown[0] if unknown else gist(output)).replace(
                f"{self._root}{os.sep}", ""
            ) or "it ended early"
        else:
            self.trouble = next(iter(leaks), "")
        return answers

    def made(self, path: str) -> Path:
        """Where the last run left a candidate of the base's that lived in memory or in a temporary file."""
        return self._private / path

    def without_its_path(self, text: str) -> str:
        return text.replace(f"{self._root_in_copy}{os.sep}", "")

    def _invocation(self, copy: Copy) -> Invocation:
        corpus = self._export.corpus
        root = self._root_in_copy = copy.moved(self._root)
        # The export's corpus, since in the copy large folders are links, which a corpus may not hold.
        ours = [f"--rootdir={root}", "-o", f"redfirst_corpus={corpus.folder}"]
        ours += [f"--ignore={root / os.path.relpath(corpus.folder, corpus.root)}"]
        if self._config.option.inifilename and self._config.inipath:
            chosen = copy.moved(self._config.inipath)
            ours += ["-c", str(chosen)] * chosen.is_file()
        folder = copy.start_folder if copy.start_folder.is_dir() and not self._was_moved else root
        # They decide which conftest.py files may add options.
        named = [str(path) for path in map(copy.moved, self._named) if path.exists()]
        return Invocation([*self._words, *ours, *(named or [str(root)] * (folder != root))], folder)

    def _watch(self, run: Run[Any, Any]) -> None:
        if run.seconds >= self._announced + _BETWEEN_LINES:
            self._announced = run.seconds
            announce(
                self._config, f"running the base's gates: {len(run.received):,} done in {run.seconds:.0f} s"
            )


def _options(config: pytest.Config) -> list[str]:
    """Today's command line, which the tests may need, less the places that it names."""
    words, kept = iter(map(str, config.invocation_params.args)), []
    for word in words:
        if word in _PLACE_OPTIONS:
            next(words, None)
        elif word not in (*config.option.file_or_dir, "--") and word.partition("=")[0] not in _PLACE_OPTIONS:
            kept.append(word)
    return kept
