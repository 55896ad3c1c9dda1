"""Defects caught and noise passed by `assert_similar` and its peers, each at its default setting.

    python -m benchmarks.image_accuracy [DATA]

The limits were set on DATA/screens, and on the layouts and kinds of plot in `TUNED_ON` in other fonts. Those
in `HELD_OUT`, and the seeds and fonts below, were first scored after that. All labels follow from how a
picture was made.
Debian has the fonts: fonts-cabin, fonts-clear-sans, fonts-jetbrains-mono, fonts-paratype and
fonts-sil-charis.
"""

from __future__ import annotations

import importlib.util
import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from . import image_digits, image_pages, image_plot_kinds, image_plots
from .image_peers import Passes, contenders, redfirst
from .timing import print_table

SEEDS = range(5000, 5020)
FONTS = ["Cabin", "Charis SIL", "Clear Sans", "JetBrains Mono", "PT Serif"]

Verdicts = Mapping[Path, bool]
"""For each picture, whether it was judged rightly."""


def main(data: Path | None) -> None:
    with contenders() as tools, TemporaryDirectory() as scratch:
        if data:
            _compare("Screenshots that the limits were set on", data / "screens", tools)
            _fixtures(data)
        if not (importlib.util.find_spec("playwright") and shutil.which("chromium")):
            print("\nUnseen pages, plots and digits: not run. They need Playwright and Chromium.")
            return
        unseen, digits = Path(scratch, "unseen"), Path(scratch, "digits")
        image_plots.render(unseen, SEEDS, image_plot_kinds.HELD_OUT, FONTS)
        image_pages.render(unseen, SEEDS, image_pages.HELD_OUT, FONTS)
        _add_stored_noise(unseen)
        _by_kind(_compare("Unseen pages and plots", unseen, tools))
        image_digits.render(digits, FONTS)
        _digits(digits)


def _add_stored_noise(folder: Path) -> None:
    """JPEG at quality 90 and rounding by one level: alone, and on every sixth defect each."""
    chance = np.random.default_rng(0)
    for turn, home in enumerate(sorted(folder.iterdir())):
        defects = sorted(path for path in home.glob("defect-*") if "+" not in path.name)
        for noise, offset in (("jpeg90", 0), ("round1", 3)):
            for path in [home / "reference.png", *defects[(turn + offset) % 6 :: 6]]:
                target = home / (
                    f"noise-{noise}.png" if path.stem == "reference" else f"{path.stem}+{noise}.png"
                )
                image = Image.open(path).convert("RGB")
                if noise == "jpeg90":
                    image.save(target, "JPEG", quality=90)
                    image = Image.open(target).copy()
                else:
                    pixels = np.asarray(image) + chance.integers(
                        -1, 2, (image.height, image.width, 3), np.int16
                    )
                    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
                image.save(target, compress_level=1)


def _compare(title: str, folder: Path, tools: Mapping[str, Passes | None]) -> Verdicts:
    # A setting that changed no pixel made neither noise nor a defect.
    cases = [path for path in sorted(folder.glob("*/[dn]*.png")) if _differs(path)]
    verdicts = {
        name: {
            path: tool(path, path.with_name("reference.png")) == (_kind(path) == "noise") for path in cases
        }
        for name, tool in tools.items()
        if tool
    }
    kinds = [kind for kind in ("defect", "defect on noise", "noise") if kind in map(_kind, cases)]
    rows = [
        [name, *(_share(verdicts[name][path] for path in cases if _kind(path) == kind) for kind in kinds)]
        if name in verdicts
        else [name, *["not run"] * len(kinds)]
        for name in tools
    ]
    print_table(title, ["", *(f"{kind} {'passed' if kind == 'noise' else 'caught'}" for kind in kinds)], rows)
    return verdicts["pytest-redfirst"]


def _differs(path: Path) -> bool:
    alone = path.with_stem(path.stem.partition("+")[0])
    return alone.read_bytes() != path.with_name("reference.png").read_bytes()


def _kind(path: Path) -> str:
    return "defect on noise" if "+" in path.stem else path.stem.partition("-")[0]


def _by_kind(verdicts: Verdicts) -> None:
    groups = defaultdict(list)
    for path, right in verdicts.items():
        what = path.stem.partition("-")[2].partition("+")[0]
        groups[_kind(path), what, path.parent.name.partition("-")[0]].append(right)
    rows = [
        [f"{kind}: {what}", *(_share(groups.get((kind, what, source), [])) for source in ("page", "plot"))]
        for kind, what in sorted({key[:2] for key in groups})
    ]
    print_table("pytest-redfirst's right verdicts on them, by kind", ["", "pages", "plots"], rows)


def _digits(folder: Path) -> None:
    sheets = sorted(folder.iterdir())
    shares = [
        _share(not redfirst(*pair) for sheet in sheets for pair in image_digits.pairs(sheet, size))
        for size in image_digits.SIZES
    ]
    sizes = [f"{size} px" for size in image_digits.SIZES]
    print_table("Each digit turned into each other, in unseen fonts", ["", *sizes], [["caught", *shares]])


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
    twins = [
        (path, path.with_name(f"{path.name[:3]}n{path.name[4:]}")) for path in suite if path.name[3] == "i"
    ]
    rows = [
        ["Playwright's fixtures, labelled by its authors", _share(playwright)],
        ["Edge cases, model-labelled", _share(edge_cases)],
        ["Willem van Schaik's PngSuite: opens", _share(redfirst(path, path) for path in suite)],
        [
            "PngSuite: equals its interlaced twin",
            _share(redfirst(*pair, tolerance=0) for pair in twins if pair[1].exists()),
        ],
    ]
    print_table("Fixtures", ["", "right"], rows)


def _share(rights: Iterable[bool]) -> str:
    rights = list(rights)
    return f"{sum(rights)}/{len(rights)} ({np.mean(rights):.1%})" if rights else ""


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
