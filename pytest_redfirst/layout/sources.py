"""Whatever a user hands to a checker becomes a `Source`: pages in the model, and a way to draw faults."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from typing import Any

from PIL import Image

from ..errors import CannotMeasure
from ..images import reading
from ..images.picture import picture
from ..images.reading.colour import on_backdrop
from ..images.reading.document import Document, decoding
from ..images.selection import Selection
from ..measurement import Finding
from .captures import capture_now, kind_of
from .model import Page
from .readers import stored, web

Drawing = Callable[[], Image.Image]


class Source:
    """A PDF or a capture."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @contextmanager
    def page(self, number: int, selection: Selection) -> Iterator[Page]:
        """Refuses a region that is not on the page."""
        document = self.document
        with self._read(number) as page:
            size = math.ceil(page.box.width * document.scale), math.ceil(page.box.height * document.scale)
            selection.view(document, number, size)
            yield page

    def drawing(self, findings: list[Finding]) -> Drawing | None:
        return partial(picture, self.document.data or b"", None, findings)

    def _read(self, number: int) -> AbstractContextManager[Page]:
        document = self.document
        if document.noun == "page":
            from .readers.pdf import opened_page

            return opened_page(document, number)  # type: ignore[arg-type]
        with decoding(document.name):
            return nullcontext(stored.load(document.data or b"", lambda: on_backdrop(document.page(1))))


class _OpenPage(Source):
    """A page in a browser. A screenshot takes longer than all else, so it waits until pixels are needed."""

    def __init__(self, target: Any) -> None:
        self._geometry = web.geometry(target)
        self._screenshot = _Screenshot(target, self._geometry)
        super().__init__(self._screenshot)

    def drawing(self, findings: list[Finding]) -> Drawing | None:
        try:
            # It is taken now, since the browser may be closed by the time that the picture is wanted.
            return partial(picture, self._screenshot.png(), None, findings)
        except CannotMeasure:
            return None

    def _read(self, number: int) -> AbstractContextManager[Page]:
        return nullcontext(stored.page_of(self._geometry, partial(self.document.page, 1)))


class _Screenshot(Document):
    """The picture of a page in a browser, taken on first use."""

    def __init__(self, target: Any, geometry: stored.Geometry) -> None:
        super().__init__("the page", 1, None)
        self.png = cache(partial(web.screenshot, target, geometry))

    def _decode(self, index: int) -> Image.Image:
        with reading.opened(self.png()) as document:
            return on_backdrop(document.page(1))

    def close(self) -> None:
        pass


@contextmanager
def opened(actual: Any) -> Iterator[Source]:
    kind = kind_of(actual)
    if kind == "sync":
        yield _OpenPage(actual)
    else:
        with reading.opened(capture_now(actual) if kind else actual, kind or "document") as document:
            yield Source(document)
