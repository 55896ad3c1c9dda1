"""Kerning, as a shaper applies it. That a font has a GPOS table says nothing about any pair."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Unpack

from ...errors import CannotMeasure
from ..charsets import Chars, as_set
from ..findings import Deviation, Rule
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..verdict import Options, check

_UNKERNED = Rule("pairs without kerning", "")
USUAL = [
    "AV",
    "AT",
    "AW",
    "AY",
    "VA",
    "TA",
    "LT",
    "LV",
    "LY",
    "PA",
    "FA",
    "To",
    "Ta",
    "Te",
    "Vo",
    "Va",
    "Wa",
    "Yo",
    "ГА",
    "ТА",
    "АТ",
    "АУ",
    "УА",
    "Го",
    "То",
    "ΑΤ",
    "ΓΑ",
]
"""Pairs that nearly every proportional typeface kerns."""
_APART = {"liga": False, "clig": False, "calt": False}


def assert_kerned(font: Source, pairs: str | Iterable[str], **options: Unpack[Options]) -> None:
    """Fail if a pair is not kerned. Give the pairs as a list, or in one string with spaces between."""
    __tracebackhide__ = True
    listed = list(dict.fromkeys(pairs.split() if isinstance(pairs, str) else pairs))
    if wrong := [pair for pair in listed if not isinstance(pair, str) or len(pair) != 2]:
        raise CannotMeasure(f"assert_kerned takes pairs of characters, as in ['AV', 'To'], not {wrong[0]!r}.")

    def select(instance: Instance, _: Chars, ignore: Chars) -> str:
        kept = "".join(pair for pair in listed if set(pair).isdisjoint(as_set(ignore)))
        instance.require(kept)
        return kept

    def examine(instance: Instance, selected: str) -> list[Deviation]:
        return unkerned(instance, [pair for pair in listed if set(pair) <= set(selected)])

    check(font, " ".join(listed), options, examine, fault="kerning is missing", needs="a pair", select=select)


def unkerned(instance: Instance, pairs: list[str]) -> list[Deviation]:
    return [
        Deviation(_UNKERNED, not kerning(instance, pair).get(pair), pair, "not kerned", pair)
        for pair in pairs
    ]


def kerning(instance: Instance, text: str) -> dict[str, float]:
    """By how many units kerning moves the second of each two neighbours, for those that it moves."""
    kerned = instance.shape(text, **_APART)
    plain = instance.shape(text, **_APART, kern=False, dist=False)
    shifts = [(a.cluster, a.x - b.x) for a, b in zip(kerned, plain, strict=False)]
    moved = {}
    for (first, before), (second, after) in pairwise(shifts):
        if after != before and abs(first - second) == 1:
            start = min(first, second)
            moved[text[start : start + 2]] = after - before
    return moved
