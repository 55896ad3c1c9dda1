"""The words for each way in which a gate is not proven: what is wrong, and what to do next."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..corpus.kinds import FONT, IMAGE
from ..corpus.names import did_you_mean
from ..corpus.records import Artifact
from ..shell import command
from ..text import inert
from .red import NO_PLACE
from .results import ArtifactResult, Judgement, Verdict, closest

ABOUT_BYTES = (
    "Is the defect in the file itself: its size, encoding, line ends, names or metadata? Only then put "
    "`about: bytes` in its defect.yaml."
)
_HAS_IT_TOO = (
    "Does the reference have the defect too? Then mend the build, and make the mended one the reference."
)
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
_NAMED = 3


def failure_text(defect: str, verdict: Verdict) -> str:
    """The failure of a test whose gate is not proven."""
    proof, message, advice = verdict
    return inert(f"{proof} gate{f' for {defect}' if defect else ''}: {message}\nNext: {advice}")


def broken(message: str, advice: str = "Mend that, and run again.") -> Verdict:
    return Verdict("broken", message, advice)


def error(defect: str, errors: Sequence[ArtifactResult]) -> Verdict:
    advice = errors[0]["advice"] or _mend(defect, errors[0])
    return broken(_listed(_WHAT_BROKE.get(errors[0]["cause"], _CRASH), errors), advice)


def too_strict(defect: str, failed: Sequence[ArtifactResult]) -> Verdict:
    retire = command("redfirst", "retire", defect, failed[0]["name"], "--reason", "...")
    advice = f"Make the check pass on what was accepted. If that artifact is no longer good:\n  {retire}"
    if references := [name for name in failed[0]["references"] if name]:
        advice = (
            f"Make the check pass on what was accepted. Was {references[0]} overwritten with a new design? "
            "Then put the old file back and run again. The failure names the command that approves the new "
            "one."
        )
    return Verdict("too-strict", _listed("The gate fails on an accepted artifact.", failed), advice)


def blind(defect: str, missed: Sequence[ArtifactResult], faces: str) -> Verdict:
    headline = "The gate passes a rejected artifact, so its green would prove nothing."
    advice = "Make the test fail on that code: assert on a case that it gets wrong."
    if missed[0]["red_cases"]:
        headline = "The gate no longer sees a place that may be the complaint."
        advice = (
            "Let the check see that place again. Is the complaint at another of the places? Then name that "
            f"one with --where to `{command('redfirst', 'pin', defect)}`, which lists them."
        )
    elif faces == "files":
        advice = "Make the check fail on it: measure the defect itself, or tighten the limit."
        if any(kind.names(missed[0]["name"]) for kind in (FONT, IMAGE)):
            advice += f" Or have one written:\n  {command('redfirst', 'suggest', defect)}"
        if missed[0]["references"]:
            advice += f"\n{_HAS_IT_TOO}"
    return Verdict("blind", _listed(headline, missed), advice)


def knows_the_file(evidence: str) -> Verdict:
    return broken(
        f"The gate {evidence}, with the same content in other bytes. So it knows the file, by a hash, a size "
        "or a version, and not the fault.",
        f"Assert on what the file shows. To compare with an approved file, use reference(). {ABOUT_BYTES}",
    )


def offer_to_approve(references: Sequence[str]) -> str:
    if not (files := [name for name in references if name]):
        return ""
    approve = command("redfirst", "approve", *files, "--reason", "...")
    return f"Mend the candidate. If the change is meant, a person looks at it and then runs:\n  {approve}"


def empty(
    defect: str,
    known: Collection[str],
    rejected: Sequence[Artifact],
    faces: str,
    only: str | None,
    *,
    is_call: bool = False,
) -> Verdict:
    """Why a gate faces no rejected artifact, given the defect's live ones."""
    of_its_kind = [each.name for each in rejected if bool(each.code) == (faces == "code")]
    # What a call of `gate` is given, such as a web page, may have no path. The run keeps it for `reject`.
    source = ["--code", "PATH"] if faces == "code" else [] if is_call else ["PATH"]
    what = "If this run's candidate has the defect, record it" if is_call else "Record what it must fail on"
    advice = f"{what}:\n  {command('redfirst', 'reject', defect, *source, '--reason', '...')}"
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
        hint = did_you_mean(defect, set(known) - {defect})
        message = f"{defect} has no rejected artifact.{hint}"
        if hint:
            advice = "Mend the name in the test. If it is a new defect, record it with `redfirst reject`."
    return Verdict("empty", message, advice)


def keyed_on_place(trial: Judgement) -> Verdict:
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


def red_only_once(artifact: str) -> Verdict:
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
    "sandbox": "The gate could not be run on the recorded code.",
    "control": (
        "The gate fails on a copy of today's code, and not in the same way in the project itself. So its "
        "results on recorded code, which runs in such a copy, prove nothing."
    ),
}


def _mend(defect: str, error: ArtifactResult) -> str:
    debug = command("pytest", f"--redfirst-debug={error['name']}")
    match error["cause"]:
        case "unpinned":
            pin = command("redfirst", "pin", defect)
            return f"{_HAS_IT_TOO} Once it is free of the defect, store it with the artifact:\n  {pin}"
        case "other-reason" if NO_PLACE in error["message"]:
            return (
                f"{_is_it_a_picture(error)} Or is the size, or the whole look, the complaint itself? Then "
                f"say so with --where all to `{command('redfirst', 'pin', defect)}`."
            )
        case "other-reason" if error["references"] and "no finding touches" in error["message"]:
            replace = command("redfirst", "pin", defect, "--replace")
            return f"Let the check see that place. {_HAS_IT_TOO} Then replace the pin:\n  {replace}"
        case "crash" if error["role"] == "rejected" and error["name"].endswith(_PICTURE_SUFFIXES):
            return f"{_is_it_a_picture(error)} Otherwise mend the test. To see that run:\n  {debug}"
        case "untaken":
            return "Have the test take that fixture, or name one that it does take with fixture=."
        case "control":
            return (
                "Make the test independent of other tests, of the project's absolute path and of parallel "
                f"runs (or set the ini option redfirst_code_jobs = 1). To see a run in the copy:\n  {debug}"
            )
        case "no-baseline" | "stale" | "sandbox":
            return "Do as the message says, and run again."
        case "crash" if "Path' object" in error["message"]:
            return "Artifacts arrive as paths. Give the marker a load= that makes what the test expects."
        case "crash":
            return (
                f"Mend the test, or name the exception in raises= if it is the defect. To see it:\n  {debug}"
            )
    return f"Mend the test. To see that run:\n  {debug}"


def _is_it_a_picture(error: ArtifactResult) -> str:
    return (
        "Is the artifact only a crop or a screenshot of the build, as --picture keeps one? Then give the "
        f"faulty build itself to `redfirst reject`, with --replaces {error['name']}."
    )


def _listed(headline: str, outcomes: Sequence[ArtifactResult]) -> str:
    lines = [f"  {each['name']}: {_said(each)}" for each in outcomes[:_NAMED]]
    more = [f"  and {len(outcomes) - _NAMED} more"] if len(outcomes) > _NAMED else []
    return "\n".join([headline, *lines, *more])


def _said(trial: Judgement) -> str:
    if trial["message"]:
        return "\n    ".join(line.strip() for line in trial["message"].splitlines()[:8])
    measurement = closest(trial["measurements"])
    return f"green, with {measurement}" if measurement else "green"
