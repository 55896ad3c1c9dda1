"""The `gate` fixture: the test makes its candidate, and only the checker is run on the recorded artifacts."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pytest

from ...corpus.names import folded
from ...corpus.records import Artifact
from ...errors import GateError, RedfirstError
from ...marker import RedOptions
from ...measurement import CheckFailed, Readings
from ...verdicts import refusals
from ...verdicts.results import Trial
from ..collect.gates import parameters
from ..collect.options import Options, name_filter
from ..compat.exceptions import message_of
from . import debug
from .candidates import Candidate
from .controls import Controls, Judged
from .holding import GateRun, HeldTest, refuse
from .prover import ProofRequest, ProofResult, ProofStrategy
from .recorder import observed, require_true
from .scratch import without_folders
from .trials import TrialRunner

Check = Callable[[Path], None]


class Gate:
    """What the `gate` fixture gives. Each call of it is a gate."""

    def __init__(self, calls: GateCalls, options: RedOptions | None = None) -> None:
        self._calls = calls
        self._options = options or {}

    def using(self, **options: Unpack[RedOptions]) -> Gate:
        """A `gate` with the marker's `match`, `raises` or `only`."""
        return Gate(self._calls, {**self._options, **options})

    def __call__(
        self, defect: str, checker: Callable[..., object], candidate: object, /, *args: Any, **kwargs: Any
    ) -> None:
        """Prove `checker(path, *args, **kwargs)` on the defect's corpus, then let it judge the candidate.

        The candidate is a path, bytes, a Pillow image, a TTFont, a matplotlib figure or a Playwright page.
        The checker is red when it fails an assertion or returns False.
        """
        __tracebackhide__ = True

        def check(path: Path) -> None:
            __tracebackhide__ = True
            _refuse_iterators([*args, *kwargs.values()])
            require_true(checker(path, *args, **kwargs), checker)

        try:
            self._calls.call(defect, self._options, check, candidate)
        except (Exception, pytest.fail.Exception):
            if self._calls.strategy.failure_ends_test:
                raise


def _refuse_iterators(arguments: Sequence[object]) -> None:
    for argument in arguments:
        is_for_writing = isinstance(argument, io.IOBase) and argument.writable()
        if isinstance(argument, Iterator) and not is_for_writing and not callable(argument):
            raise GateError("The proof would use up an iterator among the checker's arguments. Give a list.")


@dataclass
class _Caller:
    """The test that calls `gate`, as the one case of that gate."""

    id: str
    lets_through: Callable[[str], bool]
    selected: bool = True

    def faces(self, artifact: Artifact) -> bool:
        return self.lets_through(artifact.name)


