"""The measures of each cell, in place or along a field of displacement."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..selection import Rect
from . import network
from .colour import ColourDifference
from .detail import Detail, differing_cells
from .field import warped
from .grid import CELL, MARGIN, Grid, Indices, Lightness, Marks, around, windows
from .planes import Planes

TONE, HUE, INK, SHAPE = range(4)


@dataclass
class Measures:
    """How two pictures differ in each cell, where 1 is just visible on a picture without noise."""

    first: Planes
    second: Planes
    values: Grid
    """A grid for each of tone, hue, ink and shape."""
    differing: Marks
    """The cells whose lightness differs."""
    field: Grid | None = None

    @classmethod
    def in_place(cls, first: Planes, second: Planes) -> Measures:
        return cls(first, second, *_measured(first, second))

    def along(self, field: Grid, cells: Marks) -> Measures:
        """These cells once more, with each picture moved half-way. The others count as equal."""
        return Measures(
            self.first, self.second, *_measured(*warped(self.first, self.second, field, cells)), field
        )

    def sizes(self, factors: Grid) -> Grid:
        """The worst measure of each cell, if each measure may be so many times larger."""
        return reduce(np.maximum, map(np.divide, self.values, factors))

    def scores(self, factors: Grid) -> Grid:
        """The same, but a shape gets its factor only if it is the same thing drawn anew."""
        scores, shape = self.sizes(factors), self.values[SHAPE]
        doubtful = (shape > 1) & (scores <= 1)
        if doubtful.any():
            # Beside a plain fault a cell is part of that fault, and is not worth the time to ask about.
            other = around(scores, 6, 6, np.maximum)
            asked = doubtful & (other <= 1)
            if asked.any():
                other[asked] = network.otherness(*self.surroundings(np.argwhere(asked)))
            scores[doubtful] = other[doubtful].clip(scores[doubtful], shape[doubtful])
        return scores

    def surroundings(self, places: Indices) -> tuple[Lightness, Lightness]:
        """What the network sees of these cells. They are not warped, which could squeeze a new mark away."""
        forth = back = places * CELL + MARGIN - (network.SIDE - CELL) // 2
        if self.field is not None:
            offsets = np.rint(self.field[:, places[:, 0], places[:, 1]].T).astype(np.intp)
            forth = back + offsets // 2
            back = forth - offsets
        return windows(self.first.lightness, forth, network.SIDE), windows(
            self.second.lightness, back, network.SIDE
        )


def _measured(first: Planes, second: Planes) -> tuple[Grid, Marks]:
    differing = differing_cells(first.lightness, second.lightness)
    values = np.zeros((4, *differing.shape), np.float32)
    changed = Rect.around(differing | (first.means != second.means).any(axis=0)[1:-1, 1:-1])
    if not changed.empty:
        cells = changed.grown(MARGIN // CELL).within(Rect(0, 0, *differing.shape[::-1]))
        within = np.s_[:, cells.top : cells.bottom + 2, cells.left : cells.right + 2]
        colour = ColourDifference(first.means[within], second.means[within])
        corners = np.argwhere(differing) * CELL + (MARGIN - 1)
        new, old = (windows(each.lightness, corners, CELL + 2) for each in (first, second))
        detail = Detail(new, old, differing[cells.slices])
        tone, hue, ink, shape = (each[cells.slices] for each in values)
        tone[:], hue[:] = colour.tone(detail.contrast), colour.hue(detail.contrast)
        ink[:], shape[:] = detail.ink(colour.colourfulness), np.maximum(detail.shape(), detail.speck())
    return values, differing
