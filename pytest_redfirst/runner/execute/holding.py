"""The real test of a gate. Its reports are held back until every proof that it depends on is in."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NoReturn

import pytest

from ...corpus.reading import Corpus
from ...measurement import Readings
from ...text import inert
from ...verdicts import results
from ...verdicts.refusals import failure_text, offer_to_approve
from ...verdicts.results import FAILED_PROOFS, CaseResult, Observed, Verdict
from .. import payload
from ..compat import internals
from ..compat.exceptions import message_of
from .candidates import Candidate
from .prover import ProofResult
from .recorder import observed

_FIRST_TOLD = pytest.StashKey[dict[tuple[str, Verdict], str]]()


@dataclass
class GateRun:
    """What is known of one gate while one of its tests runs. Its result is made from this at the end."""

    id: str
    key: str
    defect: str
    faces: Literal["files", "code"]
    proof: ProofResult
    later_verdict: Verdict | None = None
    """What the candidate's run showed about the gate. It takes the place of the proof's verdict."""
    candidate: Candidate | None = None
    outcome: results.Candidate | None = None
    """Of the candidate; None where it is the outcome of the whole test."""
    observed: Observed | None = None
    fault: str = ""
    """Why the candidate fails, whatever the test says."""

    @property
    def verdict(self) -> Verdict:
        return self.later_verdict or self.proof.verdict

    @property
    def is_refused(self) -> bool:
        return self.verdict.proof in FAILED_PROOFS

    def refusal(self, test: pytest.Item) -> str:
        """In full for the first test that it fails. The many other cases of a gate point to that one."""
        first = test.config.stash.setdefault(_FIRST_TOLD, {}).setdefault(
            (self.defect, self.verdict), test.nodeid
        )
        if first == test.nodeid:
            return failure_text(self.defect, self.verdict)
        return inert(
            f"{self.verdict.proof} gate for {self.defect or 'this test'}: see the failure of {first}"
        )


def refuse(message: str) -> NoReturn:
    pytest.fail(message, pytrace=False)


class HeldTest:
    """Holds the reports of a real test, amends them, and only then lets pytest log them.

    While the test runs, `hooks` diverts its reports into a list. `enforce` replaces the report of its call
    if a gate is refused or a candidate is at fault, and `publish` logs the list with the gates' results on
    it. Since that happens after every other plugin has had its say, no mark or rerun can rescue a gate.
    """

    def __init__(self, item: pytest.Item, corpus: Corpus) -> None:
        self.item = item
        self.gates: list[GateRun] = []
        self.reports: list[pytest.TestReport] = []
        self.readings = Readings()
        self.runs_candidate = True
        self.next_clone: pytest.Item | None = None
        """Named to the teardown as the next test, so that clones that follow find the same fixtures."""
        self._corpus = corpus
        self._message = ""

    def hooks(self) -> internals.HookProxy:
        def pytest_runtest_teardown(item: pytest.Item, nextitem: pytest.Item | None) -> None:
            hooks.real.pytest_runtest_teardown(item=item, nextitem=self.next_clone or nextitem)

        def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Any:
            report = hooks.real.pytest_runtest_makereport(item=item, call=call)
            if call.excinfo and not self._message:
                self._message = message_of(call.excinfo.value)
            return report

        hooks = internals.HookProxy(
            self.item,
            pytest_runtest_logstart=lambda **_: None,
            pytest_runtest_logfinish=lambda **_: None,
            pytest_runtest_logreport=lambda report: self.reports.append(report),
            pytest_runtest_teardown=pytest_runtest_teardown,
            pytest_runtest_makereport=pytest_runtest_makereport,
        )
        return hooks

    def new_attempt(self) -> None:
        """A plugin may run the test again. A failed proof stays; all else is from the last attempt."""
        self.gates = [gate for gate in self.gates if gate.outcome is None or gate.is_refused]
        self._message = ""
        for seen in (self.readings.measurements, self.readings.findings, self.readings.timeline):
            seen.clear()

    @property
    def _main(self) -> pytest.TestReport | None:
        """The report that stands for the test: of its call, or of the setup that it did not get past."""
        own = (each for each in reversed(self.reports) if type(each) is pytest.TestReport)
        return next((each for each in own if each.when != "teardown"), None)

    @property
    def outcome(self) -> results.Candidate:
        if (main := self._main) is None:
            return "not-run"
        if any(report.failed for report in self.reports) or self._is_excused:
            return "failed"
        return "skipped" if main.skipped else "passed"

    @property
    def _is_excused(self) -> bool:
        main = self._main
        return bool(main and main.skipped and hasattr(main, "wasxfail"))

    def _made(
        self, when: Literal["setup", "call", "teardown"], action: Callable[[], None]
    ) -> pytest.TestReport:
        return pytest.TestReport.from_item_and_call(self.item, pytest.CallInfo.from_call(action, when))

    def overrule(self, action: Callable[[], None]) -> None:
        """Make `action`'s failure or skip the outcome of the test's call."""
        call, main = self._made("call", action), self._main
        if main is None:
            self.reports += [self._made("setup", lambda: None), call, self._made("teardown", lambda: None)]
            return
        position = next(index for index, report in enumerate(self.reports) if report is main)
        call.sections, call.duration = main.sections, main.duration
        self.reports[position : position + 1] = (
            [call] if main.when == "call" else [self._made("setup", lambda: None), call]
        )

    def fail_teardown(self, *errors: BaseException | None) -> None:
        for error in filter(None, errors):
            if self.reports and self.reports[-1].passed:
                self.reports.pop()
            self.reports.append(self._made("teardown", partial(_raise, error)))

    def enforce(self) -> None:
        """A failed proof fails the test whatever it did, and so does a faulty candidate unless excused."""
        main = self._main
        reasons = [gate.refusal(self.item) for gate in self.gates if gate.is_refused]
        if not self._is_excused:
            reasons += [gate.fault for gate in self.gates if gate.fault and not gate.is_refused]
        if main and main.failed:
            reasons += filter(None, map(self._offer, self.gates))
        reasons = list(dict.fromkeys(reasons))
        if main and main.failed and (main.when == "call" or not any(gate.defect for gate in self.gates)):
            said = " ".join(main.longreprtext.split())
            for reason in reasons:
                if " ".join(reason.partition("\n")[0].split()) not in said:
                    main.sections.append(("redfirst", reason))
        elif reasons:
            refusal = partial(refuse, "\n\n".join(reasons))
            self.overrule(refusal)
            self._tell_hooks(refusal)

    def _offer(self, gate: GateRun) -> str:
        """What to do about a candidate that a proven gate has found unlike its reference."""
        outcome = "failed" if gate.fault else gate.outcome or self.outcome
        is_rejected = gate.candidate and any(
            each.sha256 == gate.candidate.sha256 for each in gate.proof.faced if each.role == "rejected"
        )
        if (
            gate.verdict.proof != "proven"
            or outcome != "failed"
            or is_rejected
            or not (gate.observed or self._message)
        ):
            return ""
        return offer_to_approve((gate.observed or observed(self.readings, "", self._corpus))["references"])

    def _tell_hooks(self, refusal: Callable[[], None]) -> None:
        """Reporters, and plugins that skip what depends on a failed test, listen while reports are made.

        A hook may stumble, since the test's fixtures are gone. Then the others still hear of a failed setup,
        where none can count on fixtures.
        """
        self.item.__dict__["funcargs"] = {}
        for when in ("call", "setup"):
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                call = pytest.CallInfo.from_call(refusal, when)
                self.item.ihook.pytest_runtest_makereport(item=self.item, call=call)

    def publish(self) -> None:
        for gate in self.gates:
            part = self._part(gate)
            for name in ("defect", "proof", "candidate"):
                self.reports[-1].user_properties.append((f"redfirst_{name}", part["gate"][name]))
            if main := self._main:
                payload.attach(main, [part], gate.candidate.kept(self._corpus) if gate.candidate else {})
        for report in self.reports:
            self.item.ihook.pytest_runtest_logreport(report=report)

    def _part(self, gate: GateRun) -> payload.GatePart:
        outcome = "not-run" if gate.is_refused else "failed" if gate.fault else gate.outcome or self.outcome
        seen = gate.observed or observed(self.readings, gate.fault or self._message, self._corpus)
        candidate, proof = gate.candidate, gate.proof
        case: CaseResult = {
            "id": self.item.nodeid,
            "candidate": outcome,
            "path": candidate.shown_path(self._corpus) if candidate else "",
            "sha256": candidate.sha256 if candidate else "",
            **(results.unobserved() if gate.is_refused else seen),
        }
        result: results.GateResult = {
            **payload.untried(self.item, gate.id, gate.defect, gate.verdict),
            "faces": gate.faces,
            "advice": gate.verdict.advice or self._offer(gate),
            "candidate": outcome,
            "excused": outcome == "failed" and self._is_excused,
            "artifacts": proof.outcomes,
            "cases": [case],
            "never_red": proof.never_red,
            "hidden": proof.hidden.counts if proof.hidden else None,
        }
        return {"key": gate.key, "gate": result, "hidden": proof.hidden.right if proof.hidden else []}


def _raise(error: BaseException) -> NoReturn:
    raise error
