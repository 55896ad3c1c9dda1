"""The decisions about a defect. Each is a file of its own, so two branches never edit one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from . import yaml_file
from .names import why_unportable

_KEYS = (
    *("kind", "time", "date", "reason", "rejections", "method", "result", "candidates"),
    *("judged", "reviewer", "piped", "examples", "gates", "tests", "guarded", "references"),
)


class JudgedCandidate(NamedTuple):
    """A candidate's content, and where to look for it again: one path, or the source files of code."""

    content: str
    paths: tuple[str, ...] = ()


class HiddenExample(NamedTuple):
    """All that is recorded of a hidden example. The hash outlasts a decoder that draws it otherwise."""

    role: str
    sha256: str
    content: str


class Approved(NamedTuple):
    """A reference that `approve` replaced: its path from the project's root, and the two versions."""

    stands_for: str
    old: Path
    sha256: str
    """Of the new file."""


@dataclass(frozen=True)
class Decision:
    """A waiver, an escalation or a validation, and the rejections that were on record when it was taken."""

    kind: Literal["waiver", "escalation", "validation"]
    path: Path
    time: str = ""
    reason: str = ""
    rejections: tuple[str, ...] = ()
    method: Literal["", "hidden", "reviewer", "human"] = ""
    result: Literal["", "pass", "fail", "void"] = ""
    candidates: tuple[str, ...] = ()
    """The hashes of what was validated. After a failed review, of what failed."""
    judged: tuple[JudgedCandidate, ...] = ()
    reviewer: str = ""
    """The reviewer's command."""
    piped: bool = False
    """Whether a person's answers came from a pipe or a file, and not from a terminal."""
    examples: tuple[HiddenExample, ...] = ()
    gates: tuple[str, ...] = ()
    """A fingerprint of each gate at the time, which changes when the gate does."""
    tests: tuple[str, ...] = ()
    """The ids of those gates, for a reader."""
    guarded: tuple[str, ...] = ()
    """The hashes of the rejected artifacts that proven gates caught at the time."""
    references: tuple[Approved, ...] = ()
    """Of a waiver that `approve` wrote: all that it excuses."""

    @property
    def judge(self) -> str:
        """Who or what gave a validation's result, as words that can follow "by"."""
        if self.method == "hidden":
            digests = [each.content[:8] for each in self.examples]
            listed = ", ".join(digests[:4]) + (f" and {len(digests) - 4} more" if digests[4:] else "")
            return f"hidden examples ({listed})" if listed else "hidden examples"
        if self.method == "reviewer":
            return f"a blind reviewer ({self.reviewer})" if self.reviewer else "a blind reviewer"
        if self.method == "human":
            return (
                "a person (the answers were piped in, not typed at a terminal)" if self.piped else "a person"
            )
        return "hand"


def read_decision(path: Path) -> Decision:
    fields = yaml_file.read(path, _KEYS)
    return Decision(
        kind=fields.choice("kind", ("waiver", "escalation", "validation")),
        path=path,
        time=fields.text("time") or fields.text("date"),
        reason=fields.text("reason"),
        rejections=fields.texts("rejections"),
        method=fields.choice("method", ("", "hidden", "reviewer", "human")),
        result=fields.choice("result", ("", "pass", "fail", "void")),
        candidates=fields.texts("candidates"),
        judged=tuple(
            JudgedCandidate(each.text("content"), each.texts("paths"))
            for each in fields.parts("judged", JudgedCandidate._fields)
        ),
        reviewer=fields.text("reviewer"),
        piped=fields.flag("piped"),
        examples=tuple(
            HiddenExample(*map(each.text, HiddenExample._fields))
            for each in fields.parts("examples", HiddenExample._fields)
        ),
        gates=fields.texts("gates"),
        tests=fields.texts("tests"),
        guarded=fields.texts("guarded"),
        references=tuple(map(_approved, fields.parts("references", ("for", "old", "sha256")))),
    )


def _approved(fields: yaml_file.Fields) -> Approved:
    name = fields.text("old")
    if not name or why_unportable(name):
        raise fields.error("`old` must be the name of a file in the defect's references folder")
    return Approved(fields.text("for"), fields.path.parents[1] / "references" / name, fields.text("sha256"))
