"""How far a letter, or a whole set, may be from what the model expects.

Released typefaces agree only on some things: on the height of н but not of б, and on the weight of
ш in a regular but not in a monospaced bold. So a limit is fitted too. Its logarithm is linear in the letter's
usual spread, the font's style and how closely the rest of the font keeps to the model.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.outlines import Bools, Floats, Ints
from .measures import (
    BAR,
    BOTTOM,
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
from .model import SETS, Errors, Roles, median, roles_of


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
    Quality("height", "height", "%", "too short", "too tall", (TOP,), (0.051, 0.13), (0.02, 0.02)),
    Quality("depth", "height", "% em", "too low", "too high", (BOTTOM,), (0.3, 0.2), _NONE),
    Quality("weight", "weight", "%", "too light", "too heavy", _STROKES, (0.24, 0.14), (0.073, 0.063)),
    Quality("spacing", "spacing", "% em", "too tight", "too loose", (MARGIN,), (0.07, 0.06), (0.02, 0.02)),
    Quality("left side", "spacing", "% em", "too tight", "too loose", (LEFT,), (0.15, 0.15), _NONE),
    Quality("right side", "spacing", "% em", "too tight", "too loose", (RIGHT,), (0.15, 0.15), _NONE),
    Quality("slant", "slant", "°", *_LEANS, (SLANT,), (0.06, 0.06), (0.02, 0.02)),
    Quality("width", "structure", "%", "too narrow", "too wide", (WIDTH,), (0.38, 0.55), (0.16, 0.16)),
    Quality("bars", "structure", "%", "too thin", "too thick", (BAR,), _NONE, (0.27, 0.27)),
    Quality("serifs", "structure", "% em", "too short", "too long", (SERIF,), _NONE, (0.018, 0.018)),
    Quality("curves", "structure", "%", "too square", "too pointed", (CURVE,), _NONE, (0.42, 0.42)),
)
TOGETHER = 0.65
"""The share of the floor that is left to a letter if at least two more of its set are off in the same way."""
_IRREGULAR = 0.5
"""The roughness of a Latin above which the limits of sets grow. Text faces stay below it."""
_FIRST_COLUMNS = [quality.columns[0] for quality in QUALITIES]
_HEIGHT, _WEIGHT, _CURVES = 0, 2, 10


def by_quality(by_measure: Floats) -> Floats:
    """From a column for each measure to one for each quality."""
    found = by_measure[:, _FIRST_COLUMNS]
    found[:, _WEIGHT] = median(by_measure[:, _STROKES].T)
    return found


class Evidence(NamedTuple):
    """The errors of a font's letters, each with what its limits depend on."""

    rows: Ints
    errors: Floats
    """By letter and quality."""
    shared: Floats
    """By letter, the inputs that are the same for all qualities."""
    specific: Floats
    """By letter, quality and input."""
    leniency: Floats
    """By set and quality, the factor on the set's limit. It is above 1 if the Latin itself is irregular."""
    roles: Roles


def evidence(font: Measures, errors: Errors, faulty: Bools | None = None) -> Evidence:
    """`faulty` has, by letter and quality, what is known to be wrong, and so says nothing about the rest."""
    own, spreads, roles = by_quality(errors.own), by_quality(errors.spreads), roles_of(font.chars)
    strokes = errors.own[:, _STROKES]
    heaviest = np.fmax.reduce(strokes, axis=1)
    # Where thick and thin have changed places only some measures drop. A light letter is light in all.
    own[:, _WEIGHT] = np.maximum(own[:, _WEIGHT], np.minimum(heaviest, 0))
    surprises = np.where(False if faulty is None else faulty, np.nan, np.abs(own) / spreads)
    in_the_latin = _roughness(surprises[roles.is_latin])
    roughness = np.tile(in_the_latin, (len(own), 1))
    for index in set(roles.sets[roles.has_vote].tolist()):
        roughness[roles.sets == index] = _roughness(surprises[(roles.sets == index) & roles.has_vote])

    size = np.log(spreads / [min(quality.alone) / 8 or 1 for quality in QUALITIES])
    # Measures of weight that disagree with each other are less to be trusted.
    discord = np.zeros(own.shape)
    discord[:, _WEIGHT] = 10 * np.minimum(heaviest - np.fmin.reduce(strokes, axis=1), 0.2)
    predicted = (by_quality(errors.predicted) / spreads).clip(-4, 4)
    is_as_in_the_latin = _is_as_in_the_latin(font, roles)
    specific = [is_as_in_the_latin, size, roughness, in_the_latin, discord, predicted]
    # Bold, monospaced and italic styles stray most in the letters that stray anyway.
    specific += [np.abs(predicted), *(size * errors.style[index] for index in (1, 7, 8))]
    kinds = (
        roles.is_lower,
        roles.is_latin,
        roles.is_basic,
        roles.homoglyphs >= 0,
        roles.sets == 2,
        roles.sets == 4,
    )
    shared = [np.tile(errors.style, (len(own), 1)), font.traits, *kinds, np.isnan(strokes).sum(axis=1)]
    leniency = np.tile(np.exp(in_the_latin - _IRREGULAR).clip(1, 3), (len(SETS), 1))
    if abs(font.slant) > 2:
        # A cursive н may end at the line, or overshoot it as the arches of n do.
        leniency[0, _HEIGHT] *= 1.7
    for index in range(len(SETS)):
        voters = (roles.sets == index) & roles.has_vote
        # Latin letters end at several heights, and a set that keeps to the lowest of them is not short.
        if 2 * is_as_in_the_latin[voters, _HEIGHT].sum() > voters.sum() and errors.of_set[voters][0, TOP] < 0:
            leniency[index, _HEIGHT] *= 2
    # Where bowls are nearly square, a few units are a large share of a curve's depth.
    leniency[:, _CURVES] *= np.fmax(0.05 * font.em / median(font.units[:, CURVE]), 1)
    return Evidence(errors.rows, own, np.column_stack(shared), _stacked(specific), leniency, roles)


