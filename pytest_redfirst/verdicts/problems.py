"""What a run found besides the results of its gates."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

NoticeKind = Literal["retired", "waiver", "escalation", "taste", "not-compared", "corpus", "validation"]


class Problem(TypedDict):
    """Something that fails the run, other than a gate."""

    kind: Literal["corpus", "strict", "weakened", "hidden", "validation", "run"]
    defect: str
    message: str
    advice: str


def run_problem(message: str) -> Problem:
    return {"kind": "run", "defect": "", "message": message, "advice": ""}


class ReplacedReference(TypedDict):
    """A reference that `approve` replaced. Both paths are from the project's root."""

    old: str
    """Where the corpus keeps the one that it replaced."""
    new: str


class Notice(TypedDict):
    """Something that a reviewer must see and that does not fail the run. These head the report."""

    kind: NoticeKind
    defect: str
    message: str
    references: NotRequired[list[ReplacedReference]]
