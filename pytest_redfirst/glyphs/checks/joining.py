"""Joining: in Arabic and scripts like it, do the letters that must join touch each other?

A letter that lacks its initial or medial form leaves a gap, and so does a stroke that stops short.
"""

import unicodedata
from collections.abc import Iterator

import uharfbuzz as hb

from ..charsets import script_of, with_composed
from ..findings import Deviation, Rule
from ..geometry.distances import gap, shared_area
from ..opentype.instance import Instance
from ..opentype.words import shaped

_APART = Rule("gap between joined letters", "% em", over=(0.012, "apart"))
_BEH = "\u0628"
_NO_FONT = hb.Font(hb.Face(b""))


def examine(instance: Instance, words: list[str]) -> Iterator[Deviation]:
    """A letter that is given alone is tried between two others."""
    words = [word for word in words if any(script_of(char) in ("Arabic", "Syriac", "Nko") for char in word)]
    asked = set("".join(words))
    if instance.has(_BEH):
        words = [
            _BEH + word + _BEH if len(word) == 1 and script_of(word) == "Arabic" else word for word in words
        ]
    for word, glyphs in zip(words, shaped(instance, words), strict=True):
        for start in _joints(word):
            letters = [glyph for glyph in glyphs if not glyph.is_mark]
            before, after = [g for g in letters if g.start < start], [g for g in letters if g.start == start]
            # In a ligature no glyph starts at the joint.
            if not before or not after or unicodedata.category(word[start - 1]) == "Cf":
                continue
            one, other = ([c for glyph in side for c in glyph.contours] for side in (before[-2:], after))
            apart = 0 if shared_area(one, other) else gap(one, other)
            pair = before[-1].cluster + after[0].cluster
            blamed = "".join(char for char in with_composed(pair) if char in asked or len(word) > 3)
            detail = f"a gap of {apart:.0f} units, where the letters should join"
            yield Deviation(_APART, apart / instance.em, blamed, detail, pair)


def _joints(word: str) -> list[int]:
    """Where a letter joins the one before it. HarfBuzz knows this from Unicode, whatever the font."""
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, word)))
    buffer.flags = hb.BufferFlags.PRODUCE_SAFE_TO_INSERT_TATWEEL
    buffer.guess_segment_properties()
    hb.shape(_NO_FONT, buffer)
    return sorted(
        {info.cluster for info in buffer.glyph_infos if info.flags & hb.GlyphFlags.SAFE_TO_INSERT_TATWEEL}
    )
