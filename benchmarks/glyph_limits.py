"""Fits the limits of `consistency.limits` to errors that the model made on families it was not fitted to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pytest_redfirst.glyphs.charsets import EVERYTHING, script_of
from pytest_redfirst.glyphs.consistency.limits import (
    ALONE,
    FAULTS,
    QUALITIES,
    SEVERAL,
    Evidence,
    Limits,
    on_its_side,
)
from pytest_redfirst.glyphs.consistency.measures import BOTTOM
from pytest_redfirst.glyphs.consistency.model import SETS, Model, roles_of
from pytest_redfirst.glyphs.geometry.outlines import Bools, Floats, Ints

from .glyph_network import COMMON, Cases, train

_SET_FLOOR = 0.7
"""The least limit of a set, as a share of the fault that it is to catch."""
_ALARMS = {
    "Cyrillic": (0.01, 0.028, 0.065, 0.015, 0.1),
    "Greek": (0.02, 0.11, 0.14, 0.015, 0.1),
    "Latin": (0.025, 0, 0, 0, 0.1),
    "": (0.015, 0, 0, 0, 0),
}
"""For each script, the share of text fonts that may fail in five ways: for a fault of one letter that is
none of the following, for a basic letter that is short, for one that is heavy, for one that is light or
loose, and for any letter outside the named sets."""
_ALARMS_TOGETHER = {"Cyrillic": 0.028, "Greek": 0.02, "Latin": 0.01, "": 0.004}
_LEAST_FACTOR, _MOST_FACTORS = 0.8, (1.5, 1.3, 1.3, 1.4, 1.6)
_MARGIN, _NARROWLY = 1.03, 1.37
"""The room that a spared font is given, and the most by which a limit is widened for one."""
_SURELY = 0.85
"""The share of a fault that the letters with it mostly show."""
_SHORT_OR_HEAVY = np.isin(COMMON, (1, 2)).astype(float)
_DEPTH = [quality.name for quality in QUALITIES].index("depth")
_SET_ALARMS = (0.004, 0.004, 0.01, 0.01, 0.002)
"""For each set, the share of fonts that may be past the limit on one side of one quality."""


def fit(
    fonts: Sequence[Evidence],
    cases: Sequence[list[Cases]],
    set_errors: Floats,
    weights: Floats,
    is_text: Bools,
    folds: Ints,
    model: Model,
    fitted_to: Sequence[Sequence[Evidence]],
) -> list[Limits]:
    """The limits without each fold, and last those of all fonts. All share the factors and set limits.

    The factors are set on each font's errors as a share of limits that its family had no part in.
    `fitted_to` has, for each of the models, the text fonts that it was fitted to as it sees them.
    """
    of_sets, fitted, forms = _of_sets(set_errors, weights * is_text), [], model.forms.tolist()
    # Typefaces agree on the baseline, but a descender may be long, short or missing.
    descends = model.centres[:, BOTTOM] < -0.03
    chars = "".join(form[0] for form in forms)
    for fold in [*range(folds.max() + 1), -1]:
        rest = np.flatnonzero(folds != fold)
        joined = [_joined([cases[i][q] for i in rest], (weights * (1 + is_text))[rest]) for q in range(ALONE)]
        hidden, output = map(np.array, zip(*map(train, joined), strict=True))
        factors = np.ones((len(forms), ALONE, 2))
        factors[descends, _DEPTH] *= 4
        fitted.append(Limits(of_sets, hidden, output, factors, np.ones(len(forms))))
    text = np.flatnonzero(is_text)
    judged = [fonts[index] for index in text]
    ratios = [font.errors / fitted[fold].both(font) for font, fold in zip(judged, folds[text], strict=True)]
    alone = _factors([font.rows for font in judged], [each[0] for each in ratios], weights[text], chars)
    together = _of_several(judged, [each[1] for each in ratios], weights[text], chars)
    scaled = [replace(each, factors=each.factors * alone, together=together) for each in fitted]
    return [_sparing(each, known) for each, known in zip(scaled, fitted_to, strict=True)]


def _sparing(limits: Limits, fonts: Sequence[Evidence]) -> Limits:
    """With single limits widened just enough for each released font that would fail them only narrowly."""
    wider = np.ones(limits.factors.shape)
    for font in fonts:
        sizes = _MARGIN * np.abs(font.errors)
        ratios = sizes / limits.unbounded(font)[0]
        own, faults = limits.both(font)[0], on_its_side(FAULTS, font.errors)
        letters, qualities = past = np.nonzero(sizes > own)
        # A limit that catches a short or heavy letter must go on doing so.
        is_lost = on_its_side(_SHORT_OR_HEAVY, font.errors) * (own < faults) * (sizes > _SURELY * faults)
        if ratios[past].max(initial=0) < _NARROWLY and not is_lost[past].any():
            sides = (font.errors[past] > 0).astype(np.intp)
            np.maximum.at(wider, (font.rows[letters], qualities, sides), ratios[past])
    return replace(limits, factors=limits.factors * wider)


def _joined(cases: Sequence[Cases], weights: Floats) -> Cases:
    weighted = [each._replace(weights=each.weights * w) for each, w in zip(cases, weights, strict=True)]
    return Cases(*map(np.concatenate, zip(*weighted, strict=True)))


def _ways(chars: str) -> Floats:
    """By form, quality and side, which of the five ways to fail this is."""
    roles = roles_of(chars)
    ways: Floats = COMMON * (roles.has_vote & (roles.sets < SETS.index("figures")))[:, None, None]
    ways[[char not in EVERYTHING.chars for char in chars]] = 4
    return ways


def _factors(rows: Sequence[Ints], ratios: list[Floats], weights: Floats, chars: str) -> Floats:
    """The factors on each script's limits, by the share of whole text fonts that fail them."""
    ratios = [np.nan_to_num(np.stack([-each, each], axis=2)) for each in ratios]
    ways, scripts = _ways(chars), np.array([script_of(char) for char in chars])
    factors = np.ones(ways.shape)
    for script, shares in _ALARMS.items():
        for way, share in enumerate(shares):
            chosen = (ways == way) & (scripts == script)[:, None, None]
            worst = [each[chosen[own]].max(initial=-np.inf) for own, each in zip(rows, ratios, strict=True)]
            factor = _quantile(np.array(worst), weights, share)
            factors[chosen] = np.clip(factor, _LEAST_FACTOR, _MOST_FACTORS[way])
    return factors


