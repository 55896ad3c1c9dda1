"""Judges letters and figures by the fitted model: each whole set first, and then each letter within its set.

`python -m benchmarks.glyph_fit` fits the numbers to released typefaces, and writes them to `model.npz`.
"""

from __future__ import annotations

import math
import string
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..findings import Deviation, Rule, should_be
from ..geometry.outlines import Bools, Floats
from ..opentype.instance import Instance
from .identity import Shapes
from .limits import (
    ALONE,
    FLOORS,
    QUALITIES,
    Evidence,
    Limits,
    Quality,
    by_quality,
    evidence,
    leniency,
    on_its_side,
)
from .measures import IS_RATIO, NAMES, SLANT, TOP, Measures, measures_of
from .model import BASIC, SETS, Model, roles_of, set_error, set_of

FILE = Path(__file__).with_name("model.npz")
_IS_RATIO = IS_RATIO[[quality.columns[0] for quality in QUALITIES]]
_MEASURES_OF = np.array(
    [[column in quality.columns for column in range(len(NAMES))] for quality in QUALITIES[:ALONE]]
)
_FACTORS = np.array([100 if quality.unit == "°" else 1 for quality in QUALITIES])
_SYMPTOMS = {
    "spacing": ("left side", "right side"),
    "width": ("weight", "spacing", "left side", "right side"),
}
"""A letter that was squeezed is also light and tight, but scaling it back mends all three."""
_FAMILIAR = "нпиНПГηπΠΓ10"
"""The letters that a finding on a whole set gives as its example, best first."""


Tolerances = dict[str, float | None]
"""The aspects to judge, each with the limit that replaces its defaults, if there is one."""


@dataclass(frozen=True)
class Fitted:
    """Everything that `model.npz` holds."""

    model: Model
    limits: Limits
    shapes: Shapes

    def arrays(self) -> dict[str, Any]:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        return {
            f"{name}.{f.name}": getattr(part, f.name) for name, part in parts.items() for f in fields(part)
        }


@cache
def stored() -> Fitted:
    parts: dict[str, dict[str, Any]] = {}
    with np.load(FILE) as file:
        for key, array in file.items():
            part, name = key.split(".")
            parts.setdefault(part, {})[name] = array.astype({"f": float, "i": int}.get(array.dtype.kind, str))
    return Fitted(Model(**parts["model"]), Limits(**parts["limits"]), Shapes(**parts["shapes"]))


@lru_cache(maxsize=32)
def context_of(chars: str) -> str:
    """The characters with all that they are predicted from, whether or not that was asked for."""
    sets = {set_of(char) for char in chars}
    members = [char for char in sorted(BASIC) if set_of(char) in sets and char not in "ЁЙёй"]
    return "".join(dict.fromkeys([*string.ascii_letters, *members, *chars]))


def comparison_of(instance: Instance, chars: str) -> Comparison:
    return _compared(instance, context_of(chars))


@lru_cache(maxsize=4)
def _compared(instance: Instance, context: str) -> Comparison:
    """Kept, since several checkers mostly ask about the same letters, one after another."""
    return Comparison(measures_of(instance, context), stored())


