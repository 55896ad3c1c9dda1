"""Did what is in a place move, and by how much?

A thing that moved leaves a change where it was and the opposite change where it is. An offset is guessed from
a few of the changed pixels, and is believed only if it explains the whole place and the place pins it down.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from .perception.grid import around
from .selection import Rect

_REACH = 48
"""How far, in pixels, a moved thing is looked for."""
_PROBES = 24
_UNEXPLAINED = 0.2
"""The share of the change that a move may leave, in both directions together."""
_STRAIGHT, _ACROSS = 0.08, 0.8
"""Edges are straight if their slopes run one way by the first ratio. A move crosses them by the second."""

Levels = NDArray[np.int16]


def shift_at(actual: Image.Image, reference: Image.Image, place: Rect) -> tuple[int, int] | None:
    """Right and down, in pixels; None unless one move accounts for the place."""
    area = place.grown(_REACH).within(Rect(0, 0, *actual.size))
    wanted = place.grown(_REACH)
    padding = (
        (area.top - wanted.top, wanted.bottom - area.bottom),
        (area.left - wanted.left, wanted.right - area.right),
    )
    new, old = (np.asarray(image.crop(area).convert("L"), np.int16) for image in (actual, reference))
    if area != wanted:
        new, old = np.pad(new, padding, "edge"), np.pad(old, padding, "edge")
    change = np.abs(_seen(new) - _seen(old))
    changed = change > change.max() // 4
    if np.count_nonzero(changed) < 4:
        return None
    x, y = _best_offset(new, old, changed)

    # The pixels beside the changed ones tell a moved letter from another letter with a stroke in common.
    near = around(changed, 3, 3, np.logical_or)
    errors = np.abs(_seen(new, x, y) - _seen(old)) + np.abs(_seen(old, -x, -y) - _seen(new))
    if (x, y) == (0, 0) or errors[near].sum() > _UNEXPLAINED * change[near].sum():
        return None
    # Far off, a like letter that was always there fits as well; a thing that moved there changed that place.
    if abs(x) > place.size[0] - 4 or abs(y) > place.size[1] - 4:
        elsewhere = (np.abs(_seen(new, *at) - _seen(old, *at))[changed].sum() for at in ((x, y), (-x, -y)))
        if max(elsewhere) < change[changed].sum() / 2:
            return None
    return (x, y) if _crosses_edges(new, old, near, x, y) else None


def _seen(levels: Levels, x: int = 0, y: int = 0) -> Levels:
    """The place, or the same box so far to its right and below it."""
    height, width = levels.shape
    return levels[_REACH + y : height - _REACH + y, _REACH + x : width - _REACH + x]


def _best_offset(new: Levels, old: Levels, changed: NDArray[np.bool_]) -> tuple[int, int]:
    places = np.flatnonzero(changed)
    ys, xs = np.divmod(places[np.linspace(0, len(places) - 1, _PROBES).astype(int)], changed.shape[1])
    forth, back = (
        np.abs(
            sliding_window_view(there, (2 * _REACH + 1,) * 2)[ys, xs] - _seen(here)[ys, xs, None, None]
        ).sum(axis=0, dtype=np.int16)
        for there, here in ((new, old), (old, new))
    )
    misfit = forth + back[::-1, ::-1]
    # Ruled lines and dashes fit at many offsets. Of those that fit about as well, the shortest is meant.
    distance = np.abs(np.arange(-_REACH, _REACH + 1))
    toll = float(misfit[_REACH, _REACH]) / 200 * (distance[:, None] + distance)
    down, right = divmod(int((misfit + toll).argmin()), len(misfit))
    return right - _REACH, down - _REACH


def _crosses_edges(new: Levels, old: Levels, near: NDArray[np.bool_], x: int, y: int) -> bool:
    """A straight line fits itself at any offset along it, so it is no evidence of such a move."""
    slopes = []
    for levels in (new, old):
        corners = [_seen(levels, *at)[near].astype(np.float32) for at in ((0, 0), (1, 0), (0, 1), (1, 1))]
        rising, falling = corners[1] - corners[2], corners[3] - corners[0]
        slopes.append([falling + rising, falling - rising])
    both = np.hstack(slopes)
    tensor, way = both @ both.T, np.array([x, y]) / math.hypot(x, y)
    weakest, strongest = np.linalg.eigvalsh(tensor)
    return bool(weakest > _STRAIGHT * strongest or way @ tensor @ way > _ACROSS * strongest)
