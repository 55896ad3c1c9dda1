"""One smooth field of displacement between two pictures, and the warp that undoes it.

Noise moves a whole label or panel together, and a defect moves something against its neighbours. So each
tile votes for the offset at which it fits, the votes are averaged over about two letters, and both pictures
are resampled half-way along the result. A smooth warp cannot tear a picture or cover anything up, so it
leaves a new mark, a missing one and a torn layout for the measures to find.
"""

from __future__ import annotations

import itertools
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .grid import CELL, MARGIN, Grid, Indices, Lightness, Marks, around, pooled, slope, smoothed
from .matching import STILL, Costs, Reach, best_fit, blocks, blurred, costs
from .noise import Noise
from .planes import Planes

_TILE = 2 * CELL
_FAINT = 200
"""A tile whose slopes add up to this many levels has half a vote. Any plain mark has nearly a whole one."""
_GOOD = 0.5
"""At a good fit, a tile and its neighbours differ by at most this share of what they do on average."""
_DISAGREEMENT = 1.5
"""A tile whose offset is this many pixels from that of its surroundings keeps half its vote."""

_Number = TypeVar("_Number", np.uint8, np.int16)


def warped(first: Planes, second: Planes, field: Grid, cells: Marks) -> tuple[Planes, Planes]:
    """Copies that are warped to meet in these cells, and are equal elsewhere."""
    rows, columns = np.nonzero(cells)
    at_cells = field[:, rows, columns] / 2
    at_pixels = _within_cells(field, rows, columns) / 2
    inside = np.arange(MARGIN, MARGIN + CELL)
    ys, xs = rows * CELL + inside[:, None, None], columns * CELL + inside[:, None]
    results = second.copy(), second.copy()
    for result, source, way in zip(results, (first, second), (1, -1), strict=True):
        result.lightness[ys, xs] = pixels = _resampled(source.lightness, ys, xs, way * at_pixels)
        hues = _resampled(source.means[1:], rows + 1, columns + 1, way * at_cells / CELL)
        result.means[:, rows + 1, columns + 1] = np.rint(pixels.mean(axis=(0, 1))), *hues
    return results


def displacement(first: Lightness, second: Lightness, cells: Marks, noise: Noise) -> Grid:
    """Down and across, for each cell: from where something is in `second` to where it is in `first`."""
    tiles = pooled(np.pad(cells, (0, 1)), 2, 2, np.logical_or)[::2, ::2]
    places = np.argwhere(tiles)
    squares = blurred(blocks(second, places * _TILE + MARGIN, _TILE, Reach(1, 1)))
    slopes = np.array([np.abs(slope(squares, axis)).sum(axis=(0, 1)) for axis in (0, 1)], np.float32)
    # A blank tile fits anywhere.
    drawn = np.flatnonzero(slopes.any(axis=0))
    places, squares, slopes = places[drawn], squares.take(drawn, 2), slopes[:, drawn]
    rows, columns = places.T
    if not len(rows) or noise.reach == STILL:
        return np.zeros((2, *cells.shape), np.float32)

    # A pixel further than is allowed, so that a longer move is not taken for the longest allowed one.
    searched = Reach(*(max(each, noise.drift) + 1 for each in noise.reach))
    surroundings = blurred(blocks(first, places * _TILE + MARGIN, _TILE, searched.grown(1)))
    cost = costs(squares, surroundings, searched)
    cost /= cost.mean(axis=0) + _FAINT
    # The wider the search, the more letters it takes to tell the right place from the others.
    for _ in range(2 if noise.drift else 1):
        cost = _with_neighbours(cost, rows, columns, tiles.shape)
    best = best_fit(cost, searched)
    # An offset along a straight edge means nothing, and must not put its tile out of reach.
    offsets = searched.offsets()[best] * (8 * slopes > slopes.max(axis=0)).T
    is_sure = slopes.T > _FAINT
    if noise.is_gradual:
        offsets[_jumps(offsets, is_sure, rows, columns, tiles.shape)] = 0
    allowed = abs(offsets) <= noise.reach
    if noise.drift:
        is_sure &= (cost.min(axis=0) < _GOOD * cost.mean(axis=0))[:, None]
        allowed = _drifted(offsets, noise.reach, is_sure, rows, columns, tiles.shape)
        allowed &= abs(offsets) <= noise.drift
    offsets[~allowed.all(axis=1)] = 0

    # An edge votes only on moves across it.
    weights = slopes / (slopes + _FAINT)
    field = _averaged(offsets, weights, rows, columns, tiles.shape)
    weights /= 1 + ((offsets.T - field[:, rows, columns]) / _DISAGREEMENT) ** 2
    field = _averaged(offsets, weights, rows, columns, tiles.shape).repeat(2, axis=1).repeat(2, axis=2)
    return _spread(field)[:, : cells.shape[0], : cells.shape[1]]


