"""Are the streams of a PDF whole? PDFium draws what it can of a damaged one, and says nothing.

The gaps would pass for a defect. Writers are careless about lengths and checksums, so a stream is refused
only if some of its content is lost.
"""

from __future__ import annotations

import base64
import re

from zlib_ng import zlib_ng

from .document import MAX_BYTES

_START = re.compile(rb">>\s*stream\r?\n")
_FILTERS = re.compile(rb"/Filter\s*(\[[^\]]*|/\w+|\d)")
_LENGTH = re.compile(rb"/Length\s+(\d+)\s*[/>]")
_FLUSH = b"\0\0\xff\xff"
"""What a writer leaves at the end if it flushes its compressor and never closes it."""


def checked_object_streams(data: bytes) -> list[bytes]:
    """Checks every stream. Returns the content of those that pack other objects, such as pages."""
    packed, end = [], 0
    while found := _START.search(data, end):
        header = data[max(end, data.rfind(b"obj", end, found.start())) : found.end()]
        content, end = _read(data, found.end(), header)
        if b"/ObjStm" in header:
            packed.append(content)
    return packed


def _read(data: bytes, start: int, header: bytes) -> tuple[bytes, int]:
    """The content of a stream, as far as checking it unpacks it, and the place at which it ends."""
    filters = re.findall(rb"\w+", named[1]) if (named := _FILTERS.search(header)) else []
    length = int(stated[1]) if (stated := _LENGTH.search(header)) else 0
    # The content may hold the keyword too, so a length that leads to it is trusted.
    is_exact = length and data[start + length : start + length + 12].lstrip().startswith(b"endstream")
    end = start + length if is_exact else data.find(b"endstream", start)
    if end < 0:
        raise EOFError("a stream has no end")
    content = data[start:end]
    if filters[:1] == [b"ASCII85Decode"]:
        text, mark, _ = b"".join(content.split()).partition(b"~>")
        if not mark:
            raise EOFError("a stream ends early")
        content, filters, length = base64.a85decode(text.removeprefix(b"<~")), filters[1:], 0
    if filters[:1] == [b"FlateDecode"]:
        return _inflated(content) if content.strip() else b"", end
    if filters[:1] == [b"DCTDecode"]:
        is_cut = content.rfind(b"\xff\xd9") < content.rfind(b"\xff\xda")
    else:
        is_cut = len(content) + 2 < length
    if is_cut:
        raise EOFError("a stream ends early")
    return content, end


def _inflated(content: bytes) -> bytes:
    """The header and the checksum are handled here, since zlib would insist on the checksum."""
    is_flushed = content.rstrip(b"\r\n").endswith(_FLUSH)
    inflater = zlib_ng.decompressobj(-15)
    unpacked = inflater.decompress(content[2:].rstrip(b"\r\n") if is_flushed else content[2:], MAX_BYTES)
    if len(unpacked) == MAX_BYTES:
        raise ValueError(f"a part of it unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
    if not (inflater.eof or is_flushed):
        raise EOFError("a stream ends early")
    checksum = inflater.unused_data[:4]
    if len(checksum) == 4 and checksum != zlib_ng.adler32(unpacked).to_bytes(4, "big"):
        raise EOFError("a stream has a wrong checksum")
    return unpacked
