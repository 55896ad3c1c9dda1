"""Glyph outlines as straight edges.

Curves are cut into pieces that stray from them by a fixed share of the em, so that neither units per em nor
the kind of curve changes a measure. All glyphs of a request are cut in one pass of numpy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]

_FLATNESS = 0.0002
_MOST_PIECES = 64


class Bounds(NamedTuple):
    """A bounding box, in font units."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


def enclosing(boxes: Sequence[Bounds]) -> Bounds:
    if len(boxes) == 1:
        return boxes[0]
    lefts, bottoms, rights, tops = zip(*boxes, strict=True) if boxes else [(0.0,)] * 4
    return Bounds(min(lefts), min(bottoms), max(rights), max(tops))


@dataclass(slots=True, eq=False)
class Contour:
    """One closed path of an outline, flattened to straight edges."""

    points: Floats
    """Two rows, x and y. The last point is the first again."""
    bounds: Bounds

    @property
    def area(self) -> float:
        """Positive if the contour runs anticlockwise."""
        x, y = self.points
        return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points)).sum())


class Placed(NamedTuple):
    """A glyph where shaping put it."""

    glyph_id: int
    x: float
    y: float
    advance: float
    cluster: int


# A segment is noted as its degree (0 starts a contour), two control points and its end.
def _move(x: float, y: float, notes: list[float]) -> None:
    notes += (0, x, y, x, y, x, y)


def _line(x: float, y: float, notes: list[float]) -> None:
    notes += (1, x, y, x, y, x, y)


def _quadratic(cx: float, cy: float, x: float, y: float, notes: list[float]) -> None:
    notes += (2, cx, cy, cx, cy, x, y)


def _cubic(ax: float, ay: float, bx: float, by: float, x: float, y: float, notes: list[float]) -> None:
    notes += (3, ax, ay, bx, by, x, y)


_PEN = hb.DrawFuncs()
_PEN.set_move_to_func(_move)
_PEN.set_line_to_func(_line)
_PEN.set_quadratic_to_func(_quadratic)
_PEN.set_cubic_to_func(_cubic)


def draw(font: hb.Font, runs: Sequence[Sequence[Placed]]) -> list[list[Contour]]:
    """The contours of each run of placed glyphs."""
    notes: list[float] = []
    ends, placements = [], []
    for index, run in enumerate(runs):
        for placed in run:
            font.draw_glyph(placed.glyph_id, _PEN, notes)
            ends.append(len(notes) // 7)
            placements.append((index, placed.x, placed.y))
    drawn: list[list[Contour]] = [[] for _ in runs]
    if not notes:
        return drawn
    segments = np.fromiter(notes, np.float64, len(notes)).reshape(-1, 7).T
    placement = np.repeat(np.array(placements), np.diff(ends, prepend=0), axis=0).T
    segments[1::2] += placement[1]
    segments[2::2] += placement[2]
    points, first_points = _flatten(segments, _FLATNESS * font.face.upem)
    opens = segments[0] == 0
    starts = first_points[opens]
    boxes = np.concatenate([extreme.reduceat(points, starts, axis=1) for extreme in (np.minimum, np.maximum)])
    stops = [*starts[1:].tolist(), points.shape[1]]
    for owner, start, stop, box in zip(
        placement[0, opens].tolist(), starts.tolist(), stops, boxes.T.tolist(), strict=True
    ):
        if stop - start > 2:
            drawn[int(owner)].append(Contour(points[:, start:stop], Bounds(*box)))
    return drawn


def ranks(counts: Ints) -> Ints:
    """0, 1, 2… afresh for each count: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def _flatten(segments: Floats, flatness: float) -> tuple[Floats, Ints]:
    """All points, and the index of each segment's first."""
    degree, end = segments[0], segments[5:7]
    start = np.roll(end, 1, axis=1)
    quadratic = degree == 2
    first = np.where(quadratic, (start + 2 * segments[1:3]) / 3, segments[1:3])
    second = np.where(quadratic, (end + 2 * segments[3:5]) / 3, segments[3:5])
    bend_in, bend_out = start - 2 * first + second, first - 2 * second + end
    bend = np.maximum(np.hypot(*bend_in), np.hypot(*bend_out)) * (degree > 1)
    pieces = np.clip(np.ceil(np.sqrt(0.75 * bend / flatness)), 1, _MOST_PIECES).astype(np.intp)
    # Counted back from the end of the curve, which so stays exact.
    back = 1 - (ranks(pieces) + 1) / np.repeat(pieces, pieces)
    # Horner's rule, in place: arrays of this size are slow to allocate.
    points = np.repeat(bend_in - bend_out, pieces, axis=1)
    for term in (3 * bend_out, 3 * (second - end), end):
        points *= back
        points += np.repeat(term, pieces, axis=1)
    return points, np.cumsum(pieces) - pieces
