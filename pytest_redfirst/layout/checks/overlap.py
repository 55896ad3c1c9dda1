"""Text that lies on other text, or under a shape or picture.

Boxes that meet are only suspects. On a PDF the painter then shows whether ink really meets, or really is
hidden. Elsewhere the boxes must reach well into each other.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..geometry import Bounds, meeting, penetration
from ..model import Item, Page, Text
from .fault import Fault, called, family, shows

# Lengths in ems of the smaller text.
_GRAZE = 0.08
_DEPTH_ACROSS = 0.12
_DEPTH_DOWN = 0.22
"""Tight leading lets descenders reach this far between the ascenders of the next line."""
_SHARED_INK = 0.015
"""In square ems: two stems that cross share about half of this."""
_HIDDEN_INK = 0.03
_PIXELS_IN_AN_EM = 32
_OPAQUE = 0.75


def find(page: Page) -> Iterator[Fault]:
    texts = [text for text in page.texts if text.shown.area]
    others: list[Item] = [*page.pictures, *(shape for shape in page.shapes if shape.form in ("box", "path"))]
    others = [other for other in others if other.opacity > 0]
    above: dict[Text, list[Item]] = defaultdict(list)
    for index, other in meeting([text.shown for text in texts], [other.box for other in others]):
        if others[other].order > texts[index].order:
            above[texts[index]].append(others[other])
    hidden = set()
    collided: set[int] = set()
    for text, covers in above.items():
        if fault := _covered(text, covers, page):
            hidden.add(text)
            yield fault
    for one, other in meeting([text.shown for text in texts]):
        if one in collided and other in collided:
            continue
        lower, upper = sorted((texts[one], texts[other]), key=lambda text: text.order)
        if lower not in hidden and _collide(lower, upper, above.get(lower, []), page):
            collided |= {one, other}
            shared = lower.shown.within(upper.shown)
            yield Fault(
                f"{called(upper)} overlaps {called(lower)}",
                Bounds.around([lower.shown, upper.shown]).within(
                    shared.grown(2 * min(lower.size, upper.size))
                ),
                min(shared.width, shared.height),
                ("text", frozenset([family(lower), family(upper)])),
            )


def _collide(lower: Text, upper: Text, covers: list[Item], page: Page) -> bool:
    em = min(lower.size, upper.size)
    shared = lower.shown.within(upper.shown)
    if min(shared.width, shared.height) < _GRAZE * em:
        return False
    if _is_ornament(lower, upper) or _is_ornament(upper, lower) or _is_struck_twice(lower, upper):
        return False
    if _is_marker(lower) and _is_marker(upper):
        return False
    if any(_parts(cover, lower, upper, shared) for cover in covers):
        return False
    depth = penetration(lower.corners or lower.shown.corners(), upper.corners or upper.shown.corners())
    if not page.painter:
        if lower.corners or upper.corners:
            return depth > _DEPTH_DOWN * em
        return shared.width > _DEPTH_ACROSS * em and shared.height > _DEPTH_DOWN * em
    if depth <= 0:
        return False
    scale = _PIXELS_IN_AN_EM / em
    ink = page.painter.ink(lower, shared, scale) & page.painter.ink(upper, shared, scale)
    if lower.order == upper.order or ink.mean() * shared.area < _SHARED_INK * em**2:
        return False
    # In a pile of one colour, taking one text away changes nothing.
    return (lower.colour == upper.colour and not covers) or (shows(lower, page) and shows(upper, page))


def _parts(cover: Item, lower: Text, upper: Text, shared: Bounds) -> bool:
    """Whether the upper text has a ground of its own, or a dialog's backdrop, between it and the lower."""
    is_between = cover.order < upper.order and cover.box.grown(1).holds(shared)
    return is_between and (cover.opacity >= _OPAQUE or (cover.layer != lower.layer and cover.opacity >= 0.2))


def _is_ornament(text: Text, other: Text) -> bool:
    """A watermark, or a sign that is set on other text: an accent, a root, a large quotation mark."""
    if text.text and not any(character.isalnum() for character in text.text):
        return True
    if text.opacity <= 0.3:
        return True
    stands_back = text.opacity < 0.7 or bool(text.corners) or _is_pale(text) != _is_pale(other)
    return text.size >= 2.8 * other.size and stands_back


def _is_pale(text: Text) -> bool:
    return sum(text.colour.to_bytes(3)) > 3 * 180


def _is_struck_twice(one: Text, other: Text) -> bool:
    """As a shadow, an outline or a fake bold is."""
    if abs(one.size - other.size) > 0.03 * one.size:
        return False
    if one.text == other.text:
        return max(map(abs, one.box.past(other.box))) < 0.2 * one.size
    # PDFium drops some characters of a second strike, and a producer may strike only a band of the line.
    shorter, longer = sorted((one, other), key=lambda text: len(text.text.replace(" ", "")))
    rest = iter(longer.text)
    is_part = all(character in rest for character in shorter.text.replace(" ", ""))
    is_level = abs(one.baseline - other.baseline) < 0.05 * one.size
    return is_part and is_level and longer.box.grown(0.2 * one.size).holds(shorter.box)


def _is_marker(text: Text) -> bool:
    """One character, or one over and over, as a chart may plot its points."""
    return len(set(text.text) - {" "}) == 1


def _covered(text: Text, covers: list[Item], page: Page) -> Fault | None:
    covers = [cover for cover in covers if _may_hide(cover, text, page)]
    if not covers or text.opacity <= 0.3:
        return None
    cover = max(covers, key=lambda each: each.box.within(text.shown).area)
    area = Bounds.around(each.box.within(text.shown) for each in covers)
    if page.painter:
        scale = _PIXELS_IN_AN_EM / 2 / text.size
        ink = page.painter.ink(text, area, scale)
        lost = ink & ~page.painter.seen(text, area, scale)
        if (
            lost.mean() * area.area < _HIDDEN_INK * text.size**2
            or not (lost & page.painter.ink(cover, area, scale)).any()
        ):
            return None
    message = f"{called(text)} lies under {called(cover)}"
    return Fault(
        message,
        area,
        min(area.width, area.height),
        ("cover", cover.name and family(cover), cover.name or cover.box),
    )


def _may_hide(cover: Item, text: Text, page: Page) -> bool:
    shared = cover.box.within(text.shown)
    if cover.opacity < _OPAQUE or cover.layer not in (0, text.layer):
        return False
    if min(shared.width, shared.height) < _DEPTH_DOWN * text.size:
        return False
    if not page.painter and (
        getattr(cover, "form", "box") != "box"
        or (text.corners and penetration(text.corners, cover.box.corners()) < _DEPTH_DOWN * text.size)
    ):
        return False
    if not cover.box.grown(1).holds(text.shown):
        return True
    # Text that is wholly painted over is meant to be gone if a new background, a white patch or a new
    # wording takes its place.
    if cover.box.area > page.box.area / 2:
        return False
    return page.medium != "pdf" or not (cover.colour == 0xFFFFFF or _is_reworded(text, cover, page))


def _is_reworded(text: Text, cover: Item, page: Page) -> bool:
    """Whether the cover is the text's own ground painted again, or has a like text in the same place."""
    is_repainted = any(shape.box == cover.box and shape.order < text.order for shape in page.shapes)
    return is_repainted or any(
        other.order > cover.order
        and max(abs(other.size - text.size), abs(other.baseline - text.baseline)) < 0.1 * text.size
        and other.box.within(text.box).area
        for other in page.texts
    )
