"""The geometry that a capture stores, to and from the model."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...errors import CannotMeasure
from .. import chunk
from ..geometry import Bounds, Point, meeting
from ..model import NO_HOLDER, MissingGlyph, Page, Picture, Shape, Text

FORMAT = 1
_FARTHEST = 1e12

Geometry = dict[str, Any]
"""The fields of a `Page` as JSON, and under each of `_ITEMS` a list with the fields of each item."""

_ITEMS = {"texts": Text, "shapes": Shape, "pictures": Picture, "missing": MissingGlyph}


def store(png: bytes, geometry: Geometry) -> bytes:
    whole = {**geometry, "format": FORMAT, "box": [0, 0, *chunk.size_of(png)]}
    try:
        return chunk.with_geometry(png, chunk.canonical(whole))
    except ValueError as error:
        raise CannotMeasure(f"Cannot capture it: {error}. Capture a part, with a locator.") from None


def withhold_hidden_text(geometry: Geometry) -> None:
    """Empties each text that is wholly cut off or covered: a capture holds only what its picture shows."""
    texts = geometry["texts"]
    covers = [
        item
        for item in (*geometry["shapes"], *geometry["pictures"])
        if item.get("opacity", 1) > 0.95 and item.get("form", "box") == "box"
    ]
    boxes = [Bounds(*text["box"]).within(Bounds(*text.get("clip", text["box"]))) for text in texts]
    hidden = [text for text, box in zip(texts, boxes, strict=True) if not box.area]
    for index, other in meeting(boxes, [Bounds(*cover["box"]) for cover in covers]):
        cover, box = covers[other], boxes[index]
        if cover["order"] > texts[index]["order"] and box.within(Bounds(*cover["box"])).area > 0.9 * box.area:
            hidden.append(texts[index])
    words = {text.pop("text", "") for text in hidden}
    geometry["missing"] = [glyph for glyph in geometry["missing"] if glyph.get("text") not in words]


def load(png: bytes, picture: Callable[[], Image.Image]) -> Page:
    """Raises `ValueError` with the reason why it cannot be read."""
    stored = chunk.read(png)
    if stored is None:
        raise ValueError(
            "it is a picture without geometry. Make it with layout.capture(page_or_figure); "
            "an editor or optimiser that saves a capture again drops the geometry"
        )
    try:
        geometry = json.loads(stored)
        number = geometry.pop("format")
        page = None if number > FORMAT else page_of(geometry, picture)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise ValueError("its geometry is damaged") from None
    if page is None:
        raise ValueError(
            f"its geometry has format {number}, and this version reads up to {FORMAT}. "
            "Upgrade pytest-redfirst"
        )
    if page.box != (0, 0, *chunk.size_of(png)):
        raise ValueError("its geometry is of a picture of another size. Capture it again")
    return page


def page_of(geometry: Geometry, picture: Callable[[], Image.Image]) -> Page:
    """`picture` is called only if a check looks at pixels."""
    picture = cache(picture)

    def pixels(area: Bounds, scale: float) -> NDArray[np.int16]:
        left, top, right, bottom = map(round, area)
        part = picture().crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        size = max(1, round(part.width * scale)), max(1, round(part.height * scale))
        return np.asarray(part.resize(size, Image.Resampling.BOX), np.int16)

    fields = _fields({key: value for key, value in geometry.items() if key not in _ITEMS})
    for key, kind in _ITEMS.items():
        fields[key] = [kind(**_fields(item)) for item in geometry[key]]
    page = Page(pixels=pixels, **fields)
    for text in page.texts:
        if text.size <= 0 or len(text.corners) not in (0, 4):
            raise ValueError("a text has no size or shape")
        if text.holder is not None and not NO_HOLDER <= text.holder < len(page.shapes):
            raise ValueError("a text belongs in a shape that is not there")
    if page.font_scale <= 0 or any(each.stretch <= 0 for each in page.pictures):
        raise ValueError("a scale is not above 0")
    return page


def _fields(stored: dict[str, Any]) -> dict[str, Any]:
    """Each value is converted, so that one of the wrong type is refused here and never reaches a check."""
    return {key: _CONVERSIONS[key](value) for key, value in stored.items()}


def _number(value: float) -> float:
    if not -_FARTHEST < value < _FARTHEST:
        raise ValueError("not a length on any page")
    return value


def _bounds(sides: list[float]) -> Bounds:
    _number(sum(map(abs, sides)) / 4)
    return Bounds(*sides)


def _points(points: list[list[float]]) -> tuple[Point, ...]:
    return tuple((_number(x), _number(y)) for x, y in points)


_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(["box", "clip", "viewport"], _bounds),
    **dict.fromkeys(["corners", "points"], _points),
    **dict.fromkeys(["order", "layer", "holder"], int),
    "colour": lambda colour: int(colour) & 0xFFFFFF,
    **dict.fromkeys(["opacity", "size", "baseline", "stretch", "font_scale"], _number),
    **dict.fromkeys(["name", "text", "clip_name", "form", "kin", "character", "medium"], str),
    **dict.fromkeys(["broken", "right_to_left"], bool),
    "margins": lambda margins: [_bounds(each) for each in margins],
}
