"""What a file shows, apart from how it was saved.

The content of a picture is its pixels, and of a capture its geometry too. That of a PDF is its pages, text,
links and tags; of a font, all but its names, version, dates and packaging; of a text, all but trailing white
space. Any other file, and one that cannot be decoded, is its bytes. Each kind has a module here with two
functions, `parts` and `saved_anew`, and `Content.kind` picks the module.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from typing import Protocol, cast

from .. import signatures
from ..corpus import storage
from ..errors import CorpusError
from . import texts
from .parts import Part

LARGEST = 500 * 10**6
"""A larger file is not read into memory, and is its bytes."""

# Pictures that the checkers read, and whose first bytes are too ordinary to name a suffix by.
_OTHER_PICTURES = (b"BM", b"II*\0", b"MM\0*")


class Kind(Protocol):
    """A module that knows one kind of file."""

    def parts(self, data: bytes) -> Iterator[Part]:
        """The content piece by piece, the cheapest first, so that a comparison can stop early."""

    def saved_anew(self, data: bytes, like: bytes) -> list[bytes]:
        """The same content with other bytes and size, and where it can the size and metadata of `like`."""


class Content:
    """The content of some bytes. Two are equal if their parts are."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def kind(self) -> str:
        suffix = signatures.suffix_for(self.data)
        if suffix in signatures.FONTS:
            return "fonts"
        if suffix:
            return "pdfs" if suffix == ".pdf" else "pictures"
        if texts.decoded(self.data) is not None:
            return "texts"
        return "pictures" if self.data.startswith(_OTHER_PICTURES) or self.data[8:12] == b"avif" else ""

    @cached_property
    def _module(self) -> Kind:
        return cast("Kind", texts if self.kind == "texts" else import_module(f".{self.kind}", __name__))

    @cached_property
    def _first(self) -> Part:
        """It tells most files apart, and a candidate is compared with every rejected artifact."""
        return next(self._module.parts(self.data))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Content):
            return NotImplemented
        if self.data == other.data:
            return True
        # Decoders fail in many ways. A file that one of them cannot read is its bytes, and those differ.
        with suppress(Exception):
            if self.kind and self.kind == other.kind and self._first.equals(other._first):
                pairs = zip_longest(self._module.parts(self.data), other._module.parts(other.data))
                return all(one and two and one.equals(two) for one, two in pairs)
        return False

    def digest(self) -> str:
        with suppress(Exception):
            if self.kind:
                hashes = (hashlib.sha256(part.normal()).digest() for part in self._module.parts(self.data))
                return hashlib.sha256(self.kind.encode() + b"".join(hashes)).hexdigest()
        return hashlib.sha256(self.data).hexdigest()

    def saved_anew(self, like: bytes = b"") -> list[bytes]:
        """One or more ways to save it anew. None for a file that is its bytes."""
        with suppress(Exception):
            if self.kind:
                return self._module.saved_anew(self.data, like if Content(like).kind == self.kind else b"")
        return []

    def padded(self, size: int) -> bytes | None:
        """Saved anew with its own metadata, and with this size if that is larger."""
        forms = self.saved_anew(self.data.ljust(size, b"\0"))
        return min(forms, key=lambda form: abs(len(form) - size), default=None)


def of(path: Path) -> Content | None:
    """None for a folder, and for a file that is too large or cannot be read."""
    try:
        with path.open("rb", buffering=0) as file:
            return Content(file.readall()) if os.fstat(file.fileno()).st_size <= LARGEST else None
    except OSError:
        return None


def digest(path: Path) -> str:
    """A hash that is equal for files, or folders, with the same content."""
    if path.is_dir():
        listing = "".join(f"{digest(file)} {name}\n" for name, file in storage.files_in(path))
        return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()
    return found.digest() if (found := of(path)) else storage.digest(path)


def same(one: Path, other: Path) -> bool:
    """As comparing their digests, but it stops at the first difference."""
    try:
        if one.is_dir() and other.is_dir():
            first, second = dict(storage.files_in(one)), dict(storage.files_in(other))
            return first.keys() == second.keys() and all(same(first[name], second[name]) for name in first)
        found = of(one)
        return found == of(other) if found else storage.digest(one) == storage.digest(other)
    except CorpusError:
        return False
