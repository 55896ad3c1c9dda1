"""Pictures and animations, through Pillow."""

from __future__ import annotations

import io
from contextlib import suppress

from PIL import Image

from .colour import as_seen
from .document import Document, check_size
from .png import check_rows, code_points

# The further frames of these formats are thumbnails, depth maps or layers, which no viewer shows.
_STILL_FORMATS = ("MPO", "PSD")


class Raster(Document):
    """A picture or an animation that Pillow reads, from a file or from an image of the caller."""

    def __init__(self, name: str, image: Image.Image, data: bytes | None = None) -> None:
        check_size(*image.size)
        frames = 1 if image.format in _STILL_FORMATS else getattr(image, "n_frames", 1)
        # An APNG may start with a picture for viewers that cannot animate. Pillow counts it as a frame.
        self._fallbacks = int(frames > 1 and getattr(image, "default_image", False))
        super().__init__(name, frames - self._fallbacks, data)
        self._image = image
        self._first_shown = image.tell()
        self._code_points = code_points(data) if data and image.format == "PNG" else None

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Raster:
        image = Image.open(io.BytesIO(data))
        check_size(*image.size)
        # Decoding alone checks no PNG checksum, and takes a GIF that was cut between frames for a short one.
        image.verify()
        if image.format == "GIF" and not _has_trailer(data):
            raise EOFError("the GIF has no end mark")
        return cls(name, Image.open(io.BytesIO(data)), data)

    def _decode(self, index: int) -> Image.Image:
        if self.count + self._fallbacks > 1:
            if self._fallbacks and not 0 < self._image.tell() <= index + 1:
                # Pillow would also blend the first frame over it, where a viewer starts with nothing.
                self._image.seek(0)
                self._image.paste(0, (0, 0, *self._image.size))
            self._image.seek(index + self._fallbacks)
            check_size(*self._image.size)
            # The next seek would paint over it.
            return as_seen(self._image, self._code_points).copy()
        if self.data is None:
            return as_seen(self._image)
        # Opened afresh, so that the pixels as they were stored do not outlive their conversion.
        stored = Image.open(io.BytesIO(self.data))
        if stored.format == "PNG" and not stored.crop((0, stored.height - 1, *stored.size)).getbbox():
            check_rows(self.data)
        return as_seen(stored, self._code_points)

    def close(self) -> None:
        if self.data is None and self._image.tell() != self._first_shown:
            self._image.seek(self._first_shown)


def _has_trailer(gif: bytes) -> bool:
    """Walks the blocks to the one that ends the file. Viewers ignore whatever follows it."""

    def colour_table(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    with suppress(IndexError):
        at = 13 + colour_table(gif[10])
        while (kind := gif[at]) != ord(";"):
            if kind not in b",!":
                at += 1
                continue
            at += 2 if kind == ord("!") else 11 + colour_table(gif[at + 9])
            while gif[at]:
                at += gif[at] + 1
            at += 1
        return True
    return False
