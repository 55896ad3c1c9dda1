"""Under GitHub Actions: annotations at the lines concerned, and the report as the step's summary."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .. import git
from ..errors import RedfirstError
from ..text import clipped, inert, one_line
from ..verdicts.results import GateResult, gate_failed
from . import changed, markdown
from .model import Report
from .wording import alike

# GitHub drops the annotations past ten of a level in a step, and the whole of a summary that is too long.
_MOST_OF_A_LEVEL = 10
_LEVELS = {"bad": "error", "warn": "warning", "good": "notice", "plain": "notice"}
_LONGEST_MESSAGE = 4000
_SUMMARY_BYTES = 1024 * 1024


class _Annotation(NamedTuple):
    """One message for GitHub to show at a line."""

    kind: str
    defect: str
    message: str
    place: tuple[str, int] | None


def publish(report: Report, root: Path, write_line: Callable[[str], object]) -> None:
    levels = {"error": [*_errors(report)], "warning": [*_warnings(report)], "notice": []}
    if result := report["changed"]:
        for row in changed.with_verdict(result):
            place = (row.file, row.line) if row.file else None
            levels[_LEVELS[row.tone]].append(_Annotation(row.label, row.subject, row.detail, place))
    for level, shown in levels.items():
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
        yield _Annotation(problem["kind"], problem["defect"], message, _place_of(problem["defect"], report))
    for gate, *_ in alike(filter(gate_failed, report["gates"])):
        yield _Annotation(markdown.verdict(gate), gate["defect"], markdown.why_failed(gate), _place(gate))


def _warnings(report: Report) -> Iterator[_Annotation]:
    for notice in report["notices"]:
        yield _Annotation(
            notice["kind"], notice["defect"], notice["message"], _place_of(notice["defect"], report)
        )


def _place(gate: GateResult) -> tuple[str, int]:
    return gate["file"], gate["line"]


def _place_of(defect: str, report: Report) -> tuple[str, int] | None:
    return next((_place(gate) for gate in report["gates"] if gate["defect"] == defect), None)


def _command(level: str, annotation: _Annotation, root: Path) -> str:
    properties = {}
    if annotation.place and (file := _from_repository_root(root / annotation.place[0])):
        properties = {"file": file, "line": str(annotation.place[1])}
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
