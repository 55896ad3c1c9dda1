"""Which checks tell the rejected artifacts from the accepted ones, and which of them does it best.

Checks measure in different units, so each value is counted in the check's own default limit: 1 is at the
limit. The margin is the ratio of the best rejected artifact to the worst accepted one. It is wide when the
fault is gross and when the accepted artifacts are clean of it.

Two builds differ in many ways, so separating them is not enough. `relevance` says which reds are about the
complaint, and only those count.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...corpus.reading import Corpus
from ...corpus.records import Artifact, Defect
from ...measurement import Measurement
from .proposals import Proposal
from .relevance import is_about_the_complaint, is_named
from .trials import Observation, try_on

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


class Detection(NamedTuple):
    """A check that failed on an artifact, and what it said."""

    proposal: Proposal
    artifact: Artifact
    seen: Observation


@dataclass(frozen=True, eq=False)
class Fit:
    """A check that is green on every accepted artifact, and red on `caught`."""

    proposal: Proposal
    trials: Mapping[Artifact, Observation]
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
    def evidence(self) -> str:
        return self.trials[self.caught[0]].evidence

    @property
    def snapshot(self) -> bool:
        """Whether it fails on any change from another file, and so names no fault."""
        return self.proposal.last_resort or any(each.compares for each in self.trials.values())

    @property
    def narrow(self) -> bool:
        return self.bad - self.good < _NARROW * max(self.good, 1)


class Separation:
    """Runs every proposal on every live artifact once, and ranks those that separate the corpus."""

    def __init__(self, proposals: Sequence[Proposal], defect: Defect, corpus: Corpus, complaint: str) -> None:
        self.defect, self.corpus = defect, corpus
        self.accepted = defect.live("accepted")
        self.complaint = complaint
        self._tried: list[tuple[Proposal, dict[Artifact, Observation]]] = []
        self._ranked: dict[object, list[Fit]] = {}
        self._last_resorts = [each for each in proposals if each.last_resort]
        self._try([each for each in proposals if not each.last_resort])

    def _try(self, proposals: Sequence[Proposal]) -> None:
        tried: list[tuple[Proposal, dict[Artifact, Observation]]] = [(each, {}) for each in proposals]
        # One artifact after another, because the checkers keep the last few files decoded.
        for artifact in self.defect.live():
            for proposal, trials in tried:
                trials[artifact] = try_on(proposal, artifact, self.corpus)
        self._tried += tried

    def ranked(self, rejected: Sequence[Artifact]) -> list[Fit]:
        """The checks that catch some of these for the complaint's reason and can judge the rest, best first.

        A last resort compares whole builds, which is slow. It is tried only if it could come first.
        """
        fits = [
            fit
            for fit in self._all_fits(rejected)
            if all(self.is_relevant(fit.proposal, fit.trials[each]) for each in fit.caught)
        ]
        if self._last_resorts and all(fit.narrow for fit in fits):
            self._try(self._last_resorts)
            self._last_resorts = []
            return self.ranked(rejected)
        return fits

    def unrelated(self) -> list[Detection]:
        """What the checks find only in the rejected, with nothing to tie it to the complaint."""
        rejected = self.defect.live("rejected")
        unnamed = [
            Detection(fit.proposal, each, fit.trials[each])
            for fit in self._all_fits(rejected)
            for each in fit.caught
            if not self.is_relevant(fit.proposal, fit.trials[each])
        ]
        elsewhere = [
            Detection(proposal, each, trials[each])
            for proposal, trials in self._tried
            if all(trials[each].outcome == "green" for each in self.accepted)
            for each in rejected
            if trials[each].outcome == "error" and trials[each].findings
        ]
        return unnamed + elsewhere

    def shared_faults(self) -> list[Detection]:
        """Where a check that finds the complaint in a rejected artifact finds it in an accepted one too."""

        def finds_it(proposal: Proposal, seen: Observation) -> bool:
            return seen.outcome == "red" and not seen.compares and self.is_relevant(proposal, seen)

        return [
            Detection(proposal, artifact, trials[artifact])
            for proposal, trials in self._tried
            if any(finds_it(proposal, trials[each]) for each in self.defect.live("rejected"))
            for artifact in self.accepted
            if finds_it(proposal, trials[artifact])
        ]

    def is_relevant(self, proposal: Proposal, red: Observation) -> bool:
        return is_about_the_complaint(proposal, red, self.defect, self.complaint)

    def _all_fits(self, rejected: Sequence[Artifact]) -> list[Fit]:
        key = (len(self._tried), *rejected)
        if key not in self._ranked:
            fits = [fit for proposal, trials in self._tried for fit in self._fits(proposal, trials, rejected)]
            self._ranked[key] = sorted(fits, key=self._merit, reverse=True)
        return self._ranked[key]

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
            own = [trials[artifact] for _, trials in self._tried]
            if own and all(each.outcome == "error" and not each.findings for each in own):
                return f"No check could measure {artifact.name}. {own[0].message}"
        return ""

    def crashes(self) -> list[str]:
        """Checks that were left out for a fault of their own."""
        crashes = {
            f"{proposal.name} crashed: {trial.message}"
            for proposal, trials in self._tried
            for trial in trials.values()
            if trial.crashed
        }
        return sorted(crashes)[:5]

    def names(self, proposal: Proposal) -> bool:
        return is_named(proposal.about, self.complaint)

    def accepted_differ(self) -> bool:
        """Whether one accepted artifact fails a comparison with another."""
        own = (trials[each] for _, trials in self._tried for each in self.accepted)
        return any(each.compares and each.outcome == "red" for each in own)

    def _merit(self, fit: Fit) -> tuple[float, ...]:
        weight = (
            fit.proposal.weight
            * (_MOVED if fit.moved else 1)
            * (_ASKED_FOR if self.names(fit.proposal) else 1)
        )
        return not fit.narrow, not fit.snapshot, len(fit.caught), fit.margin * weight

    def _fits(
        self, proposal: Proposal, trials: Mapping[Artifact, Observation], rejected: Sequence[Artifact]
    ) -> Iterator[Fit]:
        caught = self._caught(trials, rejected)
        if caught:
            bad = min(_size(trials[each]) for each in caught)
            good = max((_size(trials[each]) for each in self.accepted), default=0)
            yield Fit(proposal, trials, caught, bad, good, moved=False)
        if len(caught) < len(rejected) and proposal.limit and self.accepted:
            yield from self._in_the_gap(proposal, trials, rejected)

    def _caught(
        self, trials: Mapping[Artifact, Observation], rejected: Sequence[Artifact]
    ) -> tuple[Artifact, ...]:
        if any(trials[each].outcome != "green" for each in self.accepted):
            return ()
        if any(trials[each].outcome == "error" for each in rejected):
            return ()
        return tuple(each for each in rejected if trials[each].outcome == "red")

    def _in_the_gap(
        self, proposal: Proposal, trials: Mapping[Artifact, Observation], rejected: Sequence[Artifact]
    ) -> Iterator[Fit]:
        artifacts = [*self.accepted, *rejected]
        if not all(trials[each].measurements for each in artifacts):
            return
        # A comparison that is widened until two good files pass is blind to what differs between them.
        if any(trials[each].compares and trials[each].outcome != "green" for each in self.accepted):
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


def _size(trial: Observation) -> float:
    size = max(map(_in_limits, trial.measurements), default=0)
    return _PLAINLY_RED if trial.outcome == "red" and size <= 1 else size
