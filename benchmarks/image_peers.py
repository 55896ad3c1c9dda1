"""Other tools that compare pictures, each at its default setting, from two files to a verdict.

Install them with `pip install pytest-mpl pytest-regressions` and `npm install pixelmatch pngjs odiff-bin`,
and name the `node_modules` folder in NODE_PATH.
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
from PIL import Image

from pytest_redfirst import images

Passes = Callable[[Path, Path], bool]
"""Whether the actual file passes against the reference."""

_PIXELMATCH = """
const fs = require("fs"), {PNG} = require("pngjs"), pixelmatch = require("pixelmatch").default;
require("readline").createInterface({input: process.stdin}).on("line", line => {
  try {
    const [a, b] = line.split("\\t").map(path => PNG.sync.read(fs.readFileSync(path)));
    const alike = a.width == b.width && a.height == b.height;
    console.log(alike ? pixelmatch(a.data, b.data, null, a.width, a.height) : 1);
  } catch (error) {
    // A test fails on a file that pngjs cannot read.
    console.error(error.message);
    console.log(1);
  }
});
"""


def redfirst(actual: Path | Image.Image, reference: Path | Image.Image, tolerance: float = 1) -> bool:
    try:
        images.assert_similar(actual, reference, tolerance=tolerance)
    except AssertionError:
        return False
    return True


def scikit_image(actual: Path, reference: Path) -> bool:
    from skimage.metrics import structural_similarity

    first, second = (np.asarray(Image.open(path).convert("RGB")) for path in (actual, reference))
    return bool(structural_similarity(first, second, channel_axis=2) >= 0.99)  # type: ignore[no-untyped-call]


def pytest_mpl(actual: Path, reference: Path) -> bool:
    """Its call of matplotlib, made so that no failure spends time on a picture of the difference."""
    from matplotlib.testing import compare

    pixels = [compare._load_image(path).astype(np.int16) for path in (reference, actual)]  # type: ignore[attr-defined]
    return pixels[0].shape == pixels[1].shape and bool(compare.calculate_rms(*pixels) <= 2)


def pytest_regressions(actual: Path, reference: Path) -> bool:
    from pytest_regressions.image_regression import ImageRegressionFixture  # type: ignore[import-not-found]

    fixture = object.__new__(ImageRegressionFixture)
    try:
        fixture._check_images_manhattan_distance(actual, reference, expect_equal=True, diff_threshold=0.1)
    except (AssertionError, ValueError):
        return False
    return True


@contextmanager
def contenders() -> Iterator[dict[str, Passes | None]]:
    """None for a tool that is not installed. pixelmatch keeps one Node process; odiff is its own binary."""
    modules = Path(os.environ.get("NODE_PATH", "node_modules"))
    binary = next(modules.glob("@odiff/*/odiff*"), None)
    node = shutil.which("node") if (modules / "pixelmatch").is_dir() else None
    pipes = subprocess.PIPE
    with (
        subprocess.Popen([node, "-e", _PIXELMATCH], stdin=pipes, stdout=pipes, encoding="utf-8")
        if node
        else nullcontext()
    ) as server:

        def pixelmatch(actual: Path, reference: Path) -> bool:
            assert server and server.stdin and server.stdout
            print(actual, reference, sep="\t", file=server.stdin, flush=True)
            return int(server.stdout.readline()) == 0

        def odiff(actual: Path, reference: Path) -> bool:
            status = subprocess.run([str(binary), reference, actual], capture_output=True).returncode
            assert status in (0, 21, 22), f"odiff ended with {status}"
            return status == 0

        yield {
            "pytest-redfirst": redfirst,
            "scikit-image, SSIM at least 0.99": scikit_image,
            "pytest-mpl": pytest_mpl if importlib.util.find_spec("pytest_mpl") else None,
            "pytest-regressions": pytest_regressions
            if importlib.util.find_spec("pytest_regressions")
            else None,
            "pixelmatch": pixelmatch if node else None,
            "odiff": odiff if binary else None,
        }
