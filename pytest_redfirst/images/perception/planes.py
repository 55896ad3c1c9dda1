"""A picture as the measures take it: its lightness pixel by pixel, and its colour cell by cell."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .grid import CELL, MARGIN, Lightness, cells_in

_Number = TypeVar("_Number", bound=np.generic)


@dataclass(frozen=True)
class Planes:
    """A picture's lightness and colour. Each plane covers whole cells, and repeats its edge beyond them."""

    lightness: Lightness
    """With `MARGIN` more pixels on each side."""
    means: NDArray[np.int16]
    """Of lightness, redness and blueness in each cell, with one more cell on each side."""
    size: tuple[int, int]
    """The width and height of the picture itself."""

    @classmethod
    def of(cls, image: Image.Image) -> Planes:
        rows, columns = cells_in(image.size)
        small = image.reduce(CELL)
        means = np.empty((3, rows + 2, columns + 2), np.int16)
        for plane, source in zip(means, (small.convert("L"), *map(small.getchannel, "RB")), strict=True):
            _fill(plane, source, 1)
        means[1:] -= means[0]
        lightness = np.empty((rows * CELL + 2 * MARGIN, columns * CELL + 2 * MARGIN), np.uint8)
        return cls(_fill(lightness, image.convert("L"), MARGIN), means, image.size)

    def copy(self) -> Planes:
        return Planes(self.lightness.copy(), self.means.copy(), self.size)

    def confine_changes(self, other: Planes) -> None:
        """Undo the repeating of a change beyond the edge, which would count it more than once."""
        for axis, length in zip((-1, -2), self.size, strict=True):
            mine, theirs = (each.lightness.swapaxes(0, axis) for each in (self, other))
            last = MARGIN + length - 1
            for beyond, edge, way in ((np.s_[:MARGIN], MARGIN, 1), (np.s_[last + 1 :], last, -1)):
                # Both go on as the one that is flatter there, so that a new line at the edge is no move.
                if (mine[edge] != theirs[edge]).any():
                    steps = [abs(each[edge] - each[edge + way].astype(int)) for each in (mine, theirs)]
                    mine[beyond] = theirs[beyond] = np.where(np.less(*steps), mine[edge], theirs[edge])
            # A picture narrower than the blur of the colours needs the repeats to be judged at all.
            if length >= 3 * CELL:
                means, others = (each.means.swapaxes(0, axis) for each in (self, other))
                means[0], means[-1] = others[0], others[-1]
                means[-2] = others[-2] + (means[-2] - others[-2]) * (length % CELL or CELL) // CELL

    def take_border_of(self, other: Planes) -> None:
        """Make the outermost pixels the other's, and with them the colour of the outermost cells."""
        for axis, length in zip((-1, -2), self.size, strict=True):
            mine, theirs = (each.lightness.swapaxes(0, axis) for each in (self, other))
            for outer in (np.s_[: MARGIN + 1], np.s_[MARGIN + length - 1 :]):
                mine[outer] = theirs[outer]
            means, others = (each.means.swapaxes(0, axis) for each in (self, other))
            means[:2], means[-2:] = others[:2], others[-2:]


def _fill(plane: NDArray[_Number], image: Image.Image, margin: int) -> NDArray[_Number]:
    right, bottom = margin + image.width, margin + image.height
    rows = plane[margin:bottom]
    rows[:, margin:right] = np.asarray(image)
    rows[:, :margin], rows[:, right:] = rows[:, margin, None], rows[:, right - 1, None]
    plane[:margin], plane[bottom:] = rows[0], rows[-1]
    return plane
