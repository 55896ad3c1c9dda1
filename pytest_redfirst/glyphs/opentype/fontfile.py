"""From a path, bytes or a TTFont to tables that are known to be whole.

HarfBuzz draws and shapes quickly, but it never complains: it treats a damaged table as an empty one. So
fontTools reads the container first, and anything wrong with it is an error before a glyph is measured.
"""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from fontTools.ttLib import TTFont
from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter, readTTCHeader

from ...errors import CannotMeasure
from ...signatures import FONTS, LFS_POINTER, suffix_for

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | TTFont

MAX_BYTES = 256 * 2**20
BITMAPS = {"EBDT", "CBDT", "sbix"}
_REQUIRED = ("head", "maxp", "cmap", "hhea", "hmtx")


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return "the TTFont" if isinstance(source, TTFont) else "the font given as bytes"


@contextmanager
def as_damage(name: str) -> Iterator[None]:
    """fontTools meets a damaged font with any exception at all, and its assertions would pass for red."""
    try:
        yield
    except CannotMeasure:
        raise
    except Exception as error:
        raise CannotMeasure(f"{name} is damaged: {str(error) or type(error).__name__}.") from None


def read(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray):
        _check_size(len(source), name_of(source))
        return bytes(source)
    if isinstance(source, TTFont):
        return _compiled(source)
    if not isinstance(source, str | os.PathLike):
        raise CannotMeasure(f"Give a font as a path, bytes or a TTFont, not as {type(source).__name__}.")
    path = Path(source)
    if path.is_dir():
        raise CannotMeasure(f"{path} is a folder. Give a TTF, OTF, WOFF, WOFF2 or TTC file.")
    try:
        _check_size(path.stat().st_size, str(path))
        return path.read_bytes()
    except OSError as error:
        raise CannotMeasure(f"{path} cannot be read: {error.strerror}.") from None


def unpack(data: bytes, name: str) -> bytes:
    """The font as plain SFNT data, which HarfBuzz reads."""
    if not data:
        raise CannotMeasure(f"{name} is empty.")
    kind = suffix_for(data)
    if kind not in FONTS:
        cause = "a Git LFS pointer" if data.startswith(LFS_POINTER) else "not a font"
        raise CannotMeasure(f"{name} is {cause}. Give a TTF, OTF, WOFF, WOFF2 or TTC file.")
    with as_damage(name):
        if kind in (".woff", ".woff2"):
            data = _decompressed(data, name)
        faces = readTTCHeader(io.BytesIO(data)).numFonts if data.startswith(b"ttcf") else 1
        for face in range(max(faces, 1)):
            _check_tables(SFNTReader(io.BytesIO(data), fontNumber=face), data, name)
    return data


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise CannotMeasure(f"{name} takes {size >> 20} MiB. The limit for a font is {MAX_BYTES >> 20} MiB.")


def _compiled(font: TTFont) -> bytes:
    file = io.BytesIO()
    settings = font.flavor, font.recalcTimestamp
    font.flavor, font.recalcTimestamp = None, False
    try:
        with as_damage(name_of(font)):
            font.save(file, reorderTables=None)
    finally:
        font.flavor, font.recalcTimestamp = settings
    return file.getvalue()


def _decompressed(data: bytes, name: str) -> bytes:
    declared_size = int.from_bytes(data[16:20])
    _check_size(declared_size, f"{name}, unpacked,")
    reader = SFNTReader(io.BytesIO(data))
    file = io.BytesIO()
    writer = SFNTWriter(file, len(reader.tables), reader.sfntVersion)
    for tag in reader.tables:
        writer[tag] = reader[tag]
    writer.close()
    return file.getvalue()


def _check_tables(reader: SFNTReader, data: bytes, name: str) -> None:
    for tag, table in reader.tables.items():
        if table.offset + table.length > len(data):
            raise CannotMeasure(f"{name} is truncated: its {tag!r} table runs past the end of the file.")
    if not ({"glyf", "loca"} <= reader.tables.keys() or reader.tables.keys() & {"CFF ", "CFF2", *BITMAPS}):
        raise CannotMeasure(f"{name} has no outlines: it holds no glyf, CFF or CFF2 table.")
    for tag in _REQUIRED:
        if tag not in reader:
            raise CannotMeasure(f"{name} is damaged: it has no {tag!r} table.")
