"""Collisions: in shaped text, does everything that should stand apart do so?"""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Unpack

import numpy as np

from ...errors import CannotMeasure
from ..charsets import Chars, as_set, script_of, with_composed
from ..findings import Deviation, Rule, should_be
from ..geometry.distances import gap, shared_area
from ..geometry.outlines import Floats
from ..geometry.scanlines import scan
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..opentype.words import Shaped, select_text, shaped, words_of
from ..verdict import Options, check
from .kerning import kerning

_GRAZE = 0.004
"""An overlap no larger than a square with this side, as a share of the em, is rounding."""
_MARKS = Rule("overlap of marks", "% em", over=(_GRAZE, "too close"))
LETTERS = Rule("overlap of letters", "% em", over=(_GRAZE, "too close"))
_OVERKERNED = Rule("white lost to kerning", "%", over=(0.2, "tighter than the tightest plain pair"))
KERNED_EITHER_WAY = replace(
    _OVERKERNED, name="white lost or gained by kerning", under=(0.4, "looser than the loosest plain pair")
)
_ATTACHED = {0, 1, 7, 9, 200, 202, 214, 216}
"""The combining classes of marks that may join their letter: Indic signs, overlays, cedillas and horns."""
_SEPARATE_SCRIPTS = {"", "Latin", "Cyrillic", "Greek", "Armenian", "Georgian", "Hebrew", "Thai", "Lao"}
_SEPARATE_SCRIPTS |= {"CJK", "Hiragana", "Katakana", "Hangul", "Ethiopic", "Cherokee", "Tamil", "Tifinagh"}
_ROWS = 24
_DEPTH = 0.16
"""White counts as far as this share of the em beyond the narrowest place between two letters."""


def assert_no_collisions(
    font: Source, text: Chars, *, at_least: float = 0, **options: Unpack[Options]
) -> None:
    """Fail if marks or letters touch, are closer than `at_least` of the em, or are kerned too tight."""
    __tracebackhide__ = True
    if not isinstance(at_least, int | float) or not 0 <= at_least <= 1:
        raise CannotMeasure(f"at_least= takes a share of the em, such as 0.02, not {at_least!r}.")

    def examination(instance: Instance, selected: str) -> Iterator[Deviation]:
        return examine(instance, words_of(instance, text, selected), at_least)

    needs = "a word with two glyphs that should stand apart"
    check(
        font,
        text,
        options,
        examination,
        fault=f"glyphs collide in {as_set(text).name}",
        needs=needs,
        select=select_text,
    )


def examine(
    instance: Instance,
    words: list[str],
    at_least: float = 0,
    letters: Rule = LETTERS,
    kerned: Rule = _OVERKERNED,
) -> Iterator[Deviation]:
    words = [word for word in words if len(word) > 1]
    seen: set[object] = set()
    is_joined = bool(words) and _is_joined_up(instance)
    for glyphs in shaped(instance, words):
        for index, second in enumerate(glyphs):
            for first in glyphs[max(index - 5, 0) : index]:
                x, y = second.placed.x - first.placed.x, second.placed.y - first.placed.y
                key = first.placed.glyph_id, second.placed.glyph_id, x, y, first.cluster, second.cluster
                if key not in seen and (rule := _rule_for(first, second, None if is_joined else letters)):
                    seen.add(key)
                    yield _closeness(rule, first, second, at_least, instance.em)
    if not is_joined:
        yield from _overkerned(instance, words, kerned)


def _is_joined_up(instance: Instance) -> bool:
    """Whether this is a script face, in which letters are meant to touch."""
    sample = "nuno" if len(instance.inked("nuo")) == 3 else "нини" if len(instance.inked("ни")) == 2 else ""
    glyphs = next(shaped(instance, [sample])) if sample else []
    return sum(shared_area(a.contours, b.contours) > 0 for a, b in pairwise(glyphs)) > 1


