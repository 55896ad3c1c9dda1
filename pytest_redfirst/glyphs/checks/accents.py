"""Accents: does each mark sit over, or under, its letter?

The text is shaped, so anchors count. Whether the result is one glyph or several, the contours that the bare
letter also has are its base, and the rest are marks.
"""

import unicodedata
from collections.abc import Iterator
from typing import Unpack

import numpy as np

from ..charsets import CYRILLIC, GREEK, LATIN, Chars, as_set, clusters, composed, kind_of, script_of
from ..geometry.outlines import Contour, draw, enclosing
from ..geometry.scanlines import scan
from ..opentype.fontfile import Source
from ..opentype.glyph import Glyph, shear
from ..opentype.instance import Instance
from ..verdict import Deviation, Options, Rule, check, outside, tolerating

_ACROSS = Rule("accent off centre", "% em", under=(0.13, "too far left"), over=(0.13, "too far right"))
_OVERLAP = Rule("accent sunk into its letter", "% em", over=(0.04, "too deep in the letter"))
_GAP = Rule("accent away from its letter", "% em", over=(0.22, "away from the letter"))
_ABOVE, _BELOW, _HORN, _RING = 230, 220, "\u031b", "\u030a"
_BESIDE = "ďľťĽģ"
"""Their marks are drawn elsewhere than Unicode's decomposition says."""
_LETTERS = LATIN + CYRILLIC + GREEK


def assert_accents(
    font: Source, chars: Chars = _LETTERS, *, tolerance: float | None = None, **options: Unpack[Options]
) -> None:
    """Fail if a mark sits off its base, in a precomposed letter or as a combining mark: "ё", "а́и́"."""
    __tracebackhide__ = True
    wanted = as_set(chars)
    typed = clusters(wanted.text)
    ignored = as_set(options.get("ignore", "")).chars

    def examine(instance: Instance, _: str) -> Iterator[Deviation]:
        of_set = [char for char in wanted.chars if char not in composed(wanted.text) and instance.has(char)]
        for cluster in dict.fromkeys(typed + of_set):
            if set(cluster + composed(cluster)).isdisjoint(ignored) and not cluster.isspace():
                whole = composed(cluster)
                instance.require(whole if all(map(instance.has, whole)) else cluster)
                yield from _placement(instance, cluster)

    needs = "a letter with a mark of its own above or below it, such as 'ё' or 'а́'"
    examination = tolerating(tolerance, examine)
    check(font, chars, options, examination, fault="accents sit off their letters", needs=needs, select=_all)


def _all(instance: Instance, chars: Chars, ignore: Chars) -> str:
    return as_set(chars).chars


def _placement(instance: Instance, cluster: str) -> Iterator[Deviation]:
    letter, *marks = list(unicodedata.normalize("NFD", cluster))
    sides = {unicodedata.combining(mark) for mark in marks} & {_ABOVE, _BELOW}
    greek_capital = script_of(letter) == "Greek" and kind_of(letter) == "capital"
    if not sides or cluster in _BESIDE or (greek_capital and marks != ["\u0308"]):
        return
    bare = instance.inked(composed(letter + _HORN * (_HORN in marks)) + letter)
    if not bare:
        return
    base, rest = _split(draw(instance.font, [instance.shape(cluster)])[0], next(iter(bare.values())))
    middle = enclosing([contour.bounds for contour in base]).centre[1]
    for side in sorted(sides):
        on_side = [c for c in rest if len(sides) == 1 or (c.bounds.centre[1] > middle) == (side == _ABOVE)]
        if on_side and base:
            yield from _deviations(instance, cluster, base, on_side, above=side == _ABOVE)


def _split(contours: list[Contour], bare: Glyph) -> tuple[list[Contour], list[Contour]]:
    """The base and the marks. If the base was redrawn, a mark is what lies mostly beyond the bare letter."""
    slack = 0.03 * bare.body_bounds.height

    def is_base(contour: Contour) -> bool:
        box = contour.bounds
        return box.height > 0.6 * bare.body_bounds.height or any(
            max(abs(box.top - own.top), abs(box.bottom - own.bottom), abs(box.width - own.width)) < slack
            for own in (part.bounds for part in bare.body)
        )

    base, rest = [c for c in contours if is_base(c)], [c for c in contours if not is_base(c)]
    if len(base) < len(bare.body):
        _, bottom, _, top = bare.body_bounds
        base += [c for c in rest if bottom - slack < c.bounds.bottom and c.bounds.top < top + slack]
    # A mark that is as tall as a small letter still lies beyond it.
    base = [c for c in base if bare.body_bounds.bottom < c.bounds.centre[1] < bare.body_bounds.top]
    return base, [c for c in contours if c not in base]


def _deviations(
    instance: Instance, cluster: str, base: list[Contour], marks: list[Contour], *, above: bool
) -> Iterator[Deviation]:
    box, mark = enclosing([c.bounds for c in base]), enclosing([c.bounds for c in marks])
    slope = shear(instance.slant)
    heights = np.linspace(box.bottom, box.top, 21)[1::2]
    left, right = scan([base], [(box.bottom, box.top)], len(heights)).silhouettes()[0] - heights * slope
    centres = ((left + right) / 2)[np.isfinite(left)].tolist()
    # Over the middle of the letter, or over the part that is nearest to it: the stem of h or L.
    anchors = [(np.nanmin(left) + np.nanmax(right)) / 2, *(centres[-2:] if above else centres[:2])]
    centre = mark.centre[0] - mark.centre[1] * slope
    across = centre - outside(centre, min(anchors), max(anchors))
    gap = mark.bottom - box.top if above else box.bottom - mark.top
    chars, em = cluster + composed(cluster), instance.em
    yield Deviation(_ACROSS, across / em, chars, f"the mark is {abs(across):.0f} units off centre", cluster)
    yield Deviation(_GAP, max(gap, 0) / em, chars, f"the gap is {gap:.0f} units", cluster)
    # A mark may sit beside an ascender or a descender, as under y, and the ring of Å may merge with it.
    ascends = kind_of(cluster[0]) == "lower-case" and box.top > 1.2 * (instance.x_height or box.top)
    if above and not ascends and _RING not in unicodedata.normalize("NFD", cluster):
        detail = f"the mark starts {-gap:.0f} units below the letter's top"
        yield Deviation(_OVERLAP, max(-gap, 0) / em, chars, detail, cluster)
