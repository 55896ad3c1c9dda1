"""Marks: is each accent the one that its letter should have, at the size and level that it has elsewhere?

A font draws an acute in much the same way on every letter. So a mark is held against the same mark on a few
other letters, and only if it is like none of those against the other marks too.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..charsets import script_of, with_composed
from ..consistency.rasters import sketches_of
from ..findings import Deviation, Rule, should_be
from ..geometry.outlines import Bounds, Contour, enclosing
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance

_LEVEL = Rule("level of an accent", "% em", over=(0.05, "too high"), under=(0.05, "too low"))
_SIZE = Rule("size of an accent", "% em", (0, "too tall"), (0, "too flat"), explains=(_LEVEL.name,))
_WRONG = Rule("letters with the wrong accent", "", explains=("accent off centre", _SIZE.name, _LEVEL.name))
_OTHER_SIZE = 0.45
"""By this share of the taller one may two accents of one kind differ."""
_MUCH_NEARER = 0.3
_CARRIERS = {"Latin": "aeounczsAEOUNCZS", "Cyrillic": "еиуаокЕИУАОКaeouAEOU", "Greek": "αεουηωι"}
_RIVALS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
_PEERS = 4
_NEAR = 0.05
"""Added to each distance between two pictures, so that of two close fits neither is much better."""


class _Mark(NamedTuple):
    char: str
    contours: list[Contour]
    bounds: Bounds
    letter_top: float


@lru_cache(maxsize=256)
def _carrying(marks: str, script: str, is_lower: bool) -> str:
    """The precomposed letters with just these marks, those of the given case first."""
    letters = sorted(_CARRIERS[script], key=lambda letter: letter.islower() != is_lower)
    composed = (unicodedata.normalize("NFC", letter + marks) for letter in letters)
    return "".join(char for char in composed if len(char) == 1)


def _above(glyph: Glyph) -> list[Contour]:
    return [contour for contour in glyph.contours if contour not in glyph.body]


def _drawn(instance: Instance, chars: str, most: int) -> list[_Mark]:
    glyphs = instance.inked("".join(filter(instance.has, chars))[:most])
    return [
        _Mark(char, above, enclosing([c.bounds for c in above]), glyph.body_bounds.top)
        for char, glyph in glyphs.items()
        if (above := _above(glyph))
    ]


def examine(instance: Instance, cluster: str, contours: list[Contour], top: float) -> Iterator[Deviation]:
    """`contours` are those of the marks above the cluster's letter, and `top` is that of the letter."""
    letter, *marks = list(unicodedata.normalize("NFD", cluster))
    above = "".join(mark for mark in marks if unicodedata.combining(mark) == 230)
    kind = script_of(letter), letter.islower()
    carriers = _carrying(above, *kind).replace(unicodedata.normalize("NFC", cluster), "") if above else ""
    if len(peers := _drawn(instance, carriers, _PEERS)) < 2:
        return
    box = enclosing([contour.bounds for contour in contours])
    yield _size(instance, cluster, box, peers)
    yield from _level(instance, cluster, box, top, peers)
    right, _ = _nearest(instance, contours, peers)
    if right > 3 * _NEAR:
        others = (_carrying(mark, *kind) for mark in _RIVALS if mark != above)
        if rivals := [rival for chars in others for rival in _drawn(instance, chars, 1)]:
            wrong, rival = _nearest(instance, contours, rivals)
            found, name = _name(unicodedata.normalize("NFD", rival)[-1]), " and ".join(map(_name, above))
            detail = f"has the {found} of {rival}, and should have the {name} of {peers[0].char}"
            yield Deviation(_WRONG, wrong < _MUCH_NEARER * right, with_composed(cluster), detail, cluster)


def _size(instance: Instance, cluster: str, box: Bounds, peers: list[_Mark]) -> Deviation:
    """The marks of narrow letters are narrowed, so only the height is compared."""
    model = min(peers, key=lambda peer: abs(peer.bounds.height - box.height))
    found, target = box.height / instance.em, model.bounds.height / instance.em
    detail = should_be("height of the mark", box.height, model.bounds.height, model.char)
    rule = _SIZE.at(_OTHER_SIZE * max(found, target, 0.15))
    return Deviation(rule, found - target, with_composed(cluster), detail, cluster)


def _level(
    instance: Instance, cluster: str, box: Bounds, top: float, peers: list[_Mark]
) -> Iterator[Deviation]:
    """Over letters of one height, a mark keeps to one level."""
    peers = [peer for peer in peers if abs(peer.letter_top - top) < 0.04 * instance.em]
    if len(peers) > 1:
        found, levels = box.centre[1], {peer.char: peer.bounds.centre[1] for peer in peers}
        target = min(max(found, min(levels.values())), max(levels.values()))
        detail = should_be(
            "centre of the mark", found, target, min(levels, key=lambda c: abs(levels[c] - target))
        )
        yield Deviation(_LEVEL, (found - target) / instance.em, with_composed(cluster), detail, cluster)


def _name(mark: str) -> str:
    return unicodedata.name(mark, "mark").lower().removeprefix("combining ").removesuffix(" accent")


def _nearest(instance: Instance, contours: list[Contour], marks: list[_Mark]) -> tuple[float, str]:
    own, *others = sketches_of([contours, *(mark.contours for mark in marks)], instance.slant)
    return min(
        (1 - float((own * other).sum()) + _NEAR, mark.char) for other, mark in zip(others, marks, strict=True)
    )
