"""What happened at a place that differs, in a few words: moved, missing, added, recoloured or resized."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .background import Pixels, border, commonest, hex_colour, largest_channel
from .motion import shift_at
from .reading.document import Document
from .selection import Rect, extent

_LARGEST = 256
"""A longer place is judged by its first stretch of this many pixels."""


def explain(
    actual: Image.Image, reference: Image.Image, place: Rect, document: Document, is_visible: bool
) -> str:
    whole = Rect(0, 0, *actual.size)
    around = place.grown(2).within(whole)
    if max(around.size) > 2 * _LARGEST:
        around = around.within(Rect(0, 0, _LARGEST, _LARGEST).moved(around.left, around.top))
    new, old = (np.asarray(image.crop(around), np.int16) for image in (actual, reference))
    change = largest_channel(new - old)
    if not change.any():
        return "changed"
    changed = change > change.max() / 4
    if recolouring := _recolouring(new, old, changed):
        return recolouring
    shift = shift_at(actual, reference, place.grown(2).within(whole))
    # A move of one pixel is never visible. If the place is, that move is only the noise in it.
    if shift and not (is_visible and max(map(abs, shift)) <= 1):
        x, y = (value / document.scale for value in shift)
        steps = [(x, "right" if x > 0 else "left"), (y, "down" if y > 0 else "up")]
        return "moved " + " and ".join(f"{abs(by):g} {document.unit} {way}" for by, way in steps if by)
    background = commonest(np.concatenate([border(old), border(new)]))
    had, has = (largest_channel(pixels - background) > change.max() / 3 for pixels in (old, new))
    if has[changed].mean() < 0.1 and had[changed].mean() > 0.5:
        return "missing" if has.sum() < had.sum() / 10 else "partly missing"
    if had[changed].mean() < 0.1 < has[changed].mean() and had.sum() < has.sum() / 2:
        return "added"
    return _resizing(actual, reference, around, background, document) or "changed"


def _recolouring(new: Pixels, old: Pixels, changed: NDArray[np.bool_]) -> str | None:
    """The same outlines in other colours: edges lie where they lay, and each colour has one successor."""
    edges = [
        np.concatenate([largest_channel(np.diff(p, axis=axis)).ravel() for axis in (0, 1)])
        for p in (new, old)
    ]
    flat = max(edge.max(initial=0) for edge in edges) <= 2
    if not flat:
        now, before = (edge > edge.max() / 8 for edge in edges)
        if changed.mean() < 0.6 and (now & before).sum() < 0.8 * (now | before).sum():
            return None
    step = max(1, int(changed.sum()) // 2000)
    new, old = new[changed][::step], old[changed][::step]
    change = (new - old).astype(np.float32)
    if np.linalg.norm(change.mean(axis=0)) < 0.9 * np.linalg.norm(change, axis=1).mean():
        return None
    size = largest_channel(new - old)
    was = commonest(old[size >= 0.9 * size.max()])
    return f"recoloured from {hex_colour(was)} to {hex_colour(commonest(new[(old == was).all(axis=1)]))}"


def _resizing(
    actual: Image.Image, reference: Image.Image, place: Rect, background: Pixels, document: Document
) -> str | None:
    """The same thing at another width and height: stretched back, it looks as it did."""
    things = []
    for image in (reference, actual):
        ink = largest_channel(np.asarray(image.crop(place), np.int16) - background)
        outline = Rect.around(ink > ink.max() / 4)
        if outline.empty:
            return None
        things.append(Image.fromarray(ink[outline.slices].astype(np.uint8)))
    old, new = things
    if min(abs(old.width - new.width), abs(old.height - new.height)) < 2:
        return None
    before, after = (np.asarray(thing.resize((6, 6), Image.Resampling.BILINEAR), float) for thing in things)
    if np.abs(after / after.mean() - before / before.mean()).mean() > 0.3:
        return None
    return f"resized from {extent(old.size, document)} to {extent(new.size, document)}"
