"""How many sound fonts the glyph checkers pass, and how many seeded and real defects they catch.

Run it as `python -m benchmarks.glyph_accuracy DATA`. A defect counts as caught only by its own checker, at
default settings, and only through a finding that the sound font does not have. Defects go into every
held-out font, into those of `fonts.csv`, and into one of each other family.
"""

from __future__ import annotations

import csv
import itertools
import logging
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont

from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs.charsets import EVERYTHING
from pytest_redfirst.measurement import CheckFailed

from . import glyph_seeds as seeds
from .glyph_fonts import TUNED_ON, Sample, sound_fonts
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
_LETTERS_TRIED = 14
"""In a font that was tuned on. In a held-out one every letter is."""
_REPORTS: dict[str, tuple[Checker, Any, dict[str, Any]]] = {
    "inter-cyrillic-short-heavy": (glyphs.assert_weight, glyphs.CYRILLIC, {}),
    "step-cyrillic-height": (glyphs.assert_height, glyphs.CYRILLIC, {}),
    "firacode-shcha-tail": (glyphs.assert_structure, glyphs.CYRILLIC, {}),
    "jetbrainsmono-wide-arrows": (glyphs.assert_same_width, "⟵⟶⟷", {}),
    "jakarta-kerning-lost": (glyphs.assert_kerned, ["AV", "To", "LT"], {}),
    "barlow-tabular-figures": (glyphs.assert_same_width, glyphs.FIGURES, {"features": {"tnum": True}}),
    "kumbh-vertical-metrics": (glyphs.assert_line_fit, glyphs.LATIN, {}),
    "literata-accent-displaced": (glyphs.assert_accents, "Ở", {}),
    "plex-cyrillic-mark-anchors": (glyphs.assert_accents, "а́и́ы́И́", {}),
    "enriqueta-contour-direction": (glyphs.assert_clean_outlines, "x", {}),
    "dinish-minus-off-axis": (glyphs.assert_aligned, "−+=×÷", {}),
    "mononoki-missing-i-short-caps": (glyphs.assert_coverage, glyphs.CYRILLIC, {}),
}


def _faults(checker: Checker, font: Path | bytes, chars: Any, **options: Any) -> set[tuple[str, str]]:
    try:
        checker(font, chars, **options)
    except CheckFailed as failure:
        return {(finding.chars, finding.message) for finding in failure.findings}
    return set()


def _names_it(checker: Checker, font: bytes, char: str, known: set[tuple[str, str]]) -> bool:
    try:
        return bool(_faults(checker, font, char)) and not any(chars == char for chars, _ in known)
    except CannotMeasure:
        return False


def _passes(path: Path, chars: glyphs.CharSet) -> bool:
    """A font that is refused as damaged has not passed."""
    try:
        return not _faults(glyphs.assert_consistent, path, chars, location={})
    except CannotMeasure:
        return False


def _sound_trials(sample: Sample) -> Iterator[tuple[str, bool]]:
    with TTFont(sample.path, lazy=True) as font:
        glyph_set, cmap = font.getGlyphSet(), font.getBestCmap()
        inked = set()
        for char in (char for char in EVERYTHING if ord(char) in cmap):
            glyph_set[cmap[ord(char)]].draw(pen := RecordingPen())
            inked |= {char} if pen.value else set()
    for chars in (glyphs.CYRILLIC, glyphs.GREEK, glyphs.FIGURES, glyphs.SYMBOLS):
        if set(chars.basic) <= inked:
            yield f"{chars.name.title()}: sound font passes", _passes(sample.path, chars)


def _seeded_trials(sample: Sample, faces: dict[Sample, seeds.Typeface]) -> Iterator[tuple[str, bool]]:
    face, chance = faces[sample], random.Random(sample.path.name)
    for script in (glyphs.CYRILLIC, glyphs.GREEK):
        if not face.draws(script.basic):
            continue
        name, own = script.name.title(), seeds.own_letters(script)
        known = _faults(glyphs.assert_consistent, face.seeded(seeds.taller(0), ""), script)
        for label, (checker, defect) in _WHOLE_SCRIPT.items():
            yield f"{name} {label}", bool(_faults(checker, face.seeded(defect, own), script) - known)
        donor = _donor(sample, faces, script)
        for label, (checker, fitted) in _FOREIGN.items():
            font = face.seeded(seeds.taken_from(donor, fitted=fitted), own)
            yield f"{name} {label}", bool(_faults(checker, font, script) - known)
        letters = seeds.own_letters(script.basic)
        for label, (checker, ways) in _ONE_GLYPH.items():
            tried = chance.sample(letters, _LETTERS_TRIED if sample.part == TUNED_ON else len(letters))
            for char, (way, defect) in zip(tried, itertools.cycle(ways.items())):
                named = _names_it(checker, face.seeded(defect, char), char, known)
                yield f"One {name} letter {label}", named
                if script is glyphs.CYRILLIC:
                    yield f"One {name} letter {label}: {way}", named


def _labelled_sound(data: Path | None) -> set[str]:
    if not data:
        return set()
    with (data / "fonts.csv").open(encoding="utf-8", newline="") as file:
        return {Path(row["path"]).name for row in csv.DictReader(file) if row["label"] == "sound"}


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
    for name, (checker, chars, options) in _REPORTS.items():
        builds = (next(folder.joinpath(name).glob(f"{build}.?tf")) for build in ("rejected", "fixed"))
        yield [
            name,
            checker.__name__,
            *("red" if _faults(checker, b, chars, **options) else "green" for b in builds),
        ]


def main(data: Path | None) -> None:
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    samples, labelled = sound_fonts(), _labelled_sound(data)
    seeded = [sample for sample in samples if sample.part != TUNED_ON or sample.path.name in labelled]
    for family in sorted({sample.family for sample in samples} - {sample.family for sample in seeded}):
        seeded.append(random.Random(family).choice([sample for sample in samples if sample.family == family]))
    faces = {sample: seeds.Typeface(sample.path) for sample in seeded}
    results: dict[str, list[tuple[Sample, bool]]] = defaultdict(list)
    for trials, chosen in ((_sound_trials, samples), (partial(_seeded_trials, faces=faces), seeded)):
        for sample in chosen:
            for label, right in trials(sample):
                results[label].append((sample, right))
    parts = sorted({sample.part for sample in samples})
    columns = {part[0].upper() + part[1:]: {s for s in samples if s.part == part} for part in parts}
    columns["Of those, fonts.csv"] = {sample for sample in samples if sample.path.name in labelled}
    rows = [
        [
            label,
            *(_share([right for sample, right in found if sample in column]) for column in columns.values()),
        ]
        for label, found in results.items()
    ]
    print_table("Glyph checkers at default settings: right verdicts", ["Case", *columns], rows)
    for script in ("Cyrillic", "Greek"):
        failing = [sample.path.stem for sample, right in results[f"{script}: sound font passes"] if not right]
        print(f"\nReleased fonts whose {script} fails: {', '.join(failing) or 'none'}.")
    if data:
        header = ["Report", "Checker", "Rejected build", "Fix"]
        print_table("Real reports", header, _real_reports(data / "font-pairs"))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
