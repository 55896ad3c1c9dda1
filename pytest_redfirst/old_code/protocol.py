"""What passes between the parent and a child, through files in the child's private folder."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple, TypedDict

import pytest

from ..corpus.records import Artifact
from ..runner.collect.gates import MarkerGate
from ..verdicts.results import Trial

ORDER, STEPS, NOTES = "order.pickle", "steps.jsonl", "notes.txt"


class Address(NamedTuple):
    """Some cases of a gate, in terms that hold in both processes. Plugins may rewrite a node id."""

    file: str
    gate: str
    cases: list[tuple[str, ...]]


class Order(NamedTuple):
    addresses: list[Address]
    artifact: Artifact | None
    search_path: list[str]
    is_debugging: bool


class Step(TypedDict):
    """A line that the child writes once it has collected, and then for each address."""

    trials: list[Trial]
    notes: list[str]
    """What `pinning` noted during this step."""
    seconds: float


def gate_label(gate: MarkerGate) -> str:
    """Tells apart the gates of one test."""
    return gate.key.removeprefix(gate.id)


def case_label(item: pytest.Item, root: Path) -> tuple[str, ...]:
    """The test's names within its file. A parameter's id may hold the project's path."""
    nodes = [node for node in item.listchain() if isinstance(node, pytest.Class | pytest.Item)]
    escaped = str(root).encode("unicode_escape").decode()
    return tuple(node.name.replace(escaped, "") for node in nodes)


def gist(output: str) -> str:
    """The line of a traceback or of pytest's output that says what went wrong."""
    lines = [line for line in output.splitlines() if line.strip()]
    errors = [line.removeprefix("E ") for line in lines if re.match(r"(E +)?[\w.]*(Error|Exception)\b", line)]
    return " ".join((errors or lines or [""])[-1].split())[:400]
