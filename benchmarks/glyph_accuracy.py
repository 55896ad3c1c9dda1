"""How many released fonts the glyph checkers pass, and how many seeded and real defects they catch.

Run it as `python -m benchmarks.glyph_accuracy [DATA]`. A defect is caught at default settings, and only
through a finding that the sound font does not have; a small fault only by its own checker. Defects go into
two fonts of each held-out family, and into one of each fitted family.
"""

from __future__ import annotations

import itertools
import json
import logging
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs.charsets import EVERYTHING, spelt
from pytest_redfirst.glyphs.opentype.font import load
from pytest_redfirst.measurement import CheckFailed

from . import glyph_seeds as seeds
from .glyph_fonts import Sample, sound_fonts
from .timing import print_table

Checker = Callable[..., None]

_WHOLE_SCRIPT: dict[str, tuple[Checker, seeds.Defect]] = {
    "2% short": (glyphs.assert_height, seeds.taller(-0.02)),
    "2% tall": (glyphs.assert_height, seeds.taller(0.02)),
    "7% heavy": (glyphs.assert_weight, seeds.heavier(0.07)),
    "7% light": (glyphs.assert_weight, seeds.heavier(-0.07)),
    "2% em looser a side": (glyphs.assert_spacing, seeds.looser(0.02)),
    "2% em tighter a side": (glyphs.assert_spacing, seeds.looser(-0.02)),
    "2° of slant": (glyphs.assert_slant, seeds.slanted(2)),
}
_FOREIGN: dict[str, tuple[Checker, bool]] = {
    "from another family": (glyphs.assert_consistent, False),
    "from another family, scaled to fit": (glyphs.assert_consistent, True),
    "from another family, by assert_structure alone": (glyphs.assert_structure, False),
}
_ONE_GLYPH: dict[str, tuple[Checker, dict[str, seeds.Defect]]] = {
    "5% short": (glyphs.assert_height, {"squashed": seeds.taller(-0.05), "shrunk": seeds.scaled(0.95, 0.95)}),
    "15% heavy": (
        glyphs.assert_weight,
        {
            "edges moved sideways": seeds.heavier(0.15),
            "edges moved outwards": seeds.heavier(0.15, all_round=True),
            "widened": seeds.scaled(1.15, 1),
        },
    ),
}
_LETTERS_TRIED = 9
_STAND_INS = {"И": "N", "Я": "R", "б": "6", "г": "r", "п": "n", "и": "u", "т": "m"}
_NOT_SYMMETRICAL = "бвгзиклцчщъыьэюяБВГЗИЛЦЧЩЪЫЬЭЮЯУ"
_PANGRAMS = {
    "Latin": "The quick brown fox jumps over the lazy dog, 1234567890.",
    "Cyrillic": "Съешь же ещё этих мягких французских булок, да выпей чаю.",
}


def _shortcuts(chance: random.Random) -> dict[str, tuple[seeds.Defect, str]]:
    """What someone in a hurry does to a Cyrillic. Where the letters are not named they are drawn by lot."""
    lower = [char for char in seeds.own_letters(glyphs.CYRILLIC.basic) if char.islower() and char != "й"]
    first, second = chance.sample(lower, 2)
    return {
        "lower case made by shrinking capitals": (seeds.shrunken_capital, "вкмнтия"),
        "three letters 20% light": (seeds.heavier(-0.2), "".join(chance.sample(lower, 3))),
        "seven letters 9% em loose": (seeds.looser(0.045), "".join(chance.sample(lower, 7))),
        "five wide letters at 75%": (seeds.scaled(0.75, 1), "жшщыю"),
        "Latin stand-ins": (seeds.drawn_as(_STAND_INS), "".join(_STAND_INS)),
        "two letters swapped": (seeds.drawn_as({first: second, second: first}), first + second),
        "one letter mirrored": (seeds.mirrored, chance.choice(_NOT_SYMMETRICAL)),
    }


def _blamed(checker: Checker, font: Path | bytes, chars: Any, **options: Any) -> set[str]:
    try:
        checker(font, chars, **options)
    except CheckFailed as failure:
        return {char for finding in failure.findings for char in finding.chars}
    return set()


def _passes(checker: Checker, path: Path, chars: Any) -> bool:
    """A font that is refused as damaged has not passed."""
    try:
        return not _blamed(checker, path, chars, location={})
    except CannotMeasure:
        return False


def _sound_trials(sample: Sample) -> Iterator[tuple[str, bool]]:
    inked = set(load(sample.path).instance().inked(EVERYTHING.chars))
    for chars in (glyphs.CYRILLIC, glyphs.GREEK, glyphs.LATIN, glyphs.FIGURES, glyphs.SYMBOLS):
        if set(chars.basic) <= inked:
            yield (
                f"Released {chars.name.title()} passes",
                _passes(glyphs.assert_consistent, sample.path, chars),
            )
    for script, text in _PANGRAMS.items():
        if set(text) <= {*inked, " "}:
            yield f"A {script} pangram passes assert_sound", _passes(glyphs.assert_sound, sample.path, text)


