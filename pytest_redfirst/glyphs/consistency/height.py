"""Height: does each letter reach the line that Latin letters of its shape reach?

Round letters overshoot the line on purpose, by up to 4%, so round is held against round and flat against
flat. A letter with several accepted forms (Bulgarian ж has an ascender) is held against the nearest.
"""

from collections.abc import Iterable, Iterator

from ..charsets import FIGURES
from ..opentype.glyph import Glyph
from ..verdict import Deviation, Rule
from . import guides
from .groups import Group, Range


def _rule(name: str, short: float, tall: float) -> Rule:
    return Rule(name, "%", under=(short, "too short"), over=(tall, "too tall"))


_SETS = {
    "lower-case": _rule("lower-case height", 0.014, 0.014),
    "capital": _rule("capital height", 0.014, 0.014),
}
_OTHER_SET = _rule("set height", 0.015, 0.025)
_ONE = _rule("height of one letter", 0.032, 0.06)
_ONE_FREE = _rule("height of a free-form letter", 0.25, 0.25)
_STUNTED = _rule("height of б", 0.015, 0.015)
_FIGURES = _rule("figure height", 0.1, 0.04)
_ONE_FIGURE = _rule("height of one figure", 0.03, 0.08)
_SYMBOL = _rule("symbol height", 0.12, 0.35)

_FLAT, _ROUND, _ASCENDER = "xzvwyunmr", "oecsa", "hlbdk"
_CAP_FLAT, _CAP_ROUND = "HEFILBDPRTZAMN", "OCGS"
# Letters, and the Latin ones that they line up with. A letter that is listed twice has two accepted forms.
_SHAPES = [
    ("вгджиклмнпртухцчшщъыьяіјџљњ" + "γηικμνπτυφχψ" + "ijmnpruvwxyz", _FLAT),
    ("аезосфэюєѕ" + "αεορσςω" + "aceoqs", _ROUND),
    ("бвджкъьюђћ" + "βδζθλξ" + "bdfhkl", _ASCENDER),
    ("рpqφψ", _FLAT + _ASCENDER),
    ("АБВГДЕЖИКЛМНПРТУФХЦЧШЩЪЫЬЯІЈЏЉЊЋЂ" + "ΑΒΓΔΕΖΗΙΚΛΜΝΞΠΡΣΤΥΦΧΨ" + "ABDEFHIJKLMNPRTUVWXYZ", _CAP_FLAT),
    ("ЗОСЭЮЄЅ" + "ΘΟΩ" + "CGOQS", _CAP_ROUND),
]
_FORMS = {char: [form for chars, form in _SHAPES if char in chars] for chars, _ in _SHAPES for char in chars}
_FREE = "бфђћЂЋfΩ"
_MAY_TOWER = "зэєЗЭЄФΦΨΔΛΞΣΩATZz"
_MAY_RISE = "вжкю"
_MAY_CURVE = "вжкяЖК"
_PLAINEST = "ницшчыБГПИЦШΓΠΞΣ"
_SYMBOLS = dict.fromkeys("!?()[]{}/\\§", "HOhl") | dict.fromkeys("&%#$€£¥₽₴№@", "xHOhl")


def examine(group: Group) -> Iterator[Deviation]:
    if group.like:
        return _like(group)
    return (
        _letters(group)
        if group.is_letters
        else _figures(group)
        if group.kind == "figure"
        else _symbols(group)
    )


def _tops(glyphs: Iterable[Glyph]) -> Range:
    return Range({glyph.char: glyph.body_bounds.top for glyph in glyphs if glyph.body_bounds.top > 0})


def _closest(
    rule: Rule, char: str, top: float, zones: Iterable[Range], part: str = "top"
) -> Deviation | None:
    best = None
    for zone in zones:
        if zone:
            expected, model = zone.hold(top)
            if top == expected:
                return Deviation(rule, 0, char, "")
            if best is None or abs(top / expected - 1) < abs(best.amount):
                best = Deviation(
                    rule, top / expected - 1, char, f"its {part} at {top:.0f} units against {model}"
                )
    return best


def _letters(group: Group) -> Iterator[Deviation]:
    zones, line = _zones(group), _line(group)
    found, plainly_short = {}, ""
    for char, glyph in group.glyphs.items():
        if group.is_copied(glyph):
            found[char] = Deviation(_ONE, 0, char, "")
            yield found[char]
            continue
        base, top, part = glyph.base, glyph.body_bounds.top, "top"
        x_height = group.instance.x_height or top
        if base == "ф":
            top, part = guides.bowl_of(glyph, group.instance)[1], "bowl's top"
        # Of an unknown letter, or one that is joined to its accent, we can only say that it reaches the line.
        forms = _forms(group, glyph, zones) or [line]
        if base not in _FORMS or glyph.is_joined_to_accent:
            forms = [Range({**zone.values, "itself": max([top, *zone.values.values()])}) for zone in forms]
        if deviation := _closest(_ONE, char, top, forms, part):
            free = group.is_free or base in _FREE or base not in group.alphabet or group.may_squash(glyph)
            rises = base == "д" and top > 1.2 * x_height
            towers = deviation.amount > 0 and (base in _MAY_TOWER or base != char)
            rule = _ONE_FREE if free or rises or towers else _ONE
            yield deviation._replace(rule=rule)
            plainly_short += char * (deviation.amount < -rule.under[0])
            if base == "б" and (stunted := _stunted(group, glyph)):
                yield stunted
            if base in _FORMS:
                found[char] = (base in _PLAINEST and _closest(_ONE, char, top, [line])) or deviation
    yield from group.as_a_set(_OTHER_SET if group.is_free else _SETS[group.kind], found, _PLAINEST)
    yield from (each for each in guides.examine(guides.HEIGHT, group) if each.chars not in plainly_short)


