"""Putting a gate through its corpus: accepted artifacts first, then rejected ones, then the hidden corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Literal, Protocol, TypeVar, cast

import pytest

from ...corpus import storage
from ...corpus.location import locate
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import CorpusError, RedfirstError
from ...progress import Progress
from ...verdicts import proof
from ...verdicts.proof import Verdict
from ...verdicts.results import ArtifactResult, Trial
from ..collect.options import Options
from ..compat import internals
from . import hidden

# pytest's diff of a failed comparison costs more than most checks, and nobody reads a thousand of them.
_COMPARED_IN_FULL = 20


class ProvableCase(Protocol):
    """A case of a gate."""

    @property
    def id(self) -> str: ...
    @property
    def selected(self) -> bool: ...
    def faces(self, artifact: Artifact) -> bool: ...


_Case = TypeVar("_Case", bound=ProvableCase)


@dataclass
class ProofRequest(Generic[_Case]):
    """What a proof needs to know of a gate, be it a marker or a call."""

    id: str
    options: Options
    faces: Literal["files", "code"]
    cases: Sequence[_Case]
    kin: Callable[[], Iterable[ProvableCase]]
    """Gives the cases of the same marker or call, whatever their candidate."""
    run: Callable[[Sequence[_Case], Artifact], list[Trial]]


@dataclass
class ProofResult:
    verdict: Verdict
    outcomes: list[ArtifactResult] = field(default_factory=list)
    faced: list[Artifact] = field(default_factory=list)
    abstainers: set[str] = field(default_factory=set)
    ordinary: set[str] = field(default_factory=set)
    """The cases that `only=` leaves with no rejected artifact."""
    never_red: list[str] = field(default_factory=list)
    hidden: hidden.Tally | None = None
    first_reds: list[Artifact] = field(default_factory=list)
    """For each assertion that was red, the first artifact that made it so."""

    def has_accepted(self, case: ProvableCase) -> bool:
        return any(artifact.role == "accepted" and case.faces(artifact) for artifact in self.faced)


class Prover:
    def __init__(self, config: pytest.Config, corpus: Corpus, hidden_folder: Path | None) -> None:
        self._config = config
        self._corpus = corpus
        self._hidden = hidden_folder and Corpus(hidden_folder, corpus.root)

    def recorded(self, gate: ProofRequest[_Case], corpus: Corpus | None = None) -> list[Artifact]:
        """The live artifacts of the gate's kind, accepted ones first."""
        defect = (corpus or self._corpus).find(gate.options.defect)
        if defect is None:
            return []
        if defect.damage:
            raise CorpusError(defect.damage)
        live = defect.live("accepted") + defect.live("rejected")
        return [artifact for artifact in live if bool(artifact.code) == (gate.faces == "code")]

    def prove(self, gate: ProofRequest[_Case], running: pytest.Item) -> ProofResult:
        try:
            return self._prove(gate, running)
        except RedfirstError as error:
            return ProofResult(Verdict("broken", str(error), "Mend that, and run again."))

    def _prove(self, gate: ProofRequest[_Case], running: pytest.Item) -> ProofResult:
        recorded = self.recorded(gate)
        rejected = [artifact for artifact in recorded if artifact.role == "rejected"]
        ordinary = {case.id for case in gate.cases if not any(map(case.faces, rejected))}
        cases = [case for case in gate.cases if case.id not in ordinary]
        if not (cases or any(case.faces(artifact) for case in gate.kin() for artifact in rejected)):
            return ProofResult(self._empty(gate))
        if not cases:
            return ProofResult(Verdict("skipped"), ordinary=ordinary)
        anchored: set[tuple[str, str]] = set()
        recorded = [artifact for artifact in recorded if any(case.faces(artifact) for case in cases)]
        # Code is run in batches, which show their own progress.
        progress = Progress(self._config, gate.id, len(recorded)) if gate.faces == "files" else None
        proved = self._face(gate, cases, recorded, anchored, progress)
        proved.ordinary = ordinary
        if gate.faces == "files" and proved.verdict.proof == "proven":
            proved.verdict = _worn_out(gate, proved) or proved.verdict
        if self._hidden and proved.verdict.proof == "proven":
            try:
                secret = self.recorded(gate, self._hidden)
            except CorpusError:
                proved.verdict = Verdict("broken", hidden.DAMAGED, "Mend it where it is kept.")
                return proved
            with hidden.hushed(running):
                outcomes = self._face(gate, cases, secret, anchored, None).outcomes
            proved.hidden = hidden.Tally.of(secret, outcomes, gate.faces)
            proved.verdict = proved.hidden.verdict()
        return proved

    def _empty(self, gate: ProofRequest[_Case]) -> Verdict:
        corpus, name = self._corpus, gate.options.defect
        defect = corpus.find(name)
        live = defect.live("rejected") if defect else []
        empty = proof.empty(name, corpus.names(), live, gate.faces, gate.options.only)
        if corpus.folder.exists():
            return empty
        nowhere = f"There is no corpus at {corpus.folder}. pytest's rootdir decides where it is."
        advice = empty.advice
        root, folder = locate(corpus.root)
        if folder.exists() and root != corpus.root:
            advice = f"Put an empty pytest.ini in {root}, or run pytest there."
        return Verdict("empty", f"{empty.message} {nowhere}", advice)

    def _face(
        self,
        gate: ProofRequest[_Case],
        cases: Sequence[_Case],
        artifacts: list[Artifact],
        anchored: set[tuple[str, str]],
        progress: Progress | None,
    ) -> ProofResult:
        trials: dict[Artifact, dict[str, Trial]] = {}
        first_red_at: dict[int, Artifact] = {}

        def run(group: Sequence[_Case], artifact: Artifact) -> bool:
            """True if all of them did as the artifact's role demands."""
            facing = [case for case in group if case.faces(artifact)]
            for case, trial in zip(facing, gate.run(facing, artifact) if facing else (), strict=True):
                if trial["references"]:
                    self._mind_references(trial, case.id, artifact, anchored)
                site = cast("dict[str, int]", trial).pop("site", 0)
                if trial["outcome"] == "red" and artifact.role == "rejected":
                    first_red_at.setdefault(site, artifact)
                trials.setdefault(artifact, {})[case.id] = trial
            wanted = "green" if artifact.role == "accepted" else "red"
            return all(trials[artifact][case.id]["outcome"] == wanted for case in facing)

        selected = [case for case in cases if case.selected]
        accepted = [artifact for artifact in artifacts if artifact.role == "accepted"]
        with pytest.MonkeyPatch.context() as patch:
            for number, artifact in enumerate(artifacts):
                if number == len(accepted) + _COMPARED_IN_FULL and not gate.options.match:
                    internals.omit_comparisons(patch)
                run(selected, artifact)
                if progress:
                    progress.step()
        spare = [case for case in cases if not case.selected]
        uncaught = [
            artifact
            for artifact in (artifacts[len(accepted) :] if spare else ())
            if all(trial["outcome"] != "red" for trial in trials.get(artifact, {}).values())
        ]
        unfit: set[Artifact] = set()
        for case in spare:
            if not any(map(case.faces, uncaught)):
                continue
            if all(run([case], artifact) for artifact in accepted):
                uncaught = [each for each in uncaught if not (case.faces(each) and run([case], each))]
            else:
                unfit |= {each for each in uncaught if case.faces(each) and each not in trials}
        ordered = {artifact: trials[artifact] for artifact in artifacts if artifact in trials}
        outcomes = proof.results(ordered, {case.id for case in spare})
        silent = proof.abstainers(ordered)
        red = {case for outcome in outcomes for case in outcome["red_cases"]}
        verdict = proof.verdict(gate.options.defect, outcomes, gate.faces)
        if verdict.proof == "proven" and unfit.intersection(uncaught):
            verdict = Verdict(
                "too-strict", "A deselected case fails on an accepted artifact.", "Run all cases."
            )
        never_red = [case.id for case in selected if case.id not in red | silent] if len(cases) > 1 else []
        first_reds = list(dict.fromkeys(first_red_at.values()))
        return ProofResult(
            verdict, outcomes, list(ordered), silent, never_red=never_red, first_reds=first_reds
        )

    def _mind_references(
        self, trial: Trial, case: str, artifact: Artifact, anchored: set[tuple[str, str]]
    ) -> None:
        """A difference from a reference counts if it is the artifact's own, or an accepted one matches it."""
        root = self._corpus.root
        for reference in trial["references"]:
            pin = artifact.pin_for(reference, root)
            if artifact.role == "accepted":
                if not pin or (
                    (root / reference).is_file() and storage.digest(root / reference) == pin.sha256
                ):
                    anchored.add((case, reference))
            elif trial["outcome"] == "red" and not pin and (case, reference) not in anchored:
                trial["outcome"], trial["cause"] = "error", "unpinned"
                trial["message"] = f"differs from {reference or 'the reference'}, which is not pinned"


def _worn_out(gate: ProofRequest[_Case], proved: ProofResult) -> Verdict | None:
    """Reds are tried again. A check that reports each fault only once would pass the candidate's."""
    red_on = {each["name"]: each["red_cases"] for each in proved.outcomes if each["role"] == "rejected"}
    for artifact in proved.first_reds:
        red = red_on[artifact.name]
        heard = [case for case in gate.cases if case.selected or case.id in red]
        cases = [case for case in heard if case.faces(artifact) and case.id not in proved.abstainers]
        again = zip(cases, gate.run(cases, artifact), strict=True)
        if any(case.id in red and trial["outcome"] == "green" for case, trial in again):
            return proof.worn_out(artifact.name)
    return None
