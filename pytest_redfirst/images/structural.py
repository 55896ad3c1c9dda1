"""Structural similarity (SSIM), by scikit-image.

SSIM is a mean over 7x7 windows, and a window in which nothing differs scores exactly 1. So only the parts
that differ are handed to scikit-image, and the mean is the same as for the whole picture.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PIL import Image, ImageChops

from ..errors import CannotMeasure
from ..measurement import Finding, Measurement, judge
from .pairs import Comparison, Pair, comparing
from .picture import picture
from .places import clusters
from .reading import Source
from .selection import Ignore, Pages, Rect, Region, Selection, number_between

_RADIUS = 3
_BAND = 128
_TILE = 16


@dataclass
class _Score:
    """The SSIM of one page, and the places that lower it."""

    value: float = 1.0
    losses: list[tuple[float, Rect]] = field(default_factory=list)
    """How much of the score each differing place takes away."""


def ssim(
    actual: Source,
    reference: Source,
    *,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> float:
    """The score that scikit-image gives on RGB at its defaults; of several pages, the lowest."""
    with comparing(actual, reference, Selection(region, ignore, page)) as comparison:
        values = [_score(pair, bool(comparison.mismatches)).value for pair in comparison.pairs()]
    if comparison.mismatches:
        raise CannotMeasure(f"{_names(comparison)} has no SSIM: {comparison.mismatches[0].message}.")
    return min(values)


def assert_ssim(
    actual: Source,
    reference: Source,
    at_least: float = 0.99,
    *,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail if the SSIM of a page is below `at_least`, or if sizes or page counts differ."""
    __tracebackhide__ = True
    if number_between("at_least", at_least, -1, 1) == -1:
        raise CannotMeasure("assert_ssim(at_least=-1) could never fail.")
    lowest = 1.0
    faults: list[tuple[float, Finding]] = []
    with comparing(actual, reference, Selection(region, ignore, page)) as comparison:
        for pair in comparison.pairs():
            score = _score(pair, bool(comparison.mismatches))
            lowest = min(lowest, score.value)
            if score.value < at_least:
                faults += [
                    (loss, pair.finding(f"lowers SSIM by {loss:.2g}", at)) for loss, at in score.losses
                ]
    findings = comparison.mismatches + [finding for _, finding in sorted(faults, key=lambda fault: -fault[0])]
    measured = Measurement("SSIM", -1.0 if comparison.mismatches else lowest, float(at_least), "at_least")
    judge(
        f"{_names(comparison)}: {measured}",
        [measured],
        findings,
        draw=partial(picture, actual, comparison.reference_source, findings),
    )


def _names(comparison: Comparison) -> str:
    return f"{comparison.actual.name} against {comparison.reference.name}"


def _score(pair: Pair, is_resized: bool) -> _Score:
    counted = pair.view.counted()[: pair.actual.height, : pair.actual.width]
    windows = np.count_nonzero(counted[_RADIUS:-_RADIUS, _RADIUS:-_RADIUS])
    if not windows:
        if is_resized:
            return _Score()
        raise CannotMeasure(
            f"SSIM needs at least 7x7 pixels, and less is selected of {pair.view.document.name}."
        )
    scores = []
    for actual, reference in map(pair.on, pair.backdrops):
        lost = np.zeros((-(-actual.height // _TILE), -(-actual.width // _TILE)))
        for part in _differing_parts(actual, reference) if pair.rows else ():
            loss = _loss(actual, reference, part) * counted[part.slices] / windows
            rows, columns = np.ogrid[part.slices]
            tiles = rows // _TILE * lost.shape[1] + columns // _TILE
            lost += np.bincount(tiles.ravel(), loss.ravel(), lost.size).reshape(lost.shape)
        whole = Rect(0, 0, *actual.size)
        losses = [
            (float(lost[tiles.slices].sum()), tiles.times(_TILE).within(whole))
            for tiles in clusters(lost > lost.max() / 20, gap=1)
        ]
        scores.append(_Score(1 - float(lost.sum()), losses))
    return min(scores, key=lambda score: score.value)


def _differing_parts(actual: Image.Image, reference: Image.Image) -> Iterator[Rect]:
    """Boxes that do not overlap, and hold the centre of every window that has a differing pixel."""
    centres = Rect(0, 0, *actual.size).grown(-_RADIUS)
    for top in range(centres.top, centres.bottom, _BAND):
        band = Rect(centres.left, top, centres.right, top + _BAND).within(centres)
        seen = band.grown(_RADIUS)
        difference = ImageChops.difference(actual.crop(seen), reference.crop(seen))
        if box := difference.getbbox():
            for run in clusters(np.array([difference.getprojection()[0]], bool), gap=8 * _RADIUS):
                yield (
                    Rect(run.left, seen.top + box[1], run.right, seen.top + box[3])
                    .grown(_RADIUS)
                    .within(band)
                )


def _loss(actual: Image.Image, reference: Image.Image, part: Rect) -> np.typing.NDArray[np.float64]:
    from skimage.metrics import structural_similarity

    first, second = (np.asarray(image.crop(part.grown(_RADIUS))) for image in (actual, reference))
    with warnings.catch_warnings():
        # From 0.27 it announces its move to skimage2, and many suites turn warnings into errors.
        warnings.filterwarnings("ignore", ".*structural_similarity` is deprecated")
        _, scores = structural_similarity(first, second, channel_axis=2, full=True)  # type: ignore[no-untyped-call]
    return np.asarray(1 - scores[_RADIUS:-_RADIUS, _RADIUS:-_RADIUS].mean(axis=2))
