"""Fits the limits of `consistency.limits` to errors that the model made on families it was not fitted to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pytest_redfirst.glyphs.charsets import EVERYTHING, script_of
from pytest_redfirst.glyphs.consistency.limits import QUALITIES, TOGETHER, Evidence, Limits
from pytest_redfirst.glyphs.consistency.model import SETS, roles_of
from pytest_redfirst.glyphs.geometry.outlines import Bools, Floats, Ints

_SHARPNESS = 12.0
"""How much likelier a fault becomes, in log odds, for each factor of e by which an error grows."""
_FAULT_SIZES = (1, 1, 1, 1.4, 2, 4)
_SOUND_WEIGHT = 60.0
_PENALTY, _OFFSET_PENALTY = 4000.0, 300.0
_FLOOR, _SET_FLOOR = 0.58, 0.7
"""The least limit of a letter and of a set, as a share of the fault that it is to catch."""
_ALARMS = {
    "Cyrillic": (0.06, 0.035, 0.015, 0.1, 0.025),
    "Greek": (0.2, 0.03, 0.025, 0.1, 0.035),
    "Latin": (0.012, 0.007, 0.01, 0.1, 0.01),
    "": (0.005, 0.004, 0.005, 0, 0.004),
}
"""For each script, the share of text fonts that may fail in five ways: for a basic letter that is short
or heavy, for one that is light or loose, for any other fault of one letter, for any letter outside the named
sets, and for letters that are off together. The commonest faults get the most."""
_MOST_FACTORS = (2.4, 2.4, 2.4, 1.5)
"""A font has hundreds of rare letters, but a text only a few, so their limits are widened least."""
_SET_ALARMS = (0.004, 0.004, 0.01, 0.01, 0.002)
"""For each set, the share of fonts that may be past the limit on one side of one quality."""
_SLANT = [quality.name for quality in QUALITIES].index("slant")
_SEEDED = 0.25
"""The share of letters that a fault is added to."""
_LOST = 6.0
"""The log odds past which a case counts as lost, and pulls on the limit no further."""


def fit(
    fonts: Sequence[Evidence],
    set_errors: Floats,
    weights: Floats,
    is_text: Bools,
    folds: Ints,
    forms: list[str],
) -> list[Limits]:
    """The limits without each fold, and last those of all fonts. All share the factors and set limits.

    The factors are set on each font's errors as a share of limits that its family had no part in.
    """
    chars, fitted = "".join(form[0] for form in forms), []
    for fold in [*range(folds.max() + 1), -1]:
        rest = np.flatnonzero(folds != fold)
        fitted.append(_unscaled([fonts[index] for index in rest], weights[rest], chars))
    text = np.flatnonzero(is_text)
    ratios = [fonts[index].errors / fitted[folds[index]].unscaled(fonts[index]).clip(1e-9) for index in text]
    _scale(fitted[-1], [fonts[index] for index in text], ratios, weights[text], chars)
    of_sets = _of_sets(set_errors / np.array([font.leniency for font in fonts]), weights * is_text)
    return [
        replace(each, of_sets=of_sets, alone=fitted[-1].alone, together=fitted[-1].together)
        for each in fitted
    ]


def _unscaled(fonts: Sequence[Evidence], weights: Floats, chars: str) -> Limits:
    """For each quality and side, the limit that best tells released letters from the same with a fault added.

    This is logistic regression on the logarithm of the error, with the slope fixed. A false alarm weighs as
    much as many missed faults, because one letter in a hundred fails the whole font.
    """
    row, errors, shared, specific = (np.concatenate([font[part] for font in fonts]) for part in range(4))
    rows = len(chars)
    weight = (
        np.repeat(weights, [len(font.rows) for font in fonts])
        * np.where(roles_of(chars).is_basic, 1, 0.25)[row]
    )
    faults = np.array([quality.alone for quality in QUALITIES])
    offsets = np.zeros((rows, *faults.shape))
    slopes = np.zeros((shared.shape[1] + specific.shape[2], *faults.shape))
    chance = np.random.default_rng(0)
    sizes, is_seeded = chance.choice(_FAULT_SIZES, len(row)), chance.random(len(row)) < _SEEDED
    for quality, side in np.argwhere(faults).tolist():
        sound = (2 * side - 1) * errors[:, quality] / faults[quality, side]
        # An error far inside any limit says nothing about where the limit should be.
        near, faulty = np.flatnonzero(sound > 0.2), np.flatnonzero(is_seeded & (sound + sizes > 0.1))
        both = np.concatenate([near, faulty])
        amounts = np.log(np.concatenate([sound[near].clip(0, 4), (sound + sizes)[faulty]]))
        labels = np.concatenate([np.full(len(near), -_SOUND_WEIGHT), np.full(len(faulty), 1 / _SEEDED)])
        x = np.column_stack([shared[both], specific[both, quality]])
        # The first specific input says that a size is exactly a Latin one, which a fault undoes.
        x[len(near) :, shared.shape[1]] *= 0.05
        offset, slopes[:, quality, side] = _logistic(x, row[both], rows, amounts, labels * weight[both])
        offsets[:, quality, side] = offset + np.log(faults[quality, side])
    by_input = slopes[: shared.shape[1]], slopes[shared.shape[1] :]
    return Limits(np.zeros(0), faults * _FLOOR, offsets, *by_input, np.ones(offsets.shape), np.ones(rows))


def _scale(
    limits: Limits, fonts: Sequence[Evidence], ratios: list[Floats], weights: Floats, chars: str
) -> None:
    """Set the factors on each script's limits by the share of whole text fonts that fail them."""
    ratios = [np.nan_to_num(np.stack([-each, each], axis=2)) * (limits.floors > 0) for each in ratios]
    is_basic, scripts = roles_of(chars).is_basic, np.array([script_of(char) for char in chars])
    ways = np.full(limits.alone.shape, 2)
    ways[is_basic, 0, 0] = ways[is_basic, 2, 1] = 0
    ways[is_basic, 2, 0] = ways[is_basic, 3, 1] = 1
    ways[[char not in EVERYTHING.chars for char in chars]] = 3
    for script, (*shares, together) in _ALARMS.items():
        own = scripts == script
        for way, share in enumerate(shares):
            chosen = (ways == way) & own[:, None, None]
            worst = [
                each[chosen[font.rows]].max(initial=-np.inf) for font, each in zip(fonts, ratios, strict=True)
            ]
            limits.alone[chosen] = np.clip(_quantile(np.array(worst), weights, share), 1, _MOST_FACTORS[way])
        if script in ("Cyrillic", "Greek"):
            # A leaning stem is plain to see, and gross faults of other kinds are no reason to excuse it.
            limits.alone[own, _SLANT] = 1
        thirds = np.full(len(fonts), -np.inf)
        for index, (font, each) in enumerate(zip(fonts, ratios, strict=True)):
            for case in (font.roles.is_lower, ~font.roles.is_lower):
                if len(among := each[(own & is_basic)[font.rows] & case]) > 2:
                    thirds[index] = max(thirds[index], np.sort(among, axis=0)[-3].max())
        limits.together[own] = max(_quantile(thirds, weights, together), TOGETHER)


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


