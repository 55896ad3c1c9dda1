"""From deviations to a verdict, in the same way for every checker.

A checker says only how far each thing is off, and on which rule. Limits are applied here, so every finding
has a measurement behind it, and `tolerance=T` is green exactly when no measurement's value is above T.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, ParamSpec, TypedDict

from ..errors import CannotMeasure
from ..measurement import Finding, Measurement, judge, quantity
from .charsets import Chars, as_set, spelt, unique
from .opentype.font import Features, Location, load
from .opentype.fontfile import Source
from .opentype.instance import Instance

if TYPE_CHECKING:
    from PIL.Image import Image

_Subject = ParamSpec("_Subject")

_NOISE = 9
"""Decimals kept of a deviation, so that arithmetic cannot fail a tolerance of 0."""


class InstanceOptions(TypedDict, total=False):
    """Which glyphs of the file are meant."""

    location: Location | None
    features: Features | None
    language: str | None
    face: int | None


class Options(InstanceOptions, total=False):
    """The options that every checker takes."""

    ignore: Chars


def split(options: Options) -> tuple[Chars, InstanceOptions]:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"This checker has no option {', '.join(sorted(unknown))}.")
    choice = options.copy()
    return choice.pop("ignore", ""), choice


@dataclass(frozen=True, slots=True)
class Rule:
    """Something that is measured, with the default limit and the word for a fault on either side."""

    name: str
    unit: str
    over: tuple[float, str]
    under: tuple[float, str] = (math.inf, "")

    def side(self, amount: float) -> tuple[float, str]:
        return self.under if amount < 0 else self.over

    def at(self, tolerance: float) -> Rule:
        return Rule(self.name, self.unit, (tolerance, self.over[1]), (tolerance, self.under[1]))


class Deviation(NamedTuple):
    """How far some characters are from what is expected of them, on one rule."""

    rule: Rule
    amount: float
    chars: str
    detail: str
    """What was compared with what, in font units."""
    subject: str = ""
    """What the message calls the characters, if they are a set."""


Examine = Callable[[Instance, str], Iterable[Deviation]]


def outside(value: float, low: float, high: float) -> float:
    """The end of the range that the value is beyond; the value itself if it is within."""
    return min(max(value, low), high)


def tolerating(
    tolerance: float | None, examine: Callable[_Subject, Iterable[Deviation]]
) -> Callable[_Subject, Iterable[Deviation]]:
    """The same examination, with one limit in place of all the defaults."""
    if tolerance is None:
        return examine
    if not isinstance(tolerance, int | float) or not 0 <= tolerance < math.inf:
        raise CannotMeasure(f"tolerance= takes a finite number, 0 or more, not {tolerance!r}.")
    limit = float(tolerance)

    def tolerant(*subject: _Subject.args, **named: _Subject.kwargs) -> list[Deviation]:
        return [found._replace(rule=found.rule.at(limit)) for found in examine(*subject, **named)]

    return tolerant


def check(
    font: Source,
    chars: Chars,
    options: Options,
    examine: Examine,
    *,
    fault: str,
    needs: str,
    select: Callable[[Instance, Chars, Chars], str] = Instance.select,
) -> None:
    """Examine the characters at each instance of the font, and judge all of it together."""
    __tracebackhide__ = True
    ignore, choice = split(options)
    results: list[_Result] = []
    for instance in load(font).instances(**choice):
        deviations = list(examine(instance, select(instance, chars, ignore)))
        if not deviations:
            raise instance.cannot(f"has nothing to measure in {as_set(chars).name}: this check needs {needs}")
        # Most of a sound font is exactly right, and one such result stands for all on its rule.
        exact = {found.rule.name: found for found in deviations if not found.amount}
        results += [_result(instance, d) for d in (*exact.values(), *(d for d in deviations if d.amount))]
    faults = sorted((r for r in results if r.value > r.limit), key=_severity, reverse=True)
    findings = _findings(faults)

    def draw() -> Image:
        from .specimen import specimen_of

        worst = faults[0].instance
        return specimen_of(worst, _findings([f for f in faults if f.instance is worst]))

    judge(
        f"{results[0].instance.file}: {fault}",
        _measurements(results),
        findings,
        draw=draw,
        shown=_shown(faults),
    )


class _Result(NamedTuple):
    """A deviation at one instance, with the limit that applies on its side."""

    value: float
    limit: float
    deviation: Deviation
    instance: Instance


def _result(instance: Instance, deviation: Deviation) -> _Result:
    amount = round(float(deviation.amount), _NOISE)
    return _Result(abs(amount), deviation.rule.side(amount)[0], deviation, instance)


def _severity(result: _Result) -> tuple[float, float]:
    return result.value / (result.limit or 1e-12), result.value


def _measurements(results: list[_Result]) -> list[Measurement]:
    """For each rule the result nearest its limit; and the largest, if that is on the other side."""
    by_name: dict[str, list[_Result]] = {}
    for result in results:
        by_name.setdefault(result.deviation.rule.name, []).append(result)
    measurements = []
    for name, group in by_name.items():
        worst, largest = max(group, key=_severity), max(group, key=lambda result: result.value)
        for result in [worst, largest] if largest.value > worst.value else [worst]:
            unit = result.deviation.rule.unit
            measurements.append(Measurement(name, result.value, result.limit, unit=unit))
    return measurements


def _findings(faults: list[_Result]) -> list[Finding]:
    """Characters with the very same fault share a finding, and so do instances."""
    chars_by_fault: dict[tuple[str, str, str], str] = {}
    for fault in faults:
        key = (fault.instance.place, fault.deviation.subject, _complaint(fault))
        chars_by_fault[key] = unique(chars_by_fault.get(key, "") + fault.deviation.chars)
    places: dict[tuple[str, str, str], list[str]] = {}
    for (place, subject, complaint), chars in chars_by_fault.items():
        places.setdefault((subject or spelt(chars), complaint, chars), []).append(place)
    return [
        Finding(f"{subject}: {complaint}{_where(at)}", chars)
        for (subject, complaint, chars), at in places.items()
    ]


def _shown(faults: list[_Result]) -> int:
    """Enough findings that the message has every kind of fault, be the first kind ever so common."""
    kinds = [fault.deviation.rule.side(fault.deviation.amount)[1] for fault in faults]
    last_new_kind = max(map(kinds.index, set(kinds)), default=0)
    return min(max(len(_findings(faults[: last_new_kind + 1])), 8), 40)


def _complaint(fault: _Result) -> str:
    rule, detail = fault.deviation.rule, fault.deviation.detail
    word = rule.side(fault.deviation.amount)[1]
    if not rule.unit:
        return detail
    return f"{quantity(fault.value, rule.unit)} {word} (limit {quantity(fault.limit, rule.unit)}); {detail}"


def _where(places: list[str]) -> str:
    more = f" and {len(places) - 1} more" if len(places) > 1 else ""
    return f" [at {places[0]}{more}]" if places[0] else ""


def counted(rule: Rule, faults: Mapping[str, str]) -> list[Deviation]:
    """For faults that have no size: each character's complaint, with their number as the measurement."""
    return [Deviation(rule, len(faults), char, why) for char, why in faults.items()] or [
        Deviation(rule, 0, "", "")
    ]
