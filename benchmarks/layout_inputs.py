"""The real PDFs and web pages of the layout benchmarks, and a browser that reaches no network.

The packages of `layout_sources.txt` are fetched with `apt-get download` and `npm pack`, unless the folder has
them. Any other PDF in the folder is sampled too.
"""

from __future__ import annotations

import gzip
import random
import shutil
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import pypdfium2 as pdfium

SOURCES = Path(__file__).with_name("layout_sources.txt").read_text(encoding="utf-8").splitlines()[1:]
QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
LAUNCH = {"executable_path": shutil.which("chromium"), "args": [f"--disable-{each}" for each in QUIET]}
PAGES_OF_A_PDF = 3


def gathered(data: Path | None) -> Path:
    folder = (data or Path(gettempdir())).absolute() / "layout-benchmark"
    for kind, package, *_ in map(str.split, SOURCES):
        if (target := folder / "real" / package).exists():
            continue
        with TemporaryDirectory() as download:
            fetch = ["apt-get", "download", "-qq"] if kind == "deb" else ["npm", "pack", "--silent"]
            subprocess.run([*fetch, package], cwd=download, check=True, capture_output=True)
            [archive] = Path(download).iterdir()
            target.mkdir(parents=True)
            unpack = ["tar", "xf", archive, "--strip-components=1", "-C"]
            subprocess.run([*(["dpkg", "-x", archive] if kind == "deb" else unpack), target], check=True)
    return folder


def real_pdfs(folder: Path) -> Iterator[tuple[Path, bytes, list[int]]]:
    """Each distinct PDF that opens, and some of its pages."""
    seen = set()
    for file in sorted((folder / "real").rglob("*.pdf*")):
        if not file.is_file() or not file.name.endswith((".pdf", ".pdf.gz")):
            continue
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        if data not in seen:
            seen.add(data)
            try:
                count = len(pdfium.PdfDocument(data))
            except pdfium.PdfiumError:
                continue
            numbers = random.Random(file.name).sample(range(1, count + 1), min(count, PAGES_OF_A_PDF))
            yield file, data, sorted(numbers)


def real_pages(folder: Path) -> Iterator[tuple[Path, int]]:
    """Each page, and the width at which it is opened: a phone's for every third page of a template."""
    for kind, package, count, pattern in map(str.split, SOURCES):
        files = sorted((folder / "real" / package).glob(pattern))
        for index, file in enumerate(random.Random(package).sample(files, min(len(files), int(count)))):
            yield file, 390 if kind == "npm" and index % 3 == 1 else 1280


@asynccontextmanager
async def async_page() -> AsyncIterator[Any]:
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**LAUNCH)
        yield await browser.new_page(offline=True)
        await browser.close()