def _of_several(fonts: Sequence[Evidence], ratios: list[Floats], weights: Floats, chars: str) -> Floats:
    """The same for letters that are off together. A font fails by the least of its worst few."""
    scripts, factors = np.array([script_of(char) for char in chars]), np.ones(len(chars))
    for script, share in _ALARMS_TOGETHER.items():
        worst = np.full(len(fonts), -np.inf)
        for index, (font, each) in enumerate(zip(fonts, ratios, strict=True)):
            for case in (font.roles.is_lower, ~font.roles.is_lower):
                among = np.sort(
                    np.nan_to_num(each[(scripts[font.rows] == script) & font.roles.is_basic & case]), 0
                )
                if len(among) >= SEVERAL:
                    worst[index] = max(worst[index], among[-SEVERAL].max(), -among[SEVERAL - 1].min())
        factors[scripts == script] = np.clip(_quantile(worst, weights, share), _LEAST_FACTOR, 1.5)
    return factors


def _quantile(sizes: Floats, weights: Floats, above: float) -> float:
    """A little over the size that this share of the fonts exceeds."""
    known = np.isfinite(sizes) & (weights > 0)
    order = np.argsort(sizes[known])
    below = weights[known][order].cumsum() / weights[known].sum()
    return 1.02 * float(sizes[known][order][np.searchsorted(below, 1 - above)]) if known.any() else 0


def _of_sets(errors: Floats, weights: Floats) -> Floats:
    """What all but a few text fonts keep to, or most of the fault that must be caught if that is more."""
    limits = np.zeros((len(SETS), len(QUALITIES), 2)) + [quality.in_a_set for quality in QUALITIES]
    for index, quality, side in np.argwhere(limits).tolist():
        usual = _quantile((2 * side - 1) * errors[:, index, quality], weights, _SET_ALARMS[index])
        fault, name = limits[index, quality, side], QUALITIES[quality].name
        # A whole script of the wrong height, weight or spacing must fail, however many were released so.
        is_binding = name in ("height", "spacing") or (name, side) == ("weight", 1)
        is_binding |= name == "weight" and SETS[index].endswith("capitals")
        most = {"Greek lower case": 1.8, "figures": np.inf}.get(SETS[index], 1) if is_binding else np.inf
        limits[index, quality, side] = round(
            np.clip(usual / (_SET_FLOOR * fault), 1, most) * _SET_FLOOR * fault, 4
        )
    return limits
