"""Putting a gate through its corpus: accepted artifacts first, then rejected ones, then the hidden corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar

import pytest

from ...corpus.location import locate
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import CorpusError, RedfirstError
from ...progress import Progress
from ...verdicts import hidden, proof, refusals
from ...verdicts.references import Vouching
from ...verdicts.results import ArtifactResult, Trial, Verdict
from ..collect.options import Options
from .silence import silenced


class ProvableCase(Protocol):
    """What a proof needs to know of one case of a gate."""

    @property
    def id(self) -> str: ...
    @property
    def selected(self) -> bool: ...
    def faces(self, artifact: Artifact) -> bool: ...


_Case = TypeVar("_Case", bound=ProvableCase)


@dataclass(frozen=True, eq=False)
class ProofRequest(Generic[_Case]):
    """A gate as a proof sees it, whether it is a marker or a call of `gate`."""

    id: str
    key: str
    options: Options
    faces: Literal["files", "code"]
    cases: Sequence[_Case]
    siblings: Callable[[], Iterable[ProvableCase]]
    """Gives the cases of the same marker or call, whatever their candidate."""
    run: Callable[[Sequence[_Case], Artifact | None, Path | None], list[Trial]]
    """Runs cases on an artifact. A path takes the place of the artifact's own file, or stands alone."""
    candidate: str | None = None
    """The marker's `candidate=`."""
    is_call: bool = False

    def recorded(self, corpus: Corpus) -> list[Artifact]:
        """The live artifacts of the gate's kind, accepted ones first."""
        defect = corpus.find(self.options.defect)
        if defect is None:
            return []
        if defect.damage:
            raise CorpusError(defect.damage)
        live = defect.live("accepted") + defect.live("rejected")
        return [artifact for artifact in live if bool(artifact.code) == (self.faces == "code")]


@dataclass(frozen=True)
class ProofResult:
    """What a gate did on its recorded artifacts. Under `skipped` nothing is claimed, and the test runs."""

    verdict: Verdict
    outcomes: list[ArtifactResult] = field(default_factory=list)
    faced: list[Artifact] = field(default_factory=list)
    abstainers: set[str] = field(default_factory=set)
    ordinary: set[str] = field(default_factory=set)
    """The cases that `only=` leaves with no rejected artifact."""
    never_red: list[str] = field(default_factory=list)
    hidden: hidden.Tally | None = None
    first_reds: dict[int, tuple[Artifact, Trial]] = field(default_factory=dict)
    """For the site of each assertion that was red, the first artifact that made it so, and that trial."""

    def has_accepted(self, case: ProvableCase) -> bool:
        return any(artifact.role == "accepted" and case.faces(artifact) for artifact in self.faced)


class ProofStrategy(Protocol):
    """What the engine does with each gate before its candidate. A run against the base brings its own."""

    failure_ends_test: bool
    """Whether a call of `gate` that fails raises, so that the later calls of its test are not made."""

    def prove(self, request: ProofRequest[Any], running: pytest.Item) -> ProofResult: ...


