"""The numbers behind the checkers, for checks of your own."""

from dataclasses import dataclass
from typing import Unpack

from .charsets import EVERYTHING, Chars
from .geometry.outlines import Bounds
from .opentype.font import load
from .opentype.fontfile import Source
from .opentype.glyph import Glyph
from .opentype.instance import Instance
from .verdict import SelectionOptions, split


@dataclass(frozen=True, slots=True)
class GlyphMetrics:
    """In font units. A stroke that the glyph does not have is None."""

    char: str
    name: str
    bounds: Bounds
    advance: float
    left_bearing: float
    right_bearing: float
    contours: int
    area: float
    """Of the ink, without accents."""
    slant: float | None
    """Of the longest straight stroke, in degrees to the right."""
    stem: float | None = None
    bowl: float | None = None
    diagonal: float | None = None
    bar: float | None = None


class FontMetrics(dict[str, GlyphMetrics]):
    """The metrics of each character, and as attributes those of the font."""

    def __init__(self, instance: Instance, chars: str) -> None:
        instance.with_strokes(chars)
        super().__init__({char: _metrics(instance, glyph) for char, glyph in instance.glyphs(chars).items()})
        self.units_per_em = instance.em
        self.ascent, self.descent, self.line_gap = instance.line_box
        self.x_height, self.cap_height, self.slant = instance.x_height, instance.cap_height, instance.slant


def measure(font: Source, chars: Chars = EVERYTHING, **options: Unpack[SelectionOptions]) -> FontMetrics:
    """Measure the characters; in a variable font at its default location, unless `location=` is given."""
    ignore, choice = split(options)
    instance = load(font).instance(**choice)
    selected = instance.select(chars, ignore, blank=True)
    if lacking := instance.lacking(selected):
        raise instance.cannot(lacking)
    return FontMetrics(instance, selected)


def _metrics(instance: Instance, glyph: Glyph) -> GlyphMetrics:
    box, strokes = glyph.bounds, glyph.thicknesses(instance.slant) if glyph.contours else {}
    return GlyphMetrics(
        char=glyph.char,
        name=" ".join(instance.font.glyph_to_string(placed.glyph_id) for placed in glyph.run),
        bounds=box,
        advance=glyph.advance,
        left_bearing=box.left,
        right_bearing=glyph.advance - box.right,
        contours=len(glyph.contours),
        area=glyph.analysis.area if glyph.contours else 0,
        slant=glyph.slant if glyph.contours else None,
        **{kind: round(units, 2) for kind, units in strokes.items()},
    )
