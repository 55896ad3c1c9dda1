"""Spacing: do letters stand as far from their neighbours as Latin letters of the same shape?

A bounding box is no guide, since serifs and tails reach into the white. What is compared is the margin: the
distance from the edge of the advance to the bulk of the ink, with the slant taken out. A side that is a stem
has an exact model in H or n. Any other side need only lie within what the Latin letters have.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..opentype.glyph import Glyph, upright_sides
from ..opentype.instance import Instance
from ..verdict import Deviation, Rule
from .groups import HOMOGLYPHS, Group, Range


def _rule(name: str, tight: float, loose: float) -> Rule:
    return Rule(name, "% em", under=(tight, "too tight"), over=(loose, "too loose"))


_SETS = {
    "lower-case": _rule("lower-case spacing", 0.021, 0.0165),
    "capital": _rule("capital spacing", 0.015, 0.0135),
}
_OTHER_SET = _rule("set spacing", 0.03, 0.025)
_CHOSEN_SET = _rule("set spacing", 0.0175, 0.0175)
_STEM_SIDE = _rule("spacing beside one stem", 0.08, 0.065)
_OTHER_SIDE = _rule("spacing of one glyph", 0.125, 0.13)
_CELL = _rule("spacing in the cell", 0.005, 0.005)

_PLAINEST = dict.fromkeys("нпий", "nu") | dict.fromkeys("ПИЙΠ", "HH")
"""Letters with a stem on each side, and the models for their left and right."""
_STEMMED_SIDES = (
    frozenset("БВГИКНПРЦШЩЫЬЮЊЏΓΠBDEFHKLPR" + "инпцшщыюњџhkmnpr"),
    frozenset("ИЛНПЧШЯЏΠH" + "илнпчшяџdhmnu"),
)
_STEM_MODELS = ("HBDEnhkpru", "HNMnhudm")
_SIDES = ("left", "right")
_SPACED_SYMBOLS = "!?&%#$€£¥₽@+−=×÷<>"
_BULK = 0.55
"""Ink counts where it stands over this share of the height. A black typeface's serifs take up to half."""


class _Margins(NamedTuple):
    """The white on either side of a glyph."""

    bulk: list[float]
    """Left and right, to where the ink stands over most of its height."""
    least: list[float]


def examine(group: Group) -> Iterator[Deviation]:
    margins = _margins(group.instance, group.models | group.glyphs)
    own = {char: margins[char] for char in group.glyphs if char in margins}
    models = {char: margins[char] for char in group.models if char in margins}
    if group.has_accents_beside:
        own = {char: margin for char, margin in own.items() if group.glyphs[char].base == char}
    if not own or not models:
        return
    if group.instance.cell and not group.like:
        for char, glyph in group.glyphs.items():
            detail = (
                f"an advance of {glyph.advance:.0f} units against {group.instance.cell:.0f} for the Latin"
            )
            yield Deviation(
                _CELL, (glyph.advance - group.instance.cell) / 2 / group.instance.em, char, detail
            )
    if group.kind == "symbol" and not group.like:
        own = {char: margin for char, margin in own.items() if char in _SPACED_SYMBOLS}
    yield from _sides(group, own, models)
    yield from _as_a_set(group, own, models)


def _margins(instance: Instance, glyphs: Mapping[str, Glyph]) -> dict[str, _Margins]:
    """Between the baseline and the line of the letter's case: tails and ascenders meet no neighbour."""
    x_height = instance.x_height or instance.em / 2
    cap_height = instance.cap_height or instance.em
    edges, heights = upright_sides(list(glyphs.values()), instance.slant, x_height / 2)
    lines = np.array([x_height if char.islower() else cap_height for char in glyphs])
    edges[:, 1] = np.array([glyph.advance for glyph in glyphs.values()])[:, None] - edges[:, 1]
    facing = (heights > 0) & (heights < lines[:, None]) & np.isfinite(edges[:, 0])
    gaps = np.sort(np.where(facing[:, None], edges, np.inf), axis=2)
    rows = facing.sum(axis=1)
    bulk = gaps[np.arange(len(rows)), :, (rows * _BULK).astype(int)]
    measured = zip(glyphs.items(), rows.tolist(), bulk.tolist(), gaps[:, :, 0].tolist(), strict=True)
    return {
        char: _Margins(*margins) for (char, glyph), count, *margins in measured if count and glyph.advance
    }


