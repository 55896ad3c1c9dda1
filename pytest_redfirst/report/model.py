"""The report as plain data. `--redfirst-json` writes it as it is, and every other output shows it."""

from __future__ import annotations

from typing import Literal, TypedDict

from ..verdicts.changed import Changed
from ..verdicts.problems import Notice, Problem
from ..verdicts.results import GateResult, HiddenCounts
from ..verdicts.stages import Recommendation, Stage

FORMAT = 1


class RecordedArtifact(TypedDict):
    """An artifact's record, with paths from the project's root."""

    name: str
    role: Literal["rejected", "accepted"]
    path: str
    reason: str
    date: str
    where: str
    code: str
    """Empty, `files` or `patch`."""
    deliberate: bool
    escape: bool
    retired: str | None
    """The reason, if it is retired."""
    pins: dict[str, str]
    """Its own references: the path that each stands for, and where it is stored."""


class DefectReport(TypedDict):
    """A defect's records, and where it stands after this run."""

    name: str
    description: str
    taste: bool
    rejections: int
    tripped: bool
    stage: Stage
    recommendation: Recommendation
    advice: str
    """The next step. Lines that start with two spaces are commands."""
    uncaught: list[str]
    artifacts: list[RecordedArtifact]
    hidden: HiddenCounts | None


class Report(TypedDict):
    """Everything that one run found."""

    format: int
    ok: bool
    strict: bool
    base: str | None
    notices: list[Notice]
    problems: list[Problem]
    gates: list[GateResult]
    defects: list[DefectReport]
    hidden: HiddenCounts | None
    changed: Changed | None
