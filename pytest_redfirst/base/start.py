"""What was so when pytest started, before the branch's tests could set a variable or write a file."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pytest

_TICK = 0.02
"""The seconds by which the clock that stamps files may lag."""


class Start:
    """A plugin that keeps the environment and the time of the start, and when each test ran."""

    def __init__(self) -> None:
        self._environment = dict(os.environ)
        self._time = time.time()
        self._spans: list[tuple[float, float, str]] = []
        time.sleep(_TICK)

    @classmethod
    def of(cls, config: pytest.Config) -> Start:
        """If a conftest.py is what loads this package, the start was missed, and now has to do."""
        return (
            next((each for each in config.pluginmanager.get_plugins() if isinstance(each, cls)), None)
            or cls()
        )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._spans.append((report.start, report.stop, report.nodeid))

    def was_written(self, path: Path) -> bool:
        return written_at(path) > self._time

    def writers(self, path: Path, *, surely: bool = False) -> set[str]:
        """The modules of the tests that may have been running when the file was last written."""
        moment, lag = written_at(path), 0 if surely else _TICK
        tests = (test for start, stop, test in self._spans if start - lag <= moment <= stop)
        return {test.partition("::")[0] for test in tests}

    def forget_variables(self, today: bytes, base: bytes) -> None:
        """A plugin may load before this one. A variable whose name and value it now spells is its own."""
        text, known = os.fsdecode(today), set(re.findall(r"\w+", os.fsdecode(base)))
        for name in (self._environment.keys() & re.findall(r"\w+", text)) - known:
            if any(f"{quote}{self._environment[name]}{quote}" in text for quote in "'\""):
                del self._environment[name]

    @contextmanager
    def environment(self) -> Iterator[None]:
        """Children that are started within it inherit nothing that today's tests have set."""
        now = dict(os.environ)
        _set_environment(self._environment)
        try:
            yield
        finally:
            _set_environment(now)


def written_at(path: Path) -> float:
    """A copy may keep its original's time of modification, so the time of the last change is used, if any."""
    try:
        status = path.stat()
    except OSError:
        return 0.0
    return status.st_mtime if sys.platform == "win32" else status.st_ctime


def _set_environment(wanted: Mapping[str, str]) -> None:
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update({name: value for name, value in wanted.items() if os.environ.get(name) != value})
