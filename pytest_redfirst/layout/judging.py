"""Runs checks on the selected pages of a source, and turns their faults into findings."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ..errors import CannotMeasure
from ..images.selection import Selection
from ..measurement import Box, Finding, Measurement, judge
from ..text import counted, one_line
from .checks.fault import Fault
from .geometry import Bounds
from .model import Page
from .sources import opened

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


@dataclass
class _Cause:
    """The faults that are one finding: those with one cause on a page, and in the same box on other pages."""

    check: Check
    box: Box
    faults: list[Fault] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    @property
    def worst(self) -> Fault:
        return max(self.faults, key=lambda fault: fault.amount)

    def finding(self, page: int | None) -> Finding:
        message = f"{f'page {page}, ' if page else ''}at {','.join(map(str, self.box))}: {self.worst.message}"
        if len(self.faults) > 1:
            numbers = [*map(str, self.numbers[:6]), *["…"] * (len(self.numbers) > 6)]
            pages = f", on pages {', '.join(numbers)}" if len(numbers) > 1 else ""
            message += f" (and {len(self.faults) - 1:,} more like it{pages})"
        return Finding(one_line(message), box=self.box, page=page)


def run(checks: Sequence[Check], actual: object, selection: Selection) -> None:
    __tracebackhide__ = True
    causes: dict[object, _Cause] = {}
    measured: dict[Check, list[Measurement]] = defaultdict(list)
    has_text = has_items = False
    with opened(actual) as source:
        document = source.document
        for number in selection.numbers(document):
            with source.page(number, selection) as page:
                is_selected = _selector(selection, page)
                has_text |= any(text.shown.area and is_selected(text.shown) for text in page.texts)
                has_items |= any(is_selected(item.box) for item in (*page.shapes, *page.pictures))
                for check in checks:
                    faults: list[Fault] = []
                    for find in check.finders:
                        faults += islice((each for each in find(page) if is_selected(each.box)), _MOST_FAULTS)
                    for alike, box in _by_cause(faults, page):
                        cause = causes.setdefault((check, alike[0].cause, box), _Cause(check, box))
                        cause.faults += alike
                        cause.numbers.append(number)
                    if measurement := check.measure(faults, page, is_selected):
                        measured[check].append(measurement)
        if not causes and not has_text and (not has_items or any(check.needs_text for check in checks)):
            raise CannotMeasure(
                f"There is no text where {document.name} was checked, so its layout cannot be judged. "
                "A scan, or text that was turned into outlines, needs the image checkers."
            )
        ranked = sorted(causes.values(), key=lambda cause: (checks.index(cause.check), -cause.worst.amount))
        findings = [cause.finding(document.numbered(cause.numbers[0])) for cause in ranked]
        counts = Counter(cause.check.noun for cause in ranked)
        judge(
            f"{document.name}: " + ", ".join(counted(count, noun) for noun, count in counts.items()),
            [max(pages, key=lambda each: each.excess) for pages in measured.values()],
            findings,
            draw=source.drawing(findings) if findings else None,
        )


def _by_cause(faults: list[Fault], page: Page) -> Iterator[tuple[list[Fault], Box]]:
    """The faults of each cause, and the box that spans them."""
    groups: dict[object, list[Fault]] = defaultdict(list)
    for fault in faults:
        groups[fault.cause].append(fault)
    for group in groups.values():
        whole = Bounds.around(_on(page, fault.box) for fault in group)
        x, y = math.floor(whole.left), math.floor(whole.top)
        yield group, (x, y, math.ceil(whole.right) - x, math.ceil(whole.bottom) - y)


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
