"""Substitution: does a feature, or a language, really change these characters?"""

from collections.abc import Iterator
from typing import Unpack

from ...errors import CannotMeasure
from ..charsets import Chars, as_set, composed
from ..findings import Deviation, Rule, counted
from ..geometry.distances import difference
from ..geometry.outlines import draw
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..opentype.words import segments, select_text, words_of
from ..verdict import Options, check

_UNCHANGED = Rule("characters that are not substituted", "")


def assert_substituted(font: Source, text: Chars, **options: Unpack[Options]) -> None:
    """Fail if `features=` or `language=` leaves a character of the text as it was."""
    __tracebackhide__ = True
    features, language = options.get("features"), options.get("language")
    if not features and not language:
        raise CannotMeasure("assert_substituted needs features= or language=, as in features={'smcp': True}.")
    asked = " and ".join([*map(str, features or ()), *[f"language {language}"] * bool(language)])

    def examine(instance: Instance, selected: str) -> list[Deviation]:
        plain = instance.at(instance.axes, {tag: not value for tag, value in instance.features.items()}, None)
        words = words_of(instance, text, selected)
        same = "".join(chars for word in words for chars in _unchanged(instance, plain, word))
        why = f"drawn the same with and without {asked}, and should be substituted"
        return counted(_UNCHANGED, dict.fromkeys(composed(same), why)) if words else []

    fault = f"{as_set(text).name} is not substituted"
    check(font, text, options, examine, fault=fault, needs="a character", select=select_text)


def _unchanged(instance: Instance, plain: Instance, word: str) -> Iterator[str]:
    """Whole words are shaped, since a ligature or a contextual form depends on its neighbours."""
    for chars, now, before in segments(word, instance.shape(word), plain.shape(word)):
        if [placed.glyph_id for placed in now] == [placed.glyph_id for placed in before]:
            yield chars
        elif [placed.advance for placed in now] == [placed.advance for placed in before]:
            # Another glyph with the same drawing is no substitution that a reader would see.
            ink, old_ink = draw(instance.font, [now, before])
            if difference(ink, instance.em, old_ink, instance.em) < 1e-4:
                yield chars
