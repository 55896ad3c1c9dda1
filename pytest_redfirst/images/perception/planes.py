"""A picture as the measures take it: its lightness pixel by pixel, and its colour cell by cell."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from . import density
from .grid import CELL, Lightness, cells_in

_Number = TypeVar("_Number", bound=np.generic)


@dataclass(frozen=True)
class Planes:
    """A picture's lightness and colour. Each plane covers whole cells, and repeats its edge once more."""

    lightness: Lightness
    means: NDArray[np.int16]
    """Of lightness, redness and blueness."""

    @classmethod
    def of(cls, image: Image.Image) -> Planes:
        rows, columns = cells_in(image.size)
        small = image.reduce(CELL)
        means = np.empty((3, rows + 2, columns + 2), np.int16)
        for plane, source in zip(means, (small.convert("L"), *map(small.getchannel, "RB")), strict=True):
            _fill(plane, source)
        means[1:] -= means[0]
        return cls(
            _fill(np.empty((rows * CELL + 2, columns * CELL + 2), np.uint8), image.convert("L")), means
        )

    @property
    def unpadded(self) -> Lightness:
        return self.lightness[1:-1, 1:-1]

    @cached_property
    def scale(self) -> float:
        return density.scale_of(self.unpadded)

    def rows(self, top: int, bottom: int) -> Planes:
        """From the top of a cell to the end of the cell that holds the last row."""
        cells = -(-bottom // CELL)
        return Planes(self.lightness[top : cells * CELL + 2], self.means[:, top // CELL : cells + 2])

    def confine_changes(self, old: Planes, size: tuple[int, int]) -> None:
        """Undo the repeating of a change beyond the edge, which would count it more than once."""
        for axis, length in ((-1, size[0]), (-2, size[1])):
            lightness, old_lightness = (each.lightness.swapaxes(0, axis) for each in (self, old))
            lightness[0], lightness[length + 1 :] = old_lightness[0], old_lightness[length + 1 :]
            # A picture narrower than the colour blur needs the repeats to be judged at all.
            if length >= 3 * CELL:
                means, old_means = (each.means.swapaxes(0, axis) for each in (self, old))
                means[0], means[-1] = old_means[0], old_means[-1]
                means[-2] = old_means[-2] + (means[-2] - old_means[-2]) * (length % CELL or CELL) // CELL


def _fill(plane: NDArray[_Number], image: Image.Image) -> NDArray[_Number]:
    width, height = image.size
    plane[1 : height + 1, 1 : width + 1] = np.asarray(image)
    plane[:, :1], plane[:, width + 1 :] = plane[:, 1:2], plane[:, width : width + 1]
    plane[:1], plane[height + 1 :] = plane[1], plane[height]
    return plane
