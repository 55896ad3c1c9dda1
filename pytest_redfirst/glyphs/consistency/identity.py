"""Identity: is each letter drawn as that letter, and not as another, or mirrored, or in the wrong order?

A letter's raster is projected into a space in which the styles of one letter lie close together and different
letters far apart. Each letter has a few prototypes there, one for each way in which released typefaces draw
it, so a cursive т may look like m. A letter is at fault only if something else explains it much better.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..charsets import script_of, spelt
from ..findings import Deviation, Rule
from ..geometry.outlines import Floats, Ints
from ..opentype.glyph import Glyph
from .limits import QUALITIES
from .model import BASIC
from .rasters import HEIGHT, WIDTH, rasters_of

LEAST_LIMIT = 0.54
_NEAR = 2.0
"""Added to each squared distance, whose usual size is 1, so that of two close fits neither is much better."""
_RULE = Rule(
    "identity",
    "%",
    over=(LEAST_LIMIT, ""),
    explains=tuple(quality.name for quality in QUALITIES),
)
_PIXELS = np.arange(HEIGHT * WIDTH).reshape(HEIGHT, WIDTH)
_MISTAKES = [
    ("", _PIXELS),
    ("is mirrored, and should be flipped left to right", _PIXELS[:, ::-1]),
    ("is upside down, and should be flipped top to bottom", _PIXELS[::-1]),
    ("is turned, and should be rotated by 180°", _PIXELS[::-1, ::-1]),
    *(
        ("has its two parts in the wrong order", _PIXELS[:, [*range(cut + 1, WIDTH), cut, *range(cut)]])
        for cut in (3, 4, 5, WIDTH - 6, WIDTH - 5, WIDTH - 4)
    ),
]
"""Each with the order of pixels that would undo it."""
_HARMLESS = (
    "AHIMOTUVWXYilmovwx08АЖМНОПТФХШжмнопфхшΑΔΗΘΙΛΜΞΟΠΤΥΦΧΨΩθο",
    "BCDEHIKOXclox038ВЕЖЗКНОСФХЭЮвжзкносфхэюΒΕΗΘΙΚΞΟΣΦΧεθο",
    "HINOSXZlosxz08ЖИНОФХжинофхΖΗΘΙΝΞΟΦΧθο",
    *["ЫыЮюЉљЊњÆæŒœ"] * 6,
)
"""For each flip, the symmetrical letters. For each reordering, instead, the letters of two parts."""
_IS_OF_PARTS = np.arange(len(_HARMLESS)) > 2
_UNDOING = np.array([order.ravel() for _, order in _MISTAKES])


@dataclass(frozen=True)
class Shapes:
    """The fitted prototypes of each letter, and how much better another explanation may fit it."""

    chars: NDArray[np.str_]
    projection: Floats
    """From the pixels of a raster into the space of the prototypes."""
    prototypes: Floats
    owners: Ints
    """For each prototype the index of its letter, in rising order."""
    alike: Ints
    """For each two letters, 1 if released typefaces draw the first so that it passes for the second."""
    limits: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {char: row for row, char in enumerate(self.chars.tolist())}

    @cached_property
    def _rivals(self) -> tuple[Ints, NDArray[np.float32], NDArray[np.float32]]:
        """The owners, prototypes and squared lengths of the common letters, which may stand in for others."""
        is_common = np.array([char in BASIC or char.isascii() for char in self.rows])[self.owners]
        prototypes = self.prototypes[is_common].astype(np.float32)
        return self.owners[is_common], -2 * prototypes.T, (prototypes**2).sum(axis=1)

    @cached_property
    def _undoing(self) -> NDArray[np.float32]:
        """The projection after undoing each mistake, side by side."""
        return np.hstack([self.projection[order.argsort()] for order in _UNDOING]).astype(np.float32)

    @cached_property
    def _is_excused(self) -> NDArray[np.bool_]:
        return self.alike.astype(bool)[:, self._rivals[0]]

    @cached_property
    def _is_harmless(self) -> NDArray[np.bool_]:
        """By letter and mistake, whether that leaves the letter what it is."""
        listed = np.array([[char in chars for chars in _HARMLESS] for char in self.rows])
        return np.where(_IS_OF_PARTS, ~listed, listed)

    @cached_property
    def _by_letter(self) -> Ints:
        """The indices of each letter's prototypes. A letter that has fewer than others repeats its last."""
        counts = np.bincount(self.owners)[:, None]
        found: Ints = counts.cumsum()[:, None] - counts + np.minimum(np.arange(counts.max()), counts - 1)
        return found

    def doubts(self, chars: str, rasters: Floats) -> tuple[Floats, Ints]:
        """By what share the best other explanation of each raster is nearer than its letter, and which it is.

        An explanation is the index of another letter or, counted on from the last letter, of a mistake.
        """
        rows, each = np.array([self.rows[char] for char in chars]), np.arange(len(chars))
        points = (rasters.reshape(len(chars), -1).astype(np.float32) @ self._undoing).reshape(
            len(chars), len(_MISTAKES), -1
        )
        own, lengths = self.prototypes[self._by_letter[rows]], (points**2).sum(axis=2)
        undone = lengths + ((own**2).sum(axis=2)[:, None] - 2 * points @ own.swapaxes(1, 2)).min(axis=2)
        owners, factors, squares = self._rivals
        others = points[:, 0] @ factors + squares
        others[self._is_excused[rows]] = np.inf
        undone[:, 1:][self._is_harmless[rows]] = np.inf
        rival, mistake = others.argmin(axis=1), undone[:, 1:].argmin(axis=1) + 1
        as_rival, as_mistake = others[each, rival] + lengths[:, 0], undone[each, mistake]
        explanations = np.where(as_rival < as_mistake, owners[rival], len(self.chars) + mistake)
        return 1 - (np.minimum(as_rival, as_mistake) + _NEAR) / (undone[:, 0] + _NEAR), explanations

    def examine(self, glyphs: Sequence[Glyph], slant: float) -> Iterator[Deviation]:
        if not (glyphs := [glyph for glyph in glyphs if glyph.base in self.rows and glyph.analysis.area]):
            return
        doubts, explanations = self.doubts("".join(g.base for g in glyphs), rasters_of(glyphs, slant))
        slacks = self.limits[[self.rows[glyph.base] for glyph in glyphs]] - LEAST_LIMIT
        yield Deviation(_RULE, 0, "")
        for index in np.flatnonzero(doubts > slacks).tolist():
            why, slack = self._in_words(explanations[index], glyphs[index].base), float(slacks[index])
            yield Deviation(_RULE, doubts[index] - slack, glyphs[index].char, why, slack=slack)

    def _in_words(self, explanation: int, char: str) -> str:
        if explanation >= len(self.chars):
            return _MISTAKES[explanation - len(self.chars)][0]
        other = str(self.chars[explanation])
        in_its_case = other.upper() if char.isupper() else other.lower()
        if in_its_case in self.rows and self.alike[self.rows[in_its_case], explanation]:
            other = in_its_case
        return f"is drawn like the {script_of(other) or 'figure'} {spelt(other)}"
