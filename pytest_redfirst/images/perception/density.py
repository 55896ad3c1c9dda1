"""Was a picture drawn at more than one pixel to the point? Files seldom say, but their strokes do."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .grid import Lightness, pooled

_SAMPLED_ROWS = 1600
_THIN_SHARE, _SOFT_SHARE = 0.17, 0.08

Levels = NDArray[np.int16]


def scale_of(lightness: Lightness) -> float:
    """Roughly. From 1.5 up few strokes are as thin as a pixel, and at 1.25 straight edges are soft."""
    both_ways = [lightness[:_SAMPLED_ROWS], lightness[:_SAMPLED_ROWS].T]
    lines = [each[::4].astype(np.int16, order="C") for each in both_ways]
    thinnest, thicker = (sum(float(ridges(each.T, reach).sum()) for each in lines) for reach in (1, 2))
    if thinnest < _THIN_SHARE * thicker:
        return 2
    soft, edges = np.sum([_straight_edges(each) for each in lines], axis=0)
    return 1.25 if soft > _SOFT_SHARE * edges else 1


def ridges(levels: Levels, reach: int = 1) -> NDArray[np.float32]:
    """The square of how much lighter, or darker, each row is than both of those `reach` away."""
    middle = levels[reach:-reach]
    before, after = middle - levels[: -2 * reach], middle - levels[2 * reach :]
    height = np.maximum(np.minimum(before, after), -np.maximum(before, after))
    return np.asarray(np.square(height.clip(0), dtype=np.float32))


def _straight_edges(lines: Levels) -> tuple[int, int]:
    """Of the edges that cross five lines alike: how many take two steps, and how many there are."""
    straight = pooled(np.abs(lines[1:] - lines[:-1]) <= 2, 4, 4, np.logical_and)[:, :-1]
    steps = np.diff(lines[: len(straight)])
    straight = straight & (np.abs(steps[:, 1:-2]) >= 5)
    before, first, second, after = (steps[:, start:][:, : straight.shape[1]][straight] for start in range(4))
    # Beside a shadow the steps go on, and are small.
    shaded = np.isin(np.abs([before, after]), range(2, 12)).any(axis=0)
    soft = (second * np.sign(first) >= 5) & ~shaded
    return int(soft.sum()), int((np.abs(first) >= 12).sum())
