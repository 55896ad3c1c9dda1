"""The mark that is put on the tests that take the `gate` fixture, so that `-m red_first` selects them."""

import pytest

CALLS_GATE = pytest.mark.red_first.with_args(fixture="gate")


def calls_gate(item: pytest.Item) -> bool:
    return any(mark is CALLS_GATE.mark for mark in item.own_markers)
