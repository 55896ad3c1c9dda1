"""Accents: does each mark sit over, under or beside its letter?

The text is shaped, so anchors count. In any script, a mark with a glyph of its own must stay by its letter.
On Latin, Cyrillic and Greek letters its place is known better. There, whether the result is one glyph or
several, the contours that the bare letter also has are its base, and the rest are marks.
"""

import unicodedata
from collections.abc import Iterator
from typing import Unpack

import numpy as np

from ..charsets import CYRILLIC, GREEK, LATIN, Chars, clusters, composed, kind_of, script_of, with_composed
from ..findings import Deviation, Rule, should_be
from ..geometry.outlines import Contour, draw, enclosing
from ..geometry.scanlines import scan
from ..opentype.fontfile import Source
from ..opentype.glyph import Glyph, shear
from ..opentype.instance import Instance
from ..opentype.words import Shaped, select_text, shaped, words_of
from ..verdict import Options, check, tolerating
from .marks import examine as examine_marks


def _sideways(name: str, limit: float) -> Rule:
    sides = (limit, "too far right"), (limit, "too far left")
    return Rule(name, "% em", *sides, cause="accent off centre", explains=("spacing",))


_ACROSS, _OFF = _sideways("accent off centre", 0.13), _sideways("mark off its letter", 0.15)
_OVERLAP = Rule("accent sunk into its letter", "% em", over=(0.04, "too deep in the letter"))
_GAP = Rule(
    "accent away from its letter",
    "% em",
    over=(0.22, "away from the letter"),
    explains=("level of an accent",),
)
_FAR = Rule("mark away from its letter", "% em", over=(0.45, _GAP.over[1]), cause=_GAP.name)
_LEVEL = Rule(
    "height of an accent beside its letter", "% em", over=(0.15, "too high"), under=(0.22, "too low")
)
_DOT = Rule(
    "letters that keep their dot under an accent", "", explains=("overlap of marks", _ACROSS.cause, _GAP.name)
)
_ABOVE, _BELOW, _HORN, _RING = 230, 220, "\u031b", "\u030a"
_CEDILLA, _OGONEK = "\u0327", "\u0328"
_SOFT_DOTTED = "ijɨɉʝіј"
_LETTERS = LATIN + CYRILLIC + GREEK


def assert_accents(
    font: Source, chars: Chars = _LETTERS, *, tolerance: float | None = None, **options: Unpack[Options]
) -> None:
    """Fail if a mark sits off its base, in a precomposed letter or as a combining mark: "ё", "а́и́", "จ่ำ"."""
    __tracebackhide__ = True

    def examination(instance: Instance, selected: str) -> Iterator[Deviation]:
        return examine(instance, words_of(instance, chars, selected))

    fault, needs = "accents sit off their letters", "a letter with a mark of its own, such as 'ё' or 'а́'"
    check(
        font, chars, options, tolerating(tolerance, examination), fault=fault, needs=needs, select=select_text
    )


def examine(instance: Instance, words: list[str]) -> Iterator[Deviation]:
    for cluster in dict.fromkeys(cluster for word in words for cluster in clusters(word)):
        if script_of(cluster[0]) in ("Latin", "Cyrillic", "Greek"):
            yield from _placement(instance, cluster)
    for glyphs in shaped(instance, [word for word in words if len(word) > 1 and not word.isascii()]):
        for index, mark in enumerate(glyphs):
            if mark.is_mark and not all(glyph.is_mark for glyph in glyphs[:index]):
                yield from _by_its_letter(instance, mark, glyphs[:index])


def _deviation(rule: Rule, units: float, cluster: str, detail: str, instance: Instance) -> Deviation:
    return Deviation(rule, units / instance.em, with_composed(cluster), detail, cluster)


