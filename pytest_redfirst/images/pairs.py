"""Two documents, page against page: what the comparing checkers share."""

from __future__ import annotations

from collections.abc import Iterator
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

_BAND = 16


@dataclass(frozen=True)
class Pair:
    """The selected part of a page in both documents, of one size, and alike wherever it is ignored."""

    view: View
    actual: Image.Image
    reference: Image.Image
    rows: list[tuple[int, int]]
    """Stretches from top to bottom, outside which the two are known to be equal."""

    @property
    def backdrops(self) -> tuple[str, ...]:
        return backdrops(self.actual, self.reference)

    def on(self, backdrop: str) -> tuple[Image.Image, Image.Image]:
        return on_backdrop(self.actual, backdrop), on_backdrop(self.reference, backdrop)


class Comparison:
    """Pairs the selected pages of two open documents, and notes where their sizes or counts differ."""

    def __init__(self, actual: Document, reference: Document, selection: Selection, source: Source) -> None:
        self.actual, self.reference, self.selection = actual, reference, selection
        self.reference_source = source
        self.mismatches: list[Finding] = []
        """Changes of size and of the number of pages, complete once `pairs` has run."""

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
        self.mismatches.append(View(longer, number, whole, []).finding(f"{what}: {counts}", whole))

    def _pair(self, number: int) -> Pair | None:
        reference = self.reference.cached_page(number)
        view = self.selection.view(self.reference, number, reference.size)
        actual, rows = self._actual_page(number, reference)
        area = view.area.within(Rect(0, 0, *actual.size))
        if area != view.area or (actual.size != reference.size and not self.selection.region):
            self._resized(number, actual.size, reference.size)
        if area.empty:
            return None
        if actual.size != area.size or reference.size != area.size:
            actual, reference = actual.crop(area), reference.crop(area)
            rows = [
                (max(top, area.top) - area.top, min(bottom, area.bottom) - area.top) for top, bottom in rows
            ]
        if view.ignored and rows:
            actual = actual.convert("RGBA" if reference.mode == "RGBA" else actual.mode)
            for rect in view.ignored:
                actual.paste(reference.crop(rect), rect[:2])
        return Pair(view, actual, reference, [(top, bottom) for top, bottom in rows if top < bottom])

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

    def _resized(self, number: int, size: tuple[int, int], expected: tuple[int, int]) -> None:
        (narrow, wide), (short, tall) = sorted((size[0], expected[0])), sorted((size[1], expected[1]))
        strip = Rect(narrow if short == tall else 0, short if narrow == wide else 0, wide, tall)
        what = f"resized from {extent(expected, self.reference)} to {extent(size, self.reference)}"
        self.mismatches.append(View(self.reference, number, Rect(0, 0, wide, tall), []).finding(what, strip))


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
