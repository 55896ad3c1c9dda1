"""The content of a font is all but its names, its version, its dates and its packaging."""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

from ..glyphs.opentype.fontfile import unpack
from .parts import Part, padding

_METADATA = ("name", "DSIG", "FFTM", "meta")
_OUTLINES = ("glyf", "loca", "CFF ")
_VERSION, _DATES = slice(4, 8), slice(20, 36)
"""Of the `head` table."""
_OF_THE_HEAD = ("unitsPerEm", "xMin", "yMin", "xMax", "yMax", "macStyle", "lowestRecPPEM")


def parts(data: bytes) -> Iterator[Part]:
    file = io.BytesIO(data)
    for font in TTCollection(file).fonts if data.startswith(b"ttcf") else [TTFont(file)]:
        tags = sorted(set(font.reader.keys()) - {"head", *_METADATA})
        yield Part(repr((tags, [getattr(font["head"], name) for name in _OF_THE_HEAD])).encode())
        # Metrics differ between most builds, and are quick to read.
        for tag in sorted(set(tags) - set(_OUTLINES), key=lambda tag: (tag != "hmtx", tag)):
            yield Part(font.reader[tag], partial(_compiled, font, tag))
        if "glyf" in font:
            for name in font.getGlyphOrder():
                glyph = font["glyf"].glyphs[name]
                yield Part(_stored(font, glyph), partial(_normal_glyph, font, name))
        if "CFF " in font:
            yield from _charstrings(font["CFF "].cff)


def _compiled(font: TTFont, tag: str) -> bytes:
    data: bytes = font[tag].compile(font)
    return data


def _stored(font: TTFont, glyph: Any) -> bytes:
    data: bytes = glyph.data if hasattr(glyph, "data") else glyph.compile(font["glyf"], recalcBBoxes=False)
    return data


def _normal_glyph(font: TTFont, name: str) -> bytes:
    """Tools pack the points of a glyph in different ways, so it is unpacked and packed again."""
    return _stored(font, font["glyf"][name])


def _charstrings(cff: Any) -> Iterator[Part]:
    """The table as a whole also holds the font's names and version."""
    top = cff.topDictIndex[0]
    privates = [each.Private for each in getattr(top, "FDArray", [top])]
    for private in privates:
        yield Part(repr({key: value for key, value in private.rawDict.items() if key != "Subrs"}).encode())
    glyphs = (top.CharStrings[name] for name in top.charset)
    for programs in (glyphs, cff.GlobalSubrs, *(getattr(each, "Subrs", ()) for each in privates)):
        yield from (Part(each.bytecode) for each in programs)


def saved_anew(data: bytes, like: bytes) -> list[bytes]:
    """A WOFF with other metadata comes back unpacked, since packing a WOFF2 takes seconds."""
    anew = data
    if like and not like.startswith((data, b"ttcf")) and not data.startswith(b"ttcf"):
        ours, theirs = SFNTReader(io.BytesIO(data)), SFNTReader(io.BytesIO(like))
        tables = {tag: ours[tag] for tag in ours.tables if tag not in _METADATA}
        tables |= {tag: theirs[tag] for tag in _METADATA if tag in theirs}
        head = bytearray(tables["head"])
        head[_VERSION], head[_DATES] = theirs["head"][_VERSION], theirs["head"][_DATES]
        file = io.BytesIO()
        writer = SFNTWriter(file, len(tables), ours.sfntVersion)
        for tag, table in sorted((tables | {"head": bytes(head)}).items()):
            writer[tag] = table
        writer.close()
        anew = file.getvalue()
    anew += bytes(padding(len(anew), data, like))
    # A WOFF says in its header how long it is.
    return [anew[:8] + len(anew).to_bytes(4) + anew[12:] if anew.startswith(b"wOF") else anew]


def drawn(data: bytes, chars: str) -> set[str]:
    """Those of the characters for which some face of the font has ink."""
    import uharfbuzz as hb

    blob = hb.Blob(unpack(data, "the font"))
    fonts = [hb.Font(hb.Face(blob, index)) for index in range(hb.Face(blob).count)]

    def has_ink(font: hb.Font, char: str) -> bool:
        glyph = font.get_nominal_glyph(ord(char))
        return bool(
            glyph and (extents := font.get_glyph_extents(glyph)) and (extents.width or extents.height)
        )

    return {char for char in chars if any(has_ink(font, char) for font in fonts)}
