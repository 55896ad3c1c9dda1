"""Fonts for the tests: matplotlib's with seeded defects, and small ones drawn from polygons."""

import io
from functools import cache
from pathlib import Path

import matplotlib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from benchmarks import glyph_seeds as seeds
from pytest_redfirst import glyphs
from pytest_redfirst.measurement import CheckFailed, Readings

from ..checks import failure

SHIPPED = Path(matplotlib.get_data_path(), "fonts", "ttf")
SANS, SERIF, MONO, ITALIC = (
    SHIPPED / f"{name}.ttf" for name in ("DejaVuSans", "STIXGeneral", "DejaVuSansMono", "STIXGeneralItalic")
)
OWN_CYRILLIC = seeds.own_letters(glyphs.CYRILLIC)

typeface = cache(seeds.Typeface)


def seeded(defect, chars=OWN_CYRILLIC, path=SANS):
    return typeface(path).seeded(defect, chars)


def box(left, bottom, right, top):
    """Clockwise, as TrueType wants a stroke."""
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def gate(height, stem=80):
    """The advance and contours of a letter like п, made of overlapping strokes."""
    return 600, [
        box(80, 0, 80 + stem, height),
        box(520 - stem, 0, 520, height),
        box(80, height - 70, 520, height),
    ]


LETTERS = {
    **dict.fromkeys("nxuнп", gate(500)),
    **dict.fromkeys("HП", gate(700)),
    " ": (250, []),
}


def drawn(letters=None, *, features="", ascent=900, cff=False, notdef=()):
    """A font of LETTERS and `letters`, each an advance and polygons. A longer key is a glyph's name."""
    letters = {key: drawing for key, drawing in (LETTERS | (letters or {})).items() if drawing}
    named = {".notdef": (500, notdef)} | {name_of(key): drawing for key, drawing in letters.items()}
    builder = FontBuilder(1000, isTTF=not cff)
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap({ord(key): name_of(key) for key in letters if len(key) == 1})
    outlines = {name: _outline(*drawing, cff) for name, drawing in named.items()}
    if cff:
        builder.setupCFF("Drawn", {}, outlines, {})
    else:
        builder.setupGlyf(outlines)
    lefts = {
        name: min((x for points in contours for x, _ in points), default=0)
        for name, (_, contours) in named.items()
    }
    builder.setupHorizontalMetrics({name: (advance, lefts[name]) for name, (advance, _) in named.items()})
    builder.setupHorizontalHeader(ascent=ascent, descent=-250)
    builder.setupNameTable({"familyName": "Drawn", "styleName": "Regular", "fullName": "Drawn"})
    builder.setupOS2()
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    return saved(builder.font)


def name_of(key):
    return f"u{ord(key):04X}" if len(key) == 1 else key


def _outline(advance, contours, cff):
    pen = T2CharStringPen(advance, None) if cff else TTGlyphPen(None)
    for points in contours:
        first, *rest = points[::-1] if cff else points
        pen.moveTo(first)
        for point in rest:
            pen.lineTo(point)
        pen.closePath()
    return pen.getCharString() if cff else pen.glyph()


def opened(data):
    return TTFont(io.BytesIO(data))


def saved(font, flavor=None):
    font.flavor = flavor
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def told(checker, *arguments, **options):
    return [finding.message for finding in failure(checker, *arguments, **options).findings]


def blamed(checker, *arguments, **options):
    return {char for finding in failure(checker, *arguments, **options).findings for char in finding.chars}


def readings(checker, *arguments, **options):
    with Readings() as heard:
        try:
            checker(*arguments, **options)
        except CheckFailed:
            assert heard.findings
    return heard
