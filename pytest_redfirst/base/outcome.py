"""What a comparison with the base found, and which of it a new waiver excuses."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..shell import command
from ..verdicts.problems import Notice, NoticeKind, Problem


@dataclass
class Outcome:
    commit: str
    export: Path
    """Where the base's repository was written."""
    top: Path
    """The top of today's working tree."""
    problems: list[Problem] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def notice(self, kind: NoticeKind, defect: str, message: str) -> None:
        notice: Notice = {"kind": kind, "defect": defect, "message": self._without_export(message)}
        if notice not in self.notices:
            self.notices.append(notice)

    def lost(self, defect: str, message: str, restore: Path, name: str = "NAME") -> None:
        """Evidence is missing. No waiver excuses that."""
        retire = command("redfirst", "retire", defect, name, "--reason", "...")
        advice = (
            f"Restore it:\n  {self._restore(restore)}\nIf it must go, then put that on record:\n  {retire}"
        )
        self._fail(defect, message, advice)

    def loosened(self, defect: str, message: str, restore: Path | None = None) -> None:
        if any((each["kind"], each["defect"]) == ("waiver", defect) for each in self.notices):
            self.notice("waiver", defect, f"It excuses this: {message}")
            return
        mend = f"Restore it:\n  {self._restore(restore)}" if restore else "Fix the candidate, not the gate."
        waive = command("redfirst", "waive", defect, "--reason", "...")
        self._fail(defect, message, f"{mend}\nIf the change is meant, a person owns up to it:\n  {waive}")

    def _fail(self, defect: str, message: str, advice: str) -> None:
        message = self._without_export(message)
        self.problems.append({"kind": "weakened", "defect": defect, "message": message, "advice": advice})

    def today(self, exported: Path) -> Path:
        return self.top / exported.relative_to(self.export)

    def _restore(self, exported: Path) -> str:
        path, here = self.today(exported), Path.cwd().resolve()
        # On Windows no relative path leads to another drive.
        if path.drive == here.drive:
            path = Path(os.path.relpath(path, here))
        return command("git", "restore", f"--source={self.commit[:12]}", "--overlay", "--", path.as_posix())

    def _without_export(self, message: str) -> str:
        return message.replace(f"{self.export}{os.sep}", f"{self.commit[:7]}:")
