"""A defect's table: a column for each gate, a row for each artifact and candidate."""

from __future__ import annotations

from typing import NamedTuple

from ...text import clipped
from ...verdicts.results import GateResult
from ..wording import evidence, measure_of
from .entries import ROLES, ListedFile, Observation, Role, Section
from .wording import MISTAKES, test_name

ROWS = 1000
"""For each role."""
CELLS = 6000
UNFOLDED = 14
"""Rows of each role that show without a click."""


class Cell(NamedTuple):
    """One gate on one file."""

    outcome: str
    wrong: bool
    remark: str
    evidence: str


class Row(NamedTuple):
    """All the gates on one file."""

    entry: ListedFile
    cells: list[Cell | None]
    """None where the gate does not face it."""


class Group(NamedTuple):
    """The rows of one role."""

    role: Role
    total: int
    rows: list[Row]


class Matrix(NamedTuple):
    """The table, in the part that is shown and the part that takes a click."""

    columns: list[tuple[str, GateResult]]
    unfolded: list[Group]
    folded: list[Group]
    left_out: int
    """Rows."""


def matrix(section: Section, brief: bool) -> Matrix:
    rows = UNFOLDED if brief else ROWS
    entries = {role: section.of_role(role) for role in ROLES}
    height = sum(min(len(each), rows) for each in entries.values())
    gates = section.gates[: CELLS // max(height, 100)]
    names = [test_name(gate["id"]) for gate in gates]
    if len(set(names)) < len(names):
        names = [clipped(gate["id"], 200) for gate in gates]

    measures = [measure_of(gate) for gate in gates]

    def groups(part: slice) -> list[Group]:
        return [
            Group(role, len(every), [_row(entry, gates, measures) for entry in every[part]])
            for role, every in entries.items()
            if every[part]
        ]

    columns = list(zip(names, gates, strict=True))
    return Matrix(
        columns, groups(slice(UNFOLDED)), groups(slice(UNFOLDED, rows)), len(section.entries) - height
    )


def _row(entry: ListedFile, gates: list[GateResult], measures: list[str]) -> Row:
    return Row(
        entry,
        [_cell(entry.observations.get(place, []), gate, measures[place]) for place, gate in enumerate(gates)],
    )


def _cell(observations: list[Observation], gate: GateResult, measure: str) -> Cell | None:
    if not observations:
        return None
    first = min(observations, key=lambda each: (not each.wrong, each.outcome != "passed"))
    remark = MISTAKES[first.role] if first.wrong and first.outcome in ("red", "green") else ""
    if len(gate["cases"]) > 1 and not remark and first.outcome in ("red", "passed", "failed"):
        alike = len(first.red_cases) or sum(each.outcome == first.outcome for each in observations)
        remark = f"in {alike} of {max(alike, len(gate['cases']))} tests"
    return Cell(first.outcome, first.wrong, remark, clipped(evidence(first.observed, measure), 110))
