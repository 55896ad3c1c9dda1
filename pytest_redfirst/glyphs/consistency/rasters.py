"""Letters as small, blurred pictures that fill their own box, so that only their shape is left."""

from collections.abc import Sequence

import numpy as np

from ..geometry.outlines import Contour, Floats
from ..geometry.scanlines import Runs, scan
from ..geometry.strokes import ROWS
from ..opentype.glyph import Glyph, shear

HEIGHT, WIDTH = 14, 14
_BLUR = 0.7
"""The standard deviation of the blur, in pixels."""


def _blur(pixels: int, samples: int) -> Floats:
    offsets = (np.arange(samples) + 0.5) * pixels / samples - (np.arange(pixels)[:, None] + 0.5)
    weights: Floats = np.exp(-((offsets / _BLUR) ** 2) / 2)
    return weights


_DOWN, _ACROSS = _blur(HEIGHT, ROWS // 2), _blur(WIDTH, WIDTH).T


def rasters_of(glyphs: Sequence[Glyph], slant: float) -> Floats:
    """By glyph, row and column, with the slant taken out. Each has a mean of 0 and a length of 1."""
    counts = [glyph.analysis.runs.shape[1] for glyph in glyphs]
    table = np.concatenate([glyph.analysis.runs for glyph in glyphs], axis=1)
    owner = np.repeat(np.arange(len(glyphs)), counts)
    steps = np.array([glyph.body_bounds.height for glyph in glyphs]) * shear(slant) / ROWS
    ends = table[1:] - table[0] * steps[owner]
    left, right = np.full(len(glyphs), np.inf), np.full(len(glyphs), -np.inf)
    np.minimum.at(left, owner, ends[0])
    np.maximum.at(right, owner, ends[1])
    line = (owner * ROWS + table[0].astype(np.intp)) // 2
    ink = Runs(len(glyphs), ROWS // 2, line, ends, ends).coverage(left, np.maximum(right, left + 1), WIDTH)
    return _blurred(ink)


def sketches_of(shapes: Sequence[Sequence[Contour]], slant: float) -> Floats:
    """The same for any contours, but with a margin, so that even a solid dot or bar has a shape."""
    lean = np.array([[1, -shear(slant)], [0, 1]])
    upright = [[Contour(lean @ each.points, each.bounds) for each in shape] for shape in shapes]
    points = [np.hstack([each.points for each in shape]) for shape in upright]
    low, high = (np.array([extreme(each, axis=1) for each in points]) for extreme in (np.min, np.max))
    # A flat or a narrow shape is stretched only half of the way to a square.
    reach = 0.58 * np.sqrt((high - low) * (high - low).max(axis=1, keepdims=True)).clip(1)
    low, high = (low + high) / 2 - reach, (low + high) / 2 + reach
    runs = scan(upright, list(zip(low[:, 1], high[:, 1], strict=True)), ROWS // 2)
    return _blurred(runs.coverage(low[:, 0], high[:, 0], WIDTH))


def _blurred(ink: Floats) -> Floats:
    # The root lets a hairline count beside a stem.
    rasters: Floats = _DOWN @ np.sqrt(np.abs(ink)) @ _ACROSS
    rasters -= rasters.mean(axis=(1, 2), keepdims=True)
    rasters /= np.sqrt((rasters**2).sum(axis=(1, 2), keepdims=True)).clip(1e-9)
    return rasters
