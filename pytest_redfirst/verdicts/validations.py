"""What a defect's validations add up to. Trying again never washes out a fail.

A pass counts while it covers the present rejections. A fail outlasts them: a review's fail stands for as long
as the candidate has the content that was failed, and a fail on hidden examples until a set that includes
them passes. A person's pass lifts either.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from ..corpus.decisions import Decision
from ..corpus.records import Defect


def covers(decision: Decision, defect: Defect) -> bool:
    """Whether the decision was taken in view of all the present rejections."""
    return set(decision.rejections).issuperset(defect.rejections)


def since_a_person(defect: Defect) -> tuple[Decision | None, list[Decision]]:
    """Of the decisions that cover the present rejections: a person's latest answer, and all after it."""
    person, since = None, []
    for decision in defect.decisions:
        if covers(decision, defect) and decision.result != "void":
            since.append(decision)
            if decision.method == "human":
                person, since = decision, []
    return person, since


def counting_passes(defect: Defect) -> list[Decision]:
    """The passes that make the defect validated.

    None counts after a failed review, or reviewers could be tried until one agrees.
    """
    person, since = since_a_person(defect)
    if any(map(is_failed_review, since)) or standing_fails(defect, ()):
        return []
    passes = [person] if person and person.result == "pass" else []
    if (
        defect.taste
        or not defect.live("rejected")
        or is_fail_unrecorded(defect)
        or unconvinced_reviewers(defect)
    ):
        return passes
    return passes + [
        each for each in since if each.result == "pass" and not standing_fails(defect, _versions(each))
    ]


def standing_fails(defect: Defect, today: Collection[str]) -> list[Decision]:
    """The fails that nothing has lifted. `today` has the hashes and the contents of the candidates."""
    return [fail for fail, passes in _fails(defect) if _stands(fail, passes, today)]


def is_failed_review(decision: Decision) -> bool:
    return decision.method == "reviewer" and decision.result == "fail"


def is_fail_unrecorded(defect: Defect) -> bool:
    """Whether a person failed something that no gate has had to catch, as when it was retired at once."""
    return any(fail.method == "human" for fail, _ in _unanswered(defect))


def unconvinced_reviewers(defect: Defect) -> list[str]:
    """The commands that failed a candidate and have passed none since.

    A new rejection lets validation start afresh, but anyone can record one. So unless the gates were made to
    catch what it failed, the same reviewer must be asked again.
    """
    return [
        fail.reviewer
        for fail, passes in _unanswered(defect)
        if fail.reviewer and not any(each.reviewer == fail.reviewer for each in passes)
    ]


def _unanswered(defect: Defect) -> Iterator[tuple[Decision, list[Decision]]]:
    """The fails that no person has overruled, of candidates that the gates have never had to catch."""
    for fail, passes in _fails(defect):
        replaced = {each.replaces for each in defect.artifacts}
        rejected = [each for each in defect.artifacts if each.rejections]
        faced = {each.sha256 for each in rejected if each.live or each.name in replaced}
        faced.update(*(each.guarded for each in passes))
        if not faced.issuperset(fail.candidates) and not any(each.method == "human" for each in passes):
            yield fail, passes


def _fails(defect: Defect) -> Iterator[tuple[Decision, list[Decision]]]:
    """Each fail, with the passes that came after it."""
    for index, decision in enumerate(defect.decisions):
        if decision.result == "fail":
            yield decision, [each for each in defect.decisions[index:] if each.result == "pass"]


def _stands(fail: Decision, passes: Sequence[Decision], today: Collection[str]) -> bool:
    if fail.method == "hidden":
        return not any(each.method == "human" or _includes(each, fail) for each in passes)
    failed = {each.content for each in fail.judged} or set(fail.candidates)
    failed = failed.difference(*(_versions(each) for each in passes if each.method == "human"))
    return not failed.isdisjoint(today)


def _includes(later: Decision, fail: Decision) -> bool:
    shown = {(each.role, version) for each in later.examples for version in (each.sha256, each.content)}
    return later.method == "hidden" and all(
        (each.role, each.sha256) in shown or (each.role, each.content) in shown for each in fail.examples
    )


def _versions(decision: Decision) -> set[str]:
    return {*decision.candidates, *(each.content for each in decision.judged)}
