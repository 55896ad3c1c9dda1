"""How far a letter, or a whole set, may be from what the model expects.

Released typefaces agree only on some things: on the height of н but not of б, and on the weight of ш in a
regular but not in a monospaced bold. So a limit is fitted too, by a small neural network for each quality.
It goes mostly by how well the letter's guides agree with each other in this font.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.outlines import Floats, Ints
from .measures import (
    BAR,
    BOTTOM,
    BOWL,
    CURVE,
    LEFT,
    MAIN,
    MARGIN,
    MEAN,
    RIGHT,
    SERIF,
    SLANT,
    STEM,
    THICKEST,
    TOP,
    WIDTH,
    Measures,
)
from .model import LATIN_GUIDES, OWN_GUIDES, SETS, Errors, Roles, median, roles_of


class Quality(NamedTuple):
    """Something that can be wrong with a letter."""

    name: str
    aspect: str
    """The checker that judges it."""
    unit: str
    under: str
    over: str
    columns: tuple[int, ...]
    """Its measures. Of several, the median error counts."""
    alone: tuple[float, float]
    """The fault of one letter, under and over, that its limits must catch. 0 if only sets are judged."""
    in_a_set: tuple[float, float]
    """The same for a whole set."""


_STROKES = STEM, THICKEST, MAIN, MEAN
_LEANS = "too far to the left", "too far to the right"
_NONE = 0.0, 0.0
# Ratios are logarithms here, and a degree is 0.01. Designers thin, lengthen and widen letters on purpose far
# more often than the reverse, so those sides are given more room.
QUALITIES = (
    Quality("height", "height", "%", "too short", "too tall", (TOP,), (0.051, 0.17), (0.02, 0.02)),
    Quality("bowl height", "height", "%", "too short", "too tall", (BOWL,), (0.051, 0.17), _NONE),
    Quality("depth", "height", "% em", "too low", "too high", (BOTTOM,), (0.08, 0.025), _NONE),
    Quality("weight", "weight", "%", "too light", "too heavy", _STROKES, (0.24, 0.14), (0.073, 0.063)),
    Quality("spacing", "spacing", "% em", "too tight", "too loose", (MARGIN,), (0.07, 0.06), (0.02, 0.02)),
    Quality("left side", "spacing", "% em", "too tight", "too loose", (LEFT,), (0.15, 0.15), _NONE),
    Quality("right side", "spacing", "% em", "too tight", "too loose", (RIGHT,), (0.15, 0.15), _NONE),
    Quality("slant", "slant", "°", *_LEANS, (SLANT,), (0.05, 0.05), (0.02, 0.02)),
    Quality("width", "structure", "%", "too narrow", "too wide", (WIDTH,), (0.33, 0.55), (0.16, 0.16)),
    Quality("bars", "structure", "%", "too thin", "too thick", (BAR,), _NONE, (0.4, 0.45)),
    Quality("serifs", "structure", "% em", "too short", "too long", (SERIF,), _NONE, (0.022, 0.022)),
    Quality("curves", "structure", "%", "too square", "too pointed", (CURVE,), _NONE, (0.42, 0.42)),
)
ALONE = 9
"""So many of the first qualities are judged in single letters."""
FAULTS = np.array([quality.alone for quality in QUALITIES[:ALONE]])
FLOORS = FAULTS / 2
"""No letter has a lower limit than this, since a smaller fault does not show."""
SEVERAL = 3
"""If so many letters of a set are off in the same way, each needs to be off by less."""
_IRREGULAR = 0.5
"""The roughness of a Latin above which the limits of sets grow. Text faces stay below it."""
_GROSS = 0.26, 0.2
"""A basic letter, and any other, fails if its height is this far off, whatever the network makes of it."""
_CROWDED = frozenset("жмтфшщыюљњЖМФШЩЫЮЉЊφψωΜΦΨ")
"""The letters that may have three strokes side by side."""
_LATIN, _OWN = slice(0, LATIN_GUIDES), slice(LATIN_GUIDES, LATIN_GUIDES + OWN_GUIDES)
_MEASURES = slice(_OWN.stop, _OWN.stop + len(_STROKES))
_FIRST_COLUMNS = [quality.columns[0] for quality in QUALITIES]
_HEIGHT, _WEIGHT, _CURVES = 0, 3, 11


def by_quality(by_measure: Floats) -> Floats:
    """From a column for each measure to one for each quality."""
    found = by_measure[:, _FIRST_COLUMNS]
    found[:, _WEIGHT] = median(by_measure[:, _STROKES].T)
    return found


class Evidence(NamedTuple):
    """The errors of a font's letters, each with what its limit depends on."""

    rows: Ints
    errors: Floats
    """By letter and by each quality that single letters are judged in."""
    inputs: Floats
    """By quality, letter and input of the network."""
    roles: Roles


