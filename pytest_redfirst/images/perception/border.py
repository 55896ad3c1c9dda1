"""A picture's outermost pixels. On a noisy page they say nothing: things slide in there from beyond it."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageChops

from ..selection import Rect

_PLAINLY = 16


def borders_differ(actual: Image.Image, reference: Image.Image) -> bool:
    changes = (ImageChops.difference(actual.crop(side), reference.crop(side)) for side in _sides(actual.size))
    return any(np.asarray(change).max() > _PLAINLY for change in changes)


def with_border_of(reference: Image.Image, part: Rect, piece: Image.Image) -> Image.Image:
    """Draws the border of that part of the reference on `piece`."""
    for side in _sides(part.size):
        piece.paste(reference.crop(side.moved(part.left, part.top)), side)
    return piece


def _sides(size: tuple[int, int]) -> list[Rect]:
    width, height = size
    top, left = Rect(0, 0, width, 1), Rect(0, 0, 1, height)
    return [top, left, top.moved(0, height - 1), left.moved(width - 1, 0)]
