"""Sets of characters, and what kind of character each one is.

A string means exactly its characters, and a font that lacks one cannot be measured. A set means those of its
characters that the font has. Sets add up, with each other and with strings.
"""

from __future__ import annotations

import string
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..errors import CannotMeasure

Kind = Literal["lower-case", "capital", "figure", "symbol", "letter"]
"""A "letter" is one of a script without case."""


def unique(chars: str) -> str:
    return "".join(dict.fromkeys(chars))


@dataclass(frozen=True, slots=True, repr=False)
class CharSet:
    """A named set of characters, of which a font may lack all but the basic ones."""

    name: str
    chars: str
    basic: str
    """Those that `assert_coverage` demands."""
    text: str = ""
    """What was spelt out in a string, as it was typed. No checker may skip any of it."""

    def __add__(self, other: Chars) -> CharSet:
        other = as_set(other)
        return CharSet(
            f"{self.name} + {other.name}",
            unique(self.chars + other.chars),
            unique(self.basic + other.basic),
            self.text + other.text,
        )

    def __radd__(self, other: str) -> CharSet:
        return as_set(other) + self

    def __iter__(self) -> Iterator[str]:
        return iter(self.chars)

    def __len__(self) -> int:
        return len(self.chars)

    def __repr__(self) -> str:
        return self.name


Chars = str | CharSet


def as_set(chars: Chars) -> CharSet:
    if isinstance(chars, CharSet):
        return chars
    if not isinstance(chars, str):
        raise CannotMeasure(f"Give characters as a string or a set such as glyphs.CYRILLIC, not {chars!r}.")
    return CharSet(repr(chars), composed(chars), composed(chars), chars)


def is_mark(char: str) -> bool:
    return unicodedata.category(char)[0] == "M"


def with_composed(text: str) -> str:
    """The text, and after it those precomposed letters that it was typed without."""
    return text + "".join(char for char in composed(text) if char not in text)


def clusters(text: str) -> list[str]:
    """Each character with the combining marks that follow it."""
    found: list[str] = []
    for char in text:
        if found and is_mark(char):
            found[-1] += char
        else:
            found.append(char)
    return found


@lru_cache(maxsize=64)
def composed(text: str) -> str:
    """Each character once, with й as one however it was typed. Plain NFC would also turn ohm into omega."""
    return unique("".join(unicodedata.normalize("NFC", c) if len(c) > 1 else c for c in clusters(text)))


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def _set(name: str, basic: str, further: str = "") -> CharSet:
    return CharSet(name, unique(basic + further), basic)


LATIN = _set("LATIN", string.ascii_letters, "".join(filter(str.isalpha, _span("À", "ÿ"))))
CYRILLIC = _set("CYRILLIC", _span("А", "я") + "Ёё", _span("Ѐ", "џ") + "Ґґ")
GREEK = _set("GREEK", _span("Α", "Ρ") + _span("Σ", "Ω") + _span("α", "ω"), "ΆΈΉΊΌΎΏΪΫάέήίόύώϊϋΐΰ")
FIGURES = _set("FIGURES", string.digits)
SYMBOLS = _set("SYMBOLS", string.punctuation, "€£¥¢₽₴№§«»‹›‘’“”„–—…−×÷±")
EVERYTHING = LATIN + CYRILLIC + GREEK + FIGURES + SYMBOLS

HOMOGLYPHS = dict(
    zip("АВЕКМНОРСТХЅІЈаеорсухѕіјΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXSIJaeopcyxsijABEZHIKMNOPTYXo", strict=True)
)
"""Letters that look like Latin ones. Most fonts copy them, so they say little about the rest of a script."""


@lru_cache(maxsize=4096)
def kind_of(char: str) -> Kind:
    category = unicodedata.category(char)
    if category == "Ll":
        return "lower-case"
    if category in ("Lu", "Lt"):
        return "capital"
    if category == "Nd":
        return "figure"
    return "letter" if category == "Lo" and char not in "ªº" else "symbol"


@lru_cache(maxsize=4096)
def script_of(char: str) -> str:
    """The first word of a letter's Unicode name, such as "Cyrillic"; empty for figures and symbols."""
    word = unicodedata.name(char, "Unnamed").partition(" ")[0] if char.isalpha() else ""
    return word if word == "CJK" else word.title()


@lru_cache(maxsize=4096)
def base_of(char: str) -> str:
    """The letter under the accents: и for й."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    return base if char.isalpha() and all(map(unicodedata.combining, marks)) else char


def spelt(chars: str, most: int = 12) -> str:
    """Characters for a message, spaced out. Those that do not show alone are given by code point."""
    shown = [char if unicodedata.category(char)[0] in "LNPS" else f"U+{ord(char):04X}" for char in chars]
    return " ".join(shown if len(shown) <= most + 2 else [*shown[:most], f"and {len(shown) - most} more"])
