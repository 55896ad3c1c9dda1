"""Changes of colour, seen as if out of focus.

Coloured fringes on text and JPEG's coarse colour cancel out over a few pixels. A new colour does not.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .grid import CELL, Grid, around, pooled, slope, smoothed

# What is just visible, in levels out of 255: on a flat area, and more for each level of contrast nearby.
_TONE, _TONE_BY_CONTRAST = 3.0, 0.16
_HUE, _HUE_BY_CONTRAST, _HUE_BY_COLOURFULNESS = 5.0, 0.025, 0.08
_LINE_BY_COLOURFULNESS = 0.07

_ROUNDING = 2
"""Means of hue differ by this many levels when only their rounding does."""
_LINE = 12
"""A change of hue is added up over this many cells each way."""
_WORTH_ADDING_UP = 0.5
"""Unless one cell comes this near its limit, no line does."""

Plane = NDArray[np.int16]


class ColourDifference:
    """The mean lightness, redness and blueness of each cell, in both pictures."""

    def __init__(self, new: Plane, old: Plane) -> None:
        self._lightness, *self._hues = zip(new, old, strict=True)
        hues = (*new[1:], *old[1:])
        spreads = [pooled(hue, 3, 3, np.maximum) - pooled(hue, 3, 3, np.minimum) for hue in hues]
        self.colourfulness: Grid = np.maximum.reduce(spreads).astype(np.float32)
        """How much the hue varies around each cell."""

    def tone(self, contrast: Grid) -> Grid:
        return _unexplained(*self._lightness) / (_TONE + _TONE_BY_CONTRAST * contrast)

    def hue(self, contrast: Grid) -> Grid:
        limit = _HUE + _HUE_BY_CONTRAST * contrast + _HUE_BY_COLOURFULNESS * self.colourfulness
        here = np.maximum(*(_unexplained(*pair) for pair in self._hues)) / limit
        return np.asarray(
            np.maximum(here, self._hue_along_lines()) if here.max() > _WORTH_ADDING_UP else here
        )

    def _hue_along_lines(self) -> Grid:
        """A thin line has little colour in any one cell. Its change adds up along it, and noise cancels."""
        changes = [(new - old)[1:-1, 1:-1] for new, old in self._hues]
        changed = np.maximum(*map(abs, changes)) > _ROUNDING
        limits = (_HUE + _LINE_BY_COLOURFULNESS * self.colourfulness) * changed
        sums = []
        for change, (new, old) in zip(changes, self._hues, strict=True):
            both = (new + old).astype(np.float32)
            total, across, down = (
                abs(around(each, _LINE, _LINE))
                for each in (
                    change * changed.astype(np.float32),
                    slope(both[1:-1], 1),
                    slope(both[:, 1:-1], 0),
                )
            )
            sums.append(total - (across + down) / (4 * CELL))
        # A few changed cells make no line, so the limit has a floor.
        return np.asarray(np.maximum(*sums) * changed / (around(limits, _LINE, _LINE) + _HUE * _LINE / 2))


def _unexplained(new: Plane, old: Plane) -> Grid:
    """The blurred change, less what moving the picture by one pixel could have caused."""
    both = new + old
    change = np.abs(smoothed(smoothed(new - old, 0), 1))
    by_moving = (np.abs(slope(smoothed(both, 0), 1)) + np.abs(slope(smoothed(both, 1), 0))) // CELL
    return np.asarray(np.maximum(change - by_moving, 0), np.float32) / np.float32(16)
