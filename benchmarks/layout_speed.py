"""The time of `layout.assert_sound`, beside PDFium's rendering and layoutlens, and as inputs grow."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from pytest_redfirst import layout
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.measurement import CheckFailed
from tests.layout.pdfs import pdf, text

from .layout_inputs import LAUNCH, gathered, real_pages, real_pdfs
from .timing import print_table, side_by_side


def judged(source: object, **options: Any) -> None:
    with suppress(CheckFailed, CannotMeasure):
        layout.assert_sound(source, **options)


def processor_time(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def real_pdf_pages(folder: Path) -> None:
    def render(data: bytes, count: int, scale: int) -> None:
        with pdfium.PdfDocument(data) as document:
            for index in range(count):
                document[index].render(scale=scale)

    rows = []
    judged(pdf(text(20, 60, "Loads the modules")))
    for _, data, _ in list(real_pdfs(folder))[::3]:
        count = min(10, len(pdfium.PdfDocument(data)))
        actions = [partial(judged, data, page=range(1, count + 1))]
        actions += [partial(render, data, count, scale) for scale in (2, 1)]
        rows.append([processor_time(action) / count for action in actions])
    medians = [f"{1000 * statistics.median(column):.1f} ms" for column in zip(*rows, strict=True)]
    ratios = [f"{statistics.median(row[0] / row[index] for row in rows):.1f}x" for index in (1, 2)]
    header = ["assert_sound", "Render at 144 dpi", "Render at 72 dpi", "Ratio, 144 dpi", "Ratio, 72 dpi"]
    print_table(f"A page of {len(rows)} real PDFs (medians)", header, [medians + ratios])


def growth() -> None:
    def lines(count: int) -> str:
        return "".join(
            text(20 + 130 * (n // 400), 7 * (n % 400) - 2600, f"Line {n} of the log", 6) for n in range(count)
        )

    rows = []
    sheet = "".join(text(20, 20 + 9 * n, f"Line {n} of a page of the report", 8) for n in range(30))
    for count in (50, 500):
        rows.append((f"{count} pages", processor_time(partial(layout.assert_sound, pdf(*[sheet] * count)))))
    for count in (2000, 20000):
        poster = pdf(lines(count), size=(6600, 3000))
        rows.append((f"{count:,} lines on one page", processor_time(partial(layout.assert_sound, poster))))
    print_table("Growth", ["PDF", "Processor time"], [(name, f"{seconds:.2f} s") for name, seconds in rows])


def web(folder: Path, step: int = 4) -> None:
    # Without this, a library that layoutlens imports asks the network for a price list.
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    from layoutlens.layout import LayoutScorer
    from playwright.sync_api import sync_playwright

    class Awaitable:
        """Lets layoutlens, which is async, read the very page that we read."""

        url = ""

        async def evaluate(self, *arguments: object) -> object:
            return page.evaluate(*arguments)

    def lens() -> None:
        with suppress(StopIteration):
            LayoutScorer().scan_page(Awaitable()).send(None)

    rows = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**LAUNCH).new_page(offline=True)
        for file, width in list(real_pages(folder))[::step]:
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(file.as_uri())
            try:
                layout.assert_sound(page)
            except (CheckFailed, CannotMeasure):
                # A failure adds a screenshot, which is neither geometry nor judging.
                continue
            rows.append([*side_by_side({"layout": partial(judged, page), "layoutlens": lens}, 3).values()])
        medians = [f"{1000 * statistics.median(column):.0f} ms" for column in zip(*rows, strict=True)]
        ratio = statistics.median(ours / theirs for ours, theirs in rows)
        print_table(
            f"{len(rows)} real web pages (medians)",
            ["assert_sound", "layoutlens", "Ratio"],
            [[*medians, f"{ratio:.2f}"]],
        )
        grown = []
        for count in (2000, 20000):
            page.set_content("<table border=1>" + "<tr><td>Row<td>12.00<td>Name<td>Other" * (count // 4))
            seconds = side_by_side({"": partial(layout.assert_sound, page)}, 1)[""]
            grown.append((f"{count:,} cells", f"{seconds:.2f} s"))
    print_table("Growth on the web", ["Page", "Time"], grown)


def main(data: Path | None) -> None:
    folder = gathered(data)
    real_pdf_pages(folder)
    growth()
    web(folder)
