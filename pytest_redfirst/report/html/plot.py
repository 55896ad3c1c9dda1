"""A gate's values against its limit, in a lane each for rejected, accepted and candidate.

A checker may take many measures. Only those that decided something get a plot; if there are too many of
them, they share one. Values with different limits are each shown by how far they are from their own.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...measurement import Measurement, quantity
from ...text import clipped
from ...verdicts.results import closest
from ..wording import margin
from .entries import ROLES, Observation, Role

THIN = 0.1
"""A margin under this share of the limit is pointed out."""
_MEASURES = 3
_LINEAR_REACH = 12
"""Past this many times the limit, a linear axis would hide what happens near it."""
_PADDING = 4
_TICK_ROOM = 24


class Dot(NamedTuple):
    """One value on the axis."""

    at: float
    """Per cent of the axis."""
    holds: bool
    title: str


class Lane(NamedTuple):
    """The values of one role."""

    role: Role
    total: int
    dots: list[Dot]
    worst: str
    """The value that leaves the least room."""
    margin: str
    thin: bool
    wrong: bool


class Plot(NamedTuple):
    """One measure of a gate, laid out against its limit."""

    name: str
    rule: str
    limit_at: float
    fails_above: bool
    compressed: bool
    ticks: list[tuple[float, str]]
    lanes: list[Lane]


class _Point(NamedTuple):
    """A measurement, and the number at which it is plotted."""

    observation: Observation
    measured: Measurement
    value: float


def plots(observations: Sequence[Observation]) -> list[Plot]:
    runs = [(each, taken) for each in observations if (taken := _measurements(each))]
    deciding = [(each, next(iter(taken.values()))) for each, taken in runs]
    telling = [each for seen, each in deciding if seen.wrong or not each.holds or _is_near(each)]
    measures = list(Counter(map(_measure, telling)) or Counter(_measure(each) for _, each in deciding))
    if len(measures) > _MEASURES or any(taken.keys().isdisjoint(measures) for _, taken in runs):
        measures = list(dict.fromkeys(_measure(each) for _, each in deciding))
    if len(measures) > _MEASURES:
        return [_plot("the deciding measure", deciding)]
    return [
        _plot(
            measure.name,
            [
                (each, taken[measure])
                for (each, taken), (_, decided) in zip(runs, deciding, strict=True)
                # What failed on another measure would look here as if it had passed.
                if measure in taken and taken[measure].holds == decided.holds
            ],
        )
        for measure in measures
    ]


def is_thin(observations: Sequence[Observation]) -> bool:
    """Whether some result was right only narrowly."""
    deciding = (closest(each.observed["measurements"]) for each in observations if not each.wrong)
    return any(each and _is_near(each) for each in deciding)


def _is_near(measurement: Measurement) -> bool:
    return bool(measurement.limit) and abs(measurement.excess) < THIN


def _measure(measurement: Measurement) -> Measurement:
    """The limit is no part of it, since a checker may fit one to each artifact."""
    return replace(measurement, value=0, limit=0)


def _measurements(observation: Observation) -> dict[Measurement, Measurement]:
    """The worst value of each measure, the deciding one first."""
    every = [
        Measurement(**each) for each in observation.observed["measurements"] if math.isfinite(each["limit"])
    ]
    worst: dict[Measurement, Measurement] = {}
    for each in sorted(every, key=lambda each: (each.holds, -each.excess)):
        worst.setdefault(_measure(each), each)
    return worst


def _plot(name: str, taken: list[tuple[Observation, Measurement]]) -> Plot:
    measure, *others = {replace(measured, value=0) for _, measured in taken}
    is_relative = bool(others)
    if is_relative:
        measure = Measurement(f"{name}, against its own limit", 0, 1, unit="%")
    points = [_Point(seen, each, each.excess + 1 if is_relative else each.value) for seen, each in taken]
    limit, above = measure.limit, measure.bound == "at_most"
    values = [limit, *(point.value for point in points if math.isfinite(point.value))]
    if limit > 0 if above else limit < 0:
        values.append(0)
    low, high = min(values), max(values)
    compressed = bool(limit) and max(high, -low) > _LINEAR_REACH * abs(limit)
    place = _axis(low, high, limit, compressed)
    ends = [end for end in (low, high) if abs(place(end) - place(limit)) > _TICK_ROOM]
    lanes = {role: [point for point in points if point.observation.role == role] for role in ROLES}
    return Plot(
        name=clipped(measure.name, 120),
        rule=f"{measure.bound.replace('_', ' ')} {clipped(quantity(limit, measure.unit, 4), 40)}",
        limit_at=place(limit),
        fails_above=above,
        compressed=compressed,
        ticks=[(place(end), clipped(quantity(end, _short(measure.unit)), 20)) for end in ends],
        lanes=[_lane(role, own, place, is_relative) for role, own in lanes.items() if own],
    )


def _short(unit: str) -> str:
    return unit.partition(" ")[0]


def _axis(low: float, high: float, limit: float, compressed: bool) -> Callable[[float], float]:
    def scaled(value: float) -> float:
        return math.asinh(max(-1e300, min(value / abs(limit), 1e300))) if compressed else value / 4

    start, middle, end = scaled(low), scaled(limit), scaled(high)
    # Both sides of the limit stay in view, even if one of them is empty.
    side = (end - start) / 8 or 1
    start, end = min(start, middle - side), max(end, middle + side)

    def place(value: float) -> float:
        if not math.isfinite(value):
            return 100 if value > 0 else 0
        share = (scaled(value) - start) / (end - start) if end > start else 0.5
        return round(2 * (_PADDING + share * (100 - 2 * _PADDING))) / 2

    return place


def _lane(role: Role, points: list[_Point], place: Callable[[float], float], is_relative: bool) -> Lane:
    points = sorted(points, key=lambda point: point.measured.excess, reverse=role != "rejected")
    spots: dict[tuple[float, bool], list[_Point]] = {}
    for point in points:
        spots.setdefault((place(point.value), point.measured.holds), []).append(point)
    dots = [
        Dot(
            at,
            holds,
            clipped(f"{first.observation.name}: {first.measured}", 200)
            + (f", and {len(rest)} more" if rest else ""),
        )
        for (at, holds), (first, *rest) in reversed(spots.items())
    ]
    worst = points[0].measured
    value = str(worst) if is_relative else quantity(worst.value, _short(worst.unit))
    wrong = worst.holds == (role == "rejected")
    return Lane(
        role,
        len(points),
        dots,
        clipped(value, 120),
        margin(worst) if worst.limit and worst.value else "",
        _is_near(worst) and not wrong,
        wrong,
    )
