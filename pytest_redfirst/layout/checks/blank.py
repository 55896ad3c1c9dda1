"""A page with nothing on it but its header and footer.

Text is a header or footer if it is near the top or bottom, and is a page number or stands on a page nearby
too. A page with no other text is then compared with those pages, so that a template's logo or band does not
pass for content.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ..geometry import Bounds
from ..model import Page, Text
from .fault import Fault

_BAND = 0.15
"""The share of the height, at the top and at the bottom, in which a header or footer lies."""
_PAGE_NUMBER = re.compile(r"\W*(page|slide|p\.?)?\W*(\d+|[ivxlc]+)(\W*(of)?\W*\d+)?\W*", re.IGNORECASE)
_SAMPLES = 400


def find(page: Page) -> Iterator[Fault]:
    if _has_body_text(page):
        return
    texts = [text for text in page.texts if text.shown.area]
    own = [text for text in texts if not _is_running(text, page)]
    marks = _edges(page, [*page.margins, *(text.shown for text in texts)])
    for other in page.neighbours():
        own = [text for text in own if not any(_repeats(text, each, other) for each in other.texts)]
        if marks.any() and other.box == page.box and _has_body_text(other):
            template = Image.fromarray(_edges(other, [])).convert("L").filter(ImageFilter.MaxFilter(3))
            marks &= np.asarray(template) == 0
    if not own and marks.sum() < 8:
        message = "the page has only a header or footer" if texts else "the page is blank"
        yield Fault(message, page.box, 1, ("blank",))


def _has_body_text(page: Page) -> bool:
    return any(
        text.shown.area and not (_is_in_band(text, page) or _is_watermark(text) or _is_marked(text, page))
        for text in page.texts
    )


def _is_in_band(text: Text, page: Page) -> bool:
    return page.medium == "pdf" and not _BAND < text.box.middle(1) / page.box.height < 1 - _BAND


def _is_marked(text: Text, page: Page) -> bool:
    return any(margin.grown(1).holds(text.shown) for margin in page.margins)


def _is_watermark(text: Text) -> bool:
    return text.size >= 36 and (text.opacity <= 0.3 or bool(text.corners))


def _is_running(text: Text, page: Page) -> bool:
    """What is known to be no content without a look at other pages."""
    is_footer = text.box.top > 0.9 * page.box.height and text.size <= 10
    return (
        is_footer or _is_watermark(text) or _is_marked(text, page) or bool(_PAGE_NUMBER.fullmatch(text.text))
    )


def _repeats(text: Text, other: Text, page: Page) -> bool:
    is_level = abs(text.baseline - other.baseline) < 2
    return is_level and re.sub(r"[\d\s]", "", text.text) == re.sub(r"[\d\s]", "", other.text)


def _edges(page: Page, left_out: list[Bounds]) -> NDArray[np.bool_]:
    scale = min(1, _SAMPLES / max(page.box.width, page.box.height))
    pixels = page.pixels(page.box, scale)
    steps = np.maximum(abs(np.diff(pixels, axis=0))[:, 1:], abs(np.diff(pixels, axis=1))[1:])
    edges: NDArray[np.bool_] = steps.max(axis=2) > 6
    for box in [*left_out, *(_bands(page) if page.medium == "pdf" else ())]:
        left, top, right, bottom = (max(0, round(side * scale)) for side in box.grown(3 / scale))
        edges[top:bottom, left:right] = False
    # A page's size is seldom a whole number of pixels, so its background may end just short of the last.
    edges[-1:], edges[:, -1:] = False, False
    return edges


def _bands(page: Page) -> tuple[Bounds, Bounds]:
    height = 0.08 * page.box.height
    return page.box._replace(bottom=height), page.box._replace(top=page.box.bottom - height)