class GateCalls:
    """Carries out one test's calls of `gate`: the proof, the candidate and the controls, in the call itself.

    Each call adds a `GateRun` to the held test before anything can fail. So a test that catches what `gate`
    raises is failed all the same.
    """

    def __init__(
        self,
        held: HeldTest,
        runner: TrialRunner,
        strategy: ProofStrategy,
        controls: Controls,
        siblings: Sequence[pytest.Item],
    ) -> None:
        assert isinstance(held.item, pytest.Function)
        self._test = held.item
        self._held, self._runner, self.strategy, self._controls = held, runner, strategy, controls
        self._siblings = siblings
        self._left_out = ""
        self.count = 0
        self.timeout: Any = None
        """pytest-timeout's settings for the test."""

    def call(self, defect: str, given: RedOptions, check: Check, value: object) -> None:
        __tracebackhide__ = True
        test, option = self._test, self._test.config.option
        if self._runner.clone:
            # The test also has a marker, whose proof is running. To it this is one more assertion.
            return self._check_candidate(check, self._candidate(value, []))
        self.count += 1
        if option.redfirst_defect and folded(option.redfirst_defect) != folded(str(defect)):
            self._left_out = str(defect)
            return None
        key = f"{test.nodeid} call {self.count:06}"
        for earlier_attempt in self._held.gates:
            if earlier_attempt.key == key:
                refuse(earlier_attempt.refusal(self._test))
        unfinished = refusals.broken("The call of `gate` was cut short.", "Let it run to its end.")
        run = GateRun(test.nodeid, key, str(defect), "files", ProofResult(unfinished), outcome="not-run")
        self._held.gates.append(run)
        try:
            if fault := self._runner.adapters.fault(test):
                raise GateError(fault)
            self._runner.adapters.before_gate_call(test)
            request = self._request(key, Options.parse([defect], given, RedOptions.__optional_keys__), check)
            recorded = [*filter(request.cases[0].faces, request.recorded(self._runner.corpus))]
            run.candidate = self._candidate(value, recorded)
        except RedfirstError as error:
            run.proof = ProofResult(refusals.broken(str(error)))
            raise pytest.fail.Exception(run.refusal(self._test), pytrace=False) from None
        if option.redfirst_debug:
            self._held.gates.remove(run)
            return self._debug(request, check, debug.chosen(option.redfirst_debug, recorded))
        return self._prove_and_judge(run, run.candidate, request, check)

    def _prove_and_judge(
        self, run: GateRun, candidate: Candidate, request: ProofRequest[_Caller], check: Check
    ) -> None:
        __tracebackhide__ = True
        # A plugin that is writing its baselines must have them from the candidate before any trial.
        candidate_first = self._runner.adapters.are_updating
        failure = self._judge(run, candidate, check) if candidate_first else None
        run.proof = self.strategy.prove(request, self._test)
        run.later_verdict = self._controls.not_the_product(candidate, run.proof) or self._controls.before(
            request, run.proof, candidate.read()
        )
        if is_ordinary := self._test.nodeid in run.proof.ordinary:
            self._held.gates.remove(run)
        elif run.is_refused:
            refuse(run.refusal(self._test))
        if not candidate_first:
            failure = self._judge(run, candidate, check)
        if failure:
            raise failure
        if run.verdict.proof == "proven" and not is_ordinary:
            if candidate.path and candidate.sha256 and candidate.path.exists():
                candidate.copy = candidate.path
            judged = Judged(request, run.proof, request.cases[0], candidate, has_passed=True)
            fault, run.later_verdict = self._controls.objection(judged)
            if run.later_verdict:
                refuse(run.refusal(self._test))
            if fault:
                run.fault, run.observed = fault, None
                refuse(fault)

    def conclude(self, outcome: str) -> None:
        """A test that asks for `gate` and never calls it has proven nothing."""
        if self._left_out and outcome == "passed":
            self._held.overrule(partial(pytest.skip, f"its gate for {self._left_out} was not selected"))
            for run in self._held.gates:
                run.outcome = run.outcome or "passed"
        if not self.count and outcome in ("passed", "failed"):
            message = "The test asks for `gate` and never calls it."
            advice = "Call gate(defect, checker, candidate), or drop the argument."
            if outcome == "failed":
                message, advice = "The test failed before it called `gate`.", "Mend that failure."
            proof = ProofResult(refusals.broken(message, advice))
            self._held.gates.append(GateRun(self._test.nodeid, self._test.nodeid, "", "files", proof))

    def _request(self, key: str, options: Options, check: Check) -> ProofRequest[_Caller]:
        own = _Caller(self._test.nodeid, name_filter(options.only, parameters(self._test)))
        others = self._siblings if options.only and "{" in options.only else ()

        def siblings() -> Iterator[_Caller]:
            return (_Caller(each.nodeid, name_filter(options.only, parameters(each))) for each in others)

        def run(_: Sequence[_Caller], artifact: Artifact | None, file: Path | None) -> list[Trial]:
            source = file or (artifact and artifact.path)
            assert source
            self._renew_timeout()
            return [self._runner.call(check, options, self._test, artifact, source)]

        return ProofRequest(own.id, key, options, "files", [own], siblings, run, is_call=True)

    def _renew_timeout(self) -> None:
        if settings := self.timeout:
            self._test.config.hook.pytest_timeout_cancel_timer(item=self._test)
            self._test.config.hook.pytest_timeout_set_timer(item=self._test, settings=settings)

    def _candidate(self, value: object, recorded: Sequence[Artifact]) -> Candidate:
        corpus = self._runner.corpus
        if isinstance(value, str | os.PathLike):
            path = Path(value).absolute()
            if not path.exists() and (corpus.root / value).exists():
                path = corpus.root / value
            if not path.exists():
                return Candidate(path.name, "", path)
            return Candidate.of_file(path, corpus, may_vanish=True)
        if candidate := Candidate.of_value(value, self._test, recorded):
            return candidate
        raise GateError(
            f"The candidate is a {type(value).__name__}. "
            "Give a path, bytes, a Pillow image, a TTFont, a matplotlib figure or a Playwright page."
        )

    def _check_candidate(self, check: Check, candidate: Candidate) -> None:
        __tracebackhide__ = True
        if candidate.path and not candidate.path.exists():
            raise GateError(f"The candidate {candidate.path} does not exist. Build it first.")
        check(candidate.path or candidate.copy_to(self._runner.scratch))

    def _judge(self, run: GateRun, candidate: Candidate, check: Check) -> BaseException | None:
        __tracebackhide__ = True
        self._renew_timeout()
        failure: BaseException | None = None
        run.outcome = "passed"
        with Readings() as readings:
            try:
                self._check_candidate(check, candidate)
            except pytest.skip.Exception as skip:
                failure, run.outcome = skip, "skipped"
            except GateError as error:
                failure, run.fault = pytest.fail.Exception(str(error), pytrace=False), str(error)
            except (Exception, pytest.fail.Exception) as error:
                if isinstance(error, CheckFailed):
                    error.args = (without_folders(str(error)),)
                failure, run.fault = error, message_of(error)
        run.observed = observed(readings, run.fault, self._runner.corpus)
        return failure

    def _debug(self, request: ProofRequest[_Caller], check: Check, artifact: Artifact | None) -> None:
        __tracebackhide__ = True
        if artifact:
            recorder = self._runner.recorder(request.options, artifact, self._test)
            with recorder.readings, self._runner.adapters.during_trial(self._test, recorder):
                check(self._runner.scratch.copy(artifact.path))
