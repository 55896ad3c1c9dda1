"""The checks that follow a candidate's run. They are the same for a marker and for a call of `gate`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from ...errors import GateError
from ...verdicts import candidate as rules
from ...verdicts import refusals
from ...verdicts.results import Trial, Verdict
from .candidates import Candidate
from .prover import ProofRequest, ProofResult, ProvableCase


class Judged(NamedTuple):
    """A candidate that one case of a proven gate has just run on."""

    request: ProofRequest[Any]
    proof: ProofResult
    case: ProvableCase
    candidate: Candidate
    has_passed: bool
    other_case_fails: Callable[[Any, Trial], Verdict | None] = lambda *_: None
    """For another case that is red on a copy of the candidate: what that means for the gate."""


class Objection(NamedTuple):
    """Either a reason to fail the candidate, or a verdict that takes the place of `proven`."""

    fault: str = ""
    verdict: Verdict | None = None


class Controls:
    """Makes sure that a green on the candidate and the reds on the artifacts came from their content.

    Artifacts arrive as neutral copies while the candidate runs in place, so a gate could tell them apart by
    name. An accepted artifact rules that out. Where there is none, a copy of the passing candidate is the
    control: each case that the proof rests on must pass it, once.
    """

    def __init__(self) -> None:
        self._controlled: set[tuple[str, str]] = set()
        self.verdicts: dict[str, Verdict] = {}
        """By a gate's key, what was found against it. That holds for its later tests too."""

    def objection(self, judged: Judged) -> Objection:
        if fault := rules.same_as_rejected(judged.candidate.sha256, judged.proof.faced):
            return Objection(fault)
        try:
            verdict = self._against_the_gate(judged) if judged.has_passed else None
        except GateError as error:
            return Objection(str(error))
        if verdict:
            self.verdicts[judged.request.key] = verdict
        return Objection(verdict=verdict)

    def _against_the_gate(self, judged: Judged) -> Verdict | None:
        request, proof, passed, candidate = judged[:4]
        if not request.options.load and (verdict := rules.other_kind(candidate.is_folder, proof.faced)):
            return verdict
        if proof.has_accepted(passed) or candidate.copy is None:
            return None
        reds = (each["red_cases"] for each in proof.outcomes)
        lenders = {cases[0] for cases in reds if cases and passed.id not in cases and candidate.path}
        for case in [passed, *(case for case in request.cases if case.id in lenders)]:
            if (request.key, case.id) in self._controlled or proof.has_accepted(case):
                continue
            [trial] = request.run([case], None, candidate.copy)
            if trial["outcome"] == "green" or trial["cause"] == "untaken":
                self._controlled.add((request.key, case.id))
            elif candidate.path is None:
                if trial["outcome"] == "red":
                    return refusals.unfaithful_load("The candidate fails when it comes through load=.")
            elif case is passed:
                return refusals.keyed_on_place(trial)
            elif verdict := judged.other_case_fails(case, trial):
                return verdict
        return None
