"""The public checkers. Each names its checks, and `judging.py` runs them."""

from __future__ import annotations

from functools import partial

from ..images.selection import Ignore, Pages, Region, Selection, number_between
from ..measurement import Measurement
from .checks import alignment, blank, clipping, legends, legibility, overlap, proportion, spills
from .checks.fault import Fault
from .judging import Check, Finder, run
from .model import Page


def _by_worst(
    noun: str, *finders: Finder, limit: float = 0, unit: str | None = None, needs_text: bool = True
) -> Check:
    """A check that is measured by its worst fault, in the page's own unit unless it has another."""

    def measure(faults: list[Fault], page: Page, _: object) -> Measurement:
        worst = max((fault.amount for fault in faults), default=0)
        return Measurement(noun, worst, limit, unit=page.unit if unit is None else unit)

    return Check(noun, finders, measure, needs_text)


_OVERLAP = _by_worst("overlap", overlap.find, legends.find)
_CLIPPED = _by_worst("overflow", clipping.find, spills.find)
_ALIGNED = _by_worst("misalignment", alignment.find, needs_text=False)
_STRETCHED = _by_worst("distortion", proportion.find, limit=proportion.TOLERANCE, unit="%", needs_text=False)
_BLANK = _by_worst("blank page", blank.find, unit="", needs_text=False)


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
    find, measure = partial(legibility.find, at_least=limit), partial(legibility.measure, at_least=limit)
    return Check("illegible item", [find], measure)
