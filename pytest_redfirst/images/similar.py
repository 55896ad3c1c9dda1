"""Would a person see a difference?"""

from __future__ import annotations

from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from ..measurement import Finding, Measurement, judge
from .explain import explain
from .pairs import Pair, comparing
from .perception import Rows, visibility
from .perception.grid import CELL, Grid
from .picture import picture
from .places import clusters
from .reading import Source
from .selection import Ignore, Pages, Rect, Region, Selection, number_between

FAINTEST = 1 / 128
"""The difference of pictures in which any pixel differs at all."""
MISMATCH = 100.0
"""The difference of pictures of other sizes or page counts: past any tolerance."""
_SLIGHT_MISMATCH = 0.5
"""The difference of pictures of which one has a line or two more of background at an edge."""
_STRIP = 64
_EXPLAINED = 8
"""On each page, only this many of the worst places are worth the time to say what happened there."""


def assert_similar(
    actual: Source,
    reference: Source,
    *,
    tolerance: float = 1.0,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail where a person would see a difference; let rendering noise pass.

    The difference is that of the worst place, on a scale where 1 is just visible. `tolerance=0` compares
    pixel for pixel.
    """
    __tracebackhide__ = True
    tolerance = number_between("tolerance", tolerance, 0, MISMATCH - 1)
    worst = 0.0
    faults: list[tuple[float, Finding]] = []
    with comparing(actual, reference, Selection(region, ignore, page)) as comparison:
        for pair in comparison.pairs():
            if pair.rows:
                difference, found = _compare(pair, tolerance)
                worst = max(worst, difference)
                faults += found
    findings = []
    for mismatch in comparison.mismatches:
        difference = _SLIGHT_MISMATCH if mismatch in comparison.slight_mismatches else MISMATCH
        worst = max(worst, difference)
        if difference > tolerance:
            findings.append(mismatch)
    findings += [finding for _, finding in sorted(faults, key=lambda fault: -fault[0])]
    measured = Measurement("visible difference", worst, tolerance)
    judge(
        f"{comparison.actual.name} differs from {comparison.reference.name}: {measured}",
        [measured],
        findings,
        draw=partial(picture, actual, comparison.reference_source, findings),
    )


def _compare(pair: Pair, tolerance: float) -> tuple[float, list[tuple[float, Finding]]]:
    pictures = [pair.on(each) for each in pair.backdrops[: 1 if pair.is_equally_transparent else None]]
    seen = [difference_by_cell(*each, pair.rows, tolerance) for each in pictures]
    scores = reduce(np.maximum, seen)
    worst = float(scores.max())
    if worst <= tolerance:
        return worst, []
    actual, reference = pictures[int(np.argmax([each.max() for each in seen]))]
    places = clusters(scores > np.float64(tolerance / 2), gap=3)
    faults: list[tuple[float, Finding]] = []
    for value, cells in sorted(
        ((float(scores[cells.slices].max()), cells) for cells in places), reverse=True
    ):
        if value <= tolerance:
            break
        place = _narrowed(actual, reference, cells.times(CELL))
        what = "changed"
        if len(faults) < _EXPLAINED:
            what = explain(actual, reference, place, pair.view.document, is_visible=value > 1)
        faults.append((value, pair.finding(f"{what} (difference {value:.3g})", place)))
    return worst, faults


def difference_by_cell(actual: Image.Image, reference: Image.Image, rows: Rows, tolerance: float = 1) -> Grid:
    scores = visibility(actual, reference, rows)
    if tolerance < FAINTEST or scores.max() < FAINTEST:
        for top, bottom in rows:
            for first in range(top // CELL, -(-bottom // CELL), _STRIP):
                strip = (0, first * CELL, actual.width, min(actual.height, (first + _STRIP) * CELL))
                here = scores[first : first + _STRIP]
                here[_unequal(actual.crop(strip), reference.crop(strip)) & (here < FAINTEST)] = FAINTEST
    return np.minimum(scores, MISMATCH - 1, out=scores)


def _unequal(actual: Image.Image, reference: Image.Image) -> NDArray[np.bool_]:
    marked = ImageChops.difference(actual, reference).point([0, *[255] * 255] * 3).convert("L")
    return np.asarray(marked.reduce(CELL)) > 0


def _narrowed(actual: Image.Image, reference: Image.Image, place: Rect) -> Rect:
    """Cells are coarse: this is the box of the pixels that differ in and beside them."""
    place = place.grown(CELL // 2).within(Rect(0, 0, *actual.size))
    box = ImageChops.difference(actual.crop(place), reference.crop(place)).getbbox()
    return Rect(*box).moved(place.left, place.top) if box else place
