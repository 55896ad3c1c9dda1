"""Characters that Unicode derives from others: is each drawn like its relative in the same font?

Their names say how. » mirrors «, ɐ is a turned a, ᴛ and ᵀ are a small T, and ł is more than l. This reaches
thousands of characters that too few typefaces have for a model to be fitted to them.
"""

import re
import string
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..charsets import EVERYTHING, SYMBOLS, base_of, script_of, spelt
from ..findings import Deviation, Rule, should_be
from ..geometry.outlines import Floats
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance
from .limits import QUALITIES
from .rasters import sketches_of

_SIZE = Rule("size beside a mirror image", "%", over=(0.15, ""))
_SYMPTOMS = ("identity", "wrong lines in box drawing", _SIZE.name, *(quality.name for quality in QUALITIES))
_COPY = Rule("copy of a relative", "%", over=(0.5, ""), explains=_SYMPTOMS)
_SHAPE = Rule("likeness to a relative", "%", over=(0.75, ""), explains=(_COPY.name, *_SYMPTOMS))
_LEVEL = Rule(
    "level of a superscript or subscript", "% em", (0.05, "too high"), (0.05, "too low"), "centre alignment"
)
_NEAR = 0.08
"""Added to each distance between two pictures, so that of two close fits neither is much better."""

_AS_IT_IS, _MIRRORED, _FLIPPED, _TURNED = range(4)
_IN_WORDS = "{}", "{} mirrored", "{} upside down", "{} turned by 180°"
_OPPOSITES = {
    _MIRRORED: (("LEFT", "RIGHT"), ("EAST", "WEST"), ("LESS-THAN", "GREATER-THAN")),
    _FLIPPED: (("UP", "DOWN"), ("UPPER", "LOWER"), ("TOP", "BOTTOM"), ("NORTH", "SOUTH")),
}
_DIRECTIONS = r"\b(NORTH|SOUTH|EAST|WEST)\b"
_MOVES = {"TURNED ": (_TURNED,), "REVERSED ": (_MIRRORED,), "INVERTED ": (_FLIPPED, _TURNED)}


class Relation(NamedTuple):
    """How a character follows from another."""

    relative: str
    moves: tuple[int, ...]
    """The ways to turn the relative into it. Empty if it need only differ from the relative."""
    is_opposite: bool = False


def _named(name: str) -> str:
    with suppress(KeyError):
        return unicodedata.lookup(name)
    return ""


@lru_cache(maxsize=4096)
def _relations(char: str) -> list[Relation]:
    name, found = unicodedata.name(char, ""), []
    if unicodedata.category(char)[0] not in "LNPS" or base_of(char) != char:
        return []
    for move, pairs in _OPPOSITES.items():
        words = dict(pairs) | {second: first for first, second in pairs}
        pattern = rf"\b({'|'.join(words)})(?=WARDS\b|\b)"
        opposite = "".join(words.get(part, part) for part in re.split(pattern, name))
        # Quotation marks may be straight, and the same on both sides.
        if opposite != name and not re.search("(DOUBLE|SINGLE) QUOTATION", name):
            # ↘ is ↗ upside down, and not ↗ turned.
            is_diagonal = len(set(re.findall(_DIRECTIONS, name))) > 1
            found.append(Relation(_named(opposite), (move, _TURNED)[: 2 - is_diagonal], is_opposite=True))
    found += [
        Relation(_named(name.replace(word, "")), moves)
        for word, moves in _MOVES.items()
        if word in name.partition(" WITH ")[0]
    ]
    if "SMALL CAPITAL" in name:
        found.append(Relation(_named(name.replace("LETTER SMALL CAPITAL", "CAPITAL LETTER")), (_AS_IT_IS,)))
    if unicodedata.decomposition(char).startswith(("<super>", "<sub>", "<wide>")):
        found.append(Relation(unicodedata.normalize("NFKC", char), (_AS_IT_IS,)))
    elif " WITH " in name and not unicodedata.decomposition(char) and char != "ƒ":
        found.append(Relation(_named(name.partition(" WITH ")[0]), ()))
    found += [Relation(other, ()) for other in _neighbours(char)]
    return [each for each in found if len(each.relative) == 1 and each.relative != char]


def _neighbours(char: str) -> list[str]:
    """The characters whose glyph may have been copied to draw this one, or mapped to it by mistake."""
    category = unicodedata.category(char)
    # Dashes, apostrophes, pieces of tall brackets and isolated forms of joining letters may be the same.
    is_free = category[0] == "P" or "ʹ" <= char <= "˿" or "⎛" <= char <= "⎳" or category == "Sk"
    if (
        is_free
        or script_of(char) in ("Arabic", "Mongolian")
        or char in EVERYTHING.chars
        or not "Ā" <= char < "⺀"
    ):
        return []
    near = [c for c in map(chr, range(ord(char) - 12, ord(char) + 13)) if unicodedata.category(c) == category]
    same = unicodedata.normalize("NFKC", char)
    # The two cases of the palochka are one stroke.
    near += [char.swapcase()] * (char not in "Ӏӏ")
    return [other for other in near if unicodedata.normalize("NFKC", other) != same]


