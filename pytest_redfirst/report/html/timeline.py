"""Replays as bars, one under the other, so that the day on which a rule gives way is seen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...measurement import Span
from .entries import Observation

_STRETCHES = 200
_BARS_OF_A_ROLE = 14


class Replay(NamedTuple):
    """One run of a replay, laid out as a bar."""

    observation: Observation
    spans: list[Span]
    steps: int
    faults: list[tuple[float, float]]
    """Where the decision was not the expected one: left and width, in per cent."""
    first_fault: Span | None

    @property
    def period(self) -> tuple[str, str]:
        return self.spans[0].start, self.spans[-1].end


def replays(observations: Sequence[Observation]) -> list[Replay]:
    by_role: dict[str, list[Observation]] = {}
    for each in observations:
        if each.observed["timeline"]:
            by_role.setdefault(each.role, []).append(each)
    return [_replay(each) for own in by_role.values() for each in own[:_BARS_OF_A_ROLE]]


def _replay(observation: Observation) -> Replay:
    spans = [Span(**each) for each in observation.observed["timeline"]]
    steps, done = sum(span.steps for span in spans), 0
    faults: list[list[int]] = []
    for span in spans:
        start, done = done, done + span.steps
        if span.holds:
            continue
        if faults and start - faults[-1][1] <= steps // _STRETCHES:
            faults[-1][1] = done
        else:
            faults.append([start, done])
    bars = [(round(100 * start / steps, 2), round(100 * (end - start) / steps, 2)) for start, end in faults]
    return Replay(observation, spans, steps, bars, next((span for span in spans if not span.holds), None))
