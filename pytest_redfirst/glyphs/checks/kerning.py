"""Kerning, as a shaper applies it. That a font has a GPOS table says nothing about any pair."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Unpack

from ...errors import CannotMeasure
from ..charsets import Chars, as_set
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..verdict import Deviation, Options, Rule, check

_UNKERNED = Rule("pairs without kerning", "", over=(0, ""))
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
        tried = [pair for pair in listed if set(pair) <= set(selected)]
        bare = [pair for pair in tried if not kerning(instance, pair).get(pair)]
        faults = [Deviation(_UNKERNED, len(bare), pair, "not kerned", pair) for pair in bare]
        return faults or [Deviation(_UNKERNED, 0, pair, "") for pair in tried]

    check(font, " ".join(listed), options, examine, fault="kerning is missing", needs="a pair", select=select)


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
