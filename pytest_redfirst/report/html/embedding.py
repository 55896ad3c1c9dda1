"""A preview as the page holds it: pictures as data URLs, text cut to length."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ...text import clipped, counted
from ..previews import Preview

if TYPE_CHECKING:
    from PIL.Image import Image

LARGEST = (1600, 3200)
PICTURE_BYTES = 300_000
LINES = 200
_DIFF_LINES = {"--- ": "file", "+++ ": "file", "diff ": "file", "@@": "hunk", "+": "added", "-": "removed"}


class Picture(NamedTuple):
    """A picture as a data URL. An SVG has no size."""

    url: str
    width: int = 0
    height: int = 0


@dataclass
class Embedded:
    """A preview, cut to the limits of the page."""

    pictures: list[Picture] = field(default_factory=list)
    diff: list[tuple[str, str]] = field(default_factory=list)
    """Each line after its kind."""
    text: str = ""
    caption: str = ""
    trouble: str = ""
    """Why there is no preview."""

    @property
    def size(self) -> int:
        text = self.text + "".join(line for _, line in self.diff)
        return sum(len(picture.url) for picture in self.pictures) + len(text.encode(errors="replace"))


def embedded(preview: Preview) -> Embedded:
    pictures = [] if preview.picture is None else [raster(preview.picture)]
    if 0 < len(svg := preview.svg.encode(errors="replace")) <= PICTURE_BYTES:
        pictures.append(Picture(_data_url("svg+xml", svg)))
    diff = [(_kind_of(line), line) for line in _lines(preview.diff)]
    return Embedded(pictures, diff, "\n".join(_lines(preview.text)), clipped(preview.caption, 400))


def _lines(text: str) -> list[str]:
    lines = text.splitlines()
    rest = [f"… and {counted(len(lines) - LINES, 'more line')}"] if len(lines) > LINES else []
    return [clipped(line, 300) for line in lines[:LINES]] + rest


def _kind_of(line: str) -> str:
    return next((kind for start, kind in _DIFF_LINES.items() if line.startswith(start)), "")


def raster(image: Image, largest: tuple[int, int] = LARGEST) -> Picture:
    """PNG, which keeps a faint difference as it is; JPEG, then smaller, for what PNG cannot pack."""
    from ...images.reading.colour import as_seen, on_backdrop

    image = on_backdrop(as_seen(image)).copy()
    image.thumbnail(largest)
    kind, data = "png", _encoded(image, "png", compress_level=3)
    while len(data) > PICTURE_BYTES:
        if kind == "jpeg":
            image = image.reduce(2)
        kind, data = "jpeg", _encoded(image, "jpeg", quality=80)
    return Picture(_data_url(kind, data), *image.size)


def _encoded(image: Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def _data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