def examine(instance: Instance, chars: str) -> list[Deviation]:
    """A character may have several relatives. Of each fault, only the plainest sign is kept."""
    found = sorted(_deviations(instance, chars), key=lambda each: abs(each.amount))
    return list({(each.rule.name, each.chars): each for each in found}.values())


def _deviations(instance: Instance, chars: str) -> Iterator[Deviation]:
    related = [(char, relation) for char in chars for relation in _relations(char)]
    glyphs = instance.inked("".join(char + relation.relative for char, relation in related))
    for char, relation in related:
        if char not in glyphs or not (relative := glyphs.get(relation.relative)):
            continue
        glyph, name = glyphs[char], spelt(relation.relative)
        if not relation.moves:
            yield Deviation(_COPY, _is_copy(glyph, relative), char, f"is the same drawing as {name}")
            continue
        yield _shape(instance, glyph, relative, relation.moves)
        yield from _level(instance, glyph, relative)
        # Box drawing is sized by its cell, whose middle need not be that of the line.
        if relation.is_opposite and not "─" <= char <= "▟":
            yield _size(instance, glyph, relative)


def _is_copy(glyph: Glyph, other: Glyph) -> bool:
    if glyph.bounds != other.bounds or len(glyph.contours) != len(other.contours):
        return False
    return all(
        np.array_equal(a.points, b.points) for a, b in zip(glyph.contours, other.contours, strict=True)
    )


def _shape(instance: Instance, glyph: Glyph, relative: Glyph, moves: tuple[int, ...]) -> Deviation:
    """By what share the nearest wrong reading of the glyph is nearer than the right one."""
    fits = []
    # An italic leaves many symbols upright.
    for slant in {0.0, instance.slant}:
        own, other = sketches_of([glyph.contours, relative.contours], slant)
        fits.append(
            [_distance(own, each) for each in (other, other[:, ::-1], other[::-1], other[::-1, ::-1])]
        )
    distances = np.min(fits, axis=0)
    right, best = distances[list(moves)].min(), int(distances.argmin())
    found, wanted = (_IN_WORDS[move].format(spelt(relative.char)) for move in (best, moves[0]))
    doubt, detail = 1 - distances[best] / right, f"looks like {found}, and should look like {wanted}"
    alphabets = string.digits, string.ascii_lowercase, string.ascii_uppercase
    if right > 3 * _NEAR and (letters := next((each for each in alphabets if relative.char in each), "")):
        rivals = instance.inked(letters)
        own, *others = sketches_of([each.contours for each in (glyph, *rivals.values())], instance.slant)
        nearest, rival = min(zip((_distance(own, other) for other in others), rivals, strict=True))
        if 1 - nearest / right > doubt and moves == (_AS_IT_IS,):
            doubt, detail = 1 - nearest / right, f"looks like {rival}, and should look like {wanted}"
    return Deviation(_SHAPE, doubt, glyph.char, detail)


def _distance(one: Floats, other: Floats) -> float:
    return 1 - float((one * other).sum()) + _NEAR


def _size(instance: Instance, glyph: Glyph, opposite: Glyph) -> Deviation:
    """An italic widens one of two mirror images, but not by as much as its slant allows."""
    pair = list(instance.with_strokes(glyph.char + opposite.char).values())
    lean = 2 * abs(np.tan(np.radians(instance.slant))) * glyph.bounds.height + 0.02 * instance.em
    sizes = [
        [each.bounds.height for each in pair],
        [each.bounds.width + lean for each in pair],
        [each.analysis.area for each in pair],
    ]
    apart = max(1 - min(both) / (max(both) or 1) for both in sizes)
    detail = f"differs from {spelt(opposite.char)} by {apart:.0%} in size or ink, and should mirror it"
    rule = _SIZE if glyph.char in SYMBOLS.chars else _SIZE.at(0.25)
    return Deviation(rule, apart, glyph.char, detail)


def _level(instance: Instance, glyph: Glyph, relative: Glyph) -> Iterator[Deviation]:
    kind = unicodedata.decomposition(glyph.char).partition(" ")[0]
    if (
        kind in ("<super>", "<sub>")
        and relative.char.isalnum()
        and not unicodedata.decomposition(relative.char)
    ):
        side, found = 1 if kind == "<super>" else -1, glyph.bounds.centre[1]
        target = relative.bounds.centre[1] + side * 0.1 * instance.em
        off = side * min(side * (found - target), 0)
        yield Deviation(
            _LEVEL,
            off / instance.em,
            glyph.char,
            should_be("centre", found, target + side * 0.15 * instance.em),
        )
