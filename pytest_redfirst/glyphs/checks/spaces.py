"""Spaces: has each about the width that Unicode gives it?"""

from collections.abc import Iterator

from ..findings import Deviation, Rule, should_be
from ..opentype.instance import Instance

_FIXED = Rule("width of a fixed space", "%", over=(0.45, "too wide"), under=(0.45, "too narrow"))
"""Many typefaces take their em space from the width of M, and not from the em."""
_BETWEEN_WORDS = Rule("width of the space", "%", over=(0.7, "too wide"), under=(0.7, "too narrow"))
"""Beside a quarter of the em. The narrowest of released typefaces is half of that."""
_NO_BREAK = Rule("width of the no-break space", "%", over=(0.05, "too wide"), under=(0.05, "too narrow"))
_IN_AN_EM = dict(zip("\u2000\u2001\u2002\u2003\u2004\u2005\u2006", (2, 1, 2, 1, 3, 4, 6), strict=True))


def examine(instance: Instance, chars: str) -> Iterator[Deviation]:
    """A monospaced font may instead give any of them its cell."""
    for glyph in instance.glyphs(" " * (" " in chars)).values():
        detail = should_be("advance", glyph.advance, instance.em / 4)
        yield Deviation(_BETWEEN_WORDS, min(4 * glyph.advance / instance.em - 1, 0), " ", detail)
    for char, glyph in instance.glyphs("".join(c for c in chars if c in _IN_AN_EM or c == "\u00a0")).items():
        if char in _IN_AN_EM:
            rule, target = _FIXED, instance.em / _IN_AN_EM[char]
        else:
            rule, target = _NO_BREAK, instance.glyphs(" ").get(" ", glyph).advance
        if target and glyph.advance != instance.cell:
            yield Deviation(
                rule, glyph.advance / target - 1, char, should_be("advance", glyph.advance, target)
            )
