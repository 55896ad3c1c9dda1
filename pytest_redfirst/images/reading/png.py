"""Decode only the part of a PNG that differs from another.

Most of the time of a comparison goes into undoing PNG's row filters, and little into inflating. A filtered
row depends only on itself and the row above. So where two files hold the same filtered rows below an equal
row, their pixels are equal too, and can be taken from the picture that is already decoded.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator

from PIL import Image
from zlib_ng import zlib_ng

from ...signatures import suffix_for

_BAND = 16
_FIRST_CHUNK = 8
_MODES = {b"\x08\x02\0\0\0": "RGB", b"\x08\x06\0\0\0": "RGBA"}
"""By the end of the header: 8 bits a channel, not interlaced."""
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_CHANGE_NO_PIXEL = b"IHDR IDAT IEND pHYs sRGB gAMA cHRM sBIT tIME bKGD reDF".split()
"""The last is the geometry in a capture of `layout`."""


def changed_bands(data: bytes, known_data: bytes, known: Image.Image) -> dict[int, Image.Image] | None:
    """The bands of the PNG `data` that may differ from `known`, by their top row.

    None if the files are not plain, opaque PNGs of one size, or differ so widely that nothing is saved.
    """
    mode = _MODES.get(data[24:29])
    if not (mode and known.mode == "RGB" and suffix_for(data) == ".png" and data[:29] == known_data[:29]):
        return None
    stream, known_stream = _pixel_stream(data), _pixel_stream(known_data)
    if stream is None or known_stream is None:
        return None
    stride = 1 + known.width * len(mode)
    runs = _changed_runs(*(_inflated(each, stride, known.height) for each in (stream, known_stream)))
    if runs is None:
        return None
    bands = {}
    for top, filtered in runs.items():
        above = _row(known, top - 1, mode) if top else bytes(stride - 1)
        band = _unfiltered(above, b"".join(filtered), known.width, mode)
        if band is None:
            return None
        bottom = top + band.height
        # Rows filtered alike can hand a difference on down the page.
        if bottom < known.height and _row(band, band.height - 1, mode) != _row(known, bottom - 1, mode):
            return None
        bands[top] = band
    return bands


def code_points(data: bytes) -> bytes | None:
    """The content of the PNG's `cICP` chunk, which comes before its pixels."""
    kind, content = next(chunk for chunk in _chunks(data) if chunk[0] in (b"cICP", b"IDAT", b"IEND"))
    return content if kind == b"cICP" else None


def check_rows(data: bytes) -> None:
    """Pillow paints black the rows that a PNG's writer left out, and says nothing."""
    width, height, depth, colour_type, _, _, interlaced = struct.unpack_from(">IIBBBBB", data, 16)
    if not interlaced:
        stream = b"".join(content for kind, content in _chunks(data) if kind == b"IDAT")
        for _ in _inflated(stream, 1 + -(-width * depth * _CHANNELS[colour_type] // 8), height):
            pass


def _changed_runs(bands: Iterator[bytes], known_bands: Iterator[bytes]) -> dict[int, list[bytes]] | None:
    """Each run of unequal bands and the one after it, by top row. None as soon as they prove to be many."""
    runs: dict[int, list[bytes]] = {}
    run: list[bytes] | None = None
    changed = 0
    for index, (band, known_band) in enumerate(zip(bands, known_bands, strict=True)):
        if band != known_band:
            run = run or runs.setdefault(index * _BAND, [])
            run.append(band)
            changed += 1
            if changed > 10 + index / 3:
                return None
        elif run:
            run.append(band)
            run = None
    return runs


def _inflated(stream: bytes, stride: int, height: int) -> Iterator[bytes]:
    """The filtered rows, a band at a time."""
    inflater, source = zlib_ng.decompressobj(), io.BytesIO(stream)
    for top in range(0, height, _BAND):
        band, size = b"", min(_BAND, height - top) * stride
        while len(band) < size:
            # In small pieces, since each call copies all the input that it leaves unread.
            piece = inflater.unconsumed_tail or source.read(2**15)
            more = inflater.decompress(piece, size - len(band))
            if not more and (inflater.eof or not piece):
                raise EOFError("the pixels end early")
            band += more
        yield band


def _unfiltered(above: bytes, filtered: bytes, width: int, mode: str) -> Image.Image | None:
    """None if some of it is transparent. Pillow does the work, on a stream that starts with the row above."""
    rows = len(filtered) // (len(above) + 1)
    stream = zlib_ng.compress(b"\0" + above + filtered, 0)
    band = Image.frombytes(mode, (width, rows + 1), stream, "zip", mode).crop((0, 1, width, rows + 1))
    return band.convert("RGB") if mode == "RGB" or band.getchannel("A").getextrema()[0] == 255 else None


def _row(image: Image.Image, y: int, mode: str) -> bytes:
    return image.crop((0, y, image.width, y + 1)).convert(mode).tobytes()


def _pixel_stream(data: bytes) -> bytes | None:
    """None if the file has a profile, an orientation, frames or anything else that could change a pixel."""
    parts = []
    for kind, content in _chunks(data):
        if kind == b"IDAT":
            parts.append(content)
        elif kind not in _CHANGE_NO_PIXEL and not (kind == b"tEXt" and content.startswith(b"Software\0")):
            return None
    return b"".join(parts)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    start, kind = _FIRST_CHUNK, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, start)
        yield kind, data[start + 8 : start + 8 + length]
        start += length + 12
