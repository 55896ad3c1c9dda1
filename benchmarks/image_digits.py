"""Every digit turned into every other, in Chromium, in a line that is otherwise the same."""

from __future__ import annotations

import io
import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

SIZES = (10, 11, 12, 14, 18)
COLOURS = (
    ("#222", "#fff"),
    ("#767676", "#fff"),
    ("#e2e8f0", "#0f172a"),
    ("#fff", "#2563eb"),
    ("#d97706", "#fff"),
)
WIDTH, HEIGHT = 260, 33


def render(folder: Path, fonts: Sequence[str]) -> None:
    """A sheet for each font: a column for each digit, a row for each size and colour."""
    from playwright.sync_api import sync_playwright

    cells = "".join(
        f'<div style="font-size: {size}px; color: {ink}; background: {paper}">'
        f"Total 4{digit}2 items to ship</div>"
        for size, (ink, paper), digit in itertools.product(SIZES, COLOURS, range(10))
    )
    folder.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-lcd-text"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        tab = chromium.new_page(viewport={"width": 10 * WIDTH, "height": len(SIZES) * len(COLOURS) * HEIGHT})
        for font in fonts:
            tab.set_content(
                f"<style>body {{margin: 0; display: flex; flex-wrap: wrap; font-family: '{font}'}}"
                f"div {{width: {WIDTH}px; line-height: {HEIGHT}px; text-indent: 9px}}"
                f"</style>{cells}"
            )
            Image.open(io.BytesIO(tab.screenshot())).save(folder / f"{font}.png")


def pairs(sheet: Path, size: int) -> list[tuple[Image.Image, Image.Image]]:
    image = Image.open(sheet)
    found: list[tuple[Image.Image, Image.Image]] = []
    for row in range(SIZES.index(size) * len(COLOURS), (SIZES.index(size) + 1) * len(COLOURS)):
        cells = [
            image.crop((x, row * HEIGHT, x + WIDTH, (row + 1) * HEIGHT)) for x in range(0, image.width, WIDTH)
        ]
        found += itertools.combinations(cells, 2)
    return found
