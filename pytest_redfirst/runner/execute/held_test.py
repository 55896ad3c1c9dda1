"""One real test of a gate. Its reports are held back until every proof that it depends on has spoken."""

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
from ...verdicts.results import FAILED_PROOFS, CaseResult, GateResult, Observed
from ..compat import internals
from .candidates import Candidate
from .prover import ProofResult
from .recorder import message_of, observed


@dataclass
class Entry:
    """One gate's part in a held."""

    id: str
    key: str
    defect: str
    faces: Literal["files", "code"]
    proved: ProofResult
    candidate: Candidate | None = None
    outcome: results.Candidate | None = None
    """Of the candidate; None where it is the outcome of the whole test."""
    observed: Observed | None = None
    fault: str = ""
    """Why the candidate fails, whatever the test says."""

    @property
    def is_refused(self) -> bool:
        return self.proved.verdict.proof in FAILED_PROOFS

    def refusal(self) -> str:
        proof, message, advice = self.proved.verdict
        return inert(f"{proof} gate{f' for {self.defect}' if self.defect else ''}: {message}\nNext: {advice}")


def refuse(message: str) -> NoReturn:
    pytest.fail(message, pytrace=False)


class HeldTest:
    def __init__(self, item: pytest.Item, corpus: Corpus) -> None:
        self.item = item
        self.entries: list[Entry] = []
        self.reports: list[pytest.TestReport] = []
        self.readings = Readings()
        self.runs_candidate = True
        self.stay: pytest.Item | None = None
        """Named to the teardown as the next test, so that clones that follow find the same fixtures."""
        self._corpus = corpus
        self._message = ""

    def relay(self) -> internals.Relay:
        def pytest_runtest_teardown(item: pytest.Item, nextitem: pytest.Item | None) -> None:
            relay.real.pytest_runtest_teardown(item=item, nextitem=self.stay or nextitem)

        def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Any:
            report = relay.real.pytest_runtest_makereport(item=item, call=call)
            if call.excinfo and not self._message:
                self._message = message_of(call.excinfo.value)
            return report

        relay = internals.Relay(
            self.item,
            pytest_runtest_logstart=lambda **_: None,
            pytest_runtest_logfinish=lambda **_: None,
            pytest_runtest_logreport=lambda report: self.reports.append(report),
            pytest_runtest_teardown=pytest_runtest_teardown,
            pytest_runtest_makereport=pytest_runtest_makereport,
        )
        return relay

    def new_attempt(self) -> None:
        """A plugin may run the test again. A failed proof stays; all else is from the last attempt."""
        self.entries = [entry for entry in self.entries if entry.outcome is None or entry.is_refused]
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

    def fail_teardown(self, error: BaseException) -> None:
        def again() -> None:
            raise error

        if self.reports and self.reports[-1].passed:
            self.reports.pop()
        self.reports.append(self._made("teardown", again))

    def enforce(self) -> None:
        """A failed proof fails the test whatever it did, and so does a faulty candidate unless excused."""
        main = self._main
        reasons = [entry.refusal() for entry in self.entries if entry.is_refused]
        if not self._is_excused:
            reasons += [entry.fault for entry in self.entries if entry.fault and not entry.is_refused]
        reasons = list(dict.fromkeys(reasons))
        if main and main.failed and (main.when == "call" or not any(entry.defect for entry in self.entries)):
            said = " ".join(main.longreprtext.split())
            for reason in reasons:
                if " ".join(reason.partition("\n")[0].split()) not in said:
                    main.sections.append(("redfirst", reason))
        elif reasons:
            refusal = partial(refuse, "\n\n".join(reasons))
            self.overrule(refusal)
            self._tell_hooks(refusal)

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
        payload: dict[str, Any] = {"gates": [], "files": {}}
        for entry in self.entries:
            gate = self._result(entry)
            right = entry.proved.hidden.right if entry.proved.hidden else []
            payload["gates"].append({"key": entry.key, "gate": gate, "hidden": right})
            payload["files"] |= entry.candidate.kept(self._corpus) if entry.candidate else {}
            for name in ("defect", "proof", "candidate"):
                self.reports[-1].user_properties.append((f"redfirst_{name}", gate[name]))
        if self.entries and (main := self._main):
            payload["files"] |= main.__dict__.get("redfirst", {}).get("files", {})
            main.__dict__["redfirst"] = payload
        for report in self.reports:
            self.item.ihook.pytest_runtest_logreport(report=report)

    def _result(self, entry: Entry) -> GateResult:
        outcome = (
            "not-run" if entry.is_refused else "failed" if entry.fault else entry.outcome or self.outcome
        )
        seen = entry.observed or observed(self.readings, entry.fault or self._message, self._corpus)
        if entry.is_refused:
            seen = results.unobserved()
        candidate, proved = entry.candidate, entry.proved
        case: CaseResult = {
            "id": self.item.nodeid,
            "candidate": outcome,
            "path": candidate.shown_path(self._corpus) if candidate else "",
            "sha256": candidate.sha256 if candidate else "",
            **seen,
        }
        file, line, _ = self.item.location
        return {
            "id": entry.id,
            "defect": entry.defect,
            "faces": entry.faces,
            "file": file.replace("\\", "/"),
            "line": (line or 0) + 1,
            "proof": proved.verdict.proof,
            "candidate": outcome,
            "excused": outcome == "failed" and self._is_excused,
            "message": proved.verdict.message,
            "advice": proved.verdict.advice,
            "artifacts": proved.outcomes,
            "cases": [case],
            "never_red": proved.never_red,
            "hidden": proved.hidden.counts if proved.hidden else None,
        }
