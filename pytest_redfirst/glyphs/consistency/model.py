"""What each letter's measures should be, given the rest of its font."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..charsets import CYRILLIC, FIGURES, GREEK, HOMOGLYPHS, kind_of, script_of
from ..geometry.outlines import Bools, Floats, Ints
from .measures import BAR, BOWL, MAIN, MARGIN, NAMES, SERIF, TOP, WIDTH, Measures

REFERENCES = (
    *("vwxyz", "mnr", "bdhkl", "ceos", "gpqy", "EFHILT", "BDPR", "CGOQS", "AKMVXY"),
    *("n", "u", "o", "x", "h", "H", "O", "E"),
)
"""Latin letters that are built alike. Their medians describe a font, so one faulty letter changes little."""
BASIC = frozenset(CYRILLIC.basic + GREEK.basic + FIGURES.basic)
SETS = ("Cyrillic lower case", "Cyrillic capitals", "Greek lower case", "Greek capitals", "figures")
LATIN_GUIDES, OWN_GUIDES = 3, 4
_VOTE_FLOOR = np.array([0.004, 0.004, *[0.015] * 5, 0.02, 0.05, *[0.003] * 5, 0.002])
"""For each measure, what is added to a letter's spread before that sets the weight of its vote."""
_SNAP = np.array([0.004, 0.004, *[0.012] * 7, *[0.002] * 6])


@cache
def set_of(char: str) -> str:
    """The name of the set that a character is judged in as a whole; empty if it is only judged alone."""
    kind, script = kind_of(char), script_of(char)
    if kind == "figure":
        return "figures"
    if script not in ("Cyrillic", "Greek"):
        return ""
    return f"{script} {'capitals' if kind == 'capital' else 'lower case'}"


class Roles(NamedTuple):
    """What part each of some characters plays in the model."""

    sets: Ints
    """The index into `SETS`, or -1."""
    is_lower: Bools
    is_latin: Bools
    """Whether it is one of A to z, from which all others are predicted."""
    is_basic: Bools
    has_vote: Bools
    """Whether it speaks for its set. Homoglyphs do not, since they are mostly copies."""
    homoglyphs: Ints
    """The index of its Latin homoglyph, or -1."""
    references: Ints
    """The indices of the letters of each reference, filled up with -1."""


@lru_cache(maxsize=32)
def roles_of(chars: str) -> Roles:
    return Roles(
        np.array([SETS.index(name) if (name := set_of(char)) else -1 for char in chars]),
        np.array([char.islower() for char in chars]),
        np.array([char.isascii() and char.isalpha() for char in chars]),
        np.array([char in BASIC or char.isascii() for char in chars]),
        np.array([char in BASIC and char not in HOMOGLYPHS for char in chars]),
        np.array([chars.find(HOMOGLYPHS.get(char, " ")) for char in chars]),
        np.array([[chars.find(char) for char in letters.ljust(6)] for letters in REFERENCES]).T,
    )


def median(values: Floats, weights: Floats | None = None) -> Floats:
    """The weighted median along the first axis, leaving out NaN. It is NaN where nothing is left."""
    if not len(values):
        return np.full(values.shape[1:], np.nan)
    flat = values.reshape(len(values), -1)
    each = np.arange(flat.shape[1])
    if weights is None:
        ranked, counts = np.sort(flat, axis=0), (~np.isnan(flat)).sum(axis=0)
        low, high = (counts - 1) // 2, counts // 2
    else:
        order = np.argsort(flat, axis=0)
        ranked = flat[order, each]
        total = np.where(np.isnan(values), 0, weights).reshape(flat.shape)[order, each].cumsum(axis=0)
        low, high = ((total >= total[-1] * half).argmax(axis=0) for half in (0.499999, 0.500001))
    found: Floats = (ranked[low, each] + ranked[high, each]) / 2
    return found.reshape(values.shape[1:])


class Errors(NamedTuple):
    """How far each measure of each glyph is from what was expected, in the units of `Measures.values`."""

    rows: Ints
    """The model's row for each glyph."""
    style: Floats
    spreads: Floats
    tails: Floats
    from_latin: Floats
    """Going by the Latin alone."""
    of_set: Floats
    """The part of that which the glyph's whole set shares."""
    by_guides: Floats
    """Going by each of the glyph's guides, the Latin ones first, with the error of the set left out."""
    own: Floats
    """The median of those and of the regression's error, likewise."""


