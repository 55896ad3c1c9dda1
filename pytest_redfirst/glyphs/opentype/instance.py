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
from .fontfile import BITMAPS, as_damage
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

    def can_shape(self, cluster: str) -> bool:
        """Whether the font has the cluster as it is, composed or decomposed."""
        forms = cluster, unicodedata.normalize("NFC", cluster), unicodedata.normalize("NFD", cluster)
        return any(all(self.has(c) or ord(c) in self.selectors for c in form) for form in forms)

    @cached_property
    def selectors(self) -> set[int]:
        """The variation selectors, which a font maps only together with a character before them."""
        return set(self.font.face.variation_selectors)

    def at(
        self,
        axes: Mapping[str, float],
        features: Mapping[str, bool | int] | None = None,
        language: str | None = "",
    ) -> "Instance":
        """The same face at another location, with other features or another language if they are given."""
        axes = {axis.tag: axes.get(axis.tag, axis.default_value) for axis in self.font.face.axis_infos}
        title = self.place.partition(",")[0] if self.place.startswith("face ") else ""
        place = self.place if axes == self.axes else ", ".join(filter(None, [title, described("", axes)]))
        chosen = (
            self.features if features is None else features,
            self.language if language == "" else language,
        )
        other = Instance(self._sfnt, self.font.face, axes, *chosen, place)
        other.file = self.file
        return other

    def lacking(self, text: str) -> str:
        """In words, a chosen feature or language that the font has no rules for; empty if there is none."""
        if absent := [tag for tag in self.features if tag not in self.feature_tags]:
            return f"has no feature {absent[0]!r}. It has: {' '.join(sorted(self.feature_tags)) or 'none'}"
        if not self.language or self.language.strip() in self.languages.values():
            return ""
        is_named = self.language.lower().partition("-")[0] in {
            name.partition("-")[0] for name in self.languages
        }
        # One OpenType language serves several others: NOR serves "nb".
        if is_named or self.shape(text) != self.at(self.axes, language=None).shape(text):
            return ""
        return (
            f"has no rules for the language {self.language!r}. It has: {' '.join(self.languages) or 'none'}"
        )

    def is_painted(self, glyph: Glyph) -> bool:
        """Whether colour layers, a picture or a bitmap show the glyph, whatever its own outline."""
        face = self.font.face
        return any(
            face.get_glyph_color_layers(index)
            or face.glyph_has_color_paint(index)
            or len(face.get_glyph_color_svg(index))
            or len(self.font.get_glyph_color_png(index))
            or index in self._with_bitmaps
            for index in (placed.glyph_id for placed in glyph.run)
        )

    @cached_property
    def _with_bitmaps(self) -> set[int]:
        with as_damage(self.file):
            strikes = self.tables["EBLC"].strikes if "EBLC" in self.tables else []
            return {
                self.tables.getGlyphID(name)
                for s in strikes
                for part in s.indexSubTables
                for name in part.names
            }

    def select(self, chars: Chars, ignore: Chars = "", *, blank: bool = False) -> str:
        """The characters to measure: those with ink, or with `blank` all that the font has."""
        wanted, ignored = as_set(chars), as_set(ignore).chars
        named = [
            char for char in composed(wanted.text) if char not in ignored and (blank or not char.isspace())
        ]
        self.require("".join(named))
        present = "".join(char for char in wanted.chars if char not in ignored and self.has(char))
        if not blank:
            if not self._has_outlines:
                raise self.cannot(
                    "has no outlines, only bitmaps. Those can be checked for coverage and advances"
                )
            present = "".join(self.inked(present))
            if empty := "".join(char for char in named if char not in present):
                raise self.cannot(f"has no outlines for {spelt(empty)}. assert_coverage checks for that")
        if not present:
            left = " that is not ignored" if ignored else ""
            raise self.cannot(f"has no character of {wanted.name}{left}, so there is nothing to measure")
        return present

    @cached_property
    def feature_tags(self) -> set[str]:
        """The features that the font has for any script or language."""
        face = self.font.face
        found = {"kern"} & set(face.table_tags)
        for table, script, languages in self._language_systems:
            for language in [0xFFFF, *range(len(languages))]:
                found.update(face.get_language_feature_tags(table, script, language))
        return found

    @cached_property
    def languages(self) -> dict[str, str]:
        """The OpenType tag of each language that the font has rules for, by its BCP 47 name."""
        tags = {tag for _, _, languages in self._language_systems for tag in languages}
        return {hb.ot_tag_to_language(tag) or tag: tag.strip() for tag in sorted(tags)}

    @cached_property
    def _language_systems(self) -> list[tuple[str, int, list[str]]]:
        face = self.font.face
        return [
            (table, script, face.get_script_language_tags(table, script))
            for table in ("GSUB", "GPOS")
            for script in range(len(face.get_table_script_tags(table)))
        ]

    def require(self, chars: str) -> None:
        if absent := "".join(sorted(set(chars) - self.glyphs(chars).keys(), key=chars.index)):
            raise self.cannot(f"lacks {spelt(absent)}. Leave that out, or check for it with assert_coverage")

    def cannot(self, reason: str) -> CannotMeasure:
        return CannotMeasure(f"{self.file}{f' ({self.place})' if self.place else ''} {reason}.")

    def shape(self, text: str, **features: bool) -> list[Placed]:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        # A mark that is shaped alone would otherwise be measured together with a dotted circle.
        buffer.flags = hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
        _set_language(buffer, self.language)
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
                if not contours and unicodedata.category(char)[0] in "LMNPS" and self._has_outlines:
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

    @cached_property
    def _has_outlines(self) -> bool:
        tags = self.font.face.table_tags
        return not BITMAPS & set(tags) or any(
            len(self.font.face.reference_table(t)) > 4 for t in ("glyf", "CFF ", "CFF2")
        )

    def check_character_map(self) -> None:
        """To HarfBuzz a map that it cannot read is a map without characters."""
        with as_damage(self.file):
            self.tables.getBestCmap()

    def _check_truly_blank(self, run: list[Placed]) -> None:
        """HarfBuzz draws nothing for a glyph that it cannot read; fontTools tells the two apart."""
        with as_damage(self.file):
            for placed in run:
                self.tables.getGlyphSet()[self.tables.getGlyphName(placed.glyph_id)].draw(NullPen())


def described(style: str, axes: Mapping[str, float]) -> str:
    return " ".join([style, *(f"{tag}={value:g}" for tag, value in axes.items())]).strip()


def _set_language(buffer: hb.Buffer, language: str | None) -> None:
    # Left unset, the language would be that of the machine's locale.
    buffer.language = language or "und"
    if language and language.isupper() and len(language.strip()) in (3, 4):
        buffer.set_language_from_ot_tag(language.ljust(4))