def evidence(font: Measures, errors: Errors) -> Evidence:
    """Inputs that tell of an error are in units of the fault to catch, and positive on the letter's side."""
    own, roles = by_quality(errors.own)[:, :ALONE], roles_of(font.chars)
    own[:, _WEIGHT] = _of_weight(errors)
    if font.is_monospaced:
        own[:, _WEIGHT] -= own[:, _WEIGHT].clip(_room_for_strokes(font), 0)
    known = np.nan_to_num(own).T
    is_over = (known > 0)[..., None]
    scale = np.where(is_over, 1 / FAULTS[:, None, 1:], -1 / FAULTS[:, None, :1])
    dissent = np.nan_to_num((_opinions(errors, own) - known[..., None]) * scale)
    for part in _LATIN, _OWN, _MEASURES:
        dissent[..., part].sort()
    usual = np.stack(
        [by_quality(each)[:, :ALONE].T for each in (errors.spreads, *errors.tails.T.swapaxes(1, 2))], 2
    )
    usual[..., 1:] = np.where(is_over, usual[..., :0:-1], usual[..., 1:])
    kinds = roles.is_lower, roles.is_latin, roles.is_basic, roles.homoglyphs >= 0, roles.sets // 2 == 1
    # Contrast, and the cell of a monospaced bold, are why letters stray most.
    style = np.tile(errors.style[[2, 7, 9]] / 2, (len(own), 1))
    by_letter = np.column_stack([style, font.traits, *kinds, roles.sets == 4])
    inputs = [
        np.arcsinh(2 * dissent.clip(-3, 3)),
        np.log(np.nan_to_num(usual * np.abs(scale), nan=1) + 0.03) + 1.5,
        _company(font, roles, scale),
        is_over,
        np.broadcast_to(by_letter, (ALONE, *by_letter.shape)),
    ]
    return Evidence(errors.rows, own, np.concatenate(inputs, axis=2), roles)


def _of_weight(errors: Errors) -> Floats:
    """The mean error of the measures of weight. Those that are steady for this letter count most."""
    strokes = errors.own[:, _STROKES]
    trust = np.isfinite(strokes) / (errors.tails[:, _STROKES].sum(axis=2) + 0.03) ** 2
    mean = np.nansum(strokes * trust, axis=1) / trust.sum(axis=1).clip(1e-9)
    # Where thick and thin have changed places only some measures drop. A light letter is light in all.
    found: Floats = np.maximum(mean, np.minimum(np.fmax.reduce(strokes, axis=1), 0))
    return found


def _room_for_strokes(font: Measures) -> Floats:
    """By letter, how much lighter it may be. A cell that thins m or W thins other wide letters too."""
    strokes = dict(zip(font.chars, font.values[:, MAIN].tolist(), strict=True))
    ratios = [
        strokes[wide] - strokes[plain]
        for wide, plain in ("mn", "wv", "MH", "WV")
        if {wide, plain} <= strokes.keys()
    ]
    return np.where([char in _CROWDED for char in font.chars], np.fmin.reduce([0, *ratios]), 0)


def _opinions(errors: Errors, own: Floats) -> Floats:
    """By quality and letter, its error going by each guide, and then by some of the quality's measures."""
    found = np.repeat(own.T[..., None], _MEASURES.stop, axis=2)
    found[..., : _OWN.stop] = errors.by_guides[:, _FIRST_COLUMNS[:ALONE]].swapaxes(0, 1)
    # Weight has several measures. Their guides are pooled, and a few from the least to the greatest are kept.
    for part, pooled in (
        (_LATIN, errors.by_guides[:, _STROKES, _LATIN]),
        (_OWN, errors.by_guides[:, _STROKES, _OWN]),
        (_MEASURES, errors.own[:, _STROKES, None]),
    ):
        ranked = np.sort(
            np.where(np.isnan(pooled), own[:, _WEIGHT, None, None], pooled).reshape(len(own), -1)
        )
        kept = np.linspace(0, ranked.shape[1] - 1, part.stop - part.start).round().astype(np.intp)
        found[_WEIGHT, :, part] = ranked[:, kept]
    return found


def _company(font: Measures, roles: Roles, scale: Floats) -> Floats:
    """How many letters have the very same top or stem, and how many are a little further out.

    A size that other letters have too was hardly drawn by mistake.
    """
    found, values = np.zeros((*scale.shape[:2], 2)), font.values
    may_count = (roles.sets[:, None] == roles.sets) & (roles.sets >= 0) | roles.is_latin
    may_count &= (roles.is_lower[:, None] == roles.is_lower) & roles.is_basic
    np.fill_diagonal(may_count, False)
    for quality in (_HEIGHT, _WEIGHT):
        sizes = values[:, _FIRST_COLUMNS[quality]]
        beyond = (sizes - sizes[:, None]) * scale[quality]
        found[quality, :, 0] = (may_count & (np.abs(beyond) < 0.04)).sum(axis=1)
        found[quality, :, 1] = (may_count & (beyond > -0.15) & (beyond < 1.5)).sum(axis=1)
    return np.log1p(found)


