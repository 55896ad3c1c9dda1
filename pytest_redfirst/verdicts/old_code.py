"""What a run on recorded code is worth. A red counts only if the recorded defect caused it.

An old file holds every bug that was fixed since, so a failure alone says little. The artifact's *counterpart*
is the same files with the fix. A case that fails on the one and passes on the other is about that fix.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..corpus.records import Artifact, Defect
from ..shell import command
from . import red
from .failures import Failure, Files, failure_kind, missing_name
from .results import Cause, Trial

NoteKind = Literal["used", "leak", "duplicate", "isolated", "import", "refused"]

_IMPORT_ERRORS = (ImportError, ModuleNotFoundError, SyntaxError)


class Note(NamedTuple):
    """Something that a child's audit hook saw.

    `used`: it read `subject`, a changed file of the copy. `leak`: it read today's version of such a file.
    `duplicate`: it ran a copy of today's version, from elsewhere. `isolated`: it started the command
    `subject` in a way that escapes the copy. `import`: the module `subject` failed to load, with `detail`.
    `refused`: it tried to write `subject` in the user's own tree.
    """

    kind: NoteKind
    subject: str
    detail: str = ""


class Observation(NamedTuple):
    """One case in one child."""

    trial: Trial
    notes: Sequence[Note] = ()

    def noted(self, kind: NoteKind) -> list[Note]:
        return [note for note in self.notes if note.kind == kind]


class Evidence(NamedTuple):
    """All that is known of one case."""

    seen: Observation
    """On the artifact."""
    control: Observation | None = None
    """On today's code, in a copy."""
    in_place: Trial | None = None
    """On today's code in the project itself, if the control was not green."""
    on_the_fix: Observation | None = None
    """On the counterpart, if there is one and the case failed on the artifact."""
    is_vouched: bool = False
    """Whether the case, though it fails on the counterpart, is red on a rejection that `can_vouch`."""


class Setting(NamedTuple):
    """What holds for all cases of one gate on one artifact."""

    artifact: Artifact
    old: Files
    fixed: Files
    """The counterpart, or today's files if there is none."""
    raises: tuple[type[BaseException], ...] = ()
    match: re.Pattern[str] | None = None
    is_missed: bool = False
    """Whether every case of the gate is green on the artifact."""
    moves: Sequence[tuple[str, str]] = ()
    """The old and the likely new name of each recorded file that is no longer in its place."""


def has_failed(trial: Trial) -> bool:
    """Whether the test's call failed, by an assertion or by a crash."""
    return trial["outcome"] == "red" or (trial["cause"] == "crash" and bool(trial["raised"]))


def can_vouch(other: Artifact, others_files: Files, counterpart: Files) -> bool:
    """Whether a red on another rejection of the defect shows that a counterpart still had the defect.

    That makes the counterpart void for the case, and the next fix takes its place. The other red must be
    tied to a fix of its own, unless what was rejected is the counterpart itself.
    """
    shared = others_files.keys() & counterpart.keys()
    is_the_counterpart = bool(shared) and all(others_files[name] == counterpart[name] for name in shared)
    return not other.deliberate and (is_the_counterpart or not needs_counterpart(other))


def needs_counterpart(artifact: Artifact) -> bool:
    """A patch needs none: it is applied to today's files, so it differs from them in nothing else."""
    return artifact.role == "rejected" and artifact.code == "files" and not artifact.fix


def pin_offer(defect: Defect) -> str:
    """What `status` says of a proven defect whose code has no counterpart."""
    if not (names := [each.name for each in defect.live() if needs_counterpart(each)]):
        return ""
    return (
        f"No fix is stored for {', '.join(names)}, so a bug that is fixed later could also make it red. Once "
        f"today's files hold the fix, store them:\n  {command('redfirst', 'pin', defect.name)}"
    )


def judged(evidence: Evidence, setting: Setting) -> Trial:
    """The case's trial as it counts. An error comes with advice."""
    trial, control, in_place = evidence.seen.trial, evidence.control, evidence.in_place
    if control and in_place and control.trial["outcome"] not in ("green", in_place["outcome"]):
        cause: Cause = "no-baseline" if control.trial["cause"] == "no-baseline" else "control"
        return {**control.trial, "outcome": "error", "cause": cause}
    if leaks := evidence.seen.noted("leak"):
        leak = f"Today's code leaked in: the run read {leaks[0].subject}"
        return _error(trial, "stale", leak, "Reach the code by import, or by a path from __file__.")
    if has_failed(trial) and setting.artifact.role == "rejected":
        return _judged_failure(evidence, setting)
    if trial["cause"] == "stale":
        return _error(trial, "stale", trial["message"], _why_uncollected(trial, setting) or _afresh(setting))
    if trial["cause"] in ("crash", "fixture", "timeout"):
        debug = command("pytest", f"--redfirst-debug={setting.artifact.name}")
        advice = f"Mend the test. To see that run:\n  {debug}\n{_afresh(setting)}"
        return _error(trial, trial["cause"], trial["message"], advice)
    if setting.is_missed and setting.artifact.role == "rejected":
        return _judged_miss(evidence.seen, setting)
    return trial


