"""Coverage: is there a real glyph for each character?"""

import unicodedata
from typing import Unpack

from ..charsets import Chars, as_set
from ..findings import Deviation, Rule, counted
from ..geometry.outlines import Contour, Placed, draw
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..verdict import Options, check

_UNCOVERED = Rule("characters without a glyph", "")


def assert_coverage(font: Source, chars: Chars, **options: Unpack[Options]) -> None:
    """Fail if a character is absent, blank or a copy of .notdef. A set demands its basic alphabet."""
    __tracebackhide__ = True
    fault = f"{as_set(chars).name} is not covered"
    check(font, chars, options, examine, fault=fault, needs="a character", select=select)


def select(instance: Instance, chars: Chars, ignore: Chars) -> str:
    wanted, ignored = as_set(chars), as_set(ignore).chars
    return "".join(
        char
        for char in wanted.chars
        if char not in ignored
        and unicodedata.category(char) != "Cc"
        and (char in wanted.basic or instance.has(char))
    )


def examine(instance: Instance, chars: str) -> list[Deviation]:
    glyphs = instance.glyphs(chars)
    if not glyphs:
        instance.check_character_map()
    notdef = _fingerprint(draw(instance.font, [[Placed(0, 0, 0, 0, 0)]])[0])
    faults = {}
    for char in chars:
        if char not in glyphs:
            # A shaper builds é from e and its accent, and a selector is mapped together with its base.
            if not instance.can_shape(char):
                faults[char] = "not in the font"
        elif instance.is_painted(glyphs[char]):
            continue
        elif not any(contour.bounds.width and contour.bounds.height for contour in glyphs[char].contours):
            if not _is_invisible(char):
                faults[char] = "blank"
        elif _fingerprint(glyphs[char].contours) == notdef:
            faults[char] = "a copy of .notdef"
    return counted(_UNCOVERED, faults) if chars else []


def _is_invisible(char: str) -> bool:
    name = unicodedata.name(char, "")
    return unicodedata.category(char) in ("Zs", "Zl", "Zp", "Cf") or "SELECTOR" in name or "BLANK" in name


def _fingerprint(contours: list[Contour]) -> list[tuple[int, ...]]:
    """The same wherever the glyph sits and whichever way its contours run."""
    return sorted(
        (round(c.bounds.width), round(c.bounds.height), round(abs(c.area) ** 0.5), round(c.length))
        for c in contours
    )
