"""Seeds defects into real fonts. Look-alikes are left alone, as real fonts copy them from the Latin."""

from __future__ import annotations

import io
import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen, replayRecording
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from pytest_redfirst import glyphs
from pytest_redfirst.glyphs.charsets import EVERYTHING, HOMOGLYPHS

Point = tuple[float, float]
_LOOK_ALIKES = {*HOMOGLYPHS, "ν"}


class Drawing(NamedTuple):
    commands: list[tuple[str, tuple[Any, ...]]]
    advance: float

    def mapped(self, move: Callable[[float, float], Point], advance: float) -> Drawing:
        commands = [(verb, tuple(p and move(*p) for p in points)) for verb, points in self.commands]
        return Drawing(commands, advance)


Defect = Callable[["Typeface", str], Drawing]


def own_letters(chars: Iterable[str]) -> str:
    return "".join(char for char in chars if unicodedata.normalize("NFD", char)[0] not in _LOOK_ALIKES)


class Typeface:
    """A font's outlines, from which copies with defects are built."""

    def __init__(self, path: Path) -> None:
        with TTFont(path, fontNumber=0) as font:
            glyph_set, cmap = font.getGlyphSet(), font.getBestCmap()
            self.em: int = font["head"].unitsPerEm
            self.drawings = {}
            for char in EVERYTHING:
                if ord(char) in cmap:
                    pen = DecomposingRecordingPen(glyph_set)
                    glyph_set[cmap[ord(char)]].draw(pen)
                    self.drawings[char] = Drawing(pen.value, glyph_set[cmap[ord(char)]].width)
        self._compiled = {char: self._compile(drawing) for char, drawing in self.drawings.items()}
        self.latin = glyphs.measure(self._build(self._compiled), "nuhHxX")

    def draws(self, chars: str) -> bool:
        return all(char in self.drawings and self.drawings[char].commands for char in chars)

    def stem(self, char: str) -> float:
        return next(stem for model in ("H" if char.isupper() else "nuh") if (stem := self.latin[model].stem))

    def height(self, char: str) -> float:
        return self.latin["X" if char.isupper() else "x"].bounds.top

    def seeded(self, defect: Defect, chars: str) -> bytes:
        changed = {char: self._compile(defect(self, char)) for char in chars if char in self.drawings}
        return self._build(self._compiled | changed)

    def _compile(self, drawing: Drawing) -> tuple[Any, tuple[int, int]]:
        pen = TTGlyphPen(None)
        replayRecording(drawing.commands, Cu2QuPen(pen, self.em / 2000))
        glyph = pen.glyph()
        glyph.recalcBounds(None)
        metrics = max(round(drawing.advance), 0), glyph.xMin
        glyph.compact(None)
        return glyph, metrics

    def _build(self, compiled: Mapping[str, tuple[Any, tuple[int, int]]]) -> bytes:
        named = {".notdef": self._compile(Drawing([], 0))} | {
            f"u{ord(c):04X}": g for c, g in compiled.items()
        }
        builder = FontBuilder(self.em, isTTF=True)
        builder.font.recalcBBoxes = False
        builder.setupGlyphOrder(list(named))
        builder.setupCharacterMap({ord(char): f"u{ord(char):04X}" for char in compiled})
        builder.setupGlyf({})
        builder.font["glyf"].glyphs = {name: glyph for name, (glyph, _) in named.items()}
        builder.setupHorizontalMetrics({name: metrics for name, (_, metrics) in named.items()})
        builder.setupHorizontalHeader(ascent=self.em, descent=-self.em // 4)
        file = io.BytesIO()
        builder.save(file)
        return file.getvalue()


def scaled(across: float, up: float) -> Defect:
    return lambda face, char: face.drawings[char].mapped(
        lambda x, y: (x * across, y * up), face.drawings[char].advance * across
    )


def taller(share: float) -> Defect:
    return scaled(1, 1 + share)


def looser(share: float) -> Defect:
    return lambda face, char: face.drawings[char].mapped(
        lambda x, y: (x + share * face.em, y), face.drawings[char].advance + 2 * share * face.em
    )


def slanted(degrees: float) -> Defect:
    def defect(face: Typeface, char: str) -> Drawing:
        upright = face.latin.slant
        shear = math.tan(math.radians(upright + degrees)) - math.tan(math.radians(upright))
        middle = face.height(char) / 2
        return face.drawings[char].mapped(
            lambda x, y: (x + shear * (y - middle), y), face.drawings[char].advance
        )

    return defect


def heavier(share: float, *, all_round: bool = False) -> Defect:
    """Moves each edge sideways, or outwards, so that strokes gain that share of the Latin stem."""

    def defect(face: Typeface, char: str) -> Drawing:
        drawing = face.drawings[char]
        area = AreaPen()
        replayRecording(drawing.commands, area)
        gain = math.copysign(1, area.value) * share * face.stem(char) / 2
        commands: list[tuple[str, tuple[Any, ...]]] = []
        contour = []
        for verb, points in drawing.commands:
            contour.append((verb, points))
            if verb in ("closePath", "endPath"):
                mitres = _mitres([point for _, points in contour for point in points if point])
                moved = {
                    (x, y): (x + gain * across, y + gain * up * all_round)
                    for (x, y), (across, up) in mitres.items()
                }
                commands += [(verb, tuple(p and moved[p] for p in points)) for verb, points in contour]
                contour = []
        return Drawing(commands, drawing.advance)

    return defect


def _mitres(points: list[Point]) -> dict[Point, Point]:
    """How far each point moves, for an outline grown by one unit."""
    points = [point for index, point in enumerate(points) if point != points[index - 1]] or points
    shifts = {}
    for before, point, after in zip(points[-1:] + points[:-1], points, points[1:] + points[:1], strict=True):
        into = math.atan2(point[1] - before[1], point[0] - before[0])
        out = math.atan2(after[1] - point[1], after[0] - point[0])
        spread = max(1 + math.cos(out - into), 0.25)
        shifts[point] = (math.sin(into) + math.sin(out)) / spread, -(math.cos(into) + math.cos(out)) / spread
    return shifts


def taken_from(donor: Typeface, *, fitted: bool) -> Defect:
    """The donor's letter at the same em; or, if `fitted`, scaled to the height of the Latin."""

    def defect(face: Typeface, char: str) -> Drawing:
        if char not in donor.drawings:
            return face.drawings[char]
        scale = face.height(char) / donor.height(char) if fitted else face.em / donor.em
        return donor.drawings[char].mapped(
            lambda x, y: (x * scale, y * scale), donor.drawings[char].advance * scale
        )

    return defect


def mirrored(face: Typeface, char: str) -> Drawing:
    """About its own slanted axis, so that an italic still leans to the right."""
    advance, lean, middle = (
        face.drawings[char].advance,
        math.tan(math.radians(face.latin.slant)),
        face.height(char) / 2,
    )
    return face.drawings[char].mapped(lambda x, y: (advance - x + 2 * lean * (y - middle), y), advance)


def drawn_as(others: Mapping[str, str]) -> Defect:
    return lambda face, char: face.drawings[others[char]]


def shrunken_capital(face: Typeface, char: str) -> Drawing:
    scale = face.height(char) / face.height(char.upper())
    return scaled(scale, scale)(face, char.upper())
