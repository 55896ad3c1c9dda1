"""Text as a picture, painted from the very outlines that the checkers measure."""

import math
from collections.abc import Sequence
from typing import Unpack

import numpy as np
from PIL import Image

from ..errors import CannotMeasure
from .geometry.outlines import Contour, draw, enclosing
from .geometry.scanlines import scan
from .opentype.font import load
from .opentype.fontfile import Source
from .verdict import InstanceOptions

_SAMPLES = 4
_MAX_PIXELS = 16_000_000


def render(font: Source, text: str, *, size: float = 96, **choice: Unpack[InstanceOptions]) -> Image.Image:
    """The shaped text, black on white, at `size` pixels to the em. A missing character shows as .notdef."""
    if not text.strip() or not size > 0:
        raise CannotMeasure(f"render needs some text and a size above 0, not {text!r} at {size!r}.")
    instance = load(font).instance(**choice)
    instance.glyphs(text)  # Raises if one of them is damaged.
    ascent, descent, _ = instance.line_box
    runs = [
        [placed._replace(y=placed.y - number * (ascent - descent)) for placed in instance.shape(line)]
        for number, line in enumerate(text.splitlines())
    ]
    glyphs = draw(instance.font, [[placed] for run in runs for placed in run])
    ink = enclosing([contour.bounds for contours in glyphs for contour in contours])
    scale, border = size / instance.em, instance.em / 8
    left, top = min(ink.left, 0) - border, max(ink.top, ascent) + border
    right = max(ink.right, *(sum(placed.advance for placed in run) for run in runs)) + border
    bottom = min(ink.bottom, ascent - len(runs) * (ascent - descent)) - border
    width, height = math.ceil((right - left) * scale), math.ceil((top - bottom) * scale)
    if width * height > _MAX_PIXELS:
        raise instance.cannot(f"would fill {width}×{height} pixels, and the limit is {_MAX_PIXELS:,} in all")
    picture = Image.new("RGB", (width, height), "white")
    for contours in glyphs:
        paint(picture, contours, (-left * scale, top * scale), scale, "black")
    return picture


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
