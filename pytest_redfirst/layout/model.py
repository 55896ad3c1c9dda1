"""What is on a page, whatever it came from: runs of text, shapes and pictures, with clips and paint order.

A reader states facts, and the checks decide what is a fault. A capture stores these fields by name, so a
change to their meaning needs a new format number in `readers/stored.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from .geometry import Bounds, Point

NO_HOLDER = -1


@dataclass(slots=True, eq=False, kw_only=True)
class Item:
    """Something that is painted on a page."""

    box: Bounds
    order: int = 0
    """What has a higher one is painted later."""
    name: str = ""
    """How the source's author would find it: a CSS selector, or a part of a figure."""
    layer: int = 0
    """Not 0 in a menu, a dialog or anything else that is meant to lie over the page."""
    colour: int = 0
    """0xRRGGBB."""
    opacity: float = 1


@dataclass(slots=True, eq=False, kw_only=True)
class Text(Item):
    """A run of text on one line, in one size. Its box is that of its ink, with any part that is cut off."""

    text: str = ""
    """Empty in a capture whose picture does not show it."""
    size: float
    baseline: float = 0
    corners: tuple[Point, ...] = ()
    """Of its ink, if it does not run from left to right."""
    clip: Bounds | None = None
    """Outside this it is cut off. What a reader can scroll to, or an ellipsis stands for, is not in `box`."""
    clip_name: str = ""
    holder: int | None = None
    """The index of the shape that it belongs in, or `NO_HOLDER`. None if the source does not say."""
    shown: Bounds = field(init=False)
    """The part of the box inside the clip."""

    def __post_init__(self) -> None:
        self.shown = self.box.within(self.clip) if self.clip else self.box


@dataclass(slots=True, eq=False, kw_only=True)
class Shape(Item):
    """A path, or the box of an element. Its opacity is that of its fill, and 0 if it has none."""

    form: str = "box"
    """A "box" may be rounded, a "rule" is a level or upright line, a "space" is not painted; else "path"."""
    kin: str = ""
    """Shapes that the source makes alike, such as the items of one list, have the same."""
    points: tuple[Point, ...] = ()
    """In a capture, some points of a path's ink."""


@dataclass(slots=True, eq=False, kw_only=True)
class Picture(Item):
    """A raster or embedded picture."""

    stretch: float = 1
    """Its width for its height, as a multiple of what it has by nature."""
    broken: bool = False


@dataclass(slots=True, eq=False, kw_only=True)
class MissingGlyph(Item):
    """A character that is drawn as a box, or not at all, because no font has it."""

    character: str = ""
    """Empty if the source has lost it."""
    text: str = ""
    """The text around it."""


class Painter(Protocol):
    """Paints single items of a page, to settle what their boxes leave in doubt. Only a PDF has one."""

    def ink(self, item: Item, area: Bounds, scale: float) -> NDArray[np.bool_]:
        """The pixels of the area that the item covers when it is painted alone."""

    def without(self, item: Item, area: Bounds, scale: float) -> NDArray[np.int16]:
        """The area in RGB, with the item taken off the page."""

    def seen(self, item: Item, area: Bounds, scale: float) -> NDArray[np.bool_]:
        """The pixels of the area that change when the item is taken off the page."""


@dataclass(eq=False, kw_only=True)
class Page:
    """One page of a PDF, a figure or a web page. Lengths are points on a PDF, and otherwise pixels."""

    box: Bounds
    medium: str
    """One of "pdf", "figure" and "web"."""
    pixels: Callable[[Bounds, float], NDArray[np.int16]]
    """Gives an area as it looks, in RGB, at so many pixels to the unit."""
    texts: list[Text] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    missing: list[MissingGlyph] = field(default_factory=list)
    font_scale: float = 1
    """Units in one of those that font sizes are given in: a figure has pixels, and its fonts points."""
    right_to_left: bool = False
    viewport: Bounds | None = None
    """Of a web page that scrolls sideways, the part that needs no scrolling."""
    margins: list[Bounds] = field(default_factory=list)
    """The header and footer, where the source marks them."""
    painter: Painter | None = None
    neighbours: Callable[[], Iterable[Page]] = tuple
    """Reads the pages just before and after it."""

    @property
    def unit(self) -> str:
        return "pt" if self.medium == "pdf" else "px"

    @property
    def font_unit(self) -> str:
        return "px" if self.medium == "web" else "pt"
