"""Reads a page of a PDF into the model, through PDFium."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ....images.reading.document import decoder_lock, decoding
from ....images.reading.pdf import Pdf
from ...geometry import Bounds
from ...model import Page
from .missing import read_missing
from .objects import read_objects
from .painter import PdfPainter
from .shapes import read_pictures, read_shapes
from .text import read_characters, read_runs


@contextmanager
def opened_page(document: Pdf, number: int) -> Iterator[Page]:
    """The page's painter and pixels work only inside the block, and no other thread may use PDFium there."""

    def neighbours() -> Iterator[Page]:
        for other in (number - 1, number + 1, number - 2, number + 2):
            if 1 <= other <= document.count:
                with opened_page(document, other) as neighbour:
                    yield neighbour

    with decoder_lock:
        with decoding(document.name):
            source = document.pdfium[number - 1]
        with closing(source):
            with decoding(document.name):
                size = document.size(number)
                box = Bounds(0, 0, *size)
                objects = read_objects(source, size)
                painter = PdfPainter(source, size, objects, f"page {number} of {document.name}")
                characters = read_characters(source, objects)
                runs = dict(read_runs(objects, characters, box))
                if source.get_cropbox() != source.get_mediabox():
                    # What lies outside a crop box, such as a printer's marks, was cut away on purpose.
                    runs = {run: rows for run, rows in runs.items() if run.box.within(box).area}
                shapes = read_shapes(objects)
                painter.rows.update([*runs.items(), *shapes.items()])
                page = Page(
                    box=box,
                    medium="pdf",
                    pixels=painter.pixels,
                    painter=painter,
                    neighbours=neighbours,
                    texts=list(runs),
                    shapes=list(shapes),
                    pictures=list(read_pictures(objects, box)),
                    missing=list(read_missing(objects, characters, painter)),
                )
            yield page
