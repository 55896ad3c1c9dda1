"""Sends each character to the comparison that can judge it."""

import unicodedata
from collections.abc import Iterator

from ..charsets import HOMOGLYPHS, LATIN, kind_of, script_of, spelt
from ..findings import Deviation
from ..geometry.outlines import enclosing
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance
from . import parts, ranges, relatives
from .fitted import Tolerances, comparison_of, context_of, stored

SCRIPTS = ("Latin", "Cyrillic", "Greek", "")
"""Those that need no `like=`. Figures and symbols have no script."""


def models_for(char: str) -> str:
    """The Latin letters that a font needs some of, if the character is to be judged without `like=`."""
    return {"lower-case": LATIN.basic[:26], "capital": LATIN.basic[26:]}.get(kind_of(char), LATIN.basic)


def examine(instance: Instance, chars: str, like: str, tolerances: Tolerances) -> Iterator[Deviation]:
    if like:
        found = list(ranges.like(instance, chars, like))
    else:
        _require_models(instance, chars)
        fitted, found = _against_the_font(instance, chars, tolerances)
        yield from fitted
    if "structure" in tolerances:
        built = [*parts.examine(instance, chars), *relatives.examine(instance, chars)]
        found += [ranges.Found("structure", deviation) for deviation in built]
    for aspect, deviation in found:
        if aspect in tolerances:
            limit = tolerances[aspect]
            yield deviation if limit is None else deviation._replace(rule=deviation.rule.at(limit))


def _require_models(instance: Instance, chars: str) -> None:
    if foreign := "".join(c for c in chars if script_of(c) not in SCRIPTS and kind_of(c) != "symbol"):
        raise instance.cannot(
            f"has no model for {script_of(foreign[0])} ({spelt(foreign)}). "
            "Name the characters to match with like="
        )
    instance.glyphs(LATIN.basic)
    for models in {models_for(char) for char in chars}:
        if not instance.inked(models):
            lacking = "".join(char for char in chars if models_for(char) == models)
            case = "lower case" if models.islower() else "capitals" if models.isupper() else "letters"
            raise instance.cannot(
                f"has no Latin {case} to compare {spelt(lacking)} with. "
                "Keep them in the font, or name other characters with like="
            )


def _against_the_font(
    instance: Instance, chars: str, tolerances: Tolerances
) -> tuple[list[Deviation], list[ranges.Found]]:
    """An accented letter that copies its base is judged with it, and one that was drawn anew against it."""
    glyphs, found = instance.inked(chars), list(ranges.in_the_cell(instance, chars))
    bases = instance.inked("".join(glyph.base for glyph in glyphs.values()))
    stands_for: dict[str, str] = {}
    redrawn = []
    for char, glyph in glyphs.items():
        base = bases.get(glyph.base, glyph)
        copied = glyph.copy_of(base) if base is not glyph else glyph.body
        if copied:
            stands_for[base.char] = stands_for.get(base.char, "") + char
        else:
            redrawn.append(glyph)
        if base is not glyph:
            body = enclosing([contour.bounds for contour in copied or glyph.body])
            if glyph.is_joined_to_accent and not copied:
                body = body._replace(
                    right=min(body.right, body.left + base.bounds.width),
                    left=max(body.left, body.right - base.bounds.width),
                )
            found += ranges.bearings(glyph, (body.left, body.right), base, instance.em)

    modelled = "".join(filter(stored().model.knows, stands_for))
    others = "".join(char for char in stands_for if char not in modelled)
    instance.with_strokes(
        context_of(modelled) + others + "".join(glyph.char + glyph.base for glyph in redrawn)
    )
    fitted = list(comparison_of(instance, modelled).examine(modelled, tolerances)) if modelled else []
    inherited = list(ranges.roughly(instance, others)) if others else []
    if "structure" in tolerances:
        drawn = [glyph for glyph in instance.with_strokes(modelled).values() if not _is_copy(instance, glyph)]
        drawn += [glyph for glyph in redrawn if _shows_its_base(glyph)]
        inherited += [ranges.Found("structure", d) for d in stored().shapes.examine(drawn, instance.slant)]
    if redrawn:
        found += ranges.redrawn(instance, redrawn)

    def of_all(deviation: Deviation) -> Deviation:
        blamed = {each for char in deviation.chars for each in stands_for.get(char, char)}
        return (
            deviation._replace(chars="".join(filter(blamed.__contains__, chars)))
            if deviation.chars
            else deviation
        )

    return list(map(of_all, fitted)), found + [
        each._replace(deviation=of_all(each.deviation)) for each in inherited
    ]


def _shows_its_base(glyph: Glyph) -> bool:
    """Whether the body is the bare letter, with no horn, cedilla or accent beside it."""
    marks = {unicodedata.combining(mark) for mark in unicodedata.normalize("NFD", glyph.char)[1:]}
    is_beside = glyph.char in "ďľťĽ" or (script_of(glyph.char) == "Greek" and not glyph.char.islower())
    return marks == {230} and not is_beside and not glyph.is_joined_to_accent


def _is_copy(instance: Instance, glyph: Glyph) -> bool:
    """Whether the glyph is its Latin homoglyph's own drawing, which leaves nothing to find fault with."""
    latin = HOMOGLYPHS.get(glyph.char, "")
    return bool(latin) and any(
        each.drawing == glyph.drawing for each in instance.with_strokes(latin).values()
    )
