"""`region=`, `ignore=` and `page=`: which pixels a checker looks at, and how it names a place."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import CannotMeasure
from ..measurement import Box, Finding
from .reading.document import Document

Region = Sequence[float]
"""x, y, width, height: in pixels, or in points on a PDF."""
Ignore = Region | Iterable[Region] | None
Pages = int | Iterable[int] | None


class Rect(NamedTuple):
    """A rectangle in pixels, with its sides in the order that Pillow takes."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return max(0, self.right - self.left), max(0, self.bottom - self.top)

    @property
    def empty(self) -> bool:
        return 0 in self.size

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def moved(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def times(self, factor: float) -> Rect:
        return Rect(*(round(side * factor) for side in self))

    def grown(self, by: int) -> Rect:
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def joined(self, other: Rect) -> Rect:
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: Rect) -> Rect:
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(
            left, top, max(left, min(self.right, other.right)), max(top, min(self.bottom, other.bottom))
        )

    @classmethod
    def of_box(cls, box: Region, scale: int) -> Rect:
        x, y, width, height = (value * scale for value in box)
        return cls(math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height))

    @classmethod
    def around(cls, mask: NDArray[np.bool_]) -> Rect:
        """The smallest one that holds every true pixel; empty if there is none."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not rows.size:
            return cls(0, 0, 0, 0)
        return cls(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


@dataclass(frozen=True)
class View:
    """The part of one page that is looked at."""

    document: Document
    number: int
    area: Rect
    ignored: list[Rect]
    """Counted from the corner of `area`, as are all places that a checker finds."""

    def counted(self) -> NDArray[np.bool_]:
        mask = np.ones(self.area.size[::-1], bool)
        for rect in self.ignored:
            mask[rect.slices] = False
        return mask

    def finding(self, what: str, rect: Rect, everywhere: bool = False) -> Finding:
        scale = self.document.scale
        left, top, right, bottom = rect.moved(self.area.left, self.area.top)
        x, y = left // scale, top // scale
        box: Box = (x, y, math.ceil(right / scale) - x, math.ceil(bottom / scale) - y)
        page = self.document.numbered(self.number)
        where = f"{self.document.noun} {page}, at" if page else "at"
        return Finding(
            f"{where} {','.join(map(str, box))}: {what}", box=box, page=page, everywhere=everywhere
        )

    def page_finding(self, what: str, everywhere: bool = False) -> Finding:
        """One that has no box, since it is about the page as a whole."""
        page = self.document.numbered(self.number)
        return Finding(
            f"{self.document.noun} {page}: {what}" if page else what, page=page, everywhere=everywhere
        )


class Selection:
    """A checker's `region=`, `ignore=` and `page=`, validated. It gives the `View` of each page."""

    def __init__(self, region: Region | None, ignore: Ignore, page: Pages) -> None:
        self.region = None if region is None else _box(region, "region")
        boxes = list(ignore) if isinstance(ignore, Iterable) else [] if ignore is None else [ignore]
        if boxes and isinstance(boxes[0], Real):
            self.ignore = [_box(boxes, "ignore")]
        else:
            self.ignore = [_box(box, "ignore") for box in boxes]
        self.pages = None if page is None else _page_numbers(page)

    def numbers(self, document: Document) -> Sequence[int]:
        if self.pages and self.pages[-1] > document.count:
            raise CannotMeasure(
                f"page={self.pages[-1]} is past the end of {document.name}, which has {document.count}."
            )
        return self.pages or range(1, document.count + 1)

    def view(self, document: Document, number: int, size: tuple[int, int]) -> View:
        whole = Rect(0, 0, *size)
        area = Rect.of_box(self.region, document.scale) if self.region else whole
        # A page of 595.3 points is 596 wide in a finding's box, and such a box must do as a region.
        if area.within(whole.grown(document.scale - 1)) != area or area.within(whole).empty:
            shown = ", ".join(f"{value:g}" for value in self.region or ())
            raise CannotMeasure(
                f"region=({shown}) reaches outside {document.name}, which is {extent(size, document)}. "
                "A region is (x, y, width, height)."
            )
        area = area.within(whole)
        inside = (Rect.of_box(box, document.scale).within(area) for box in self.ignore)
        ignored = [rect.moved(-area.left, -area.top) for rect in inside if not rect.empty]
        view = View(document, number, area, ignored)
        if sum(math.prod(rect.size) for rect in ignored) >= math.prod(area.size) and not view.counted().any():
            raise CannotMeasure(f"ignore= covers all that was to be checked of {document.name}.")
        return view


def extent(size: tuple[int, int], document: Document) -> str:
    return f"{size[0] / document.scale:g}x{size[1] / document.scale:g} {document.unit}"


def number_between(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise CannotMeasure(f"{name}={value!r} is not a number from {low:g} to {high:g}.")
    return float(value)


def _box(box: object, name: str) -> tuple[float, ...]:
    values = list(box) if isinstance(box, Iterable) else []
    if len(values) != 4 or not all(isinstance(value, Real) and math.isfinite(value) for value in values):
        raise CannotMeasure(f"{name}= takes boxes as (x, y, width, height), not {box!r}.")
    if min(values[2:]) <= 0:
        raise CannotMeasure(f"{name}={box!r} is empty: its width and height must be above 0.")
    return tuple(map(float, values))


def _page_numbers(page: object) -> list[int]:
    numbers: list[Any] = list(page) if isinstance(page, Iterable) else [page]
    if not numbers or not all(isinstance(number, Integral) and int(number) >= 1 for number in numbers):
        raise CannotMeasure(f"page={page!r} is not a page number, counted from 1, or a list of them.")
    return sorted(set(map(int, numbers)))
