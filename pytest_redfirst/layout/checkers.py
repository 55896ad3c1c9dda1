"""The public checkers. Each names its checks, and `judging.py` runs them."""

from __future__ import annotations

from functools import partial

from ..images.selection import Ignore, Pages, Region, Selection, number_between
from .checks import alignment, blank, clipping, legends, legibility, overlap, proportion, spills
from .judging import Check, run

_OVERLAP = Check("overlap", (overlap.find, legends.find))
_CLIPPED = Check("overflow", (clipping.find, spills.find))
_ALIGNED = Check("misalignment", (alignment.find,), needs_text=False)
_STRETCHED = Check("stretched picture", (proportion.find,), needs_text=False)
_BLANK = Check("blank page", (blank.find,), needs_text=False)


def assert_sound(
    actual: object,
    *,
    at_least: float | None = None,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail if any other layout checker would. `at_least` is that of `assert_legible`."""
    __tracebackhide__ = True
    checks = [_OVERLAP, _CLIPPED, _legible(at_least), _ALIGNED, _STRETCHED, _BLANK]
    run(checks, actual, Selection(region, ignore, page))


def assert_no_overlap(
    actual: object, *, region: Region | None = None, ignore: Ignore = None, page: Pages = None
) -> None:
    """Fail if text lies on text or under something else, or a chart's legend covers its data."""
    __tracebackhide__ = True
    run([_OVERLAP], actual, Selection(region, ignore, page))


def assert_not_clipped(
    actual: object, *, region: Region | None = None, ignore: Ignore = None, page: Pages = None
) -> None:
    """Fail if text is cut off or spills out of its box or page, or a web page scrolls sideways."""
    __tracebackhide__ = True
    run([_CLIPPED], actual, Selection(region, ignore, page))


def assert_legible(
    actual: object,
    at_least: float | None = None,
    *,
    region: Region | None = None,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail if text is smaller than `at_least`, a glyph is missing, or a picture did not load.

    The size is in points on a PDF or figure, where the default is 5, and in pixels on the web, where it is 8.
    """
    __tracebackhide__ = True
    run([_legible(at_least)], actual, Selection(region, ignore, page))


def assert_aligned(
    actual: object, *, region: Region | None = None, ignore: Ignore = None, page: Pages = None
) -> None:
    """Fail if one of several like things is slightly off the edge or spacing that the others share."""
    __tracebackhide__ = True
    run([_ALIGNED], actual, Selection(region, ignore, page))


def assert_not_stretched(
    actual: object, *, region: Region | None = None, ignore: Ignore = None, page: Pages = None
) -> None:
    """Fail if a picture is out of proportion."""
    __tracebackhide__ = True
    run([_STRETCHED], actual, Selection(region, ignore, page))


def assert_no_blank_pages(
    actual: object, *, region: Region | None = None, ignore: Ignore = None, page: Pages = None
) -> None:
    """Fail if a page has nothing on it but its header and footer."""
    __tracebackhide__ = True
    run([_BLANK], actual, Selection(region, ignore, page))


def _legible(at_least: float | None) -> Check:
    limit = None if at_least is None else number_between("at_least", at_least, 0.1, 1000)
    return Check(
        "illegible item",
        (partial(legibility.find, at_least=limit),),
        margin=partial(legibility.smallest, at_least=limit),
    )
