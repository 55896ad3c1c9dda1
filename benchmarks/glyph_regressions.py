"""Fits the regressions and the guides of `consistency.model` to the measures of released fonts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pytest_redfirst.glyphs.consistency import model as fitted
from pytest_redfirst.glyphs.consistency.limits import QUALITIES
from pytest_redfirst.glyphs.consistency.measures import NAMES, Measures
from pytest_redfirst.glyphs.consistency.model import LATIN_GUIDES, OWN_GUIDES, REFERENCES, Model, median
from pytest_redfirst.glyphs.geometry.outlines import Floats

_FEWEST_FAMILIES = 4
_NOISE = np.array([0.002, 0.002, *[0.008] * 5, 0.008, 0.02, *[0.001] * 6])
"""The least spread of each measure: about what rounding to whole units does."""
_REFERENCE_PRIOR, _STYLE_PENALTY = 0.15, 4.0
_WORST_MISS = 0.8
"""As a share of the fault to catch. A guide that is further off than this, or missing, costs no more."""


class Example(NamedTuple):
    """One released font, measured."""

    name: str
    family: str
    is_text: bool
    """Whether it counts towards the false alarms that limits are set by."""
    measures: Measures
    rasters: Floats


def family_weights(examples: Sequence[Example]) -> Floats:
    """A family of many styles counts for more than a single font, but not in proportion."""
    sizes = Counter(example.family for example in examples)
    return np.array([sizes[example.family] ** -0.5 for example in examples])


def common_forms(examples: Sequence[Example], fewest: int) -> list[str]:
    """The forms of the characters that `fewest` families draw, without those that hardly any family chose."""
    families: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for form in example.measures.forms:
            families[form].add(example.family)
            families[f"any {form[0]}"].add(example.family)
    return sorted(
        form
        for form, chose in families.items()
        if len(drew := families.get(f"any {form[0]}", ())) >= fewest
        and not form.startswith("any ")
        and len(chose) >= max(_FEWEST_FAMILIES + 1, 0.07 * len(drew))
    )


def fit(examples: Sequence[Example], forms: list[str]) -> Model:
    weights, shape = family_weights(examples), (len(forms), len(NAMES))
    values = _table(examples, forms, [example.measures.values for example in examples])
    traits = _table(examples, forms, [example.measures.traits for example in examples])
    families = np.array([example.family for example in examples])
    drawn = sum(np.isfinite(values[families == family]).any(axis=0) for family in set(families))
    centres = np.where(drawn >= _FEWEST_FAMILIES, median(values, weights[:, None, None]), np.nan)
    # Rounded as they will be stored, so that the regression makes up for it.
    centres = centres.astype(np.float16).astype(np.float64)
    guides = np.full((*shape, LATIN_GUIDES + OWN_GUIDES), -1)
    model = Model(
        np.array(forms),
        centres,
        np.zeros(shape, np.intp),
        centres,
        centres.copy(),
        guides,
        guides * 0.0,
        np.zeros((*shape, 2)),
    )

    references = np.array([model.references(example.measures) for example in examples])
    styles = np.array([fitted.style_of(e.measures, r) for e, r in zip(examples, references, strict=True)])
    inputs = len(REFERENCES) + styles.shape[1] + traits.shape[2] + 1
    model = replace(model, latin_weights=np.zeros((*shape, inputs)))
    errors = values - centres
    for row, column in np.argwhere(np.isfinite(centres)):
        known = np.isfinite(errors[:, row, column] + references[:, 0, column])
        # An ASCII letter is not predicted from one single letter, which might be itself.
        usable = np.array(
            [
                len(chars) > 1 or not forms[row][0].isalpha() or not forms[row].isascii()
                for chars in REFERENCES
            ]
        )
        offsets = errors[known, row, column, None] - references[known, :, column]
        misses = weights[known] @ np.sqrt(np.abs(offsets - median(offsets)) + _NOISE[column])
        same_case = np.array([chars.islower() == forms[row][0].islower() for chars in REFERENCES])
        anchor = model.anchors[row, column] = np.where(
            usable & (same_case | forms[row][0].isdigit()), misses, np.inf
        ).argmin()
        others = (references[known, :, column] - references[known, anchor, column, None]).clip(-0.4, 0.4)
        x = np.column_stack([others * usable, styles[known], traits[known, row], np.ones(known.sum())])
        y = offsets[:, anchor]
        spread = _spread(y - np.median(y), column)
        penalties = np.full(inputs, _STYLE_PENALTY)
        penalties[: len(REFERENCES)] = (spread / _REFERENCE_PRIOR) ** 2
        penalties[-traits.shape[2] - 1 :] = [*[_STYLE_PENALTY / 4] * traits.shape[2], 1e-6]
        found = _robust_ridge(x, y, weights[known], penalties, column)
        # Inputs that hardly matter are dropped, which keeps the file small.
        matters = np.abs(found) * x.std(axis=0) > spread * (0.06 if _is_common(forms[row][0]) else 0.2)
        matters[-1] = True
        found = model.latin_weights[row, column]
        found[matters] = _robust_ridge(x[:, matters], y, weights[known], penalties[matters], column)
        model.spreads[row, column] = _spread(y - x @ found, column)

    _choose_guides(model, values, weights)
    _measure_tails(model, examples, weights)
    return model


def _is_common(char: str) -> bool:
    return char.isascii() or char in fitted.BASIC


def _table(examples: Sequence[Example], forms: list[str], arrays: list[Floats]) -> Floats:
    """By font, form and column; NaN where a font does not draw that form."""
    rows = {form: row for row, form in enumerate(forms)}
    table = np.full((len(examples), len(forms) + 1, arrays[0].shape[1]), np.nan)
    for font, example, array in zip(table, examples, arrays, strict=True):
        font[[rows.get(form, -1) for form in example.measures.forms]] = array
    return table[:, :-1]


def _spread(errors: Floats, column: int) -> float:
    return float(np.hypot(np.sort(np.abs(errors))[int(0.8 * len(errors))] / 1.28, _NOISE[column]))


def _robust_ridge(x: Floats, y: Floats, weights: Floats, penalties: Floats, column: int) -> Floats:
    """Reweighted least squares with Cauchy's weights, since released fonts have faults of their own."""
    errors = y - np.median(y)
    for _ in range(4):
        weighted = x.T * (weights / (1 + (errors / _spread(errors, column)) ** 2))
        found = np.linalg.solve(weighted @ x + np.diag(penalties), weighted @ y)
        errors = y - x @ found
    return found


