"""Two documents, page against page: what the comparing checkers share."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from PIL import Image

from .. import measurement
from ..measurement import Finding
from .reading import Source, opened
from .reading.colour import backdrops, on_backdrop
from .reading.document import Document, decoding
from .reading.png import changed_bands
from .selection import Rect, Selection, View, extent
from .sizes import Cut, best_cut

_BAND = 16
_NEARLY_ALL = 0.9
"""A place that covers this share of its page says nothing of where the fault is."""


@dataclass(frozen=True)
class Pair:
    """The selected part of a page in both documents, of one size, and alike wherever it is ignored."""

    view: View
    actual: Image.Image
    reference: Image.Image
    rows: list[tuple[int, int]]
    """Stretches from top to bottom, outside which the two are known to be equal."""
    is_region: bool = False
    cuts: Sequence[Cut] = ()
    """The lines that were taken out of the actual, because the reference lacks them."""

    def finding(self, what: str, place: Rect) -> Finding:
        """A finding whose box is where this place lies in the actual."""
        sides = list(place)
        for cut in self.cuts:
            kept = cut.kept()
            sides[cut.axis :: 2] = int(kept[place[cut.axis]]), int(kept[place[cut.axis + 2] - 1]) + 1
        covers = math.prod(place.size) >= _NEARLY_ALL * math.prod(self.actual.size)
        return self.view.finding(what, Rect(*sides), covers and not self.is_region)

    @property
    def backdrops(self) -> tuple[str, ...]:
        return backdrops(self.actual, self.reference)

    @property
    def is_equally_transparent(self) -> bool:
        """Then what differs on one backdrop differs by as much on any other."""
        alphas = (
            page.mode == "RGBA" and page.getchannel("A").tobytes() for page in (self.actual, self.reference)
        )
        return len(set(alphas)) == 1

    def on(self, backdrop: str) -> tuple[Image.Image, Image.Image]:
        return on_backdrop(self.actual, backdrop), on_backdrop(self.reference, backdrop)


class Comparison:
    """Pairs the selected pages of two open documents, and notes where their sizes or counts differ."""

    def __init__(self, actual: Document, reference: Document, selection: Selection, source: Source) -> None:
        self.actual, self.reference, self.selection = actual, reference, selection
        self.reference_source = source
        self.mismatches: list[Finding] = []
        """Changes of size and of the number of pages, complete once `pairs` has run."""
        self.slight_mismatches: list[Finding] = []
        """Those of them that are only a line or two of background at an edge."""

    def pairs(self) -> Iterator[Pair]:
        actual, reference = self.actual, self.reference
        for number in self.selection.numbers(max(reference, actual, key=lambda document: document.count)):
            if number <= min(actual.count, reference.count):
                if pair := self._pair(number):
                    yield pair
            else:
                self._unmatched(number)

    def _unmatched(self, number: int) -> None:
        longer, what = (self.actual, "added") if number <= self.actual.count else (self.reference, "missing")
        whole = Rect(0, 0, *longer.page(number).size)
        counts = (
            f"the {longer.noun} count is {self.actual.count}, and the reference's is {self.reference.count}"
        )
        self.mismatches.append(
            View(longer, number, whole, []).finding(f"{what}: {counts}", whole, everywhere=True)
        )

    def _pair(self, number: int) -> Pair | None:
        reference = self.reference.cached_page(number)
        view = self.selection.view(self.reference, number, reference.size)
        actual, rows = self._actual_page(number, reference)
        if actual.size != reference.size:
            if not self.selection.region:
                return self._fitted(view, actual, reference)
            if view.area.within(Rect(0, 0, *actual.size)) != view.area:
                self._resized(view, actual, reference, "the region is not all there")
        area = view.area.within(Rect(0, 0, *actual.size))
        if area.empty:
            return None
        if actual.size != area.size or reference.size != area.size:
            actual, reference = actual.crop(area), reference.crop(area)
            rows = [
                (max(top, area.top) - area.top, min(bottom, area.bottom) - area.top) for top, bottom in rows
            ]
        if rows:
            actual = _alike_in(view.ignored, actual, reference)
        rows = [(top, bottom) for top, bottom in rows if top < bottom]
        return Pair(view, actual, reference, rows, is_region=bool(self.selection.region))

    def _fitted(self, view: View, actual: Image.Image, reference: Image.Image) -> Pair:
        """Pages of two sizes, without the lines that only one of them has."""
        new, old, ignored = actual, reference, view.ignored
        gained: list[Cut] = []
        lost: list[Cut] = []
        # Both cuts are found on the whole pages, so that neither depends on the other or on their order.
        for axis in (0, 1):
            if actual.size[axis] > reference.size[axis]:
                gained.append(best_cut(actual, reference, axis))
                new = gained[-1].applied_to(new)
            elif actual.size[axis] < reference.size[axis]:
                lost.append(best_cut(reference, actual, axis))
                old = lost[-1].applied_to(old)
                ignored = [lost[-1].moved(rect) for rect in ignored]
        document = self.reference
        changes = [cut.described(cut in gained, document.unit, document.scale) for cut in gained + lost]
        self._resized(view, actual, reference, ", and ".join(changes))
        if all(cut.is_noise for cut in gained + lost):
            self.slight_mismatches.append(self.mismatches[-1])
        new = _alike_in(ignored, new, old)
        view = View(document, view.number, Rect(0, 0, *new.size), ignored)
        return Pair(view, new, old, _unequal_rows(new, old), cuts=gained)

    def _actual_page(self, number: int, reference: Image.Image) -> tuple[Image.Image, list[tuple[int, int]]]:
        data, known = self.actual.data, self.reference.data
        if data and known:
            with decoding(self.actual.name):
                bands = {} if data == known else changed_bands(data, known, reference)
            if bands is not None:
                page = reference.copy() if bands else reference
                for top, band in bands.items():
                    page.paste(band, (0, top))
                return page, [(top, top + band.height) for top, band in bands.items()]
        page = self.actual.page(number)
        return page, _unequal_rows(page, reference)

    def _resized(self, view: View, actual: Image.Image, reference: Image.Image, how: str) -> None:
        sizes = (extent(image.size, self.reference) for image in (reference, actual))
        self.mismatches.append(
            view.page_finding(f"resized from {' to '.join(sizes)}: {how}", everywhere=True)
        )


def _alike_in(ignored: Sequence[Rect], actual: Image.Image, reference: Image.Image) -> Image.Image:
    if ignored:
        actual = actual.convert("RGBA" if reference.mode == "RGBA" else actual.mode)
    for rect in ignored:
        actual.paste(reference.crop(rect), rect[:2])
    return actual


def _unequal_rows(actual: Image.Image, reference: Image.Image) -> list[tuple[int, int]]:
    """All but the equal rows at the top and at the bottom. On a noisy page the search ends at once."""

    def differs(top: int) -> bool:
        band = (0, top, actual.width, top + _BAND)
        return actual.crop(band).tobytes() != reference.crop(band).tobytes()

    tops = range(0, actual.height, _BAND)
    first = next(filter(differs, tops), None)
    return (
        [] if first is None else [(first, min(actual.height, next(filter(differs, reversed(tops))) + _BAND))]
    )


@contextmanager
def comparing(actual: Source, reference: Source, selection: Selection) -> Iterator[Comparison]:
    reference = measurement.reference(reference)
    with opened(reference, "reference") as expected, opened(actual) as found:
        yield Comparison(found, expected, selection, reference)