def _stunted(group: Group, glyph: Glyph) -> Deviation | None:
    """The flag of б ends at any height, but not under capitals and ascenders while its bowl is low too."""
    o, tall = group.models.get("o"), _tops(group.instance.inked("bdfH").values())
    found = _closest(_STUNTED, glyph.char, glyph.body_bounds.top, [tall])
    if o and found and found.amount < 0 and guides.bowl_of(glyph, group.instance)[1] <= 0.95 * o.bounds.top:
        return found
    return None


def _zones(group: Group) -> dict[str, Range]:
    zones = {form: _tops(group.among(form)) for _, form in _SHAPES}
    for flat, round_ in ((_FLAT, _ROUND), (_CAP_FLAT, _CAP_ROUND)):
        if zones[flat] and zones[round_]:
            # Not every designer gives з and э the full overshoot.
            tops = zones[round_].values
            lowest = min(tops, key=tops.__getitem__)
            halfway = (min(zones[flat].values.values()) + tops[lowest]) / 2
            zones[round_] = Range({**tops, f"{lowest} with half its overshoot": halfway})
    return zones


def _line(group: Group) -> Range:
    """Where the plainest letters end. A cursive и is a u, which is lower than the curls of a cursive x."""
    models = "HE" if group.kind == "capital" else "u" if _is_written(group) else "xvzu"
    tops = _tops(group.among(models)).values
    return Range({char: tops[char] for char in sorted(tops, key=tops.__getitem__)[:2]})


def _is_written(group: Group) -> bool:
    """Italic, or upright with the Bulgarian и."""
    i = group.alphabet.get("и")
    return group.instance.is_italic or (i is not None and not i.straights(0)[1] and bool(i.analysis.bowl))


def _forms(group: Group, glyph: Glyph, zones: dict[str, Range]) -> list[Range]:
    """The heights that this letter may rightly have."""
    forms = [zones[form].without(glyph.char) for form in _FORMS.get(glyph.base, ())]
    if glyph.base in _MAY_RISE:
        # Bulgarian ascenders may stop short of the Latin ones, if they do so together.
        kin = _tops(group.alphabet[c] for c in _MAY_RISE if c != glyph.base and c in group.alphabet).values
        forms.append(Range({c: top for c, top in kin.items() if top >= (group.instance.cap_height or top)}))
    if not group.instance.is_italic:
        if glyph.base in _MAY_CURVE and not glyph.has_level_top:
            forms[0] = zones[_ROUND if group.kind == "lower-case" else _CAP_ROUND] or forms[0]
    elif forms and "o" in group.models and glyph.has_level_top:
        # In an italic every Latin letter may overshoot. The line is as far below o's top as o hangs.
        o = group.models["o"].bounds
        forms.append(Range({"the x-height": o.top + o.bottom}))
    return forms


def _like(group: Group) -> Iterator[Deviation]:
    models = _tops(group.models.values()).values
    lines = {model: Range({model: top}) for model, top in models.items()}
    found = {}
    for char, glyph in group.glyphs.items():
        others = [line for model, line in lines.items() if model != char]
        rule = _ONE_FREE if glyph.base in _FREE + "ФґҐ" else _ONE
        if deviation := _closest(rule, char, glyph.body_bounds.top, others):
            found[char] = deviation
    yield from found.values()
    yield from group.as_a_set(_SETS.get(group.kind, _OTHER_SET), found)


def _figures(group: Group) -> Iterator[Deviation]:
    """Figures are held against each other, and as a set against the letters, loosely."""
    figures = group.instance.inked(FIGURES.chars)
    old_style = sum(glyph.bounds.bottom < -0.07 * glyph.bounds.height for glyph in figures.values()) >= 3
    kinds = ["012", "34579", "68"] if old_style else [FIGURES.chars]
    letters = _tops(group.among("xoHO" if old_style else "HOhl"))
    found = {}
    for char, glyph in group.glyphs.items():
        kind = next((kind for kind in kinds if char in kind), "")
        peers = _tops(figures[peer] for peer in kind if peer in figures and peer != char)
        if deviation := _closest(_ONE_FREE if old_style else _ONE_FIGURE, char, glyph.bounds.top, [peers]):
            yield deviation
        if kind != "68" and (deviation := _closest(_FIGURES, char, glyph.bounds.top, [letters])):
            found[char] = deviation
    yield from group.as_a_set(_FIGURES, found) if len(found) > 1 else found.values()


def _symbols(group: Group) -> Iterator[Deviation]:
    for char, glyph in group.glyphs.items():
        if deviation := _closest(
            _SYMBOL, char, glyph.bounds.top, [_tops(group.among(_SYMBOLS.get(char, "")))]
        ):
            yield deviation
