"""The gate of a `red_first` marker: its proof before the real test, and its candidate during and after it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol

import pytest

from ... import content
from ...corpus.records import Artifact
from ...errors import GateError, RedfirstError
from ...layout.captures import kind_of
from ...verdicts import refusals
from ...verdicts.candidate import other_type
from ...verdicts.results import Trial, Verdict
from ..collect import globs
from ..collect.gates import Case, MarkerGate, parameters
from ..collect.options import filled
from ..compat import internals
from .candidates import Candidate
from .controls import Controls, Judged
from .holding import GateRun
from .prover import ProofRequest, ProofResult, ProofStrategy
from .trials import TrialRunner


class CodeTrials(Protocol):
    """Runs the cases of a gate on recorded code, which takes a copy of the project."""

    def trials(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> list[Trial]: ...
    def close(self) -> None: ...


NewCodeTrials = Callable[[TrialRunner, Sequence[MarkerGate]], CodeTrials]


class MarkerProofs:
    """Proves each marker's gate once in a process, however many tests it has."""

    def __init__(
        self, runner: TrialRunner, strategy: ProofStrategy, gates: Sequence[MarkerGate], code: NewCodeTrials
    ) -> None:
        self.runner, self._strategy = runner, strategy
        self._gates, self._new_code_trials = gates, code
        self._results: dict[MarkerGate, ProofResult] = {}

    @cached_property
    def _code(self) -> CodeTrials:
        gates = [gate for gate in self._gates if gate.fixture is None and not gate.mistake]
        code = self._new_code_trials(self.runner, gates)
        self.runner.config.add_cleanup(code.close)
        return code

    def request(self, gate: MarkerGate) -> ProofRequest[Case]:
        def run(cases: Sequence[Case], artifact: Artifact | None, file: Path | None) -> list[Trial]:
            if artifact and not gate.fixture:
                return self._code.trials(gate, cases, artifact)
            return self.runner.trials(gate, cases, artifact, file=file)

        faces: Literal["files", "code"] = "files" if gate.fixture else "code"
        return ProofRequest(
            gate.id, gate.key, gate.options, faces, gate.cases, lambda: gate.siblings, run, gate.candidate
        )

    def result(self, gate: MarkerGate, running: pytest.Item) -> ProofResult:
        if gate not in self._results:
            self._results[gate] = self._strategy.prove(self.request(gate), running)
        return self._results[gate]


