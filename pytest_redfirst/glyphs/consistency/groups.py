"""Characters of one script and case, and the models that they are held against."""

from __future__ import annotations

import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from ..charsets import CYRILLIC, FIGURES, GREEK, LATIN, Chars, Kind, kind_of, script_of, spelt
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance
from ..verdict import Deviation, Rule

HOMOGLYPHS = dict(
    zip("АВЕКМНОРСТХЅІЈаеорсухѕіјΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXSIJaeopcyxsijABEZHIKMNOPTYXo", strict=True)
)
"""Letters that look like Latin ones. Most fonts copy them, so they say little about the rest of a script."""

_SCRIPTS = {"Latin": LATIN, "Cyrillic": CYRILLIC, "Greek": GREEK, "": FIGURES}
_LATIN: dict[Kind, str] = {"lower-case": string.ascii_lowercase, "capital": string.ascii_uppercase}
_PLURALS = {"lower-case": "lower case", "capital": "capitals"}


@dataclass(frozen=True)
class Group:
    """The characters that are judged together, with their models."""

    instance: Instance
    kind: Kind
    script: str
    glyphs: dict[str, Glyph]
    models: dict[str, Glyph]
    like: bool
    """Whether the user chose the models. If not, they are the Latin."""

    @property
    def chars(self) -> str:
        return "".join(self.glyphs)

    @property
    def title(self) -> str:
        return f"{self.script} {_PLURALS.get(self.kind, self.kind + 's')} ({spelt(self.chars, 5)})".strip()

    @cached_property
    def alphabet(self) -> dict[str, Glyph]:
        """The basic characters of this script and case, whether or not they were asked for."""
        return self.instance.with_strokes(_alphabet(self.kind, self.script))

    @property
    def is_letters(self) -> bool:
        return self.kind not in ("figure", "symbol")

    @property
    def is_free(self) -> bool:
        """Greek lower case descends from handwriting, and keeps to the Latin only loosely."""
        return not self.like and (self.script, self.kind) == ("Greek", "lower-case")

    @property
    def has_accents_beside(self) -> bool:
        return (self.script, self.kind) == ("Greek", "capital")

    def is_copied(self, glyph: Glyph) -> bool:
        """Whether the glyph is its Latin homoglyph's own drawing, which leaves nothing to find fault with."""
        homoglyph = self.models.get(HOMOGLYPHS.get(glyph.base, ""))
        return homoglyph is not None and homoglyph.drawing == glyph.drawing

    def may_squash(self, glyph: Glyph) -> bool:
        """A monospaced typeface may shorten a capital to get its accent into the cell."""
        return self.kind == "capital" and glyph.base != glyph.char and bool(self.instance.cell)

    def among(self, chars: str) -> list[Glyph]:
        """These models, or all of them if they are the user's choice."""
        return [self.models[char] for char in (self.models if self.like else chars) if char in self.models]

    def _representatives(self, measured: str, plainest: str = "") -> str:
        """Those of the measured characters that best speak for the set; none if one is all there is."""
        own = "".join(char for char in measured if self.glyphs[char].base not in HOMOGLYPHS)
        for chosen in ("".join(char for char in own if char in plainest), own, measured):
            if len(chosen) >= 2:
                return chosen
        return ""

    def as_a_set(
        self, rule: Rule, deviations: Mapping[str, Deviation], plainest: str = ""
    ) -> Iterator[Deviation]:
        """The middle one of the representatives' deviations, laid at the door of the whole group."""
        if representatives := self._representatives("".join(deviations), plainest):
            ranked = sorted((deviations[char] for char in representatives), key=lambda found: found.amount)
            middle = min(
                ranked[(len(ranked) - 1) // 2], ranked[len(ranked) // 2], key=lambda d: abs(d.amount)
            )
            yield Deviation(
                rule, middle.amount, self.chars, f"{middle.chars} has {middle.detail}", self.title
            )


class Range:
    """The values that some models have."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self.values = values
        self._low = min(values, key=values.__getitem__, default="")
        self._high = max(values, key=values.__getitem__, default="")

    def __bool__(self) -> bool:
        return bool(self.values)

    def without(self, char: str) -> Range:
        """No character is its own model."""
        return Range({c: v for c, v in self.values.items() if c != char}) if char in self.values else self

    def hold(self, value: float) -> tuple[float, str]:
        """The value brought into the range, and in words the end that it was beyond."""
        if self.values[self._low] <= value <= self.values[self._high]:
            return value, ""
        end = self._low if value < self.values[self._low] else self._high
        return self.values[end], f"{self.values[end]:.0f} for {end}"


def grouped(instance: Instance, chars: str, like: Chars | None) -> Iterator[Group]:
    members: dict[tuple[Kind, str], str] = {}
    for char in chars:
        kind = kind_of(char)
        key = (kind, "" if kind in ("figure", "symbol") else script_of(char))
        members[key] = members.get(key, "") + char
    chosen = "" if like is None else instance.select(like)
    wanted = {key: _models(key[0], chosen) for key in members}
    instance.with_strokes(chars + "".join(wanted[key] + _alphabet(*key) for key in members))
    for (kind, script), group in members.items():
        if not chosen and script not in _SCRIPTS:
            raise instance.cannot(
                f"has no model for {script} ({spelt(group)}). Name the characters to match with like="
            )
        models = instance.with_strokes(wanted[kind, script])
        if not models:
            raise instance.cannot(
                f"has no Latin {_PLURALS.get(kind, 'letters')} to compare {spelt(group)} with. "
                "Keep them in the font, or name other characters with like="
            )
        yield Group(instance, kind, script, instance.with_strokes(group), models, bool(chosen))


@cache
def _alphabet(kind: Kind, script: str) -> str:
    return (
        "".join(char for char in _SCRIPTS[script].basic if kind_of(char) == kind)
        if script in _SCRIPTS
        else ""
    )


def _models(kind: Kind, chosen: str) -> str:
    if chosen:
        return "".join(char for char in chosen if kind_of(char) == kind) or chosen
    return _LATIN.get(kind, string.ascii_letters)
