"""Real baseline changes, judged by `assert_similar` and its peers, each at its default setting.

    python -m benchmarks.image_accuracy [DATA]

benchmarks/images.md has the method and the figures. DATA holds the fixtures, and may be left out.
"""

from __future__ import annotations

import importlib.util
import json
import shutil
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from . import image_digits, image_seeds
from .image_pairs import RealPair, gathered
from .image_peers import Passes, contenders, redfirst
from .timing import print_table

FONTS = ["DejaVu Sans", "Liberation Sans", "Liberation Serif"]


def main(data: Path | None) -> None:
    with contenders() as tools, TemporaryDirectory() as scratch:
        for use in ("kept aside", "tuned on"):
            _compare(f"Repositories {use}", gathered(Path(scratch), use), tools)
        _seeds(Path(scratch))
        if data:
            _fixtures(data)
        if importlib.util.find_spec("playwright") and shutil.which("chromium"):
            image_digits.render(Path(scratch, "digits"), FONTS)
            _digits(Path(scratch, "digits"))
        else:
            print("\nChanged digits: not run. They need Playwright and Chromium.")


def _compare(title: str, pairs: Sequence[RealPair], tools: Mapping[str, Passes | None]) -> None:
    """The tools take turns on each pair, so that a busy moment costs them all alike."""
    installed = {name: tool for name, tool in tools.items() if tool and "SSIM" not in name}
    passed: dict[str, dict[RealPair, bool]] = {name: {} for name in installed}
    seconds: dict[str, list[float]] = {name: [] for name in installed}
    for pair in pairs:
        for name, tool in installed.items():
            start = time.perf_counter()
            passed[name][pair] = tool(pair.after, pair.before)
            seconds[name].append(time.perf_counter() - start)
    harmless = [pair for pair in pairs if pair.label == "harmless"]
    rows = [
        [
            name,
            _share(passed[name][pair] for pair in harmless),
            *(
                _share(passed[name][each] for each in harmless if each.kind == kind)
                for kind in ("plot", "screen")
            ),
            _share(not passed[name][pair] for pair in pairs if pair.label == "defect"),
            f"{statistics.median(seconds[name]) * 1000:.1f}",
        ]
        for name in installed
    ]
    print_table(title, ["", "harmless passed", "of plots", "of screens", "defects failed", "median ms"], rows)


def _seeds(folder: Path) -> None:
    right = defaultdict(list)
    for name, actual, baseline in image_seeds.seeded(folder):
        right[name].append(redfirst(actual, baseline) == (name == "none"))
    rows = [[name, _share(each)] for name, each in right.items()]
    print_table("A defect among redrawn text", ["defect", "right"], rows)


def _digits(folder: Path) -> None:
    sheets = sorted(folder.iterdir())
    shares = [
        _share(not redfirst(*pair) for sheet in sheets for pair in image_digits.pairs(sheet, size))
        for size in image_digits.SIZES
    ]
    sizes = [f"{size} px" for size in image_digits.SIZES]
    print_table("Each digit turned into each other", ["", *sizes], [["caught", *shares]])


def _fixtures(data: Path) -> None:
    playwright = [
        redfirst(path, path.with_name(path.name.replace("actual", "expected")))
        == ("should-match" in path.parts)
        for path in (data / "public-images" / "playwright").rglob("*-actual.png")
    ]
    edges = data / "image-edge-cases"
    labels = json.loads((edges / "labels.json").read_text(encoding="utf-8"))
    edge_cases = [
        redfirst(edges / name / "a.png", edges / name / "b.png") == (labels[name] == "same")
        for name in labels
    ]
    suite = sorted((data / "public-images" / "pngsuite").glob("*.png"))
    interlaced = [
        (path, path.with_name(f"{path.name[:3]}n{path.name[4:]}")) for path in suite if path.name[3] == "i"
    ]
    screens = [
        redfirst(path, path.with_name("reference.png")) == path.name.startswith("noise")
        for path in (data / "screens").glob("*/[dn]*.png")
    ]
    rows = [
        ["Generated screens, with noise or a defect", _share(screens)],
        ["Playwright's fixtures, labelled by its authors", _share(playwright)],
        ["Edge cases, model-labelled", _share(edge_cases)],
        ["Willem van Schaik's PngSuite: opens", _share(redfirst(path, path) for path in suite)],
        [
            "PngSuite: equals its interlaced form",
            _share(redfirst(*pair, tolerance=0) for pair in interlaced if pair[1].exists()),
        ],
    ]
    print_table("Fixtures", ["", "right"], rows)


def _share(rights: Iterable[bool]) -> str:
    rights = list(rights)
    return f"{sum(rights)}/{len(rights)} ({np.mean(rights):.1%})" if rights else ""


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
