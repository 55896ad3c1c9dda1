"""Text as renderers draw it: FreeType with each kind of hinting, placing and smoothing that is in use."""

from __future__ import annotations

import math
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import freetype
import numpy as np
from numpy.typing import NDArray

from .glyph_fonts import fetch

Coverage = NDArray[np.float32]
"""How much of each pixel is ink, from 0 to 1."""


class Family(NamedTuple):
    package: str
    regular: str
    bold: str
    has_serifs: bool


def _family(package: str, pattern: str, has_serifs: bool = False, regular: str = "-Regular") -> Family:
    return Family(package, pattern.replace("*", regular), pattern.replace("*", "-Bold"), has_serifs)


FAMILIES = [
    *[_family("fonts-dejavu-core", "DejaVuSans*.ttf", regular="")] * 5,
    _family("fonts-dejavu-core", "DejaVuSansMono*.ttf", regular=""),
    *[_family("fonts-liberation2", "LiberationSans*.ttf")] * 2,
    _family("fonts-roboto-unhinted", "Roboto*.ttf"),
    _family("fonts-open-sans", "OpenSans*.ttf"),
    _family("fonts-inter", "Inter*.otf"),
    _family("fonts-lato", "Lato*.ttf"),
    _family("fonts-urw-base35", "NimbusSans*.otf"),
    _family("fonts-dejavu-core", "DejaVuSerif*.ttf", True, regular=""),
    _family("fonts-liberation2", "LiberationSerif*.ttf", True),
    _family("fonts-urw-base35", "C059*.otf", True, regular="-Roman"),
    _family("fonts-stix", "STIXGeneral*.otf", True),
]
"""The defaults of matplotlib and of Chromium on Linux stand here more than once."""

_HINTINGS = [
    freetype.FT_LOAD_NO_HINTING,
    freetype.FT_LOAD_DEFAULT,
    freetype.FT_LOAD_FORCE_AUTOHINT,
    freetype.FT_LOAD_TARGET_LIGHT,
]


class Style(NamedTuple):
    family: Family
    size: float
    is_bold: bool
    is_slanted: bool
    angle: int


class Renderer(NamedTuple):
    hinting: int
    stretch: int
    """matplotlib hints at eight times the width, so that only heights are fitted to the pixels."""
    phases: int
    """At how many places within a pixel a letter can start."""
    gamma: float
    smear: float
    """How much of its ink a pixel gives to each side, as under an LCD filter."""
    spacing: float

    @classmethod
    def any(cls, random: Random) -> Renderer:
        return cls(
            random.choice(_HINTINGS),
            random.choice([1, 1, 8]),
            random.choice([1, 4, 4]),
            random.choice([1, 1, random.uniform(0.7, 1.35)]),
            random.choice([0, 0, 0, 0.2]),
            random.choice([1, random.uniform(0.97, 1.03)]),
        )


def write(
    canvas: Coverage, text: str, style: Style, renderer: Renderer, x: float, y: float, centre: int
) -> None:
    """Draws the text with letter number `centre` at x and y."""
    advances = [_advance(style, *renderer[:2], letter) * renderer.spacing for letter in text]
    starts = np.cumsum([0, *advances]) - sum(advances[:centre]) - advances[centre] / 2
    cos, sin = math.cos(math.radians(style.angle)), math.sin(math.radians(style.angle))
    drop = 0.35 * style.size
    for letter, start in zip(text, starts, strict=False):
        if abs(start) > len(canvas):
            continue
        left, across = divmod(round((x + start * cos + drop * sin) * renderer.phases), renderer.phases)
        top, down = divmod(round((y - start * sin + drop * cos) * renderer.phases), renderer.phases)
        # Only text without hinting lies between two rows of pixels.
        if renderer.hinting != freetype.FT_LOAD_NO_HINTING and not style.angle:
            top, down = round(y + drop), 0
        ink, to_left, to_top = _glyph(style, *renderer[:2], letter, across, down)
        _add(canvas, ink, left + to_left, top - to_top)
    if renderer.smear:
        canvas[:, 1:-1] += renderer.smear * np.diff(canvas, 2)
    np.power(canvas.clip(0, 1), renderer.gamma, out=canvas)


def _add(canvas: Coverage, ink: NDArray[np.uint8], left: int, top: int) -> None:
    ink = ink[max(0, -top) :, max(0, -left) :]
    place = canvas[max(0, top) :, max(0, left) :][: ink.shape[0], : ink.shape[1]]
    place += ink[: place.shape[0], : place.shape[1]] / np.float32(255)


@cache
def _face(package: str, name: str) -> freetype.Face:
    return freetype.Face(str(fetch(package, name)))


@lru_cache(maxsize=1)
def _sized(style: Style, stretch: int) -> tuple[freetype.Face, freetype.Matrix]:
    face = _face(style.family.package, style.family.bold if style.is_bold else style.family.regular)
    face.set_char_size(round(style.size * 64), 0, 72 * stretch, 72)
    cos, sin = math.cos(math.radians(style.angle)), math.sin(math.radians(style.angle))
    matrix = np.array([[cos, -sin], [sin, cos]]) @ [[1 / stretch, 0.22 * style.is_slanted], [0, 1]]
    return face, freetype.Matrix(*(round(each * 65536) for each in matrix.flat))


@lru_cache(maxsize=100)
def _advance(style: Style, hinting: int, stretch: int, letter: str) -> float:
    face, _ = _sized(style, stretch)
    face.load_char(letter, hinting | freetype.FT_LOAD_NO_BITMAP)
    return float(face.glyph.metrics.horiAdvance / 64 / stretch)


@lru_cache(maxsize=100)
def _glyph(
    style: Style, hinting: int, stretch: int, letter: str, across: int, down: int
) -> tuple[NDArray[np.uint8], int, int]:
    """The bitmap and its offsets, for a letter that starts so many quarters into a pixel."""
    face, matrix = _sized(style, stretch)
    face.set_transform(matrix, freetype.Vector(16 * across, -16 * down))
    face.load_char(letter, hinting | freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_BITMAP)
    slot = face.glyph
    bitmap = slot.bitmap
    ink = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    return ink, slot.bitmap_left, slot.bitmap_top
