"""Today's candidate, whatever form it comes in, as a file with a hash."""

from __future__ import annotations

import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import pytest

from ... import content
from ...corpus import storage
from ...corpus.last_run import KEPT
from ...corpus.names import stored_name, suffix_of
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import CannotMeasure, CorpusError
from ...layout.captures import capture_now, is_capturable, kind_of
from ...signatures import suffix_for
from .scratch import Scratch

LARGEST_KEPT = 64 << 20


@dataclass
class Candidate:
    """What a gate judged today, noted before the test could change it or a fixture remove it."""

    name: str
    sha256: str
    """Empty if it does not exist, or is a folder that could not be recorded."""
    path: Path | None = None
    """Where it lies; None if it came in memory."""
    data: bytes | None = None
    """Its bytes, if they will be gone once the test is over."""
    is_folder: bool = False
    copy: Path | None = None
    """A neutral copy, for the controls."""

    @classmethod
    def of_file(cls, path: Path, corpus: Corpus, *, may_vanish: bool) -> Candidate:
        try:
            sha256 = storage.digest(path)
        except CorpusError:
            if not path.is_dir():
                raise
            sha256 = ""
        is_kept = may_vanish and not path.is_relative_to(corpus.root) and path.is_file()
        data = path.read_bytes() if is_kept and path.stat().st_size <= LARGEST_KEPT else None
        return cls(path.name, sha256, path, data, path.is_dir())

    @classmethod
    def of_value(cls, value: Any, test: pytest.Item, recorded: Sequence[Artifact]) -> Candidate | None:
        """Bytes, text, a Pillow image, a figure, a page or a TTFont, saved as the artifacts are."""
        suffix = suffix_of(recorded[-1].name).lower() if recorded else ""
        buffer = io.BytesIO()
        if isinstance(value, bytes | bytearray | memoryview):
            data = bytes(value)
            suffix = suffix_for(data) or suffix
        elif isinstance(value, str):
            data, suffix = value.encode("utf-8", "surrogatepass"), suffix or ".txt"
        elif kind_of(value) == "figure" and suffix in (".pdf", ".svg"):
            value.savefig(buffer, format=suffix[1:])
            data = buffer.getvalue()
        elif is_capturable(value):
            data, suffix = _captured(value), ".png"
        elif _is_a(value, "PIL.Image.Image"):
            suffix = ".png" if value.mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16") else ".tiff"
            exif = {"exif": value.info["exif"]} if "exif" in value.info else {}
            value.save(buffer, format=suffix[1:], **exif)
            data = buffer.getvalue()
        elif _is_a(value, "fontTools.ttLib.ttFont.TTFont"):
            from ...glyphs.opentype.fontfile import read

            suffix = suffix_for(data := read(value))
        else:
            return None
        # Named for its parameters, so that once recorded it is found by only="{page}-*".
        stem = test.callspec.id if hasattr(test, "callspec") else test.name.removeprefix("test_")
        return cls(re.sub(r"[/\\]", "_", stem) + suffix, hashlib.sha256(data).hexdigest(), data=data)

    def copy_to(self, scratch: Scratch) -> Path:
        return scratch.copy(self.path or self.data or b"", suffix_of(self.name))

    def read(self) -> content.Content | None:
        """As it was when it was noted. A folder has none."""
        file = self.copy or self.path
        return content.Content(self.data) if self.data is not None else content.of(file) if file else None

    def shown_path(self, corpus: Corpus) -> str:
        if self.data is not None:
            return f"{KEPT}/{stored_name(PurePath(self.name), self.sha256)}"
        return corpus.relative(self.path) if self.path else ""

    def kept(self, corpus: Corpus) -> dict[str, bytes]:
        """What must be stored so that the shown path exists."""
        is_kept = self.data is not None and len(self.data) <= LARGEST_KEPT
        return {self.shown_path(corpus): self.data or b""} if is_kept else {}


def _captured(value: Any) -> bytes:
    try:
        return capture_now(value)
    except CannotMeasure:
        if kind_of(value) != "figure":
            raise
    # The image checkers can still judge a figure whose geometry is past a limit.
    value.savefig(buffer := io.BytesIO(), format="png")
    return buffer.getvalue()


def _is_a(value: object, class_name: str) -> bool:
    """Asked by name, so that the library need not be imported."""
    return any(f"{kind.__module__}.{kind.__name__}" == class_name for kind in type(value).__mro__)
