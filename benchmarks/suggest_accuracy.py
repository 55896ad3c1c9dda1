"""Is the module that `redfirst suggest` writes about the complaint, and is it proven when run as printed?

Run as `python -m benchmarks.suggest_accuracy DATA`. The figures and their method are in suggest.md.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageChops

from pytest_redfirst import glyphs
from pytest_redfirst.breaker.suggest import fonts, pictures
from pytest_redfirst.breaker.suggest.proposals import Proposal, Samples
from pytest_redfirst.breaker.suggest.suggestion import suggestion
from pytest_redfirst.corpus import writing
from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.errors import RedfirstError

from . import glyph_seeds as seeds
from .glyph_fonts import TUNED_ON, sound_fonts
from .timing import print_table

_DEFECT = "defect"
_RIGHT = {
    "inter-cyrillic-short-heavy": "height weight spacing",
    "step-cyrillic-height": "height",
    "firacode-shcha-tail": "structure",
    "firacode-box-diagonals": "aligned height",
    "jetbrainsmono-wide-arrows": "same_width",
    "jakarta-kerning-lost": "kerned",
    "barlow-tabular-figures": "same_width",
    "kumbh-vertical-metrics": "line_fit",
    "literata-accent-displaced": "accents",
    "plex-cyrillic-mark-anchors": "accents",
    "enriqueta-contour-direction": "clean_outlines",
    "dinish-minus-off-axis": "aligned",
    "mononoki-missing-i-short-caps": "coverage height",
    "merriweather-yeru-reversed": "structure",
    "agave-gamma-tall": "height",
    "jbmono-carons-high": "accents aligned",
    "jbmono-soft-dots": "accents no_collisions",
    "frankruhl-dagesh-qamats": "accents no_collisions",
    "anuphan-thai-tone": "accents no_collisions",
    "greatvibes-bulgarian-locl": "substituted",
    "oswald-l-overkerned": "kerned spacing no_collisions",
    "kumbh-arrows-interpolation": "interpolates",
    "inter-black-ef-holes": "clean_outlines",
}
_SCREEN_COMPLAINTS = {
    "clip": "The label is clipped",
    "digit": "A number is wrong",
    "icon": "An icon is missing",
    "shift": "A block is shifted",
    "weight": "The text is too bold",
}
_PDF_FAULTS = {
    "overlap": ("no_overlap", "Two things overlap"),
    "clipped": ("not_clipped", "Some text is cut off"),
    "legible": ("legible", "I cannot read some of it"),
    "aligned": ("aligned", "Things do not line up"),
    "stretched": ("not_stretched", "The picture is squashed"),
    "blank": ("no_blank_pages", "There is a blank page"),
}
_OUTCOMES = ("right", "snapshot", "no module", "something else", "not proven")
_OWN = seeds.own_letters(glyphs.CYRILLIC)
_SEEDS = {
    "Cyrillic 4% short": ("height", seeds.taller(-0.04), _OWN),
    "Cyrillic 1% short (inside the default)": ("height", seeds.taller(-0.01), _OWN),
    "Cyrillic 15% heavy": ("weight", seeds.heavier(0.15), _OWN),
    "Cyrillic 4% loose": ("spacing", seeds.looser(0.04), _OWN),
    "Cyrillic slanted 4°": ("slant", seeds.slanted(4), _OWN),
    "One capital 10% short": ("height", seeds.taller(-0.1), "Г"),
    "One letter 30% heavy": ("weight", seeds.heavier(0.3), "п"),
    "One letter blank": ("coverage", lambda face, char: seeds.Drawing([], face.em / 2), "ж"),
}


@contextmanager
def _project(rejected: Sequence[Path], accepted: Sequence[Path], **record: str) -> Iterator[Corpus]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "pytest.ini").touch()
        corpus = Corpus(root / "tests" / "redfirst", root)
        for path in rejected:
            writing.add(corpus, _DEFECT, "rejected", path, record)
        for path in accepted:
            writing.add(corpus, _DEFECT, "accepted", path, {})
        yield corpus.reopened()


def _propose(samples: Samples) -> list[Proposal]:
    return fonts.pytest_redfirst_suggest(samples) or pictures.pytest_redfirst_suggest(samples) or []


def _module(corpus: Corpus, candidate: str, where: str) -> str:
    try:
        return suggestion(corpus, corpus.defect(_DEFECT), candidate, _propose, where)["source"]
    except RedfirstError:
        return ""


def _outcome(
    rejected: Path,
    accepted: Sequence[Path],
    right: str,
    *,
    reason: str = "",
    where: str = "",
    fixed: Path | None = None,
    place: str = "",
) -> str:
    """One of `_OUTCOMES`. `right` has the checkers that name the fault.

    With `fixed`, the module is run on that candidate. `place` is where the fault really is. It goes on record
    only for that run, so a gate that is red for something elsewhere is not proven.
    """
    candidate = f"build{rejected.suffix}"
    with _project([rejected], accepted, reason=reason) as corpus:
        source = _module(corpus, candidate, where)
        named = set(re.findall(r"(?m)^ +\w+\.assert_(\w+)\(", source))
        is_snapshot = bool(named & {"similar", "unchanged"})
        if not named:
            return "no module"
        if not is_snapshot and not named <= set(right.split()):
            return "something else"
        if fixed:
            writing.add(corpus, _DEFECT, "rejected", rejected, {"where": place})
            shutil.copyfile(fixed, corpus.root / candidate)
            (corpus.root / "tests" / "test_suggested.py").write_text(source, encoding="utf-8")
            words = [sys.executable, "-m", "pytest", "--redfirst-json=report.json"]
            subprocess.run(words, cwd=corpus.root, capture_output=True, check=False)
            gates = json.loads((corpus.root / "report.json").read_bytes())["gates"]
            if any(each["cause"] == "other-reason" for gate in gates for each in gate["artifacts"]):
                return "something else"
            if {(gate["proof"], gate["candidate"]) for gate in gates} != {("proven", "passed")}:
                return "not proven"
    return "snapshot" if is_snapshot else "right"


def _print(title: str, outcomes: Mapping[str, Mapping[str, str]]) -> None:
    rows = []
    for given, cases in outcomes.items():
        counts = Counter(cases.values())
        misses = [name for name, outcome in cases.items() if outcome in _OUTCOMES[3:]]
        rows.append([given, *(counts[each] for each in _OUTCOMES), ", ".join(misses)])
    print_table(title, ["Given", *map(str.capitalize, _OUTCOMES), "Misses"], rows)


def real_pairs(folder: Path) -> None:
    outcomes: dict[str, dict[str, str]] = {}
    for case in json.loads((folder / "cases.json").read_bytes()):
        name, report, place = case["name"], case["defect"], case["characters"]
        rejected, fixed = (next((folder / name).glob(f"{each}.*")) for each in ("rejected", "fixed"))
        for given, accepted, reason, where in (
            ("The report, no accepted build", [], report, ""),
            ("The report", [fixed], report, ""),
            ("The report and --where", [fixed], report, place),
        ):
            outcomes.setdefault(given, {})[name] = _outcome(
                rejected, accepted, _RIGHT[name], reason=reason, where=where, fixed=fixed, place=place
            )
    _print("Real font pairs", outcomes)


def seeded_pairs() -> None:
    """Fonts of ten families. The accepted build also has two glyphs redrawn, as a later build would."""
    families = {font.family: font.path for font in reversed(sound_fonts(TUNED_ON))}
    outcomes: dict[str, dict[str, str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        rejected, accepted = Path(scratch, "rejected.ttf"), Path(scratch, "accepted.ttf")
        for family, path in sorted(families.items())[:10]:
            face = seeds.Typeface(path)
            accepted.write_bytes(face.seeded(seeds.heavier(0.05), "&7"))
            for name, (kind, defect, chars) in _SEEDS.items():
                rejected.write_bytes(face.seeded(defect, chars))
                for given, reason, where in (("A complaint", name, ""), ("Only --where", "", chars[:12])):
                    outcome = _outcome(rejected, [accepted], kind, reason=reason, where=where)
                    outcomes.setdefault(given, {})[f"{family}: {name}"] = outcome
    _print("Seeded font pairs", outcomes)


def screens(folder: Path) -> None:
    """No check without a reference knows these faults in a screenshot, so a snapshot is the best case."""
    outcomes: dict[str, dict[str, str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        unmended = Path(scratch, "unmended.png")
        for rejected in sorted(folder.glob("*/defect-*.png")):
            if not (reason := _SCREEN_COMPLAINTS.get(rejected.stem.removeprefix("defect-"))):
                continue
            good = rejected.with_name("reference.png")
            picture = Image.open(rejected).convert("RGB")
            left, top, right, bottom = ImageChops.difference(
                picture, Image.open(good).convert("RGB")
            ).getbbox()
            place = f"{left},{top},{right - left},{bottom - top}"
            # A build that was restyled at its foot, or else at its head, and still has the fault.
            strip = picture.height - 12 if bottom < picture.height - 24 else 0
            picture.paste("magenta", (0, strip, picture.width, strip + 12))
            picture.save(unmended)
            for given, accepted, where, fixed in (
                ("The complaint, no accepted build", [], "", good),
                ("The complaint", [good], "", good),
                ("The complaint and --where", [good], place, good),
                ("The same, but the accepted build still has the fault", [unmended], place, None),
            ):
                outcomes.setdefault(given, {})[f"{rejected.parent.name} {rejected.stem}"] = _outcome(
                    rejected, accepted, "", reason=reason, where=where, fixed=fixed, place=place
                )
    _print("Screenshots", outcomes)


def documents(folder: Path) -> None:
    outcomes: dict[str, dict[str, str]] = {}
    for rejected in sorted(folder.glob("*/*-*.pdf")):
        right, reason = _PDF_FAULTS[rejected.stem.partition("-")[0]]
        sound = rejected.with_name("sound.pdf")
        for given, accepted, fixed in (
            ("The complaint, no accepted build", [], sound),
            ("The complaint", [sound], None),
        ):
            outcome = _outcome(rejected, accepted, right, reason=reason, fixed=fixed)
            outcomes.setdefault(given, {})[f"{rejected.parent.name} {rejected.stem}"] = outcome
    _print("PDFs", outcomes)


def main(data: Path | None) -> None:
    if data is None:
        print("Not run: this benchmark needs the data folder.")
        return
    real_pairs(data / "font-pairs")
    seeded_pairs()
    screens(data / "screens")
    documents(data / "layout" / "pdf")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
