"""What moved since a reference build. Everything is compared as a share of the em, and outlines as ink:
another format, other starting points or removed overlaps are no change.
"""

import unicodedata
from collections.abc import Iterator
from typing import Unpack

from ... import measurement
from ..charsets import EVERYTHING, Chars, as_set, is_mark, script_of, with_composed
from ..findings import Deviation, Rule, counted
from ..geometry.distances import difference
from ..geometry.outlines import Placed, draw
from ..opentype.font import load
from ..opentype.fontfile import Source, name_of
from ..opentype.instance import Instance, LineBox
from ..opentype.words import segments, words_of
from ..verdict import Options, check, tolerating
from .kerning import kerning

_ROUNDING = 0.002
_OUTLINE = Rule(
    "outline change", "% em", over=(_ROUNDING, "from its old outline"), explains=("shaping change",)
)
_ADVANCE = Rule("advance change", "% em", under=(_ROUNDING / 2, "narrower"), over=(_ROUNDING / 2, "wider"))
_KERNING = Rule("kerning change", "% em", under=(_ROUNDING / 2, "tighter"), over=(_ROUNDING / 2, "looser"))
_METRICS = Rule(
    "vertical metrics change", "% em", under=(_ROUNDING / 2, "lower"), over=(_ROUNDING / 2, "higher")
)
_LOST = Rule("characters lost", "")
_SHAPING = Rule("shaping change", "% em", over=(_ROUNDING, "from where it was"))
_COMMON_MARKS = "\u0301\u0323"
_MOST_MARKS = 24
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
    """Fail if outlines, advances, kerning, shaping or vertical metrics moved from the reference build."""
    __tracebackhide__ = True
    source = measurement.reference(reference)

    def select(new: Instance, chars: Chars, ignore: Chars) -> str:
        return load(source).instance_like(new).select(chars, ignore, blank=True)

    def examine(new: Instance, selected: str) -> Iterator[Deviation]:
        old = load(source).instance_like(new)
        kept = "".join(filter(new.has, selected))
        yield from counted(_LOST, {char: "no longer in the font" for char in selected if char not in kept})
        yield from _glyph_changes(new, old, kept)
        yield from _kerning_changes(new, old, kept)
        pairs = [] if new is old else _with_every_pair(new, kept)
        words = [word for word in words_of(new, chars, kept) if len(word) > 1 and old.can_shape(word)]
        yield from _shaping_changes(new, old, [*words, *_with_marks(new, old, kept), *pairs], kept)
        yield from _metric_changes(new, old, selected)

    fault = f"{as_set(chars).name} changed from {name_of(source)}"
    check(
        font, chars, options, tolerating(tolerance, examine), fault=fault, needs="a character", select=select
    )


def _moved(
    rule: Rule, now: float, before: float, ems: tuple[int, int], chars: str, what: str = ""
) -> Deviation:
    detail = (
        f"{rule.name.removesuffix(' change')} {now:.0f}, was {before * ems[0] / ems[1]:.0f}".removeprefix(
            "vertical metrics "
        )
    )
    return Deviation(rule, now / ems[0] - before / ems[1], chars, detail, what)


def _glyph_changes(new: Instance, old: Instance, chars: str) -> Iterator[Deviation]:
    before = old.glyphs(chars)
    for char, glyph in new.glyphs(chars).items():
        yield _moved(_ADVANCE, glyph.advance, before[char].advance, (new.em, old.em), char)
        distance = difference(glyph.contours, new.em, before[char].contours, old.em)
        yield Deviation(_OUTLINE, distance, char, f"ink moved by up to {distance * new.em:.0f} units")


def _shaping_changes(new: Instance, old: Instance, words: list[str], chars: str) -> Iterator[Deviation]:
    """Where marks land, and which ligatures and contextual forms appear."""
    yield Deviation(_SHAPING, 0, "")
    seen = set()
    for text in words if new is not old else ():
        runs = new.shape(text, kern=False), old.shape(text, kern=False)
        for piece, now, before in segments(text, *runs):
            if (key := (piece, *(p.glyph_id for p in (*now, *before)))) not in seen:
                seen.add(key)
                if not _is_plain(new, now, old, before, piece):
                    distance = difference(
                        draw(new.font, [now])[0], new.em, draw(old.font, [before])[0], old.em
                    )
                    detail = f"shaped ink moved by up to {distance * new.em:.0f} units"
                    own = "".join(char for char in with_composed(piece) if char in chars or char in piece[1:])
                    yield Deviation(_SHAPING, distance, own, detail, piece)


def _is_plain(new: Instance, now: list[Placed], old: Instance, before: list[Placed], piece: str) -> bool:
    """Whether both builds set the characters' own glyphs at the same places."""
    forms = {piece, unicodedata.normalize("NFC", piece)}
    for instance, run in ((new, now), (old, before)):
        if sorted(p.glyph_id for p in run) not in [
            sorted(instance.font.get_nominal_glyph(ord(c)) or 0 for c in form) for form in forms
        ]:
            return False
    return len(now) == len(before) and all(
        max(abs(a.x / new.em - b.x / old.em), abs(a.y / new.em - b.y / old.em)) <= _ROUNDING / 2
        for a, b in zip(now, before, strict=True)
    )


def _with_marks(new: Instance, old: Instance, chars: str) -> list[str]:
    """Each letter under each of the marks that were asked for, or under the commonest ones."""
    marks = "".join(filter(is_mark, chars))[:_MOST_MARKS] or _COMMON_MARKS
    shared = [mark for mark in marks if new.has(mark) and old.has(mark)]
    letters = [
        char for char in chars if char.isalpha() and (marks != _COMMON_MARKS or char in EVERYTHING.chars)
    ]
    return [letter + mark for letter in letters for mark in shared]


def _with_every_pair(instance: Instance, chars: str) -> Iterator[str]:
    """For each script, each letter between all that follow it."""
    for script in sorted({script_of(char) for char in chars} - {""} or {""}):
        letters = [char for char in chars if script_of(char) in (script, "") and not is_mark(char)]
        if len(letters) > _MOST_KERNED:
            raise instance.cannot(
                f"has too many {script} pairs to compare. Give {_MOST_KERNED} characters at most"
            )
        yield "".join(a + a.join(letters[start:]) + a for start, a in enumerate(letters))


def _kerning_changes(new: Instance, old: Instance, chars: str) -> Iterator[Deviation]:
    yield Deviation(_KERNING, 0, "", "")
    if new is old:
        return
    now: dict[str, float] = {}
    before: dict[str, float] = {}
    for text in _with_every_pair(new, chars):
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
