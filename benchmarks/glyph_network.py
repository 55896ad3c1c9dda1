"""Trains the network that gives each letter its limit, on released letters and on the same with faults added.

The faults are added to the measures, and not to the outlines, so that a font can be tried many times.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pytest_redfirst.glyphs.consistency.limits import ALONE, FAULTS, QUALITIES, evidence, on_its_side
from pytest_redfirst.glyphs.consistency.measures import IS_RATIO, Measures
from pytest_redfirst.glyphs.consistency.model import Model, roles_of
from pytest_redfirst.glyphs.geometry.outlines import Bools, Floats

_SIZES, _SIZES_TOGETHER = (0.9, *[1] * 10, 1.1, 1.3, 1.6, 2, 4), (0.65, 0.75, 0.9, 1.1)
_NEAR = 0.3
"""An error below this share of the fault is inside any limit, and says nothing about where that should be."""
_FALSE_ALARM, _OF_SEVERAL, _RARER = 35.0, 3.0, 5.0
"""What one costs, in missed faults. A font passes only if all of its letters do."""
_SHARPNESS = 9.0
"""How much likelier a fault becomes, in log odds, for each factor of e by which an error grows."""
_LOST = 5.0
"""The log odds past which a case counts as lost. A released letter may be plainly faulty."""
_UNITS, _NETWORKS = 16, 5
_STEPS, _BATCH, _RATE, _DECAY = 5000, 256, 0.01, 5e-4
_SIDES = {"height": (1, 0), "bowl height": (1, 0), "weight": (3, 2), "spacing": (0, 3)}
COMMON = np.array([_SIDES.get(quality.name, (0, 0)) for quality in QUALITIES[:ALONE]], float)
"""By quality and side, the commonest faults of a hurried script: 1 short, 2 heavy, 3 light or loose."""


class Cases(NamedTuple):
    """Letters to learn from, for one quality."""

    inputs: Floats
    is_together: Bools
    sizes: Floats
    """The error, as a share of the fault to catch."""
    weights: Floats
    """Negative for a sound letter."""


def cases_of(font: Measures, model: Model, chance: np.random.Generator) -> list[Cases]:
    """For each quality, the letters that come near a limit: as released, and with faults."""
    roles, found = roles_of(font.chars), []
    importance = np.where(roles.has_vote, 1, 0.12)[:, None]
    is_common = (roles.has_vote & (roles.sets < 4))[:, None]
    for faults, is_together, weight in _trials(font, chance):
        seen = evidence(copy := _with(font, faults, chance), model.errors(copy))
        sizes = np.abs(seen.errors) / on_its_side(FAULTS, seen.errors)
        if faults.any():
            weights = weight * (faults * seen.errors > 0)
        else:
            costs = np.where(is_common & (on_its_side(COMMON, seen.errors) > 0), 1, _RARER)
            weights = -weight * costs
        weights = importance * weights * (roles.is_basic[:, None] | (not is_together))
        parts = seen.inputs.astype(np.float32), np.full(sizes.T.shape, is_together), sizes.T, weights.T
        kept = (sizes > _NEAR) & (weights != 0)
        found.append([[part[quality, rows] for part in parts] for quality, rows in enumerate(kept.T)])
    return [Cases(*map(np.concatenate, zip(*each, strict=True))) for each in zip(*found, strict=True)]


def _trials(font: Measures, chance: np.random.Generator) -> Iterator[tuple[Floats, bool, float]]:
    """Faults by letter and quality, whether several letters are off together, and the weight of a case."""
    is_latin, shape = roles_of(font.chars).is_latin[:, None], (len(font.chars), ALONE)
    for is_together, cost, copies, share in ((False, _FALSE_ALARM, 8, 0.08), (True, _OF_SEVERAL, 4, 0.18)):
        worth = 0.5 if is_together else 1
        yield np.zeros(shape), is_together, worth * cost
        for copy in range(copies):
            # A fault in the Latin misleads all other letters, so only one copy in four has any.
            is_open = is_latin if copy % 4 == 0 else ~is_latin
            sides = chance.choice([-1, 1], ALONE if is_together else shape) * (chance.random(shape) < share)
            sizes = chance.choice(_SIZES_TOGETHER, ALONE) if is_together else chance.choice(_SIZES, shape)
            faults = sides * sizes * on_its_side(FAULTS, sides) * is_open
            if faults.any():
                yield faults, is_together, worth * 2.5 / (copies * share)


def _with(font: Measures, faults: Floats, chance: np.random.Generator) -> Measures:
    shifts = np.zeros(font.units.shape)
    for quality, fault in zip(QUALITIES, faults.T, strict=False):
        # The measures of one quality do not all move by quite as much.
        scatter = chance.normal(1, 0.12 * (len(quality.columns) > 1), (len(fault), len(quality.columns)))
        shifts[:, quality.columns] = fault[:, None] * scatter
    return replace(
        font, units=np.where(IS_RATIO, font.units * np.exp(shifts), font.units + shifts * font.scale)
    )


def train(cases: Cases) -> tuple[Floats, Floats]:
    """The hidden and output weights of the mean of a few networks, each with its constants last.

    This is logistic regression on the logarithm of the error, with the slope fixed, by Adam.
    """
    chance = np.random.default_rng(0)
    x = np.column_stack([cases.inputs, cases.is_together, np.ones(len(cases.inputs), np.float32)])
    hidden = chance.normal(0, x.shape[1] ** -0.5, (_NETWORKS, x.shape[1], _UNITS)).astype(np.float32)
    output = chance.normal(0, 0.1, (_NETWORKS, _UNITS, 1)).astype(np.float32)
    constant = np.zeros((_NETWORKS, 1, 1), np.float32)
    labels, odds = (
        each.astype(np.float32)[:, None]
        for each in (np.sign(cases.weights), _SHARPNESS * np.log(cases.sizes.clip(0, 4)))
    )
    moments = [np.zeros((2, *each.shape), np.float32) for each in (hidden, output, constant)]
    shares = np.abs(cases.weights) / np.abs(cases.weights).sum()
    batches = chance.choice(len(x), (_STEPS, _NETWORKS, _BATCH), p=shares) if len(x) else []
    for step, batch in enumerate(batches, 1):
        inputs = x[batch]
        units = np.maximum(inputs @ hidden, 0)
        wrong = labels[batch] * (units @ output + constant - odds[batch])
        slopes = (
            labels[batch] * (expit(wrong) - expit(wrong - _LOST / min(0.3 + 2 * step / _STEPS, 1))) / _BATCH
        )
        gradients = (
            inputs.swapaxes(1, 2) @ (slopes * output.swapaxes(1, 2) * (units > 0)) + _DECAY * hidden,
            units.swapaxes(1, 2) @ slopes + _DECAY * output,
            slopes.sum(axis=1, keepdims=True),
        )
        for each, gradient, (mean, square) in zip(
            (hidden, output, constant), gradients, moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            each -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return np.hstack(list(hidden)).astype(float), np.append(output, constant.sum()) / (_NETWORKS * _SHARPNESS)
