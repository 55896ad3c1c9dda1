"""Weight: are the strokes as thick as the Latin's?

Stems are held against stems, bowls against bowls and diagonals against diagonals, because a sound typeface
draws each a little differently. The limits are lopsided: bold and monospaced typefaces thin their crowded
letters on purpose, but hardly ever thicken one.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..opentype.glyph import Glyph
from ..verdict import Deviation, Rule
from . import guides
from .groups import Group
from .thickness import Kinds, Thickness, Usual, main_stroke, thicknesses


def _rule(name: str, light: float, heavy: float) -> Rule:
    return Rule(name, "%", under=(light, "too light"), over=(heavy, "too heavy"))


_SETS = {
    "lower-case": _rule("lower-case weight", 0.13, 0.045),
    "capital": _rule("capital weight", 0.062, 0.045),
}
_OTHER_SET = _rule("set weight", 0.25, 0.1)
_BOWLS = _rule("weight of the bowls", 0.2, 0.07)
_STEM = _rule("weight of one stem", 0.28, 0.08)
_CURVE = _rule("weight of one bowl or diagonal", 0.28, 0.12)
_ANY = _rule("weight of one glyph", 0.35, 0.38)
_FREE = _rule("weight of a free-form letter", 0.6, 0.38)
_FREE_SET = _rule("set weight", 0.5, 0.1)
"""Greek lower case may have its thick strokes level, where a scanline does not cross them."""
_SYMBOL = _rule("symbol weight", 0.85, 0.55)

_PLAINEST = "нпгтцчБГПЦЧΓΠ"
_WITH_STEM = frozenset(_PLAINEST + "вджиклмрфшщъыьюя" + "ВДЕЖИКЛМНРТФШЩЪЫЬЮЯ" + "ΒΕΗΙΚΡΤΦΨ")
"""A straight upright stroke in any other letter may be the side of a squarish bowl."""
_WITH_BOWL = frozenset("бвзофъыьэюяє" + "БВЗОФЪЫЬЭЮЯЄ" + "ΘΟΦΩ")
_CURSIVE = "илнптцчшщ"
_STROKED_SYMBOLS = "?()[]{}/\\&€£¥₽₴§#%+-=<>|−×±–—№"


def examine(group: Group) -> Iterator[Deviation]:
    slant = group.instance.slant
    if not (models := thicknesses(group.models, slant)):
        return
    comparison = _WeightComparison(group, Usual(models, group.like), thicknesses(group.glyphs, slant))
    glyphs = [glyph for char, glyph in group.glyphs.items() if char in comparison.script]
    if group.kind == "symbol" and not group.like:
        yield from (comparison.roughly(_SYMBOL, glyph) for glyph in glyphs if glyph.char in _STROKED_SYMBOLS)
        return
    exact = group.like or (group.is_letters and group.script != "Latin" and not group.is_free)
    for glyph in glyphs:
        if group.is_copied(glyph):
            yield Deviation(_ANY, 0, glyph.char, "")
            continue
        yield comparison.roughly(_FREE if group.is_free else _ANY, glyph)
        yield from comparison.stroke_by_stroke(glyph)
    if not group.like:
        yield from guides.examine(guides.WEIGHT, group)
    yield from comparison.as_a_set(glyphs, exact)


@dataclass(frozen=True, slots=True)
class _WeightComparison:
    """Compares the strokes of a group with those of its models."""

    group: Group
    usual: Usual
    script: Mapping[str, Kinds]

    def as_a_set(self, glyphs: list[Glyph], exact: bool) -> Iterator[Deviation]:
        group, usual = self.group, self.usual
        stems, bowls = {}, {}
        for glyph in glyphs if exact else ():
            kinds = self.script[glyph.char]
            if (bowl := kinds.get("bowl")) and glyph.base in _WITH_BOWL:
                bowls[glyph.char] = _against(_BOWLS, bowl, bowl.within(usual.bowls[0], usual.heavy_bowl))
            if self._is_cursive(glyph):
                main = main_stroke(kinds)
                stems[glyph.char] = _against(_STEM, main, main.within(usual.cursive[0], usual.cursive[-1]))
            elif (stem := kinds.get("stem")) and (group.like or glyph.base in _WITH_STEM):
                stems[glyph.char] = _against(_STEM, stem, usual.stem)
        if len(bowls) >= 4:
            yield from group.as_a_set(_BOWLS, bowls)
        if len(stems if group.like else stems.keys() & set(_PLAINEST)) >= 2:
            yield from group.as_a_set(_SETS.get(group.kind, _OTHER_SET), stems, _PLAINEST)
        else:
            mains = [main_stroke(self.script[glyph.char]) for glyph in glyphs]
            found = {main.char: _against(_ANY, main, main.within(*usual.span(0.25))) for main in mains}
            yield from group.as_a_set(_FREE_SET if group.is_free else _OTHER_SET, found)

    def roughly(self, rule: Rule, glyph: Glyph) -> Deviation:
        """Holds for any shape: the main stroke against the span of the models' main strokes."""
        main = main_stroke(self.script[glyph.char])
        lightest, heaviest = self.usual.span(0.1)
        if main < lightest and not (main.kind == "stem" and glyph.base in _WITH_STEM):
            # The spine of s is no stem, bowl or diagonal, but it is where the weight is.
            main = Thickness(
                min(max(main.units, glyph.analysis.broadest), lightest.units), main.char, "stroke"
            )
        return _against(rule, main, main.within(lightest, heaviest))

    def stroke_by_stroke(self, glyph: Glyph) -> Iterator[Deviation]:
        """Only a plain stem can be too light: any other letter may have thin strokes beside its main ones."""
        kinds, usual = self.script[glyph.char], self.usual.without(glyph.char)
        stem = kinds.get("stem")
        # An italic or Bulgarian г is all spine.
        is_plain = glyph.base in _PLAINEST and glyph.base != "г" and not self._is_cursive(glyph)
        if stem and is_plain and stem < usual.stems[0]:
            yield _against(_STEM, stem, usual.stems[0])
        # A font with only some Latin letters may lack the guides.
        if self.group.like or (len(self.group.models) < 26 and self.group.script == "Cyrillic"):
            diagonal = max(usual.diagonals[-1], usual.heavy_stem)
            upright = usual.heavy_bowl if glyph.base in _WITH_BOWL else usual.heavy_stem
            heaviest = {"stem": upright, "bowl": usual.heavy_bowl, "diagonal": diagonal}
            for kind, model in heaviest.items():
                if kind in kinds and kinds[kind] > model:
                    yield _against(_STEM if kind == "stem" else _CURVE, kinds[kind], model)

    def _is_cursive(self, glyph: Glyph) -> bool:
        """A written stem swells and bends, so that only its thickest point can be compared."""
        written = self.group.instance.is_italic and bool(self.usual.cursive) and not self.group.like
        return written and glyph.base in _CURSIVE


def _against(rule: Rule, stroke: Thickness, model: Thickness) -> Deviation:
    if stroke.units == model.units:
        return Deviation(rule, 0, stroke.char, "")
    detail = f"a {stroke.kind} of {stroke.units:.0f} units against {model.units:.0f} for {model.char}"
    return Deviation(rule, stroke.units / model.units - 1, stroke.char, detail)
