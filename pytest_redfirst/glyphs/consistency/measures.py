"""The numbers by which letters are compared: one row for each glyph, and one column for each measure.

All are taken on the body of the letter, without its accent, and with the font's slant taken out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..charsets import CYRILLIC, GREEK, LATIN
from ..geometry.outlines import Floats
from ..geometry.scanlines import scan
from ..geometry.strokes import ROWS
from ..opentype.glyph import UPRIGHT, Glyph, upright_sides
from ..opentype.instance import Instance

NAMES = (
    *("top", "middle of the bowl", "stem", "thickest stroke", "main stroke", "mean stroke", "bar", "width"),
    *("curve depth", "bottom", "left margin", "right margin", "mean margin", "serif length", "slant"),
)
TOP, BOWL, STEM, THICKEST, MAIN, MEAN, BAR, WIDTH, CURVE, BOTTOM, LEFT, RIGHT, MARGIN, SERIF, SLANT = range(
    15
)
IS_RATIO = np.arange(len(NAMES)) < BOTTOM
"""These measures are compared by their ratio, and the others by their difference."""

_DEPTH = 0.04
"""A margin is the mean white beside a letter, counted no deeper into it than this share of the em."""
_STEM_AT_THE_LEFT = frozenset("BDEFHLPRhkmnrБГИПЦШЩЫЬЮинпыьюΓΠ")
_ROUND_SIDE = dict.fromkeys("CGOceoЄє", 0) | dict.fromkeys("DЭЮэюΘ", 1)
_CURSIVE = frozenset(filter(str.islower, LATIN.basic + CYRILLIC.basic + GREEK.basic))
_ON_A_LINE = "фφ" + "bdo"
"""Letters with a bowl that keeps to a line while their top ends anywhere, and Latin ones to compare with."""
_BARRED = frozenset("EFHLTeftzБГПЦШЩгнптцшщΓΠΞ")


@dataclass(frozen=True, slots=True)
class Measures:
    """The measures of some glyphs of one instance."""

    chars: str
    forms: list[str]
    """Each character, marked if it is drawn in a form that has proportions of its own."""
    units: Floats
    """In font units, but the slant in degrees. NaN where a glyph has no such part."""
    traits: Floats
    """What the drawing has, from 0 to 1. They tell a cursive т from a printed one, or flat к from curved."""
    em: int
    is_monospaced: bool
    slant: float

    @property
    def scale(self) -> Floats:
        """The unit of each measure in `values`. A hundred degrees of slant count as an em."""
        return np.where(np.arange(len(NAMES)) == SLANT, 100.0, self.em)

    @property
    def values(self) -> Floats:
        """Free of the font's units, and as logarithms where ratios count."""
        shares = self.units / self.scale
        shares[:, IS_RATIO] = np.log(shares[:, IS_RATIO])
        return shares


def measures_of(instance: Instance, chars: str, *, any_letter: bool = False) -> Measures:
    """Of the characters with ink. Bars and slant are those of letters known for them, or of `any_letter`."""
    by_char = instance.with_strokes(chars)
    glyphs, slant = list(by_char.values()), instance.slant
    units = np.full((len(glyphs), len(NAMES)), np.nan)
    strokes = [_strokes(glyph, slant, any_letter) for glyph in glyphs]
    units[:, [TOP, BOTTOM, STEM, THICKEST, MAIN, MEAN, BAR, SLANT]] = [numbers for numbers, _ in strokes]
    units[:, [WIDTH, LEFT, RIGHT, MARGIN, SERIF, CURVE]] = _sides(instance, glyphs).T
    if bowled := [index for index, char in enumerate(by_char) if char in _ON_A_LINE]:
        units[bowled, BOWL] = _middles_of_bowls(instance, [glyphs[index] for index in bowled])
    # The serifs of a capital are too near its bowl to be told from it, but its stem passes both lines alike.
    whole = [index for index, char in enumerate(by_char) if char in "ФΦO"]
    units[whole, BOWL] = (units[whole, TOP] + units[whole, BOTTOM]) / 2
    if "ф" in by_char and not any_letter:
        # Its stem may end at the x-height, at the ascender or anywhere between.
        units[list(by_char).index("ф"), TOP] = np.nan
    units[IS_RATIO & ~(units > 0)] = np.nan
    traits = np.array([traits for _, traits in strokes], np.float64)
    forms = _forms(instance, glyphs)
    return Measures("".join(by_char), forms, units, traits, instance.em, bool(instance.cell), slant)


def _strokes(glyph: Glyph, slant: float, any_letter: bool) -> tuple[tuple[float, ...], tuple[float, ...]]:
    kinds, found, box = glyph.thicknesses(slant), glyph.analysis, glyph.body_bounds
    stem, bowl, diagonal = kinds.get("stem", 0), found.bowl, kinds.get("diagonal", 0)
    angle = glyph.slant if any_letter else _slant_of(glyph, slant) if glyph.base in UPRIGHT else None
    # Ξ has only bars, so whatever stands upright in it is a serif.
    usual = (0, 0) if glyph.base == "Ξ" else (found.main_stroke, found.mean_stroke)
    numbers = (
        *(box.top, box.bottom, stem, max(stem, bowl, diagonal), *usual),
        ((any_letter or glyph.base in _BARRED) and glyph.bar) or 0,
        np.nan if angle is None else angle,
    )
    # The stem of Ф may pass the cap line, but then it passes the baseline by as much.
    depth = min(max(-10 * box.bottom / (box.height or 1), 0), 1)
    parts = stem > 0, bowl > 0, diagonal > 0, found.side_by_side > 1, found.side_by_side > 2
    return numbers, (glyph.has_level_top, *parts, depth)


