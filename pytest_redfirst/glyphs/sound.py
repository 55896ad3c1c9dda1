"""`assert_sound`: every check that needs no reference, on the part of a text that it applies to."""

import unicodedata
from collections.abc import Iterator
from typing import Unpack

from .charsets import EVERYTHING, FIGURES, Chars, as_set, script_of
from .checks import (
    accents,
    alignment,
    boxes,
    collisions,
    contours,
    coverage,
    interpolation,
    joining,
    kerning,
    spaces,
)
from .consistency import letters, relatives
from .consistency.matching import ASPECTS
from .findings import Deviation
from .opentype.fontfile import Source
from .opentype.instance import Instance
from .opentype.words import words_of
from .verdict import Options, check

_LETTERS = collisions.LETTERS.at(0.045)
"""Serifs, and the hook of f, touch their neighbours in many released typefaces."""
_LINE = 0.16
"""So far, as a share of the em, do the accents of capitals leave the line box in released typefaces."""
_ON_ONE_AXIS = (
    *("+−=×÷", "–—", "<>", "≤≥", "()", "[]", "{}", "«»", "‹›", "‘’“”", "←→", "⇐⇒", "─━═"),
    *("⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"),
)


def assert_sound(font: Source, text: Chars = EVERYTHING, **options: Unpack[Options]) -> None:
    """Fail if any check that needs no reference, and that applies to this text, does."""
    __tracebackhide__ = True
    interpolated: set[object] = set()

    def examine(instance: Instance, selected: str) -> Iterator[Deviation]:
        yield from coverage.examine(instance, selected)
        drawn, words = "".join(instance.inked(selected)), words_of(instance, text, selected)
        if drawn:
            yield from _of_characters(instance, drawn)
        yield from spaces.examine(instance, selected)
        yield from accents.examine(instance, words)
        yield from collisions.examine(instance, words, letters=_LETTERS, kerned=collisions.KERNED_EITHER_WAY)
        yield from joining.examine(instance, words)
        yield from _kerning(instance, words)
        # The axes belong to the face, and are followed once for all its named instances.
        if instance.axes and options.get("location") is None and instance.font.face not in interpolated:
            interpolated.add(instance.font.face)
            yield from interpolation.examine(instance.at({}), drawn)

    def select(instance: Instance, chars: Chars, ignore: Chars) -> str:
        """With no text, a font is asked only for what it has."""
        wanted = coverage.select(instance, chars, ignore)
        return (
            "".join(filter(instance.has, wanted))
            if chars is EVERYTHING
            else wanted.replace(" ", " " * instance.has(" "))
        )

    fault = f"{'it' if text is EVERYTHING else as_set(text).name} is not sound"
    check(font, text, options, examine, fault=fault, needs="a character", select=select)


def _of_characters(instance: Instance, chars: str) -> Iterator[Deviation]:
    yield from contours.examine(instance, chars, only_visible=True)
    yield from _consistency(instance, chars)
    yield from boxes.examine(instance, chars)
    # Other scripts, and stacks of accents, are often given more room than the line box by whoever sets them.
    simple = "".join(c for c in chars if c in EVERYTHING.chars or (script_of(c) == "Latin" and c < "ƀ"))
    yield from (each._replace(rule=each.rule.at(_LINE)) for each in alignment.overflow(instance, simple))
    for signs in _ON_ONE_AXIS:
        if not set(signs).isdisjoint(chars):
            found = alignment.misalignment(instance, "".join(instance.inked(signs)), "centre")
            yield from (each._replace(rule=each.rule.at(0.05)) for each in found if each.chars in chars)
    if instance.cell:
        narrow = "".join(
            c for c in chars if unicodedata.east_asian_width(c) not in "WF" and not _is_complex(c)
        )
        yield from alignment.unequal_widths(instance, narrow)
    elif "tnum" in instance.feature_tags and not set(chars).isdisjoint(FIGURES):
        tabular = instance.at(instance.axes, instance.features | {"tnum": True})
        for each in alignment.unequal_widths(tabular, "".join(tabular.inked(FIGURES.chars))):
            if each.chars in chars:
                yield each._replace(detail=f"with tnum, {each.detail}", rule=each.rule.at(0.011))


def _is_complex(char: str) -> bool:
    """Marks, and the letters of scripts that no terminal keeps to one cell."""
    return unicodedata.category(char)[0] == "M" or unicodedata.category(char) == "Lo"


def _consistency(instance: Instance, chars: str) -> Iterator[Deviation]:
    has_models = {
        models: len(instance.inked(models)) > len(models) / 2 for models in map(letters.models_for, "aA0")
    }
    known = [
        c
        for c in chars
        if script_of(c) in letters.SCRIPTS and not _is_complex(c) and (c.isalpha() or c in EVERYTHING.chars)
    ]
    if judged := "".join(char for char in known if has_models[letters.models_for(char)]):
        yield from letters.examine(instance, judged, "", dict.fromkeys(ASPECTS))
    yield from relatives.examine(instance, "".join(char for char in chars if char not in judged))
    yield from alignment.stray_bearings(
        instance, "".join(c for c in chars if c not in judged or not c.isalnum())
    )


def _kerning(instance: Instance, words: list[str]) -> Iterator[Deviation]:
    """A typeface chooses which pairs to kern. If it kerns no usual one, the build has lost them."""
    usual = [pair for pair in kerning.USUAL if all(map(instance.has, pair))]
    in_the_text = [pair for pair in usual if any(pair in word for word in words)]
    if in_the_text and not instance.cell and not any(kerning.kerning(instance, pair) for pair in usual):
        yield from kerning.unkerned(instance, in_the_text)
