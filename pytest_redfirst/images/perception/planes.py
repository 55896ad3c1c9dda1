"""A picture as the measures take it: its lightness pixel by pixel, and its colour cell by cell."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..selection import Rect
from .grid import CELL, Lightness, cells_in

_Number = TypeVar("_Number", bound=np.generic)


@dataclass(frozen=True)
class Planes:
    """A picture's lightness and colour. Each plane covers whole cells, and repeats its edge once more."""

    lightness: Lightness
    means: NDArray[np.int16]
    """Of lightness, redness and blueness in each cell."""
    size: tuple[int, int]
    """The width and height of the picture itself."""

    @classmethod
    def of(cls, image: Image.Image) -> Planes:
        rows, columns = cells_in(image.size)
        small = image.reduce(CELL)
        means = np.empty((3, rows + 2, columns + 2), np.int16)
        for plane, source in zip(means, (small.convert("L"), *map(small.getchannel, "RB")), strict=True):
            _fill(plane, source)
        means[1:] -= means[0]
        lightness = _fill(np.empty((rows * CELL + 2, columns * CELL + 2), np.uint8), image.convert("L"))
        return cls(lightness, means, image.size)

    @property
    def unpadded(self) -> Lightness:
        return self.lightness[1:-1, 1:-1]

    def within(self, cells: Rect) -> Planes:
        """A view of these cells, and of what lies just around them."""
        left, top, right, bottom = cells
        lightness = self.lightness[top * CELL : bottom * CELL + 2, left * CELL : right * CELL + 2]
        return Planes(lightness, self.means[:, top : bottom + 2, left : right + 2], cells.times(CELL).size)

    def copy(self) -> Planes:
        return Planes(self.lightness.copy(), self.means.copy(), self.size)

    def confine_changes(self, other: Planes) -> None:
        """Undo the repeating of a change beyond the edge, which would count it more than once."""
        for axis, length in zip((-1, -2), self.size, strict=True):
            mine, theirs = (each.lightness.swapaxes(0, axis) for each in (self, other))
            for beyond, edge, inner in ((np.s_[:1], 1, 2), (np.s_[length + 1 :], length, length - 1)):
                # Both go on as the one that is flatter there, so that a new line at the edge is no move.
                my_step, their_step = (abs(each[edge] - each[inner].astype(int)) for each in (mine, theirs))
                mine[beyond] = theirs[beyond] = np.where(my_step < their_step, mine[edge], theirs[edge])
            # A picture narrower than the blur of the colours needs the repeats to be judged at all.
            if length >= 3 * CELL:
                means, others = (each.means.swapaxes(0, axis) for each in (self, other))
                means[0], means[-1] = others[0], others[-1]
                means[-2] = others[-2] + (means[-2] - others[-2]) * (length % CELL or CELL) // CELL

    def with_border_of(self, other: Planes) -> Planes:
        """A copy whose outermost pixels are the other's, and with them the colour of the outermost cells."""
        copy = self.copy()
        for axis, length in zip((-1, -2), self.size, strict=True):
            mine, theirs = (each.lightness.swapaxes(0, axis) for each in (copy, other))
            mine[:2], mine[length:] = theirs[:2], theirs[length:]
            means, others = (each.means.swapaxes(0, axis) for each in (copy, other))
            means[:2], means[-2:] = others[:2], others[-2:]
        return copy


def _fill(plane: NDArray[_Number], image: Image.Image) -> NDArray[_Number]:
    width, height = image.size
    plane[1 : height + 1, 1 : width + 1] = np.asarray(image)
    plane[:, :1], plane[:, width + 1 :] = plane[:, 1:2], plane[:, width : width + 1]
    plane[:1], plane[height + 1 :] = plane[1], plane[height]
    return plane
