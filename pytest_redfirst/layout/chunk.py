"""The chunk of a PNG that carries a capture's geometry: JSON, deflated. Needs only the standard library.

The chunk is private and not a text chunk, because Pillow refuses a PNG whose text inflates past a megabyte.
Its name marks it as unsafe to copy, so an editor that changes the pixels drops it.
"""

from __future__ import annotations

import json
import struct
import zlib

KIND = b"reDF"
MAX_BYTES = 32 * 10**6
"""Of the JSON, before it is deflated."""

_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def geometry_of(png: bytes) -> bytes | None:
    """The geometry as JSON with sorted keys and no spaces. None if there is none that can be read."""
    try:
        geometry = read(png)
        return None if geometry is None else canonical(json.loads(geometry))
    except (ValueError, RecursionError):
        return None


def canonical(geometry: object) -> bytes:
    return json.dumps(geometry, sort_keys=True, separators=(",", ":")).encode()


def with_geometry(png: bytes, geometry: bytes) -> bytes:
    """The PNG with this geometry in place of any that it had."""
    if len(geometry) > MAX_BYTES:
        raise ValueError(f"its geometry is larger than the limit of {MAX_BYTES // 10**6} MB")
    place = _find(png, KIND)
    if place is None:
        start = (_find(png, b"IEND") or slice(len(png), None)).start
        place = slice(start, start)
    body = KIND + zlib.compress(geometry)
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return png[: place.start] + chunk + png[place.stop :]


def read(png: bytes) -> bytes | None:
    """The JSON as it is stored, or None if the file has none. Raises `ValueError` if it is damaged."""
    place = _find(png, KIND)
    if place is None:
        return None
    body, checksum = png[place][4:-4], png[place][-4:]
    inflater = zlib.decompressobj()
    try:
        geometry = inflater.decompress(body[4:], MAX_BYTES + 1)
    except zlib.error:
        geometry = b""
    if len(geometry) > MAX_BYTES:
        raise ValueError(f"its geometry is larger than the limit of {MAX_BYTES // 10**6} MB")
    if not inflater.eof or checksum != struct.pack(">I", zlib.crc32(body)):
        raise ValueError("its geometry is damaged")
    return geometry


def size_of(png: bytes) -> tuple[int, int]:
    width, height = struct.unpack_from(">II", png, 16)
    return width, height


def _find(png: bytes, wanted: bytes) -> slice | None:
    """Where the first such chunk lies, from its length to its checksum."""
    start = len(_SIGNATURE)
    while png.startswith(_SIGNATURE) and start + 12 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind == wanted:
            return slice(start, start + length + 12)
        start += length + 12
    return None
