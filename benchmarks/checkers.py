"""Each checker as a plain function, on a usual input and on one ten times its size, beside its floor.

The floor is what a library needs merely to read the same input. No call gets a file that a cache has seen.
"""

from __future__ import annotations

import re
import tempfile
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from itertools import count
from pathlib import Path

import matplotlib as mpl
import pypdfium2
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from pytest_redfirst import glyphs, images, replay

from .timing import print_table, side_by_side

Calls = Mapping[str, Callable[[Path], object]]
_FONT = Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf")
_LETTER = "(LATIN|GREEK|CYRILLIC) (SMALL|CAPITAL) LETTER"
_ON_CHARS = """height weight spacing structure slant consistent
    coverage same_width aligned clean_outlines line_fit"""
_NUMBERS = count()


def _milliseconds(calls: Calls, file: Path) -> dict[str, float]:
    def unseen(call: Callable[[Path], object], copies: list[Path]) -> None:
        with suppress(AssertionError):
            call(copies.pop())

    contenders = {}
    for name, call in calls.items():
        copies = [file.with_stem(f"copy{next(_NUMBERS)}") for _ in range(4)]
        for copy in copies:
            copy.write_bytes(file.read_bytes() + f"\n%{copy.stem}\n".encode())
        contenders[name] = partial(unseen, call, copies)
        contenders[name]()
    return {name: seconds * 1000 for name, seconds in side_by_side(contenders, rounds=3).items()}


def _font(folder: Path, times: int) -> dict[str, float]:
    with TTFont(_FONT) as font:
        beyond_ascii = [chr(code) for code in font.getBestCmap() if code > 0x7F]
    letters = [char for char in beyond_ascii if re.match(_LETTER, unicodedata.name(char, ""))]
    chars = "".join(sorted(letters, key=lambda char: char < "А")[: 50 * times])
    accented = "".join(
        [char for char in letters if len(unicodedata.normalize("NFD", char)) > 1][: 50 * times]
    )
    (file := folder / "font.ttf").write_bytes(_FONT.read_bytes())

    def draw(path: Path) -> None:
        with TTFont(path) as font:
            glyph_set, names = font.getGlyphSet(), font.getBestCmap()
            for char in chars:
                glyph_set[names[ord(char)]].draw(DecomposingRecordingPen(glyph_set))

    calls: dict[str, Callable[[Path], object]] = {"Floor: fontTools loads and draws": draw}
    for name in [*(f"assert_{each}" for each in _ON_CHARS.split()), "measure", "render"]:
        calls[f"`{name}`"] = lambda path, name=name: getattr(glyphs, name)(path, chars)  # type: ignore[misc]
    calls["`assert_accents`"] = lambda path: glyphs.assert_accents(path, accented)
    calls["`assert_kerned`"] = lambda path: glyphs.assert_kerned(path, [f"T{char}" for char in chars])
    calls["`assert_unchanged`"] = lambda path: glyphs.assert_unchanged(path, _FONT, chars)
    return _milliseconds(calls, file)


def _screenshot(folder: Path, times: int) -> dict[str, float]:
    page = Image.new("RGB", (1280, 800 * times), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.truetype(_FONT, 15)
    for y in range(40, page.height - 120, 24):
        pen.text((40, y), f"Order {y * 7919} left the warehouse on time. " * 3, "#333", font)
    logo = Image.radial_gradient("L").resize((48, 48)).convert("RGB")
    page.paste(logo, (1100, page.height - 100))
    page.save(reference := folder / "reference.png")
    pen.text((40, page.height - 90), "7", "#333", font)
    page.save(file := folder / "page.png")
    calls: Calls = {
        "Floor: Pillow decodes": lambda path: Image.open(path).load(),
        "`assert_similar`": lambda path: images.assert_similar(path, reference),
        "`assert_ssim`": lambda path: images.assert_ssim(path, reference, at_least=0.9),
        "`assert_contains`": lambda path: images.assert_contains(path, logo),
        "`assert_contains`, absent": lambda path: images.assert_contains(path, logo.point(lambda v: 255 - v)),
        "`assert_margins`": lambda path: images.assert_margins(path, at_least=20),
        "`assert_contrast`": lambda path: images.assert_contrast(
            path, region=(0, 0, 1000, page.height - 110)
        ),
    }
    return _milliseconds(calls, file)


def _pdf(folder: Path, times: int) -> dict[str, float]:
    for name in ("reference", "deck"):
        with PdfPages(folder / f"{name}.pdf") as deck:
            for number in range(5 * times):
                slide = Figure((10, 5.6))
                slide.text(0.1, 0.8, f"Slide {number}: {name if number == 3 else 'sales'}", size=24)
                slide.add_axes((0.1, 0.15, 0.8, 0.55)).bar(range(8), [(number + n) % 5 for n in range(8)])
                deck.savefig(slide)

    def render(path: Path) -> None:
        for page in pypdfium2.PdfDocument(path):
            page.render(scale=2)

    calls: Calls = {
        "Floor: PDFium renders one file": render,
        "`assert_similar`": lambda path: images.assert_similar(path, folder / "reference.pdf"),
        "`assert_margins`": lambda path: images.assert_margins(path, at_least=10),
    }
    return _milliseconds(calls, folder / "deck.pdf")


def _replay(folder: Path, times: int) -> dict[str, float]:
    start, window = date(2026, 1, 1), timedelta(days=100 * times)

    def decide(log: list[date], now: date) -> bool:
        return now - log[-1] < window

    def loop() -> None:
        log = [start]
        for day in range(3 * window.days):
            if decide(log, now := start + timedelta(days=day)):
                log.append(now)

    holds = partial(
        replay.assert_holds, decide, lambda _, now: [now], log=[start], start=start, window=window
    )
    seconds = side_by_side({"Floor: a plain loop": loop, "`assert_holds`": partial(holds, expect=True)})
    return {name: each * 1000 for name, each in seconds.items()}


def main(data: Path | None) -> None:
    for measure, header in (
        (_font, ("`glyphs`", "50 letters", "500 letters")),
        (_screenshot, ("`images`", "1280x800", "1280x8000")),
        (_pdf, ("`images` on a PDF", "5 pages", "50 pages")),
        (_replay, ("`replay`", "300 steps", "3,000 steps")),
    ):
        with tempfile.TemporaryDirectory() as folder:
            usual, large = (measure(Path(folder), times) for times in (1, 10))
        print_table("File to verdict, ms", header, [(n, f"{usual[n]:.1f}", f"{large[n]:.1f}") for n in usual])


if __name__ == "__main__":
    main(None)
