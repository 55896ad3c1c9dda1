"""What a run on recorded code is worth. A red counts only if that code, and nothing else, caused it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from traceback import walk_tb
from typing import Literal, NamedTuple

from ..corpus.records import Artifact
from ..shell import command
from .results import Cause, Trial

Files = Mapping[str, bytes | None]
NoteKind = Literal["used", "leak", "duplicate", "isolated", "import"]

_MOST_PATHS = 8
_PUT_BACK = "Put the defect back into today's code, and record that afresh"
_IMPORT_ERRORS = (ImportError, ModuleNotFoundError, SyntaxError)

_NOT_IN_A_MODULE = re.compile(
    r"No module named '(?:[\w.]*\.)?(\w+)'|cannot import name '(\w+)'"
    r"|module '[\w.]+' has no attribute '(\w+)'|name '(\w+)' is not defined"
    r"|unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword argument"
    r"|(\w+)\(\) (?:takes (?:no|from|exactly|at|\d)|missing \d+ required|got (?:multiple|some))"
)
_NOT_ON_AN_OBJECT = re.compile(r"(?:has no|does not have the) attribute '(\w+)'|^AttributeError: (\w+)$")
_BUILT_IN_OBJECT = re.compile(r"'(NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object")


class Note(NamedTuple):
    """Something that a child's audit hook saw.

    `used`: it read `subject`, a changed file of the copy. `leak`: it read today's version of such a file.
    `duplicate`: it ran a copy of today's version, from elsewhere. `isolated`: it started the command
    `subject` in a way that escapes the copy. `import`: the module `subject` failed to load, with `detail`.
    """

    kind: NoteKind
    subject: str
    detail: str = ""


class Failure(NamedTuple):
    """What a test's call raised."""

    type: str
    """The exception's name. It is empty for a failed assertion."""
    message: str
    file: str = ""
    """The innermost of the project's files in the traceback, from the project's root."""

    @classmethod
    def of(cls, error: BaseException, root: Path) -> Failure:
        paths = [Path(frame.f_code.co_filename) for frame, _ in walk_tb(error.__traceback__)]
        files = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
        name = type(error).__name__
        if isinstance(error, AssertionError) or name == "Failed":
            return cls("", str(error), "".join(files[-1:]))
        return cls(name, f"{name}: {error}", "".join(files[-1:]))


def failure_kind(
    failure: Failure, old: Files, fixed: Files, match: re.Pattern[str] | None = None
) -> Literal["red", "crash", "missing-name"]:
    """What it means that a test which passes with the `fixed` files failed like this with the `old` ones.

    A missing name says only that the fix added an import, attribute or argument, and nothing about the bug.
    It is a crash like any other if `match` names it.
    """
    if not failure.type:
        return "red"
    name = missing_name(failure, old, fixed)
    is_named = match and re.search(rf"(?<![^\W_]){name}(?![^\W_])", re.sub(r"\\.", " ", match.pattern))
    return "missing-name" if name and not is_named else "crash"


def missing_name(failure: Failure, old: Files, fixed: Files) -> str:
    """The name that the test asked for and the old code lacks, if that is all that went wrong."""
    kinds = ("ImportError", "ModuleNotFoundError", "AttributeError", "NameError", "TypeError")
    # Old code that trips over a name which it uses itself has a bug.
    if failure.type not in kinds or old.get(failure.file) is not None:
        return ""
    if found := _NOT_IN_A_MODULE.search(failure.message):
        return found[found.lastindex or 0]
    if not (found := _NOT_ON_AN_OBJECT.search(failure.message)) or _BUILT_IN_OBJECT.search(failure.message):
        return ""
    # An object also lacks an attribute when a bug gave one of the wrong class. Then the fix adds no name.
    name = found[found.lastindex or 0]
    word = re.compile(rb"\b%s\b" % name.encode())
    before, after = (sum(len(word.findall(data or b"")) for data in each.values()) for each in (old, fixed))
    return name if after > before else ""


class Observation(NamedTuple):
    """One case in one child."""

    trial: Trial
    notes: Sequence[Note] = ()

    def noted(self, kind: NoteKind) -> list[Note]:
        return [note for note in self.notes if note.kind == kind]


class Setting(NamedTuple):
    """What holds for all cases of one gate on one artifact."""

    raises: tuple[type[BaseException], ...]
    artifact: Artifact
    changes: Files
    is_missed: bool
    """Whether every case of the gate is green on the artifact."""


def judged(seen: Observation, control: Observation | None, in_place: Trial | None, setting: Setting) -> Trial:
    """The trial as it counts. `control` is today's code in a copy, and `in_place` in the project itself."""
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
        return error("stale", f"Today's code leaked in: the run read {leaks[0].subject}", advice)
    is_import_error = trial["message"].startswith(tuple(kind.__name__ for kind in _IMPORT_ERRORS))
    if trial["cause"] == "stale" or (trial["outcome"] == "error" and is_import_error):
        return error("stale", trial["message"])
    if trial["cause"] in ("crash", "fixture", "timeout"):
        return error(
            trial["cause"], trial["message"], "If the recorded code has gone stale, record it afresh"
        )
    if trial["outcome"] == "red" and (failure := _failed_import(seen, control, setting)):
        advice = "If that is the defect, give the gate raises=ImportError. Otherwise record it afresh"
        return error("stale", f"The test is red because of a failed import of {failure}", advice)
    if not setting.is_missed or setting.artifact.role == "accepted":
        return trial
    doubts = [f"`{each.subject}` ran isolated, or with another PYTHONPATH" for each in seen.noted("isolated")]
    doubts += [f"it loaded {each.subject}, a copy of today's file" for each in seen.noted("duplicate")]
    if doubts:
        advice = "Let it import the project itself, and keep PYTHONPATH. Or record the code afresh"
        return error("stale", f"Today's code may have leaked in: {doubts[0]}", advice)
    if not seen.noted("used") and not trial["measurements"] and None not in setting.changes.values():
        return {**trial, "message": "green, and no file of this artifact was imported or read"}
    return trial


def _failed_import(seen: Observation, control: Observation | None, setting: Setting) -> str:
    """One that the test saw only as an exit code or a missing feature, and that the control lacks."""
    if any(issubclass(kind, setting.raises) for kind in _IMPORT_ERRORS):
        return ""
    usual = {note.subject for note in control.noted("import")} if control else set()
    return next((f"{n.subject}: {n.detail}" for n in seen.noted("import") if n.subject not in usual), "")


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