def _sides(group: Group, own: Mapping[str, _Margins], models: Mapping[str, _Margins]) -> Iterator[Deviation]:
    for side, name in enumerate(_SIDES):
        stems = Range({char: m.bulk[side] for char, m in models.items() if char in _STEM_MODELS[side]})
        anything = Range({char: m.least[side] for char, m in models.items()})
        for char, margins in own.items():
            rule, margin, zone = _OTHER_SIDE, margins.least[side], anything
            stemmed = _has_stem_at(side, group.glyphs[char], group.instance) and not group.instance.cell
            if stemmed and stems.without(char):
                rule, margin, zone = _STEM_SIDE, margins.bulk[side], stems.without(char)
            expected, model = zone.hold(margin)
            may_be_loose = group.is_letters or (group.like and char != "1")
            if margin < expected or (margin > expected and may_be_loose):
                detail = f"a {name} margin of {margin:.0f} units against {model}"
                yield Deviation(rule, (margin - expected) / group.instance.em, char, detail)
            else:
                # Figures and signs are often centred on a common width, however narrow they are.
                yield Deviation(rule, 0, char, "")


def _has_stem_at(side: int, glyph: Glyph, instance: Instance) -> bool:
    pointed = glyph.base in "Лл" and not glyph.straights(instance.slant)[0]
    return glyph.base in _STEMMED_SIDES[side] and not pointed


def _as_a_set(
    group: Group, own: Mapping[str, _Margins], models: Mapping[str, _Margins]
) -> Iterator[Deviation]:
    def against(char: str, margin: float, expected: float, model: str) -> Deviation:
        detail = f"margins of {margin:.0f} units against {expected:.0f} for {model}"
        return Deviation(_OTHER_SET, (margin - expected) / group.instance.em, char, detail)

    paired = {}
    for char, margins in own.items():
        pair = _PLAINEST.get(char) or HOMOGLYPHS.get(char, "") * 2
        if pair and (pair := "".join(c for c in pair if c in models)):
            left, right, named = models[pair[0]], models[pair[-1]], " and ".join(dict.fromkeys(pair))
            bulk = against(char, sum(margins.bulk) / 2, (left.bulk[0] + right.bulk[1]) / 2, named)
            least = against(char, sum(margins.least) / 2, (left.least[0] + right.least[1]) / 2, named)
            # н has serifs where n has an arch, and longer serifs need more room without being any looser.
            roomier = group.kind == "lower-case" and bulk.amount > max(least.amount, 0)
            paired[char] = least._replace(amount=max(least.amount, 0)) if roomier else bulk
    if "Π" in paired and group.instance.cell:
        # In a fixed cell a narrower Π only seems looser, and it has no fellow representative.
        del paired["Π"]
    elif "Π" in paired and "Γ" in own:
        paired["Γ"] = against("Γ", own["Γ"].bulk[0], models["H"].bulk[0], "H")
    plain = {char: found for char, found in paired.items() if char not in HOMOGLYPHS}
    if len(plain) == 1:
        (only,) = plain.values()
        detail = f"{only.chars} has {only.detail}"
        yield Deviation(_SETS[group.kind], only.amount, group.chars, detail, group.title)
    elif plain or (len(paired) == len(own) > 1):
        yield from group.as_a_set(_SETS[group.kind], plain or paired)
    elif group.kind != "symbol" or group.like:
        ranked = sorted((sum(margins.least) / 2, char) for char, margins in models.items())
        usual = Range(
            {char: margin for margin, char in (ranked[len(ranked) // 4], ranked[len(ranked) * 3 // 4])}
        )
        found = {}
        for char, margins in own.items():
            expected, model = usual.hold(sum(margins.least) / 2)
            found[char] = against(char, sum(margins.least) / 2, expected, model.rpartition(" ")[2])
        yield from group.as_a_set(_SETS.get(group.kind, _CHOSEN_SET) if group.like else _OTHER_SET, found)