def leniency(font: Measures, errors: Errors) -> Floats:
    """By set and quality, the factor on the set's limit. It is above 1 if the Latin itself is irregular."""
    roles = roles_of(font.chars)
    surprises = np.abs(by_quality(errors.from_latin)) / by_quality(errors.spreads)
    found = np.tile(np.exp(_roughness(surprises[roles.is_latin]) - _IRREGULAR).clip(1, 3), (len(SETS), 1))
    if abs(font.slant) > 2:
        # A cursive н may end at the line, or overshoot it as the arches of n do.
        found[0, _HEIGHT] *= 1.7
    tops = font.units[:, TOP]
    is_level = np.abs(tops[:, None] - tops[roles.is_latin]) < 0.0006 * font.em
    is_level = (is_level & (roles.is_lower[:, None] == roles.is_lower[roles.is_latin])).any(axis=1)
    for index in range(len(SETS)):
        voters = (roles.sets == index) & roles.has_vote
        # Latin letters end at several heights, and a set that keeps to the lowest of them is not short.
        if 2 * is_level[voters].sum() > voters.sum() and errors.of_set[voters][0, TOP] < 0:
            found[index, _HEIGHT] *= 2
    # Old-style figures may have any height from that of the lower case to that of the capitals.
    figures = roles.sets == SETS.index("figures")
    is_tall = (errors.of_set[figures, TOP] > 0).any()
    if is_tall and median(tops[figures]) <= median(tops[roles.is_latin & ~roles.is_lower]):
        found[SETS.index("figures"), _HEIGHT] *= 4
    # Where bowls are nearly square, a few units are a large share of a curve's depth.
    found[:, _CURVES] *= np.fmax(0.05 * font.em / median(font.units[:, CURVE]), 1)
    return found


def _roughness(surprises: Floats) -> Floats:
    """How far letters stray from the model as a rule. The worst third is left out, as it may be the fault."""
    ranked = np.sort(surprises, axis=0)
    kept = np.arange(len(ranked))[:, None] < np.isfinite(ranked).sum(axis=0) * 0.68
    roughness: Floats = np.log(0.5 + 2 * np.where(kept, ranked, 0).sum(axis=0) / kept.sum(axis=0).clip(1))
    return roughness


@dataclass(frozen=True)
class Limits:
    """The fitted limits. Where an array has an axis for the side, under comes before over."""

    of_sets: Floats
    """By set, quality and side."""
    hidden: Floats
    """By quality, input and hidden unit. The last two inputs are whether several are off together, and 1."""
    output: Floats
    """By quality and hidden unit. The last unit is the constant 1."""
    factors: Floats
    """By form, quality and side. They allow for single letters, and keep down a whole font's false alarms."""
    together: Floats
    """By form, the factor on the limits of letters that are off together."""

    def of_letters(self, found: Evidence) -> Floats:
        """By letter and quality, the limit on the side of the letter's error."""
        limits, lower = self.both(found)
        roles = found.roles
        in_one_set = (roles.sets[:, None] == roles.sets) & (roles.is_lower[:, None] == roles.is_lower)
        fellows = (in_one_set & roles.is_basic & roles.is_basic[:, None]).astype(float)
        for is_off in (found.errors > lower, found.errors < -lower):
            limits = np.where(is_off & (fellows @ is_off >= SEVERAL), np.minimum(limits, lower), limits)
        return np.asarray(limits)

    def both(self, found: Evidence) -> Floats:
        """The limits of a letter that is off alone, and of one that is off together with others."""
        limits: Floats = np.maximum(self.unbounded(found), on_its_side(FLOORS, found.errors))
        limits[0, :, _HEIGHT] = limits[0, :, _HEIGHT].clip(0, np.where(found.roles.is_basic, *_GROSS))
        return limits

    def unbounded(self, found: Evidence) -> Floats:
        """The same before the least and the greatest limit apply."""
        logarithms = np.zeros((2, *found.errors.shape))
        # Most letters are exactly as expected, and need no limit.
        for quality, is_off in enumerate(np.abs(found.errors.T) > 0):
            logarithms[:, is_off, quality] = self._respond(quality, found.inputs[quality, is_off])
        alone, together = np.exp(logarithms) * on_its_side(FAULTS, found.errors)
        alone *= on_its_side(self.factors[found.rows], found.errors)
        return np.array([alone, together * self.together[found.rows, None]])

    def _respond(self, quality: int, inputs: Floats) -> Floats:
        """For a letter alone and for one of several, the logarithm of its limit as a share of the fault."""
        hidden, output = self.hidden[quality], self.output[quality]
        sums = inputs @ hidden[:-2] + hidden[-1]
        found: Floats = (np.maximum([sums, sums + hidden[-2]], 0) @ output[:-1] + output[-1]).clip(-2, 2.5)
        return found


def on_its_side(by_side: Floats, errors: Floats) -> Floats:
    return np.where(errors > 0, by_side[..., 1], by_side[..., 0])
