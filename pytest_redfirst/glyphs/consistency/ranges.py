"""Holds characters to the range of a few others: for `like=`, and where the fitted model knows nothing."""

import string
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..charsets import EVERYTHING, is_mark, kind_of
from ..findings import Deviation, Rule, should_be
from ..opentype.glyph import UPRIGHT, Glyph
from ..opentype.instance import Instance
from .limits import QUALITIES
from .measures import BAR, IS_RATIO, MAIN, MARGIN, NAMES, SLANT, STEM, THICKEST, TOP, Measures, measures_of

_QUALITIES = {quality.name: quality for quality in QUALITIES}
_COLUMNS = {"height": TOP, "weight": THICKEST, "spacing": MARGIN, "slant": SLANT, "bars": BAR}
_TALL_SYMBOLS = "!?()[]{}/\\§&%#$€£¥₽₴№@"
_STROKED_SYMBOLS = "?()[]{}/\\&€£¥₽₴§#%+-=<>|−×±–—№"
_SPACED_SYMBOLS = "!?&%#$€£¥₽@+−=×÷<>"


class Found(NamedTuple):
    """A deviation, with the checker that it belongs to."""

    aspect: str
    deviation: Deviation


def _rule(quality: str, of: str, under: float, over: float) -> Rule:
    about = _QUALITIES[quality]
    return Rule(f"{quality} of {of}", about.unit, (over, about.over), (under, about.under), quality)


def _rules(of: str, **limits: tuple[float, float]) -> list[Rule]:
    return [_rule(quality, of, *sides) for quality, sides in limits.items()]


_LIKE = _rules("one glyph", height=(0.032, 0.06), weight=(0.28, 0.12), spacing=(0.08, 0.065), slant=(3, 3))
_LIKE_STEM = _rule("weight", "one stem", 0.28, 0.08)
_LIKE_SET = _rules(
    "the set",
    height=(0.014, 0.014),
    weight=(0.13, 0.045),
    spacing=(0.0175, 0.0175),
    slant=(1.4, 1.4),
    bars=(0.35, 0.45),
)
_RARE = _rules("a rare letter", height=(0.25, 0.25), weight=(0.6, 0.38), spacing=(0.125, 0.13))
_SYMBOL = _rules("a symbol", height=(0.12, 0.35), weight=(0.85, 0.55), spacing=(0.125, np.inf))
_ACCENTED = _rules("an accented letter", height=(0.08, 0.25), weight=(0.35, 0.3))
_UNDER_AN_ACCENT = _rules("a letter under one accent", height=(0.035, 0.25), weight=(0.35, 0.09))
_BEARING = _rule("spacing", "an accented letter", 0.18, 0.2)
_CELL = _rule("spacing", "the cell", 0.005, 0.005)


def _sizes(font: Measures, quality: str) -> dict[str, float]:
    column = font.units[:, _COLUMNS[quality]]
    if quality == "weight":
        column = np.where(np.isnan(column), font.units[:, MAIN], column)
    return {char: size for char, size in zip(font.chars, column.tolist(), strict=True) if size == size}


def _held(
    rule: Rule, char: str, size: float, models: Mapping[str, float], em: int, *, gaps: bool = False
) -> Found:
    """The size against the nearest model. Unless `gaps` count, any size between two models is right."""
    model = min(models, key=lambda each: abs(models[each] - size))
    target = models[model] if gaps else min(max(size, min(models.values())), max(models.values()))
    column = _COLUMNS[rule.cause]
    amount = size / target - 1 if IS_RATIO[column] else (size - target) / (1 if column == SLANT else em)
    detail = should_be("degrees of slant" if column == SLANT else NAMES[column], size, target, model)
    return Found(_QUALITIES[rule.cause].aspect, Deviation(rule, amount, char, detail))


def _others(sizes: Mapping[str, float], models: str, char: str) -> dict[str, float]:
    """No character is its own model."""
    return {model: sizes[model] for model in models if model in sizes and model != char}


def like(instance: Instance, chars: str, models: str) -> Iterator[Found]:
    """Each character against the models of its kind, and all of a kind together against the usual model."""
    font = measures_of(instance, chars + models, any_letter=True)
    sizes = {quality: _sizes(font, quality) for quality in _COLUMNS}
    sizes["slant"] = _of_stems(sizes["slant"], chars) | _of_stems(sizes["slant"], models)
    is_stem = dict(zip(font.chars, font.units[:, STEM] == font.units[:, THICKEST], strict=True))
    for kind in dict.fromkeys(map(kind_of, chars)):
        group = "".join(char for char in chars if kind_of(char) == kind)
        chosen = "".join(model for model in models if kind_of(model) == kind) or models
        for rule in _LIKE:
            for char in group:
                if char in (known := sizes[rule.cause]) and (others := _others(known, chosen, char)):
                    own = _LIKE_STEM if rule.cause == "weight" and is_stem[char] else rule
                    if rule.cause == "height" and char in "бфФђћЂЋґҐfΩ":
                        own = _RARE[0]
                    yield _held(own, char, known[char], others, font.em, gaps=rule.cause == "height")
        for rule in _LIKE_SET:
            yield from _as_a_set(rule, group, sizes[rule.cause], chosen, font.em)


