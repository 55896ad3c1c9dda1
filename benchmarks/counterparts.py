"""A screenshot gate through its life, on a usual page and on one ten times as tall."""

from __future__ import annotations

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .timing import print_table

_HEIGHTS = (800, 8000)
_GATE = """from pytest_redfirst import images, red_first
@red_first("clipped", candidate="page.png")
def test_page(artifact): images.assert_similar(artifact, "reference.png")
"""
_PLAIN = """from pytest_redfirst import images
def test_page(): images.assert_similar("page.png", "reference.png")
"""
_REDFIRST, _PYTEST = "pytest_redfirst", "pytest -q test_gate.py"


def _page(height: int, header: str, clipped: int = 0) -> Image.Image:
    page, words = Image.new("RGB", (1280, height), "white"), random.Random(1)
    pen = ImageDraw.Draw(page)
    pen.rectangle((0, 0, 1279, 59), header)
    for top in range(80, height, 40):
        line = " ".join(str(words.randrange(10**6)) for _ in range(14))
        pen.text((40, top), line, "black", ImageFont.load_default(18))
    if clipped:
        pen.rectangle((300, clipped, 420, clipped + 30), "white")
    return page


def _steps(root: Path, height: int) -> Iterator[tuple[str, str]]:
    """Each step prepares its files, and gives its name and its command."""
    (root / "pytest.ini").write_bytes(b"[pytest]\n")
    (root / "test_gate.py").write_text(_GATE, encoding="utf-8")
    (root / "test_plain.py").write_text(_PLAIN, encoding="utf-8")
    _page(height, "navy").save(root / "reference.png")
    _page(height, "navy", 200).save(root / "page.png")
    yield "Floor: the same comparison with no gate, failing", "pytest -q test_plain.py"
    yield "`reject`, which pins the reference", f"{_REDFIRST} reject clipped page.png --reason x"
    _page(height, "navy", 400).save(root / "page.png")
    _page(height, "navy", 400).crop((100, 250, 700, 650)).save(root / "crop.png")
    yield "pytest, failing", _PYTEST
    yield "`reject` of a crop", f"{_REDFIRST} reject clipped crop.png --reason x"
    _page(height, "navy").save(root / "page.png")
    yield "Floor: the same comparison with no gate, passing", "pytest -q test_plain.py"
    yield "pytest, passing", _PYTEST
    yield "with `--redfirst-html`", f"{_PYTEST} --redfirst-html=out.html"
    _page(height, "red").save(root / "page.png")
    yield "pytest, failing after a redesign", _PYTEST
    yield "`approve`", f"{_REDFIRST} approve reference.png --reason x"
    yield "pytest, after `approve`", _PYTEST
    for name in ("page.png", "reference.png"):
        _page(height, "green").save(root / name)
    yield "pytest, after the reference was overwritten by hand", _PYTEST
    yield "`pin --replace --where`", f"{_REDFIRST} pin clipped --replace --where 300,200,120,230"


def main(data: Path | None) -> None:
    seconds: dict[str, list[str]] = {}
    for height in _HEIGHTS:
        with tempfile.TemporaryDirectory() as folder:
            for name, command in _steps(Path(folder), height):
                start = time.perf_counter()
                done = subprocess.run(
                    [sys.executable, "-m", *command.split()], cwd=folder, capture_output=True
                )
                seconds.setdefault(name, []).append(f"{time.perf_counter() - start:.2f}")
                if done.returncode != ("failing" in name):
                    raise RuntimeError(f"{name}: {done.stdout.decode()}{done.stderr.decode()}")
    header = ("Step, one run each", *(f"1280x{height}, s" for height in _HEIGHTS))
    print_table("A screenshot gate", header, [(name, *each) for name, each in seconds.items()])


if __name__ == "__main__":
    main(None)
