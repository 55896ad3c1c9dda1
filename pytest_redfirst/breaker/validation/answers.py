"""From a reviewer's answers to pass, fail or void."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ...corpus.records import Defect
from ...text import counted
from ...verdicts.validations import covers

SampleRole = Literal["rejected", "accepted", "candidate"]
Word = Literal["PASS", "FAIL"]
Result = Literal["pass", "fail", "void"]


class Sample(NamedTuple):
    """One file or folder that a reviewer is asked about."""

    role: SampleRole
    path: Path
    sha256: str
    content: str = ""
    """Of a candidate: the digest by which a later run knows it again."""
    sources: tuple[str, ...] = ()
    """Of a candidate: the project's files that it was made of."""
    name: str = ""
    """Of a control: the artifact's name."""


class Answer(NamedTuple):
    """What a reviewer said of one sample."""

    sample: Sample
    word: Word | None
    """None if the reviewer crashed, timed out or said neither."""
    remark: str = ""


class Conclusion(NamedTuple):
    """What a validation came to, as it goes on record."""

    result: Result
    reason: str
    candidates: list[str]
    """The hashes of the candidates. After a fail, of those that failed."""


def conclusion_of(answers: Sequence[Answer]) -> Conclusion:
    def given(role: str, *words: Word | None) -> list[str]:
        return [each.sample.sha256 for each in answers if each.sample.role == role and each.word in words]

    candidates = sorted(set(given("candidate", "PASS", "FAIL", None)))
    lapses = {
        "passed {}": (given("rejected", "PASS"), "rejected control"),
        "failed {}": (given("accepted", "FAIL"), "accepted control"),
        "gave no answer on {}": (given("rejected", None) + given("accepted", None), "control"),
    }
    if faults := [what.format(counted(len(set(on)), noun)) for what, (on, noun) in lapses.items() if on]:
        return Conclusion("void", f"The reviewer {' and '.join(faults)}.", candidates)
    rejected, accepted = len(set(given("rejected", "FAIL"))), len(set(given("accepted", "PASS")))
    controls = f"The reviewer was right on {rejected} rejected and {counted(accepted, 'accepted control')}"
    if failed := sorted(set(given("candidate", "FAIL"))):
        return Conclusion("fail", f"{controls}, and failed {_some(failed, candidates)}.", failed)
    if unanswered := sorted(set(given("candidate", None))):
        return Conclusion(
            "void", f"The reviewer gave no answer on {_some(unanswered, candidates)}.", candidates
        )
    return Conclusion("pass", f"{controls}, and passed {_some(candidates, candidates)}.", candidates)


def rounds_needed(defect: Defect) -> int:
    """How often a reviewer must be right on every sample: once more for each void review so far.

    Otherwise one that guesses could be run until it is lucky. This way its chances add up to little more
    than those of its first try.
    """
    return 1 + sum(
        each.method == "reviewer" and each.result == "void" and covers(each, defect)
        for each in defect.decisions
    )


def _some(these: Sequence[str], candidates: Sequence[str]) -> str:
    return "the candidate" if len(candidates) == 1 else f"{len(these)} of {len(candidates)} candidates"
