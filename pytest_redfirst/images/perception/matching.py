"""Block matching: how well a square of one picture fits the other at each of some offsets."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from .grid import Indices, Lightness, smoothed, windows

Blocks = NDArray[np.int16]
"""Squares of lightness, numbered along the last axis so that arithmetic runs over long, unbroken rows."""
Costs = NDArray[np.float32]
"""A row for each offset, and a column for each square."""

_COST_OF_A_PIXEL = 0.04
"""A straight edge fits at any offset along it. This share more for each pixel picks the nearest."""


class Reach(NamedTuple):
    """The longest displacement along each axis, in whole pixels."""

    down: int
    across: int

    def grown(self, by: int) -> Reach:
        return Reach(self.down + by, self.across + by)

    def offsets(self) -> Indices:
        """Every offset within reach, as a row of (down, across), the last changing fastest."""
        return np.indices((2 * self.down + 1, 2 * self.across + 1)).reshape(2, -1).T - self


STILL = Reach(0, 0)


def blocks(plane: Lightness, corners: Indices, size: int, margin: Reach) -> Blocks:
    """The square at each (top, left) of the plane, with a margin around it."""
    squares = windows(plane, corners - margin, size + 2 * margin.down, size + 2 * margin.across)
    return squares.transpose(1, 2, 0).astype(np.int16, order="C")


def blurred(squares: Blocks) -> Blocks:
    """Anti-aliasing counts for little after this. Each side loses a pixel."""
    return smoothed(smoothed(squares, 0), 1) >> 4


def costs(squares: Blocks, surroundings: Blocks, reach: Reach) -> Costs:
    """The sums of absolute differences. A square has at most 256 pixels, so that they fit in 16 bits."""
    size, _, count = squares.shape
    found = np.empty((2 * reach.down + 1, 2 * reach.across + 1, count), np.uint16)
    down, across, along = surroundings.strides
    moved = as_strided(surroundings, (*found.shape[:2], *squares.shape), (down, across, down, across, along))
    error = np.empty(moved.shape[1:], np.int16)
    flat = error.view(np.uint16).reshape(-1, size * size, count)
    for row, sums in zip(moved, found, strict=True):
        np.abs(np.subtract(row, squares, out=error), out=error)
        np.add.reduce(flat, 1, np.uint16, out=sums)
    return found.reshape(-1, count).astype(np.float32)


def best_fit(cost: Costs, reach: Reach) -> Indices:
    """For each square, the row of least cost. Of offsets that fit about equally, that of the shortest."""
    penalty = (1 + _COST_OF_A_PIXEL * np.abs(reach.offsets()).sum(axis=1, keepdims=True)).astype(np.float32)
    return np.asarray(((cost + (cost.mean(axis=0) / 8 + 1e-3)) * penalty).argmin(axis=0))
