"""The checks proposed for fonts.

A good build is seldom clean of every other fault. So beside a check on a whole set of characters comes the
same check on only those that it faults in a rejected build and in no accepted one.
"""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest

from ... import glyphs
from ...corpus.kinds import FONT
from ...glyphs import CYRILLIC, FIGURES, GREEK, LATIN, SYMBOLS
from ...glyphs.charsets import EVERYTHING, Chars, base_of, composed, unique
from ...glyphs.checks.kerning import USUAL
from ...glyphs.opentype.font import load
from ...glyphs.opentype.glyph import Glyph
from ...glyphs.opentype.instance import Instance
from .builds import MOST_NAMED, Builds
from .proposals import Proposal, Samples
from .relevance import is_named

_INCIDENTAL = 0.15
"""The weight of what a later build often gains in passing: new characters, and new kerning pairs."""


_BY_EXAMPLE = 0.02
"""The weight of a check that is made to measure, whose margin is wide whatever the fault."""

_NAMED = 3
"""The weight of a set that the complaint names."""


class _Kind(NamedTuple):
    """The words of a complaint that a checker answers, its weight, and the option that moves its limit."""

    about: str
    weight: float = 1
    limit: str = "tolerance"


_KINDS = {
    # A hole in an alphabet outweighs any fault of drawing. Spacing moves whenever letters are redrawn.
    "coverage": _Kind("missing|absent|blank|tofu|notdef|coverage", weight=4, limit=""),
    "spacing": _Kind(r"loose|tight|\bspac|bearing", weight=0.5),
    "height": _Kind("short|tall|height"),
    "weight": _Kind(r"heav|\blight|bold|\bthin(ner)?\b|thick|weight"),
    "structure": _Kind(
        "structur|shape|built|construct|serif|mirror|backward|swapp|narrow|wrong.(letter|glyph)"
        "|revers|flipp|upside|rotated"
    ),
    "slant": _Kind(r"slant|\blean|\bangle|upright"),
    "same_width": _Kind(r"width|advance|tabular|monospac|\bwider?\b"),
    "aligned": _Kind("align|axis|off.cent|(sign|minus|dash|hyphen|arrow|bracket).*too.(high|low)"),
    "accents": _Kind(r"accent|diacrit|anchor|\bmarks?\b|caron|\btone|vowel"),
    "kerned": _Kind("kern", limit=""),
    "clean_outlines": _Kind(r"contour|outline|\bhole|sliver|winding", limit=""),
    "line_fit": _Kind("vertical.metric|ascent|descent|clipped|line.(box|height|spacing)"),
    "no_collisions": _Kind("colli|touch|overlap|too.(close|tight)|crash|clash|kern", limit=""),
    "interpolates": _Kind("interpolat|master|collaps|twist|kink|variable"),
    "substituted": _Kind("locl|substitut|feature|ligature|alternate|bulgarian|serbian|forms", limit=""),
    # It holds the other checks, so it is offered only for a fault that none of them names.
    "sound": _Kind("box.draw|cell|broken|wrong|join|connect", weight=0.2, limit=""),
}
_ON_ANY_CHARACTERS = (
    "height",
    "weight",
    "spacing",
    "structure",
    "slant",
    "accents",
    "clean_outlines",
    "line_fit",
)
_SETS = (CYRILLIC, GREEK, LATIN, FIGURES, SYMBOLS)
_IN_LINE: list[tuple[str, dict[str, str]]] = [
    *((company, {}) for company in ("+−=×÷", "-–—", "<>", "()", "[]", "{}", "«»", "←→↔", "─━═")),
    # Box drawing that must reach the lines above and below.
    *(("┃║┼├┤╱╲╳█", {"edge": edge, "like": "│"}) for edge in ("top", "bottom")),
]
_MATCHED: dict[str, Callable[[Glyph], float]] = {
    "top": lambda glyph: glyph.bounds.top,
    "bottom": lambda glyph: glyph.bounds.bottom,
    "centre": lambda glyph: glyph.bounds.centre[1],
    "advance": lambda glyph: glyph.advance,
}
_OUT_OF_PLACE = (
    r"align|axis|cent(er|re)|baseline|position|placed|vertical|height|\bsized?\b|raised|shifted"
    r"|\b(high|low|short|tall|small|big|larg)(e|er|ger)?\b"
)
_GAPS = 0.005, 0.01, 0.02, 0.04
_PLAIN = ("гнптш", "ГНПТШ", "ΓΗΠΤ")
_VOWELS = "аеиоуыэюяАЕИОУЫЭЮЯ"
_ACUTE = "\u0301"
_COMPARED_AT_ONCE = 150


