"""Telling fonts and pictures from other files, by suffix or by their first bytes, with no library loaded."""

from __future__ import annotations

from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from .. import signatures


class _Kind(NamedTuple):
    """A kind of file: its usual suffixes, and those of the signatures that mark it."""

    suffixes: str
    signed: Container[str]

    def names(self, name: str) -> bool:
        """Whether a file's name has one of the usual suffixes."""
        return Path(name).suffix.lower() in self.suffixes.split()

    def has(self, path: Path) -> bool:
        if not path.is_file():
            return False
        if self.names(path.name):
            return True
        with path.open("rb") as file:
            return signatures.suffix_for(file.read(signatures.HEAD)) in self.signed


FONT = _Kind(".ttf .otf .ttc .otc .woff .woff2", signatures.FONTS)
IMAGE = _Kind(
    ".png .apng .jpg .jpeg .gif .webp .avif .bmp .tif .tiff .ico .ppm .pgm .pbm .pdf", signatures.PICTURES
)
