"""The thickest strokes of glyphs, and what is usual among a set of models."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..opentype.glyph import Glyph

_STEMS = "nhulrimbdpq" + "HEFLTIBDPR"
_BOWLS = "obdpqce" + "OCDG"
_DIAGONALS = "vxy" + "VXYA"


class Thickness(NamedTuple):
    """The thickness of one stroke of one character."""

    units: float
    char: str
    kind: str
    """Stem, bowl, diagonal or bar."""

    def within(self, lightest: Thickness, heaviest: Thickness) -> Thickness:
        """Itself if it lies between the two; else the nearer one."""
        return min(max(self, lightest), heaviest)


Kinds = Mapping[str, Thickness]
"""A glyph's thickest stroke of each kind."""


def thicknesses(glyphs: Mapping[str, Glyph], slant: float) -> dict[str, Kinds]:
    return {
        char: {kind: Thickness(units, char, kind) for kind, units in found.items()}
        for char, glyph in glyphs.items()
        if (found := glyph.thicknesses(slant))
    }


def main_stroke(kinds: Kinds) -> Thickness:
    """The thickest. A bar counts only if it is alone, since a tail under it reads as part of it."""
    return max([stroke for kind, stroke in kinds.items() if kind != "bar"] or kinds.values())


def quantile(ranked: list[Thickness], share: float) -> Thickness:
    return ranked[round(share * (len(ranked) - 1))]


def _familiar(stroke: Thickness, ranked: list[Thickness]) -> Thickness:
    """The same thickness under the name of n or H, if they have it: that is what a designer compares with."""
    alike = (s for s in ranked if s.char in "nH" and round(s.units) == round(stroke.units))
    return stroke._replace(char=next(alike, stroke).char)


class Usual:
    """What the models' strokes are like. Each list runs from light to heavy.

    Among Latin letters only those with a plain stem, bowl or diagonal count, and the extremes are trimmed.
    Models that the user chose all count.
    """

    def __init__(self, models: Mapping[str, Kinds], chosen: bool) -> None:
        self._models, self._chosen = models, chosen
        self.mains = sorted(map(main_stroke, models.values()))
        self.cursive = [stroke for stroke in self.mains if stroke.char in "num"]
        self.stems = self._ranked("stem", _STEMS) or self.mains
        self.bowls = self._ranked("bowl", _BOWLS) or self.stems
        self.diagonals = self._ranked("diagonal", _DIAGONALS) or self.stems
        self.stem = _familiar(quantile(self.stems, 0.5), self.stems)
        self.heavy_stem = _familiar(quantile(self.stems, 1 if chosen else 0.85), self.stems)
        round_sides = self._ranked("bowl", "oO") + self._ranked("stem", "oO")
        self.heavy_bowl = max(self.heavy_stem, quantile(self.bowls, 1 if chosen else 0.75), *round_sides)

    def _ranked(self, kind: str, chars: str) -> list[Thickness]:
        counted = (kinds for char, kinds in self._models.items() if self._chosen or char in chars)
        return sorted(kinds[kind] for kinds in counted if kind in kinds)

    def without(self, char: str) -> Usual:
        if char not in self._models or len(self._models) == 1:
            return self
        return Usual({other: kinds for other, kinds in self._models.items() if other != char}, self._chosen)

    def span(self, trimmed: float) -> tuple[Thickness, Thickness]:
        return quantile(self.mains, trimmed), quantile(self.mains, 1 - trimmed)
