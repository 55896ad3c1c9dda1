"""The checks around a candidate's run. They are the same for a marker and for a call of `gate`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ... import content
from ...corpus import storage
from ...corpus.names import suffix_of
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import CannotMeasure, GateError
from ...verdicts import candidate as rules
from ...verdicts import refusals
from ...verdicts.red import at_fault
from ...verdicts.results import Trial, Verdict, findings_of
from .candidates import Candidate
from .prover import ProofRequest, ProofResult, ProvableCase
from .retry import Retry
from .scratch import Scratch


class Judged(NamedTuple):
    """One case of a proven gate, which has just run on its candidate."""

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
    """Makes sure that a green on the candidate, and the reds on the artifacts, came from their content.

    - The candidate must not be a rejected artifact saved again, nor look like one at its place, nor
      lack the letters that a red was about.
    - Each assertion that was red is tried again, once for each gate, on the rejected content saved anew. That
      exposes a gate that knows a hash, a size or a version, and one that reports each fault only once.
    - Artifacts arrive as neutral copies while the candidate runs in place, so a gate could tell them apart by
      name. Where no accepted artifact rules that out, a copy of the passing candidate must pass too.
    """

    def __init__(self, corpus: Corpus, scratch: Scratch) -> None:
        self._corpus, self._scratch = corpus, scratch
        self._retried: dict[str, int | None] = {}
        """For each gate whose reds were tried again, the hash of the candidate that was known by then."""
        self._retried_after: set[str] = set()
        self._passed_a_copy: set[tuple[str, str]] = set()
        self._verdicts: dict[str, Verdict] = {}
        """By a gate's key, what was found against it. That holds for its later tests too."""

    def not_the_product(self, candidate: Candidate | None, proof: ProofResult) -> Verdict | None:
        """This goes ahead of any other verdict, since no advice helps a gate on the wrong file."""
        if not (candidate and candidate.path and proof.outcomes):
            return None
        names = {name for outcome in proof.outcomes for name in outcome["references"] if name}
        references = [(self._corpus.root / name).resolve() for name in names]
        return rules.not_the_product(candidate.path.resolve(), self._corpus.folder.resolve(), references)

    def before(
        self, request: ProofRequest[Any], proof: ProofResult, today: content.Content | None
    ) -> Verdict | None:
        """Try the reds again. `today` is the candidate, if it can be had before the test runs."""
        if proof.verdict.proof == "proven" and request.faces == "files" and request.key not in self._retried:
            self._retried[request.key] = hash(today.data) if today else None
            try:
                retry = Retry(request, proof, self._scratch)
                verdict = retry.of_the_rejected(today, anew=not self._is_about_bytes(request))
            except GateError as error:
                verdict = refusals.broken(str(error))
            if verdict:
                self._verdicts[request.key] = verdict
        return self._verdicts.get(request.key)

    def objection(self, judged: Judged) -> Objection:
        candidate, is_about_bytes = judged.candidate, self._is_about_bytes(judged.request)
        today = None if is_about_bytes or not judged.has_passed else candidate.read()
        if (fault := self._fault(judged, candidate, today, is_about_bytes)) or not judged.has_passed:
            return Objection(fault)
        try:
            verdict = self._on_a_copy(judged, candidate) or (
                self._retry_after(judged, today) if today else None
            )
        except GateError as error:
            return Objection(str(error))
        if verdict:
            self._verdicts[judged.request.key] = verdict
        return Objection(verdict=verdict)

    def _is_about_bytes(self, request: ProofRequest[Any]) -> bool:
        return self._corpus.defect(request.options.defect).about == "bytes"

    def _retry_after(self, judged: Judged, today: content.Content) -> Verdict | None:
        request = judged.request
        # The tests of a class may hand their work on, so no trial may come between them.
        is_midway = (
            request.options.together and judged.case is not [c for c in request.cases if c.selected][-1]
        )
        retry = Retry(request, judged.proof, self._scratch)
        if is_midway or request.key in self._retried_after or not retry.is_in_doubt(today):
            return None
        self._retried_after.add(request.key)
        was_known = self._retried.get(request.key) == hash(today.data)
        return (None if was_known else retry.of_the_rejected(today)) or retry.of_the_candidate(today)

    def _fault(
        self, judged: Judged, candidate: Candidate, today: content.Content | None, is_about_bytes: bool
    ) -> str:
        rejected = {each.name: each for each in judged.proof.faced if each.role == "rejected"}
        for artifact in rejected.values():
            if artifact.sha256 == candidate.sha256:
                return rules.same_as_rejected(artifact, has_its_bytes=True)
        if not judged.has_passed:
            return ""
        folder = candidate.copy if candidate.is_folder and not is_about_bytes else None
        for artifact in rejected.values():
            if (today and today == content.of(artifact.path)) or (
                folder and content.same(folder, artifact.path)
            ):
                return rules.same_as_rejected(artifact, has_its_bytes=False)
        if today and today.kind == "fonts" and (fault := _lost_letters(today.data, rejected, judged.proof)):
            return fault
        return self._relapse(judged, rejected, today) if today else ""

    def _relapse(self, judged: Judged, rejected: Mapping[str, Artifact], today: content.Content) -> str:
        """A reference that was replaced by hand has not had the look that `approve` takes at a new one."""
        root, defect = self._corpus.root, self._corpus.defect(judged.request.options.defect)
        approved = {each.sha256 for decision in defect.decisions for each in decision.references}
        for result in judged.proof.outcomes:
            for name in filter(None, result["references"]):
                artifact = rejected.get(result["name"]) if result["role"] == "rejected" else None
                pin = artifact and artifact.pin_for(name, root)
                if (
                    artifact
                    and pin
                    and (root / name).is_file()
                    and storage.digest(root / name) not in {pin.sha256, *approved}
                ):
                    from ...content.likeness import shows_the_fault

                    file = self._scratch.copy(today.data, suffix_of(judged.candidate.name))
                    if shows_the_fault(
                        file, artifact.path, pin.path, at_fault(artifact, findings_of(result))
                    ):
                        return rules.relapse(artifact, name)
        return ""

    def _on_a_copy(self, judged: Judged, candidate: Candidate) -> Verdict | None:
        request, proof, passed = judged[:3]
        if not request.options.load and (verdict := rules.other_kind(candidate.is_folder, proof.faced)):
            return verdict
        if proof.has_accepted(passed) or candidate.copy is None:
            return None
        reds = (each["red_cases"] for each in proof.outcomes)
        lenders = {cases[0] for cases in reds if cases and passed.id not in cases and candidate.path}
        for case in [passed, *(case for case in request.cases if case.id in lenders)]:
            if (request.key, case.id) in self._passed_a_copy or proof.has_accepted(case):
                continue
            [trial] = request.run([case], None, candidate.copy)
            if trial["outcome"] == "green" or trial["cause"] == "untaken":
                self._passed_a_copy.add((request.key, case.id))
            elif candidate.path is None:
                if trial["outcome"] == "red":
                    return refusals.unfaithful_load("The candidate fails when it comes through load=.")
            elif case is passed:
                return refusals.keyed_on_place(trial)
            elif verdict := judged.other_case_fails(case, trial):
                return verdict
        return None


def _lost_letters(font: bytes, rejected: Mapping[str, Artifact], proof: ProofResult) -> str:
    from ...content.fonts import drawn

    for result in proof.outcomes:
        artifact = rejected.get(result["name"])
        if artifact and (chars := rules.red_about(artifact, result)):
            with suppress(CannotMeasure):
                missing = "".join(set(chars) - drawn(font, chars))
                if missing and (gone := drawn(artifact.path.read_bytes(), missing)):
                    return rules.lacks(gone, artifact)
    return ""
