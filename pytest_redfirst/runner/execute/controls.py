"""With no accepted artifact, a passing candidate stands in for one, to show that content made the reds."""

from __future__ import annotations

import os
from pathlib import Path

from ...corpus.names import suffix_of
from ...verdicts import proof
from ...verdicts.proof import Verdict
from ..collect.gates import Case, MarkerGate
from .candidates import Candidate
from .prover import ProofResult
from .trials import TrialRunner

_PLAIN_KINDS = (os.PathLike, str, bytes, dict, (list, tuple))


class Controls:
    def __init__(self, runner: TrialRunner) -> None:
        self._runner = runner
        self._judge_copies_alike: set[Case] = set()

    def unlike_kinds(self, gate: MarkerGate, value: object) -> Verdict | None:
        """A test that expects text is red on any path, whatever the file holds."""
        if (given := self._runner.given.get(gate)) is None:
            return None
        real = type(value)
        kinds = [[kind for kind in _PLAIN_KINDS if issubclass(each, kind)] for each in (given, real)]
        if kinds[0] == kinds[1]:
            return None
        return proof.unfaithful_load(
            f"`{gate.fixture}` gives a {real.__name__}, but artifacts arrive as a {given.__name__}."
        )

    def spoilt_by_load(self, gate: MarkerGate, case: Case, candidate: Candidate) -> Verdict | None:
        """Text or bytes that pass must pass again once saved and brought back through load=."""
        saved = self._runner.scratch.copy(candidate.data or b"", suffix_of(candidate.name))
        [trial] = self._runner.trials(gate, [case], None, file=saved, in_place=True)
        self._runner.scratch.discard(saved)
        if trial["outcome"] != "red":
            return None
        return proof.unfaithful_load("The candidate fails when it comes through load=.")

    def keyed_on_place(
        self, gate: MarkerGate, passed: Case, proved: ProofResult, candidate: Path, copy: Path
    ) -> Verdict | None:
        """With no accepted artifact, a copy of the candidate shows that the gate can be green on a copy."""
        reds = (each["red_cases"] for each in proved.outcomes)
        lenders = {cases[0] for cases in reds if cases and passed.id not in cases}
        for case in [passed, *(case for case in gate.cases if case.id in lenders)]:
            if case in self._judge_copies_alike or proved.has_accepted(case):
                continue
            [on_copy] = self._runner.trials(gate, [case], None, file=copy)
            if on_copy["outcome"] == "green" or on_copy["cause"] == "untaken":
                self._judge_copies_alike.add(case)
            elif case is passed or self._passes_in_place(gate, case, candidate):
                return proof.keyed_on_place(on_copy)
            elif case.item.get_closest_marker("xfail"):
                return proof.never_green(gate.options.defect, case.item.name)
        return None

    def _passes_in_place(self, gate: MarkerGate, case: Case, path: Path) -> bool:
        [trial] = self._runner.trials(gate, [case], None, file=path, in_place=True)
        return trial["outcome"] == "green" or not path.exists()
