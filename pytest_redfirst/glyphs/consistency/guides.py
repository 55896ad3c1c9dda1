"""One letter against its guides: the few letters that best foretell its height or weight.

Released typefaces draw ж a little lighter than n, and by how much depends on the typeface; but where ж is
thinned, so is ш. `guides.json` has, for each letter, two Latin guides and three of its own script, the usual
ratio to each, and a limit that suits how much that letter varies. A letter is at fault only if it is off
against all of its guides, in the median of its measures. `python -m benchmarks.glyph_guides` fits the table.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypedDict

import numpy as np

from ..charsets import script_of
from ..geometry.scanlines import scan
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance
from ..verdict import Deviation, Rule
from .groups import HOMOGLYPHS, Group

TABLE = Path(__file__).with_name("guides.json")
_SAME = 0.004
"""A size this near a Latin guide's was meant to be the same."""
_ROUNDING = 0.0025
"""So much of the em is no difference, even if it is a tenth of a hairline."""
_GREEK_DRIFT = 0.25
"""Greek lower case may have a height and a weight of its own, which is judged as a set."""
_TOPS = {"ф": "its bowl's top, less its overshoot, at", "Ф": "its top, less its depth below the baseline, at"}

Sizes = Mapping[str, float]
"""One measure of many letters, in font units."""


class Fit(TypedDict):
    """One letter's fitted limit and guides."""

    limit: float
    guides: dict[str, dict[str, float]]
    """For each measure, the letter's usual ratio to each guide."""


class Aspect(NamedTuple):
    """How height or weight is measured and judged."""

    rule: Rule
    sign: int
    """Of a fault: 1 if it is too much, -1 if too little."""
    drift: float
    """How far guides of the letter's own script may lead away from the Latin ones."""
    rare: float
    """The lowest limit for a look-alike that was drawn anew, and for a letter outside the basic alphabet."""
    measures: Mapping[str, Callable[[Glyph, Instance], float | None]]


def bowl_of(glyph: Glyph, instance: Instance) -> tuple[float, float]:
    """The bottom and top of the bowl of ф or б."""
    box, x_height = glyph.body_bounds, instance.x_height or glyph.body_bounds.top
    runs = scan([glyph.body], [(box.left, box.right)], 40, upright=True)
    on_a_bowl = (np.abs(runs.ends - x_height / 2) < 0.62 * x_height) & (np.abs(runs.slopes) < 0.3)
    bottoms, tops = runs.ends[0][on_a_bowl[0]].tolist(), runs.ends[1][on_a_bowl[1]].tolist()
    return min(bottoms, default=0), max(tops, default=box.top)


def _top(glyph: Glyph, instance: Instance) -> float:
    """The bowl of ф and the stem of Ф may miss both lines, but then by as much at each."""
    box = glyph.body_bounds
    if glyph.base == "ф":
        return sum(bowl_of(glyph, instance))
    return box.top + box.bottom if glyph.base == "Ф" and -0.1 * box.top < box.bottom < 0 else box.top


HEIGHT = Aspect(
    Rule("height of one letter", "%", under=(0, "too short"), over=(0, "too tall")),
    sign=-1,
    drift=0.08,
    rare=0.04,
    measures={"top": _top},
)
WEIGHT = Aspect(
    Rule("weight of one letter", "%", under=(0, "too light"), over=(0, "too heavy")),
    sign=1,
    drift=0.05,
    rare=0.125,
    measures={
        "stem": lambda glyph, instance: glyph.thicknesses(instance.slant).get("stem"),
        "main stroke": lambda glyph, _: glyph.analysis.main_stroke,
        "mean stroke": lambda glyph, _: glyph.analysis.mean_stroke,
    },
)


@cache
def _rules() -> dict[str, Fit]:
    table: dict[str, Fit] = json.loads(TABLE.read_bytes())
    return table


