"""Where each cell of the reference is found in the actual, if it moved in a way that the renderer explains.

A window of about two letters is tried at every whole-pixel offset. A cell then takes the best of the moves
of the windows around it, or stays, so that a label can move while a grid line behind it does not.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .grid import CELL, Indices, Lightness, Marks, around, on_grid, patches, smoothed

_WINDOW = 2
"""A window reaches this many cells from its middle."""
_WORTHWHILE, _AS_GOOD = 0.7, 1.3
"""A move may leave this share of the misfit, and this many times what the best of all moves leaves."""
_COST_OF_A_PIXEL = 0.05
"""A straight edge fits at any offset along it; this share more for each pixel picks the nearest."""
_FREE = 2
"""A longer move must be reached by steps."""
_NEIGHBOURHOOD = 12, 24
"""In cells, across a move and along it: where its last step is looked for."""
_BATCH = 2048

Misfits = NDArray[np.float32]


class Reach(NamedTuple):
    """The moves, in pixels, that may be undone."""

    down: range = range(1)
    across: range = range(1)

    def offsets(self, beyond: int = 0) -> tuple[Indices, Indices]:
        """Down and across, of every move that lies at most so far beyond the reach."""
        down, across = np.meshgrid(*(range(way.start - beyond, way.stop + beyond) for way in self))
        return down.ravel(), across.ravel()


STILL = Reach()


class Moves(NamedTuple):
    """For each of some cells, its place in the grid and its move in pixels."""

    rows: Indices
    columns: Indices
    down: Indices
    across: Indices

    def in_actual(self) -> tuple[Indices, Indices]:
        return self.rows * CELL + self.down, self.columns * CELL + self.across

    def in_reference(self) -> tuple[Indices, Indices]:
        return self.rows * CELL, self.columns * CELL


def moves_of(cells: Marks, new: Lightness, old: Lightness, reach: Reach) -> Moves:
    rows, columns = np.nonzero(cells)
    if reach == STILL:
        return Moves(rows, columns, 0 * rows, 0 * rows)
    # A pixel further than is allowed, so that a larger move is not taken for the nearest allowed one.
    down, across = reach.offsets(beyond=1)
    still = np.argmin(abs(down) + abs(across))
    numbers = np.full(np.add(cells.shape, 2 * _WINDOW), len(rows))
    numbers[rows + _WINDOW, columns + _WINDOW] = np.arange(len(rows))

    def beside(below: int, right: int) -> Indices:
        """Each cell's neighbour. One that is not among the cells gets a spare number after them."""
        return numbers[rows + _WINDOW + below, columns + _WINDOW + right]

    own = misfits(new, old, rows, columns, CELL, down, across)
    windows = own.copy()
    for below, right in ((0, 1), (1, 0)):
        spared = np.pad(windows, ((0, 1), (0, 0)))
        windows[:] = 0
        for step in range(-_WINDOW, _WINDOW + 1):
            windows += spared[beside(below * step, right * step)]
    least = preferring_near(windows, down, across).min(axis=1)
    allowed = np.isin(down, reach.down) & np.isin(across, reach.across)
    allowed &= np.minimum(abs(down), abs(across)) <= _FREE
    windows[:, ~allowed] = np.inf
    best = windows.argmin(axis=1)
    best[windows.min(axis=1) > np.minimum(_WORTHWHILE * windows[:, still], _AS_GOOD * least)] = still
    jumped = _jumped(cells, across[best], _NEIGHBOURHOOD) | _jumped(cells, down[best], _NEIGHBOURHOOD[::-1])
    best[jumped] = still

    nearby = [np.append(best, still)[beside(*way)] for way in itertools.product((0, -1, 1), repeat=2)]
    choices = np.stack([*nearby, np.full_like(best, still)], axis=1)
    chosen = choices[np.arange(len(best)), np.take_along_axis(own, choices, axis=1).argmin(axis=1)]
    return Moves(rows, columns, down[chosen], across[chosen])


def misfits(
    new: Lightness, old: Lightness, rows: Indices, columns: Indices, size: int, down: Indices, across: Indices
) -> Misfits:
    """For a square at each cell and for each offset, the sum of squares of the blurred difference."""
    found, border = np.empty((len(down), len(rows)), np.float32), int(np.abs([down, across]).max())
    surroundings = patches(new, rows * CELL, columns * CELL, size, border + 1)
    squares = patches(old, rows * CELL, columns * CELL, size, 1)
    for start in range(0, len(rows), _BATCH):
        batch = slice(start, start + _BATCH)
        there, here = blurred(surroundings[..., batch]), blurred(squares[..., batch])
        for misfit, y, x in zip(found, down + border, across + border, strict=True):
            error = there[y : y + size, x : x + size] - here
            misfit[batch] = np.einsum("yxp,yxp->p", error, error)
    return np.ascontiguousarray(found.T)


def blurred(squares: Lightness) -> NDArray[np.float32]:
    return smoothed(smoothed(squares * np.float32(1 / 16), 0), 1)


def preferring_near(misfit: Misfits, down: Indices, across: Indices) -> Misfits:
    """In place."""
    misfit += 100
    misfit *= (1 + _COST_OF_A_PIXEL * (abs(down) + abs(across))).astype(np.float32)
    return misfit


def _jumped(cells: Marks, distances: Indices, neighbourhood: tuple[int, int]) -> Marks:
    """Letters drift a pixel at a time, and carry along what is beside them. A moved thing jumps."""
    grid = on_grid(cells, distances)
    jumped = np.zeros_like(cells)
    for moved in (grid, -grid):
        reached = moved == 1
        for distance in range(2, int(moved.max()) + 1):
            # First from what moved a pixel less, then on through what moved as far.
            for _ in range(3):
                reached = (moved == distance) & around(reached, *neighbourhood, np.logical_or)
            if distance > _FREE:
                jumped |= (moved == distance) & ~reached
    return jumped[cells]
