"""Text as a picture, painted from the very outlines that the checkers measure."""

import math
from typing import Unpack

from PIL import Image

from ..errors import CannotMeasure
from .geometry.outlines import draw, enclosing
from .geometry.painting import paint
from .opentype.font import load
from .opentype.fontfile import Source
from .verdict import InstanceOptions

_MAX_PIXELS = 16_000_000


def render(font: Source, text: str, *, size: float = 96, **choice: Unpack[InstanceOptions]) -> Image.Image:
    """The shaped text, black on white, at `size` pixels to the em. A missing character shows as .notdef."""
    if not text.strip() or not size > 0:
        raise CannotMeasure(f"render needs some text and a size above 0, not {text!r} at {size!r}.")
    instance = load(font).instance(**choice)
    instance.glyphs(text)  # Raises if one of them is damaged.
    if lacking := instance.lacking(text):
        raise instance.cannot(lacking)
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
