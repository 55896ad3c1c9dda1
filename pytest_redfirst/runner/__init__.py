"""pytest's side of a gate: `collect` finds it, `execute` proves and runs it, `compat` holds the private API.

Every pytest run imports this module, so it holds only the names under which plugins find each other.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..corpus.reading import Corpus

ENGINE = "redfirst-engine"
"""A child pytest blocks this plugin name, or registers an engine of its own under it."""

COLLECTED = pytest.StashKey[dict[pytest.Collector, list[pytest.Item | pytest.Collector]]]()
"""What each collector held before any selection, since a gate may need cases that were left out."""

CORPUS: pytest.StashKey[Callable[[], Corpus]] = pytest.StashKey()
"""Opens the run's corpus on first use."""

PAYLOAD = "redfirst"
"""The attribute of a test's report that carries the results of its gates."""
