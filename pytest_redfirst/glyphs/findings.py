"""Deviations, and how they are told: as one finding for each cause, and one measurement for each rule."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..measurement import Finding, Measurement, quantity
from .charsets import spelt, unique
from .opentype.instance import Instance

_MOST_LISTED = 12


@dataclass(frozen=True, slots=True)
class Rule:
    """Something that is measured, with the default limit and the words for a fault on either side.

    A rule without a unit has faults of no size, and its measurement is their number. A rule without
    words has faults whose details say it all, and only equal details share a line.
    """

    name: str
    unit: str
    over: tuple[float, str] = (0, "")
    under: tuple[float, str] = (math.inf, "")
    cause: str = ""
    """Shared by the rules that see one kind of fault in different ways. By default the rule's name."""
    explains: tuple[str, ...] = ()
    """The causes that a character with this fault is not also reported for, since they follow from it."""

    def at(self, tolerance: float | None) -> Rule:
        if tolerance is None:
            return self
        over, under = (tolerance, self.over[1]), (tolerance, self.under[1])
        return Rule(self.name, self.unit, over, under, self.cause, self.explains)


class Deviation(NamedTuple):
    """How far some characters are from what one rule expects of them."""

    rule: Rule
    amount: float
    chars: str
    detail: str = ""
    """What was found, and what it should be, in font units."""
    subject: str = ""
    """What the message calls the characters, if they are a pair, a cluster or a set."""
    slack: float = 0
    """How much more they are off than `amount`, which released typefaces allow these very characters."""
    is_set: bool = False
    instance: Instance | None = None
    """Where it was found, if that is not the instance that was examined."""

    @property
    def side(self) -> tuple[float, str]:
        return self.rule.under if self.amount < 0 else self.rule.over

    @property
    def cause(self) -> tuple[str, str, str]:
        """Equal for the deviations that are told in one line."""
        rule = self.rule
        which = self.subject if self.is_set else "" if rule.over[1] else self.detail
        return rule.cause or rule.name, self.side[1], which

    @property
    def keys(self) -> list[tuple[object, ...]]:
        """What tells this fault again in another build."""
        return [(self.cause, place) for place in ([self.subject] if self.subject else self.chars)]


def counted(rule: Rule, faults: Mapping[str, str]) -> list[Deviation]:
    """For a rule without a unit: each character's complaint, or a deviation of 0 if there is none."""
    return [Deviation(rule, 1, char, why) for char, why in faults.items()] or [Deviation(rule, 0, "")]


def should_be(what: str, found: float, target: float, model: str = "") -> str:
    return f"{what} {round(found)}, should be about {round(target)}" + f" as in {model}" * bool(model)


class Result(NamedTuple):
    """A deviation at one instance, with the limit that applies to it."""

    value: float
    limit: float
    deviation: Deviation
    instance: Instance

    @property
    def fails(self) -> bool:
        return self.value > self.limit

    @property
    def severity(self) -> tuple[float, float]:
        slack = self.deviation.slack if self.fails else 0
        return (self.value + slack) / (self.limit + slack or 1e-12), self.value


def measurements_of(results: Iterable[Result]) -> list[Measurement]:
    """For each rule the result nearest its limit; and the largest, if that is another."""
    by_name: dict[str, list[Result]] = {}
    for result in results:
        by_name.setdefault(result.deviation.rule.name, []).append(result)
    measurements = []
    for name, group in by_name.items():
        worst, largest = max(group, key=lambda r: r.severity), max(group, key=lambda r: r.value)
        if unit := worst.deviation.rule.unit:
            shown = [worst, largest] if largest.value > worst.value else [worst]
            measurements += [Measurement(name, result.value, result.limit, unit=unit) for result in shown]
        else:
            faulty = {result.deviation.chars for result in group if result.value}
            measurements.append(Measurement(name, len(faulty), worst.limit))
    return measurements


def findings_of(faults: list[Result]) -> list[Finding]:
    """One for each cause, across characters and instances, the most visible first. Give the worst first."""
    explained = {
        (cause, char, fault.instance)
        for fault in faults
        for cause in fault.deviation.rule.explains
        for char in fault.deviation.chars
    }
    causes: dict[object, list[Result]] = {}
    for fault in faults:
        found = fault.deviation
        if (
            found.is_set
            or not explained
            or any((found.cause[0], c, fault.instance) not in explained for c in found.chars)
        ):
            causes.setdefault(found.cause, []).append(fault)
    return [_finding(group) for group in sorted(causes.values(), key=_visibility, reverse=True)]


def _visibility(group: list[Result]) -> float:
    """A fault in ten letters shows about twice as much as the same fault in one."""
    letters = {char for fault in group for char in fault.deviation.chars}
    return group[0].severity[0] * (1 + math.log10(len(letters) or 1))


def _finding(group: list[Result]) -> Finding:
    """The worst deviation in full, and the others by name."""
    worst, deviations = group[0], [fault.deviation for fault in group]
    first = worst.deviation
    if first.subject and not first.is_set:
        pieces = {each.subject: each.chars for each in deviations}
        names, chars = list(pieces), "".join(dict.fromkeys(pieces.values()))
    else:
        chars = unique("".join(each.chars for each in deviations))
        names = [spelt(char) for char in chars]
    size = ""
    if (unit := first.rule.unit) and first.side[1]:
        amount, limit = (quantity(number + first.slack, unit) for number in (worst.value, worst.limit))
        size = f"{amount} {first.side[1]}, limit {limit}"
    if first.is_set:
        message = f"{first.subject} ({spelt(chars, 5)}): {size}; {first.detail}"
    elif first.cause[2]:
        message = f"{_listed(names)}: {first.detail}"
    else:
        message = f"{names[0]}: {first.detail}" + f" ({size})" * bool(size)
        message += f"; likewise {_listed(names[1:])}" * (len(names) > 1)
    places = list(dict.fromkeys(fault.instance.place for fault in group))
    more = f" and {len(places) - 1} more" if len(places) > 1 else ""
    return Finding(message + f" [at {places[0]}{more}]" * bool(places[0]), chars)


def _listed(names: list[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return " ".join(names if rest <= 2 else [*names[:_MOST_LISTED], f"and {rest} more"])
