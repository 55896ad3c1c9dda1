"""Did another renderer draw the picture, and how far does it displace things?

A change of layout moves letters and leaves their shapes alone. Another version of FreeType, Skia or
matplotlib draws every letter a little differently, and since labels then measure differently, whatever is
laid out around them moves too. So a sample of the squares that differ is aligned as well as a rigid shift
can. If many are still not quite the same, in whole words and in several places, the text was redrawn, and
moves like those in the sample are noise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from .grid import CELL, Indices, Lightness, Marks, pooled, slope
from .matching import STILL, Blocks, Reach, best_fit, blocks, blurred, costs

SAMPLE = 4 * CELL
"""The side of a sampled square, in pixels: about two letters."""
_CELLS = SAMPLE // CELL
_MOST_CANDIDATES, _MOST_SAMPLES = 600, 96
_SEARCHED = Reach(4, 4)

# The residual of a square, as the length in pixels of a shift that would differ as much.
_REDRAWN = 0.18
"""Less is left by resampling the same letters."""
_HINTED = 0.36
"""More is left where strokes were fitted to other pixels."""
_OTHER = 0.9
"""More is left by other letters."""
_REDRAWN_QUARTER = 0.1
_PLAINLY_DRAWN = 5000
"""The energy of the slopes of a small, pale letter."""

# Shares of the sample.
_MOST_UNMATCHED = 0.3
_FULLY_HINTED = 0.3

# Displacements in pixels. The usual one is the upper quartile of the sample's.
_LONGEST_USUAL, _LONGEST_REACH = 3.6, 7
_MOVED, _ABOUT_ONE, _UNDER_TWO = 0.65, 1.6, 1.75
"""A usual one below the first is only the blur of edges. From the last up, it is a move that is a fault."""
_SPREAD = 1.3
"""Noise may move one thing this much further than is usual."""
_BY_HINTING = {False: 3, True: 5}
"""And this much more where hinting resized the labels, by whether the picture is dense."""

_NOISY_ALL_OVER = 200
"""With fewer cells that differ harmlessly, what moved by two pixels was moved by the layout."""
_SMALL_PICTURE = 500_000
"""Up to this many pixels, a picture may be of one component with one label."""

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Noise:
    """What the renderer did, as far as a sample of the differences shows."""

    reach: Reach = STILL
    """The longest displacement that is put down to it."""
    is_gradual: bool = False
    """Whether things that lie close together must also stay within a pixel of each other."""
    is_redrawn: bool = False
    hinting: float = 0
    """How much the letters changed: from 0 if they were only spaced anew, to 1 if they were hinted anew."""
    redrawn_in_place: list[tuple[slice, slice]] = field(default_factory=list)
    """The cells of each sample that was redrawn, and moved by no more than a pixel."""


def estimate_noise(
    first: Lightness, second: Lightness, differing: Marks, harmless: int, picture: Image.Image
) -> Noise:
    """The planes may hold only the rows of `picture` that differ. `harmless` is a count of cells."""
    counts = pooled(np.pad(differing, (0, _CELLS - 1)).view(np.uint8), _CELLS, _CELLS)[::_CELLS, ::_CELLS]
    corners = _thinned(np.argwhere(counts > _CELLS) * SAMPLE, _MOST_CANDIDATES)
    corners = _thinned(corners[_is_textured(second, corners)], _MOST_SAMPLES)
    if not len(corners):
        return Noise()
    samples = _Matches(first, second, corners, SAMPLE)
    unmatched = (samples.residual > _OTHER) | (samples.distance > _SEARCHED.down + 0.2).any(axis=1)
    if unmatched.mean() > _MOST_UNMATCHED:
        return Noise()
    distances = np.sort(samples.distance[~unmatched], axis=0)
    usual = distances[round(0.75 * (len(distances) - 1))]
    if usual.max() > _LONGEST_USUAL:
        return Noise()

    redrawn = (samples.residual > _REDRAWN) & ~unmatched & ~samples.is_partly_exact
    redrawn[redrawn] = _is_wholly_changed(second, differing, corners[redrawn])
    if (
        redrawn.sum() > max(2, unmatched.sum())
        and _is_widespread(corners[redrawn], picture)
        and _differ_in_every_part(first, second, corners[redrawn])
    ):
        hinting = min(1, float((samples.residual[redrawn] > _HINTED).mean()) / _FULLY_HINTED)
        longest = usual + _SPREAD + hinting * _BY_HINTING[_is_dense(second, corners)]
        in_place = corners[redrawn & (samples.distance < 1.1).all(axis=1)] // CELL
        cells = [np.s_[row : row + _CELLS, column : column + _CELLS] for row, column in in_place.tolist()]
        reach = Reach(*np.minimum(longest, _LONGEST_REACH).astype(int).tolist())
        return Noise(reach, is_redrawn=True, hinting=hinting, redrawn_in_place=cells)

    if usual.max() < _MOVED:
        return Noise()
    is_noisy = harmless >= _NOISY_ALL_OVER
    # A dense screen rounds to its own unit, which is two pixels. A move of less is noise even on its own.
    if (is_noisy or usual.max() < _UNDER_TWO) and _is_dense(second, corners):
        return Noise(Reach(2, 2))
    # Where much has moved by one pixel, rounding may add up to two further on.
    if is_noisy and usual.max() < _ABOUT_ONE:
        return Noise(Reach(*np.where(usual < _MOVED, 1, 2).tolist()), is_gradual=True)
    return Noise()


class _Matches:
    """Squares of one picture, each matched with the other by a rigid shift and a change of contrast.

    Block matching finds the whole pixels of the shift, and least squares the rest. Contrast is fitted too,
    so that recoloured text does not pass for redrawn text.
    """

    def __init__(self, first: Lightness, second: Lightness, corners: Indices, size: int) -> None:
        before = blurred(blocks(second, corners, size, Reach(2, 2)))
        around = blurred(blocks(first, corners, size, _SEARCHED.grown(2)))
        cost = costs(before[1:-1, 1:-1], around[1:-1, 1:-1], _SEARCHED)
        offsets = _SEARCHED.offsets()[best_fit(cost, _SEARCHED)]
        windows = sliding_window_view(around, before.shape[:2], (0, 1))
        down, across = (offsets + _SEARCHED).T
        after = windows[down, across, np.arange(len(corners))].transpose(1, 2, 0)

        mean, change = (after + before) * np.float32(0.5), (after - before)[1:-1, 1:-1]
        terms = np.stack([*_gradients(mean), mean[1:-1, 1:-1], change]).reshape(4, size * size, -1)
        terms[2:] -= terms[2:].mean(axis=1, keepdims=True)
        by_square = np.ascontiguousarray(terms.transpose(2, 0, 1))
        products = (by_square @ by_square.transpose(0, 2, 1)).astype(float)
        fit = np.linalg.solve(products[:, :3, :3] + np.eye(3), products[:, :3, 3:])[..., 0]
        unexplained = (products[:, 3, 3] - (fit * products[:, :3, 3]).sum(axis=1)).clip(0)
        edges = abs(terms[:2]).sum(axis=0)
        exact_edges = edges * (change == 0).reshape(edges.shape)

        self.distance = abs(offsets - fit[:, :2])
        """How far each moved, down and across."""
        self.energy = products[:, 0, 0] + products[:, 1, 1] + 1
        self.residual = np.sqrt(unexplained / self.energy)
        self.is_partly_exact = exact_edges.sum(axis=0) > edges.sum(axis=0) / 4
        """Such a square holds two things that moved apart, and neither need have been redrawn."""


def _differ_in_every_part(first: Lightness, second: Lightness, corners: Indices) -> bool:
    """Whether their quarters are redrawn too. Those of a square across two moved things fit, one by one."""
    half = SAMPLE // 2
    quarters = _thinned(corners, _MOST_SAMPLES // 4)[:, None] + half * np.indices((2, 2)).reshape(2, 4).T
    matches = _Matches(first, second, quarters.reshape(-1, 2), half)
    is_redrawn = matches.residual[matches.energy > _PLAINLY_DRAWN] > _REDRAWN_QUARTER
    return bool(2 * is_redrawn.sum() > len(is_redrawn))


def _is_dense(plane: Lightness, corners: Indices) -> bool:
    """Whether it was drawn at 1.5 or more pixels to the point: it has strokes, and few are a pixel thin."""
    squares = blocks(plane, corners, SAMPLE, Reach(2, 2))
    both_ways = np.concatenate([squares, squares.swapaxes(0, 1)], axis=2)
    edges = float(np.square(np.diff(both_ways, axis=0), dtype=np.float32).sum())
    thin, thick = _ridges(both_ways, 1), _ridges(both_ways, 2)
    return thin < 0.21 * thick and thick > edges / 10


def _ridges(levels: Blocks, span: int) -> float:
    """The energy of the pixels that are lighter, or darker, than both of those `span` rows away."""
    middle = levels[span:-span]
    above, below = middle - levels[: -2 * span], middle - levels[2 * span :]
    height = np.maximum(np.minimum(above, below), -np.maximum(above, below))
    return float(np.square(height.clip(0), dtype=np.float32).sum())


def _thinned(corners: Indices, most: int) -> Indices:
    return corners[:: 1 + len(corners) // most]


def _gradients(squares: Blocks | Floats) -> tuple[Floats, Floats]:
    """Down and across. Each side loses a pixel."""
    halves = squares * np.float32(0.5)
    return slope(halves[:, 1:-1], 0), slope(halves[1:-1], 1)


def _is_textured(plane: Lightness, corners: Indices) -> Marks:
    """Strong slopes that run both ways pin a move down. Letters and markers have them, and lines do not."""
    y, x = _gradients(blurred(blocks(plane, corners, SAMPLE, Reach(2, 2))))
    xx, yy, xy = (np.einsum("yxn,yxn->n", *pair) for pair in ((x, x), (y, y), (x, y)))
    return np.asarray((xx * yy - xy * xy > 0.15 * (xx + yy) ** 2) & (xx + yy > _PLAINLY_DRAWN))


def _is_wholly_changed(plane: Lightness, differing: Marks, corners: Indices) -> Marks:
    """A renderer redraws a whole word. A wrong digit has letters beside it that did not change at all."""
    beside = 3
    wide = _CELLS + 2 * beside
    y, x = _gradients(blurred(blocks(plane, corners, SAMPLE, Reach(2, 2 + beside * CELL))))
    curved = pooled(np.minimum(abs(x), abs(y)), CELL, CELL)[::CELL, ::CELL]
    windows = sliding_window_view(np.pad(differing, ((0, _CELLS), (beside, wide))), (_CELLS, wide))
    changed = windows[corners[:, 0] // CELL, corners[:, 1] // CELL].transpose(1, 2, 0)
    return np.asarray((curved * changed).sum(axis=(0, 1)) > 0.7 * curved.sum(axis=(0, 1)))


def _is_widespread(corners: Indices, picture: Image.Image) -> bool:
    """In three labels or more, or in a good part of all that a small picture holds."""
    elsewhere = corners
    for _ in range(2):
        # Squares within two lines and the length of a label are in one place.
        elsewhere = elsewhere[(abs(elsewhere - elsewhere[:1]) > (2 * SAMPLE, 10 * SAMPLE)).any(axis=1)]
    if len(elsewhere):
        return True
    if math.prod(picture.size) > _SMALL_PICTURE:
        return False
    everywhere = np.mgrid[: picture.height : SAMPLE, : picture.width : SAMPLE].reshape(2, -1).T
    return bool(4 * len(corners) > _is_textured(np.asarray(picture.convert("L")), everywhere).sum())
