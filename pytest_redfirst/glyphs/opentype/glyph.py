"""One character as the font draws it."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..charsets import base_of
from ..geometry.outlines import Contour, Floats, Placed, enclosing
from ..geometry.strokes import ROWS, Stroke, StrokeAnalysis

UPRIGHT = frozenset("BDEFHILPTbdhilmnpqruБВГЕНПРТЦШЩЪЫЬЮІЏҐнпцшщџірΒΓΕΗΙΠΡΤη")
"""Letters whose longest straight stroke is a stem in any typeface, so that it gives their slant."""

_DOTTED = "ijіј" + "гпт"
"""The last three carry a bar in Serbian italics."""

_STEM_LEANS = 5.0
"""A straight stroke within so many degrees of the typeface's slant is a stem."""


class Glyph:
    """The outline and advance that one character is shaped to, and what is measured on them."""

    analysis: StrokeAnalysis
    """Set, with `bar`, by `Instance.with_strokes`."""
    bar: float | None

    def __init__(self, char: str, run: Sequence[Placed], contours: list[Contour]) -> None:
        self.char, self.base = char, base_of(char)
        self.run = run
        self._thicknesses: dict[float, dict[str, float]] = {}
        self.advance = sum(placed.advance for placed in run)
        self.contours = contours
        self.bounds = self.body_bounds = enclosing([contour.bounds for contour in contours])
        self.body = contours
        """The contours of the letter itself, without a dot or accent above it."""
        if self.base != char or char in _DOTTED:
            low = 0.4 * self.bounds.top
            reach = max(
                (c.bounds.top for c in contours if c.bounds.bottom < low or c.bounds.height > low),
                default=math.inf,
            )
            # A bar may be a contour of its own that lies on the stem. An accent may touch, but rises further.
            ceiling = math.inf if char in "гпт" else 1.12 * reach
            self.body = [
                c for c in contours if c.bounds.bottom <= reach and c.bounds.top <= ceiling
            ] or contours
            self.body_bounds = enclosing([contour.bounds for contour in self.body])

    @cached_property
    def drawing(self) -> tuple[int, ...]:
        """Equal for two bodies that are the same drawing, wherever each stands in its advance."""
        box, (x, y) = self.body_bounds, self.analysis.centroid
        return tuple(map(round, (box.width, box.bottom, box.top, self.analysis.area, x - box.left, y)))

    def copy_of(self, base: "Glyph") -> list[Contour]:
        """The contours that repeat the body of `base`, wherever they stand; none unless all are there."""
        by_size = {_size(contour): contour for contour in self.contours}
        sizes = [_size(contour) for contour in base.body]
        return [by_size[size] for size in sizes] if all(size in by_size for size in sizes) else []

    @property
    def is_joined_to_accent(self) -> bool:
        return self.base != self.char and len(self.body) == len(self.contours)

    @property
    def has_level_top(self) -> bool:
        """Whether two neighbouring points lie at the top."""
        top = self.body_bounds.top
        return any(b"\1\1" in (c.points[1] == top).tobytes() for c in self.body if c.bounds.top == top)

    @cached_property
    def slant(self) -> float | None:
        """The angle of the longest straight stroke that could be a stem."""
        for stroke in self.analysis.straights:
            if stroke.length >= max(0.25, self._as_long_as_wide(stroke)) and abs(stroke.angle) < 32:
                return stroke.angle
        return None

    def straights(self, slant: float) -> tuple[list[Stroke], list[Stroke]]:
        """Stems and diagonals. What is short beside the rest, or wider than long, is a serif or a bar."""
        own = self.slant if self.base in UPRIGHT else None
        axis = slant if own is None else own
        stems: list[Stroke] = []
        diagonals: list[Stroke] = []
        for stroke in self.analysis.straights:
            kind = stems if abs(stroke.angle - axis) < _STEM_LEANS else diagonals
            shortest = max(0.13, self._as_long_as_wide(stroke), 0.5 * kind[0].length if kind else 0)
            if stroke.length >= shortest:
                kind.append(stroke)
        return stems, diagonals

    def _as_long_as_wide(self, stroke: Stroke) -> float:
        """The length, as a share of the glyph, below which so thick a stroke is rather a bar."""
        return 0.6 * stroke.thickness / self.body_bounds.height

    def thicknesses(self, slant: float) -> dict[str, float]:
        """The thickest stroke of each kind that the glyph has: stem, diagonal, bowl and bar."""
        if slant in self._thicknesses:
            return self._thicknesses[slant]
        found = self._thicknesses[slant] = {}
        for kind, strokes in zip(("stem", "diagonal"), self.straights(slant), strict=True):
            if strokes:
                found[kind] = max([stroke.thickness for stroke in strokes])
        if self.analysis.bowl:
            found["bowl"] = self.analysis.bowl
        if self.bar:
            found["bar"] = self.bar
        return found


def _size(contour: Contour) -> tuple[int, ...]:
    box = contour.bounds
    return round(box.width), round(box.bottom), round(box.top), contour.points.shape[1]


def shear(degrees: float) -> float:
    """How far a stroke at this slant moves to the right for each unit of height."""
    return math.tan(math.radians(degrees))


def upright_sides(glyphs: Sequence[Glyph], slant: float, pivot: float) -> tuple[Floats, Floats]:
    """The silhouettes with the slant taken out about the height `pivot`, and the height of each row."""
    bottoms, tops = np.array([glyph.body_bounds[1::2] for glyph in glyphs]).T[:, :, None]
    heights = bottoms + (tops - bottoms) * (np.arange(ROWS) + 0.5) / ROWS
    silhouettes = np.array([glyph.analysis.silhouette for glyph in glyphs])
    return silhouettes - (shear(slant) * (heights - pivot))[:, None], heights
