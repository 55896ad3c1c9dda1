"""Pictures are judged in cells of 4x4 pixels. These are the small filters that the measures are made of."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

CELL = 4
MARGIN = 8 * CELL
"""No measure looks further than this many pixels from a cell."""

Grid = NDArray[np.floating[Any]]
"""A number for each cell."""
Marks = NDArray[np.bool_]
Indices = NDArray[np.intp]
Lightness = NDArray[np.uint8]

_Number = TypeVar("_Number", bound=np.generic)


def cells_in(size: tuple[int, int]) -> tuple[int, int]:
    """The shape of the grid over a picture of this width and height."""
    return -(-size[1] // CELL), -(-size[0] // CELL)


def smoothed(values: NDArray[_Number], axis: int) -> NDArray[_Number]:
    """Weights 1, 2, 1. Like `slope`, it drops the first and last value."""
    along = values.swapaxes(0, axis)
    pairs = np.add(along[1:], along[:-1])
    return np.asarray(np.add(pairs[1:], pairs[:-1]).swapaxes(0, axis))


def slope(values: NDArray[_Number], axis: int) -> NDArray[_Number]:
    """Weights -1, 0, 1."""
    along = values.swapaxes(0, axis)
    return np.asarray(np.subtract(along[2:], along[:-2]).swapaxes(0, axis))


def pooled(values: NDArray[_Number], rows: int, columns: int, how: np.ufunc = np.add) -> NDArray[_Number]:
    """The sum, or the like, of every window that fits. A side is a power of 2, or 3 times one."""
    for axis, length in enumerate((rows, columns)):
        along, reach = values.swapaxes(0, axis), 1
        if length % 3 == 0:
            along, reach = how(how(along[2:], along[1:-1]), along[:-2]), 3
        while reach < length:
            along, reach = how(along[reach:], along[:-reach]), 2 * reach
        values = along.swapaxes(0, axis)
    return values


def around(values: NDArray[_Number], rows: int, columns: int, how: np.ufunc = np.add) -> NDArray[_Number]:
    """The same, of the window around each cell, with zeros beyond the edge."""
    height, width = values.shape
    padded = np.zeros((height + rows - 1, width + columns - 1), values.dtype)
    padded[rows // 2 : rows // 2 + height, columns // 2 : columns // 2 + width] = values
    return pooled(padded, rows, columns, how)


def windows(plane: Lightness, corners: Indices, height: int, width: int = 0) -> Lightness:
    """The window at each (top, left). This is `sliding_window_view` without its checks, which take longer."""
    width = width or height
    shape = plane.shape[0] - height + 1, plane.shape[1] - width + 1, height, width
    return np.asarray(
        np.ndarray(shape, plane.dtype, plane, 0, plane.strides * 2)[corners[:, 0], corners[:, 1]]
    )
