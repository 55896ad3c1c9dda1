"""What makes each letter that letter, whatever the style: щ is ш with a tail, and И is no N.

Each test says how much of a defining feature is missing, from 0 to 1.
"""

import unicodedata
from collections.abc import Callable, Iterator

import numpy as np

from ..geometry.strokes import ROWS
from ..opentype.glyph import Glyph, upright_sides
from ..opentype.instance import Instance
from ..verdict import Deviation, Rule
from .groups import Group

_FEATURE = Rule("defining feature", "%", over=(0.5, "of a defining feature is missing"))
_MAY_BE_ALIKE = ("σς", "ςσ")
_MIRRORED = dict(zip("()[]{}<>«»‹›", ")(][}{><»«›‹", strict=True))
_SIDE_BY_SIDE = dict.fromkeys("шщфШЩФЖΦΨ", 3) | dict.fromkeys("бвдилнпцчъыьюяБДИЛПЦЧЪЫЬЮЯΔΘΛΠ0689", 2)

_Fault = tuple[float, str]


def examine(group: Group) -> Iterator[Deviation]:
    for char, glyph in group.glyphs.items():
        for test in _RULES.get(glyph.base, ()):
            missing, detail = test(group.instance, glyph)
            yield Deviation(_FEATURE, min(max(missing, 0), 1), char, detail)
        if glyph.base != char and not (group.has_accents_beside):
            yield from (
                Deviation(_FEATURE, missing, char, why) for missing, why in _accent(group.instance, glyph)
            )
    if group.kind != "symbol":
        yield from _copies(group)


def _copies(group: Group) -> Iterator[Deviation]:
    bases: dict[tuple[int, ...], list[str]] = {}
    for glyph in (group.alphabet | group.glyphs).values():
        if glyph.base == glyph.char and not glyph.is_serbian_form:
            bases.setdefault(glyph.drawing, []).append(glyph.base)
    for char, glyph in group.glyphs.items():
        same = [
            b for b in bases.get(glyph.drawing, ()) if b != glyph.base and b + glyph.base not in _MAY_BE_ALIKE
        ]
        if glyph.is_serbian_form or char == "ѓ":
            same = []
        yield Deviation(_FEATURE, bool(same), char, f"it is the same drawing as {same[0]}" if same else "")


def _accent(instance: Instance, glyph: Glyph) -> Iterator[_Fault]:
    above = any(unicodedata.combining(mark) == 230 for mark in unicodedata.normalize("NFD", glyph.char))
    if above and (base := instance.inked(glyph.base).get(glyph.base)):
        line = min(base.body_bounds.top, glyph.body_bounds.top)
        if glyph.char.islower() and len(glyph.contours) > len(base.contours):
            # The accent of a Bulgarian ќ stands beside its ascender.
            line = min(line, instance.x_height or line)
        rise = glyph.bounds.top - line
        yield (
            min(max(1 - rise / (0.06 * instance.em), 0), 1),
            f"its accent rises {rise:.0f} units above {glyph.base}",
        )


def _strokes_side_by_side(instance: Instance, glyph: Glyph) -> _Fault:
    found, needed = glyph.analysis.side_by_side, _SIDE_BY_SIDE[glyph.base]
    return found < needed, f"it has {found} strokes side by side, and needs {needed}"


def _descends(instance: Instance, glyph: Glyph) -> _Fault:
    depth = -glyph.bounds.bottom
    # A cursive д rises instead.
    rises = glyph.base == "д" and glyph.bounds.top > 1.2 * (instance.x_height or 0)
    return 0 if rises else 1 - depth / (
        0.05 * instance.em
    ), f"it reaches {depth:.0f} units below the baseline"


def _tail_is_at_the_right(instance: Instance, glyph: Glyph) -> _Fault:
    (sides,), (heights,) = upright_sides([glyph], instance.slant, 0)
    tail = sides[1, heights < -0.03 * instance.em]
    if not len(tail):
        return 0, ""
    reach = float(np.fmax.reduce(tail) - np.fmin.reduce(sides[1, ROWS // 2 : ROWS * 3 // 4]))
    # A tail may hang straight under the last stem, and a cursive one may curl back a little.
    slack = (0.2 if instance.is_italic else 0.08) * instance.em
    return -reach / slack, f"its tail ends {-reach:.0f} units short of the last stem's right edge"


def _rises_rightward(instance: Instance, glyph: Glyph) -> _Fault:
    diagonals = [stroke for stroke in glyph.straights(instance.slant)[1] if stroke.length > 0.35]
    falls = bool(diagonals) and diagonals[0].angle < instance.slant - 10
    return falls, "its diagonal falls to the right, as in N"


def _faces(side: str) -> Callable[[Instance, Glyph], _Fault]:
    def test(instance: Instance, glyph: Glyph) -> _Fault:
        left, right = np.nan_to_num(upright_sides([glyph], instance.slant, 0)[0][0])
        hollow = {"left": (left - left.min()).sum(), "right": (right.max() - right).sum()}
        return hollow[side] * 3.5 < sum(hollow.values()), f"it is mirrored, and should open to the {side}"

    return test


def _stem_is_at_the_left(instance: Instance, glyph: Glyph) -> _Fault:
    (sides,), _ = upright_sides([glyph], instance.slant, 0)
    at_the_right = 2 * sides[0, ROWS // 2] > np.fmin.reduce(sides[0]) + np.fmax.reduce(sides[1])
    return bool(at_the_right), "it is mirrored: its stem is at the right"


def _mirrors_its_partner(instance: Instance, glyph: Glyph) -> _Fault:
    partner = instance.with_strokes(_MIRRORED[glyph.char]).get(_MIRRORED[glyph.char], glyph)
    sizes = [
        sorted(pair)
        for pair in zip(*((g.bounds.height, g.analysis.area) for g in (glyph, partner)), strict=True)
    ]
    apart = max(1 - small / (large or 1) for small, large in sizes)
    return apart / 0.3, f"it differs from {partner.char} by {apart:.0%} in height or ink"


_RULES: dict[str, list[Callable[[Instance, Glyph], _Fault]]] = {}
for _chars, _test in [
    ("".join(_SIDE_BY_SIDE), _strokes_side_by_side),
    ("цщдџЦЩДЏ", _descends),
    ("цщЦЩ", _tail_is_at_the_right),
    ("иИ", _rises_rightward),
    ("эяЭЯЧ", _faces("left")),
    ("єБЬЄ", _faces("right")),
    ("ГΓ", _stem_is_at_the_left),
    ("".join(_MIRRORED), _mirrors_its_partner),
]:
    for _char in _chars:
        _RULES.setdefault(_char, []).append(_test)
