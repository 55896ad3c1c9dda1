"""Fits the two regressions of `consistency.model` to the measures of released fonts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pytest_redfirst.glyphs.charsets import HOMOGLYPHS, script_of
from pytest_redfirst.glyphs.consistency import model as fitted
from pytest_redfirst.glyphs.consistency.measures import NAMES, Measures
from pytest_redfirst.glyphs.consistency.model import REFERENCES, Model, median
from pytest_redfirst.glyphs.geometry.outlines import Floats

_PEERS = 6
_FEWEST_FAMILIES = 4
_NOISE = np.array([0.002, *[0.008] * 5, 0.008, 0.02, *[0.001] * 6])
"""The least spread of each measure: about what rounding to whole units does."""
_REFERENCE_PRIOR, _STYLE_PENALTY, _PEER_PENALTY = 0.15, 4.0, 6.0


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
    peers = np.zeros((*shape, _PEERS), np.intp)
    model = Model(np.array(forms), centres, peers[..., 0].copy(), centres, centres.copy(), peers, peers * 0.0)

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
        errors[:, row, column] = np.nan
        errors[known, row, column] = y - x @ found
        model.spreads[row, column] = _spread(y - x @ found, column)

    chars = "".join(form[0] for form in forms)
    errors -= np.array([fitted.set_errors(chars, font, model.spreads) for font in errors])
    _fit_peers(model, errors, weights)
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


def _fit_peers(model: Model, errors: Floats, weights: Floats) -> None:
    """Each letter's peers are those of its script, or of the Latin, whose errors go most with its own."""
    chars = [form[0] for form in model.forms]
    may_help = np.array(
        [
            [
                peer != char
                and (
                    (peer.isascii() and peer.isalpha())
                    or (
                        peer in fitted.BASIC and script_of(peer) == script_of(char) and peer not in HOMOGLYPHS
                    )
                )
                for peer in chars
            ]
            for char in chars
        ]
    )
    for column in range(len(NAMES)):
        spreads = np.nan_to_num(model.spreads[:, column], nan=1)
        passed_on = fitted.clipped(errors[..., column], spreads) / spreads
        drawn = np.isfinite(errors[..., column]) * weights[:, None]
        products = (passed_on.T * weights) @ passed_on
        gains = products / np.sqrt(drawn.T @ passed_on**2 + 2 * _PEER_PENALTY)
        for row in np.flatnonzero(np.isfinite(model.centres[:, column])):
            peers = np.argsort(-gains[row] * may_help[row])[: _PEERS if _is_common(chars[row]) else 2]
            known = drawn[:, row] > 0
            x, y = passed_on[known][:, peers] * may_help[row, peers], errors[known, row, column]
            found = _robust_ridge(x, y, weights[known], np.full(len(peers), _PEER_PENALTY), column)
            model.peers[row, column, : len(peers)] = peers
            model.peer_weights[row, column, : len(peers)] = found / spreads[peers]
