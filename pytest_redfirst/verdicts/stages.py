"""The breaker's state. It is derived from the corpus and the run each time, and never stored."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from ..corpus.decisions import Decision
from ..corpus.records import Defect
from .coverage import uncaught, unguarded
from .results import FAILED_PROOFS, GateResult

Stage = Literal["needs-gate", "needs-fix", "needs-validation", "done"]
Recommendation = Literal["continue", "stop", "human-decision"]


class Standing(NamedTuple):
    """How far a defect has come, and whether its author should go on."""

    stage: Stage
    recommendation: Recommendation
    why: str = ""
    """Why a person must decide."""


def standing(defect: Defect, gates: Sequence[GateResult]) -> Standing:
    """Where a defect stands, given the results of its own gates."""
    if uncaught(defect, gates) and not (
        defect.taste and all(gate["proof"] not in FAILED_PROOFS for gate in gates)
    ):
        return standing_at("needs-gate", defect)
    if any(gate["candidate"] == "failed" for gate in gates) or (
        unguarded(defect, gates) and not defect.taste
    ):
        return standing_at("needs-fix", defect)
    return standing_if_green(defect)


def standing_if_green(defect: Defect) -> Standing:
    needs_validation = defect.tripped or (defect.taste and bool(defect.rejections))
    return standing_at("needs-validation" if needs_validation and not validated(defect) else "done", defect)


def standing_without_run(defect: Defect) -> Standing:
    """All that the corpus alone can tell: a fresh clone is blocked only by a trip that nothing validated."""
    green = standing_if_green(defect)
    return green if green.stage == "done" or defect.taste else standing_at("needs-gate", defect)


def validated(defect: Defect) -> bool:
    """Whether an independent pass covers the present rejections.

    No pass counts after a failed review, or reviewers could be tried until one agrees. Nor does it count
    for a candidate that a person has failed.
    """
    person, since = _decisions(defect)
    if person and person.result == "pass":
        return True
    if defect.taste or not defect.live("rejected"):
        return False
    refused = {
        sha256
        for each in defect.decisions
        if each.method == "human" and each.result == "fail" and covers(each, defect)
        for sha256 in each.candidates
    }
    return any(
        each.result == "pass" and refused.isdisjoint(each.candidates) and bool(each.candidates or not person)
        for each in takewhile(lambda each: not _is_failed_review(each), since)
    )


def covers(decision: Decision, defect: Defect) -> bool:
    """Whether the decision was taken in view of all the present rejections."""
    return set(decision.rejections).issuperset(defect.rejections)


def _decisions(defect: Defect) -> tuple[Decision | None, list[Decision]]:
    """Of the decisions that cover the present rejections: a person's latest verdict, and all after it."""
    person, since = None, []
    for decision in defect.decisions:
        if covers(decision, defect) and decision.result != "void":
            since.append(decision)
            if decision.method == "human":
                person, since = decision, []
    return person, since


def _is_failed_review(decision: Decision) -> bool:
    return decision.method == "reviewer" and decision.result == "fail"


def standing_at(stage: Stage, defect: Defect) -> Standing:
    if why := _why_a_person_decides(stage, defect):
        return Standing(stage, "human-decision", why)
    return Standing(stage, "stop" if stage == "needs-gate" and defect.tripped else "continue")


def _why_a_person_decides(stage: Stage, defect: Defect) -> str:
    person, since = _decisions(defect)
    for decision in reversed(since):
        if decision.kind == "escalation":
            return f"it was escalated: {decision.reason}"
        if _is_failed_review(decision):
            return "a valid review failed a candidate that the gates pass"
    if defect.taste and stage == "needs-validation":
        return "it is a matter of taste"
    if person:
        return ""
    if defect.tripped and not defect.live("rejected"):
        return "it has tripped, and all its rejected artifacts were retired"
    escapes = [artifact.escape for artifact in defect.artifacts if artifact.escape and artifact.rejections]
    if len(escapes) >= 2 and max(escapes) >= len(defect.rejections):
        return f"{len(escapes)} rejected artifacts got past its proven gates"
    return ""
