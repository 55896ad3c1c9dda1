"""Runs checks on the selected pages of a source, and turns their faults into findings."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..errors import CannotMeasure
from ..images.selection import Selection
from ..measurement import Finding, Measurement, judge
from ..text import counted, one_line
from .checks.fault import Fault
from .geometry import Bounds
from .model import Page
from .sources import Source, opened

_MOST_FAULTS = 200
"""Of one kind on one page. The verdict is plain by then, and a page of piled-up text has millions."""


Finder = Callable[[Page], Iterable[Fault]]


@dataclass(frozen=True, eq=False)
class Check:
    """What one public checker looks for."""

    noun: str
    """For one of its findings."""
    finders: Sequence[Finder]
    measure: Callable[[list[Fault], Page, Callable[[Bounds], bool]], Measurement | None]
    """Says how far a page is from the limit, given its faults and which boxes are selected."""
    needs_text: bool = True


class _Place(NamedTuple):
    number: int
    box: Bounds
    fault: Fault


def run(checks: Sequence[Check], actual: object, selection: Selection) -> None:
    __tracebackhide__ = True
    causes: dict[tuple[Check, object], list[_Place]] = defaultdict(list)
    measured: dict[Check, list[Measurement]] = defaultdict(list)
    has_text = has_items = False
    with opened(actual) as source:
        name = source.document.name
        for number in selection.numbers(source.document):
            with source.page(number, selection) as page:
                is_selected = _selector(selection, page)
                has_text = has_text or any(text.shown.area and is_selected(text.shown) for text in page.texts)
                has_items = has_items or any(is_selected(item.box) for item in (*page.shapes, *page.pictures))
                for check in checks:
                    faults: list[Fault] = []
                    for find in check.finders:
                        faults += islice((each for each in find(page) if is_selected(each.box)), _MOST_FAULTS)
                    for fault in faults:
                        causes[check, fault.cause].append(_Place(number, _on(page, fault.box), fault))
                    if measurement := check.measure(faults, page, is_selected):
                        measured[check].append(measurement)
        if not causes and not has_text and (not has_items or any(check.needs_text for check in checks)):
            raise CannotMeasure(
                f"{name} has no text where it was checked, so its layout cannot be judged. "
                "A scan, or text that was turned into outlines, needs the image checkers."
            )
        ranked = sorted(
            causes, key=lambda key: (checks.index(key[0]), -max(each.fault.amount for each in causes[key]))
        )
        findings = [_finding(causes[key], source) for key in ranked]
        counts = Counter(check for check, _ in causes)
        judge(
            f"{name}: " + ", ".join(counted(counts[check], check.noun) for check in checks if counts[check]),
            [max(pages, key=lambda each: each.excess) for pages in measured.values()],
            findings,
            draw=source.drawing(findings) if findings else None,
        )


def _selector(selection: Selection, page: Page) -> Callable[[Bounds], bool]:
    """A box is selected if it touches the region, and no ignored box covers half of it."""
    region = Bounds.of_box(selection.region) if selection.region else None
    ignored = [Bounds.of_box(box) for box in selection.ignore]

    def is_selected(box: Bounds) -> bool:
        if not region and not ignored:
            return True
        box = _on(page, box)
        is_ignored = any(box.within(each).area >= box.area / 2 for each in ignored)
        return not is_ignored and (not region or box.within(region).area > 0)

    return is_selected


def _on(page: Page, box: Bounds) -> Bounds:
    """The part of the box that is on the page or, if there is none, the nearest sliver of the page."""
    left, top = max(0, min(box.left, page.box.right - 1)), max(0, min(box.top, page.box.bottom - 1))
    return Bounds(left, top, max(box.right, left + 1), max(box.bottom, top + 1)).within(page.box)


def _finding(places: list[_Place], source: Source) -> Finding:
    """Tells of the worst place. Its box takes in the other places on that page."""
    worst = max(places, key=lambda place: place.fault.amount)
    whole = Bounds.around(place.box for place in places if place.number == worst.number)
    x, y = math.floor(whole.left), math.floor(whole.top)
    box = x, y, math.ceil(whole.right) - x, math.ceil(whole.bottom) - y
    page = source.document.numbered(worst.number)
    message = f"{f'page {page}, ' if page else ''}at {','.join(map(str, box))}: {worst.fault.message}"
    if len(places) > 1:
        numbers = [str(number) for number in sorted({place.number for place in places})]
        pages = (
            ", on pages " + ", ".join(numbers[:6] + ["…"] * (len(numbers) > 6)) if len(numbers) > 1 else ""
        )
        message += f" (and {len(places) - 1:,} more like it{pages})"
    return Finding(one_line(message), box=box, page=page)
