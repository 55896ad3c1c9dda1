"""What a child's trial is worth. A red counts only if the recorded code, and nothing else, caused it."""

from __future__ import annotations

from typing import NamedTuple

from ..corpus.records import Artifact
from ..corpus.sources import Changes
from ..runner.collect.options import Options
from ..shell import command
from ..verdicts.results import Cause, Trial

_MOST_PATHS = 8
_PUT_BACK = "Put the defect back into today's code, and record that afresh"
_IMPORT_ERRORS = (ImportError, ModuleNotFoundError, SyntaxError)


class Seen(NamedTuple):
    trial: Trial
    notes: list[str]

    def noted(self, kind: str) -> list[str]:
        return [note.removeprefix(f"{kind} ") for note in self.notes if note.startswith(f"{kind} ")]


class Setting(NamedTuple):
    options: Options
    artifact: Artifact
    changes: Changes
    is_missed: bool
    """Whether every case of the gate is green on the artifact."""


def weighed(seen: Seen, control: Seen | None, in_place: Trial | None, setting: Setting) -> Trial:
    trial = seen.trial

    def error(cause: Cause, what: str, advice: str = _PUT_BACK) -> Trial:
        what = "\n".join(what.splitlines()[:4]).rstrip(".")
        message = f"{what}.\n{advice}:\n{_afresh(setting)}"
        return {**trial, "outcome": "error", "cause": cause, "message": message}

    if control and in_place and control.trial["outcome"] not in ("green", in_place["outcome"]):
        cause: Cause = "no-baseline" if control.trial["cause"] == "no-baseline" else "control"
        return {**control.trial, "outcome": "error", "cause": cause}
    if leaks := seen.noted("leak"):
        advice = "Reach the code by import, or by a path from __file__. Or record the code afresh"
        return error("stale", f"Today's code leaked in: the run read {leaks[0]}", advice)
    is_import_error = trial["message"].startswith(tuple(kind.__name__ for kind in _IMPORT_ERRORS))
    if trial["cause"] == "stale" or (trial["outcome"] == "error" and is_import_error):
        return error("stale", trial["message"])
    if trial["cause"] in ("crash", "fixture", "timeout"):
        return error(
            trial["cause"], trial["message"], "If the recorded code has gone stale, record it afresh"
        )
    if trial["outcome"] == "red" and (failure := _failed_import(seen, control, setting.options)):
        advice = "If that is the defect, give the gate raises=ImportError. Otherwise record it afresh"
        return error("stale", f"The test is red because of a failed import of {failure}", advice)
    if not setting.is_missed or setting.artifact.role == "accepted":
        return trial
    if doubts := seen.noted("unpinned") + seen.noted("twin"):
        advice = "Let it import the project itself, and keep PYTHONPATH. Or record the code afresh"
        return error("stale", f"Today's code may have leaked in: {doubts[0]}", advice)
    if not seen.noted("used") and not trial["measurements"] and None not in setting.changes.values():
        return {**trial, "message": "green, and no file of this artifact was imported or read"}
    return trial


def _failed_import(seen: Seen, control: Seen | None, options: Options) -> str:
    """One that the test saw only as an exit code or a missing feature, and that the control lacks."""
    if any(issubclass(kind, options.raises) for kind in _IMPORT_ERRORS):
        return ""
    usual = {note.partition(":")[0] for note in control.noted("import")} if control else set()
    return next((note for note in seen.noted("import") if note.partition(":")[0] not in usual), "")


def _afresh(setting: Setting) -> str:
    artifact = setting.artifact
    present = [name for name, data in setting.changes.items() if data is not None]
    present = [name for name in present if name.endswith(".py") or len(present) <= _MOST_PATHS]
    paths = present if 0 < len(present) <= _MOST_PATHS else ["PATH"]
    source = ["--patch", "FILE"] if artifact.code == "patch" else ["--code", *paths]
    verb = "reject" if artifact.role == "rejected" else "accept"
    reason = artifact.reason if 0 < len(artifact.reason) <= 80 and artifact.reason.isprintable() else "..."
    replaces = ["--replaces", artifact.name, *["--deliberate"] * artifact.deliberate]
    return command("redfirst", verb, artifact.defect, *source, *replaces, "--reason", reason)