def _averaged(
    offsets: Indices, weights: Grid, rows: Indices, columns: Indices, shape: tuple[int, ...]
) -> Grid:
    """The mean offset around each tile. Where nothing votes, it is continued from further off."""
    votes = np.zeros((2, 2, *shape), np.float32)
    votes[:, :, rows, columns] = weights * offsets.T, weights
    near = _spread(votes)
    total, weight = near + _spread(near) / 20
    return np.asarray(total / (weight + 1e-4))


def _with_neighbours(cost: Costs, rows: Indices, columns: Indices, shape: tuple[int, ...]) -> Costs:
    """One tile could fit the next letter as well as its own. With the eight around it, it cannot."""
    numbers = np.full(np.add(shape, 2), len(rows))
    numbers[rows + 1, columns + 1] = np.arange(len(rows))
    # The last row stays zero, and stands for any neighbour that is not among the tiles.
    by_tile = np.zeros((len(rows) + 1, len(cost)), np.float32)
    by_tile[:-1] = cost.T
    for down, across in ((0, 1), (1, 0)):
        before, after = (numbers[rows + 1 + way * down, columns + 1 + way * across] for way in (-1, 1))
        by_tile[:-1] += (by_tile[before] + by_tile[after]) / 2
    return by_tile[:-1].T


def _jumps(
    offsets: Indices, is_sure: Marks, rows: Indices, columns: Indices, shape: tuple[int, ...]
) -> Marks:
    """The tiles that moved two pixels or more further than one nearby whose offset is sure."""
    jumps = np.zeros(len(offsets), bool)
    for axis, way in itertools.product((0, 1), (1, -1)):
        stayed = np.zeros(shape, bool)
        stayed[rows, columns] = is_sure[:, axis] & (way * offsets[:, axis] <= 0)
        jumps |= (way * offsets[:, axis] >= 2) & around(stayed, 8, 8, np.logical_or)[rows, columns]
    return jumps


def _drifted(
    offsets: Indices, reach: Reach, is_sure: Marks, rows: Indices, columns: Indices, shape: tuple[int, ...]
) -> Marks:
    """The offsets within reach, and those that the letters before them lead up to, two pixels at a time."""
    allowed = abs(offsets) <= reach
    for axis, way in itertools.product((0, 1), (1, -1)):
        length, known = way * offsets[:, axis], allowed[:, axis]
        while (waiting := (length > 0) & ~known).any():
            reached = np.zeros(shape, np.int8)
            reached[rows, columns] = length * (known & is_sure[:, axis])
            follows = waiting & (length <= around(reached, 6, 6, np.maximum)[rows, columns] + 2)
            if not follows.any():
                break
            known |= follows
    return allowed


def _spread(values: Grid) -> Grid:
    padded = np.pad(values, [(0, 0)] * (values.ndim - 2) + [(1, 1)] * 2, "edge")
    return smoothed(smoothed(padded, -1), -2) / np.float32(16)


def _within_cells(field: Grid, rows: Indices, columns: Indices) -> Grid:
    """The field at each pixel of these cells, continued from their centres along its slopes."""
    padded = np.pad(field, ((0, 0), (1, 1), (1, 1)), "edge")
    down = (padded[:, rows + 2, columns + 1] - padded[:, rows, columns + 1])[:, None, None]
    across = (padded[:, rows + 1, columns + 2] - padded[:, rows + 1, columns])[:, None, None]
    steps = (np.arange(CELL, dtype=np.float32) - (CELL - 1) / 2) / (2 * CELL)
    return field[:, rows, columns][:, None, None] + down * steps[:, None, None] + across * steps[:, None]


def _resampled(planes: NDArray[_Number], ys: Indices, xs: Indices, shift: Grid) -> Grid:
    """The values at these places after a shift, by bilinear interpolation over the last two axes."""
    height, width = planes.shape[-2:]
    y = (ys.astype(np.float32) + shift[0]).clip(0, height - 1.01)
    x = (xs.astype(np.float32) + shift[1]).clip(0, width - 1.01)
    top, left = np.floor(y), np.floor(x)
    y -= top
    x -= left
    corner, flat = top.astype(np.intp) * width + left.astype(np.intp), planes.reshape(*planes.shape[:-2], -1)
    a, b, c, d = (flat[..., step:].take(corner, -1).astype(np.float32) for step in (0, 1, width, width + 1))
    upper, lower = a + x * (b - a), c + x * (d - c)
    return np.asarray(np.rint(upper + y * (lower - upper)))
