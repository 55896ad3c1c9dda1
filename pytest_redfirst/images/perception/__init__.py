"""How plainly two pictures differ in each cell of a grid, on a scale where 1 is just visible.

Noise is all over a picture and a defect is in one place, so the picture itself sets the limits.

1. Each cell is measured after a shift of up to a pixel: in tone and hue (`colour`), and in ink and shape
   (`detail`). A picture that differs harmlessly in many other places gets wider limits.
2. If a cell is still past a limit, a sample of the differences shows whether another renderer drew the
   picture, and how far it displaces things (`noise`).
3. If so, both pictures are warped to meet along one smooth field of displacement (`field`), and the
   faulty cells are measured again. What moved against its neighbours, or too far, is still a fault.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from PIL import Image

from ..selection import Rect
from .colour import ColourDifference
from .detail import Detail, differing_cells
from .field import aligned
from .grid import CELL, Grid, Marks, around, cells_in
from .matching import STILL
from .noise import SAMPLE, Noise, estimate_noise
from .planes import Planes

_NOISY = np.array([1, 1.7, 1.7, 2.2], np.float32)
"""How many times more a noisy picture may differ than one that is otherwise the same, in each measure."""
_INK, _SHAPE = 2, 3
"""Their places among the measures: tone, hue, ink and shape."""
_REDRAWN_SHAPE = 3.5
"""The same factor for the shape of letters that were hinted in another way."""
_INK_MARGIN, _MOST_INK = 1.6, 3.6
"""Where all letters came out lighter or heavier, one place may do so this many times more, up to a limit."""
_QUIET_CELLS, _NOISY_CELLS = 4, 24
"""The factors grow from 1 between these numbers of cells that differ harmlessly."""
_LINE = 4
"""A line of small text reaches this many cells above and below any of its own."""
_CONTEXT = 8 * CELL
"""No measure looks further than this many pixels from a cell."""
_TALLEST_BAND = 288 * CELL
"""A taller page is measured this many rows at a time, which bounds the memory."""

Rows = Sequence[tuple[int, int]]
"""Stretches of rows from top to bottom, outside which two pictures are known to be equal."""


@dataclass
class _Band:
    """Some rows of both pictures, measured. The rows around them are context, and count as equal."""

    first: Planes
    second: Planes
    top: int
    """The row of cells of the picture at which the context starts."""
    inner: slice
    """The rows of cells, counted from `top`, that this band judges."""
    measures: Grid
    differing: Marks

    @classmethod
    def measured(cls, images: Sequence[Image.Image], top: int, bottom: int) -> _Band:
        width, height = images[0].size
        part = 0, max(0, top - _CONTEXT), width, min(height, bottom + _CONTEXT)
        first, second = (
            Planes.of(image if part == (0, 0, width, height) else image.crop(part)) for image in images
        )
        first.confine_changes(second)
        measures, differing = _measures(first, second)
        inner = slice((top - part[1]) // CELL, (bottom - part[1]) // CELL)
        for context in (np.s_[: inner.start], np.s_[inner.stop :]):
            measures[:, context], differing[context] = 0, False
        return cls(first, second, part[1] // CELL, inner, measures, differing)

    def scores(self, factors: Grid) -> Grid:
        return _worst(self.measures, factors)

    def harmless(self) -> Marks:
        """The cells that differ, but lie well away from any that would be a fault on a quiet picture."""
        near_faults = around(self.measures[1:].max(axis=0) > 1, 6, 6, np.logical_or)
        return np.asarray(self.differing & ~near_faults)

    def forgive(self, scores: Grid, noise: Noise, factors: Grid, is_noisy: bool) -> None:
        """Lower the scores of faulty cells to what is left of them when the pictures are aligned."""
        faulty = scores > 1
        # On a noisy picture the outermost pixels say nothing, since things slide in there from beyond it.
        at_border = is_noisy and (faulty[[0, -1]].any() or faulty[:, [0, -1]].any())
        if not faulty.any() or (noise.reach == STILL and not at_border):
            return
        if noise.reach == STILL:
            inside = slice(_CONTEXT // CELL, -_CONTEXT // CELL)
            faulty[inside, inside] = False
        first = self.first.with_border_of(self.second) if is_noisy else self.first
        first, second = aligned(first, self.second, around(faulty, 12, 12, np.logical_or), noise)
        near = around(faulty, 4, 4, np.logical_or)
        # Warping may carry a fault into the next cell.
        residual = around(_worst(_measures(first, second)[0], factors), 3, 3, np.maximum)
        np.minimum(scores, residual, out=scores, where=near)


def visibility(actual: Image.Image, reference: Image.Image, rows: Rows) -> Grid:
    """The score of each cell. It is the same whichever picture is given first."""
    grid = np.zeros(cells_in(actual.size), np.float32)
    images = _in_fixed_order(actual, reference, rows)
    bands = [_Band.measured(images, top, bottom) for top, bottom in _stretches(rows, actual.height)]
    if not bands:
        return grid
    harmless = _count_harmless(bands)
    factors = 1 + (_NOISY - 1) * np.float32(np.interp(harmless, (_QUIET_CELLS, _NOISY_CELLS), (0, 1)))
    scores = [band.scores(factors) for band in bands]
    if any(each.max() > 1 for each in scores) and min(actual.size) >= 3 * CELL:
        noise = estimate_noise(
            np.vstack([band.first.unpadded for band in bands]),
            np.vstack([band.second.unpadded for band in bands]),
            np.vstack([band.differing for band in bands]),
            harmless,
            images[1],
        )
        if noise.is_redrawn:
            factors = _factors_for_redrawn(noise, np.vstack([band.measures[_INK] for band in bands]))
            scores = [band.scores(factors) for band in bands]
        for band, each in zip(bands, scores, strict=True):
            band.forgive(each, noise, factors, harmless >= _NOISY_CELLS)
    for band, each in zip(bands, scores, strict=True):
        grid[band.top :][band.inner] = each[band.inner]
    return grid


def _measures(first: Planes, second: Planes) -> tuple[Grid, Marks]:
    """The tone, hue, ink and shape of each cell, and the cells whose lightness differs."""
    differing = differing_cells(first.lightness, second.lightness)
    measures = np.zeros((len(_NOISY), *differing.shape), np.float32)
    recoloured = (first.means != second.means).any(axis=0)
    changed = Rect.around(differing | recoloured[1:-1, 1:-1])
    if not changed.empty:
        cells = changed.grown(_CONTEXT // CELL).within(Rect(0, 0, *differing.shape[::-1]))
        first, second = first.within(cells), second.within(cells)
        colour = ColourDifference(first.means, second.means)
        detail = Detail(first.lightness, second.lightness, differing[cells.slices])
        tone, hue, ink, shape = (measure[cells.slices] for measure in measures)
        tone[:], hue[:] = colour.tone(detail.contrast), colour.hue(detail.contrast)
        ink[:], shape[:] = detail.ink(colour.colourfulness), np.maximum(detail.shape(), detail.speck())
    return measures, differing


def _worst(measures: Grid, factors: Grid) -> Grid:
    return reduce(np.maximum, map(np.divide, measures, factors))


def _count_harmless(bands: Sequence[_Band]) -> int:
    harmless = [band.harmless() for band in bands]
    count = int(sum(map(np.count_nonzero, harmless)))
    worst = max(range(len(bands)), key=lambda index: bands[index].measures[_SHAPE].max())
    shape = bands[worst].measures[_SHAPE]
    row, column = divmod(int(shape.argmax()), shape.shape[1])
    if shape[row, column] > 1:
        # A wider digit nudges the rest of its line. That lies to one side of it, as noise would not.
        line = harmless[worst][max(0, row - _LINE) : row + _LINE + 1]
        count -= int(abs(np.count_nonzero(line[:, :column]) - np.count_nonzero(line[:, column:])))
    return count


def _factors_for_redrawn(noise: Noise, ink: Grid) -> Grid:
    factors = _NOISY.copy()
    factors[_SHAPE] += noise.hinting * (_REDRAWN_SHAPE - _NOISY[_SHAPE])
    if noise.redrawn_in_place:
        usual = np.median([ink[cells].max() for cells in noise.redrawn_in_place])
        factors[_INK] = np.clip(_INK_MARGIN * usual, _NOISY[_INK], _MOST_INK)
    return factors


def _in_fixed_order(one: Image.Image, other: Image.Image, rows: Rows) -> tuple[Image.Image, Image.Image]:
    """Block matching looks from one picture into the other. Their bytes choose which, not the caller."""
    for top, bottom in rows:
        for y in range(top, bottom, SAMPLE):
            mine, theirs = (image.crop((0, y, one.width, y + SAMPLE)).tobytes() for image in (one, other))
            if mine != theirs:
                return (one, other) if mine < theirs else (other, one)
    return one, other


def _stretches(rows: Rows, height: int) -> Iterator[tuple[int, int]]:
    """The rows and those beside them, in whole samples: joined where they are close, and cut where long."""
    joined: list[list[int]] = []
    for top, bottom in rows:
        top = max(0, top - 2 * CELL) // SAMPLE * SAMPLE
        bottom = -(-min(height, bottom + 2 * CELL) // SAMPLE) * SAMPLE
        if joined and top <= joined[-1][1] + 2 * _CONTEXT:
            joined[-1][1] = bottom
        else:
            joined.append([top, bottom])
    for start, end in joined:
        for top in range(start, end, _TALLEST_BAND):
            yield top, min(top + _TALLEST_BAND, end)
