"""A line now and then while a long proof runs. A short one prints nothing."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from time import monotonic

import pytest

FIRST_AFTER = 2.0
LONGEST_SILENCE = 15.0


class Progress:
    """Counts the steps of a long job, and announces the count at growing intervals."""

    def __init__(self, config: pytest.Config, gate: str, total: int) -> None:
        self._config, self._gate, self._total = config, gate, total
        self._done = 0
        self._silence = FIRST_AFTER
        self._due = monotonic() + self._silence

    def step(self) -> None:
        self._done += 1
        if monotonic() < self._due or self._done == self._total:
            return
        self._silence = min(self._silence * 1.5, LONGEST_SILENCE)
        self._due = monotonic() + self._silence
        announce(self._config, f"proving {self._gate}: {self._done:,} of {self._total:,} artifacts")


def announce(config: pytest.Config, news: str) -> None:
    capture = config.pluginmanager.get_plugin("capturemanager")
    with capture.global_and_fixture_disabled() if capture else nullcontext():
        if hasattr(config, "workerinput"):
            print(f"redfirst: {news}", file=sys.stderr, flush=True)
        elif config.pluginmanager.has_plugin("terminalreporter"):
            writer = config.get_terminal_writer()
            writer.write("\n" * bool(writer.width_of_current_line) + f"redfirst: {news}\n", flush=True)
