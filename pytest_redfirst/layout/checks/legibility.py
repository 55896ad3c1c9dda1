"""Text that is too small, characters that no font has, and pictures that did not load."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from ...measurement import Measurement
from ..geometry import Bounds, meeting
from ..model import Page, Text
from .fault import Fault, called, family, quoted, shows

SMALLEST = {"pt": 5.0, "px": 8.0}


def size_of(text: Text, page: Page) -> float:
    """Rounded, since TeX's 5 points are 4.98 of a PDF's."""
    return round(text.size / page.font_scale, 1)


def find(page: Page, at_least: float | None) -> Iterator[Fault]:
    limit = at_least or SMALLEST[page.font_unit]
    for glyph in page.missing:
        if glyph.box.within(page.box).area:
            character = " ".join(f"U+{ord(each):04X}" for each in glyph.character) or "a character"
            message = f"no font has {character}"
            message += (f" of {quoted(glyph.text)}" if glyph.text else "") + (
                f" in {glyph.name}" if glyph.name else ""
            )
            yield Fault(message, glyph.box, 2 * limit, ("glyph", glyph.name and family(glyph)))
    for picture in page.pictures:
        if picture.broken:
            yield Fault(
                f"{called(picture)} did not load", picture.box, 2 * limit, ("broken", family(picture))
            )
    for text in _counted(page, [text for text in page.texts if size_of(text, page) < limit]):
        size = size_of(text, page)
        message = f"{called(text)} is only {size:g} {page.font_unit} (at least {limit:g})"
        yield Fault(message, text.shown, limit - size, ("tiny", family(text) if text.name else size))


def measure(
    faults: list[Fault], page: Page, is_selected: Callable[[Bounds], bool], at_least: float | None
) -> Measurement | None:
    if missing := sum(fault.cause[0] != "tiny" for fault in faults):
        return Measurement("missing glyphs or pictures", missing, 0)
    limit = at_least or SMALLEST[page.font_unit]
    texts = sorted((text for text in page.texts if is_selected(text.shown)), key=lambda text: text.size)
    for text in _counted(page, texts, limit):
        return Measurement("smallest text", size_of(text, page), limit, "at_least", page.font_unit)
    return None


def _counted(page: Page, texts: list[Text], limit: float = math.inf) -> Iterator[Text]:
    """Those whose size counts: not signs, the indices of larger text, or what is under `limit` and unseen."""
    texts = [text for text in texts if text.shown.area and any(map(str.isalnum, text.text))]
    short = [text for text in texts if len(text.text) <= 12 and " " not in text.text]
    pairs = meeting(
        [text.box.grown(1.2 * text.size, 0.6 * text.size) for text in short],
        [text.box for text in page.texts],
    )
    indices = {short[one] for one, other in pairs if 1.1 < page.texts[other].size / short[one].size < 2.6}
    seen = set()
    for text in texts:
        if text not in indices and (
            size_of(text, page) >= limit or family(text) in seen or shows(text, page)
        ):
            seen.add(family(text))
            yield text
