"""Is a logo or an icon there?

The places that fit it best are found by least squares, through Fourier transforms. Each is then judged as
`assert_similar` would judge it, so a logo that is recoloured or cut short is not there.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import CannotMeasure
from ..measurement import Finding, Measurement, judge
from .background import largest_channel
from .picture import picture
from .reading import Source, opened
from .reading.colour import backdrops, on_backdrop
from .reading.document import Document
from .search import best_fits, dilated
from .selection import Ignore, Pages, Rect, Region, Selection, View, number_between
from .similar import MISMATCH, difference_by_cell

_SCALING_ALLOWANCE = 1.5
_STANDS_OUT = 16
"""A part with transparency must differ from its background by this much to be seen on it."""


def assert_contains(
    actual: Source,
    part: Source,
    *,
    tolerance: float = 1.0,
    width: float | None = None,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail unless `part` is on one of the pages, at its own size or scaled to `width`."""
    __tracebackhide__ = True
    tolerance = number_between("tolerance", tolerance, 0, MISMATCH - 1)
    selection = Selection(region, ignore, page)
    with opened(part, "part") as sought:
        logo = sought.page(1)
    if logo.mode == "RGBA" and not logo.getbbox():
        raise CannotMeasure(f"{sought.name} is wholly transparent, so there is nothing to look for.")
    misses: list[tuple[float, Finding]] = []
    with opened(actual) as document:
        sizes = _sizes(logo, sought, document, width)
        for number in selection.numbers(document):
            image = document.page(number)
            view = selection.view(document, number, image.size)
            misses.append(_closest(image.crop(view.area), view, logo, sizes, tolerance, region is not None))
            if misses[-1][0] <= tolerance:
                break
    misses.sort(key=lambda miss: miss[0])
    measured = Measurement("difference from the part", misses[0][0], tolerance)
    path = os.fsdecode(part) if isinstance(part, str | os.PathLike) else ""
    findings = [] if measured.holds else [replace(finding, part=path) for _, finding in misses]
    judge(
        f"{document.name} does not contain {sought.name}: {measured}",
        [measured],
        findings,
        draw=partial(picture, actual, None, findings, logo),
    )


def _sizes(
    logo: Image.Image, sought: Document, document: Document, width: float | None
) -> list[tuple[int, int]]:
    if width is not None:
        factors = [number_between("width", width, 1, 10**5) * document.scale / logo.width]
    elif document.scale == sought.scale:
        factors = [1]
    else:
        # Programs that write PDFs take a pixel for a point, or, as browsers do, for three quarters of one.
        factors = [1, document.scale / sought.scale, 0.75 * document.scale / sought.scale]
    return [(max(1, round(logo.width * factor)), max(1, round(logo.height * factor))) for factor in factors]


def _closest(
    image: Image.Image,
    view: View,
    logo: Image.Image,
    sizes: list[tuple[int, int]],
    tolerance: float,
    is_region: bool,
) -> tuple[float, Finding]:
    closest, nearest = MISMATCH, None
    for difference, place in _attempts(image, view, logo, sizes):
        if difference < closest:
            closest, nearest = difference, place
        if closest <= min(tolerance, 1):
            break
    what = f"not found; the closest is {view.finding('', nearest).box}" if nearest else "not found"
    if is_region:
        return closest, view.finding(what, Rect(0, 0, *image.size))
    # The part could belong anywhere, so a box round the whole page would say nothing.
    return closest, view.page_finding(what)


def _attempts(
    image: Image.Image, view: View, logo: Image.Image, sizes: list[tuple[int, int]]
) -> Iterator[tuple[float, Rect]]:
    for size in sizes:
        if size[0] > image.width or size[1] > image.height:
            continue
        scaled = logo.resize(size, Image.Resampling.BILINEAR)
        for colour in backdrops(image):
            opaque = on_backdrop(image, colour)
            for place in best_fits(opaque, scaled, view.ignored):
                found = opaque.crop(place)
                if expected := _as_it_would_look(scaled, found):
                    yield _difference(found, expected, logo.size), place


def _difference(found: Image.Image, expected: Image.Image, own_size: tuple[int, int]) -> float:
    """No two programs scale a picture alike, so a scaled one is judged small and less strictly."""
    size = min(found.size, own_size)
    new, old = (each.resize(size, Image.Resampling.BILINEAR) for each in (found, expected))
    difference = float(difference_by_cell(new, old, [(0, size[1])]).max())
    return difference if found.size == own_size else difference / _SCALING_ALLOWANCE


def _as_it_would_look(logo: Image.Image, found: Image.Image) -> Image.Image | None:
    """The logo over the background of this place; None if it would not be seen there."""
    if logo.mode == "RGB":
        return logo
    colours, alpha = np.asarray(logo, np.int16)[..., :3], np.asarray(logo)[..., 3]
    pixels = np.asarray(found, np.int16)
    around = dilated(alpha) & (alpha == 0)
    background = np.median(pixels[around if around.any() else alpha == alpha.min()], axis=0).astype(np.int16)
    if (largest_channel(colours - background) * (alpha / 255)).max() < _STANDS_OUT:
        return None
    # Anything may show through, except more of the logo's own colour: a solid patch would hold any shape.
    ink = np.median(colours[alpha >= alpha.max() / 2], axis=0).astype(np.int16)
    filled: NDArray[np.bool_] = around & (
        2 * largest_channel(pixels - ink) < largest_channel(pixels - background)
    )
    pixels[(alpha > 0) | filled] = background
    expected = Image.fromarray(pixels.astype(np.uint8))
    expected.paste(logo, mask=logo)
    return expected
