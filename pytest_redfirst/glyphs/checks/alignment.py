"""Checks on where glyphs begin and end: equal advances, a shared centre or edge, and the line box."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median, median_low
from typing import Literal, Unpack

from ...errors import CannotMeasure
from ..charsets import EVERYTHING, Chars, as_set, script_of, spelt
from ..findings import Deviation, Rule, should_be
from ..geometry.outlines import Bounds
from ..opentype.fontfile import Source
from ..opentype.glyph import shear
from ..opentype.instance import Instance
from ..verdict import Options, check, tolerating

_ADVANCE = Rule(
    "advance width", "% em", under=(0, "too narrow"), over=(0, "too wide"), explains=("spacing", "width")
)
_ABOVE = Rule("ink above the line box", "% em", over=(0.02, "above the line box"))
_BELOW = Rule("ink below the line box", "% em", over=(0.02, "below the line box"))
_BEARING = Rule("stray bearing", "% em", under=(0.3, "too tight"), over=(0.35, "too loose"), cause="spacing")
_EDGES: dict[str, tuple[Callable[[Bounds], float], float]] = {
    "centre": (lambda bounds: bounds.centre[1], 0.02),
    "top": (lambda bounds: bounds.top, 0.025),
    "bottom": (lambda bounds: bounds.bottom, 0.025),
}
_PEERS = "two characters, or like="


def assert_same_width(
    font: Source,
    chars: Chars,
    *,
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if advances differ from each other or, in a monospaced font, from the Latin's."""
    __tracebackhide__ = True

    def examine(instance: Instance, selected: str) -> Iterator[Deviation]:
        return unequal_widths(instance, selected, "" if like is None else instance.select(like, blank=True))

    fault = f"the advances of {as_set(chars).name} differ"
    select = partial(Instance.select, blank=True)
    check(font, chars, options, tolerating(tolerance, examine), fault=fault, needs=_PEERS, select=select)


def assert_aligned(
    font: Source,
    chars: Chars,
    *,
    edge: Literal["centre", "center", "top", "bottom"] = "centre",
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if the characters do not share a vertical centre, a top or a bottom."""
    __tracebackhide__ = True
    name = "centre" if edge == "center" else edge
    if name not in _EDGES:
        raise CannotMeasure(f"edge= takes 'centre', 'top' or 'bottom', not {edge!r}.")

    def examine(instance: Instance, selected: str) -> Iterator[Deviation]:
        return misalignment(instance, selected, name, "" if like is None else instance.select(like))

    fault = f"{as_set(chars).name} do not share a {name}"
    check(font, chars, options, tolerating(tolerance, examine), fault=fault, needs=_PEERS)


def assert_line_fit(
    font: Source, chars: Chars = EVERYTHING, *, tolerance: float | None = None, **options: Unpack[Options]
) -> None:
    """Fail if ink leaves the line box: ascent and descent, each with half of the line gap."""
    __tracebackhide__ = True
    fault = "ink leaves the line box"
    check(font, chars, options, tolerating(tolerance, overflow), fault=fault, needs="a character with ink")


def unequal_widths(instance: Instance, chars: str, like: str = "") -> Iterator[Deviation]:
    advances = _advances(instance, chars)
    if (
        not like
        and instance.cell
        and not any(unicodedata.east_asian_width(char) in "WF" for char in advances)
    ):
        like = "nimH"
    return _against(
        instance, _ADVANCE, "advance", advances, _advances(instance, like) if like else None, _commonest
    )


def misalignment(instance: Instance, chars: str, edge: str, like: str = "") -> Iterator[Deviation]:
    height_of, limit = _EDGES[edge]
    rule = Rule(f"{edge} alignment", "% em", under=(limit, "too low"), over=(limit, "too high"))
    own, models = (
        {c: height_of(glyph.bounds) for c, glyph in instance.inked(each).items()} for each in (chars, like)
    )
    return _against(instance, rule, edge, own, models if like else None, median)


def stray_bearings(instance: Instance, chars: str) -> Iterator[Deviation]:
    """Whatever a character is, its ink lies about within its advance and is not pushed to one side."""
    for char, glyph in instance.inked(chars).items():
        category, box = unicodedata.category(char), glyph.bounds
        # Marks, ties, fraction slashes and the vowel of จำ reach over their neighbours.
        if category[0] in "MC" or category in ("Sk", "Lm", "Pc") or char in "⁄∕ำຳ":
            continue
        if script_of(char) in ("Arabic", "Syriac"):
            continue  # Their tails sweep under the next letter.
        # Wide punctuation, corners and pieces of drawings keep to one side of their square.
        if unicodedata.east_asian_width(char) in "WFH" or glyph.advance == instance.em or "⌜" <= char <= "◿":
            continue
        lean = shear(instance.slant) * (box.centre[1] - instance.em / 4)
        sides = {"left": box.left - lean, "right": glyph.advance - box.right + lean}
        (tight, least), (loose, most) = sorted(sides.items(), key=lambda side: side[1])
        usual = min(max(least, 0), 0.1 * instance.em)
        yield Deviation(_BEARING, min(least, 0) / instance.em, char, should_be(f"{tight} bearing", least, 0))
        if most > usual and not instance.cell:
            yield Deviation(
                _BEARING, (most - usual) / instance.em, char, should_be(f"{loose} bearing", most, usual)
            )


def _advances(instance: Instance, chars: str) -> dict[str, float]:
    """Combining marks and joiners rightly take no room."""
    glyphs = instance.glyphs(chars)
    return {
        c: glyph.advance for c, glyph in glyphs.items() if unicodedata.category(c) not in ("Mn", "Me", "Cf")
    }


def _commonest(values: list[float]) -> float:
    counts = Counter(values)
    return median_low(value for value in values if counts[value] == max(counts.values()))


def _against(
    instance: Instance,
    rule: Rule,
    what: str,
    values: dict[str, float],
    models: dict[str, float] | None,
    usual: Callable[[list[float]], float],
) -> Iterator[Deviation]:
    """Each value against the models' usual one; with no models, against that of its own peers."""
    if models is None and len(values) == 2:
        # Of two that differ nobody can say which is wrong, so both are named.
        for char, other in zip(values, reversed(values), strict=True):
            yield from _against(instance, rule, what, {char: values[char]}, {other: values[other]}, usual)
    elif peers := models or (values if models is None and len(values) > 2 else {}):
        expected = usual(list(peers.values()))
        nearest = spelt("".join(sorted(peers, key=lambda char: abs(peers[char] - expected))[:1]))
        for char, value in values.items():
            detail = should_be(what, value, expected, nearest)
            yield Deviation(rule, (value - expected) / instance.em, char, detail)


def overflow(instance: Instance, chars: str) -> Iterator[Deviation]:
    boxes = instance.line_box, instance.hhea_box
    ceiling = min(box.ascent + box.gap / 2 for box in boxes)
    floor = max(box.descent - box.gap / 2 for box in boxes)
    for char, glyph in instance.inked(chars).items():
        _, bottom, _, top = glyph.bounds
        detail = f"top {top:.0f}, should be at most {ceiling:.0f}, or the ascent higher"
        yield Deviation(_ABOVE, max(top - ceiling, 0) / instance.em, char, detail)
        detail = f"bottom {bottom:.0f}, should be at least {floor:.0f}, or the descent lower"
        yield Deviation(_BELOW, max(floor - bottom, 0) / instance.em, char, detail)
