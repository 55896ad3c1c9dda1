"""Strokes whose edges snapped to other pixels.

Such a stroke is thicker or thinner, which no move explains. But each of its pixels still lies between the
darkest and the lightest that the other picture has within a pixel of it. So does much of a changed digit
whose strokes are a pixel thin; the thinner they are, the less may be left over.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .density import Levels, ridges
from .detail import DIM
from .grid import CELL, Grid, Lightness, Marks, around, on_grid, patches, pooled
from .moves import STILL, Moves, Reach

_THINNESS, _VISIBLE = (0.08, 0.22), (0.55, 0.16)
"""What is just visible on a page without noise, among thick strokes and among thin ones."""
_PLAIN = 64
"""The contrast of a line that may change in thickness. A fainter one could be a border beside a shadow."""
_RIPPLE = 10
"""JPEG's ripples have this many times less contrast than the edge that they come from."""


class Strokes(NamedTuple):
    """What the snapping of edges excuses in each cell."""

    shape: Grid
    """The most that a cell's change of shape counts for."""
    ink_is_noise: Marks


def strokes_of(
    cells: Marks, new: Lightness, old: Lightness, moves: Moves, reach: Reach, scale: float
) -> Strokes:
    """Compare each of these cells of the reference with the place in the actual that it moved to."""
    now = patches(new, *moves.in_actual(), CELL, 1).astype(np.int16)
    before = patches(old, *moves.in_reference(), CELL, 1).astype(np.int16)
    outside = np.maximum(_outside(now, before), _outside(before, now))
    own_contrast = on_grid(cells, np.maximum(np.ptp(now, axis=(0, 1)), np.ptp(before, axis=(0, 1))))
    contrast = around(own_contrast, 3, 3, np.maximum)
    ways = [np.hstack([each.swapaxes(0, axis)[:, 1:-1] for each in (now, before)]) for axis in (0, 1)]
    down, across = (on_grid(cells, _energy(each[2:] - each[1:-1])) for each in ways)

    # On a scaled screen a straight line, with its corners, may come out a pixel thicker in the same colours.
    same_colours = on_grid(cells, outside.max(axis=(0, 1))) <= own_contrast / 16
    snapped = same_colours & (own_contrast >= _PLAIN) & (scale > 1)
    snapped &= around(snapped & (400 * np.minimum(down, across) < down + across), 3, 3, np.logical_or)
    ripples = _RIPPLE * own_contrast < around(contrast, 3, 3, np.maximum)

    thin = on_grid(cells, sum(ridges(each).sum(axis=(0, 1)) for each in ways))
    visible = np.interp(around(thin, 6, 6) / (around(down + across, 6, 6) + 1), _THINNESS, _VISIBLE)
    left_over = np.sqrt(around(on_grid(cells, _energy(outside)) / (contrast + DIM) ** 2, 2, 2))
    # A renderer that moved nothing is not taken to have redrawn the letters either.
    may_snap = cells & around(snapped, 6, 6, np.logical_or) if reach == STILL else cells
    return Strokes(np.where(may_snap, left_over / visible, np.inf), snapped | ripples)


def _outside(patch: Levels, other: Levels) -> Levels:
    cell, darkest, lightest = (
        patch[1:-1, 1:-1],
        pooled(other, 3, 3, np.minimum),
        pooled(other, 3, 3, np.maximum),
    )
    return np.asarray(np.abs(cell - cell.clip(darkest, lightest)))


def _energy(values: Levels) -> NDArray[np.float32]:
    return np.asarray(np.square(values, dtype=np.float32).sum(axis=(0, 1)))
