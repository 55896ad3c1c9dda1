"""Letting `-m red_first` and `--redfirst-defect` select the tests of gates."""

from __future__ import annotations

from collections.abc import Sequence

import pytest

from ...corpus.names import folded
from ..compat.requirements import fault_of_pytest
from .marks import CALLS_GATE, calls_gate


def mark_callers(items: Sequence[pytest.Item]) -> None:
    # Where it cannot be told whose `gate` fixture a test takes, the test is marked and then refused.
    if not fault_of_pytest(items[0].config, items[0]):
        from .gates import is_ours

        items = [item for item in items if isinstance(item, pytest.Function) and is_ours(item, "gate")]
    for item in items:
        item.add_marker(CALLS_GATE)


def keep_only_gates_of(defect: str, config: pytest.Config, items: list[pytest.Item]) -> None:
    """Tests that call `gate` stay too: which defect they name is known only once they run."""

    def is_kept(item: pytest.Item) -> bool:
        marks = item.iter_markers("red_first")
        named = [folded(str(name)) for mark in marks for name in (*mark.args, mark.kwargs.get("defect"))]
        return calls_gate(item) or folded(defect) in named

    config.hook.pytest_deselected(items=[item for item in items if not is_kept(item)])
    items[:] = filter(is_kept, items)
