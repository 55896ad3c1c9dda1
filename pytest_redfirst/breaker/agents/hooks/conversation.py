"""What the hooks remember from one call to the next."""

from __future__ import annotations

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ....corpus import state
from ....corpus.records import Defect
from . import paths
from .project import Project

MOST_IN_A_ROW = 2
_KEPT_FOR_SECONDS = 30 * 24 * 3600


class Conversation:
    """One conversation of an agent in one project, kept as a folder under `.redfirst/conversations`.

    `start.json` holds each tripped defect's rejections at the first call, `edits.txt` the files edited since,
    and each `sent-back-N` stands for one stop that was refused. Hooks may run at the same moment, so nothing
    is read, changed and written back: the start is written once, edits are appended, and only one process
    can create each `sent-back-N`. Where the folder cannot be written, no stop is ever refused.
    """

    def __init__(self, project: Project, key: str, earlier: Conversation | None = None) -> None:
        """`earlier` is the same conversation in the project that the agent came from."""
        self._root = project.root
        name = key.encode(errors="replace")[-40:].hex() or "unknown"
        self._folder = project.root / state.FOLDER / "conversations" / name
        self._start = self._folder / "start.json"
        self._refusals = [self._folder / f"sent-back-{count + 1}" for count in range(MOST_IN_A_ROW)]
        if key and not self._start.exists():
            with suppress(OSError):
                self._begin(project, earlier)
        self._is_kept = bool(key) and self._start.exists()

    def _begin(self, project: Project, earlier: Conversation | None) -> None:
        state.folder(project.root)
        self._folder.mkdir(parents=True, exist_ok=True)
        rejections = json.dumps({each.name: each.rejections for each in project.tripped})
        if earlier and earlier._is_kept and (project.root / ".git").is_file():
            # No hook runs when an agent enters a worktree, so it may have recorded rejections there by now.
            rejections = earlier._start.read_text(encoding="utf-8")
        _create(self._start, rejections)
        for folder in self._others():
            if folder.stat().st_mtime < time.time() - _KEPT_FOR_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

    def _others(self) -> list[Path]:
        return [folder for folder in self._folder.parent.iterdir() if folder != self._folder]

    def newly_rejected(self, defects: Iterable[Defect]) -> list[Defect]:
        if not self._is_kept:
            return []
        at_start = json.loads(self._start.read_bytes())
        return [each for each in defects if set(each.rejections) - set(at_start.get(each.name, ()))]

    def note_edit(self, path: str) -> None:
        if self._is_kept:
            with (self._folder / "edits.txt").open("ab") as file:
                file.write(os.fsencode(path) + b"\n")

    def edits(self) -> set[str]:
        return _edits_in(self._folder)

    def other_changes(self, globs: Sequence[str]) -> Iterator[str]:
        """Files that changed since the start by no other conversation's edit: by a shell command, say."""
        if not (self._is_kept and globs):
            return
        start = self._start.stat().st_mtime
        edited_by_others = {path for folder in self._others() for path in _edits_in(folder, since=start)}
        for path, modified in paths.matching_files(self._root, globs):
            if start <= modified <= time.time() and path not in edited_by_others:
                yield path

    @property
    def has_had_a_prompt(self) -> bool:
        return not self._is_kept or (self._folder / "reminded-by").exists()

    def may_remind(self, hook: str) -> bool:
        """Where two agents' hooks both fire on each prompt, the first to be called does all the reminding."""
        file = self._folder / "reminded-by"
        return not self._is_kept or _create(file, hook) or file.read_text(encoding="utf-8") == hook

    def may_refuse_stop(self, hook: str) -> bool:
        """Count one more refusal, unless the limit is reached.

        Where two agents' hooks both fire on each stop, the first to refuse one refuses them all.
        """
        for refusal in self._refusals if self._is_kept else ():
            if _create(refusal, hook):
                return True
            if refusal.read_text(encoding="utf-8") != hook:
                break
        return False

    def reset_count(self) -> None:
        if self._is_kept:
            os.utime(self._folder)
            for refusal in self._refusals:
                refusal.unlink(missing_ok=True)


def _create(file: Path, text: str) -> bool:
    """False if the file is there already."""
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        return False
    return True


def _edits_in(folder: Path, since: float = 0) -> set[str]:
    file = folder / "edits.txt"
    if not file.exists() or file.stat().st_mtime < since:
        return set()
    return set(map(os.fsdecode, file.read_bytes().splitlines()))
