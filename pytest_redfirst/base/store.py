"""Copies of candidates by their hashes, out of reach of whatever the base's own build writes."""

from __future__ import annotations

from pathlib import Path

from ..corpus import storage
from ..errors import CorpusError


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, str] = {}

    def keep(self, source: Path, sha256: str) -> bool:
        """False if the bytes are neither here already nor still in `source`."""
        if sha256 and sha256 not in self.files and sha256_if_readable(source) == sha256:
            target = self.folder / sha256[:16] / source.name
            target.parent.mkdir(parents=True)
            storage.copy(source, target)
            self.files[sha256] = str(target)
        return sha256 in self.files


def sha256_if_readable(path: Path) -> str:
    try:
        return storage.digest(path)
    except CorpusError:
        return ""
