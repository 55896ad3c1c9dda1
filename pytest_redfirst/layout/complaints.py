"""The words with which people complain of what each layout checker measures."""

from __future__ import annotations

import re

WORDS = {
    "assert_no_overlap": r"overlap|overprint|collid|collision|on top of|cover(s|ed|ing)|obscur|hid(es|den)"
    r"|behind|underneath|(runs?|running|ran|crash\w*|bump\w*) into|(lies?|sits?|printed) (on|over|under)\b",
    "assert_not_clipped": r"clip|cut(s|ting)?\b|crop|truncat|chop|overflow|overrun|spill|fit(s|ting)?\b"
    r"|sticks? out|(off|past|outside|beyond|out of) (of )?(the|its|their)\b|too (long|wide)|sideways"
    r"|horizontal(ly)? scroll|scrolls? horizontal",
    "assert_legible": r"tiny|too small|small (text|type|print|font)|(il)?legib|(un)?readab"
    r"|(to|cannot|can't) read|font.size|tofu|glyph|missing (char|letter|icon|image|picture|logo)"
    r"|(empty|black|little) (box|square)"
    r"|boxes|squares|broken (image|picture|logo|photo)|(image|picture|logo|photo) (is broken|\w+ not load)",
    "assert_aligned": r"(mis|un)?align|lines? up|lined up|out of line|uneven|indent|offset|nudged|shifted"
    r"|spacing|gaps?\b|(lower|higher) than|too (low|high)",
    "assert_not_stretched": r"stretch|squash|squish|squeez|distort|aspect|proportion",
    "assert_no_blank_pages": r"blank|(empty|extra) (\w+ )?(page|slide)|(page|slide)( \d+)? is empty",
}
"""A regular expression for each checker. It is matched at the start of a word, in any case."""


def checks_named_by(complaint: str) -> list[str]:
    text = re.sub(r"[-_\s]+", " ", complaint)
    return [name for name, words in WORDS.items() if re.search(rf"\b(?:{words})", text, re.IGNORECASE)]
