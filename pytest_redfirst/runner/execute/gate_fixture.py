"""The `gate` fixture: the test makes its candidate, and only the checker is run on the recorded artifacts."""

from __future__ import annotations

import inspect
import io
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pytest

from ...corpus.names import folded, suffix_of
from ...corpus.records import Artifact
from ...errors import GateError, RedfirstError
from ...marker import RedOptions
from ...measurement import CheckFailed, Readings
from ...verdicts import proof
from ...verdicts.proof import Verdict
from ...verdicts.results import Trial
from ..collect.gates import parameters
from ..collect.options import Options, name_filter
from . import debug
from .candidates import Candidate
from .held_test import Entry, HeldTest, refuse
from .prover import ProofRequest, ProofResult, Prover
from .recorder import message_of, observed
from .scratch import without_folders
from .trials import TrialRunner

Check = Callable[[Path], None]


class Gate:
    def __init__(self, calls: Calls, options: RedOptions | None = None) -> None:
        self._calls = calls
        self._options = options or {}

    def using(self, **options: Unpack[RedOptions]) -> Gate:
        """A `gate` with the marker's `match`, `raises` or `only`."""
        return Gate(self._calls, {**self._options, **options})

    def __call__(
        self, defect: str, checker: Callable[..., object], candidate: object, /, *args: Any, **kwargs: Any
    ) -> None:
        """Prove `checker(path, *args, **kwargs)` on the defect's corpus, then let it judge the candidate.

        The candidate is a path, bytes, a Pillow image or a matplotlib figure. The checker is red when it
        fails an assertion or returns False.
        """
        __tracebackhide__ = True

        def check(path: Path) -> None:
            __tracebackhide__ = True
            _refuse_iterators([*args, *kwargs.values()])
            _require_true(checker(path, *args, **kwargs), checker)

        self._calls.call(defect, self._options, check, candidate)


def _refuse_iterators(arguments: Sequence[object]) -> None:
    for argument in arguments:
        is_for_writing = isinstance(argument, io.IOBase) and argument.writable()
        if isinstance(argument, Iterator) and not is_for_writing and not callable(argument):
            raise GateError("The proof would use up an iterator among the checker's arguments. Give a list.")


def _require_true(answer: Any, checker: object) -> None:
    __tracebackhide__ = True
    if answer is None:
        return
    name = getattr(checker, "__name__", "the checker")
    if not (isinstance(answer, bool) or (getattr(answer, "shape", None) == () and answer.dtype.kind == "b")):
        if inspect.iscoroutine(answer):
            answer.close()
        raise GateError(
            f"{name} returned a {type(answer).__name__}. A checker asserts, or returns True or False."
        )
    if not answer:
        raise AssertionError(f"{name} returned False")


@dataclass
class _Caller:
    id: str
    lets_through: Callable[[str], bool]
    selected: bool = True

    def faces(self, artifact: Artifact) -> bool:
        return self.lets_through(artifact.name)


