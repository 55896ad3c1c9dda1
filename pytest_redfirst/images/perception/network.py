"""Is this the same thing drawn anew, or another thing?

Hinting changes a small letter by as much as another letter would, so no limit on the size of a difference
tells the two apart. A small convolutional network does, from 16x16 pixels of each picture. It can only make
a verdict stricter than the limits alone would. `python -m benchmarks.image_fit` writes its weights.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from .grid import Grid, Lightness

SIDE = 16
STRIDE = 2
WEIGHTS = Path(__file__).with_name("network.npz")

_DIM = 24
"""Added to the contrast, since a faint thing is harder to see change."""
_JUST_VISIBLE = 1.5
"""The log-odds of another thing from which it counts as one."""
_DOUBLING = 4
"""This much more in log-odds doubles the score."""
_BATCH = 256

Floats = NDArray[np.float32]


def otherness(first: Lightness, second: Lightness) -> Grid:
    """For each pair of squares, a score that is above 1 if they show different things."""
    odds = [
        _log_odds(prepared(first[start : start + _BATCH], second[start : start + _BATCH]))
        for start in range(0, len(first), _BATCH)
    ]
    return np.asarray(np.exp2((np.concatenate(odds) - _JUST_VISIBLE) / _DOUBLING))


def prepared(first: Lightness, second: Lightness) -> Floats:
    """The sum and the difference of the ink, as two channels. Neither its colour nor its strength shows."""
    both = np.hstack([first, second]).reshape(len(first), -1)
    high, low = (each(both, axis=1).astype(np.float32) for each in (np.max, np.min))
    is_on_light = both.sum(axis=1, dtype=np.int32) > SIDE * SIDE * (high + low)
    ground = np.where(is_on_light, high, low)[:, None, None]
    scale = (np.where(is_on_light, np.float32(-1), np.float32(1)) / (high - low + _DIM))[:, None, None]
    one, other = (first - ground) * scale, (second - ground) * scale
    return np.stack([one + other - 0.5, 2 * (one - other)], axis=-1)


def _log_odds(values: Floats) -> Floats:
    """Each layer is a convolution without padding, which is one product of matrices."""
    for depth, (weights, bias) in enumerate(_layers()):
        if depth:
            np.maximum(values, 0, out=values)
        count, side = len(values), (values.shape[1] - len(weights)) // STRIDE + 1
        along, down, across, channel = values.strides
        strides = along, STRIDE * down, STRIDE * across, down, across, channel
        windows = as_strided(values, (count, side, side, *weights.shape[:3]), strides)
        values = windows.reshape(count * side * side, -1) @ weights.reshape(-1, len(bias))
        values += bias
        values = values.reshape(count, side, side, -1)
    return values.ravel()


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    """Weights by row, column, channel in and channel out, and a bias for each channel out."""
    with np.load(WEIGHTS) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