def _rule_for(first: Shaped, second: Shaped, letters: Rule | None) -> Rule | None:
    """None if the two may touch."""
    marks = [glyph for glyph in (first, second) if glyph.is_mark]
    if any(map(_stands_apart, marks)):
        return _MARKS
    chars = first.cluster[0] + second.cluster[0]
    are_letters = all(
        unicodedata.category(c)[0] in "LNP" and script_of(c) in _SEPARATE_SCRIPTS for c in chars
    )
    # Dashes may be meant to form a line, and f to join the next letter as in a ligature.
    are_dashes = all(unicodedata.category(char) in ("Pd", "Pc") for char in chars)
    may_join = are_dashes or (chars[0] == "f" and second.cluster in "bfhijklt")
    return letters if are_letters and not (marks or may_join) and first.start != second.start else None


def _stands_apart(mark: Shaped) -> bool:
    if script_of(mark.cluster[0]) in ("Thai", "Lao"):
        return True
    # The ring of Å may sit on its apex.
    return any(
        unicodedata.combining(c) not in _ATTACHED and mark.cluster[0] + c != "A\u030a" for c in mark.chars
    )


def _closeness(rule: Rule, first: Shaped, second: Shaped, at_least: float, em: int) -> Deviation:
    """By how much the gap falls short. An overlap counts as the side of a square of the same area."""
    subject = first.cluster if first.start == second.start else first.cluster + second.cluster
    one, other, least = first.bounds, second.bounds, at_least * em
    apart = max(
        other.left - one.right, one.left - other.right, other.bottom - one.top, one.bottom - other.top
    )
    found = -math.sqrt(shared_area(first.contours, second.contours)) if apart < 0 else 0
    if not found:
        found = gap(first.contours, second.contours) if least > max(apart, 0) else max(apart, 0)
    what = f"they overlap by about {-found:.0f} units" if found < 0 else f"gap {found:.0f}"
    if rule is _MARKS:
        what = what.replace("they overlap", f"a mark overlaps {'another' if first.is_mark else 'its letter'}")
    detail = f"{what}, should be {f'at least {least:.0f} apart' if least else 'apart'}"
    amount = max(least - found, 0) / em
    return Deviation(rule.at(0) if least else rule, amount, with_composed(subject), detail, subject)


def _overkerned(instance: Instance, words: list[str], rule: Rule) -> Iterator[Deviation]:
    """Kerning evens out the white. It has gone wrong if it leaves less than any plain pair has, or more."""
    kerned = {
        pair: by
        for word in words
        for pair, by in kerning(instance, word).items()
        if abs(by) > 0.015 * instance.em
    }
    for plain, is_case, line in (
        ("no", str.islower, instance.x_height),
        ("HO", str.isupper, instance.cap_height),
    ):
        pairs = [
            p for p in kerned if all(is_case(c) and script_of(c) in ("Latin", "Cyrillic", "Greek") for c in p)
        ]
        glyphs = instance.inked("".join(pairs) + plain) if pairs else {}
        if not line or not glyphs.keys() >= set(plain):
            continue
        shapes = [glyph.contours for glyph in glyphs.values()]
        sides = dict(zip(glyphs, scan(shapes, [(0, line)] * len(shapes), _ROWS).silhouettes(), strict=True))
        usual, most = sorted(_white(sides[c], sides[c], glyphs[c].advance, instance.em) for c in plain)
        for pair in (pair for pair in pairs if glyphs.keys() >= set(pair) and usual > 0):
            first, second, by = glyphs[pair[0]], glyphs[pair[1]], kerned[pair]
            white = _white(sides[pair[0]], sides[pair[1]], first.advance + by, instance.em)
            # Letters are also kerned apart to keep an accent, a hook or a tail clear of the neighbour.
            clear = first.advance - first.bounds.right + second.bounds.left + by
            lost = max(min(usual - white, -by), 0) - max(min(white - most, by, clear), 0)
            detail = should_be("kerning", by, by + lost)
            yield Deviation(
                rule, lost / usual if lost > 0 or rule is not _OVERKERNED else 0, pair, detail, pair
            )


def _white(first: Floats, second: Floats, advance: float, em: int) -> float:
    gaps = advance + second[0] - first[1]
    return float(np.fmin(gaps, np.fmin.reduce(gaps, initial=em) + _DEPTH * em).mean())