def _by_its_letter(instance: Instance, mark: Shaped, before: list[Shaped]) -> Iterator[Deviation]:
    """The mark against all that its syllable has set before it."""
    last = max(index for index, glyph in enumerate(before) if not glyph.is_mark)
    earlier = [
        glyph for index, glyph in enumerate(before) if index >= last or glyph.start >= before[last].start
    ]
    if any(unicodedata.combining(char) in (233, 234) for char in mark.chars):
        return  # A tie spans two letters.
    letter, stack = (
        enclosing([g.bounds for g in earlier if with_marks or not g.is_mark]) for with_marks in (0, 1)
    )
    cluster = mark.cluster if mark.start == earlier[0].start else earlier[0].cluster + mark.cluster
    x, y = mark.bounds.centre
    upright = x - shear(instance.slant) * (y - min(max(y, letter.bottom), letter.top))
    off = upright - min(max(upright, letter.left), letter.right)
    detail = should_be(
        "centre of the mark", x - earlier[0].placed.x, x - upright + letter.centre[0] - earlier[0].placed.x
    )
    yield _deviation(_OFF, off, cluster, detail, instance)
    away = max(mark.bounds.bottom - stack.top, stack.bottom - mark.bounds.top, 0)
    yield _deviation(_FAR, away, cluster, should_be("gap to the mark", away, 0.07 * instance.em), instance)


def _placement(instance: Instance, cluster: str) -> Iterator[Deviation]:
    letter, *marks = list(unicodedata.normalize("NFD", cluster))
    if _OGONEK in marks or (_CEDILLA in marks and letter != "g"):
        yield from _attached_below(
            instance, cluster, letter, at_the_right=_OGONEK in marks and letter in "aAuE"
        )
    sides = (
        {_ABOVE} if composed(cluster) == "ģ" else {unicodedata.combining(m) for m in marks} & {_ABOVE, _BELOW}
    )
    if not sides or not (bare := instance.inked(composed(letter + _HORN * (_HORN in marks)) + letter)):
        return
    run, plain = instance.shape(cluster), next(iter(bare.values()))
    base, rest = _split(draw(instance.font, [run])[0], plain)
    if letter in _SOFT_DOTTED and _ABOVE in sides and len(run) > 1:
        first = Glyph(letter, run[:1], draw(instance.font, [run[:1]])[0])
        is_dotted = len(plain.body) < len(plain.contours) and first.bounds.top == plain.bounds.top
        yield Deviation(
            _DOT,
            is_dotted,
            with_composed(cluster),
            "the dot stays under the accent, and should be dropped",
            cluster,
        )
    if not base or not rest:
        return
    if composed(cluster) in "ďľťĽ":
        yield from _beside(
            instance, cluster, base, rest, (instance.line("ld") or 0) + 0.07 * instance.em * (letter == "t")
        )
    elif (script_of(letter), kind_of(letter)) == ("Greek", "capital") and marks[
        0
    ] not in "\u0304\u0306\u0308":
        if above := [contour for contour in rest if contour.bounds.bottom > 0.3 * plain.bounds.top]:
            yield from _beside(instance, cluster, base, above, plain.bounds.top + 0.05 * instance.em)
    else:
        middle = enclosing([contour.bounds for contour in base]).centre[1]
        for side in sorted(sides):
            on_side = [
                c for c in rest if len(marks) == 1 or (c.bounds.centre[1] > middle) == (side == _ABOVE)
            ]
            if on_side := on_side or rest * (len(sides) == 1):
                yield from _deviations(instance, cluster, base, on_side, above=side == _ABOVE)
        # A horn, or a ring that merges with its letter, has no shape of its own.
        top = max(contour.bounds.top for contour in base)
        clear = top - 0.02 * instance.em
        above = [c for c in rest if c.bounds.bottom > (clear if _HORN in marks else middle)]
        if above and all(contour.bounds.bottom > clear for contour in above):
            yield from examine_marks(instance, cluster, above, top)


