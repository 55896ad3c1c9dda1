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
    pictures: list[str]
    """Of the complaint."""


class ValidationReport(TypedDict):
    """A validation on record, with what judged it."""

    result: Literal["", "pass", "fail", "void"]
    method: Literal["", "hidden", "reviewer", "human"]
    judge: str
    """Words that can follow "by": a person, the reviewer's command, or digests of the hidden examples."""
    date: str
    reason: str
    gates: list[str]
    counts: bool
    """Whether it is in force: a pass that validates the defect, or a fail that stands."""


class DefectReport(TypedDict):
    """A defect's records, and where it stands after this run."""

    name: str
    description: str
    taste: bool
    rejections: int
    tripped: bool
    stage: Stage
    recommendation: Recommendation
    ran: bool
    """False if the run may have left out gates of this defect, so that its stage says nothing."""
    asks: bool
    """Whether the stage or the recommendation asks for something. Only then are they worth showing."""
    advice: str
    """The next step. Lines that start with two spaces are commands."""
    uncaught: list[str]
    artifacts: list[RecordedArtifact]
    validations: list[ValidationReport]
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