def _logistic(x: Floats, row: Ints, rows: int, amounts: Floats, labels: Floats) -> tuple[Floats, Floats]:
    """Each row's offset and the weights of `x`. A label is the case's weight, negative for a sound one."""
    mean = x.mean(axis=0)
    x = np.column_stack([np.ones(len(x)), x - mean])
    penalties = np.array([0, *[_PENALTY] * len(mean), *[_OFFSET_PENALTY] * rows])
    # Scaled so that the loss curves about equally in each direction, which L-BFGS needs in order to be quick.
    scale = (
        penalties + np.concatenate([np.abs(labels) @ x**2, np.bincount(row, np.abs(labels), rows)])
    ) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        found = scaled * scale
        wrong = _SHARPNESS * np.sign(labels) * (x @ found[:-rows] + found[-rows:][row] - amounts)
        # The loss levels off, so that a released letter that is plainly faulty does not widen the limit.
        slopes = _SHARPNESS * labels * (expit(wrong) - expit(wrong - _LOST))
        gradient = np.concatenate([slopes @ x, np.bincount(row, slopes, rows)]) + penalties * found
        return np.abs(labels) @ (
            np.logaddexp(0, wrong) - np.logaddexp(0, wrong - _LOST)
        ) + penalties @ found**2 / 2, gradient * scale

    found = (
        minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x * scale
    )
    return found[-rows:] + found[0] - mean @ found[1:-rows], found[1:-rows]
