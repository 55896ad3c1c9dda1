"""The hooks that put a proof in front of each test of a gate. Registered only once a gate is collected."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ...corpus.reading import Corpus
from ...errors import GateError
from ..collect.gates import Collected, Planner, calls_gate
from ..compat import internals
from . import debug
from .controls import Controls
from .gate_fixture import Calls, Gate
from .held_test import HeldTest
from .markers import Marked, Markers
from .prover import Prover
from .trials import TrialRunner

TeardownErrors = list[BaseException | None]


class Engine:
    def __init__(
        self, session: pytest.Session, collected: Collected, corpus: Corpus, hidden_folder: Path | None
    ) -> None:
        self._corpus = corpus
        self._debugged: str | None = session.config.option.redfirst_debug
        self._planner = Planner(session.items, collected)
        self._gates = {
            item: self._planner.gates_of(item) for item in session.items if "red_first" in item.keywords
        }
        self._runner = TrialRunner(session.config, corpus)
        self._prover = Prover(session.config, corpus, hidden_folder)
        every_gate = list(dict.fromkeys(gate for gates in self._gates.values() for gate in gates))
        self._markers = Markers(self._runner, self._prover, every_gate)
        self._controls = Controls(self._runner)
        self.held: HeldTest | None = None
        self._marked: list[Marked] = []
        self._calls: Calls | None = None

    # Outermost, so that each clone gets its own timeout, warnings and whatever else wraps a test.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        if self.held or not (self._gates.get(item) or calls_gate(item)):
            return (yield)
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        held = self.held = HeldTest(item, self._corpus)
        self._marked = [
            Marked(self._markers, self._controls, gate, item) for gate in self._gates.get(item, ())
        ]
        if calls_gate(item) and isinstance(item, pytest.Function):
            self._calls = Calls(
                held, self._runner, self._prover, self._planner.siblings(item), self._debugged
            )
        try:
            errors = self._before_candidate(held)
            with held.relay().in_place(), held.readings, self._runner.adapters.awaiting_verdict(item):
                result = yield
            for error in filter(None, [*errors, *self._after_candidate(held, nextitem)]):
                held.fail_teardown(error)
        finally:
            self.held, self._marked, self._calls = None, [], None
        held.publish()
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return result

    @pytest.hookimpl(specname="pytest_runtest_protocol", tryfirst=True)
    def pytest_runtest_protocol_unless_refused(self, item: pytest.Item) -> bool | None:
        return bool(self.held and item is self.held.item and not self.held.runs_candidate) or None

    def _before_candidate(self, held: HeldTest) -> TeardownErrors:
        if self._debugged and self._marked:
            held.runs_candidate = False
            debug.run_markers(self._debugged, held, self._markers, self._marked)
            return []
        if not self._runner.adapters.are_updating:
            for marked in self._marked:
                marked.prove()
        held.runs_candidate = not any(marked.bars_candidate for marked in self._marked)
        cases = [marked.case for marked in self._marked if marked.case]
        if not (cases and held.runs_candidate):
            return []
        held.stay = cases[0].factory.clone()
        return [internals.unwind(held.stay, held.item), self._renew_artifact()]

    def _after_candidate(self, held: HeldTest, nextitem: pytest.Item | None) -> TeardownErrors:
        errors = [self._renew_artifact()]
        if not self._debugged:
            outcome = held.outcome
            for marked in self._marked:
                if self._runner.adapters.are_updating:
                    marked.prove()
                if not held.runs_candidate:
                    marked.entry.outcome = "not-run"
                    marked.note_candidate()
                    marked.entry.fault = ""
                else:
                    marked.conclude(outcome)
            held.entries[:0] = [marked.entry for marked in self._marked if not marked.is_ordinary]
            if self._calls:
                self._calls.conclude(outcome)
            held.enforce()
        else:
            debug.withhold_pass(self._debugged, held)
        return [*errors, internals.unwind(held.item, nextitem)]

    def _renew_artifact(self) -> BaseException | None:
        """`artifact` has session scope, and must not hold one test's candidate for the next."""
        for marked in self._marked:
            if marked.gate.candidate and marked.case:
                ours = internals.definitions(marked.case.item, "artifact")
                return self._runner.dependents.finish(marked.case.factory, "artifact", *ours)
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
        for marked in self._marked:
            marked.note_candidate()
        try:
            return (yield)
        finally:
            for marked in self._marked:
                marked.note_candidate()

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self, item: pytest.Item, settings: Any) -> None:
        if self._calls and self._is_real(item):
            self._calls.timeout = settings

    def can_give(self, fixture: str) -> bool:
        return bool(self._calls) if fixture == "gate" else any(each.gate.candidate for each in self._marked)

    def candidate_value(self) -> object:
        """What the `artifact` fixture gives when no recorded artifact stands in for it."""
        takers = [marked for marked in self._marked if marked.gate.candidate]
        try:
            path = takers[0].candidate_path()
        except GateError as error:
            for marked in takers:
                marked.entry.fault = str(error)
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        load = takers[0].gate.options.load
        return load(path) if load else path

    def gate_fixture(self) -> Gate:
        assert self._calls
        return Gate(self._calls)
