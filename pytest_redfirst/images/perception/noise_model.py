"""What the renderer did all over the picture, and so may have done at a place that looks faulty.

Two kinds of noise move things by more than a pixel. A scaled browser snaps to its own pixel, which is up
to two of the picture's: many things move, and all the same way. Other hinting rounds the width of
each letter, and the errors add up along a label: letters are redrawn in several lines, and
drift both left and right, a step at a time.
"""

from __future__ import annotations

import numpy as np

from .grid import CELL, Grid, Indices, Lightness, Marks, patches, pooled, slope
from .moves import STILL, Reach, blurred, misfits, preferring_near

DRIFT = Reach(range(-5, 6), range(-5, 6))
_SNAP = 2
_TRIED = Reach(range(-_SNAP, _SNAP + 1), range(-_SNAP, _SNAP + 1))

_TILE = 3
"""The evidence is tiles of this many cells a side: all that differ, or on a full page a sample."""
_MOST_TILES = 400
_UNLIKE = 0.15
"""A tile is not found again if its misfit is more than this share of the energy of its slopes."""

_FEWEST_SNAPPED, _SNAPPED_ROWS = 12, 24
"""Snapping moves this many tiles, spread over more rows of cells than one label could cover."""
_WHOLE = 0.3
"""A move by whole pixels leaves less than this share of the misfit."""

_FEWEST_LINES = 3
"""That lie well apart, and changed enough to be faulty on a page without noise."""
_REDRAWN = 0.25
"""The usual change of shape of hinted letters that stayed in place."""
_STEPS = 0.04
"""The share of tiles of text that moved a pixel more or less than the one beside them."""
_SPARSE_CELLS = 8000
"""Where more differ, lines are long, and hinting would carry their ends out of reach."""


def reach_of(new: Lightness, old: Lightness, differing: Marks, shape: Grid, scale: float) -> Reach | None:
    """None if much of the text is other text. `shape` is that measure as on a page without noise."""
    is_sparse = bool(np.count_nonzero(differing) <= _SPARSE_CELLS)
    tiles = _Tiles(new, old, differing, is_sparse)
    if tiles.are_other_text():
        return None
    if is_sparse and tiles.drifted(shape):
        return DRIFT
    if scale > 1 and tiles.snapped(by=round(scale)):
        return Reach(_usual_way(tiles.down), _usual_way(tiles.across))
    return STILL


class _Tiles:
    """Block matching on a sample of the differing tiles, as evidence of the kind of noise."""

    def __init__(self, new: Lightness, old: Lightness, differing: Marks, is_sparse: bool) -> None:
        counts = pooled(differing.view(np.uint8), _TILE, _TILE)[::_TILE, ::_TILE]
        rows, columns = np.nonzero(counts > _TILE**2 / 2)
        self._stride = stride = 1 if is_sparse else 1 + len(rows) // _MOST_TILES
        self._rows, self._columns = rows, columns = rows[::stride] * _TILE, columns[::stride] * _TILE

        soft = blurred(patches(old, rows * CELL, columns * CELL, _TILE * CELL, 1))
        x, y = slope(soft, 1)[1:-1], slope(soft, 0)[:, 1:-1]
        xx, yy, xy = (np.einsum("yxt,yxt->t", *pair) for pair in ((x, x), (y, y), (x, y)))
        # Strong slopes that run both ways pin a move down.
        self._is_text = (xx * yy - xy * xy > 0.1 * (xx + yy) ** 2) & (xx + yy > 20_000)

        offsets = _TRIED.offsets()
        misfit = misfits(new, old, rows, columns, _TILE * CELL, *offsets)
        self._is_unlike = misfit.min(axis=1) > _UNLIKE * (xx + yy)
        self._is_whole = misfit.min(axis=1) < _WHOLE * misfit[:, misfit.shape[1] // 2]
        best = preferring_near(misfit, *offsets).argmin(axis=1)
        self.down, self.across = (each[best] for each in offsets)
        self._distance = np.maximum(abs(self.down), abs(self.across))

    def are_other_text(self) -> bool:
        return bool(self._is_unlike[self._is_text].sum() > 8 + self._is_text.sum() / 4)

    def snapped(self, by: int) -> bool:
        rows = self._rows[self._is_whole & (self._distance <= by)]
        return bool(len(rows) * self._stride >= _FEWEST_SNAPPED and np.ptp(rows) >= _SNAPPED_ROWS)

    def drifted(self, shape: Grid) -> bool:
        """Columns that the layout pushed apart also move both ways, but in one piece, and are not redrawn."""
        text = self._is_text
        rows, columns, across = self._rows[text], self._columns[text], self.across[text]
        change = pooled(shape, _TILE, _TILE, np.maximum)[rows, columns]
        lines = np.count_nonzero(np.diff(rows[change > 1], prepend=-len(shape)) > 2 * _TILE)
        in_place = change[self._distance[text] == 0]
        steps = np.diff(across)[(np.diff(rows) == 0) & (np.diff(columns) == _TILE)]
        return bool(
            lines >= _FEWEST_LINES
            and across.min() < 0 < across.max()
            and np.count_nonzero(in_place >= _REDRAWN) > len(in_place) / 2
            and np.count_nonzero(abs(steps) == 1) > _STEPS * len(steps)
        )


def _usual_way(moves: Indices) -> range:
    return range(-_SNAP, 1) if np.sign(moves).sum() < 0 else range(_SNAP + 1)
