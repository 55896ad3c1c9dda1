"""The numbers by which letters are compared: one row for each glyph, and one column for each measure.

All are taken on the body of the letter, without its accent, and with the font's slant taken out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.outlines import Floats
from ..geometry.scanlines import scan
from ..geometry.strokes import ROWS
from ..opentype.glyph import UPRIGHT, Glyph, upright_sides
from ..opentype.instance import Instance

NAMES = (
    *("top", "stem", "thickest stroke", "main stroke", "mean stroke", "bar", "width", "curve depth"),
    *("bottom", "left margin", "right margin", "mean margin", "serif length", "slant"),
)
TOP, STEM, THICKEST, MAIN, MEAN, BAR, WIDTH, CURVE, BOTTOM, LEFT, RIGHT, MARGIN, SERIF, SLANT = range(14)
IS_RATIO = np.arange(len(NAMES)) < BOTTOM
"""These measures are compared by their ratio, and the others by their difference."""

_DEPTH = 0.04
"""A margin is the mean white beside a letter, counted no deeper into it than this share of the em."""
_STEM_AT_THE_LEFT = frozenset("BDEFHLPRhkmnrБГИПЦШЩЫЬЮинпыьюΓΠ")
_ROUND_SIDE = dict.fromkeys("CGOceoЄє", 0) | dict.fromkeys("DЭЮэюΘ", 1)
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
    if "ф" in by_char:
        units[list(by_char).index("ф"), TOP] = _top_of_the_bowl(by_char["ф"], instance.x_height)
    units[IS_RATIO & ~(units > 0)] = np.nan
    traits = np.array([traits for _, traits in strokes], np.float64)
    forms = _forms(instance, glyphs)
    return Measures("".join(by_char), forms, units, traits, instance.em, bool(instance.cell), slant)


def _strokes(glyph: Glyph, slant: float, any_letter: bool) -> tuple[tuple[float, ...], tuple[float, ...]]:
    kinds, found, box = glyph.thicknesses(slant), glyph.analysis, glyph.body_bounds
    stem, bowl, diagonal = kinds.get("stem", 0), found.bowl, kinds.get("diagonal", 0)
    angle = glyph.slant if any_letter or glyph.base in UPRIGHT else None
    numbers = (
        *(box.top, box.bottom, stem, max(stem, bowl, diagonal), found.main_stroke, found.mean_stroke),
        ((any_letter or glyph.base in _BARRED) and glyph.bar) or 0,
        np.nan if angle is None else angle,
    )
    # The stem of Ф may pass the cap line, but then it passes the baseline by as much.
    depth = min(max(-10 * box.bottom / (box.height or 1), 0), 1)
    parts = stem > 0, bowl > 0, diagonal > 0, found.side_by_side > 1, found.side_by_side > 2
    return numbers, (glyph.has_level_top, *parts, depth)


def _top_of_the_bowl(glyph: Glyph, x_height: float | None) -> float:
    """The stem of ф ends anywhere. Its bowl keeps to the x-height, or stops short of both lines alike."""
    box, line = glyph.body_bounds, x_height or glyph.body_bounds.top
    runs = scan([glyph.body], [(box.left, box.right)], 40, upright=True)
    on_the_bowl = (np.abs(runs.ends - line / 2) < 0.62 * line) & (np.abs(runs.slopes) < 0.3)
    bottoms, tops = (runs.ends[end, on_the_bowl[end]].tolist() for end in (0, 1))
    return float(max(tops, default=box.top) + min(max(min(bottoms, default=0), 0), 0.12 * line))


def _sides(instance: Instance, glyphs: Sequence[Glyph]) -> Floats:
    """Width, margins, serif length and curve depth, which all come from the left and right edges."""
    x_height = instance.x_height or instance.em / 2
    gaps, heights = upright_sides(glyphs, instance.slant, x_height / 2)
    advances = np.array([glyph.advance for glyph in glyphs])
    gaps[:, 1] = advances[:, None] - gaps[:, 1]
    least = np.fmin.reduce(gaps, axis=2)
    # Only the ink between the baseline and the line of the letter's case meets a neighbour.
    lines = np.array([x_height if g.char.islower() else instance.cap_height or instance.em for g in glyphs])
    facing = (heights > 0) & (heights < lines[:, None]) & np.isfinite(gaps[:, 0])
    nearest = np.fmin.reduce(np.where(facing[:, None], gaps, np.nan), axis=2, keepdims=True)
    white = np.where(facing[:, None], np.fmin(gaps, nearest + _DEPTH * instance.em), 0)
    margins = white.sum(axis=2) / facing.sum(axis=1, keepdims=True).clip(1)
    margins[(advances == 0) | ~facing.any(axis=1)] = np.nan
    serifs = gaps[:, 0, ROWS // 3] - gaps[:, 0, : ROWS // 6].mean(axis=1)
    serifs[[glyph.base not in _STEM_AT_THE_LEFT for glyph in glyphs]] = np.nan
    round_sides = gaps[range(len(glyphs)), [_ROUND_SIDE.get(glyph.base, 0) for glyph in glyphs], 3:-3]
    curves = round_sides.mean(axis=1) - round_sides.min(axis=1)
    curves[[glyph.base not in _ROUND_SIDE for glyph in glyphs]] = np.nan
    return np.array([advances - least.sum(axis=1), *margins.T, margins.mean(axis=1), serifs, curves])


def _forms(instance: Instance, glyphs: Sequence[Glyph]) -> list[str]:
    """Bulgarian ж and cursive д have an ascender, and old-style figures are a set of their own."""
    x_height = instance.x_height or instance.em
    ascender = instance.line("hlbdk") or instance.cap_height or 1.4 * x_height
    rising = max(1.12 * x_height, x_height + 0.4 * (ascender - x_height))
    figures = [glyph.bounds for glyph in glyphs if glyph.char.isdigit()]
    old_style = sum(box.bottom < -0.07 * box.height for box in figures) >= 3
    return [
        glyph.char
        + " rising" * (glyph.char.islower() and glyph.char != "ф" and glyph.body_bounds.top > rising)
        + " old-style" * (old_style and glyph.char.isdigit())
        for glyph in glyphs
    ]
