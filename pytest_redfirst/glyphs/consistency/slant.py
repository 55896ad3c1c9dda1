"""Slant: do the stems lean as the Latin's do?"""

from collections.abc import Iterator

from ..opentype.glyph import UPRIGHT, Glyph
from ..verdict import Deviation, Rule
from .groups import Group, Range


def _rule(name: str, limit: float) -> Rule:
    return Rule(name, "°", under=(limit, "too far to the left"), over=(limit, "too far to the right"))


_SETS = {"lower-case": _rule("lower-case slant", 1.4), "capital": _rule("capital slant", 1.2)}
_OTHER_SET = _rule("set slant", 2.5)
_ONE = _rule("slant of one glyph", 3)
_STEMMED = UPRIGHT | {"1"}
_PLAINEST = "нпцшБГПЦШΓΠ"


def examine(group: Group) -> Iterator[Deviation]:
    models = _slants(group.models, group.like)
    if not models or group.is_free:
        return
    middle = sorted(models, key=models.__getitem__)[len(models) // 2]
    plain = Range({char: models[char] for char in middle + "nu" if char in models})
    span, found = Range(models), {}
    for char, angle in _slants(group.glyphs, group.like).items():
        expected = (span.without(char) or span).hold(angle)[0]
        detail = f"a stem at {_degrees(angle)} against {_degrees(models[middle])} for {middle}"
        yield Deviation(_ONE, angle - expected, char, detail)
        found[char] = Deviation(_ONE, angle - plain.hold(angle)[0], char, detail)
    yield from group.as_a_set(_SETS.get(group.kind, _OTHER_SET), found, _PLAINEST)


def _slants(glyphs: dict[str, Glyph], like: bool) -> dict[str, float]:
    """Of the letters known to have a stem. Failing those, of the glyphs that agree on a long stroke."""
    known = {c: angle for c, g in glyphs.items() if c in _STEMMED and (angle := g.slant) is not None}
    if known or not like:
        return known
    angles = {char: angle for char, glyph in glyphs.items() if (angle := glyph.slant) is not None}
    usual = max(angles.values(), key=lambda a: sum(abs(a - b) < 2 for b in angles.values()), default=0)
    return {char: angle for char, angle in angles.items() if abs(angle - usual) < 2}


def _degrees(angle: float) -> str:
    return f"{round(angle, 1) + 0:.1f}°"