def key_of(aspect: Aspect, glyph: Glyph, instance: Instance) -> str:
    """A letter has a fit for each of its forms: a cursive д may rise, and a cursive т has arches."""
    style = "italic" if instance.is_italic else "upright"
    if aspect is WEIGHT:
        return f"weight {glyph.base} {style}"
    rises = glyph.char.islower() and glyph.body_bounds.top > 1.2 * (instance.x_height or 0)
    return f"height {glyph.base} {'rising' if rises else style + ' flat' * glyph.has_level_top}"


def sizes_of(aspect: Aspect, group: Group) -> dict[str, Sizes]:
    glyphs = group.models | group.alphabet | group.glyphs
    return {
        name: {
            char: size for char, glyph in glyphs.items() if (size := measure(glyph, group.instance) or 0) > 0
        }
        for name, measure in aspect.measures.items()
    }


class Comparison(NamedTuple):
    """How one letter compares with its guides."""

    excess: float
    """Towards a fault, as a share of what is expected."""
    measure: str
    latin: str
    guide: str
    """The Latin guide that is kindest to the letter, and the kindest of all."""


def compare(aspect: Aspect, fitted: Fit, char: str, sizes: Mapping[str, Sizes], em: int) -> Comparison | None:
    """The median excess of the measures. It is told by the first, and is None if two find no fault."""
    sign, excesses, told = aspect.sign, [], None
    drift = _GREEK_DRIFT if char.islower() and script_of(char) == "Greek" else aspect.drift
    for measure, ratios in fitted["guides"].items():
        known = sizes[measure]
        foretold = [(sign * known[c] * ratio, c) for c, ratio in ratios.items() if c in known]
        if char not in known or not (by_latin := [each for each in foretold if each[1].isascii()]):
            continue
        size, (kindest, guide), (kindest_latin, latin) = known[char], max(foretold), max(by_latin)
        expected = sign * min(kindest, kindest_latin * (1 + sign * drift))
        excess = sign * (size / expected - 1)
        is_noise = abs(size - expected) < _ROUNDING * em or abs(size / known[latin] - 1) < _SAME
        excesses.append(min(excess, 0) if is_noise else excess)
        told = told or (measure, latin, guide)
        if len(excesses) == 2 and max(excesses) <= 0:
            return None
    return Comparison(median(excesses), *told) if told else None


def _rule_for(aspect: Aspect, glyph: Glyph, group: Group) -> Fit | None:
    if glyph.is_joined_to_accent or group.is_copied(glyph) or (aspect is HEIGHT and group.may_squash(glyph)):
        return None
    if homoglyph := HOMOGLYPHS.get(glyph.base):
        # у and Υ may be drawn with other strokes than their homoglyphs.
        guides = {measure: {homoglyph: 1.0} for measure in aspect.measures}
        return Fit(limit=aspect.rare, guides=guides) if aspect is WEIGHT and homoglyph not in "yY" else None
    return _rules().get(key_of(aspect, glyph, group.instance))


def _named(aspect: Aspect, found: Comparison, known: Sizes) -> str:
    """A designer compares with n, x or H, so they stand in for a Latin guide of the same size."""
    alike = (
        c for c in ("xH" if aspect is HEIGHT else "nH") if round(known.get(c, 0)) == round(known[found.latin])
    )
    chars = next(alike, found.latin) + ("" if found.guide == found.latin else found.guide)
    return " and ".join(f"{known[char]:.0f} for {char}" for char in chars)


def examine(aspect: Aspect, group: Group) -> Iterator[Deviation]:
    sizes = sizes_of(aspect, group)
    for char, glyph in group.glyphs.items():
        fitted = _rule_for(aspect, glyph, group)
        if fitted and (found := compare(aspect, fitted, char, sizes, group.instance.em)) and found.excess > 0:
            known, amount = sizes[found.measure], aspect.sign * found.excess
            part = _TOPS.get(glyph.base, "its top at") if aspect is HEIGHT else f"a {found.measure} of"
            detail = f"{part} {known[char]:.0f} units against {known[char] / (1 + amount):.0f}"
            detail += f", going by {_named(aspect, found, known)}"
            limit = fitted["limit"] if char in group.alphabet else max(fitted["limit"], aspect.rare)
            yield Deviation(aspect.rule.at(limit), amount, char, detail)
