"""Does the content keep clear of the edges of the page?

The background is what most of the page's outermost pixels belong to, followed inwards for as long as it
changes gently, as a gradient or a soft shadow does. All else is content.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import CannotMeasure
from ..measurement import Finding, Measurement, judge
from .background import NEIGHBOURS, apart, border, commonest, connected_components, signed, steps
from .picture import picture
from .places import clusters
from .reading import Source, opened
from .reading.colour import on_backdrop
from .selection import Ignore, Pages, Rect, Region, Selection, View, number_between

SIDES = ("top", "right", "bottom", "left")
_STEP = 8
"""Neighbouring pixels further apart than this, in any channel, lie on an outline."""
_CELL = 12
"""Content about this many pixels apart is one finding."""


def assert_margins(
    actual: Source,
    at_least: float | Sequence[float] = 4,
    *,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail if content comes closer than `at_least` to an edge of the page, or of `region`.

    Give one width, or four: top, right, bottom, left. A side with 0 is not checked.
    """
    __tracebackhide__ = True
    limits = _limits(at_least)
    selection = Selection(region, ignore, page)
    narrowest: dict[str, float] = {}
    faults: list[tuple[float, Finding]] = []
    with opened(actual) as document:
        for number in selection.numbers(document):
            image = document.page(number)
            view = selection.view(document, number, image.size)
            for side, gap, rect in _approaches(image, view, limits):
                narrowest[side] = min(narrowest.get(side, gap), gap)
                if gap < limits[side]:
                    faults.append((gap - limits[side], view.finding(_fault(side, gap, document.unit), rect)))
    if not narrowest:
        raise CannotMeasure(f"{document.name} is blank where it was checked: it has no margins to measure.")
    measured = [
        Measurement(f"{side} margin", narrowest[side], limit, "at_least", document.unit)
        for side, limit in limits.items()
        if side in narrowest
    ]
    findings = [finding for _, finding in sorted(faults, key=lambda fault: fault[0])]
    judge(
        f"{document.name}: " + ", ".join(str(margin) for margin in measured if not margin.holds),
        measured,
        findings,
        draw=partial(picture, actual, None, findings),
    )


def _limits(at_least: float | Sequence[float]) -> dict[str, float]:
    widths = list(at_least) if isinstance(at_least, Sequence) else [at_least] * 4
    if len(widths) != 4:
        raise CannotMeasure(f"at_least={at_least!r} is neither one width nor four: top, right, bottom, left.")
    limits = [number_between("at_least", width, 0, 10**6) for width in widths]
    if not any(limits):
        raise CannotMeasure(
            "assert_margins(at_least=0) could never fail. To forbid touching an edge, give 1."
        )
    return {side: limit for side, limit in zip(SIDES, limits, strict=True) if limit}


def _fault(side: str, gap: float, unit: str) -> str:
    if gap < 0:
        return f"text runs {-gap:g} {unit} past the {side} edge"
    return f"content is {gap:g} {unit} from the {side} edge" if gap else f"content runs off the {side} edge"


def _approaches(
    image: Image.Image, view: View, limits: dict[str, float]
) -> Iterator[tuple[str, float, Rect]]:
    """Side, distance and place: of everything in a margin or, if that is clear, of the content as a whole."""
    whole, scale = Rect(0, 0, *view.area.size), view.document.scale
    counted = view.counted()
    content = _content(image.crop(view.area), counted)
    everything = Rect.around(content)
    text = [*map(Rect._make, view.document.text_boxes(view.number))] if view.area.size == image.size else []
    for side, limit in limits.items():
        if not everything.empty:
            margin = _margin(whole, side, math.ceil(limit * scale))
            for rect in list(_pieces(content, margin)) or [everything]:
                yield side, _gap(rect, whole, side) / scale, rect
        # What lies wholly off a PDF's page leaves no trace in the picture of it.
        past = [rect for rect in text if _gap(rect, whole, side) < 0]
        if past := [rect for rect in past if counted[_nearest_inside(rect, whole).slices].any()]:
            lost = reduce(Rect.joined, past)
            yield side, _gap(lost, whole, side) / scale, _nearest_inside(lost, whole)


def _content(image: Image.Image, counted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    pixels = signed(on_backdrop(image))
    if image.mode == "RGBA":
        pixels[np.asarray(image.getchannel("A")) <= _STEP] = -255
    outlines = steps(pixels, counted, _STEP)
    outermost = border(pixels)[border(counted)] if border(counted).any() else pixels[counted]
    plain = ~apart(pixels, commonest(outermost), _STEP)
    # A rule across the page splits the background, so each patch of its colour at the border counts.
    patches = connected_components(~outlines)
    is_background = np.zeros(patches.max() + 1, bool)
    is_background[border(patches)[border(plain & counted) | ~border(counted).any()]] = True
    is_background[0] = False
    background = is_background[patches] | plain
    # An outline has a pixel on each side, and the outer one is still background.
    for here, beside in (*NEIGHBOURS, *(pair[::-1] for pair in NEIGHBOURS)):
        doubtful = outlines[here] & background[beside] & ~background[here]
        at = np.divmod(np.flatnonzero(doubtful), doubtful.shape[1])
        background[here][at] |= ~apart(pixels[here][at], pixels[beside][at], _STEP)
    return ~background & counted


def _margin(whole: Rect, side: str, width: int) -> Rect:
    return {
        "top": whole._replace(bottom=width),
        "right": whole._replace(left=whole.right - width),
        "bottom": whole._replace(top=whole.bottom - width),
        "left": whole._replace(right=width),
    }[side].within(whole)


def _gap(rect: Rect, whole: Rect, side: str) -> int:
    gaps = rect.top, whole.right - rect.right, whole.bottom - rect.bottom, rect.left
    return gaps[SIDES.index(side)]


def _pieces(content: NDArray[np.bool_], margin: Rect) -> Iterator[Rect]:
    inside = content[margin.slices]
    cells = np.asarray(Image.fromarray(inside).convert("L").reduce(_CELL)) > 0
    for group in clusters(cells, gap=1):
        coarse = group.times(_CELL)
        yield Rect.around(inside[coarse.slices]).moved(margin.left + coarse.left, margin.top + coarse.top)


def _nearest_inside(rect: Rect, whole: Rect) -> Rect:
    left, top = min(max(rect.left, 0), whole.right - 1), min(max(rect.top, 0), whole.bottom - 1)
    return Rect(left, top, max(rect.right, left + 1), max(rect.bottom, top + 1)).within(whole)