@pytest.hookimpl(trylast=True)
def pytest_redfirst_suggest(samples: Samples) -> list[Proposal] | None:
    if not any(map(FONT.has, samples.rejected)):
        return None
    builds = Builds(samples)
    if samples.chars:
        proposals = list(_at(samples.chars, builds))
        # Two builds may differ in these by chance, so they count only if the complaint speaks of them.
        doubtful = [*_made_up(samples.chars, builds), *_as_accepted(samples.chars, builds)]
        proposals += [each for each in doubtful if is_named(each.about, samples.complaint)]
        proposals += [_unchanged(reference, samples.chars) for reference in samples.references]
    else:
        proposals = [*_on_the_sets(builds, samples.complaint), *_on_what_changed(builds, samples.references)]
    if not re.search(_KINDS["spacing"].about, samples.complaint, re.IGNORECASE):
        proposals = _without_symptoms(proposals, builds)
    return [each for each in proposals if samples.accepted or each.weight != _INCIDENTAL]


def _on_the_sets(builds: Builds, complaint: str) -> Iterator[Proposal]:
    for chars in _SETS:
        is_named = chars.name.lower() in complaint.lower()
        covered = _check("coverage", chars)
        if builds.faults_most(covered, len(chars.basic)) and not is_named:
            covered = _incidental(covered)
        for check in [covered, *(_check(checker, chars) for checker in _ON_ANY_CHARACTERS)]:
            yield from builds.also_narrowed(replace(check, weight=check.weight * (_NAMED if is_named else 1)))
    yield from _on_plain_letters(builds.common, builds)
    if builds.variable:
        yield from builds.also_narrowed(_check("interpolates", LATIN + CYRILLIC + GREEK + FIGURES + SYMBOLS))
    yield from _substitutions(builds.drawn(EVERYTHING.chars), builds, in_a_word=False)
    yield from builds.also_narrowed(_check("accents", _marked(builds.drawn(_VOWELS), _ACUTE)))
    yield from (_check("aligned", builds.drawn(company), **how) for company, how in _IN_LINE)
    if builds.tabular:
        yield _check("same_width", FIGURES, features={"tnum": True})
    if builds.monospaced:
        yield _check("same_width", LATIN + CYRILLIC + GREEK + FIGURES + SYMBOLS)
        return
    if builds.accepted:
        yield replace(_check("same_width", FIGURES), limit="")
    pairs = _usual_pairs(builds.common)
    kerned = _check("kerned", " ".join(pairs))
    yield from builds.also_narrowed(kerned if builds.faults_most(kerned, len(pairs)) else _incidental(kerned))


def _on_what_changed(builds: Builds, references: Sequence[Path]) -> Iterator[Proposal]:
    """This reaches the characters that are in no set."""
    changed = builds.changed()
    for checker in (
        "accents",
        "clean_outlines",
        *["same_width"] * builds.monospaced,
        *["interpolates"] * builds.variable,
    ):
        yield from builds.narrowed(_check(checker, changed))
    yield from builds.narrowed(_incidental(_check("coverage", builds.lacking)))
    others = "".join(char for char in changed if char not in EVERYTHING.chars)
    for reference in references:
        yield _unchanged(reference)
        if others:
            yield from builds.narrowed(_incidental(_unchanged(reference, others[:_COMPARED_AT_ONCE])))


def _at(place: str, builds: Builds) -> Iterator[Proposal]:
    yield from builds.also_narrowed(_check("coverage", place))
    chars = builds.drawn(composed(place))
    for checker in _ON_ANY_CHARACTERS:
        yield from builds.also_narrowed(_check(checker, chars))
    yield from _on_plain_letters(chars, builds)
    for checker in ("no_collisions", "sound", *["accents"] * (chars != place)):
        yield from builds.also_narrowed(_check(checker, place))
    if builds.variable:
        yield from builds.also_narrowed(_check("interpolates", chars))
    yield from _substitutions(place, builds, in_a_word=True)
    for mark in unique("".join(filter(unicodedata.combining, place))):
        yield from builds.also_narrowed(_check("accents", _marked(_letters(place, builds), mark)))
    if builds.tabular and (figures := "".join(filter(str.isdigit, chars))):
        yield _check("same_width", figures if figures[1:] else FIGURES, features={"tnum": True})
    for company, how in _IN_LINE:
        if set(company) & set(chars):
            yield _check("aligned", builds.drawn(company), **how)
    # Nothing says that these belong together, unless the accepted builds have them so.
    if builds.accepted:
        yield replace(_check("aligned", chars), limit="")
    if builds.accepted or builds.monospaced:
        yield replace(_check("same_width", chars), limit="")
    if not builds.monospaced:
        yield from builds.also_narrowed(_check("kerned", " ".join(_usual_pairs(chars))))


