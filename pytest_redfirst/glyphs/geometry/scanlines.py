"""Where evenly spaced lines cross the ink of many shapes at once.

Ink follows the non-zero winding rule, as in a rasteriser. So overlapping contours and components measure the
same as the merged shape, and the direction of the contours does not matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .outlines import Contour, Floats, Ints, ranks

_LINE_APART = 2.0**18
"""More than the width of any glyph, so that one number sorts crossings by line and then by position."""


@dataclass(frozen=True, slots=True)
class Runs:
    """Stretches of ink, sorted by line and then from left to right."""

    shapes: int
    rows: int
    line: Ints
    """The shape's index times `rows`, plus the row."""
    ends: Floats
    """Two rows: where each run starts and stops."""
    slopes: Floats
    """Of the outline at those two ends, as dx/dy."""

    def at(self, line: Ints, position: Floats) -> Ints:
        """The last run that starts before each position."""
        starts = self.line * _LINE_APART + self.ends[0]
        return np.searchsorted(starts, line * _LINE_APART + position) - 1

    def silhouettes(self) -> Floats:
        """The outermost ink by shape, side and row. NaN where a row has none."""
        edges = np.full((2, self.shapes * self.rows), np.nan)
        last = np.diff(self.line, append=-1) != 0
        first = np.roll(last, 1)
        edges[0, self.line[first]] = self.ends[0, first]
        edges[1, self.line[last]] = self.ends[1, last]
        return edges.reshape(2, self.shapes, self.rows).swapaxes(0, 1)

    def coverage(self, left: Floats, right: Floats, columns: int) -> Floats:
        """How much of each cell is ink, by shape, row and column, between each shape's `left` and `right`."""
        shape = self.line // self.rows
        cells = np.clip((self.ends - left[shape]) / (right - left)[shape] * columns, 0, columns)
        whole = cells.astype(np.intp)
        part = cells - whole
        index = (self.line * (columns + 2) + whole).ravel()
        sign = np.array([[1], [-1]])
        size = self.shapes * self.rows * (columns + 2)
        steps = np.bincount(index, (sign * (1 - part)).ravel(), size)
        steps = steps + np.bincount(index + 1, (sign * part).ravel(), size)
        return steps.reshape(self.shapes, self.rows, -1).cumsum(axis=2, dtype=np.float64)[:, :, :columns]


def scan(
    shapes: Sequence[Sequence[Contour]],
    spans: Sequence[tuple[float, float]],
    rows: int,
    *,
    upright: bool = False,
) -> Runs:
    """Cross each shape with `rows` lines, at the middles of equal bands of its span.

    The lines are level, or with `upright` vertical, and then x and y change places throughout.
    """
    contours = [contour.points for shape in shapes for contour in shape]
    points = np.concatenate(contours, axis=1) if contours else np.zeros((2, 0))
    x, y = points[::-1] if upright else points
    counts = [sum(contour.points.shape[1] for contour in shape) for shape in shapes]
    low, high = np.array(spans, np.float64).reshape(-1, 2).T
    step = np.maximum(high - low, 1e-6) / rows
    # A hair off the middle, so that rounding never decides on which side of a level edge a line falls.
    row = (y - np.repeat(low, counts)) / np.repeat(step, counts) - 0.5003
    above = np.clip(np.ceil(row), 0, rows).astype(np.intp)
    crossed = np.diff(above)
    crossed[np.cumsum([contour.shape[1] for contour in contours[:-1]], dtype=np.intp) - 1] = 0

    edge = np.flatnonzero(crossed)
    many = np.abs(crossed[edge])
    edge = np.repeat(edge, many)
    crossing_row = np.minimum(above[edge], above[edge + 1]) + ranks(many)
    per_row = (x[edge + 1] - x[edge]) / (row[edge + 1] - row[edge])
    position = x[edge] + (crossing_row - row[edge]) * per_row
    shape = np.repeat(np.arange(len(shapes)), counts)[edge]
    line = shape * rows + crossing_row

    order = np.argsort(line * _LINE_APART + position)
    inside = np.cumsum(np.sign(crossed[edge[order]])) != 0
    borders = order[inside != np.roll(inside, 1)]
    borders = borders[_apart(line[borders], position[borders])].reshape(-1, 2).T
    return Runs(len(shapes), rows, line[borders[0]], position[borders], (per_row / step[shape])[borders])


def _apart(line: Ints, position: Floats) -> NDArray[np.bool_]:
    """False for the borders at which one run touches the next, as where two components abut."""
    keep = np.ones(len(line), bool)
    gap = (line[1:-1:2] != line[2::2]) | (position[2::2] - position[1:-1:2] > 1e-3)
    keep[1:-1:2] = keep[2::2] = gap
    return keep
