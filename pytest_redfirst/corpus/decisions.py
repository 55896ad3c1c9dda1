"""The decisions about a defect. Each is a file of its own, so two branches never edit one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import yaml_file

_KEYS = ("kind", "time", "date", "reason", "rejections", "method", "result", "candidates")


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
    """The hashes of what was validated."""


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
    )
