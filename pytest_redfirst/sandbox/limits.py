"""How many children run at once, and how long each may take."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

MOST_CHILDREN = 8
LEAST_SECONDS, SLOWDOWN_ALLOWED, SECONDS_WHEN_UNKNOWN = 15.0, 5, 900.0
_FILES_FOR_ALL_COPIES = 30_000


def pool_size(config: pytest.Config, files: int) -> int:
    """This process's share of the processors, or fewer where each copy has many files."""
    affinity = getattr(os, "sched_getaffinity", None)
    processors = len(affinity(0)) if affinity else os.cpu_count() or 1
    share: int = max(1, processors // getattr(config, "workerinput", {}).get("workercount", 1))
    affordable = max(2, _FILES_FOR_ALL_COPIES // (files + 1))
    return math.ceil(setting(config, "redfirst_code_jobs")) or min(share, affordable, MOST_CHILDREN)


def time_limit(config: pytest.Config, usual: float | None, *, is_test: bool = True) -> float:
    """The seconds for a test, or for starting up, given what it takes with today's code if that is known."""
    chosen = setting(config, "redfirst_code_timeout")
    if chosen and is_test:
        return chosen
    return SECONDS_WHEN_UNKNOWN if usual is None else (chosen or LEAST_SECONDS) + SLOWDOWN_ALLOWED * usual


def setting(config: pytest.Config, name: str) -> float:
    """An ini option's number, or 0 if it is not set."""
    import pytest

    try:
        value = float(config.getini(name) or 0)
    except (TypeError, ValueError, pytest.UsageError):
        value = math.nan
    if not 0 <= value < math.inf:
        raise pytest.UsageError(f"The ini option {name} must be a positive number.")
    return value