def _of_stems(angles: Mapping[str, float], chars: str) -> dict[str, float]:
    """Of the letters known to have a stem or, failing those, of the glyphs that agree on a long stroke."""
    found = {char: angles[char] for char in chars if char in angles}
    usual = max(found.values(), key=lambda a: sum(abs(a - b) < 2 for b in found.values()), default=0)
    known = {char: angle for char, angle in found.items() if char in UPRIGHT}
    return known or {char: angle for char, angle in found.items() if abs(angle - usual) < 2}


def _as_a_set(rule: Rule, chars: str, sizes: Mapping[str, float], models: str, em: int) -> Iterator[Found]:
    ranked, is_height = sorted(_others(sizes, models, ""), key=sizes.__getitem__), rule.cause == "height"
    usual = "".join(ranked if is_height else ranked[len(ranked) // 4 : len(ranked) * 3 // 4 + 1])
    found = [
        _held(rule, char, sizes[char], others, em, gaps=is_height)
        for char in chars
        if char in sizes and (others := _others(sizes, usual, char))
    ]
    if len(found) > 1:
        found.sort(key=lambda each: each.deviation.amount)
        aspect, middle = min(
            found[(len(found) - 1) // 2 : len(found) // 2 + 1], key=lambda f: abs(f.deviation.amount)
        )
        detail = f"{middle.chars}: {middle.detail}"
        yield Found(
            aspect, Deviation(rule, middle.amount, chars, detail, f"The {kind_of(chars[0])} set", is_set=True)
        )


def roughly(instance: Instance, chars: str) -> Iterator[Found]:
    """Symbols and rare letters against the whole range of the Latin, which only a gross fault leaves."""
    font = measures_of(instance, chars + string.ascii_letters)
    for rare, symbol, judged in zip(
        _RARE, _SYMBOL, (_TALL_SYMBOLS, _STROKED_SYMBOLS, _SPACED_SYMBOLS), strict=True
    ):
        sizes = _sizes(font, rare.cause)
        for char in chars:
            kind = kind_of(char)
            models = string.ascii_uppercase if kind == "capital" else string.ascii_letters
            if char in "!?()[]{}/\\§" and rare.cause == "height":
                models = "HOhl"
            if (
                char in sizes
                and (kind != "symbol" or char in judged)
                and (others := _others(sizes, models, char))
            ):
                aspect, found = _held(
                    symbol if kind == "symbol" else rare, char, sizes[char], others, font.em
                )
                # The accent of Ǆ is measured as a part of the letter.
                has_accent = rare.cause == "height" and any(map(is_mark, unicodedata.normalize("NFKD", char)))
                yield Found(aspect, found._replace(amount=min(found.amount, 0)) if has_accent else found)


def redrawn(instance: Instance, glyphs: list[Glyph]) -> Iterator[Found]:
    """Accented letters that are no copies of their base letters, against those."""
    font = measures_of(instance, "".join(glyph.char + glyph.base for glyph in glyphs) + "xH")
    for rule in _ACCENTED:
        sizes = _sizes(font, rule.cause)
        for glyph in glyphs:
            marks = map(unicodedata.combining, unicodedata.normalize("NFD", glyph.char))
            # A horn, an ogonek or an accent that touches is measured as a part of the letter.
            is_joined = glyph.is_joined_to_accent or any(200 <= mark < 220 for mark in marks)
            # A monospaced typeface may shorten a capital to get its accent into the cell.
            is_free = is_joined or (instance.cell and glyph.char.isupper() and rule is _ACCENTED[0])
            models = _others(sizes, glyph.base + ("x" if glyph.char.islower() else "H"), glyph.char)
            if models and glyph.char in sizes:
                # Released fonts make room for a stack of accents, but seldom for one.
                is_plain = (
                    glyph.char in EVERYTHING.chars and len(unicodedata.normalize("NFD", glyph.char)) == 2
                )
                own = (_RARE if is_free else _UNDER_AN_ACCENT if is_plain else _ACCENTED)[
                    _ACCENTED.index(rule)
                ]
                aspect, found = _held(own, glyph.char, sizes[glyph.char], models, font.em)
                yield Found(aspect, found._replace(amount=min(found.amount, 0)) if is_joined else found)


def bearings(glyph: Glyph, body: tuple[float, float], base: Glyph, em: int) -> Iterator[Found]:
    """An accented letter has the bearings of its base, taken to its body or to an accent beside it."""
    for side, to_ink, to_body, target in (
        ("left", glyph.bounds.left, body[0], base.body_bounds.left),
        (
            "right",
            glyph.advance - glyph.bounds.right,
            glyph.advance - body[1],
            base.advance - base.body_bounds.right,
        ),
    ):
        found = min(max(target, to_ink), to_body)
        detail = should_be(f"{side} bearing", found, target, base.char) if found != target else ""
        yield Found("spacing", Deviation(_BEARING, (found - target) / em, glyph.char, detail))


def in_the_cell(instance: Instance, chars: str) -> Iterator[Found]:
    """In a monospaced font the advance is part of the spacing."""
    if cell := instance.cell:
        yield Found("spacing", Deviation(_CELL, 0, ""))
        for char, glyph in instance.glyphs(chars).items():
            if glyph.advance != cell:
                detail = should_be("advance", glyph.advance, cell, "the Latin")
                yield Found(
                    "spacing", Deviation(_CELL, (glyph.advance - cell) / 2 / instance.em, char, detail)
                )