def _attached_below(
    instance: Instance, cluster: str, letter: str, *, at_the_right: bool
) -> Iterator[Deviation]:
    """A cedilla or an ogonek is often merged with its letter, so we go by the ink below the baseline."""
    contours, em, slope = (
        draw(instance.font, [instance.shape(cluster)])[0],
        instance.em,
        shear(instance.slant),
    )
    bare = instance.inked(letter).get(letter)
    if not bare or bare.bounds.bottom < -0.05 * em or not contours:
        return
    spans = (-0.3 * em, -0.06 * em), (0, 0.5 * bare.bounds.top)
    heights = np.array([np.linspace(low, high, 17)[1::2] for low, high in spans])
    sides = scan([contours] * 2, spans, 8).silhouettes() - slope * heights[:, None]
    (left, foot_left), (right, foot_right) = (
        np.fmin.reduce(sides[:, 0], axis=1),
        np.fmax.reduce(sides[:, 1], axis=1),
    )
    if np.isfinite(left + foot_left):
        centre = (left + right) / 2
        # The ogonek of ą and ų ends the last stroke.
        leftmost = foot_right - 0.07 * em if at_the_right else foot_left + 0.06 * em
        off = centre - min(max(centre, leftmost), foot_right)
        yield _deviation(
            _ACROSS, off, cluster, should_be("centre of the mark", centre, centre - off), instance
        )


def _beside(
    instance: Instance, cluster: str, base: list[Contour], marks: list[Contour], highest: float
) -> Iterator[Deviation]:
    """The caron of ľ and the accent of Ά hang from about the top of the letter, and next to it."""
    box, mark = enclosing([c.bounds for c in base]), enclosing([c.bounds for c in marks])
    line = max(box.top, highest)
    # Of a stack, such as that of Ἆ, the lower end counts.
    top = min(max(line, min(contour.bounds.top for contour in marks)), mark.top)
    yield _deviation(_LEVEL, top - line, cluster, should_be("top of the accent", top, line), instance)
    # Level with the accent, L ends at its stem.
    (level,) = scan([base], [(box.top / 2, box.top)], 8).silhouettes()
    away = np.nan_to_num(max(mark.left - np.fmax.reduce(level[1]), box.left - mark.right, 0))
    yield _deviation(_GAP, away, cluster, should_be("gap to the accent", away, 0.04 * instance.em), instance)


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
    slope, letter = shear(instance.slant), unicodedata.normalize("NFD", cluster)
    if _HORN in letter and (bare := instance.inked(letter[0]).get(letter[0])):
        # The mark belongs over the letter, and not over its horn.
        base, box = bare.contours, bare.bounds
        mark = enclosing([c.bounds for c in marks if not above or c.bounds.bottom > 0.95 * box.top] or [mark])
    heights = np.linspace(box.bottom, box.top, 21)[1::2]
    left, right = scan([base], [(box.bottom, box.top)], len(heights)).silhouettes()[0] - heights * slope
    if not (centres := ((left + right) / 2)[np.isfinite(left)].tolist()):
        return  # The letter's contours have no area.
    # Over the middle of the letter, or over the part that is nearest to it: the stem of h or L.
    anchors = [(np.nanmin(left) + np.nanmax(right)) / 2, *(centres[-2:] if above else centres[:2])]
    if not above and box.bottom < -0.1 * instance.em:
        # The dot of ỵ stands beside the descender.
        anchors += [np.nanmin(left), np.nanmax(right)]
    centre = mark.centre[0] - mark.centre[1] * slope
    across = centre - min(max(centre, min(anchors)), max(anchors))
    detail = should_be("centre of the mark", mark.centre[0], mark.centre[0] - across)
    yield _deviation(_ACROSS, across, cluster, detail, instance)
    gap = mark.bottom - box.top if above else box.bottom - mark.top
    detail = should_be("gap to the mark", gap, 0.07 * instance.em)
    yield _deviation(_GAP, max(gap, 0), cluster, detail, instance)
    # A mark may sit beside an ascender or a descender, as under y, and the ring of Å may merge with it.
    ascends = kind_of(cluster[0]) == "lower-case" and box.top > 1.2 * (instance.x_height or box.top)
    if above and not ascends and _RING not in letter:
        yield _deviation(_OVERLAP, max(-gap, 0), cluster, detail, instance)
