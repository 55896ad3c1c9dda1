"""From the trials of a gate's cases to its proof, and to the words that say what is wrong."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..corpus.names import did_you_mean
from ..corpus.records import Artifact
from ..shell import command
from .results import ArtifactResult, Proof, Trial, closest

Trials = Mapping[Artifact, Mapping[str, Trial]]
"""For each artifact, the trial of each case that was run on it."""

_NAMED = 3


class Verdict(NamedTuple):
    proof: Proof
    message: str = ""
    advice: str = ""


def abstainers(trials: Trials) -> set[str]:
    """The cases that skipped on every artifact: they say nothing about any of them."""
    runs = [(case, trial) for row in trials.values() for case, trial in row.items()]
    return {case for case, _ in runs} - {case for case, trial in runs if trial["cause"] != "skip"}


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
            outcomes.append(
                {"name": artifact.name, "role": artifact.role, **deciding, "red_cases": red_cases}
            )
            references = (reference for trial in heard.values() for reference in trial["references"])
            outcomes[-1]["references"] = list(dict.fromkeys(references))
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
        return Verdict(
            "broken", _listed(_WHAT_BROKE.get(errors[0]["cause"], _CRASH), errors), _mend(defect, errors[0])
        )
    if strict := [each for each in outcomes if each["role"] == "accepted" and each["outcome"] == "red"]:
        retire = command("redfirst", "retire", defect, strict[0]["name"], "--reason", "...")
        advice = f"Make the check pass on what was accepted. If that artifact is no longer good:\n  {retire}"
        if strict[0]["references"]:
            advice += "\nBefore a reference changes, keep the old one with:\n  "
            advice += command("redfirst", "pin", defect)
        return Verdict("too-strict", _listed("The gate fails on an accepted artifact.", strict), advice)
    rejected = [each for each in outcomes if each["role"] == "rejected"]
    if missed := [each for each in rejected if each["outcome"] != "red"]:
        return Verdict(
            "blind",
            _listed("The gate passes a rejected artifact, so its green would prove nothing.", missed),
            _sharpen(defect, faces),
        )
    if not rejected:
        return Verdict(
            "broken", "Every case that faces a rejected artifact skips on it.", "Let one of them run."
        )
    return Verdict("proven")


def empty(
    defect: str, known: Collection[str], rejected: Sequence[Artifact], faces: str, only: str | None
) -> Verdict:
    """Why a gate faces no rejected artifact, given the defect's live ones."""
    of_its_kind = [each.name for each in rejected if bool(each.code) == (faces == "code")]
    source = ["--code", "PATH"] if faces == "code" else ["PATH"]
    advice = (
        f"Record what it must fail on:\n  {command('redfirst', 'reject', defect, *source, '--reason', '...')}"
    )
    if of_its_kind:
        message = f"only={only!r} matches no rejected artifact. There are: {', '.join(of_its_kind[:10])}"
        advice = "Mend the pattern."
    elif rejected and faces == "code":
        message = f"The test takes no artifact, so it faces old code, and {defect} has only files on record."
        advice = (
            "Give the marker candidate= and the test an `artifact` argument, or name a fixture with fixture=."
        )
    elif rejected:
        message = f"The test takes a file, and {defect} has only old code on record."
    else:
        message = f"{defect} has no rejected artifact.{did_you_mean(defect, set(known) - {defect})}"
    return Verdict("empty", message, advice)


def keyed_on_place(trial: Trial) -> Verdict:
    return Verdict(
        "broken",
        "The gate passes the candidate where it lies, and fails on a copy of it under a neutral name. So it "
        f"depends on a name, a path or neighbouring files, and its reds prove nothing.\n  {_said(trial)}",
        "Judge the content alone. If the check needs several files, make their folder the candidate. "
        "A copy has no empty folders.",
    )


def other_kind(stranger: Artifact, *, is_folder: bool) -> Verdict:
    recorded, wanted = ("folder", "file") if is_folder else ("file", "folder")
    again = command(
        "redfirst", "reject", stranger.defect, "PATH", "--replaces", stranger.name, "--reason", "..."
    )
    return Verdict(
        "broken",
        f"The rejected {stranger.name} is a {recorded} and the candidate is a {wanted}, so that red may say "
        "nothing of the defect.",
        f"Narrow the gate with only=, accept a good {recorded}, or record the {wanted}:\n  {again}",
    )


