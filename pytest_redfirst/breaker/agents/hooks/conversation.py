"""What the hooks remember of one conversation: how the corpus stood at its start, its edits, and a count.

Hooks may run at the same moment, so nothing is read, changed and written back. The start is written once,
edits are appended, and each sending back creates a file that only one process can create.
"""

from __future__ import annotations

import json
import os
import time

from . import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .project import Project
    from .survey import Tripped

MOST_IN_A_ROW = 2
_KEPT_FOR_SECONDS = 30 * 24 * 3600


class Conversation:
    def __init__(self, project: Project, key: str) -> None:
        self._root = project.root
        self._all = os.path.join(project.notes, "conversations")
        self._folder = os.path.join(self._all, key.encode(errors="replace")[-40:].hex() or "unknown")
        self._start = os.path.join(self._folder, "start.json")
        self._remembered = bool(key) and (os.path.exists(self._start) or self._begin(project))
        """If not, nothing could be counted, and the agent is never sent back."""

    def _begin(self, project: Project) -> bool:
        try:
            os.makedirs(self._folder, exist_ok=True)
            with open(self._start, "x", encoding="utf-8") as file:
                file.write(json.dumps({each["name"]: each["rejections"] for each in project.tripped}))
            self._forget_old_ones()
        except OSError:
            pass
        return os.path.exists(self._start)

    def _forget_old_ones(self) -> None:
        for folder in self._others():
            if os.path.getmtime(folder) < time.time() - _KEPT_FOR_SECONDS:
                import shutil

                shutil.rmtree(folder, ignore_errors=True)

    def _others(self) -> list[str]:
        return [entry.path for entry in os.scandir(self._all) if entry.path != self._folder]

    def newly_rejected(self, defects: Sequence[Tripped]) -> list[Tripped]:
        if not self._remembered:
            return []
        with open(self._start, "rb") as file:
            at_start = json.load(file)
        return [each for each in defects if set(each["rejections"]) - set(at_start.get(each["name"], ()))]

    def note_edit(self, path: str) -> None:
        if self._remembered:
            with open(os.path.join(self._folder, "edits.txt"), "ab") as file:
                file.write(os.fsencode(path) + b"\n")

    def edits(self) -> set[str]:
        return _edits_in(self._folder)

    def unclaimed_changes(self, globs: Sequence[str]) -> Iterator[str]:
        """Files that changed since the start by no other conversation's edit: by a shell command, say."""
        if not (self._remembered and globs):
            return
        start = os.path.getmtime(self._start)
        claimed = {path for folder in self._others() for path in _edits_in(folder, since=start)}
        for path, modified in paths.matching_files(self._root, globs):
            if start <= modified <= time.time() and path not in claimed:
                yield path

    def may_send_back(self, hook: str) -> bool:
        """Count one more, unless the limit is reached.

        Where two agents' hooks both fire on each stop, the first to send the agent back does all of it.
        """
        for count in range(MOST_IN_A_ROW if self._remembered else 0):
            try:
                with open(self._mark(count), "x", encoding="utf-8") as file:
                    file.write(hook)
                return True
            except FileExistsError:
                with open(self._mark(count), encoding="utf-8") as file:
                    if file.read() != hook:
                        return False
        return False

    def reset_count(self) -> None:
        if self._remembered:
            os.utime(self._folder)
            for mark in filter(os.path.exists, map(self._mark, range(MOST_IN_A_ROW))):
                os.remove(mark)

    def _mark(self, count: int) -> str:
        return os.path.join(self._folder, f"sent-back-{count + 1}")


def _edits_in(folder: str, since: float = 0) -> set[str]:
    try:
        with open(os.path.join(folder, "edits.txt"), "rb") as file:
            is_recent = os.fstat(file.fileno()).st_mtime >= since
            return set(map(os.fsdecode, file.read().splitlines())) if is_recent else set()
    except OSError:
        return set()
