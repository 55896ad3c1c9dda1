"""What a comparison with the base found, and which of it a new waiver excuses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...shell import command
from ..problems import Notice, NoticeKind, Problem


@dataclass
class Comparison:
    """Gathers what the rules find. The waivers come first, since each turns a problem into a notice."""

    restore: Callable[[Iterable[Path]], list[str]]
    """Gives the commands that bring back files of an earlier corpus."""
    tidy: Callable[[str], str]
    """Takes the paths of temporary folders out of a message."""
    problems: list[Problem] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    waived: set[str] = field(default_factory=set)
    """The defects for which the change adds a waiver."""
    lapsed: set[Path] = field(default_factory=set)
    """The validations that no longer count."""

    def notice(self, kind: NoticeKind, defect: str, message: str) -> None:
        notice: Notice = {"kind": kind, "defect": defect, "message": self.tidy(message)}
        if notice not in self.notices:
            self.notices.append(notice)

    def lost(self, defect: str, message: str, earlier: Iterable[Path], name: str = "NAME") -> None:
        """Evidence is missing. No waiver excuses that."""
        retire = command("redfirst", "retire", defect, name, "--reason", "...")
        advice = (
            f"{self._restore(earlier)}\n"
            f"If it must go, then put that on record, with --mistake if it was never bad:\n  {retire}"
        )
        self._fail(defect, message, advice)

    def edited(self, defect: str, message: str, earlier: Iterable[Path]) -> None:
        self.loosened(defect, message, self._restore(earlier))

    def loosened(self, defect: str, message: str, mend: str) -> None:
        """Something asks less than it did. If its defect is not known, any new waiver excuses it."""
        if defect in self.waived or (self.waived and not defect):
            self.notice("waiver", defect, f"It excuses this: {message}")
            return
        waive = command("redfirst", "waive", defect or "DEFECT", "--reason", "...")
        self._fail(defect, message, f"{mend}\nIf the change is meant, a person owns up to it:\n  {waive}")

    def _restore(self, earlier: Iterable[Path]) -> str:
        return "\n  ".join(["Restore it:", *self.restore(earlier)])

    def _fail(self, defect: str, message: str, advice: str) -> None:
        message = self.tidy(message)
        if all((each["defect"], each["message"]) != (defect, message) for each in self.problems):
            self.problems.append({"kind": "weakened", "defect": defect, "message": message, "advice": advice})
