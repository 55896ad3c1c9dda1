"""The hooks that put a proof in front of each test of a gate. Registered only once a gate is collected."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ..corpus.reading import Corpus
from ..errors import GateError
from . import debug, internals
from .bench import Bench
from .controls import Controls
from .gate_fixture import Calls, Gate
from .gates import Collected, Planner, calls_gate
from .marked import Marked, Markers
from .proving import Prover
from .sitting import Sitting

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
        self._bench = Bench(session.config, corpus)
        self._prover = Prover(session.config, corpus, hidden_folder)
        every_gate = list(dict.fromkeys(gate for gates in self._gates.values() for gate in gates))
        self._markers = Markers(self._bench, self._prover, every_gate)
        self._controls = Controls(self._bench)
        self.sitting: Sitting | None = None
        self._marked: list[Marked] = []
        self._calls: Calls | None = None

    # Outermost, so that each clone gets its own timeout, warnings and whatever else wraps a test.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        if self.sitting or not (self._gates.get(item) or calls_gate(item)):
            return (yield)
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        sitting = self.sitting = Sitting(item, self._corpus)
        self._marked = [
            Marked(self._markers, self._controls, gate, item) for gate in self._gates.get(item, ())
        ]
        if calls_gate(item) and isinstance(item, pytest.Function):
            self._calls = Calls(
                sitting, self._bench, self._prover, self._planner.siblings(item), self._debugged
            )
        try:
            errors = self._before_candidate(sitting)
            with sitting.relay().in_place(), sitting.readings, self._bench.neighbours.awaiting_verdict(item):
                result = yield
            for error in filter(None, [*errors, *self._after_candidate(sitting, nextitem)]):
                sitting.fail_teardown(error)
        finally:
            self.sitting, self._marked, self._calls = None, [], None
        sitting.publish()
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return result

    @pytest.hookimpl(specname="pytest_runtest_protocol", tryfirst=True)
    def pytest_runtest_protocol_unless_refused(self, item: pytest.Item) -> bool | None:
        return bool(self.sitting and item is self.sitting.item and not self.sitting.runs_candidate) or None

    def _before_candidate(self, sitting: Sitting) -> TeardownErrors:
        if self._debugged and self._marked:
            sitting.runs_candidate = False
            debug.run_markers(self._debugged, sitting, self._markers, self._marked)
            return []
        if not self._bench.neighbours.are_updating:
            for marked in self._marked:
                marked.prove()
        sitting.runs_candidate = not any(marked.bars_candidate for marked in self._marked)
        cases = [marked.case for marked in self._marked if marked.case]
        if not (cases and sitting.runs_candidate):
            return []
        sitting.stay = cases[0].mould.clone()
        return [internals.unwind(sitting.stay, sitting.item), self._renew_artifact()]

    def _after_candidate(self, sitting: Sitting, nextitem: pytest.Item | None) -> TeardownErrors:
        errors = [self._renew_artifact()]
        if not self._debugged:
            outcome = sitting.outcome
            for marked in self._marked:
                if self._bench.neighbours.are_updating:
                    marked.prove()
                if not sitting.runs_candidate:
                    marked.entry.outcome = "not-run"
                    marked.note_candidate()
                    marked.entry.fault = ""
                else:
                    marked.conclude(outcome)
            sitting.entries[:0] = [marked.entry for marked in self._marked if not marked.is_ordinary]
            if self._calls:
                self._calls.conclude(outcome)
            sitting.enforce()
        else:
            debug.withhold_pass(self._debugged, sitting)
        return [*errors, internals.unwind(sitting.item, nextitem)]

    def _renew_artifact(self) -> BaseException | None:
        """`artifact` has session scope, and must not hold one test's candidate for the next."""
        for marked in self._marked:
            if marked.gate.candidate and marked.case:
                ours = internals.definitions(marked.case.item, "artifact")
                return self._bench.dependents.finish(marked.case.mould, "artifact", *ours)
        return None

    def _is_real(self, item: pytest.Item) -> bool:
        return self.sitting is not None and item is self.sitting.item

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self.sitting and item is self.sitting.item:
            self.sitting.new_attempt()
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