class MarkerRun:
    """Takes one marker's gate through one of its tests, and fills in its `GateRun` on the way."""

    def __init__(self, proofs: MarkerProofs, controls: Controls, gate: MarkerGate, item: pytest.Item) -> None:
        self._proofs, self._controls, self.gate, self._item = proofs, controls, gate, item
        self._runner, self._corpus = proofs.runner, proofs.runner.corpus
        self.case = next((case for case in gate.cases if case.id == item.nodeid), None)
        faces: Literal["files", "code"] = "files" if gate.fixture or gate.mistake else "code"
        self.run = GateRun(gate.id, gate.key, gate.options.defect, faces, ProofResult(Verdict("skipped")))
        self._values: list[object] = []
        """What the gate's fixture gave the real test, once that is known."""
        if gate.mistake:
            self.run.proof = ProofResult(refusals.broken(gate.mistake, "Mend the marker."))

    def prove(self) -> None:
        if self.case and not self.case.skipped:
            faults = (self._runner.adapters.fault(case.item) for case in self.gate.cases)
            if fault := next(filter(None, faults), ""):
                self.run.proof = ProofResult(refusals.broken(fault))
            else:
                self.run.proof = self._proofs.result(self.gate, self._item)
                request = self._proofs.request(self.gate)
                self.run.later_verdict = self._controls.before(
                    request, self.run.proof, self._built_candidate()
                )

    def _built_candidate(self) -> content.Content | None:
        """The file that `candidate=` names, if it is there before any fixture has run."""
        try:
            return content.of(self.candidate_path()) if self.gate.candidate else None
        except GateError:
            return None

    @property
    def is_ordinary(self) -> bool:
        return self._item.nodeid in self.run.proof.ordinary

    @property
    def abstains(self) -> bool:
        """It skipped on every artifact. Only the candidate can tell whether it skips on anything."""
        return bool(self.case and (self.case.skipped or self.case.id in self.run.proof.abstainers))

    @property
    def bars_candidate(self) -> bool:
        return self.run.is_refused and not (self.abstains or self.is_ordinary)

    def candidate_path(self) -> Path:
        """The file that `candidate=` names, now that the fixtures that may build it have run."""
        given, pattern = parameters(self._item), str(self.gate.candidate)
        files = [given[globs.CANDIDATE_PARAMETER]] if globs.CANDIDATE_PARAMETER in given else None
        files = files or globs.matches(pattern, self._corpus.root, given)
        if len(files) > 1:
            raise GateError(
                f"The candidate {pattern} matches {len(files)} files, and the test has no case for each. "
                "That takes a pytest function with `artifact` among its arguments, a glob with no "
                "{parameter}, and files that exist when tests are collected (build them in pytest_configure)."
            )
        if not files or not files[0].exists():
            shown = filled(pattern, given, str)
            raise GateError(f"The candidate {shown} does not exist in {self._corpus.root}. Build it first.")
        return Path(files[0])

    def note_candidate(self) -> None:
        """Look at the candidate before the test can change it or its fixture remove it."""
        gate, item, run = self.gate, self._item, self.run
        if self._values or not gate.fixture or not isinstance(item, pytest.Function):
            return
        try:
            self._values = (
                [self.candidate_path()] if gate.candidate else internals.fixture_values(item, gate.fixture)
            )
            for value in self._values:
                if kind_of(value) in ("sync", "async"):
                    continue  # A browser's page has nothing on it until the test has run.
                if (path := self._as_path(value)) is None:
                    run.candidate = Candidate.of_value(value, item, run.proof.faced)
                elif path.exists():
                    run.candidate = Candidate.of_file(path, self._corpus, may_vanish=not gate.candidate)
                elif not self.is_ordinary:
                    run.fault = f"The candidate {path} does not exist. Build it first."
                # A figure or an image is saved for the record, but load= need not bring it back as it was.
                is_exact = path or isinstance(value, str | bytes)
                if run.candidate and run.candidate.sha256 and is_exact and not run.is_refused:
                    run.candidate.copy = run.candidate.copy_to(self._runner.scratch)
        except RedfirstError as error:
            run.fault = "" if self.abstains else str(error)

    def _as_path(self, value: object) -> Path | None:
        """Text names a file only if there is one; and a folder only if it is not what load= read."""
        if isinstance(value, str):
            exists = os.path.isfile if self.gate.options.load not in (None, str) else os.path.exists
            return Path(value).absolute() if exists(value) else None
        return Path(value).absolute() if isinstance(value, os.PathLike) else None

    def conclude(self, outcome: str) -> None:
        """What the candidate's own run adds to the proof."""
        run, case = self.run, self.case
        if self.abstains and case:
            if outcome == "skipped" or case.skipped:
                run.proof, run.later_verdict = ProofResult(Verdict("skipped")), None
                run.outcome, run.fault = "skipped", ""
            else:
                message = f"{self._item.name} skips on the recorded artifacts alone, and a skip is not red."
                run.later_verdict = refusals.broken(message, "Let it run on them too.")
        elif case and run.verdict.proof == "proven" and outcome != "skipped" and not self.is_ordinary:
            if outcome == "passed" and not run.proof.has_accepted(case):
                run.later_verdict = self._other_type()
            if run.candidate and not (run.fault or run.later_verdict):
                request = self._proofs.request(self.gate)
                judged = Judged(
                    request, run.proof, case, run.candidate, outcome == "passed", self._other_case
                )
                run.fault, run.later_verdict = self._controls.objection(judged)
        if run.candidate and run.candidate.copy:
            self._runner.scratch.discard(run.candidate.copy)

    def _other_type(self) -> Verdict | None:
        given = self._runner.given.get(self.gate)
        if given is None or not self._values or self._as_path(self._values[0]):
            return None
        return other_type(str(self.gate.fixture), type(self._values[0]), given)

    def _other_case(self, case: Case, on_copy: Trial) -> Verdict | None:
        """A case that fails on the candidate where it lies too has found a fault, unless it always fails."""
        assert self.run.candidate and self.run.candidate.path
        path = self.run.candidate.path
        [in_place] = self._runner.trials(self.gate, [case], None, file=path, in_place=True)
        if in_place["outcome"] == "green" or not path.exists():
            return refusals.keyed_on_place(on_copy)
        is_expected = case.item.get_closest_marker("xfail")
        return refusals.never_green(self.gate.options.defect, case.item.name) if is_expected else None