def _made_up(place: str, builds: Builds) -> Iterator[Proposal]:
    """Checks on the place's letters in other company: under an accent, or beside each other."""
    bare = "".join(char for char in _letters(place, builds) if base_of(char) == char)
    yield from builds.also_narrowed(_check("accents", _marked(bare, _ACUTE)))
    if not builds.monospaced:
        pairs = map("".join, itertools.product(builds.drawn(composed(place))[:MOST_NAMED], repeat=2))
        yield from builds.narrowed(_incidental(_check("kerned", " ".join(pairs))))


def _letters(place: str, builds: Builds) -> str:
    return builds.drawn("".join(filter(str.isalpha, place)))


def _as_accepted(place: str, builds: Builds) -> Iterator[Proposal]:
    """Checks that hold a place to what an accepted build does there, where no default says what is right."""
    if not builds.accepted:
        return
    chars = builds.drawn(composed(place))[:MOST_NAMED]
    checks = [_check("no_collisions", place, at_least=gap) for gap in _GAPS]
    for edge, measure in _MATCHED.items():
        for model, matching in builds.models(chars, measure).items():
            if edge == "advance":
                checks.append(_check("same_width", matching, like=model))
            else:
                checks.append(
                    replace(_check("aligned", matching, edge=edge, like=model), about=_OUT_OF_PLACE)
                )
    if models := builds.drawn("".join(char for char in "noHO" if char not in chars)):
        checks += [_check(checker, chars, like=models) for checker in ("weight", "spacing", "slant")]
    for check in checks:
        yield replace(check, weight=_BY_EXAMPLE)


def _substitutions(text: str, builds: Builds, *, in_a_word: bool) -> Iterator[Proposal]:
    """Each language and feature that changes the text in an accepted build and not in a rejected one."""
    for good in (load(path).instance() for path in builds.accepted[:1]):
        bad = [load(path).instance() for path in builds.rejected]
        choices: list[tuple[dict[str, bool], str | None]] = [({}, language) for language in good.languages]
        for features, language in [
            *choices,
            *(({tag: True}, None) for tag in sorted(good.feature_tags - {"aalt"})),
        ]:
            pieces = [text] if in_a_word else list(text)
            kept, *others = (_changed_by(font, pieces, features, language) for font in (good, *bad))
            if lost := " ".join(piece for piece in kept if any(piece not in other for other in others)):
                options = {"language": language} if language else {"features": features}
                yield from builds.also_narrowed(_check("substituted", lost[: 2 * MOST_NAMED], **options))


def _changed_by(
    font: Instance, pieces: list[str], features: dict[str, bool], language: str | None
) -> list[str]:
    on, off = font.at({}, features, language), font.at({}, dict.fromkeys(features, False), None)
    return [
        each
        for each in pieces
        if [p.glyph_id for p in on.shape(each)] != [p.glyph_id for p in off.shape(each)]
    ]


def _on_plain_letters(chars: str, builds: Builds) -> Iterator[Proposal]:
    """One limit serves a whole set, so a slight fault shows only among letters that never stray."""
    for plain in _PLAIN if builds.accepted else ():
        if among := "".join(char for char in plain if char in chars):
            for checker in ("height", "weight", "spacing", "slant"):
                check = _check(checker, among)
                yield replace(check, weight=check.weight / 2)


def _without_symptoms(proposals: Sequence[Proposal], builds: Builds) -> list[Proposal]:
    """A wrong advance or a stray accent also shows as bad spacing, but that does not name the fault."""
    explained: set[str] = set()
    for each in proposals:
        if each.checker in (glyphs.assert_same_width, glyphs.assert_accents) and builds.passes_accepted(each):
            explained |= builds.blamed(each)
    return [
        each
        for each in proposals
        if not (each.checker is glyphs.assert_spacing and set() < builds.blamed(each) <= explained)
    ]


def _check(checker: str, chars: Chars, **options: object) -> Proposal:
    return Proposal(getattr(glyphs, f"assert_{checker}"), (chars,), options, **_KINDS[checker]._asdict())


def _unchanged(reference: Path, *chars: str) -> Proposal:
    return Proposal(glyphs.assert_unchanged, (reference, *chars), limit="tolerance", last_resort=True)


def _incidental(proposal: Proposal) -> Proposal:
    return replace(proposal, weight=_INCIDENTAL)


def _usual_pairs(chars: str) -> list[str]:
    return [pair for pair in USUAL if all(char in chars for char in pair)]


def _marked(letters: str, mark: str) -> str:
    return "".join(letter + mark for letter in letters)
