"""Small parts that a letter must have, and that a blurred raster does not show, such as accents and tails.

Each test says how much of the part is missing, from 0 to 1.
"""

import unicodedata
from collections.abc import Iterator

import numpy as np

from ..charsets import CYRILLIC, FIGURES, GREEK, LATIN, kind_of, script_of
from ..findings import Deviation, Rule, should_be
from ..geometry.strokes import ROWS
from ..opentype.glyph import Glyph, upright_sides
from ..opentype.instance import Instance
from .limits import QUALITIES

_ALPHABETS = {"Latin": LATIN, "Cyrillic": CYRILLIC, "Greek": GREEK, "": FIGURES}
_ABOVE, _BELOW = 230, {202, 220}
"""Combining classes."""


def _rule(part: str, words: str = "", explains: tuple[str, ...] = ()) -> Rule:
    return Rule("defining feature", "%", over=(0.5, words), cause=part, explains=explains)


_ACCENT = _rule("accent", "of the accent is missing")
_TAIL = _rule("tail", "of the tail is missing", ("depth", "identity"))
_DIAGONAL = _rule("diagonal", explains=("identity", "weight"))
_COPY = _rule("copy", explains=("identity", "tail", *(quality.name for quality in QUALITIES)))


def examine(instance: Instance, chars: str) -> Iterator[Deviation]:
    glyphs = instance.inked(chars)
    for char, glyph in glyphs.items():
        if glyph.base != char:
            yield from _accent(instance, glyph)
        elif char in "цщдџЦЩДЏ":
            yield from _tail(instance, glyph)
        elif char in "иИ":
            yield _diagonal(instance, instance.with_strokes(char)[char])
    yield from _copies(instance, glyphs)


def _missing(rule: Rule, share: float, glyph: Glyph, detail: str) -> Deviation:
    return Deviation(rule, min(max(share, 0), 1), glyph.char, detail)


def _copies(instance: Instance, glyphs: dict[str, Glyph]) -> Iterator[Deviation]:
    """Outside the basic alphabets a copy may be right: ı is the body of i, and ɑ may be a."""
    for script, alphabet in _ALPHABETS.items():
        own = "".join(
            c for c, g in glyphs.items() if c in alphabet.chars and g.base == c and script_of(c) == script
        )
        if not own:
            continue
        yield Deviation(_COPY, 0, "")
        plain = "".join(c for c, glyph in instance.inked(alphabet.basic + own).items() if glyph.base == c)
        alike: dict[object, str] = {}
        for char, glyph in instance.with_strokes(plain).items():
            key = glyph.drawing, len(glyph.contours), kind_of(char)
            alike[key] = alike.get(key, "") + char
        for same in (same for same in alike.values() if len(same) > 1 and set(same) != set("σς")):
            for char in (char for char in same if char in own):
                yield Deviation(_COPY, 1, char, f"is the same drawing as {same.replace(char, '')[0]}")


def _accent(instance: Instance, glyph: Glyph) -> Iterator[Deviation]:
    sides = {unicodedata.combining(mark) for mark in unicodedata.normalize("NFD", glyph.char)}
    if not (base := instance.inked(glyph.base).get(glyph.base)):
        return
    if sides & _BELOW:
        is_bare = glyph.bounds.bottom > base.bounds.bottom - 0.02 * instance.em and bool(glyph.copy_of(base))
        # The mark of ģ, and of some other letters with a descender, goes above.
        is_bare &= glyph.bounds.top <= base.bounds.top or _ABOVE in sides
        is_bare &= base.bounds.bottom > -0.05 * instance.em or len(glyph.contours) == len(base.contours)
        yield _missing(_ACCENT, is_bare, glyph, f"is drawn as {glyph.base} with nothing below it")
    if _ABOVE not in sides:
        return
    line = min(base.body_bounds.top, glyph.body_bounds.top)
    if len(glyph.contours) > len(base.body):
        # The accent may stand beside the letter, as in ď, Ά or a Bulgarian ќ.
        line = min(line, instance.x_height or line)
    elif glyph.char in "ďľĽť" or (script_of(glyph.char), kind_of(glyph.char)) == ("Greek", "capital"):
        # Such an accent may be merged with the letter, so it is missing only from a bare copy.
        yield _missing(_ACCENT, bool(glyph.copy_of(base)), glyph, f"is drawn as a bare {glyph.base}")
        return
    least = 0.06 * instance.em
    detail = should_be("top of the accent", glyph.bounds.top, line + 3 * least)
    yield _missing(_ACCENT, 1 - (glyph.bounds.top - line) / least, glyph, detail)


def _tail(instance: Instance, glyph: Glyph) -> Iterator[Deviation]:
    box, em = glyph.bounds, instance.em
    # A cursive д rises instead.
    if not (glyph.char == "д" and box.top > 1.2 * (instance.x_height or 0)):
        yield _missing(
            _TAIL, 1 + box.bottom / (0.05 * em), glyph, should_be("bottom", box.bottom, -0.14 * em)
        )
    if glyph.char in "цщЦЩ":
        (sides,), (heights,) = upright_sides([*instance.with_strokes(glyph.char).values()], instance.slant, 0)
        tail, stem = sides[1, heights < -0.03 * em], sides[1, ROWS // 2 : ROWS * 3 // 4]
        end, edge = float(np.fmax.reduce(tail, initial=np.nan)), float(np.fmin.reduce(stem))
        # A tail may hang straight under the last stem, and a cursive one may curl back a little.
        if end < edge:
            detail = should_be("right edge of the tail", end, edge + 0.07 * em) + ", past the last stem"
            yield _missing(_TAIL, (edge - end) / ((0.2 if instance.is_italic else 0.08) * em), glyph, detail)


def _diagonal(instance: Instance, glyph: Glyph) -> Deviation:
    """In a typeface with contrast this is a hairline, and all that tells И from N."""
    diagonals = [stroke for stroke in glyph.straights(instance.slant)[1] if stroke.length > 0.35]
    falls = bool(diagonals) and diagonals[0].angle < instance.slant - 10
    return _missing(_DIAGONAL, falls, glyph, "is mirrored: its diagonal falls as in N, and should rise")
