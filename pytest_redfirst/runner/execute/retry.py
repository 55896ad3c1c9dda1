"""Trying each red a second time, on the same content in other bytes."""

from __future__ import annotations

from typing import Any

from ... import content
from ...content import Content
from ...corpus.names import suffix_of
from ...corpus.records import Artifact
from ...verdicts import refusals
from ...verdicts.candidate import may_know_the_candidate
from ...verdicts.results import Trial, Verdict
from .prover import ProofRequest, ProofResult
from .scratch import Scratch


class Retry:
    """Gives each assertion that was red one of its rejected artifacts again, saved anew.

    The new file has the candidate's metadata and, where it can grow to that, the candidate's size. If the
    gate passes it, the stored file is tried too, to tell a gate that knows a file from one that remembers
    what it has reported. A file cannot be made smaller, so a size is also tried the other way round.
    """

    def __init__(self, request: ProofRequest[Any], proof: ProofResult, scratch: Scratch) -> None:
        self._request, self._proof, self._scratch = request, proof, scratch
        self._red = {each["name"]: each["red_cases"] for each in proof.outcomes if each["role"] == "rejected"}
        self._firsts = dict(proof.first_reds.values())

    def of_the_rejected(self, today: Content | None, *, anew: bool = True) -> Verdict | None:
        """Without `anew` the defect is about bytes, and only the stored files are tried."""
        for artifact in self._firsts:
            stored = content.of(artifact.path) if anew else None
            forms = stored.saved_anew(today.data if today else b"") if stored else []
            # A sound check of lines may stumble on some of the forms of a text, but not on all.
            enough = all if stored and stored.kind == "texts" else any
            is_passed = bool(forms) and enough(self._is_green(artifact, form) for form in forms)
            if (is_passed or not forms) and self._is_green(artifact, None):
                return refusals.red_only_once(artifact.name)
            if is_passed:
                return refusals.knows_the_file(f"passes {artifact.name} once that is saved anew")
        return None

    def is_in_doubt(self, today: Content) -> bool:
        """A text is spared: comparing one with a literal is as exact as a hash, and is usual."""
        return today.kind not in ("", "texts") and any(map(may_know_the_candidate, self._firsts.values()))

    def of_the_candidate(self, today: Content) -> Verdict | None:
        """One that has passed must not fail the assertion that was red once it has the artifact's size."""
        for artifact, first in self._firsts.items():
            if may_know_the_candidate(first) and (data := today.padded(artifact.path.stat().st_size)):
                for trial in self._trials(artifact, data, is_candidate=True):
                    if trial["outcome"] == "red" and trial["site"] == first["site"]:
                        return refusals.knows_the_file("fails the candidate once that is saved anew")
        return None

    def _is_green(self, artifact: Artifact, data: bytes | None) -> bool:
        return any(trial["outcome"] == "green" for trial in self._trials(artifact, data))

    def _trials(self, artifact: Artifact, data: bytes | None, *, is_candidate: bool = False) -> list[Trial]:
        """Of the cases that were red on the artifact. The others run too, as they may prepare for those."""
        red = self._red.get(artifact.name, [])
        cases = [
            case
            for case in self._request.cases
            if (case.selected or case.id in red)
            and case.faces(artifact)
            and case.id not in self._proof.abstainers
        ]
        file = None if data is None else self._scratch.copy(data, suffix_of(artifact.name).lower())
        trials = self._request.run(cases, None if is_candidate else artifact, file)
        if file:
            self._scratch.discard(file)
        return [trial for case, trial in zip(cases, trials, strict=True) if case.id in red]
