"""What a gate's run on the hidden corpus amounts to. Only counts come out of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..corpus.records import Artifact
from .results import ArtifactResult, HiddenCounts, Verdict

DAMAGED = "The hidden corpus is damaged. To see how, run on it as the corpus: -o redfirst_corpus=DIR"
UNPINNED = (
    "The hidden examples have no reference of their own, and today's is of another design, so any of them "
    "would differ from it."
)


class Tally(NamedTuple):
    """One gate's results on the hidden artifacts, with nothing that would name one."""

    counts: HiddenCounts
    errors: int
    unpinned: bool
    right: list[str]
    """Numbers for the artifacts that were judged rightly, so that those of several gates can be added up."""

    @classmethod
    def of(cls, artifacts: Sequence[Artifact], outcomes: Sequence[ArtifactResult], faces: str) -> Tally:
        numbers = {(artifact.role, artifact.name): number for number, artifact in enumerate(artifacts)}
        pairs = [(each["role"], each["outcome"]) for each in outcomes]
        counts: HiddenCounts = {
            "rejected": sum(role == "rejected" for role, _ in pairs),
            "caught": pairs.count(("rejected", "red")),
            "accepted": sum(role == "accepted" for role, _ in pairs),
            "passed": pairs.count(("accepted", "green")),
        }
        right = [
            f"{each['role']} {faces} {numbers[each['role'], each['name']]}"
            for each, pair in zip(outcomes, pairs, strict=True)
            if pair in (("rejected", "red"), ("accepted", "green"))
        ]
        unpinned = any(each["cause"] == "unpinned" for each in outcomes)
        return cls(counts, sum(outcome == "error" for _, outcome in pairs), unpinned, right)

    def verdict(self) -> Verdict:
        counts = self.counts
        advice = "Make the check see the defect itself, and not only the examples that are on record."
        if self.unpinned:
            return Verdict(
                "broken", UNPINNED, "Whoever keeps them pins a reference of their design with them."
            )
        if self.errors:
            total = counts["rejected"] + counts["accepted"]
            return Verdict(
                "broken", f"The gate ends in an error on {self.errors} of {total} hidden artifacts.", advice
            )
        if wrong := counts["accepted"] - counts["passed"]:
            message = f"The gate fails on {wrong} of {counts['accepted']} hidden accepted artifacts."
            return Verdict("too-strict", message, advice)
        if wrong := counts["rejected"] - counts["caught"]:
            return Verdict(
                "blind", f"The gate passes {wrong} of {counts['rejected']} hidden rejected artifacts.", advice
            )
        return Verdict("proven")
