"""The plugin inside a child. It runs the gates of its request, once each, and tells nobody but the parent."""

from __future__ import annotations

import gc
import sys
import warnings
from collections.abc import Generator

import pytest

from ..runner import COLLECTED, CORPUS, ENGINE
from ..runner.collect.gates import Planner
from ..runner.execute.trials import TrialRunner
from ..sandbox import Channel, gist
from ..verdicts.results import Trial, error_trial
from .protocol import Address, Request, Step, case_label, gate_label


class GateRunner:
    """Takes the place of the engine and of pytest's run loop."""

    def __init__(self, config: pytest.Config, channel: Channel[Request, Step]) -> None:
        self._config, self._channel, self._request = config, channel, channel.request
        self._uncollected: dict[str, str] = {}
        channel.silence(config, keep_debugger=self._request.is_debugging)
        config.pluginmanager.set_blocked(ENGINE)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        # Whole files are collected, since one node id that the old code no longer yields would abort the run.
        self._config.args[:] = dict.fromkeys(map(self._file, self._request.addresses))
        self._channel.restore_search_path()

    def _file(self, address: Address) -> str:
        return str(self._channel.in_copy(address.file.parent) / address.file.name)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._uncollected[str(self._config.rootpath / report.nodeid.partition("::")[0])] = (
                report.longreprtext if self._request.is_debugging else gist(report.longreprtext)
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        tree, corpus = self._config.stash[COLLECTED], self._config.stash[CORPUS]()
        collected = [each for nodes in tree.values() for each in nodes]
        tests = {
            (str(item.path), case_label(item, self._config.rootpath)): item
            for item in (*collected, *session.items)
            if isinstance(item, pytest.Function)
        }
        planner, runner = (
            Planner(list(tests.values()), tree),
            TrialRunner(self._config, corpus),
        )
        # Full collections, after each case and as pytest and Python end, then have little to look at.
        gc.freeze()
        self._channel.send(Step([], bool(self._uncollected)))
        for address in self._request.addresses:
            items = [tests.get((self._file(address), label)) for label in address.cases]
            trials = self._trials(address, [item for item in items if item], planner, runner)
            self._channel.send(Step(self._channel.in_project(trials)))
        return True

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_teardown(self) -> Generator[None]:
        """What failing code leaks, such as a coroutine, must fail neither the teardown nor the next case."""
        with warnings.catch_warnings():
            for category in (
                pytest.PytestUnraisableExceptionWarning,
                pytest.PytestUnhandledThreadExceptionWarning,
            ):
                warnings.simplefilter("ignore", category)
            for name in ("last_exc", "last_value", "last_traceback"):
                vars(sys).pop(name, None)
            gc.collect()
            return (yield)

    def _trials(
        self, address: Address, items: list[pytest.Function], planner: Planner, runner: TrialRunner
    ) -> list[Trial]:
        gates = planner.gates_of(items[0]) if items else []
        gate = next((each for each in gates if gate_label(each) == address.gate), None)
        by_item = {case.item: case for case in gate.cases} if gate else {}
        cases = [by_item[item] for item in items if item in by_item]
        if gate is None or len(cases) < len(address.cases):
            cause = self._uncollected.get(self._file(address)) or next(iter(self._uncollected.values()), "")
            message = f"The test cannot be collected: {cause or 'it has other cases with this code'}"
            return [error_trial("stale", message)] * len(address.cases)
        reports: list[pytest.TestReport] | None = [] if self._request.is_debugging else None
        trials = runner.trials(gate, cases, self._request.artifact, reports=reports)
        if reports:
            trials[0]["message"] = "\n".join(report.longreprtext for report in reports if not report.passed)
        return trials
