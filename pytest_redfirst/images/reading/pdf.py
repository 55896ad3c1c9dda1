"""PDFs, rendered a page at a time by PDFium. Places on a page are given in points from its top left."""

from __future__ import annotations

import io
import math
import re
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image

from .document import Document, check_size, decoder_lock, decoding
from .streams import checked_object_streams

_USER_UNIT = re.compile(rb"/UserUnit\s*([\d.]+)(\s+0\s+R)?")


class Pdf(Document):
    """An open PDF, checked for damage at once. Each page is rendered at 144 dpi when it is asked for."""

    noun = "page"
    unit = "pt"
    scale = 2

    def __init__(self, name: str, data: bytes) -> None:
        if b"%%EOF" not in data.rstrip(b"\0")[-1024:]:
            raise EOFError("the PDF has no end mark")
        self.pdfium = _load(data)
        try:
            self.pdfium.init_forms()
            super().__init__(name, len(self.pdfium), data)
            is_encrypted = pdfium.raw.FPDF_GetSecurityHandlerRevision(self.pdfium) != -1
            may_have_units = is_encrypted or b"/UserUnit" in data
            if not is_encrypted:
                may_have_units |= any(b"/UserUnit" in objects for objects in checked_object_streams(data))
            self.user_units = [
                _user_unit(self.pdfium, index) if may_have_units else 1 for index in range(self.count)
            ]
            """For each page, the points in one of the units that PDFium gives."""
            for index in range(self.count):
                check_size(*self._pixels(index))
        except BaseException:
            self.close()
            raise

    def _decode(self, index: int) -> Image.Image:
        with closing(self.pdfium[index]) as page:
            bitmap = page.render(scale=self.scale * self.user_units[index], rev_byteorder=True)
            image: Image.Image = bitmap.to_pil().convert("RGB")
            bitmap.close()
            return image

    def text_boxes(self, number: int) -> list[tuple[int, int, int, int]]:
        boxes = []
        with decoding(self.name), closing(self.pdfium[number - 1]) as page:
            placing = pdfium.PdfPosConv(page, (0, 0, *self._pixels(number - 1), 0))
            text = page.get_textpage()
            for index in range(text.count_rects()):
                x0, y0, x1, y1 = text.get_rect(index)
                xs, ys = zip(placing.to_bitmap(x0, y0), placing.to_bitmap(x1, y1), strict=True)
                if xs[0] != xs[1] and ys[0] != ys[1]:
                    boxes.append((min(xs), min(ys), max(xs), max(ys)))
        return boxes

    def size(self, number: int) -> tuple[float, float]:
        """The width and height of a page in points."""
        width, height = self.pdfium.get_page_size(number - 1)
        return width * self.user_units[number - 1], height * self.user_units[number - 1]

    def _pixels(self, index: int) -> tuple[int, int]:
        width, height = self.size(index + 1)
        return math.ceil(width * self.scale), math.ceil(height * self.scale)

    def close(self) -> None:
        with decoder_lock:
            self.pdfium.close()


def _load(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ValueError("it is encrypted. Save a copy without a password") from None
        raise


def _user_unit(pdf: pdfium.PdfDocument, index: int) -> float:
    """PDFium neither applies `/UserUnit` nor tells it, but it writes the key out plainly in a copy."""
    copy = io.BytesIO()
    with pdfium.PdfDocument.new() as single:
        single.import_pages(pdf, [index])
        single.save(copy)
    found = _USER_UNIT.search(copy.getvalue())
    if found and found[2]:
        found = re.search(rb"\s%s 0 obj\s*([\d.]+)" % found[1], copy.getvalue())
    return (float(found[1]) if found else 0) or 1
