"""The content of a PDF is its text, links and tags, and its pages as they are drawn."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from ..images.reading import opened
from ..images.reading.document import decoder_lock
from .parts import Part, padding

_DEEPEST_TAG = 100


def parts(data: bytes) -> Iterator[Part]:
    with decoder_lock, pdfium.PdfDocument(data) as pdf:
        pages = [_described(pdf, index) for index in range(len(pdf))]
        bookmarks = [(each.level, each.get_title()) for each in pdf.get_toc()]
    yield Part(ascii((pages, bookmarks)).encode())
    with opened(data) as document:
        for number in range(1, document.count + 1):
            yield Part(document.page(number).tobytes())


def _described(pdf: pdfium.PdfDocument, index: int) -> object:
    with closing(pdf[index]) as page:
        tree = raw.FPDF_StructTree_GetForPage(page)
        count = raw.FPDF_StructTree_CountChildren(tree) if tree else 0
        tags = [_tag(raw.FPDF_StructTree_GetChildAtIndex(tree, each), 0) for each in range(count)]
        raw.FPDF_StructTree_Close(tree)
        return page.get_size(), page.get_textpage().get_text_range(), list(_links(pdf, page)), tags


def _links(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[object]:
    position, link, area = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        raw.FPDFLink_GetAnnotRect(link, area)
        action, target = raw.FPDFLink_GetAction(link), raw.FPDFLink_GetDest(pdf, link)
        yield (
            (area.left, area.top, area.right, area.bottom),
            _string(raw.FPDFAction_GetURIPath, pdf, action) if action else b"",
            raw.FPDFDest_GetDestPageIndex(pdf, target) if target else -1,
        )


def _tag(element: Any, depth: int) -> object:
    if not element or depth > _DEEPEST_TAG:
        return None
    getters = (
        raw.FPDF_StructElement_GetType,
        raw.FPDF_StructElement_GetAltText,
        raw.FPDF_StructElement_GetLang,
    )
    children = range(raw.FPDF_StructElement_CountChildren(element))
    return (
        [_string(getter, element) for getter in getters],
        [_tag(raw.FPDF_StructElement_GetChildAtIndex(element, each), depth + 1) for each in children],
    )


def _string(getter: Callable[..., int], *owners: object) -> bytes:
    """PDFium is asked once for the length of a string, and once to fill a buffer."""
    buffer = ctypes.create_string_buffer(getter(*owners, None, 0))
    getter(*owners, buffer, len(buffer))
    return buffer.raw


def saved_anew(data: bytes, like: bytes) -> list[bytes]:
    """An incremental update, which adds the metadata of `like` and a comment, and touches no page."""
    # A null byte is white space in a PDF. The strings of an encrypted file would have to be encrypted too.
    padded = data + bytes(padding(len(data), data, like))
    if not like or like.startswith(data) or b"/Encrypt" in data:
        return [padded]
    with decoder_lock, pdfium.PdfDocument(like) as pdf:
        metadata = pdf.get_metadata_dict(skip_empty=True)
    entries = "".join(f"/{key}<feff{value.encode('utf-16-be').hex()}>" for key, value in metadata.items())
    previous = int(re.findall(rb"startxref\s+(\d+)", data)[-1])
    root = re.findall(rb"/Root\s+(\d+\s+\d+\s+R)", data)[-1].decode()
    number = max(map(int, re.findall(rb"/Size\s+(\d+)", data)))

    def updated(spaces: int) -> bytes:
        start = data + b"\n%" + b" " * spaces + b"\n"
        info = f"{number} 0 obj\n<<{entries}>>\nendobj\n"
        table = f"xref\n0 1\n0000000000 65535 f \n{number} 1\n{len(start):010} 00000 n \n"
        trailer = f"trailer\n<</Size {number + 1}/Root {root}/Info {number} 0 R/Prev {previous}>>\n"
        return start + f"{info}{table}{trailer}startxref\n{len(start) + len(info):010}\n%%EOF\n".encode()

    return [
        updated(padding(len(updated(0)), data, like)),
        *[padded] * (len(updated(0)) > len(like) > len(data)),
    ]
