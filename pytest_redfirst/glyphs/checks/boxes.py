"""Box drawing and block elements, whose Unicode names say exactly where their ink is."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from ..findings import Deviation, Rule, should_be
from ..geometry.outlines import Floats
from ..geometry.scanlines import scan
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance

_OPEN = Rule("gap in box drawing", "% em", over=(0.03, "short of the cell"))
_STEP = Rule("step in box drawing", "% em", over=(0.012, "out of line"))
_ARMS = Rule("wrong lines in box drawing", "", explains=(_OPEN.name, _STEP.name))
_BLOCK = Rule("edge of a block", "% em", over=(0.04, "off"))
_EDGES = "left edge", "bottom", "right edge", "top"
"""In the order of `Bounds`."""
_TOWARDS = {"LEFT": [0], "DOWN": [1], "RIGHT": [2], "UP": [3], "HORIZONTAL": [0, 2], "VERTICAL": [1, 3]}
_PLAIN = {"LIGHT": "─│", "SINGLE": "─│", "HEAVY": "━┃", "DOUBLE": "═║"}
_EIGHTHS = (
    {chr(0x2580 + size): (0, 0, 8, size) for size in range(1, 8)}
    | {chr(0x2590 - size): (0, 0, size, 8) for size in range(1, 8)}
    | dict(zip("▀▔▐▕", [(0, 4, 8, 8), (0, 7, 8, 8), (4, 0, 8, 8), (7, 0, 8, 8)], strict=True))
    | dict(zip("▖▗▘▝", [(0, 0, 4, 4), (4, 0, 8, 4), (0, 4, 4, 8), (4, 4, 8, 8)], strict=True))
)
"""The bounds of each block, in eighths of the full one."""


def examine(instance: Instance, chars: str) -> Iterator[Deviation]:
    for char, glyph in instance.inked("".join(c for c in chars if "─" <= c <= "▟")).items():
        name = unicodedata.name(char)
        if char in _EIGHTHS:
            yield from _block(instance, glyph)
        elif char == "█" or "DIAGONAL" in name:
            yield from _gaps(instance, glyph, [0, 1, 2, 3])
        elif name.startswith("BOX") and "DASH" not in name:
            yield from _gaps(instance, glyph, list(arms := _arms(name)))
            yield from _joints(instance, glyph, arms)


def _arms(name: str) -> dict[int, str]:
    """For each edge that the character reaches, the plain line that it must join there."""
    arms, lines = dict[int, str](), ""
    for words in map(str.split, name.split(" AND ")):
        lines = next((_PLAIN[word] for word in words if word in _PLAIN), lines)
        arms |= {edge: lines[edge % 2] for word in words for edge in _TOWARDS.get(word, ())}
    return arms


def _gaps(instance: Instance, glyph: Glyph, edges: list[int]) -> Iterator[Deviation]:
    """Only a monospaced font is set in cells."""
    boxes = instance.line_box, instance.hhea_box
    ascent = max(each.ascent + each.gap / 2 for each in boxes)
    descent = min(each.descent - each.gap / 2 for each in boxes)
    for edge in edges if instance.cell else ():
        found, target = glyph.bounds[edge], (0, descent, glyph.advance, ascent)[edge]
        short = max(found - target if edge < 2 else target - found, 0)
        yield Deviation(_OPEN, short / instance.em, glyph.char, should_be(_EDGES[edge], found, target))


def _joints(instance: Instance, glyph: Glyph, arms: dict[int, str]) -> Iterator[Deviation]:
    """Near each edge the ink is that of the plain line which continues it, or there is none."""
    plain = instance.inked("─│" + "".join(arms.values()))
    if not plain.keys() >= {*"─│", *arms.values()}:
        return
    across, upright = plain["─"].bounds, plain["│"].bounds
    # Lines often overshoot the cell, so they are cut no further out than its edges.
    box = max(across.left, 0), upright.bottom, min(across.right, glyph.advance), upright.top
    for edge, name in enumerate(_EDGES):
        at = 0.9 * box[edge] + 0.1 * box[edge - 2]
        if edge not in arms:
            is_inked = bool(_section(glyph, edge, at).size)
            yield Deviation(_ARMS, is_inked, glyph.char, f"has a line to its {name}, and should have none")
            continue
        # A rounded corner is straight only at its very end.
        ends = [each.bounds[edge] for each in (glyph, plain[arms[edge]])]
        end = max(ends) + 0.01 * instance.em if edge < 2 else min(ends) - 0.01 * instance.em
        found, target = (_section(each, edge, end) for each in (glyph, plain[arms[edge]]))
        if abs(ends[0] - box[edge - 2]) < 0.7 * abs(box[edge] - box[edge - 2]) or found.size != target.size:
            yield Deviation(_ARMS, 1, glyph.char, f"should join {arms[edge]} at its {name}")
        elif found.size:
            worst = np.abs(found - target).argmax()
            detail = should_be(f"side of the line at its {name}", found[worst], target[worst], arms[edge])
            yield Deviation(_STEP, abs(found[worst] - target[worst]) / instance.em, glyph.char, detail)


def _section(glyph: Glyph, edge: int, at: float) -> Floats:
    """Where ink starts and stops along a line that is parallel to the edge."""
    return scan([glyph.contours], [(at, at)], 1, upright=edge % 2 == 0).ends.T.ravel()


def _block(instance: Instance, glyph: Glyph) -> Iterator[Deviation]:
    if full := instance.inked("█").get("█"):
        for edge, eighths in enumerate(_EIGHTHS[glyph.char]):
            low, high = full.bounds[edge % 2], full.bounds[edge % 2 + 2]
            found, target = glyph.bounds[edge], low + (high - low) * eighths / 8
            detail = should_be(_EDGES[edge], found, target) + " going by █"
            yield Deviation(_BLOCK, abs(found - target) / instance.em, glyph.char, detail)