def _slant_of(glyph: Glyph, slant: float) -> float | None:
    """The longest straight stroke may be a tail or the side of a bowl, and then another leans otherwise."""
    if (angle := glyph.slant) is None:
        return None
    strokes = glyph.analysis.straights
    long = [
        s.angle for s in strokes if abs(s.angle - angle) < 20 and s.length > 0.45 * strokes[0].length
    ] or [angle]
    return min(max(slant, min(long)), max(long)) if max(long) - min(long) > 4 else angle


def _middles_of_bowls(instance: Instance, glyphs: Sequence[Glyph]) -> Floats:
    """A bowl may stop short of its two lines or overshoot them, but it does so at both alike."""
    boxes, columns = [glyph.body_bounds for glyph in glyphs], 24
    runs = scan([glyph.body for glyph in glyphs], [(b.left, b.right) for b in boxes], columns, upright=True)
    lines = [instance.x_height or glyph.bounds.top for glyph in glyphs]
    owner = runs.line // columns
    line = np.array(lines)[owner]
    on_the_bowl = (np.abs(runs.ends - line / 2) < 0.62 * line) & (np.abs(runs.slopes) < 0.3)
    bottoms, tops = np.full((2, len(glyphs)), np.nan)
    np.fmin.at(bottoms, owner[on_the_bowl[0]], runs.ends[0, on_the_bowl[0]])
    np.fmax.at(tops, owner[on_the_bowl[1]], runs.ends[1, on_the_bowl[1]])
    return np.where(tops - bottoms > 0.5 * np.array(lines), (bottoms + tops) / 2, np.nan)


def _sides(instance: Instance, glyphs: Sequence[Glyph]) -> Floats:
    """Width, margins, serif length and curve depth, which all come from the left and right edges."""
    x_height = instance.x_height or instance.em / 2
    gaps, heights = upright_sides(glyphs, instance.slant, x_height / 2)
    advances = np.array([glyph.advance for glyph in glyphs])
    gaps[:, 1] = advances[:, None] - gaps[:, 1]
    least = np.fmin.reduce(gaps, axis=2)
    is_lower = np.array([glyph.char.islower() for glyph in glyphs])
    # Only the ink between the baseline and the line of the letter's case meets a neighbour.
    lines = np.where(is_lower, x_height, instance.cap_height or instance.em)
    facing = (heights > 0) & (heights < lines[:, None]) & np.isfinite(gaps[:, 0])
    nearest = np.fmin.reduce(np.where(facing[:, None], gaps, np.nan), axis=2, keepdims=True)
    white = np.where(facing[:, None], np.fmin(gaps, nearest + _DEPTH * instance.em), 0)
    margins = white.sum(axis=2) / facing.sum(axis=1, keepdims=True).clip(1)
    margins[(advances == 0) | ~facing.any(axis=1)] = np.nan
    serifs = gaps[:, 0, ROWS // 3] - gaps[:, 0, : ROWS // 6].mean(axis=1)
    serifs[[glyph.base not in _STEM_AT_THE_LEFT for glyph in glyphs]] = np.nan
    # A lower-case letter may end in a tail that dips below its stem, and then the lowest row misses the stem.
    serifs[(gaps[:, 0, 0] > advances / 2) & (serifs < 0) & is_lower] = np.nan
    round_sides = gaps[range(len(glyphs)), [_ROUND_SIDE.get(glyph.base, 0) for glyph in glyphs], 3:-3]
    curves = round_sides.mean(axis=1) - round_sides.min(axis=1)
    curves[[glyph.base not in _ROUND_SIDE for glyph in glyphs]] = np.nan
    return np.array([advances - least.sum(axis=1), *margins.T, margins.mean(axis=1), serifs, curves])


def _forms(instance: Instance, glyphs: Sequence[Glyph]) -> list[str]:
    """Bulgarian ж has an ascender, italic letters are built anew, and old-style figures are another set."""
    x_height = instance.x_height or instance.em
    ascender = instance.line("hlbdk") or instance.cap_height or 1.4 * x_height
    rising = max(1.12 * x_height, x_height + 0.4 * (ascender - x_height))
    figures = [glyph.bounds for glyph in glyphs if glyph.char.isdigit()]
    # The Latin of some East Asian fonts stands below zero, and their figures stand with it.
    baseline = min(max((glyph.bounds.bottom for glyph in instance.inked("HEx").values()), default=0), 0)
    old_style = sum(box.bottom < baseline - 0.07 * box.height for box in figures) >= 3
    return [
        glyph.char
        + " rising" * (glyph.char.islower() and glyph.char != "ф" and glyph.body_bounds.top > rising)
        + " italic" * (instance.is_italic and glyph.char in _CURSIVE)
        + " old-style" * (old_style and glyph.char.isdigit())
        for glyph in glyphs
    ]
