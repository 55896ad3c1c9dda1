"""The content of a picture is its pixels as the checkers see them, and any geometry that it carries."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator

from ..images.reading import opened
from ..layout.captures import geometry_of
from .parts import Part, padding

_PNG = b"\x89PNG\r\n\x1a\n"
_METADATA = (b"tEXt", b"zTXt", b"iTXt", b"tIME", b"pHYs")

_hashes: dict[bytes, bytes] = {}
"""Of pixels, by the hash of the file. Every gate of a defect compares its candidate with the same files."""


def parts(data: bytes) -> Iterator[Part]:
    key = hashlib.sha256(data).digest()
    if key not in _hashes:
        _hashes[key] = pixel_hash(data)
    yield Part(_hashes[key])
    yield Part(geometry_of(data) or b"")


def pixel_hash(data: bytes) -> bytes:
    sha256 = hashlib.sha256()
    with opened(data) as document:
        for number in range(1, document.count + 1):
            page = document.page(number)
            sha256.update(f"{page.mode} {page.size}".encode())
            sha256.update(page.tobytes())
    return sha256.digest()


def saved_anew(data: bytes, like: bytes) -> list[bytes]:
    """Readers pass over bytes after the end of a picture, so nothing need be encoded again."""
    anew = data
    if data.startswith(_PNG) and like.startswith(_PNG):
        header, *rest = (chunk for chunk in _chunks(data) if chunk[4:8] not in _METADATA)
        theirs = (chunk for chunk in _chunks(like) if chunk[4:8] in _METADATA)
        anew = b"".join([_PNG, header, *theirs, *rest])
    return [anew + bytes(padding(len(anew), data, like))]


def _chunks(png: bytes) -> Iterator[bytes]:
    start = len(_PNG)
    while start + 12 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        yield png[start : (start := start + length + 12)]
        if kind == b"IEND":
            return
