"""How plainly two pictures differ in each cell of a grid, on a scale where 1 is just visible.

A cell's score is the worst of five measures: shape, ink and speck (`detail`), tone and hue (`colour`).
Noise is everywhere and a defect is somewhere, so a page that is otherwise the same is judged more strictly
than one that differs harmlessly in many other places. On such a noisy page the faulty places get a second
look: noise found elsewhere (`noise_model`) is undone there (`moves`), and edges may snap (`strokes`).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from ..selection import Rect
from .border import borders_differ, with_border_of
from .colour import ColourDifference
from .detail import Detail
from .grid import CELL, Grid, Marks, around, cells_in, patches
from .moves import Moves, Reach, moves_of
from .noise_model import DRIFT, reach_of
from .planes import Planes
from .strokes import Strokes, strokes_of

_ALLOWANCES = (1, 1.7, 2.2)
"""How much more a noisy page may differ: in tone, in hue or ink, in shape or speck."""
_QUIET_CELLS, _NOISY_CELLS = 4, 24
"""The allowances grow from 1 between these numbers of cells that differ harmlessly."""
_SNAPPING_CELLS = 200
"""With fewer harmless cells, what moved was moved by the layout and not by the renderer."""
_MOST_TRIALS = 6 * 10**6
"""Of a cell at an offset, in one band. This bounds the memory of the second look."""
_LINE = 4
"""A line of small text reaches this many cells above and below any of its own."""
_CONTEXT = 8 * CELL
"""No measure looks further than this many pixels from a cell."""
_BAND = 288 * CELL
"""A taller page is judged this many rows at a time, which bounds the memory."""

Rows = Sequence[tuple[int, int]]
"""Stretches of rows from top to bottom, outside which two pictures are known to be equal."""


def visibility(actual: Image.Image, reference: Image.Image, rows: Rows) -> Grid:
    planes = Planes.of(reference)
    has_inside = min(actual.size) >= 3 * CELL
    # Guessing that the page is noisy spares it a second look for its border alone.
    border = reference if has_inside and borders_differ(actual, reference) else None
    measures, differing, noise = _first_look(actual, planes, rows, border)
    if border and noise < _NOISY_CELLS:
        measures, differing, _ = _first_look(actual, planes, rows, None)
    shape = measures[-1].copy()
    scores = _allowing_for(noise, measures)
    if noise < _NOISY_CELLS or scores.max() <= 1 or not has_inside:
        return scores
    scale = planes.scale if noise >= _SNAPPING_CELLS else 1
    reach = reach_of(np.asarray(actual.convert("L")), planes.unpadded, differing, shape, scale)
    if reach is not None:
        _second_look(actual, reference, planes, scores, differing, reach)
    return scores


def _first_look(
    actual: Image.Image, reference: Planes, rows: Rows, border: Image.Image | None
) -> tuple[Grid, Marks, int]:
    """The measures, the cells that differ, and how many of them differ harmlessly."""
    measures = np.zeros((len(_ALLOWANCES), *cells_in(actual.size)), np.float32)
    harmless, differing = np.zeros((2, *measures.shape[1:]), bool)
    for part, here, inner in _bands(rows, actual.size, _BAND):
        piece = actual if part.size == actual.size and not border else actual.crop(part)
        if border:
            with_border_of(border, part, piece)
        found, changed = _measured(piece, reference.rows(part.top, part.bottom))
        for grid, measure in zip(measures, found, strict=True):
            grid[here] = measure[inner]
        differing[here] = changed[inner]
        harmless[here] = (changed & ~around(np.maximum(*found[1:]) > 1, 6, 6, np.logical_or))[inner]
    return measures, differing, int(np.count_nonzero(harmless)) - _pushed_along(harmless, measures[-1])


def _second_look(
    actual: Image.Image, reference: Image.Image, planes: Planes, scores: Grid, differing: Marks, reach: Reach
) -> None:
    """Lower the scores of faulty places to what is left of them."""
    faulty = scores > 1
    near = around(differing, 3, 3, np.logical_or) | faulty
    if reach != DRIFT:
        near &= around(faulty, 12, 12, np.logical_or)
    rows = [(row * CELL, (row + 1) * CELL) for row in np.flatnonzero(faulty.any(axis=1)).tolist()]
    for part, here, inner in _bands(rows, actual.size, _BAND // 2):
        piece, old = actual.crop(part), planes.rows(part.top, part.bottom)
        cells = near[part.top // CELL :][: cells_in(part.size)[0]]
        if np.count_nonzero(cells) * len(reach.offsets(beyond=1)[0]) > _MOST_TRIALS:
            continue
        lightness = np.asarray(piece.convert("L"))
        moves = moves_of(cells, lightness, old.unpadded, reach)
        strokes = strokes_of(cells, lightness, old.unpadded, moves, reach, planes.scale)
        found, _ = _measured(with_border_of(reference, part, _put_back(piece, moves)), old, strokes)
        left_over = around(_allowing_for(_NOISY_CELLS, np.array(found)), 3, 3, np.maximum)
        np.minimum(scores[here], left_over[inner], out=scores[here])


def _put_back(actual: Image.Image, moves: Moves) -> Image.Image:
    width, height = actual.size
    rows, columns = cells_in(actual.size)
    pixels = np.array(actual.crop((0, 0, columns * CELL, rows * CELL)))
    squares = patches(pixels[:height, :width], *moves.in_actual(), CELL)
    pixels.reshape(rows, CELL, columns, CELL, -1)[moves.rows, :, moves.columns] = np.moveaxis(squares, 2, 0)
    return Image.fromarray(pixels[:height, :width])


def _measured(actual: Image.Image, old: Planes, strokes: Strokes | None = None) -> tuple[list[Grid], Marks]:
    """A grid for each allowance, and the cells that differ."""
    new = Planes.of(actual)
    new.confine_changes(old, actual.size)
    colour, detail = ColourDifference(new.means, old.means), Detail(new.lightness, old.lightness)
    ink = detail.ink(colour.colourfulness, strokes.ink_is_noise if strokes else None)
    shape = np.minimum(detail.shape(), strokes.shape) if strokes else detail.shape()
    return [
        colour.tone(detail.contrast),
        np.maximum(colour.hue(detail.contrast), ink),
        np.maximum(shape, detail.speck()),
    ], detail.differing


def _allowing_for(noise: int, measures: Grid) -> Grid:
    for grid, allowance in zip(measures, _ALLOWANCES, strict=True):
        grid /= float(np.interp(noise, (_QUIET_CELLS, _NOISY_CELLS), (1, allowance)))
    return np.asarray(measures.max(axis=0), np.float32)


def _pushed_along(harmless: Marks, shape: Grid) -> int:
    """A wider digit nudges the rest of its line. That lies to one side of it, as noise would not."""
    row, column = divmod(int(shape.argmax()), shape.shape[1])
    if shape[row, column] <= 1:
        return 0
    line = harmless[max(0, row - _LINE) : row + _LINE + 1]
    return abs(int(np.count_nonzero(line[:, :column]) - np.count_nonzero(line[:, column:])))


def _bands(rows: Rows, size: tuple[int, int], tallest: int) -> Iterator[tuple[Rect, slice, slice]]:
    """The rows and their surroundings in whole cells, joined where they are close and cut where long.

    Each is the part to look at, and the rows of cells to judge: counted in the picture, and in the part.
    """
    width, height = size
    stretches: list[list[int]] = []
    for top, bottom in rows:
        top, bottom = max(0, top // CELL - 2) * CELL, -(-min(height, bottom + 2 * CELL) // CELL) * CELL
        if stretches and top <= stretches[-1][1] + 2 * _CONTEXT:
            stretches[-1][1] = bottom
        else:
            stretches.append([top, bottom])
    for start, end in stretches:
        for top in range(start, end, tallest):
            bottom = min(top + tallest, end)
            part = Rect(0, max(0, top - _CONTEXT), width, min(height, bottom + _CONTEXT))
            inner = slice((top - part.top) // CELL, (bottom - part.top) // CELL)
            yield part, slice(top // CELL, bottom // CELL), inner
