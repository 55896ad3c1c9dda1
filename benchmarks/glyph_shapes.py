"""Fits the prototypes of `consistency.identity` to the rasters of released fonts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pytest_redfirst.glyphs.consistency.identity import LEAST_LIMIT, Shapes
from pytest_redfirst.glyphs.consistency.model import BASIC, set_of
from pytest_redfirst.glyphs.geometry.outlines import Floats, Ints

from .glyph_regressions import Example, family_weights

_DIMENSIONS = 36
_PROTOTYPES, _RARE_PROTOTYPES = 8, 3
_SHRINKAGE = 0.2
_ALIKE, _ODD_FAMILIES = 1.3, 1
_MARGIN, _LEAST_FOR_FREE_FORMS = 0.1, 0.68


def fit(examples: Sequence[Example], chars: str) -> Shapes:
    """Linear discriminant analysis, in which each cluster of a letter's rasters is a class."""
    drawn: dict[str, list[tuple[Floats, float, str]]] = {char: [] for char in chars}
    for example, weight in zip(examples, family_weights(examples), strict=True):
        for char, raster in zip(example.measures.chars, example.rasters, strict=True):
            drawn.get(char, []).append((raster.ravel().astype(float), weight, example.family))
    letters = [tuple(map(np.array, zip(*each, strict=True))) for each in drawn.values()]
    projection = np.eye(letters[0][0].shape[1])
    for _ in range(2):
        means, owners, within = [], [], 1e-9 * np.eye(len(projection))
        for owner, (rasters, weights, families) in enumerate(letters):
            is_common = chars[owner] in BASIC or chars[owner].isascii()
            labels = _clusters(rasters @ projection, weights, _PROTOTYPES if is_common else _RARE_PROTOTYPES)
            for label in np.unique(labels):
                # A form that one family alone has may be that family's mistake.
                if (
                    len(set(families[members := labels == label])) > 1
                    or label == np.bincount(labels).argmax()
                ):
                    means.append(np.average(rasters[members], 0, weights[members]))
                    owners.append(owner)
                    rest = rasters[members] - means[-1]
                    within += (rest.T * weights[members]) @ rest * is_common
        variances, axes = np.linalg.eigh(within / np.trace(within))
        whitening = axes / np.sqrt(variances + _SHRINKAGE * variances.mean())
        centred = (np.array(means) - np.mean(means, axis=0)) @ whitening
        projection = whitening @ np.linalg.svd(centred, full_matrices=False)[2][:_DIMENSIONS].T
    prototypes = np.array(means) @ projection
    nearest, alike = [], np.eye(len(chars), dtype=np.intp)
    for owner, (rasters, _, families) in enumerate(letters):
        points = rasters @ projection
        squares = (points**2).sum(axis=1)[:, None] + (prototypes**2).sum(axis=1) - 2 * points @ prototypes.T
        by_letter = np.minimum.reduceat(squares, np.searchsorted(owners, range(len(chars))), axis=1)
        nearest.append(by_letter[:, owner])
        passes_for = by_letter < _ALIKE * by_letter[:, owner, None]
        alike[owner] |= (
            sum(passes_for[families == family].any(axis=0) for family in set(families)) > _ODD_FAMILIES
        )
    scale, limits = max(np.median(np.concatenate(nearest)), 1e-6) ** -0.5, np.full(len(chars), LEAST_LIMIT)
    return Shapes(
        np.array(list(chars)), projection * scale, prototypes * scale, np.array(owners), alike, limits
    )


def _clusters(points: Floats, weights: Floats, count: int) -> Ints:
    """k-means, begun from points that lie far apart, so that a rare form gets a cluster of its own."""
    chance = np.random.default_rng(0)
    centres = [np.average(points, 0, weights)]
    nearest = ((points - centres[0]) ** 2).sum(axis=1)
    for _ in range(count - 1):
        odds = weights * nearest**2 + 1e-12
        tried = points[chance.choice(len(points), 6, p=odds / odds.sum())]
        options = np.minimum(nearest, ((points - tried[:, None]) ** 2).sum(axis=2))
        best = (options @ weights).argmin()
        centres, nearest = [*centres, tried[best]], options[best]
    for _ in range(8):
        found = np.array(centres)
        labels: Ints = ((found**2).sum(axis=1) - 2 * points @ found.T).argmin(axis=1)
        centres = [np.average(points[labels == k], 0, weights[labels == k]) for k in np.unique(labels)]
    return labels


def limits(chars: str, examples: Sequence[Example], doubts: Sequence[dict[str, float]]) -> Floats:
    """A little above the doubt that a letter raised in all families but one, each left out of the fit."""
    worst: dict[str, dict[str, float]] = {char: {} for char in chars}
    for example, found in zip(examples, doubts, strict=True):
        for char, doubt in found.items():
            worst[char][example.family] = max(doubt, worst[char].get(example.family, 0))
    seconds = np.array([sorted([0, 0, *families.values()])[-2] for families in worst.values()])
    is_plain = np.array(
        [char in BASIC and set_of(char) not in ("Greek lower case", "figures") for char in chars]
    )
    return (seconds + _MARGIN).clip(np.where(is_plain, LEAST_LIMIT, _LEAST_FOR_FREE_FORMS), 0.9)
