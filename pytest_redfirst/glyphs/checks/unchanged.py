"""What moved since a reference build. Everything is compared as a share of the em, and outlines as ink:
another format, other starting points or removed overlaps are no change.
"""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from ... import measurement
from ..charsets import EVERYTHING, Chars, as_set, script_of
from ..geometry.outlines import Floats
from ..geometry.scanlines import scan
from ..opentype.font import load
from ..opentype.fontfile import Source, name_of
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance, LineBox
from ..verdict import Deviation, Options, Rule, check, counted, tolerating
from .kerning import kerning

_ROUNDING = 0.002
_OUTLINE = Rule("outline change", "% em", over=(_ROUNDING, "from its old outline"))
_ADVANCE = Rule("advance change", "% em", under=(_ROUNDING / 2, "narrower"), over=(_ROUNDING / 2, "wider"))
_KERNING = Rule("kerning change", "% em", under=(_ROUNDING / 2, "tighter"), over=(_ROUNDING / 2, "looser"))
_METRICS = Rule(
    "vertical metrics change", "% em", under=(_ROUNDING / 2, "lower"), over=(_ROUNDING / 2, "higher")
)
_LOST = Rule("characters lost", "", over=(0, ""))
_LINES = 128
_MOST_KERNED = 400
"""Characters of one script whose every pair is compared."""


def assert_unchanged(
    font: Source,
    reference: Source,
    chars: Chars = EVERYTHING,
    *,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if outlines, advances, kerning or vertical metrics moved from those of the reference build."""
    __tracebackhide__ = True
    source = measurement.reference(reference)

    def old_instance(new: Instance) -> Instance:
        old = load(source)
        face = new.font.face.index if len(old.faces) > 1 else 0
        axes = new.axes if old.faces[0].axis_infos else {}
        return old.instance(location=axes, features=new.features, language=new.language, face=face)

    def select(new: Instance, chars: Chars, ignore: Chars) -> str:
        return old_instance(new).select(chars, ignore, blank=True)

    def examine(new: Instance, selected: str) -> Iterator[Deviation]:
        old = old_instance(new)
        kept = "".join(filter(new.has, selected))
        yield from counted(_LOST, {char: "no longer in the font" for char in selected if char not in kept})
        yield from _glyph_changes(new, old, kept)
        yield from _kerning_changes(new, old, kept)
        yield from _metric_changes(new, old, selected)

    fault = f"{as_set(chars).name} changed from {name_of(source)}"
    check(
        font, chars, options, tolerating(tolerance, examine), fault=fault, needs="a character", select=select
    )


def _moved(
    rule: Rule, now: float, before: float, ems: tuple[int, int], chars: str, what: str = ""
) -> Deviation:
    detail = f"{now:.0f} units, and was {before * ems[0] / ems[1]:.0f}"
    return Deviation(rule, now / ems[0] - before / ems[1], chars, detail, what)


def _glyph_changes(new: Instance, old: Instance, chars: str) -> Iterator[Deviation]:
    before = old.glyphs(chars)
    for char, glyph in new.glyphs(chars).items():
        yield _moved(_ADVANCE, glyph.advance, before[char].advance, (new.em, old.em), char)
        distance = _distance(glyph, new.em, before[char], old.em)
        yield Deviation(_OUTLINE, distance, char, f"ink moved by up to {distance * new.em:.0f} units")


def _distance(new: Glyph, new_em: int, old: Glyph, old_em: int) -> float:
    """The furthest that either's ink border lies from the other's outline, as a share of the em."""
    if not new.contours or not old.contours:
        return max(*new.bounds[2:], *old.bounds[2:], new.bounds.height, old.bounds.height) / new_em
    new_edges, old_edges = _edges(new) / new_em, _edges(old) / old_em
    if np.array_equal(new_edges, old_edges):
        return 0.0
    (new_border, new_area), (old_border, old_area) = _border(new), _border(old)
    # A counter that filled in keeps its outline; only the area tells.
    filled = abs(new_area / new_em**2 - old_area / old_em**2) * new_em / sum(c.length for c in new.contours)
    return max(
        _furthest(new_border / new_em, old_edges),
        _furthest(old_border / old_em, new_edges),
        filled if filled > 2 * _ROUNDING else 0,
    )


def _edges(glyph: Glyph) -> Floats:
    """Four rows: x and y of each edge's start, then of its end."""
    return np.hstack([np.vstack([c.points[:, :-1], c.points[:, 1:]]) for c in glyph.contours])


def _border(glyph: Glyph) -> tuple[Floats, float]:
    """Points on the border of the ink, and its area."""
    box = glyph.bounds
    points, area = [], 0.0
    for upright, (low, high) in enumerate([(box.bottom, box.top), (box.left, box.right)]):
        runs = scan([glyph.contours], [(low, high)], _LINES, upright=bool(upright))
        step = (high - low) / _LINES
        found = np.stack([runs.ends.ravel(), np.tile(low + (runs.line + 0.5) * step, 2)])
        points.append(found[::-1] if upright else found)
        area += float(np.diff(runs.ends, axis=0).sum()) * step / 2
    return np.hstack(points), area


def _furthest(points: Floats, edges: Floats) -> float:
    offset = points[:, :, None] - edges[:2, None, :]
    along = (edges[2:] - edges[:2])[:, None, :]
    share = ((offset * along).sum(axis=0) / np.maximum((along**2).sum(axis=0), 1e-18)).clip(0, 1)
    return float(np.sqrt(((offset - share * along) ** 2).sum(axis=0).min(axis=1).max(initial=0)))


def _kerning_changes(new: Instance, old: Instance, chars: str) -> Iterator[Deviation]:
    yield Deviation(_KERNING, 0, "", "")
    if new is old:
        return
    now: dict[str, float] = {}
    before: dict[str, float] = {}
    for script in sorted({script_of(char) for char in chars} - {""} or {""}):
        letters = [char for char in chars if script_of(char) in (script, "")]
        if len(letters) > _MOST_KERNED:
            raise new.cannot(
                f"has too many {script} pairs to compare. Give {_MOST_KERNED} characters at most"
            )
        # Each letter between all that follow it: a text with every pair in it.
        text = "".join(a + a.join(letters[start:]) + a for start, a in enumerate(letters))
        now |= kerning(new, text)
        before |= kerning(old, text)
    for pair in now | before:
        if now.get(pair, 0) / new.em != before.get(pair, 0) / old.em:
            yield _moved(_KERNING, now.get(pair, 0), before.get(pair, 0), (new.em, old.em), pair, pair)


def _metric_changes(new: Instance, old: Instance, chars: str) -> Iterator[Deviation]:
    before = _vertical_metrics(old)
    for name, now in _vertical_metrics(new).items():
        if name in before:
            yield _moved(_METRICS, now, before[name], (new.em, old.em), chars, name)


def _vertical_metrics(instance: Instance) -> dict[str, float]:
    boxes: dict[str, LineBox] = {"hhea": instance.hhea_box, "line": instance.line_box}
    metrics = {f"{table} {name}": v for table, box in boxes.items() for name, v in box._asdict().items()}
    return metrics | instance.os2_metrics
