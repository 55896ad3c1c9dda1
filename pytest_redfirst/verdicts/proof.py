"""From the trials of a gate's cases to its proof."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from ..corpus.records import Artifact
from . import refusals
from .results import ArtifactResult, Trial, Verdict, closest

Trials = Mapping[Artifact, Mapping[str, Trial]]
"""For each artifact, the trial of each case that was run on it."""


def abstainers(trials: Trials) -> set[str]:
    """The cases that skipped on every artifact: they say nothing about any of them."""
    runs = [(case, trial) for row in trials.values() for case, trial in row.items()]
    return {case for case, _ in runs} - {case for case, trial in runs if trial["cause"] != "skip"}


def is_caught(trials: Iterable[Trial]) -> bool:
    """Whether the cases that have run on a rejected artifact are enough to catch it."""
    reds = [trial for trial in trials if trial["outcome"] == "red"]
    return bool(reds) and not _unseen(reds)


def _unseen(reds: Sequence[Trial]) -> list[str]:
    """The recorded places that none of the red cases touched."""
    return (
        [place for place in reds[0]["unseen"] if all(place in each["unseen"] for each in reds)]
        if reds
        else []
    )


def results(trials: Trials, borrowed: Collection[str] = ()) -> list[ArtifactResult]:
    """Each artifact's outcome. A borrowed case can add a red, and never spoils what the others showed."""
    silent = abstainers(trials)
    unfit = {
        case
        for artifact, row in trials.items()
        for case, trial in row.items()
        if case in borrowed and artifact.role == "accepted" and trial["outcome"] != "green"
    }
    outcomes: list[ArtifactResult] = []
    for artifact, row in trials.items():
        heard = {case: trial for case, trial in row.items() if case not in silent and case not in unfit}
        if heard:
            _, deciding = max(heard.items(), key=lambda each: _weight(each[1], artifact, each[0] in borrowed))
            red_cases = [case for case, trial in heard.items() if trial["outcome"] == "red"]
            if deciding["outcome"] == "red" and (unseen := _unseen([heard[case] for case in red_cases])):
                message = (
                    f"no finding touches {unseen[0]} any more, where it differs from its pinned reference"
                )
                deciding = {**deciding, "outcome": "green", "message": message}
            references = (reference for trial in heard.values() for reference in trial["references"])
            outcomes.append(
                {
                    "name": artifact.name,
                    "role": artifact.role,
                    "outcome": deciding["outcome"],
                    "cause": deciding["cause"],
                    "advice": deciding["advice"],
                    "message": deciding["message"],
                    "measurements": deciding["measurements"],
                    "findings": deciding["findings"],
                    "timeline": deciding["timeline"],
                    "references": list(dict.fromkeys(references)),
                    "red_cases": red_cases,
                }
            )
    return outcomes


def _weight(trial: Trial, artifact: Artifact, is_borrowed: bool) -> tuple[int, float]:
    """Which of several cases speaks for the gate."""
    measurement = closest(trial["measurements"]) if trial["measurements"] else None
    if trial["cause"] == "untaken":
        rank = 0
    elif trial["outcome"] == "error":
        rank = 2 if artifact.role == "rejected" and (is_borrowed or trial["cause"] == "other-reason") else 4
    else:
        rank = 3 if trial["outcome"] == "red" else 1
    return rank, measurement.excess if measurement else float("-inf")


def verdict(defect: str, outcomes: Sequence[ArtifactResult], faces: str) -> Verdict:
    if errors := [each for each in outcomes if each["outcome"] == "error"]:
        return refusals.error(defect, errors)
    if strict := [each for each in outcomes if each["role"] == "accepted" and each["outcome"] == "red"]:
        return refusals.too_strict(defect, strict)
    rejected = [each for each in outcomes if each["role"] == "rejected"]
    if missed := [each for each in rejected if each["outcome"] != "red"]:
        return refusals.blind(defect, missed, faces)
    if not rejected:
        return refusals.broken(
            "Every case that faces a rejected artifact skips on it.", "Let one of them run."
        )
    return Verdict("proven")
