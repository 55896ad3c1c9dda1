"""A marker's gate in a held: its proof, and what its candidate adds to that."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pytest

from ...corpus.records import Artifact
from ...errors import CorpusError, GateError
from ...verdicts.proof import Verdict
from ...verdicts.results import Trial
from ..collect import globs
from ..collect.gates import Case, MarkerGate, parameters
from ..collect.options import filled
from ..compat import internals
from . import bare
from .candidates import Candidate
from .controls import Controls
from .held_test import Entry
from .prover import ProofRequest, ProofResult, Prover
from .trials import TrialRunner

if TYPE_CHECKING:
    from ...old_code.runner import CodeRunner


class Markers:
    """Proves each gate once in a process, however many tests it has."""

    def __init__(self, runner: TrialRunner, prover: Prover, gates: Sequence[MarkerGate]) -> None:
        self.runner, self.prover = runner, prover
        self._gates = gates
        self._proved: dict[MarkerGate, ProofResult] = {}

    @cached_property
    def _code(self) -> CodeRunner:
        from ...old_code.runner import CodeRunner

        gates = [gate for gate in self._gates if gate.fixture is None and not gate.mistake]
        runner = CodeRunner(self.runner, gates)
        self.runner.config.add_cleanup(runner.close)
        return runner

    def proving(self, gate: MarkerGate) -> ProofRequest[Case]:
        def run(cases: Sequence[Case], artifact: Artifact) -> list[Trial]:
            return (self.runner if gate.fixture else self._code).trials(gate, cases, artifact)

        faces: Literal["files", "code"] = "files" if gate.fixture else "code"
        return ProofRequest(gate.id, gate.options, faces, gate.cases, lambda: gate.kin, run)

    def proved(self, gate: MarkerGate, running: pytest.Item) -> ProofResult:
        if gate not in self._proved:
            proved = self._proved_in_one_clone(gate, running) if bare.is_bare(gate) else None
            self._proved[gate] = proved or self.prover.prove(self.proving(gate), running)
        return self._proved[gate]

    def _proved_in_one_clone(self, gate: MarkerGate, running: pytest.Item) -> ProofResult | None:
        """None if the clone itself failed, as on an exception in a thread: no artifact could be blamed."""
        runner, proved = self.runner, []
        load = partial(runner.load_artifact, gate)
        checks = {case: bare.as_check(case, str(gate.fixture), load) for case in gate.cases}

        def run(cases: Sequence[Case], artifact: Artifact) -> list[Trial]:
            return [
                runner.call(check, gate.options, case.item, artifact, artifact.path)
                if (check := checks[case])
                else runner.hosted(gate, case, artifact)
                for case in cases
            ]

        proving = replace(self.proving(gate), run=run)
        host = next(case for case in gate.cases if case.id == running.nodeid)
        went_well = runner.host(host, lambda: proved.append(self.prover.prove(proving, running)))
        return proved[0] if went_well else None


class Marked:
    def __init__(self, markers: Markers, controls: Controls, gate: MarkerGate, item: pytest.Item) -> None:
        self._markers, self._controls, self.gate, self._item = markers, controls, gate, item
        self._runner, self._corpus = markers.runner, markers.runner.corpus
        self.case = next((case for case in gate.cases if case.id == item.nodeid), None)
        faces: Literal["files", "code"] = "files" if gate.fixture or gate.mistake else "code"
        self.entry = Entry(gate.id, gate.key, gate.options.defect, faces, ProofResult(Verdict("skipped")))
        self._real: list[object] = []
        self._copy: Path | None = None
        if gate.mistake:
            self.entry.proved = ProofResult(Verdict("broken", gate.mistake, "Mend the marker."))

    def prove(self) -> None:
        if self.case and not self.case.skipped:
            self.entry.proved = self._markers.proved(self.gate, self._item)

    @property
    def is_ordinary(self) -> bool:
        return self._item.nodeid in self.entry.proved.ordinary

    @property
    def abstains(self) -> bool:
        """It skipped on every artifact. Only the candidate can tell whether it skips on anything."""
        return bool(self.case and (self.case.skipped or self.case.id in self.entry.proved.abstainers))

    @property
    def bars_candidate(self) -> bool:
        return self.entry.is_refused and not (self.abstains or self.is_ordinary)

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
        gate, item = self.gate, self._item
        if self._real or not gate.fixture or not isinstance(item, pytest.Function):
            return
        try:
            self._real = (
                [self.candidate_path()] if gate.candidate else internals.fixture_values(item, gate.fixture)
            )
            for value in self._real:
                if (path := self._as_path(value)) is None:
                    self.entry.candidate = Candidate.of_value(value, item, self.entry.proved.faced)
                elif path.exists():
                    self.entry.candidate = Candidate.of_file(
                        path, self._corpus, may_vanish=not gate.candidate
                    )
                    if self._lacks_accepted and self.entry.candidate.sha256:
                        self._copy = self._runner.scratch.copy(path)
                elif not self.is_ordinary:
                    self.entry.fault = f"The candidate {path} does not exist. Build it first."
        except (GateError, CorpusError) as error:
            self.entry.fault = "" if self.abstains else str(error)

    def _as_path(self, value: object) -> Path | None:
        """Text names a file only if there is one; and a folder only if it is not what load= read."""
        if isinstance(value, str):
            exists = os.path.isfile if self.gate.options.load not in (None, str) else os.path.exists
            return Path(value).absolute() if exists(value) else None
        return Path(value).absolute() if isinstance(value, os.PathLike) else None

    @property
    def _lacks_accepted(self) -> bool:
        is_refused = self.entry.is_refused and not self.abstains
        return bool(self.case and not is_refused and not self.entry.proved.has_accepted(self.case))

    def conclude(self, outcome: str) -> None:
        """What the candidate's own run adds to the proof."""
        entry, proved = self.entry, self.entry.proved
        if self.abstains and self.case:
            if outcome == "skipped" or self.case.skipped:
                entry.proved, entry.outcome, entry.fault = ProofResult(Verdict("skipped")), "skipped", ""
            else:
                message = f"{self._item.name} skips on the recorded artifacts alone, and a skip is not red."
                entry.proved = replace(proved, verdict=Verdict("broken", message, "Let it run on them too."))
        elif not entry.is_refused and not self.is_ordinary:
            if entry.candidate and outcome != "skipped":
                entry.fault = entry.fault or entry.candidate.twin_among(proved.faced)
            if outcome == "passed" and entry.candidate and not self.gate.options.load:
                proved.verdict = entry.candidate.stranger_among(proved.faced) or proved.verdict
            if outcome == "passed" and not entry.fault and self._lacks_accepted:
                try:
                    proved.verdict = self._control() or proved.verdict
                except GateError as error:
                    entry.fault = str(error)
        if self._copy:
            self._runner.scratch.discard(self._copy)

    def _control(self) -> Verdict | None:
        gate, controls, candidate = self.gate, self._controls, self.entry.candidate
        if not (self.case and self._real):
            return None
        if self._copy and candidate and candidate.path:
            return controls.keyed_on_place(gate, self.case, self.entry.proved, candidate.path, self._copy)
        if self._as_path(value := self._real[0]):
            return None
        verdict = controls.unlike_kinds(gate, value)
        if verdict is None and candidate and isinstance(value, str | bytes):
            return controls.spoilt_by_load(gate, self.case, candidate)
        return verdict