class Comparison:
    """The letters of one instance beside what the model expects of them.

    A deviation's amount is the error less its slack: the part of a letter's fitted limit that exceeds the
    rule's own. So one `tolerance=` can serve н, on which typefaces agree, and б, on which they do not.
    """

    def __init__(self, font: Measures, fitted: Fitted) -> None:
        self._font, self._fitted, self._roles = font, fitted.limits, roles_of(font.chars)
        faulty = np.zeros((len(font.chars), ALONE), bool)
        # Letters that are off together partly excuse each other. So those that are found are set aside, and
        # the rest are judged again. This names more letters, but never fails a font that would have passed.
        for _ in range(3):
            self._errors = fitted.model.errors(font, faulty @ _MEASURES_OF)
            self._shared = by_quality(self._errors.of_set)
            self._found = self._without_the_innocent(evidence(font, self._errors))
            self._limits = fitted.limits.of_letters(self._found)
            found = np.abs(self._found.errors) > self._limits
            if not (found & ~faulty).any():
                break
            faulty |= found
        self._leniency = leniency(font, self._errors)

    def _without_the_innocent(self, found: Evidence) -> Evidence:
        """A letter that is right stands out from a set that is wrong. That is no fault of the letter."""
        is_wrong = np.abs(self._shared) > on_its_side(self._fitted.of_sets[self._roles.sets], self._shared)
        whole = found.errors + (self._shared * is_wrong)[:, :ALONE]
        return found._replace(errors=found.errors.clip(np.minimum(whole, 0), np.maximum(whole, 0)))

    def examine(self, chars: str, tolerances: Tolerances) -> Iterator[Deviation]:
        """The deviations of these characters, in the aspects that `tolerances` names."""
        asked, sets = np.array([char in chars for char in self._font.chars]), self._roles.sets
        for index in sorted(set(sets[asked].tolist()) - {-1}):
            yield from self._of_the_set(index, asked & (sets == index), tolerances)
        yield from self._of_letters(asked, tolerances)

    def _of_the_set(self, which: int, members: Bools, tolerances: Tolerances) -> Iterator[Deviation]:
        """The error that the set shares, as far as the letters that were asked for have it too."""
        voters = members & self._roles.has_vote
        voters = voters if voters.any() else members
        theirs = by_quality(set_error(self._errors.from_latin[voters], self._errors.spreads[voters])[None])[0]
        shared, name = self._shared[members.argmax()], SETS[which]
        errors = np.clip(theirs, np.minimum(shared, 0), np.maximum(shared, 0))
        kind = {"case": "lower-case", "capitals": "capital"}.get(name.split()[-1], "figure")
        sizes, limits = np.abs(_shown(errors)).tolist(), self._fitted.of_sets[which].tolist()
        for index, (quality, error) in enumerate(zip(QUALITIES, errors.tolist(), strict=True)):
            if quality.aspect in tolerances and quality.in_a_set[0] and not math.isnan(error):
                rule = _rule(index, f"{kind} {quality.name}", *limits[index])
                slack = (rule.over if error > 0 else rule.under)[0] * (self._leniency[which, index] - 1)
                amount = math.copysign(max(sizes[index] - slack, 0), error)
                subject = name[0].upper() + name[1:]
                found = Deviation(rule.at(tolerances[quality.aspect]), amount, "", "", subject, slack, True)
                yield self._explained(found, index, error, members) if abs(amount) > found.side[0] else found

    def _explained(self, found: Deviation, index: int, error: float, members: Bools) -> Deviation:
        """With the letters that share the fault, and the numbers of a typical one."""
        errors, spreads = (
            by_quality(each)[:, index] for each in (self._errors.from_latin, self._errors.spreads)
        )
        # A letter is cleared if it is where it should be, unless it varies too much for that to count.
        cleared = (errors == 0) | ((np.abs(errors) < abs(error) / 3) & (spreads < abs(error) / 3))
        at_fault = np.flatnonzero(members & ~cleared if (members & ~cleared).any() else members).tolist()
        distances, chars = np.nan_to_num(np.abs(errors / error - 1), nan=np.inf).clip(0.15), self._font.chars
        example = min(at_fault, key=lambda row: (distances[row], (_FAMILIAR + chars[row]).index(chars[row])))
        target = self._target(example, QUALITIES[index], self._errors.from_latin[example], errors[example])
        return found._replace(
            chars="".join(chars[row] for row in at_fault), detail=f"{chars[example]}: {target}"
        )

    def _of_letters(self, asked: Bools, tolerances: Tolerances) -> Iterator[Deviation]:
        """Those past their limit and, for the measurements, the largest and the nearest to its limit."""
        own = self._found.errors
        signs = np.where(own > 0, 1, -1)
        floors = np.abs(_shown(signs * on_its_side(FLOORS, own)))
        slacks = np.abs(_shown(signs * self._limits)) - floors
        amounts = np.where(asked[:, None] & np.isfinite(own), (np.abs(_shown(own)) - slacks).clip(0), -1)
        for index, quality in enumerate(QUALITIES[:ALONE]):
            if quality.aspect not in tolerances or amounts[:, index].max() < 0:
                continue
            sizes, tolerance = amounts[:, index], tolerances[quality.aspect]
            past = np.flatnonzero(sizes > (floors[:, index] if tolerance is None else tolerance)).tolist()
            for row in dict.fromkeys([*past, int(sizes.argmax()), int((sizes / floors[:, index]).argmax())]):
                rule = _rule(index, f"{quality.name} of one letter", *FLOORS[index].tolist())
                detail = self._own_target(row, index) if row in past else ""
                amount, char = signs[row, index] * sizes[row], self._font.chars[row]
                yield Deviation(rule.at(tolerance), amount, char, detail, slack=slacks[row, index])

    def _own_target(self, row: int, index: int) -> str:
        """If the whole set is off too, the letter's one target lies beyond both errors."""
        error, shared = self._found.errors[row, index], self._shared[row, index]
        if abs(shared) > self._fitted.of_sets[self._roles.sets[row], index, int(shared > 0)]:
            return self._target(
                row, QUALITIES[index], self._errors.own[row] + self._errors.of_set[row], error + shared
            )
        return self._target(row, QUALITIES[index], self._errors.own[row], error)

    def _target(self, row: int, quality: Quality, errors: Floats, error: float) -> str:
        """What the letter has and should have, by the first measure that shows the error."""
        misses = {
            column: abs(errors[column] - error) for column in quality.columns if np.isfinite(errors[column])
        }
        showing = [column for column in misses if errors[column] * error > error**2 / 2]
        column = min(
            showing or misses or quality.columns, key=lambda each: max(misses.get(each, 0), abs(error) / 4)
        )
        font, char, error = self._font, self._font.chars[row], np.nan_to_num(errors[column])
        found = np.nan_to_num(font.units[row, column])
        target = found / math.exp(error) if IS_RATIO[column] else found - error * font.scale[column]
        if column == SLANT:
            return f"stem at {round(found, 1) + 0:.1f}°, should be about {round(target, 1) + 0:.1f}°"
        models = ("xno" if column == TOP else "nxo") if char.islower() else "HO"
        sizes = {c: font.units[font.chars.index(c), column] for c in models if c in font.chars and c != char}
        model = next((c for c, size in sizes.items() if abs(size - target) < 0.5), "")
        return should_be(NAMES[column], found, target, model)


def _shown(errors: Floats) -> Floats:
    """From the model's units to shares or degrees. Qualities are the last axis."""
    count = errors.shape[-1]
    return np.where(_IS_RATIO[:count], np.expm1(errors), errors * _FACTORS[:count])


@cache
def _rule(index: int, name: str, under: float, over: float) -> Rule:
    quality, sides = QUALITIES[index], np.repeat([[-under], [over]], len(QUALITIES), axis=1)
    low, high = _shown(sides)[:, index].tolist()
    explains = _SYMPTOMS.get(quality.name, ()) if "letter" in name else ()
    cause = quality.name.removeprefix("bowl ")
    return Rule(name, quality.unit, (high, quality.over), (-low, quality.under), cause, explains)