def _seeded_trials(sample: Sample, faces: dict[Sample, seeds.Typeface]) -> Iterator[tuple[str, bool]]:
    face, chance = faces[sample], random.Random(sample.path.name)
    sound = face.seeded(seeds.taller(0), "")

    def is_caught(checker: Checker, defect: seeds.Defect, chars: str, asked: Any) -> bool:
        with suppress(CannotMeasure):
            return not _blamed(checker, face.seeded(defect, chars), asked, known=sound).isdisjoint(chars)
        return False

    def single_letters(script: glyphs.CharSet) -> Iterator[tuple[str, bool]]:
        for label, (checker, ways) in _ONE_GLYPH.items():
            tried = chance.sample(seeds.own_letters(script.basic), _LETTERS_TRIED)
            for char, defect in zip(tried, itertools.cycle(ways.values())):
                yield f"One {script.name.title()} letter {label}", is_caught(checker, defect, char, char)

    for script in (glyphs.CYRILLIC, glyphs.GREEK):
        if not face.draws(script.basic):
            continue
        name, own = script.name.title(), seeds.own_letters(script)
        for label, (defect, chars) in _shortcuts(chance).items() if script is glyphs.CYRILLIC else ():
            yield f"Shortcut: {label}", is_caught(glyphs.assert_consistent, defect, chars, script)
        for label, (checker, defect) in _WHOLE_SCRIPT.items():
            yield f"{name} {label}", is_caught(checker, defect, own, script)
        donor = _donor(sample, faces, script)
        for label, (checker, fitted) in _FOREIGN.items():
            yield f"{name} {label}", is_caught(checker, seeds.taken_from(donor, fitted=fitted), own, script)
        yield from single_letters(script)
    # Weight is added as a share of a straight stem, which a few typefaces do not have.
    if face.draws(glyphs.LATIN.basic) and face.latin["H"].stem and face.latin["n"].stem:
        yield from single_letters(glyphs.LATIN)


def _donor(sample: Sample, faces: dict[Sample, seeds.Typeface], script: glyphs.CharSet) -> seeds.Typeface:
    """Upright for upright and italic for italic: anything else would be too easy."""
    return random.Random(sample.path.name).choice(
        [
            face
            for other, face in faces.items()
            if other.family != sample.family
            and (face.latin.slant > 4) == (faces[sample].latin.slant > 4)
            and face.draws(script.basic)
        ]
    )


def _share(results: list[bool]) -> str:
    return f"{sum(results) / len(results):.1%} ({sum(results)}/{len(results)})" if results else "none"


def _real_reports(folder: Path) -> Iterator[list[str]]:
    """By `assert_sound` on the reported characters, unless the complaint is about a language."""
    for case in json.loads((folder / "cases.json").read_bytes()):
        checker: Checker = glyphs.assert_sound
        if case["name"].endswith("bulgarian-locl"):
            checker = partial(glyphs.assert_substituted, language="bg")
        builds = (next(folder.joinpath(case["name"]).glob(f"{build}.?tf")) for build in ("rejected", "fixed"))
        blamed = [_blamed(checker, build, case["characters"]) for build in builds]
        yield [
            case["name"],
            *(f"red at {spelt(''.join(sorted(chars)))}" if chars else "green" for chars in blamed),
        ]


def measure(samples: list[Sample]) -> None:
    seeded = []
    for family in sorted({sample.family for sample in samples}):
        fonts = [sample for sample in samples if sample.family == family]
        seeded += random.Random(family).sample(
            fonts, min(len(fonts), 1 if fonts[0].part.startswith("fitted") else 2)
        )
    faces = {sample: seeds.Typeface(sample.path) for sample in seeded}
    results: dict[str, list[tuple[Sample, bool]]] = defaultdict(list)
    for trials, chosen in ((_sound_trials, samples), (partial(_seeded_trials, faces=faces), seeded)):
        for sample in chosen:
            for label, right in trials(sample):
                results[label].append((sample, right))
    parts = list(dict.fromkeys(sample.part for sample in samples))
    rows = [
        [label, *(_share([right for sample, right in found if sample.part == part]) for part in parts)]
        for label, found in results.items()
    ]
    print_table(
        "Glyph checkers at default settings: right verdicts", ["Case", *map(str.capitalize, parts)], rows
    )
    for script in ("Cyrillic", "Greek"):
        failing = [sample.path.stem for sample, right in results[f"Released {script} passes"] if not right]
        print(f"\nReleased fonts whose {script} fails: {', '.join(failing) or 'none'}.")


def main(data: Path | None) -> None:
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    measure(sound_fonts())
    if data:
        print_table("Real reports", ["Report", "Rejected build", "Fix"], _real_reports(data / "font-pairs"))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
