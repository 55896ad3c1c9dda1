"""How plainly two pictures differ in each cell of a grid, on a scale where 1 is just visible.

Noise is all over a picture and a defect is in one place, so the picture itself sets the limits.

1. Each cell is measured after a shift of up to a pixel: in tone and hue (`colour`), and in ink and shape
   (`detail`). A picture that differs harmlessly in many other places gets wider limits, where it shows the
   same thing drawn anew (`network`).
2. If a cell is still past a limit, a sample of the differences shows whether another renderer drew the
   picture, and how far it displaces things (`noise`).
3. If so, both pictures are warped to meet along one smooth field of displacement (`field`), and the
   faulty cells are measured again. What moved against its neighbours, or too far, is still a fault.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .field import displacement
from .grid import CELL, MARGIN, Grid, Marks, around, cells_in
from .matching import STILL
from .measures import INK, SHAPE, Measures
from .noise import SAMPLE, Noise, estimate_noise
from .planes import Planes

_NOISY = np.array([1, 1.7, 1.7, 3.2], np.float32)
"""How many times more a noisy picture may differ than one that is otherwise the same, in each measure."""
_REDRAWN_SHAPE = 5.5
"""The same factor for the shape of letters that were hinted in another way."""
_INK_MARGIN, _LEAST_INK, _MOST_INK = 2.5, 2, 5
"""Where all letters came out lighter or heavier, one place may do so this many times more, up to a limit."""
_QUIET_CELLS, _NOISY_CELLS = 4, 24
"""The factors grow from 1 between these numbers of cells that differ harmlessly."""
_LINE = 4
"""A line of small text reaches this many cells above and below any of its own."""
_MOST_DRIFTED = 24_000
"""Faults over more cells of a band are not just the ends of labels, and a wide search would be slow."""
_TALLEST_BAND = 288 * CELL
"""A taller page is measured this many rows at a time, which bounds the memory."""

_Number = TypeVar("_Number", bound=np.generic)

Rows = Sequence[tuple[int, int]]
"""Stretches of rows from top to bottom, outside which two pictures are known to be equal."""


@dataclass
class _Band:
    """Some rows of both pictures, measured. The rows around them are context, and count as equal."""

    measures: Measures
    top: int
    """The row of cells of the picture at which the context starts."""
    inner: slice
    """The rows of cells, counted from `top`, that this band judges."""

    @classmethod
    def measured(cls, images: Sequence[Image.Image], top: int, bottom: int) -> _Band:
        width, height = images[0].size
        part = 0, max(0, top - MARGIN), width, min(height, bottom + MARGIN)
        first, second = (
            Planes.of(image if part == (0, 0, width, height) else image.crop(part)) for image in images
        )
        first.confine_changes(second)
        measures = Measures.in_place(first, second)
        inner = slice((top - part[1]) // CELL, (bottom - part[1]) // CELL)
        for context in (np.s_[: inner.start], np.s_[inner.stop :]):
            measures.values[:, context], measures.differing[context] = 0, False
        return cls(measures, part[1] // CELL, inner)

    def harmless(self) -> Marks:
        """The cells that differ, but lie well away from any that would be a fault on a quiet picture."""
        near_faults = around(self.measures.values[1:].max(axis=0) > 1, 6, 6, np.logical_or)
        return np.asarray(self.measures.differing & ~near_faults)

    def forgiven(self, noise: Noise, factors: Grid, is_noisy: bool) -> Grid:
        """The scores, with those of faulty cells lowered to what is left when the pictures are aligned."""
        scores = self.measures.scores(factors)
        faulty = scores > 1
        # On a noisy picture the outermost pixels say nothing, since things slide in there from beyond it.
        at_border = is_noisy and (faulty[[0, -1]].any() or faulty[:, [0, -1]].any())
        if not faulty.any() or (noise.reach == STILL and not at_border):
            return scores
        if noise.reach == STILL:
            inside = slice(MARGIN // CELL, -MARGIN // CELL)
            faulty[inside, inside] = False
        first, second = self.measures.first, self.measures.second
        if is_noisy:
            first.take_border_of(second)
        # A wide search is slow and can find a false fit, so it only gets what the narrow one leaves.
        for attempt in (replace(noise, drift=0), noise)[: 1 + bool(noise.drift)]:
            cells = around(faulty, 12, 12, np.logical_or)
            if attempt.drift and np.count_nonzero(cells) > _MOST_DRIFTED:
                break
            field = displacement(first.lightness, second.lightness, cells, attempt)
            # Warping may carry a fault into the next cell.
            residual = around(self.measures.along(field, cells).scores(factors), 3, 3, np.maximum)
            np.minimum(scores, residual, out=scores, where=around(faulty, 4, 4, np.logical_or))
            if not (faulty := scores > 1).any():
                break
        return scores


def visibility(actual: Image.Image, reference: Image.Image, rows: Rows) -> Grid:
    """The score of each cell. It is the same whichever picture is given first."""
    grid = np.zeros(cells_in(actual.size), np.float32)
    images = _in_fixed_order(actual, reference, rows)
    bands = [_Band.measured(images, top, bottom) for top, bottom in _stretches(rows, actual.height)]
    if not bands:
        return grid
    harmless = _count_harmless(bands)
    factors = 1 + (_NOISY - 1) * np.float32(np.interp(harmless, (_QUIET_CELLS, _NOISY_CELLS), (0, 1)))
    scores = [band.measures.sizes(factors) for band in bands]
    if all(each.max() <= 1 for each in scores):
        scores = [band.measures.scores(factors) for band in bands]
    if any(each.max() > 1 for each in scores) and min(actual.size) >= 3 * CELL:
        noise = estimate_noise(
            _stacked([band.measures.first.lightness for band in bands]),
            _stacked([band.measures.second.lightness for band in bands]),
            _stacked([band.measures.differing for band in bands], 2 * MARGIN // CELL),
            harmless,
            images[1],
        )
        if noise.is_redrawn:
            ink = _stacked([band.measures.values[INK] for band in bands], 2 * MARGIN // CELL)
            factors = _factors_for_redrawn(noise, ink)
        scores = [band.forgiven(noise, factors, harmless >= _NOISY_CELLS) for band in bands]
    for band, each in zip(bands, scores, strict=True):
        grid[band.top :][band.inner] = each[band.inner]
    return grid


def _count_harmless(bands: Sequence[_Band]) -> int:
    harmless = [band.harmless() for band in bands]
    count = int(sum(map(np.count_nonzero, harmless)))
    worst = max(range(len(bands)), key=lambda index: bands[index].measures.values[SHAPE].max())
    shape = bands[worst].measures.values[SHAPE]
    row, column = divmod(int(shape.argmax()), shape.shape[1])
    if shape[row, column] > 1:
        # A wider digit nudges the rest of its line. That lies to one side of it, as noise would not.
        line = harmless[worst][max(0, row - _LINE) : row + _LINE + 1]
        count -= int(abs(np.count_nonzero(line[:, :column]) - np.count_nonzero(line[:, column:])))
    return count


def _factors_for_redrawn(noise: Noise, ink: Grid) -> Grid:
    factors = _NOISY.copy()
    factors[SHAPE] += noise.hinting * (_REDRAWN_SHAPE - _NOISY[SHAPE])
    if noise.redrawn_in_place:
        usual = np.median([ink[cells].max() for cells in noise.redrawn_in_place])
        factors[INK] = np.clip(_INK_MARGIN * usual, _LEAST_INK, _MOST_INK)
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
        if joined and top <= joined[-1][1] + 2 * MARGIN:
            joined[-1][1] = bottom
        else:
            joined.append([top, bottom])
    for start, end in joined:
        for top in range(start, end, _TALLEST_BAND):
            yield top, min(top + _TALLEST_BAND, end)


def _stacked(parts: Sequence[NDArray[_Number]], gap: int = 0) -> NDArray[_Number]:
    """One below the other. A grid needs a gap where a plane has its margins."""
    return parts[0] if len(parts) == 1 else np.vstack([np.pad(each, ((0, gap), (0, 0))) for each in parts])