def _is_as_in_the_latin(font: Measures, roles: Roles) -> Floats:
    """Whether a top or a stem has the very size of a Latin one. If so, it was hardly drawn by mistake."""
    same = np.zeros((len(font.chars), len(QUALITIES)))
    others = (roles.is_lower[:, None] == roles.is_lower[roles.is_latin]) & ~roles.is_latin[:, None]
    for quality, column in ((_HEIGHT, TOP), (_WEIGHT, STEM)):
        apart = np.abs(font.units[:, column, None] - font.units[roles.is_latin, column])
        same[:, quality] = (others & (apart < 0.0006 * font.em)).any(axis=1)
    return same


def _stacked(inputs: list[Floats]) -> Floats:
    stacked = np.stack(np.broadcast_arrays(*inputs), axis=2)
    return np.where(np.isnan(stacked), 0, stacked)


def _roughness(surprises: Floats) -> Floats:
    """How far letters stray from the model as a rule. The worst third is left out, as it may be the fault."""
    ranked = np.sort(surprises, axis=0)
    kept = np.arange(len(ranked))[:, None] < np.isfinite(ranked).sum(axis=0) * 0.68
    roughness: Floats = np.log(0.5 + 2 * np.where(kept, ranked, 0).sum(axis=0) / kept.sum(axis=0).clip(1))
    return roughness


@dataclass(frozen=True)
class Limits:
    """The fitted limits. The last two axes of each array are the quality and the side: under, then over."""

    of_sets: Floats
    floors: Floats
    """No letter has a lower limit than this, since a smaller fault does not show."""
    offsets: Floats
    """For each form of a letter."""
    shared_weights: Floats
    specific_weights: Floats
    alone: Floats
    """For each form, the factor on its limits that keeps the false alarms of a whole font down."""
    together: Floats
    """The same, for a letter that is off together with others. It has no axis for quality or side."""

    def unscaled(self, found: Evidence) -> Floats:
        """By letter and quality, the limit on the side of the letter's error, before any factor."""
        logarithms = self.offsets[found.rows] + np.tensordot(found.shared, self.shared_weights, 1)
        logarithms += (found.specific.swapaxes(0, 1) @ self.specific_weights.swapaxes(0, 1)).swapaxes(0, 1)
        return on_its_side(np.maximum(np.exp(logarithms), self.floors), found.errors)

    def of_letters(self, found: Evidence) -> tuple[Floats, Bools]:
        """The limits, and which are the lower ones of letters that are off together."""
        unscaled, roles = self.unscaled(found), found.roles
        alone = unscaled * on_its_side(self.alone[found.rows], found.errors)
        together = np.minimum(unscaled * self.together[found.rows, None], alone)
        in_one_set = (roles.sets[:, None] == roles.sets) & (roles.is_lower[:, None] == roles.is_lower)
        fellows = (in_one_set & roles.is_basic & roles.is_basic[:, None]).astype(float)
        many = np.maximum(0.8 * together, TOGETHER * on_its_side(self.floors, found.errors))
        limits, is_together = alone, np.zeros(alone.shape, bool)
        # The more letters are off in the same way, the less each needs to be.
        for fewest, lower in ((3, together), (5, many)):
            for is_off in (found.errors > lower, found.errors < -lower):
                chosen = is_off & (fellows @ is_off >= fewest)
                limits, is_together = np.where(chosen, lower, limits), is_together | chosen
        return limits, is_together


def on_its_side(by_side: Floats, errors: Floats) -> Floats:
    return np.where(errors > 0, by_side[..., 1], by_side[..., 0])
