"""Pictures that are drawn out of proportion."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..model import Page, Picture
from .fault import Fault, called, family

TOLERANCE = 0.15
"""Pasted charts and logos are often 10% off, and nobody minds."""
_MOST = 4
"""What is stretched further is meant to be, as a colour bar is."""
_SMALLEST = 12
_SAMPLES = 96
"""Pixels along the longer side, when a picture is searched for detail."""


def find(page: Page) -> Iterator[Fault]:
    for picture in page.pictures:
        amount = max(picture.stretch, 1 / picture.stretch) - 1
        area = picture.box.within(page.box)
        # Rounding each side of a small picture to a whole pixel changes its proportions too.
        side = min(area.width, area.height)
        if side >= _SMALLEST and max(TOLERANCE, 2 / side) < amount < _MOST and _has_detail(picture, page):
            message = f"{called(picture)} is {amount:.0%} too {'wide' if picture.stretch > 1 else 'tall'}"
            yield Fault(message, area, amount, ("stretch", family(picture), round(picture.stretch, 2)))


def _has_detail(picture: Picture, page: Page) -> bool:
    """A gradient, a bar or a shadow may have any proportions. It lacks edges that run both ways."""
    area = picture.box.within(page.box).grown(-1.5)
    scale = min(2, _SAMPLES / max(area.width, area.height))
    pixels = page.pixels(area, scale)
    counted = np.ones(pixels.shape[:2], bool)
    if min(counted.shape) < 4:
        return False
    for item in (*page.texts, *page.shapes, *page.pictures):
        if (
            item.order > picture.order
            and item.opacity
            and (shared := item.box.grown(2 / scale).within(area)).area
        ):
            left, top, right, bottom = (round((side - area[n % 2]) * scale) for n, side in enumerate(shared))
            counted[top:bottom, left:right] = False
    across = (abs(np.diff(pixels, axis=1)).max(axis=2) > 12) & counted[:, 1:] & counted[:, :-1]
    down = (abs(np.diff(pixels, axis=0)).max(axis=2) > 12) & counted[1:] & counted[:-1]
    return bool(min(across.sum(), down.sum()) >= 12)
