"""Structure: is the script built from the same parts as the Latin?

Look-alikes (а and a) should be the same shape, but most fonts copy them, so their agreement proves little.
The rest is told by the parts that other letters share with the Latin: П has the serifs, the bar and the
width of H. `relations` adds what makes each letter that letter.
"""

from collections.abc import Iterator

import numpy as np

from ..geometry.outlines import Floats
from ..geometry.scanlines import scan
from ..geometry.strokes import ROWS
from ..opentype.glyph import Glyph, upright_sides
from ..verdict import Deviation, Rule
from . import relations
from .groups import HOMOGLYPHS, Group, Range

_LOOK_ALIKES = Rule("look-alikes", "%", over=(0.15, "unlike their Latin homoglyphs"))
_ONE_LOOK_ALIKE = Rule("one look-alike", "%", over=(0.55, "unlike its homoglyph"))
_SERIFS = Rule("serifs", "%", over=(0.065, "unlike the Latin at the serifs"))
_SMALL_SERIFS = Rule("lower-case serifs", "%", over=(0.11, _SERIFS.over[1]))
_ONE_SERIF = Rule("serifs of one letter", "%", over=(0.2, _SERIFS.over[1]))
_BARS = Rule("bars", "%", under=(0.14, "too thin in the bars"), over=(0.15, "too thick in the bars"))
_OTHER_BARS = Rule("set bars", "%", under=(0.35, _BARS.under[1]), over=(0.45, _BARS.over[1]))
_WIDTHS = Rule("proportions", "%", under=(0.12, "too narrow"), over=(0.11, "too wide"))
_ONE_WIDTH = Rule("proportions of one letter", "%", under=(0.3, "too narrow"), over=(0.4, "too wide"))
_CURVES = Rule("curves", "%", under=(0.25, "too square"), over=(0.25, "too pointed"))

_TWO_FORMS = "агкуіјЈІКΚΥΙ"
"""Look-alikes that a sound typeface may draw its own way."""
_SERIFED = dict.fromkeys("БИПШЫЬΠ", "HEBFLPN") | dict.fromkeys("нп", "nrm")
_BARRED = dict.fromkeys("БГПЦШΓΠ", "HEFLT") | dict.fromkeys("гнпт", "zetf")
_AS_WIDE_AS = (
    dict.fromkeys("ПИЦΠ", "H") | dict.fromkeys("нпи", "n") | {"Э": "C", "Я": "R", "Б": "B", "э": "c"}
)
_GRID = 12


def examine(group: Group) -> Iterator[Deviation]:
    yield from relations.examine(group)
    yield from _look_alikes(group)
    yield from _serifs(group)
    yield from _bars(group)
    yield from _widths(group)
    yield from _curves(group)


def _look_alikes(group: Group) -> Iterator[Deviation]:
    """Also й against и, and any other letter with an accent against its base."""
    accented = [g for g in group.glyphs.values() if g.base != g.char and g.body_bounds.top < g.bounds.top]
    bases = group.instance.with_strokes("" if group.has_accents_beside else "".join(g.base for g in accented))
    latins = {
        char: latin
        for char, glyph in group.glyphs.items()
        if (
            latin := group.models.get(HOMOGLYPHS.get(char, ""))
            or (glyph in accented and bases.get(glyph.base))
        )
    }
    redrawn = [char for char, latin in latins.items() if group.glyphs[char].drawing != latin.drawing]
    mismatches = dict.fromkeys(latins, 0.0)
    if redrawn:
        own, theirs = np.split(_inks([group.glyphs[c] for c in redrawn] + [latins[c] for c in redrawn]), 2)
        shares = np.abs(own - theirs).sum(axis=1) / np.maximum(own, theirs).sum(axis=1).clip(1e-9)
        mismatches |= zip(redrawn, shares.tolist(), strict=True)
    found = {
        char: Deviation(_ONE_LOOK_ALIKE, share, char, f"ink that differs so much from {latins[char].char}")
        for char, share in mismatches.items()
    }
    yield from (deviation for char, deviation in found.items() if group.glyphs[char].base not in _TWO_FORMS)
    yield from group.as_a_set(
        _LOOK_ALIKES, {c: d for c, d in found.items() if c in HOMOGLYPHS and c not in _TWO_FORMS}
    )


def _inks(glyphs: list[Glyph]) -> Floats:
    """Each glyph as a coarse picture that fills its own box, so that only shape counts."""
    lefts, bottoms, rights, tops = np.array([glyph.body_bounds for glyph in glyphs]).T
    runs = scan([glyph.body for glyph in glyphs], list(zip(bottoms, tops, strict=True)), _GRID * 4)
    fine = runs.coverage(lefts, np.maximum(rights, lefts + 1), _GRID)
    inks: Floats = fine.reshape(len(glyphs), _GRID, 4, _GRID).mean(axis=2).reshape(len(glyphs), -1)
    return inks