def _measure_tails(model: Model, examples: Sequence[Example], weights: Floats) -> None:
    errors = _table(
        examples, model.forms.tolist(), [model.errors(example.measures).own for example in examples]
    )
    for side, sign in enumerate((-1, 1)):
        order = np.argsort(-sign * errors, axis=0)
        ranked = np.take_along_axis(sign * errors, order, axis=0)
        shares = np.isfinite(ranked) * weights[order]
        shares *= shares.cumsum(axis=0) - shares < 0.1 * shares.sum(axis=0)
        model.tails[..., side] = (np.nan_to_num(ranked).clip(0) * shares).sum(axis=0) / shares.sum(
            axis=0
        ).clip(1e-9)


def _choose_guides(model: Model, values: Floats, weights: Floats) -> None:
    """Each next guide is the one that best foretells the fonts in which the earlier ones miss."""
    chars = [form[0] for form in model.forms]
    roles = fitted.roles_of("".join(chars))
    for row, char in enumerate(chars):
        others = np.array(chars) != char
        own = roles.is_latin if roles.sets[row] < 0 else roles.has_vote & (roles.sets == roles.sets[row])
        pools = [roles.is_latin & others] * LATIN_GUIDES + [own & others] * OWN_GUIDES
        tried = np.flatnonzero(pools[0] | pools[-1])
        for quality in (quality for quality in QUALITIES if quality.alone[0]):
            for column in (column for column in quality.columns if np.isfinite(model.centres[row, column])):
                known = np.isfinite(values[:, row, column])
                apart = values[known, row, column, None] - values[known, :, column][:, tried]
                usual, shares = median(apart), weights[known] / weights[known].sum()
                misses = np.fmin(np.abs(apart - usual) / min(quality.alone), _WORST_MISS) ** 2
                is_free = np.isfinite(apart).mean(axis=0) > 0.3
                for slot, pool in enumerate(pools):
                    if slot in (0, LATIN_GUIDES):
                        least = np.full((known.sum(), 1), _WORST_MISS**2)
                    if (is_free & pool[tried]).any():
                        costs = shares @ (np.minimum(misses, least) + 0.3 * misses)
                        best = np.where(is_free & pool[tried], costs, np.inf).argmin()
                        model.guides[row, column, slot] = tried[best]
                        model.distances[row, column, slot] = usual[best]
                        least, is_free[best] = np.minimum(least, misses[:, best, None]), False
