"""One face of a font at one location, with one choice of features and language.

Characters become glyphs by shaping, so a feature or a language's own forms are what gets measured. Each
glyph is drawn and analysed once.
"""

import io
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from statistics import median
from typing import NamedTuple

import uharfbuzz as hb
from fontTools.pens.basePen import NullPen
from fontTools.ttLib import TTFont

from ...errors import CannotMeasure
from ..charsets import Chars, as_set, composed, spelt, unique
from ..geometry import strokes
from ..geometry.outlines import Placed, draw
from .fontfile import as_damage
from .glyph import Glyph


class LineBox(NamedTuple):
    """The vertical metrics that set the height of a line."""

    ascent: float
    descent: float
    """Below zero."""
    gap: float


class Instance:
    """Shapes, draws and caches the glyphs of one face at one location, with one choice of features."""

    def __init__(
        self,
        sfnt: bytes,
        face: hb.Face,
        axes: Mapping[str, float],
        features: Mapping[str, bool | int],
        language: str | None,
        place: str,
    ) -> None:
        self._sfnt = sfnt
        self.font = hb.Font(face)
        self.font.set_variations(dict(axes))
        self.axes, self.features, self.language = dict(axes), dict(features), language
        self.place = place
        """Which instance this is, in words. Empty if the file has only one."""
        self.file = ""
        self.em: int = face.upem
        self._glyphs: dict[str, Glyph] = {}

    def has(self, char: str) -> bool:
        return bool(self.font.get_nominal_glyph(ord(char)))

    def select(self, chars: Chars, ignore: Chars = "", *, blank: bool = False) -> str:
        """The characters to measure: those with ink, or with `blank` all that the font has."""
        wanted, ignored = as_set(chars), as_set(ignore).chars
        named = [
            char for char in composed(wanted.text) if char not in ignored and (blank or not char.isspace())
        ]
        self.require("".join(named))
        present = "".join(char for char in wanted.chars if char not in ignored and self.has(char))
        if not blank:
            present = "".join(self.inked(present))
            if empty := "".join(char for char in named if char not in present):
                raise self.cannot(f"has no outlines for {spelt(empty)}. assert_coverage checks for that")
        if not present:
            left = " that is not ignored" if ignored else ""
            raise self.cannot(f"has no character of {wanted.name}{left}, so there is nothing to measure")
        return present

    def require(self, chars: str) -> None:
        if absent := "".join(sorted(set(chars) - self.glyphs(chars).keys(), key=chars.index)):
            raise self.cannot(f"lacks {spelt(absent)}. Leave that out, or check for it with assert_coverage")

    def cannot(self, reason: str) -> CannotMeasure:
        return CannotMeasure(f"{self.file}{f' ({self.place})' if self.place else ''} {reason}.")

    def shape(self, text: str, **features: bool) -> list[Placed]:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        # Left unset, the language would be that of the machine's locale.
        buffer.language = "und"
        if self.language and self.language.isupper() and len(self.language.strip()) == 3:
            buffer.set_language_from_ot_tag(self.language.ljust(4))
        elif self.language:
            buffer.language = self.language
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer, self.features | features)
        run, x = [], 0
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            run.append(Placed(info.codepoint, x + at.x_offset, at.y_offset, at.x_advance, info.cluster))
            x += at.x_advance
        return run

    def glyphs(self, chars: str) -> dict[str, Glyph]:
        """Those of the characters that the font has."""
        if new := [char for char in unique(chars) if char not in self._glyphs and self.has(char)]:
            runs = [self.shape(char) for char in new]
            for char, run, contours in zip(new, runs, draw(self.font, runs), strict=True):
                if not contours and unicodedata.category(char)[0] in "LNPS":
                    self._check_truly_blank(run)
                self._glyphs[char] = Glyph(char, run, contours)
        return {char: self._glyphs[char] for char in chars if char in self._glyphs}

    def inked(self, chars: str) -> dict[str, Glyph]:
        return {char: glyph for char, glyph in self.glyphs(chars).items() if glyph.contours}

    def with_strokes(self, chars: str) -> dict[str, Glyph]:
        """The inked glyphs, with their strokes found."""
        glyphs = self.inked(chars)
        if new := [glyph for glyph in glyphs.values() if not hasattr(glyph, "analysis")]:
            # Look-alikes and accented letters mostly repeat another glyph's body.
            alike: dict[bytes, list[Glyph]] = {}
            for glyph in new:
                alike.setdefault(b"".join([c.points.tobytes() for c in glyph.body]), []).append(glyph)
            shapes = [same[0].body for same in alike.values()]
            boxes = [same[0].body_bounds for same in alike.values()]
            found = zip(strokes.bars(shapes, boxes), strokes.analyse(shapes, boxes), strict=True)
            for same, parts in zip(alike.values(), found, strict=True):
                for glyph in same:
                    glyph.bar, glyph.analysis = parts
        return glyphs

    @cached_property
    def slant(self) -> float:
        """Of the Latin stems, in degrees. The font's own italicAngle is too often wrong."""
        angles = [g.slant for g in self.with_strokes("HEFLTnhlp").values() if g.slant is not None]
        return median(angles) if angles else 0.0

    @property
    def is_italic(self) -> bool:
        return abs(self.slant) > 2

    def line(self, chars: str) -> float | None:
        """The height that these letters reach."""
        tops = [glyph.bounds.top for glyph in self.inked(chars).values()]
        return median(tops) if tops else None

    @cached_property
    def x_height(self) -> float | None:
        return self.line("xzvwy") or self.line("unmr") or self.line("oeacs")

    @cached_property
    def cap_height(self) -> float | None:
        return self.line("HEFIL") or self.line("TZNMKXBDPR") or self.line("OCGSA")

    @cached_property
    def cell(self) -> float | None:
        """The advance of every Latin letter, if the font is monospaced."""
        advances = [glyph.advance for glyph in self.glyphs("ilnmwIHM").values()]
        return advances[0] if len(advances) > 2 and max(advances) - min(advances) < 0.01 * self.em else None

    @cached_property
    def line_box(self) -> LineBox:
        """From hhea, or from OS/2 if the font sets USE_TYPO_METRICS."""
        extents = self.font.get_font_extents("ltr")
        return LineBox(extents.ascender, extents.descender, extents.line_gap)

    @cached_property
    def hhea_box(self) -> LineBox:
        """What Apple's systems use, whatever the font asks for."""
        tags = hb.OTMetricsTag
        varying = tags.HORIZONTAL_ASCENDER, tags.HORIZONTAL_DESCENDER, tags.HORIZONTAL_LINE_GAP
        with as_damage(self.file):
            hhea = self.tables["hhea"]
        at_default = hhea.ascent, -abs(hhea.descent), hhea.lineGap
        return LineBox(
            *(v + self.font.get_metric_variation(t) for v, t in zip(at_default, varying, strict=True))
        )

    @cached_property
    def os2_metrics(self) -> dict[str, float]:
        fields = "sTypoAscender", "sTypoDescender", "sTypoLineGap", "usWinAscent", "usWinDescent"
        with as_damage(self.file):
            return {field: getattr(self.tables["OS/2"], field) for field in fields if "OS/2" in self.tables}

    @cached_property
    def tables(self) -> TTFont:
        return TTFont(io.BytesIO(self._sfnt), fontNumber=self.font.face.index, lazy=True)

    def check_character_map(self) -> None:
        """To HarfBuzz a map that it cannot read is a map without characters."""
        with as_damage(self.file):
            self.tables.getBestCmap()

    def _check_truly_blank(self, run: list[Placed]) -> None:
        """HarfBuzz draws nothing for a glyph that it cannot read; fontTools tells the two apart."""
        with as_damage(self.file):
            for placed in run:
                self.tables.getGlyphSet()[self.tables.getGlyphName(placed.glyph_id)].draw(NullPen())
