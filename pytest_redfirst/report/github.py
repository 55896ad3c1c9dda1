"""Under GitHub Actions: annotations at the gates' lines, and the report as the step's summary."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .. import git
from ..errors import RedfirstError
from ..text import clipped, inert, one_line
from ..verdicts.results import GateResult, gate_failed
from . import markdown
from .model import Report

# GitHub drops the annotations past ten of a level in a step, and the whole of a summary that is too long.
_MOST_OF_A_LEVEL = 10
_LONGEST_MESSAGE = 4000
_SUMMARY_BYTES = 1024 * 1024


class _Annotation(NamedTuple):
    kind: str
    defect: str
    message: str
    gate: GateResult | None


def publish(report: Report, root: Path, write_line: Callable[[str], object]) -> None:
    for level, shown in (("error", [*_errors(report)]), ("warning", [*_warnings(report)])):
        if len(shown) > _MOST_OF_A_LEVEL:
            rest = f"And {len(shown) - _MOST_OF_A_LEVEL + 1:,} more: see the summary of this job."
            shown[_MOST_OF_A_LEVEL - 1 :] = [_Annotation("more", "", rest, None)]
        for annotation in shown:
            write_line(_command(level, annotation, root))
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(name).open("ab") as file:
                file.write(f"\n{markdown.render(report, _SUMMARY_BYTES - file.tell() - 1)}".encode())
        except OSError as error:
            raise RedfirstError(f"The step summary {name} cannot be written: {error.strerror}.") from None


def _errors(report: Report) -> Iterator[_Annotation]:
    for problem in report["problems"]:
        message = f"{problem['message']}\n{problem['advice']}".strip()
        yield _Annotation(problem["kind"], problem["defect"], message, _gate_of(problem["defect"], report))
    for gate in filter(gate_failed, report["gates"]):
        yield _Annotation(markdown.verdict(gate), gate["defect"], markdown.why_failed(gate), gate)


def _warnings(report: Report) -> Iterator[_Annotation]:
    for notice in report["notices"]:
        gate = _gate_of(notice["defect"], report)
        yield _Annotation(notice["kind"], notice["defect"], notice["message"], gate)


def _gate_of(defect: str, report: Report) -> GateResult | None:
    return next((gate for gate in report["gates"] if gate["defect"] == defect), None)


def _command(level: str, annotation: _Annotation, root: Path) -> str:
    properties = {}
    if annotation.gate and (file := _from_repository_root(root / annotation.gate["file"])):
        properties = {"file": file, "line": str(annotation.gate["line"])}
    properties["title"] = one_line(f"redfirst {annotation.kind}: {annotation.defect}").removesuffix(":")
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{level} {listed}::{_escaped(clipped(inert(annotation.message), _LONGEST_MESSAGE))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _from_repository_root(file: Path) -> str:
    """Empty for a file outside it. A checkout that was made without Git is the workspace itself."""
    file = file.resolve()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    top = git.top_if_any(file.parent) or workspace
    return inert(file.relative_to(top).as_posix()) if file.is_relative_to(top) else ""
