"""Does `redfirst suggest` name the right kind of fault, and is its module proven when it is run as printed?

Run as `python -m benchmarks.suggest_accuracy DATA`. The ranking was tuned on the real pairs. The seeded pairs
are the check on that. Which checkers are right for a real pair is model-labelled from its report.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pytest_redfirst import glyphs
from pytest_redfirst.breaker.suggest import fonts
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
}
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


def _checkers(source: str) -> list[str]:
    return re.findall(r"\.assert_(\w+)\(", source)


def _run_as_printed(corpus: Corpus, candidate: Path) -> tuple[str, bool]:
    """The module, and whether its gate is proven and passes the candidate."""

    def redfirst(*arguments: str) -> bytes:
        words = [sys.executable, "-m", "pytest_redfirst", *arguments]
        return subprocess.run(words, cwd=corpus.root, capture_output=True).stdout

    shutil.copyfile(candidate, corpus.root / f"build{candidate.suffix}")
    source = redfirst("suggest", _DEFECT, "--candidate", f"build{candidate.suffix}")
    (corpus.root / "tests" / "test_suggested.py").write_bytes(source)
    gates = json.loads(redfirst("status", "--json"))["gates"]
    return source.decode(), [(gate["proof"], gate["candidate"]) for gate in gates] == [("proven", "passed")]


def real_pairs(folder: Path) -> None:
    rows, totals = [], [0, 0, 0]
    cases = json.loads((folder / "cases.json").read_bytes())
    for case in cases:
        rejected, fixed = (next((folder / case["name"]).glob(f"{name}.*")) for name in ("rejected", "fixed"))
        rows.append([case["name"]])
        for column, record in enumerate([{}, {"where": case["characters"]}, {"reason": case["defect"]}]):
            with _project([rejected], [fixed], **record) as corpus:
                source, proven = _run_as_printed(corpus, fixed)
            right = proven and set(_checkers(source)) <= set(_RIGHT[case["name"]].split())
            totals[column] += right
            rows[-1].append(
                " ".join(_checkers(source)) + ("" if right else " (wrong)" if proven else " (not proven)")
            )
    rows.append(["Right and proven", *(f"{total} of {len(cases)}" for total in totals)])
    print_table(
        "Real font pairs", ["Pair", "The files alone", "With --where", "With the report as reason"], rows
    )


def seeded_pairs() -> None:
    """Fonts of ten families. The accepted build also has two glyphs redrawn, as a later build would."""
    families = {font.family: font.path for font in reversed(sound_fonts(TUNED_ON))}
    faces = [seeds.Typeface(path) for _, path in sorted(families.items())[:10]]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        rejected, accepted = Path(scratch, "rejected.ttf"), Path(scratch, "accepted.ttf")
        for name, (kind, defect, chars) in _SEEDS.items():
            found: dict[str, list[str]] = {"": [], chars[:12]: []}
            for face in faces:
                rejected.write_bytes(face.seeded(defect, chars))
                accepted.write_bytes(face.seeded(seeds.heavier(0.05), "&7"))
                for where, named in found.items():
                    with _project([rejected], [accepted], where=where) as corpus:
                        named.append(_named(corpus))
            wrong = sorted({each for named in found.values() for each in named} - {kind})
            rows.append(
                [
                    name,
                    *(f"{named.count(kind)} of {len(faces)}" for named in found.values()),
                    ", ".join(wrong),
                ]
            )
    print_table(
        "Seeded font pairs: right kind", ["Fault", "The files alone", "With --where", "Named instead"], rows
    )


def _named(corpus: Corpus) -> str:
    try:
        made = suggestion(
            corpus, corpus.defect(_DEFECT), "build.ttf", lambda s: fonts.pytest_redfirst_suggest(s) or []
        )
    except RedfirstError:
        return "nothing"
    return " ".join(_checkers(made["source"]))


def screens(folder: Path) -> None:
    rows = []
    for page in sorted(folder.iterdir()):
        reference, noise = page / "reference.png", sorted(page.glob("noise-*"))
        rows.append([page.name])
        for accepted in ([reference], [reference, *noise]):
            with _project(sorted(page.glob("defect-*")), accepted) as corpus:
                source, proven = _run_as_printed(corpus, reference)
            limit = "moved limit" if re.search("tolerance=|at_least=", source) else "default"
            rows[-1].append(f"{'proven' if proven else 'NOT proven'}: {' '.join(_checkers(source))}, {limit}")
    print_table(
        "Screens, with every defect rejected", ["Page", "Reference accepted", "Its noise accepted too"], rows
    )


def main(data: Path | None) -> None:
    if data is None:
        print("Not run: this benchmark needs the data folder.")
        return
    real_pairs(data / "font-pairs")
    seeded_pairs()
    screens(data / "screens")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