def _serifs(group: Group) -> Iterator[Deviation]:
    """The left side of a capital, or the foot of a small letter, against that of the most similar model."""
    chars = [char for char, glyph in group.glyphs.items() if char in _SERIFED and not glyph.is_serbian_form]
    models = [group.models[c] for c in _SERIFED[chars[0]] if c in group.models] if chars else []
    if not models:
        return
    sides = upright_sides([group.glyphs[char] for char in chars] + models, group.instance.slant, 0)[0][:, 0]
    rows = ROWS if group.kind == "capital" else ROWS // 3
    sides = np.nan_to_num(sides - sides[:, ROWS // 3, None])[:, :rows]
    apart = np.abs(sides[: len(chars), None] - sides[None, len(chars) :]).mean(axis=2)
    found = {}
    for char, distances in zip(chars, apart.tolist(), strict=True):
        units = min(distances)
        detail = (
            f"a left edge {units:.0f} units off that of {models[distances.index(units)].char}, on average"
        )
        found[char] = Deviation(_ONE_SERIF, units / (0.1 * group.instance.em), char, detail)
    # One cursive letter may well enter or leave the line in its own way.
    if group.kind == "capital" or not group.instance.is_italic:
        yield from (deviation for char, deviation in found.items() if char != "И")
    yield from group.as_a_set(_SERIFS if group.kind == "capital" else _SMALL_SERIFS, found)


def _bars(group: Group) -> Iterator[Deviation]:
    known = [char for char in group.glyphs if char in _BARRED]
    models = group.among(_BARRED[known[0]] if known else "")
    bars = Range({model.char: model.bar for model in models if model.bar})
    found = {}
    for char in known or group.glyphs:
        if bars and (bar := group.glyphs[char].bar):
            expected, model = bars.hold(bar)
            found[char] = Deviation(
                _BARS, bar / expected - 1, char, f"a bar of {bar:.0f} units against {model}"
            )
    exact = known and group.kind == "capital" and not group.like
    yield from group.as_a_set(_BARS if exact else _OTHER_BARS, found)


def _curves(group: Group) -> Iterator[Deviation]:
    """How far the round side of Э or ю falls away from its apex, against those of O and C."""
    chars = [char for char in "эюЭЮ" if char in group.glyphs]
    models = [group.models[char] for char in "ocOC" if char in group.models]
    if not chars or not models:
        return
    glyphs = [group.glyphs[char] for char in chars] + models
    left, right = upright_sides(glyphs, group.instance.slant, 0)[0].swapaxes(0, 1)
    sides = np.nan_to_num(np.concatenate([right[: len(chars)], -left[len(chars) :]]))[:, 3:-3]
    heights = np.array([glyph.bounds.height for glyph in glyphs])
    falls = ((sides.max(axis=1) - sides.mean(axis=1)) * heights[-1] / heights.clip(1)).tolist()
    usual = Range({model.char: fall for model, fall in zip(models, falls[len(chars) :], strict=True) if fall})
    found = {}
    for char, fall in zip(chars, falls, strict=False) if usual else ():
        expected, model = usual.hold(fall)
        detail = f"a curve {fall:.0f} units deep against {model}"
        found[char] = Deviation(_CURVES, fall / expected - 1, char, detail)
    yield from group.as_a_set(_CURVES, found)


def _widths(group: Group) -> Iterator[Deviation]:
    pairs = [
        (glyph, group.models[m])
        for c, glyph in group.glyphs.items()
        if (m := _AS_WIDE_AS.get(c, "")) in group.models
    ]
    if not pairs:
        return
    sides = upright_sides([glyph for pair in pairs for glyph in pair], group.instance.slant, 0)[0]
    spans = np.nan_to_num(sides[:, 1] - sides[:, 0])
    # From stem to stem, where there are two; a serif or a tail would otherwise count.
    between_stems = np.sort(spans[:, ROWS // 3 : ROWS * 3 // 4])[:, ROWS // 5]
    whole = np.fmax.reduce(sides[:, 1], axis=1) - np.fmin.reduce(sides[:, 0], axis=1)
    found = {}
    for index, (glyph, model) in enumerate(pairs):
        width, expected = (between_stems if model.char in "Hn" else whole)[2 * index : 2 * index + 2].tolist()
        if expected > 0:
            detail = f"a width of {width:.0f} units against {expected:.0f} for {model.char}"
            found[glyph.char] = Deviation(_ONE_WIDTH, width / expected - 1, glyph.char, detail)
    yield from found.values()
    yield from group.as_a_set(_WIDTHS, found)
