"""The last line of the rule that no test of a gate is reported as passed unless the gate was proven."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

import pytest

from ..verdicts.refusals import broken, failure_text
from ..verdicts.results import Verdict
from . import payload

if TYPE_CHECKING:
    from .execute.engine import Engine

_BYPASSED = broken(
    "The test was not run through pytest_runtest_protocol, so its gate could not be proven.",
    "Run it in the usual way, without the plugin or the pytest_runtestloop that runs it by other means.",
)


class Backstop:
    """Fails each test of a gate whose report did not come from the engine.

    The engine acts in one hook, which another plugin's loop need not call. Any way of running a test must
    still log a report, so that is where this looks. It also looks as the report is made, since some
    reporters listen only there. It uses no private API, and so works when the engine cannot start.
    """

    def __init__(self, tests: Iterable[pytest.Item], engine: Engine | None, why_no_engine: str) -> None:
        self._tests = {test.nodeid: test for test in tests}
        self._engine = engine
        self._verdict: Verdict = broken(why_no_engine) if why_no_engine else _BYPASSED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not (self._engine and self._engine.is_running(report.nodeid)):
            self._fail(report)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None]:
        if report.nodeid in self._tests and not (self._engine and self._engine.has_published(report)):
            self._fail(report)
        return (yield)

    def _fail(self, report: pytest.TestReport) -> None:
        test = self._tests.get(report.nodeid)
        is_excused = hasattr(report, "wasxfail")
        is_outcome = report.when == "call" or (report.when == "setup" and not report.passed)
        carried = payload.payload_of(report)
        if not (test and is_outcome) or (report.skipped and not is_excused) or (carried and carried["gates"]):
            return
        mark = test.get_closest_marker("red_first")
        defect = str(next(iter(mark.args), mark.kwargs.get("defect", ""))) if mark else ""
        report.outcome, report.longrepr = "failed", failure_text(defect, self._verdict)
        report.__dict__.pop("wasxfail", None)
        gate = payload.untried(test, test.nodeid, defect, self._verdict)
        payload.attach(report, [{"key": test.nodeid, "gate": gate, "hidden": []}], {})
