"""How a replay is told: its decisions as text, how one differs from the answer, and a timeline that fits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from datetime import date
from typing import Any

from ..measurement import Span

_TEXT_WIDTH = 120
_VARIES = "(varies)"


def folded(spans: list[Span], kept: int) -> list[Span]:
    """The spans around the first wrong one, with one span for all before them and one for all after."""
    first_wrong = next((index for index, span in enumerate(spans) if not span.holds), 0)
    first = max(0, min(first_wrong - 2, len(spans) - kept))
    groups = [spans[:first], *([span] for span in spans[first : first + kept]), spans[first + kept :]]
    return [_joined(group) for group in groups if group]


def _joined(spans: list[Span]) -> Span:
    def summary(texts: set[str]) -> str:
        return short(texts.pop()) if len(texts) == 1 else _VARIES

    holds = all(span.holds for span in spans)
    return Span(
        start=spans[0].start,
        end=spans[-1].end,
        steps=sum(span.steps for span in spans),
        expected=summary({span.expected for span in spans}),
        actual=summary({span.actual for span in spans}),
        holds=holds,
        right=0 if holds else sum(span.steps for span in spans if span.holds),
    )


def timeline(spans: list[Span]) -> Iterator[str]:
    stated = next((span.expected for span in spans if not span.holds), None)
    for span in spans:
        period = span.start if span.steps == 1 else f"{span.start} to {span.end}"
        label = "ok" if span.holds else "mixed" if span.right else "WRONG"
        said = f"wrong in {span.steps - span.right:,} of {span.steps:,} steps" if span.right else span.actual
        line = f"  {label:5}  {period:{2 * len(span.start) + 4}}  {said}"
        if label == "WRONG" and span.expected not in (stated, _VARIES):
            stated = span.expected
            line += f", expected {stated}"
        yield line


def difference(expected: object, decision: object) -> list[str]:
    lines = [f"expected: {short(text(expected))}", f"decided:  {short(text(decision))}"]
    wanted, given = _items(expected), _items(decision)
    if wanted is None or given is None:
        return lines
    if isinstance(expected, Set) and isinstance(decision, Set):
        missing, extra = [x for x in wanted if x not in decision], [x for x in given if x not in expected]
    else:
        missing, extra = _without(wanted, given), _without(given, wanted)
    if missing or extra:
        return [*lines, f"missing:  {_listed(missing)}", f"extra:    {_listed(extra)}"]
    if type(expected) is type(decision):
        return [*lines, "The items are the same, in another order. If order does not matter, use sets."]
    kinds = f"a {type(decision).__name__} never equals a {type(expected).__name__}"
    return [*lines, f"The items are the same, but {kinds}."]


def _items(value: object) -> list[Any] | None:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, Set):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=text)
    return list(value) if isinstance(value, list | tuple) else None


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    remaining = list(items)
    for other in others:
        with suppress(ValueError):
            remaining.remove(other)
    return remaining


def _listed(items: list[Any]) -> str:
    return short(", ".join(map(text, items))) or "nothing"


def text(value: object) -> str:
    """Like repr, but with sets in order, so that a message is the same in every run."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{text(key)}: {text(item)}" for key, item in value.items()) + "}"
    if (items := _items(value)) is None:
        return value.isoformat() if isinstance(value, date) else repr(value)
    opening, closing = "{}" if isinstance(value, Set) else "[]" if isinstance(value, list) else "()"
    return opening + ", ".join(map(text, items)) + closing


def short(line: str) -> str:
    return line if len(line) <= _TEXT_WIDTH else line[: _TEXT_WIDTH - 3] + "..."
