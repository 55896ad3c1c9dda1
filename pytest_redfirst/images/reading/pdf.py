"""PDFs, rendered a page at a time by PDFium. Places on a page are given in points from its top left."""

from __future__ import annotations

import math
import re
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image
from zlib_ng import zlib_ng

from .document import MAX_BYTES, Document, check_size, decoder_lock, decoding

_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode(?:(?!endobj).){0,2000}?>>\s*stream\r?\n", re.DOTALL)


class Pdf(Document):
    """An open PDF, checked for damage at once. Each page is rendered at 144 dpi when it is asked for."""

    noun = "page"
    unit = "pt"
    scale = 2

    def __init__(self, name: str, data: bytes) -> None:
        if b"%%EOF" not in data.rstrip(b"\0")[-1024:]:
            raise EOFError("the PDF has no end mark")
        self._pdf = _load(data)
        try:
            self._pdf.init_forms()
            super().__init__(name, len(self._pdf), data)
            for index in range(self.count):
                check_size(*self._pixels(index))
            if pdfium.raw.FPDF_GetSecurityHandlerRevision(self._pdf) == -1:
                _check_streams(data)
        except BaseException:
            self.close()
            raise

    def _decode(self, index: int) -> Image.Image:
        with closing(self._pdf[index]) as page:
            bitmap = page.render(scale=self.scale, rev_byteorder=True)
            image: Image.Image = bitmap.to_pil().convert("RGB")
            bitmap.close()
            return image

    def text_boxes(self, number: int) -> list[tuple[int, int, int, int]]:
        boxes = []
        with decoding(self.name), closing(self._pdf[number - 1]) as page:
            placing = pdfium.PdfPosConv(page, (0, 0, *self._pixels(number - 1), 0))
            text = page.get_textpage()
            for index in range(text.count_rects()):
                x0, y0, x1, y1 = text.get_rect(index)
                xs, ys = zip(placing.to_bitmap(x0, y0), placing.to_bitmap(x1, y1), strict=True)
                if xs[0] != xs[1] and ys[0] != ys[1]:
                    boxes.append((min(xs), min(ys), max(xs), max(ys)))
        return boxes

    def _pixels(self, index: int) -> tuple[int, int]:
        width, height = self._pdf.get_page_size(index)
        return math.ceil(width * self.scale), math.ceil(height * self.scale)

    def close(self) -> None:
        with decoder_lock:
            self._pdf.close()


def _load(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ValueError("it is encrypted. Save a copy without a password") from None
        raise


def _check_streams(data: bytes) -> None:
    """PDFium draws what it can of a damaged stream and says nothing; the gaps would pass for a defect."""
    for found in _DEFLATED.finditer(data):
        stream = data[found.end() : data.find(b"endstream", found.end())].strip(b"\r\n")
        inflater, size = zlib_ng.decompressobj(), 0
        for start in range(0, len(stream), 2**14):
            size += len(inflater.decompress(stream[start : start + 2**14]))
            if size > MAX_BYTES:
                raise ValueError(f"a part of it unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