class Prover:
    """The usual strategy. It decides which trials to run, and `verdicts.proof` says what they amount to.

    The selected cases face every artifact. A case that was deselected is *borrowed* only for a rejected
    artifact that no selected case catches, and only after it has passed the accepted ones. So no selection
    fails a sound gate, and none makes a weak one pass.
    """

    failure_ends_test = True

    def __init__(self, config: pytest.Config, corpus: Corpus, hidden_folder: Path | None) -> None:
        self._config = config
        self._corpus = corpus
        self._hidden = hidden_folder and Corpus(hidden_folder, corpus.root)

    def prove(self, request: ProofRequest[_Case], running: pytest.Item) -> ProofResult:
        try:
            return self._prove(request, running)
        except RedfirstError as error:
            return ProofResult(refusals.broken(str(error)))

    def _prove(self, request: ProofRequest[_Case], running: pytest.Item) -> ProofResult:
        recorded = request.recorded(self._corpus)
        rejected = [artifact for artifact in recorded if artifact.role == "rejected"]
        ordinary = {case.id for case in request.cases if not any(map(case.faces, rejected))}
        cases = [case for case in request.cases if case.id not in ordinary]
        if not (cases or any(case.faces(artifact) for case in request.siblings() for artifact in rejected)):
            return ProofResult(self._empty(request))
        if not cases:
            return ProofResult(Verdict("skipped"), ordinary=ordinary)
        recorded = [artifact for artifact in recorded if any(case.faces(artifact) for case in cases)]
        # Code is run in batches, which show their own progress.
        progress = Progress(self._config, request.id, len(recorded)) if request.faces == "files" else None
        vouching = Vouching(self._corpus.defect(request.options.defect), self._corpus.root)
        result = replace(_face(request, cases, recorded, vouching, progress), ordinary=ordinary)
        if not self._hidden or result.verdict.proof != "proven":
            return result
        try:
            secret = request.recorded(self._hidden)
        except CorpusError:
            return replace(result, verdict=Verdict("broken", hidden.DAMAGED, "Mend it where it is kept."))
        with silenced(running):
            outcomes = _face(request, cases, secret, vouching, None).outcomes
        tally = hidden.Tally.of(secret, outcomes, request.faces)
        return replace(result, hidden=tally, verdict=tally.verdict())

    def _empty(self, request: ProofRequest[_Case]) -> Verdict:
        corpus, name = self._corpus, request.options.defect
        defect = corpus.find(name)
        live = defect.live("rejected") if defect else []
        empty = refusals.empty(
            name, corpus.names(), live, request.faces, request.options.only, is_call=request.is_call
        )
        if corpus.folder.exists():
            return empty
        nowhere = f"There is no corpus at {corpus.folder}. pytest's rootdir decides where it is."
        advice = empty.advice
        root, folder = locate(corpus.root)
        if folder.exists() and root != corpus.root:
            advice = f"Put an empty pytest.ini in {root}, or run pytest there."
        return Verdict("empty", f"{empty.message} {nowhere}", advice)


def _face(
    request: ProofRequest[_Case],
    cases: Sequence[_Case],
    artifacts: list[Artifact],
    vouching: Vouching,
    progress: Progress | None,
) -> ProofResult:
    trials: dict[Artifact, dict[str, Trial]] = {}
    first_reds: dict[int, tuple[Artifact, Trial]] = {}

    def run(group: Sequence[_Case], artifact: Artifact) -> bool:
        """True if all of them did as the artifact's role demands."""
        facing = [case for case in group if case.faces(artifact)]
        for case, trial in zip(facing, request.run(facing, artifact, None) if facing else (), strict=True):
            trial = vouching.judged(trial, case.id, artifact) if trial["references"] else trial
            if trial["outcome"] == "red" and artifact.role == "rejected":
                first_reds.setdefault(trial["site"], (artifact, trial))
            trials.setdefault(artifact, {})[case.id] = trial
        wanted = "green" if artifact.role == "accepted" else "red"
        return all(trials[artifact][case.id]["outcome"] == wanted for case in facing)

    selected = [case for case in cases if case.selected]
    for artifact in artifacts:
        run(selected, artifact)
        if progress:
            progress.step()

    def is_uncaught(artifact: Artifact) -> bool:
        return artifact.role == "rejected" and not proof.is_caught(trials.get(artifact, {}).values())

    spare = [case for case in cases if not case.selected]
    accepted = [artifact for artifact in artifacts if artifact.role == "accepted"]
    left_unfaced: set[Artifact] = set()
    for case in spare:
        uncaught = [each for each in artifacts if is_uncaught(each) and case.faces(each)]
        if uncaught and all(run([case], artifact) for artifact in accepted):
            for artifact in uncaught:
                run([case], artifact)
        else:
            left_unfaced |= {each for each in uncaught if each not in trials}
    ordered = {artifact: trials[artifact] for artifact in artifacts if artifact in trials}
    outcomes = proof.results(ordered, {case.id for case in spare})
    silent = proof.abstainers(ordered)
    red = {case for outcome in outcomes for case in outcome["red_cases"]}
    verdict = proof.verdict(request.options.defect, outcomes, request.faces)
    if verdict.proof == "proven" and any(map(is_uncaught, left_unfaced)):
        verdict = Verdict("too-strict", "A deselected case fails on an accepted artifact.", "Run all cases.")
    never_red = [case.id for case in selected if case.id not in red | silent] if len(cases) > 1 else []
    return ProofResult(verdict, outcomes, list(ordered), silent, never_red=never_red, first_reds=first_reds)
