"""What the parent asks of a child that runs gates on recorded code, and what it gets back."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import pytest

from ..corpus.records import Artifact
from ..runner.collect.gates import MarkerGate
from ..verdicts.results import Trial


class Address(NamedTuple):
    """Some cases of a gate, in terms that hold in both processes. Plugins may rewrite a node id."""

    file: Path
    gate: str
    cases: list[tuple[str, ...]]


class Request(NamedTuple):
    """The cases that one child is to run. Without an artifact it runs them on today's code."""

    addresses: list[Address]
    artifact: Artifact | None
    is_debugging: bool


class Step(NamedTuple):
    """The child sends one with no trials once it has collected, and then one for each address."""

    trials: list[Trial]
    has_collection_errors: bool = False


def gate_label(gate: MarkerGate) -> str:
    """Tells apart the gates of one test."""
    return gate.key.removeprefix(gate.id)


def case_label(item: pytest.Item, root: Path) -> tuple[str, ...]:
    """The test's names within its file. A parameter's id may hold the project's path."""
    nodes = [node for node in item.listchain() if isinstance(node, pytest.Class | pytest.Item)]
    escaped = str(root).encode("unicode_escape").decode()
    return tuple(node.name.replace(escaped, "") for node in nodes)