class Calls:
    """The calls that one test makes."""

    def __init__(
        self,
        held: HeldTest,
        runner: TrialRunner,
        prover: Prover,
        siblings: Sequence[pytest.Item],
        debugged: str | None,
    ) -> None:
        assert isinstance(held.item, pytest.Function)
        self._test = held.item
        self._sitting, self._runner, self._prover = held, runner, prover
        self._siblings, self._debugged = siblings, debugged
        self.count = 0
        self._left_out = ""
        self.timeout: Any = None
        """pytest-timeout's settings for the test."""

    def call(self, defect: str, given: RedOptions, check: Check, value: object) -> None:
        __tracebackhide__ = True
        test = self._test
        if self._runner.clone:
            # The test also has a marker, whose proof is running. To it this is one more assertion.
            return self._on_candidate(check, self._candidate(value, []))
        self.count += 1
        if (wanted := test.config.option.redfirst_defect) and folded(wanted) != folded(str(defect)):
            self._left_out = str(defect)
            return None
        unfinished = Verdict("broken", "The call of `gate` was cut short.", "Let it run to its end.")
        entry = Entry(
            test.nodeid, f"{test.nodeid} call {self.count:06}", str(defect), "files", ProofResult(unfinished)
        )
        entry.outcome = "not-run"
        for earlier_attempt in self._sitting.entries:
            if earlier_attempt.key == entry.key:
                refuse(earlier_attempt.refusal())
        self._runner.adapters.rewind_to_here(test)
        self._sitting.entries.append(entry)
        try:
            gate = self._proving(Options.parse([defect], given, RedOptions.__optional_keys__), check)
            recorded = [each for each in self._prover.recorded(gate) if gate.cases[0].faces(each)]
            entry.candidate = self._candidate(value, recorded)
        except RedfirstError as error:
            entry.proved = ProofResult(Verdict("broken", str(error), "Mend that, and run again."))
            raise pytest.fail.Exception(entry.refusal(), pytrace=False) from None
        if self._debugged:
            self._sitting.entries.remove(entry)
            return self._debug(gate, check, self._debugged)
        candidate_first = self._runner.adapters.are_updating
        failure = self._judge(entry, check) if candidate_first else None
        entry.proved = self._prover.prove(gate, test)
        if test.nodeid in entry.proved.ordinary:
            self._sitting.entries.remove(entry)
        elif entry.is_refused:
            refuse(entry.refusal())
        if not candidate_first:
            failure = self._judge(entry, check)
        if failure:
            raise failure
        if entry.candidate and test.nodeid not in entry.proved.ordinary:
            self._follow_up(entry, entry.candidate, gate, check)
        return None

    def conclude(self, outcome: str) -> None:
        """A test that asks for `gate` and never calls it has proven nothing."""
        if self._left_out and outcome == "passed":
            for entry in self._sitting.entries:
                entry.outcome = entry.outcome or "passed"
            self._sitting.overrule(partial(pytest.skip, f"its gate for {self._left_out} was not selected"))
        if not self.count and outcome in ("passed", "failed"):
            message = "The test asks for `gate` and never calls it."
            advice = "Call gate(defect, checker, candidate), or drop the argument."
            if outcome == "failed":
                message, advice = "The test failed before it called `gate`.", "Mend that failure."
            proved = ProofResult(Verdict("broken", message, advice))
            self._sitting.entries.append(Entry(self._test.nodeid, self._test.nodeid, "", "files", proved))

    def _proving(self, options: Options, check: Check) -> ProofRequest[_Caller]:
        own = _Caller(self._test.nodeid, name_filter(options.only, parameters(self._test)))
        siblings = self._siblings if options.only and "{" in options.only else ()

        def kin() -> Iterator[_Caller]:
            return (_Caller(each.nodeid, name_filter(options.only, parameters(each))) for each in siblings)

        def run(_: Sequence[_Caller], artifact: Artifact) -> list[Trial]:
            return [self._trial(options, check, artifact, artifact.path)]

        return ProofRequest(own.id, options, "files", [own], kin, run)

    def _trial(self, options: Options, check: Check, artifact: Artifact | None, source: Path) -> Trial:
        self._renew_timeout()
        return self._runner.call(check, options, self._test, artifact, source)

    def _renew_timeout(self) -> None:
        if settings := self.timeout:
            self._test.config.hook.pytest_timeout_cancel_timer(item=self._test)
            self._test.config.hook.pytest_timeout_set_timer(item=self._test, settings=settings)

    def _candidate(self, value: object, recorded: Sequence[Artifact]) -> Candidate:
        if isinstance(value, str | os.PathLike):
            path = Path(value).absolute()
            if not path.exists() and (self._runner.corpus.root / value).exists():
                path = self._runner.corpus.root / value
            if not path.exists():
                return Candidate(path.name, "", path)
            return Candidate.of_file(path, self._runner.corpus, may_vanish=True)
        if candidate := Candidate.of_value(value, self._test, recorded):
            return candidate
        raise GateError(
            f"The candidate is a {type(value).__name__}. "
            "Give a path, bytes, a Pillow image or a matplotlib figure."
        )

    def _on_candidate(self, check: Check, candidate: Candidate) -> None:
        __tracebackhide__ = True
        if candidate.path and not candidate.path.exists():
            raise GateError(f"The candidate {candidate.path} does not exist. Build it first.")
        check(candidate.path or self._runner.scratch.copy(candidate.data or b"", suffix_of(candidate.name)))

    def _judge(self, entry: Entry, check: Check) -> BaseException | None:
        __tracebackhide__ = True
        assert entry.candidate
        self._renew_timeout()
        failure: BaseException | None = None
        entry.outcome = "passed"
        with Readings() as readings:
            try:
                self._on_candidate(check, entry.candidate)
            except pytest.skip.Exception as skip:
                failure, entry.outcome = skip, "skipped"
            except GateError as error:
                failure, entry.fault = pytest.fail.Exception(str(error), pytrace=False), str(error)
            except (Exception, pytest.fail.Exception) as error:
                if isinstance(error, CheckFailed):
                    error.args = (without_folders(str(error)),)
                failure, entry.fault = error, message_of(error)
        entry.observed = observed(readings, entry.fault, self._runner.corpus)
        return failure

    def _follow_up(
        self, entry: Entry, candidate: Candidate, gate: ProofRequest[_Caller], check: Check
    ) -> None:
        __tracebackhide__ = True
        if twin := candidate.twin_among(entry.proved.faced):
            entry.fault, entry.observed = twin, None
            refuse(twin)
        if verdict := candidate.stranger_among(entry.proved.faced):
            entry.proved.verdict = verdict
            refuse(entry.refusal())
        if (
            candidate.path
            and candidate.sha256
            and candidate.path.exists()
            and not entry.proved.has_accepted(gate.cases[0])
        ):
            on_copy = self._trial(gate.options, check, None, candidate.path)
            if on_copy["outcome"] != "green":
                entry.proved.verdict = proof.keyed_on_place(on_copy)
                refuse(entry.refusal())

    def _debug(self, gate: ProofRequest[_Caller], check: Check, name: str) -> None:
        __tracebackhide__ = True
        if artifact := debug.chosen(name, self._prover, gate, gate.cases[0]):
            runner = self._runner
            recorder = runner.recorder(gate.options, artifact, self._test)
            with recorder.readings, runner.adapters.restrained(self._test, recorder):
                check(runner.scratch.copy(artifact.path))
