"""Pictures of two sizes: which rows and columns one has that the other lacks.

A browser rounds the box of an element in another way after an upgrade, so a screenshot gains or loses a line
of background. That is noise. Any other change of size is a fault, and is told by where the lines came in.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from .background import Pixels, apart, border, commonest
from .reading.colour import on_backdrop
from .selection import Rect

_SLACK = 2
"""A picture may gain or lose this many lines of background along each axis."""
_PLAIN = 8
"""A pixel within this many levels of the background, or of the line inside it, shows nothing new."""


@dataclass(frozen=True)
class Cut:
    """The rows or columns to take out of the larger picture, so that it fits the smaller along one axis."""

    axis: int
    """0 for columns and 1 for rows, as in a size."""
    length: int
    """How many the larger picture has."""
    spans: tuple[range, ...]
    is_background: bool

    @property
    def count(self) -> int:
        return sum(map(len, self.spans))

    @property
    def is_noise(self) -> bool:
        """Two lines in the middle would push what follows by two pixels, which is a move."""
        at_edges = all(span.start == 0 or span.stop == self.length for span in self.spans)
        return self.is_background and self.count <= (_SLACK if at_edges else 1)

    def kept(self) -> NDArray[np.intp]:
        """For each line that is left, its place in the larger picture."""
        return np.delete(np.arange(self.length), [line for span in self.spans for line in span])

    def moved(self, rect: Rect) -> Rect:
        """Where a part of the larger picture lies after the cut."""
        sides = list(rect)
        sides[self.axis :: 2] = np.searchsorted(self.kept(), sides[self.axis :: 2]).tolist()
        return Rect(*sides)

    def applied_to(self, image: Image.Image) -> Image.Image:
        for span in reversed(self.spans):
            length = image.size[self.axis]
            rest = _lines(image, self.axis, range(span.stop, length))
            image = _lines(image, self.axis, range(length - len(span)))
            image.paste(rest, (0, span.start) if self.axis else (span.start, 0))
        return image

    def undone_on(self, image: Image.Image, colour: str) -> Image.Image:
        """The smaller picture, with lines of this colour where the larger has more."""
        pixels = np.asarray(image).swapaxes(0, 1 - self.axis)
        opened = np.full((self.length, *pixels.shape[1:]), ImageColor.getrgb(colour), np.uint8)
        opened[self.kept()] = pixels
        return Image.fromarray(opened.swapaxes(0, 1 - self.axis))

    def described(self, is_added: bool, unit: str, scale: int) -> str:
        """Such as "10 px of background added at the bottom"."""
        first, last = (("left", "right"), ("top", "bottom"))[self.axis]
        places = [
            f"the {first}"
            if span.start == 0
            else f"the {last}"
            if span.stop == self.length
            else f"{'xy'[self.axis]}={span.start / scale:g}"
            for span in self.spans
        ]
        what = "of background" if self.is_background else "with content"
        how = "added" if is_added else "lost"
        return f"{self.count / scale:g} {unit} {what} {how} at {' and '.join(places)}"


def best_cut(larger: Image.Image, smaller: Image.Image, axis: int) -> Cut:
    """The lines without which the two are most alike: some at either end, or one stretch in between."""
    length, count = larger.size[axis], larger.size[axis] - smaller.size[axis]
    background = int(np.median(border(np.asarray(_opaque(smaller).convert("L")))))
    long, short = (_profile(image, axis, background) for image in (larger, smaller))

    def misfits(skipped: int) -> NDArray[np.int64]:
        return np.asarray(np.abs(long[skipped:][: len(short)] - short).sum(axis=1))

    def cut(*spans: range) -> Cut:
        spans = tuple(filter(None, spans))
        return Cut(axis, length, spans, all(_is_background(larger, axis, span) for span in spans))

    at_ends = {skipped: misfits(skipped).sum() for skipped in (0, count, count // 2)}
    # Where neither end fits well, a cut at both leaves everything within a pixel of its place.
    skipped = min(at_ends, key=lambda skipped: at_ends[skipped] * (1.5 if skipped in (0, count) else 1))
    ends = cut(range(skipped), range(length - count + skipped, length))
    # The lines before a stretch match in place, and those after it match further on.
    totals = np.append(0, np.cumsum(misfits(0) - misfits(count))) + at_ends[count]
    if ends.is_noise or at_ends[skipped] <= totals.min():
        return ends
    # Among blank lines many places fit alike. The middle one lies clear of what is drawn.
    best = np.flatnonzero(totals == totals.min())
    start = int(best[len(best) // 2])
    return cut(range(start, start + count))


def _lines(image: Image.Image, axis: int, span: range) -> Image.Image:
    box = (0, span.start, image.width, span.stop) if axis else (span.start, 0, span.stop, image.height)
    return image.crop(box)


def _profile(image: Image.Image, axis: int, background: int) -> NDArray[np.int64]:
    """The ink and the edges in each line. More background along the other axis changes neither."""
    levels = np.asarray(_opaque(image).convert("L"), np.int16).swapaxes(0, 1 - axis)
    sums = [np.abs(each).sum(axis=1, dtype=np.int64) for each in (levels - background, np.diff(levels))]
    return np.stack(sums, axis=1)


def _is_background(image: Image.Image, axis: int, span: range) -> bool:
    """Each pixel goes on as the lines beside it do, as in a side bar, or has the colour of the border."""
    lines = range(image.size[axis])
    # A line that is repeated for only a pixel or two is a rule that became thicker.
    beside = [line for line in (span.start - 4, span.start - 1, span.stop, span.stop + 3) if line in lines]
    strip = _pixels(_lines(image, axis, span))
    is_new = np.any(
        [apart(strip, _pixels(_lines(image, axis, lines[line : line + 1])), _PLAIN) for line in beside],
        axis=0,
    )
    if not is_new.any():
        return True
    rest = max(lines[span.stop :], lines[: span.start], key=len)
    return not (is_new & apart(strip, commonest(border(_pixels(_lines(image, axis, rest)))), _PLAIN)).any()


def _opaque(image: Image.Image) -> Image.Image:
    """On a grey that shows both black and white ink, if some of it is transparent."""
    return on_backdrop(image, "#808080")


def _pixels(image: Image.Image) -> Pixels:
    return np.asarray(_opaque(image), np.int16)