@dataclass(frozen=True)
class Model:
    """A linear regression and a few guides for each measure of each form of a letter.

    The regression goes by the Latin alone. It starts from the reference that the letter follows most closely,
    its anchor, and corrects for the other references, the font's style and the traits of the drawing. What it
    gets wrong about a whole set, such as the Cyrillic capitals, is the error of that set.

    Guides are single letters, Latin or of the same script, that released fonts keep at a steady distance from
    this one: a bold that thins ш also thins щ. They vote, so a few that are wrong together are outvoted.
    For a guide that the font lacks, the regression votes.

    Every array has one row for each form, and then one column for each measure.
    """

    forms: NDArray[np.str_]
    centres: Floats
    """The median in released fonts. NaN if too few of them have this measure."""
    anchors: Ints
    latin_weights: Floats
    spreads: Floats
    """The usual size of the regression's error."""
    guides: Ints
    """The rows of the guides, or -1."""
    distances: Floats
    """By how much the measure usually exceeds that of each guide."""
    tails: Floats
    """How far the guides' vote is off in the worst tenth of released fonts: under, then over."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        forms = self.forms.tolist()
        # A form that released fonts do not have, such as a rising ɣ, is held to one that they do have.
        upright = {form[0]: row for row, form in reversed(list(enumerate(forms)))}
        return upright | {form: row for row, form in enumerate(forms)}

    def knows(self, char: str) -> bool:
        return char in self._rows

    def rows(self, font: Measures) -> Ints:
        rows = self._rows
        return np.array([rows.get(f, rows.get(f.removesuffix(" italic"), rows[f[0]])) for f in font.forms])

    def references(self, font: Measures) -> Floats:
        """How far each reference is from its centre. One that the font lacks follows the rest of its case."""
        offsets = np.vstack([font.values - self.centres[self.rows(font)], np.full(len(NAMES), np.nan)])
        found = median(offsets[roles_of(font.chars).references])
        is_lower = np.array([chars.islower() for chars in REFERENCES])[:, None]
        cases = np.where(is_lower, median(found[is_lower[:, 0]]), median(found[~is_lower[:, 0]]))
        return np.where(np.isnan(found), np.where(np.isnan(cases), median(found), cases), found)

    def errors(self, font: Measures, faulty: Bools | None = None) -> Errors:
        """`faulty` has, by glyph and measure, what is known to be wrong. That has no say in the rest."""
        rows, references = self.rows(font), self.references(font)
        style = style_of(font, references)
        anchored, regressors = regressors_of(references, self.anchors[rows], style, font.traits)
        expected = (
            self.centres[rows] + anchored + np.einsum("gmr,gmr->gm", regressors, self.latin_weights[rows])
        )
        values = font.values
        from_latin = values - _snapped(expected, values, font.chars)
        trusted = from_latin if faulty is None else np.where(faulty, np.nan, from_latin)
        of_set = set_errors(font.chars, trusted, self.spreads[rows])
        table = np.full((len(self.forms) + 1, len(NAMES)), np.nan)
        table[rows] = np.where(np.isnan(trusted), np.nan, values - of_set)
        foretold = table[self.guides[rows], np.arange(len(NAMES))[:, None]] + self.distances[rows]
        by_regression = (from_latin - of_set)[..., None]
        by_guides = np.where(np.isnan(foretold), by_regression, (values - of_set)[..., None] - foretold)
        votes = np.sort(np.concatenate([by_guides, by_regression], axis=2))
        middle = (votes[..., (votes.shape[2] - 1) // 2] + votes[..., votes.shape[2] // 2]) / 2
        own = values - _snapped(values - middle, values, font.chars)
        # No letter is further off than it is from its Latin homoglyph, which most fonts copy.
        latin = roles_of(font.chars).homoglyphs
        apart = np.where(latin[:, None] < 0, np.nan, values - values[latin])
        from_latin, own = (np.where(np.abs(apart) < np.abs(each), apart, each) for each in (from_latin, own))
        return Errors(rows, style, self.spreads[rows], self.tails[rows], from_latin, of_set, by_guides, own)


def style_of(font: Measures, references: Floats) -> Floats:
    """A few numbers that are about 0 in a regular text face, and seldom beyond 2."""
    lower, capitals = references[1], references[5]
    weight = (lower[MAIN] - lower[TOP]) / 0.4
    contrast = (capitals[MAIN] - capitals[BAR]) / 0.4
    width = (lower[WIDTH] - lower[TOP]) / 0.12
    size = (lower[TOP] - capitals[TOP]) / 0.07
    mono, italic = float(font.is_monospaced), float(abs(font.slant) > 2)
    bold = np.fmax(weight, 0)
    style = weight, bold, contrast, width, size, capitals[SERIF] / 0.02, lower[MARGIN] / 0.025
    found = np.array([*style, 2 * mono, 2 * italic, 2 * mono * weight, bold * contrast])
    return np.where(np.isnan(found), 0, found.clip(-3, 3))


def regressors_of(references: Floats, anchors: Ints, style: Floats, traits: Floats) -> tuple[Floats, Floats]:
    """For each glyph and measure, its anchor's offset and the inputs of the regression."""
    anchored = references[anchors, np.arange(len(NAMES))]
    regressors = np.ones((*anchors.shape, len(REFERENCES) + len(style) + traits.shape[1] + 1))
    regressors[..., : len(REFERENCES)] = (references.T - anchored[..., None]).clip(-0.4, 0.4)
    regressors[..., len(REFERENCES) : len(REFERENCES) + len(style)] = style
    regressors[..., -traits.shape[1] - 1 : -1] = traits[:, None]
    return anchored, regressors


def set_error(errors: Floats, spreads: Floats) -> Floats:
    """What some letters share. Those that released fonts agree on count most, but no few can outvote all."""
    return median(errors, 1 / (spreads + _VOTE_FLOOR) ** 2)


def set_errors(chars: str, errors: Floats, spreads: Floats) -> Floats:
    """For each glyph, the error of its set; 0 if fewer than two letters speak for it."""
    roles, shared = roles_of(chars), np.zeros(errors.shape)
    for index in set(roles.sets.tolist()) - {-1}:
        voters = (roles.sets == index) & roles.has_vote
        enough = np.isfinite(errors[voters]).sum(axis=0) > 1
        shared[roles.sets == index] = np.where(enough, set_error(errors[voters], spreads[voters]), 0)
    # Too few letters have a bowl that is measured for it to have an error of their set.
    shared[:, BOWL] = shared[:, TOP]
    return shared


def _snapped(expected: Floats, values: Floats, chars: str) -> Floats:
    """A value this near to that of n or H is meant to be the same, and a designer would type that number."""
    for char in "OoxHn":
        if char in chars:
            latin = values[chars.index(char)]
            near = np.abs(expected - latin) < _SNAP
            near[chars.index(char)] = False
            expected = np.where(near, latin, expected)
    return expected
