"""The hooks that put a proof in front of each test of a gate. Registered only once a gate is collected."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from ...errors import GateError
from .. import COLLECTED, CORPUS
from ..collect.gates import Planner
from ..collect.marks import calls_gate
from ..compat import internals
from . import debug
from .controls import Controls
from .gate_fixture import Gate, GateCalls
from .holding import HeldTest
from .markers import MarkerProofs, MarkerRun, NewCodeTrials
from .prover import ProofStrategy
from .trials import TrialRunner


class Engine:
    """Wraps pytest's protocol for each test of a gate, in four steps.

    1. Each marker's gate is proven, unless an earlier test of that gate has had it done.
    2. The real test runs on the candidate with its reports held back, unless a proof has failed. A call of
       `gate` is proven at this point, inside the test.
    3. The controls look at the candidate, and the reports are amended if a gate is refused.
    4. The reports are logged, with the gates' results on them.

    One test is held at a time. `held`, `_markers` and `_calls` belong to it, and are empty between tests.
    """

    def __init__(self, session: pytest.Session, strategy: ProofStrategy, code: NewCodeTrials) -> None:
        config = session.config
        self._corpus, self._strategy = config.stash[CORPUS](), strategy
        self._debugged: str | None = config.option.redfirst_debug
        self._planner = Planner(session.items, config.stash[COLLECTED])
        self._gates = {
            item: self._planner.gates_of(item) for item in session.items if "red_first" in item.keywords
        }
        self._runner = TrialRunner(config, self._corpus)
        every_gate = list(dict.fromkeys(gate for gates in self._gates.values() for gate in gates))
        self._proofs = MarkerProofs(self._runner, strategy, every_gate, code)
        self._controls = Controls(self._corpus, self._runner.scratch)
        self.held: HeldTest | None = None
        self._markers: list[MarkerRun] = []
        self._calls: GateCalls | None = None
        self.last_held: HeldTest | None = None
        """The test that is held, or whose reports are being logged."""

    # Outermost, so that each clone gets its own timeout, warnings and whatever else wraps a test.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        if self.held or not (self._gates.get(item) or calls_gate(item)):
            return (yield)
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        held = self.held = self.last_held = HeldTest(item, self._corpus)
        gates = self._gates.get(item, ())
        self._markers = [MarkerRun(self._proofs, self._controls, gate, item) for gate in gates]
        if calls_gate(item) and isinstance(item, pytest.Function):
            siblings = self._planner.siblings(item)
            self._calls = GateCalls(held, self._runner, self._strategy, self._controls, siblings)
        try:
            teardown_errors = self._before_candidate(held)
            with held.hooks().in_place(), held.readings, self._runner.adapters.during_real_test(item):
                result = yield
            held.fail_teardown(*teardown_errors, self._renew_artifact())
            self._after_candidate(held)
            held.fail_teardown(internals.unwind(item, nextitem))
        finally:
            self.held, self._markers, self._calls = None, [], None
        held.publish()
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return result

    @pytest.hookimpl(specname="pytest_runtest_protocol", tryfirst=True)
    def pytest_runtest_protocol_unless_refused(self, item: pytest.Item) -> bool | None:
        return bool(self.held and item is self.held.item and not self.held.runs_candidate) or None

    def _before_candidate(self, held: HeldTest) -> list[BaseException | None]:
        """Gives the errors from tearing down what the trials left."""
        if self._debugged and self._markers:
            held.runs_candidate = False
            debug.run_markers(self._debugged, held, self._proofs, self._markers)
            return []
        # A plugin that is writing its baselines must have them from the candidate before any trial.
        if not self._runner.adapters.are_updating:
            for marker in self._markers:
                marker.prove()
        held.runs_candidate = not any(marker.bars_candidate for marker in self._markers)
        cases = [marker.case for marker in self._markers if marker.case]
        if not (cases and held.runs_candidate):
            return []
        held.next_clone = cases[0].factory.clone()
        return [internals.unwind(held.next_clone, held.item), self._renew_artifact()]

    def _after_candidate(self, held: HeldTest) -> None:
        if self._debugged:
            return debug.withhold_pass(self._debugged, held)
        outcome = held.outcome
        for marker in self._markers:
            if self._runner.adapters.are_updating:
                marker.prove()
            if held.runs_candidate:
                marker.conclude(outcome)
            else:
                # `reject` and `approve` ask what the candidate was, even of a gate that is refused.
                marker.note_candidate()
                marker.run.outcome, marker.run.fault = "not-run", ""
            run = marker.run
            run.later_verdict = self._controls.not_the_product(run.candidate, run.proof) or run.later_verdict
        held.gates[:0] = [marker.run for marker in self._markers if not marker.is_ordinary]
        if self._calls:
            self._calls.conclude(outcome)
        return held.enforce()

    def _renew_artifact(self) -> BaseException | None:
        """`artifact` has session scope, and must not hold one test's candidate for the next."""
        for marker in self._markers:
            if marker.gate.candidate and marker.case:
                ours = internals.definitions(marker.case.item, "artifact")
                return self._runner.dependents.finish(marker.case.factory, "artifact", *ours)
        return None

    def _is_real(self, item: pytest.Item) -> bool:
        return self.held is not None and item is self.held.item

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self.held and item is self.held.item:
            self.held.new_attempt()
            if self._calls:
                self._calls.count = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        if not self._is_real(item):
            return (yield)
        for marker in self._markers:
            marker.note_candidate()
        try:
            return (yield)
        finally:
            # The test may have asked for its fixture by name.
            for marker in self._markers:
                marker.note_candidate()

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self, item: pytest.Item, settings: Any) -> None:
        if self._calls and self._is_real(item):
            self._calls.timeout = settings

    def can_give(self, fixture: str) -> bool:
        return bool(self._calls) if fixture == "gate" else any(each.gate.candidate for each in self._markers)

    def candidate_value(self) -> object:
        """What the `artifact` fixture gives when no recorded artifact stands in for it."""
        takers = [marker for marker in self._markers if marker.gate.candidate]
        try:
            path = takers[0].candidate_path()
        except GateError as error:
            for marker in takers:
                marker.run.fault = str(error)
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        load = takers[0].gate.options.load
        return load(path) if load else path

    def gate_fixture(self) -> Gate:
        assert self._calls
        return Gate(self._calls)

    def is_running(self, nodeid: str) -> bool:
        """Whether the reports with this node id are the engine's to make: of a held test, or of a clone."""
        return self.held is not None and (self._runner.clone is not None or nodeid == self.held.item.nodeid)

    def has_published(self, report: pytest.TestReport) -> bool:
        held = self.last_held
        return held is not None and self.held is None and any(each is report for each in held.reports)
