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

from .grid import CELL, MARGIN, Indices, Lightness, Marks, pooled, slope
from .matching import STILL, Blocks, Reach, best_fit, blocks, blurred, costs

SAMPLE = 4 * CELL
"""The side of a sampled square, in pixels: about two letters."""
_CELLS = SAMPLE // CELL
_MOST_CANDIDATES, _MOST_SAMPLES = 600, 96
_SEARCHED = Reach(7, 7)

# The residual of a square, as the length in pixels of a shift that would differ as much.
_REDRAWN = 0.185, 0.11
"""Less is left by resampling the same letters: small ones, and large ones."""
_HINTED = 0.36
"""More is left where strokes were fitted to other pixels."""
_OTHER = 0.9
"""More is left by other letters."""
_PLAINLY_DRAWN = 5000
"""The energy of the slopes of a small, pale letter."""

# Shares of the sample.
_MOST_UNMATCHED = 0.3
_LEAST_REDRAWN = 0.08
_FULLY_HINTED = 0.3

_THIN = 0.04, 0.1
"""The share of its edges that belong to strokes a pixel thin: in large text, and in small."""

# Displacements in pixels. The usual one is the upper quartile of the sample's.
_LONGEST_USUAL, _LONGEST_REACH = 5, 11
_MOVED, _ABOUT_ONE, _UNDER_TWO = 0.65, 1.6, 1.75
"""A usual one below the first is only the blur of edges. From the last up, it is a move that is a fault."""
_SPREAD = 1.5
"""Noise may move one thing this much further than is usual."""
_BY_HINTING, _BY_SIZE = 2.5, 6
"""And this much more where hinting resized the labels, and where they are large."""
_LONGEST_DRIFT = 16
"""Letters that are each a fraction of a pixel wider add up to this along a line."""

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
    drift: int = 0
    """The longest displacement that the letters of a label may add up to, if that is longer."""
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
    corners = _thinned(np.argwhere(counts > _CELLS) * SAMPLE + MARGIN, _MOST_CANDIDATES)
    corners = _thinned(corners[_is_textured(second, corners)], _MOST_SAMPLES)
    if not len(corners):
        return Noise()
    samples = _Matches(first, second, corners)
    unmatched = (samples.residual > _OTHER) | (samples.distance > _SEARCHED.down + 0.2).any(axis=1)
    if unmatched.mean() > _MOST_UNMATCHED:
        return Noise()
    distances = np.sort(samples.distance[~unmatched], axis=0)
    usual = distances[round(0.75 * (len(distances) - 1))]
    if usual.max() > _LONGEST_USUAL:
        return Noise()

    changed = ~unmatched & ~samples.is_partly_exact
    large = float(np.interp(_strokes(second, corners[changed], 1), _THIN, (1, 0)))
    redrawn = changed & (samples.residual > np.interp(large, (0, 1), _REDRAWN))
    redrawn[redrawn] = _is_wholly_changed(second, differing, corners[redrawn])
    least = max(2, unmatched.sum(), _LEAST_REDRAWN * len(corners))
    if redrawn.sum() > least and _is_widespread(corners[redrawn], picture):
        hinting = min(1, float((samples.residual[redrawn] > _HINTED).mean()) / _FULLY_HINTED)
        longest = usual + _SPREAD + hinting * _BY_HINTING + large * _BY_SIZE
        in_place = (corners[redrawn & (samples.distance < 1.1).all(axis=1)] - MARGIN) // CELL
        cells = [np.s_[row : row + _CELLS, column : column + _CELLS] for row, column in in_place.tolist()]
        reach = Reach(*np.minimum(longest, _LONGEST_REACH).astype(int).tolist())
        drift = _LONGEST_DRIFT if hinting + large >= 0.5 else 0
        return Noise(reach, drift, is_redrawn=True, hinting=hinting, redrawn_in_place=cells)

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
    """Squares of one picture, each matched with the other by a rigid shift.

    Block matching finds the whole pixels of the shift, and least squares the rest. Contrast and blur are
    fitted too, so that recoloured or resampled text does not pass for redrawn text.
    """

    def __init__(self, first: Lightness, second: Lightness, corners: Indices) -> None:
        before = blurred(blocks(second, corners, SAMPLE, Reach(2, 2)))
        around = blurred(blocks(first, corners, SAMPLE, _SEARCHED.grown(2)))
        cost = costs(before[1:-1, 1:-1], around[1:-1, 1:-1], _SEARCHED)
        offsets = _SEARCHED.offsets()[best_fit(cost, _SEARCHED)]
        windows = sliding_window_view(around, before.shape[:2], (0, 1))
        down, across = (offsets + _SEARCHED).T
        after = windows[down, across, np.arange(len(corners))].transpose(1, 2, 0)

        mean, change = (after + before) * np.float32(0.5), (after - before)[1:-1, 1:-1]
        middle = mean[1:-1, 1:-1]
        blurs = mean[2:, 1:-1] + mean[:-2, 1:-1] - 2 * middle, mean[1:-1, 2:] + mean[1:-1, :-2] - 2 * middle
        terms = np.stack([*_gradients(mean), middle, *blurs, change]).reshape(-1, SAMPLE**2, len(corners))
        terms[2:] -= terms[2:].mean(axis=1, keepdims=True)
        by_square = np.ascontiguousarray(terms.transpose(2, 0, 1))
        products = (by_square @ by_square.transpose(0, 2, 1)).astype(float)
        fit = np.linalg.solve(products[:, :-1, :-1] + np.eye(len(terms) - 1), products[:, :-1, -1:])[..., 0]
        unexplained = (products[:, -1, -1] - (fit * products[:, :-1, -1]).sum(axis=1)).clip(0)
        edges = abs(terms[:2]).sum(axis=0)
        exact_edges = edges * (change == 0).reshape(edges.shape)

        self.distance = abs(offsets - fit[:, :2])
        """How far each moved, down and across."""
        self.residual = np.sqrt(unexplained / (products[:, 0, 0] + products[:, 1, 1] + 1))
        self.is_partly_exact = exact_edges.sum(axis=0) > edges.sum(axis=0) / 4
        """Such a square holds two things that moved apart, and neither need have been redrawn."""


def _is_dense(plane: Lightness, corners: Indices) -> bool:
    """Whether it was drawn at 1.5 or more pixels to the point: it has strokes, and few are a pixel thin."""
    thin, thick = (_strokes(plane, corners, span) for span in (1, 2))
    return thin < 0.21 * thick and thick > 0.1


def _strokes(plane: Lightness, corners: Indices, span: int) -> float:
    """The energy of pixels lighter, or darker, than both of those `span` away, as a share of the edges'."""
    squares = blocks(plane, corners, SAMPLE, Reach(2, 2))
    levels = np.concatenate([squares, squares.swapaxes(0, 1)], axis=2)
    middle = levels[span:-span]
    above, below = middle - levels[: -2 * span], middle - levels[2 * span :]
    height = np.maximum(np.minimum(above, below), -np.maximum(above, below)).clip(0)
    strokes, edges = (np.square(each, dtype=np.float32).sum() for each in (height, np.diff(levels, axis=0)))
    return float(strokes / (1 + edges))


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
    rows, columns = (corners - MARGIN).T // CELL
    changed = windows[rows, columns].transpose(1, 2, 0)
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
    plane = np.pad(np.asarray(picture.convert("L")), MARGIN, "edge")
    return bool(4 * len(corners) > _is_textured(plane, everywhere + MARGIN).sum())
