"""The fonts of the glyph benchmarks, fetched once with `apt-get download` and `npm install`.

`glyph_fonts.txt` lists them. They are taken as sound because they were released; some are not, and count
against us.

Nothing is fitted or tuned to the held-out families. The examined ones shaped some rules, but not the fit.
"""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from fontTools.merge import Merger, Options

CACHE = Path(os.environ.get("REDFIRST_FONT_CACHE") or Path(tempfile.gettempdir(), "redfirst-fonts"))
TUNED_ON = "fitted, text"

_STYLES = r"(\d00)?(Light|Regular|Roman|Black|(Regular|Bold)?_?(It|Italic)?)"
_WEB_STYLES = "300-normal", "400-normal", "700-normal", "400-italic", "700-italic"


class Sample(NamedTuple):
    path: Path
    family: str
    part: str
    """The heading that it is listed under."""


def _unpacked(package: str) -> Path:
    folder = CACHE / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            run = partial(subprocess.run, cwd=scratch, check=True, capture_output=True)
            if package.startswith("@"):
                run(["npm", "install", "--ignore-scripts", "--prefix", "files", package])
            else:
                run(["apt-get", "download", package])
                run(["dpkg", "-x", next(Path(scratch).glob("*.deb")), "files"])
            Path(scratch, "files").rename(folder)
    return folder


def fetch(package: str, name: str) -> Path:
    """The file of that name, or with that path, in the package."""
    folder = _unpacked(package)
    return folder / name.lstrip("/") if "/" in name else min(folder.rglob(name))


@cache
def _fonts_in(package: str) -> dict[str, Path]:
    paths = sorted(_unpacked(package).rglob("*.[ot]t[fc]"))
    return {path.stem: path for path in paths if not path.is_symlink()}


def _joined(family: str, package: str) -> Iterator[Path]:
    """A web font comes as one file for each script."""
    folder = _unpacked(package)
    for style in _WEB_STYLES:
        whole = folder / f"{family}-{style}.ttf"
        parts = [p for s in ("latin", "cyrillic", "greek") for p in folder.rglob(f"*-{s}-{style}.woff")]
        if parts and not whole.exists():
            options = Options(drop_tables=["GSUB", "GPOS", "GDEF", "STAT", "BASE", "vhea", "vmtx"])
            Merger(options).merge(parts).save(whole)
        if parts:
            yield whole


def sound_fonts(part: str | None = None) -> list[Sample]:
    samples, heading = [], ""
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and heading and part in (None, heading):
            family, package, *pattern = line.split()
            if pattern:
                wanted = re.compile(pattern[0].replace("*", _STYLES))
                paths = [path for name, path in sorted(_fonts_in(package).items()) if wanted.fullmatch(name)]
            else:
                paths = list(_joined(family, package))
            samples += [Sample(path, family, heading) for path in paths]
    return samples
