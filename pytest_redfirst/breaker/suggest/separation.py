"""Which checks tell the rejected artifacts from the accepted ones, and which of them does it best.

Checks measure in different units, so each value is counted in the check's own default limit: 1 is at the
limit. The margin is the ratio of the best rejected artifact to the worst accepted one. It is wide when the
fault is gross and when the accepted artifacts are clean of it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...corpus.reading import Corpus
from ...corpus.records import Artifact, Defect
from ...measurement import Measurement
from .proposals import Proposal
from .trials import Trial, try_on

_NARROW = 0.2
"""A gap of less than this share of a limit may only be the noise between two builds."""
_NOISE = 0.25
"""Added to the accepted side of a margin, so that a perfect 0 does not make every fault look gross."""
_MOVED = 0.5
"""A limit that was fitted to the corpus is weaker evidence than a default, so its margin counts for less."""
_ASKED_FOR = 8
"""A build often has several faults, and the gate is to be about the one that was complained of."""
_PLAINLY_RED = 2.0
"""The value of a red that has no size: the check counts faults, or reports no number."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A check that is green on every accepted artifact, and red on `caught`."""

    proposal: Proposal
    trials: Mapping[Artifact, Trial]
    caught: tuple[Artifact, ...]
    bad: float
    good: float
    """The two sides of the gap, in default limits."""
    moved: bool
    """Whether its limit is not the default."""

    @property
    def margin(self) -> float:
        return self.bad / (self.good + _NOISE)

    @property
    def narrow(self) -> bool:
        return self.bad - self.good < _NARROW * max(self.good, 1)


class Separation:
    """Runs every proposal on every live artifact once, and ranks those that separate the corpus."""

    def __init__(self, proposals: Sequence[Proposal], defect: Defect, corpus: Corpus, complaint: str) -> None:
        self.defect, self.corpus = defect, corpus
        self.accepted = defect.live("accepted")
        self.complaint = complaint
        self._tried: list[tuple[Proposal, dict[Artifact, Trial]]] = []
        self._last_resorts = [each for each in proposals if each.last_resort]
        self._try([each for each in proposals if not each.last_resort])

    def _try(self, proposals: Sequence[Proposal]) -> None:
        tried: list[tuple[Proposal, dict[Artifact, Trial]]] = [(each, {}) for each in proposals]
        # One artifact after another, because the checkers keep the last few files decoded.
        for artifact in self.defect.live():
            for proposal, trials in tried:
                trials[artifact] = try_on(proposal, artifact, self.corpus)
        self._tried += tried

    def ranked(self, rejected: Sequence[Artifact]) -> list[Fit]:
        """The checks that catch some of these and can judge the rest, the best first.

        A last resort compares whole builds, which is slow. It is tried only if it could come first.
        """
        fits = [fit for proposal, trials in self._tried for fit in self._fits(proposal, trials, rejected)]
        if self._last_resorts and all(fit.narrow for fit in fits):
            self._try(self._last_resorts)
            self._last_resorts = []
            return self.ranked(rejected)
        return sorted(fits, key=self._merit, reverse=True)

    def cover(self) -> list[Fit]:
        """Checks that, run in this order, catch every rejected artifact. One, where one will do."""
        chosen, left = [], self.defect.live("rejected")
        while left:
            if not (fits := self.ranked(left)):
                return []
            chosen.append(fits[0])
            left = [artifact for artifact in left if artifact not in fits[0].caught]
        return chosen

    def unreadable(self) -> str:
        """Why, if there is an artifact that no check could measure."""
        for artifact in self.defect.live():
            troubles = [trials[artifact].trouble for _, trials in self._tried]
            if troubles and all(troubles):
                return f"No check could measure {artifact.name}. {troubles[0]}"
        return ""

    def crashes(self) -> list[str]:
        """Checks that were left out for a fault of their own."""
        return sorted(
            {trial.trouble for _, trials in self._tried for trial in trials.values() if trial.crashed}
        )[:5]

    def answers(self, fit: Fit) -> bool:
        """Whether the complaint speaks of what this check measures."""
        return bool(fit.proposal.about and re.search(fit.proposal.about, self.complaint, re.IGNORECASE))

    def _merit(self, fit: Fit) -> tuple[float, ...]:
        weight = fit.proposal.weight * (_MOVED if fit.moved else 1) * (_ASKED_FOR if self.answers(fit) else 1)
        return not fit.narrow, not fit.proposal.last_resort, len(fit.caught), fit.margin * weight

    def _fits(
        self, proposal: Proposal, trials: Mapping[Artifact, Trial], rejected: Sequence[Artifact]
    ) -> Iterator[Fit]:
        caught = self._caught(trials, rejected)
        if caught:
            bad = min(_size(trials[each]) for each in caught)
            good = max((_size(trials[each]) for each in self.accepted), default=0)
            yield Fit(proposal, trials, caught, bad, good, moved=False)
        if len(caught) < len(rejected) and proposal.limit and self.accepted:
            yield from self._in_the_gap(proposal, trials, rejected)

    def _caught(self, trials: Mapping[Artifact, Trial], rejected: Sequence[Artifact]) -> tuple[Artifact, ...]:
        if any(trials[each].outcome != "green" for each in self.accepted):
            return ()
        if any(trials[each].outcome == "error" for each in rejected):
            return ()
        return tuple(each for each in rejected if trials[each].outcome == "red")

    def _in_the_gap(
        self, proposal: Proposal, trials: Mapping[Artifact, Trial], rejected: Sequence[Artifact]
    ) -> Iterator[Fit]:
        artifacts = [*self.accepted, *rejected]
        if not all(trials[each].measurements for each in artifacts):
            return
        worst = {each: max(trials[each].measurements, key=_badness) for each in artifacts}
        good = max((worst[each] for each in self.accepted), key=_badness)
        beyond = sorted(
            (worst[each] for each in rejected if _badness(worst[each]) > _badness(good)), key=_badness
        )
        # A limit for all of them, and one for only those that stand well clear, which another check may join.
        clear = [each for each in beyond if _badness(each) - _badness(good) >= _NARROW * abs(each.limit)]
        for bad in dict.fromkeys(beyond[:1] + clear[:1]):
            moved = replace(
                proposal, kwargs={**proposal.kwargs, proposal.limit: between(good.value, bad.value)}
            )
            again = {each: try_on(moved, each, self.corpus) for each in artifacts}
            if caught := self._caught(again, rejected):
                good_side = _in_limits(replace(bad, value=good.value))
                yield Fit(moved, again, caught, _in_limits(bad), good_side, moved=True)


def between(one: float, other: float) -> float:
    """A number with few digits, from the middle of the gap."""
    middle, leeway = (one + other) / 2, abs(other - one) / 6
    short = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((number for number in short if abs(number - middle) <= leeway), middle)


def _badness(measurement: Measurement) -> float:
    return measurement.value if measurement.bound == "at_most" else -measurement.value


def _in_limits(measurement: Measurement) -> float:
    if not measurement.limit or math.isinf(measurement.limit):
        return 0 if measurement.holds else _PLAINLY_RED
    if measurement.bound == "at_least" and measurement.limit > 0:
        return measurement.limit / max(measurement.value, measurement.limit / 10)
    return max(1 + measurement.excess, 0)


def _size(trial: Trial) -> float:
    size = max(map(_in_limits, trial.measurements), default=0)
    return _PLAINLY_RED if trial.outcome == "red" and size <= 1 else size