def _judged_failure(evidence: Evidence, setting: Setting) -> Trial:
    trial, artifact, on_the_fix = evidence.seen.trial, setting.artifact, evidence.on_the_fix
    failure, message = _failure(trial), trial["message"]
    if artifact.code == "patch" and trial["outcome"] != "red":
        on_the_fix = evidence.control
    if failure_kind(failure, setting.old, setting.fixed, setting.match) == "missing-name":
        if on_the_fix and on_the_fix.trial["outcome"] != "green":
            return _error(trial, "other-reason", message, _afresh(setting))
        advice = (
            f"The old code lacks `{missing_name(failure, setting.old, setting.fixed)}`, which says nothing "
            "about the bug. Test through names that it has. Is that lack itself the defect? Then name it in "
            "match=."
        )
        return _error(
            trial, "other-reason", message, advice if on_the_fix else f"{advice}\n{_afresh(setting)}"
        )
    if module := _failed_import(evidence, setting):
        advice = f"Is that the defect? Then give the gate raises=ImportError. {_afresh(setting)}"
        return _error(trial, "stale", f"The test fails because of a failed import of {module}", advice)
    if trial["outcome"] != "red":
        if evidence.seen.noted("refused"):
            return _error(trial, "crash", message, "Give the code a folder of the test's own to write to.")
        if not on_the_fix:
            advice = (
                "Is that exception the defect? Then name it in raises=, or after the fix let `redfirst pin` "
                f"store today's files.\n{_afresh(setting)}"
            )
            return _error(trial, "crash", message, advice)
        if reason := red.other_reason(artifact, message, (), setting.match, compared=False):
            return _error(trial, "other-reason", f"{reason}: {message}")
    if on_the_fix and on_the_fix.trial["outcome"] != "green" and not evidence.is_vouched:
        return _error(trial, "other-reason", *_why_it_fails_on_the_fix(on_the_fix.trial, evidence, setting))
    return {**trial, "outcome": "red", "cause": ""}


def _why_it_fails_on_the_fix(trial: Trial, evidence: Evidence, setting: Setting) -> tuple[str, str]:
    if evidence.control and (today := evidence.control.trial)["outcome"] != "green":
        return f"It fails on today's code too: {today['message']}", "Finish the fix, or mend the test."
    said = f"It fails on the code that is stored as the fix too, and passes today: {trial['message']}"
    if not has_failed(trial) or missing_name(_failure(trial), {}, {}):
        return said, _afresh(setting)
    return said, (
        "Is the case about another bug, fixed since? Then add a case that this fix made pass.\n"
        "Or was the fix stored half done? Then `redfirst pin --replace` stores today's files in its place."
    )


def _judged_miss(seen: Observation, setting: Setting) -> Trial:
    """A gate is blind only if it has really met the recorded code."""
    trial = seen.trial
    doubts = [f"`{each.subject}` ran isolated, or with another PYTHONPATH" for each in seen.noted("isolated")]
    doubts += [f"it loaded {each.subject}, a copy of today's file" for each in seen.noted("duplicate")]
    if doubts:
        advice = "Let it import the project itself, and keep PYTHONPATH."
        return _error(trial, "stale", f"Today's code may have leaked in: {doubts[0]}", advice)
    # A file that the fix deleted is gone too, but then the old code still uses it.
    if any(new or not seen.noted("used") for _, new in setting.moves):
        return _error(trial, "stale", "The recorded code lies where it is no longer used", _afresh(setting))
    if not seen.noted("used") and not trial["measurements"] and None not in setting.old.values():
        return {**trial, "message": "green, and no file of this artifact was imported or read"}
    return trial


def _why_uncollected(trial: Trial, setting: Setting) -> str:
    """The advice for a test module that imports a name which the fix added."""
    name = missing_name(Failure("ImportError", trial["message"]), setting.old, setting.fixed)
    was_added = name and all(
        any(
            name in f"{path} {(data or b'').decode(errors='replace')}" for path, data in files.items() if data
        )
        == has_it
        for files, has_it in ((setting.old, False), (setting.fixed, True))
    )
    if not (was_added and setting.artifact.fix):
        return ""
    return f"The fix added `{name}`. Import it inside the tests that need it, and gate one that does not."


def _failed_import(evidence: Evidence, setting: Setting) -> str:
    """One that today's code does not have. The test may have seen it only as an exit code."""
    if any(issubclass(kind, setting.raises) for kind in _IMPORT_ERRORS):
        return ""
    trial = evidence.seen.trial
    if trial["raised"] in ("ImportError", "ModuleNotFoundError"):
        is_named = setting.match and setting.match.search(trial["message"])
        return "" if is_named else f"the recorded code: {trial['message']}"
    others = [each for each in (evidence.control, evidence.on_the_fix) if each]
    usual = {note.subject for each in others for note in each.noted("import")}
    new = [note for note in evidence.seen.noted("import") if note.subject not in usual]
    return f"{new[0].subject}: {new[0].detail}" if new else ""


def _failure(trial: Trial) -> Failure:
    return Failure(trial["raised"], trial["message"], trial["raised_in"])


def _error(trial: Trial, cause: Cause, what: str, advice: str = "") -> Trial:
    return {**trial, "outcome": "error", "cause": cause, "message": what, "advice": advice}


def _afresh(setting: Setting) -> str:
    """How to mend a stale artifact. It asks for a patch, since a pasted `--code` would record the fix."""
    artifact = setting.artifact
    if setting.moves:
        old, new = setting.moves[0]
        follow = command("redfirst", "pin", artifact.defect, "--moved", old, new or "NEW")
        return f"{old} has moved{f' to {new}' if new else ''}. Point the record at its new path:\n  {follow}"
    verb, what = ("reject", "the defect") if artifact.role == "rejected" else ("accept", "that variant")
    reason = artifact.reason if 0 < len(artifact.reason) <= 80 and artifact.reason.isprintable() else "..."
    replaces = ["--replaces", artifact.name, *["--deliberate"] * artifact.deliberate]
    record = command("redfirst", verb, artifact.defect, "--patch", "FILE", *replaces, "--reason", reason)
    steps = f"put {what} back, save `git diff` as FILE, undo the edit, and run"
    return f"If the code has gone stale, {steps}:\n  {record}"