def worn_out(artifact: str) -> Verdict:
    return Verdict(
        "broken",
        f"The gate was red on {artifact}, and is green when it meets it again. So it remembers earlier runs, "
        "or fails by chance, and could pass a bad candidate.",
        "Make each run start afresh: keep caches, iterators and sets of what was seen in a function fixture.",
    )


def unfaithful_load(evidence: str) -> Verdict:
    return Verdict(
        "broken",
        f"{evidence} So the reds say nothing about the artifacts' content.",
        "Give the marker a load= that turns a path into what the fixture gives, or accept an artifact.",
    )


def never_green(defect: str, case: str) -> Verdict:
    return Verdict(
        "broken",
        f"The proof rests on {case}, which is expected to fail and has not been seen to pass anything.",
        f"Record an artifact that it passes:\n  {command('redfirst', 'accept', defect, 'PATH')}",
    )


_CRASH = "The gate did not get as far as its own assertion, and an error is not red."
_WHAT_BROKE = {
    "skip": "The gate skips on a recorded artifact, and a skip is not red.",
    "timeout": "The gate ran out of time, and a hang is not red.",
    "fixture": "A fixture or load= failed, and only the test's own assertion is red.",
    "untaken": "The test never takes the artifact, so it cannot be judging it.",
    "other-reason": "The gate is red for another reason than the recorded one.",
    "unpinned": (
        "The gate is red because the artifact differs from today's reference. After a redesign every old "
        "artifact would, so that alone proves nothing."
    ),
    "no-baseline": "The gate has nothing to compare with, and that is not red.",
    "stale": "The recorded code no longer runs with today's tests, and that is not red.",
    "control": (
        "The gate fails on a copy of today's code, and not in the same way in the project itself. So its "
        "results on recorded code, which runs in such a copy, prove nothing."
    ),
}


def _sharpen(defect: str, faces: str) -> str:
    if faces == "code":
        return "Make the test fail on that code: assert on a case that it gets wrong."
    advice = "Make the check fail on it: measure the defect itself, or tighten the limit."
    return f"{advice} For a font or picture, have one written:\n  {command('redfirst', 'suggest', defect)}"


def _mend(defect: str, error: ArtifactResult) -> str:
    debug = command("pytest", f"--redfirst-debug={error['name']}")
    match error["cause"]:
        case "unpinned":
            return (
                f"Store today's reference with it:\n  {command('redfirst', 'pin', defect)}\n"
                f"or record a good artifact:\n  {command('redfirst', 'accept', defect, 'PATH')}"
            )
        case "untaken":
            return "Have the test take that fixture, or name one that it does take with fixture=."
        case "control":
            return (
                "Make the test independent of other tests, of the project's absolute path and of parallel "
                f"runs (or set the ini option redfirst_code_jobs = 1). To see a run in the copy:\n  {debug}"
            )
        case "no-baseline" | "stale":
            return "Do as the message says, and run again."
        case "crash" if "Path' object" in error["message"]:
            return "Artifacts arrive as paths. Give the marker a load= that makes what the test expects."
        case "crash":
            return (
                f"Mend the test, or name the exception in raises= if it is the defect. To see it:\n  {debug}"
            )
    return f"Mend the test. To see that run:\n  {debug}"


def _listed(headline: str, outcomes: Sequence[ArtifactResult]) -> str:
    lines = [f"  {each['name']}: {_said(each)}" for each in outcomes[:_NAMED]]
    more = [f"  and {len(outcomes) - _NAMED} more"] if len(outcomes) > _NAMED else []
    return "\n".join([headline, *lines, *more])


def _said(trial: Trial) -> str:
    if trial["message"]:
        return "\n    ".join(line.strip() for line in trial["message"].splitlines()[:8])
    measurement = closest(trial["measurements"])
    return f"green, with {measurement}" if measurement else "green"
