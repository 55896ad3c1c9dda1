"""Fills outlines into a picture, with smooth edges."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from .outlines import Contour, enclosing
from .scanlines import scan

_SAMPLES = 4


def paint(
    picture: Image.Image, contours: Sequence[Contour], origin: tuple[float, float], scale: float, colour: str
) -> None:
    """Fill the contours, with their point (0, 0) at the pixel `origin`."""
    box = enclosing([contour.bounds for contour in contours])
    x, y = origin
    left, right = math.floor(x + box.left * scale), math.ceil(x + box.right * scale)
    top, bottom = math.floor(y - box.top * scale), math.ceil(y - box.bottom * scale)
    left, top = max(left, 0), max(top, 0)
    right, bottom = min(right, picture.width), min(bottom, picture.height)
    if right <= left or bottom <= top:
        return
    runs = scan([contours], [((y - bottom) / scale, (y - top) / scale)], (bottom - top) * _SAMPLES)
    ink = runs.coverage(np.array([(left - x) / scale]), np.array([(right - x) / scale]), right - left)[0]
    shade = ink.reshape(bottom - top, _SAMPLES, -1).mean(axis=1)[::-1]
    picture.paste(colour, (left, top), Image.fromarray(np.rint(shade.clip(0, 1) * 255).astype(np.uint8)))
