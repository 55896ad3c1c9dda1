"""Whatever a user hands to a checker becomes a `Document`: numbered pages of 8-bit sRGB pixels."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...errors import CannotMeasure
from ...signatures import LFS_POINTER, suffix_for
from .colour import from_array
from .document import MAX_BYTES, Document, decoding
from .raster import Raster


class Figure(Protocol):
    """What is needed of a matplotlib figure, which is thus accepted without importing matplotlib."""

    def savefig(self, fname: Any, /, *, format: str) -> None: ...


Source = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | Image.Image | NDArray[Any] | Figure
)


@contextmanager
def opened(source: Source, role: str = "image") -> Iterator[Document]:
    """Messages call the document by its path or, if it has none, by its `role`."""
    name = os.fsdecode(source) if isinstance(source, str | os.PathLike) else f"the {role}"
    with decoding(name):
        document = _document(source, name)
    with closing(document):
        yield document


def _document(source: Source, name: str) -> Document:
    if isinstance(source, np.ndarray):
        return Raster(name, from_array(source))
    if isinstance(source, Image.Image):
        return Raster(name, source)
    data = _bytes(source, name)
    if not data:
        raise ValueError("it is empty")
    if data.startswith(LFS_POINTER):
        raise ValueError("it is a Git LFS pointer. Run `git lfs pull`")
    if suffix_for(data) == ".pdf":
        from .pdf import Pdf

        return Pdf(name, data)
    return Raster.from_bytes(name, data)


def _bytes(source: object, name: str) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not path.is_file():
            raise ValueError("it is a folder" if path.is_dir() else "there is no such file")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        return path.read_bytes()
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, io.BufferedIOBase):
        source.seek(0)
        return source.read()
    buffer = io.BytesIO()
    if hasattr(source, "savefig"):
        source.savefig(buffer, format="png")
    elif type(source).__name__ == "PdfDocument" and hasattr(source, "save"):
        source.save(buffer)
    else:
        raise CannotMeasure(
            f"Cannot read {name}: it is a {type(source).__name__}. "
            "Give a path, bytes, a Pillow image, an array or a matplotlib figure."
        )
    return buffer.getvalue()
