"""The breaker's state. It is derived from the corpus and the run each time, and never stored."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from ..corpus.decisions import Decision
from ..corpus.records import Artifact, Defect
from .coverage import uncaught, unguarded
from .results import FAILED_PROOFS, GateResult
from .validations import (
    counting_passes,
    is_fail_unrecorded,
    is_failed_review,
    since_a_person,
    standing_fails,
)

Stage = Literal["needs-gate", "needs-fix", "needs-validation", "done"]
Recommendation = Literal["continue", "stop", "human-decision"]

_FAILED_REVIEW = "a valid review failed a candidate that the gates pass"


class Standing(NamedTuple):
    """How far a defect has come, and whether its author should go on."""

    stage: Stage
    recommendation: Recommendation
    why: str = ""
    """Why a person must decide."""


def standing(defect: Defect, gates: Sequence[GateResult], today: Collection[str] = ()) -> Standing:
    """Where a defect stands, given its own gates' results and the hashes and contents of its candidates."""
    if any(gate["proof"] in FAILED_PROOFS for gate in gates) or in_need_of_a_gate(
        defect, uncaught(defect, gates)
    ):
        return standing_at("needs-gate", defect)
    fails = standing_fails(defect, today)
    if (
        any(gate["candidate"] == "failed" for gate in gates)
        or in_need_of_a_gate(defect, unguarded(defect, gates))
        or any(fail.method == "human" for fail in fails)
    ):
        return standing_at("needs-fix", defect)
    if any(map(is_failed_review, fails)):
        return Standing("needs-validation", "human-decision", _FAILED_REVIEW)
    return standing_if_green(defect)


def standing_if_green(defect: Defect) -> Standing:
    needs_validation = defect.tripped or (defect.taste and bool(defect.rejections)) or _was_failed(defect)
    return standing_at("needs-validation" if needs_validation and not validated(defect) else "done", defect)


def standing_without_run(defect: Defect) -> Standing:
    """All that the corpus alone can tell: a fresh clone is blocked only by a trip that nothing validated."""
    green = standing_if_green(defect)
    return green if green.stage == "done" or defect.taste else standing_at("needs-gate", defect)


def standing_at(stage: Stage, defect: Defect) -> Standing:
    if why := _why_a_person_decides(stage, defect):
        return Standing(stage, "human-decision", why)
    return Standing(stage, "stop" if stage == "needs-gate" and defect.tripped else "continue")


def validated(defect: Defect) -> bool:
    """Whether an independent pass covers the present rejections."""
    return bool(counting_passes(defect))


def in_need_of_a_gate(defect: Defect, rejected: Sequence[Artifact]) -> list[Artifact]:
    """These artifacts, but for those that may go without a gate.

    A matter of taste needs none. Nor does a defect that was handed to a person who then passed it, except
    that what a gate caught at that time must stay caught.
    """
    if defect.taste:
        return []
    person, _ = since_a_person(defect)
    if person and person.result == "pass" and (_was_escalated(defect, person) or len(_escapes(defect)) >= 2):
        return [each for each in rejected if each.sha256 in person.guarded]
    return list(rejected)


def _was_escalated(defect: Defect, before: Decision) -> bool:
    return any(each.kind == "escalation" for each in defect.decisions[: defect.decisions.index(before)])


def _was_failed(defect: Defect) -> bool:
    """A fail calls for a validation even of a defect that has not tripped."""
    _, since = since_a_person(defect)
    return any(map(is_failed_review, since)) or bool(standing_fails(defect, ())) or is_fail_unrecorded(defect)


def _why_a_person_decides(stage: Stage, defect: Defect) -> str:
    person, since = since_a_person(defect)
    for decision in reversed(since):
        if decision.kind == "escalation":
            return f"it was escalated: {decision.reason}"
        if is_failed_review(decision):
            return _FAILED_REVIEW
    if defect.taste and stage == "needs-validation":
        return "it is a matter of taste"
    if is_fail_unrecorded(defect):
        return "what a person failed is not among its live rejected artifacts"
    if person and person.result == "pass":
        return ""
    if person and _was_escalated(defect, person):
        # Their fail is a new rejection, but it must not hand back to the author what no gate could measure.
        return "it was escalated, and a person failed the last candidate"
    if defect.tripped and not defect.live("rejected"):
        return "it has tripped, and all its rejected artifacts were retired"
    escapes = _escapes(defect)
    if not person and len(escapes) >= 2 and max(escapes) >= len(defect.rejections):
        return f"{len(escapes)} rejected artifacts got past its proven gates"
    return ""


def _escapes(defect: Defect) -> list[int]:
    return [artifact.escape for artifact in defect.artifacts if artifact.escape and artifact.rejections]
