"""Finds the characters of a PDF that its fonts lack.

A PDF does not mark them. Most producers draw the font's `.notdef` glyph, which is a frame or nothing, and
keep the real code point or write 0. matplotlib takes a glyph from the font Last Resort, and ReportLab a black
square from ZapfDingbats. fpdf2 leaves the character out, which nothing can show.
"""

from __future__ import annotations

import ctypes
import unicodedata
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...geometry import Bounds
from ...model import MissingGlyph
from . import bulk
from .objects import Objects
from .painter import PdfPainter
from .text import NO_INK, Characters, spelled

_BLACK_SQUARE = 0x25A0
_CONTEXT = 12
"""So many characters on each side are quoted."""
_BOXES_BY_RIGHT = ("SQUARE", "BOX", "RECTANGLE", "FRAME", "END OF PROOF", "FINAL MEM", "MIEUM", "LETTER RO")


def read_missing(objects: Objects, characters: Characters, painter: PdfPainter) -> Iterator[MissingGlyph]:
    verdicts: dict[tuple[bulk.Handle, int], bool] = {}
    font_of = bulk.getter("FPDFTextObj_GetFont")
    places = np.flatnonzero((characters.codes == 0) | (characters.codes > 0xA0))
    for place, code, row in zip(
        places.tolist(), characters.codes[places].tolist(), characters.rows[places].tolist(), strict=True
    ):
        key = font_of(objects.handles[row]), code
        if verdicts.get(key) is False:
            continue
        glyph = MissingGlyph(box=Bounds(*characters.boxes[place].tolist()), order=row)
        if code == _BLACK_SQUARE:
            if "ZapfDingbats" not in _name(key[0]) or not _is_in_text(characters, place):
                continue
        elif not (verdicts.get(key) or verdicts.setdefault(key, _is_missing(*key, glyph, painter))):
            continue
        near = np.arange(max(0, place - _CONTEXT), min(len(characters.codes), place + _CONTEXT))
        near = near[abs(characters.boxes[near, 3] - glyph.box.bottom) < max(glyph.box.height, 5)]
        glyph.character = "" if code in (0, _BLACK_SQUARE) else chr(code)
        glyph.text = spelled(characters, near, np.zeros(1, int))[0]
        if min(glyph.box.width, glyph.box.height) <= NO_INK:
            glyph.box = Bounds(glyph.box.left, glyph.box.top - 8, glyph.box.left + 6, glyph.box.top)
        yield glyph


def _is_missing(font: bulk.Handle, code: int, glyph: MissingGlyph, painter: PdfPainter) -> bool:
    if "LastResort" in _name(font).replace(" ", ""):
        return True
    box, character = glyph.box, chr(code)
    if min(box.width, box.height) <= NO_INK:
        return code == 0 or (
            unicodedata.category(character) in ("Ll", "Lu") or "CJK" in unicodedata.name(character, "")
        )
    if any(word in unicodedata.name(character, "") for word in _BOXES_BY_RIGHT):
        return False
    # Rendering is slow, so it is kept for a glyph that may be the font's first, or cannot be looked up.
    segments = _segments(font, code)
    is_suspect = segments == _segments(font, 0) if segments > 0 else 0.3 < box.width / box.height < 0.8
    return is_suspect and _is_frame(painter.ink(glyph, box, 40 / max(box.width, box.height)))


def _is_in_text(characters: Characters, place: int) -> bool:
    """Whether a square touches a letter or another square. One that stands alone may be a bullet."""
    box = characters.boxes[place]
    for other in (place - 1, place + 1):
        if 0 <= other < len(characters.codes) and not characters.after_space[max(place, other)]:
            beside = characters.boxes[other]
            gap = max(beside[0] - box[2], box[0] - beside[2], beside[1] - box[3], box[1] - beside[3])
            code = characters.codes[other]
            if gap < 0.4 * (box[2] - box[0]) and (code == _BLACK_SQUARE or chr(code).isalnum()):
                return True
    return False


def _is_frame(ink: NDArray[np.bool_]) -> bool:
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    if min(len(rows), len(columns)) < 10:
        return False
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    sides = ink[:2].any(axis=0), ink[-2:].any(axis=0), ink[:, :2].any(axis=1), ink[:, -2:].any(axis=1)
    return bool(ink.mean() < 0.9 and min(side.mean() for side in sides) > 0.95)


def _segments(font: bulk.Handle, code: int) -> int:
    outline = bulk.getter("FPDFFont_GetGlyphPath")(font, code, 1)
    return int(bulk.getter("FPDFGlyphPath_CountGlyphSegments")(outline))


def _name(font: bulk.Handle) -> str:
    name = ctypes.create_string_buffer(256)
    bulk.getter("FPDFFont_GetBaseFontName")(font, name, len(name))
    return name.value.decode("latin-1")
