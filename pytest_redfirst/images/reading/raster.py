"""Pictures and animations, through Pillow."""

from __future__ import annotations

import io

from PIL import Image

from .colour import as_seen
from .document import Document, check_size
from .png import check_rows

# The further frames of these formats are thumbnails, depth maps or layers, which no viewer shows.
_STILL_FORMATS = ("MPO", "PSD")


class Raster(Document):
    """A picture or an animation that Pillow reads, from a file or from an image of the caller."""

    def __init__(self, name: str, image: Image.Image, data: bytes | None = None) -> None:
        check_size(*image.size)
        super().__init__(name, 1 if image.format in _STILL_FORMATS else getattr(image, "n_frames", 1), data)
        self._image = image
        self._first_shown = image.tell()

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Raster:
        image = Image.open(io.BytesIO(data))
        check_size(*image.size)
        # Decoding alone checks no PNG checksum, and takes a GIF that was cut between frames for a short one.
        image.verify()
        if image.format == "GIF" and not data.rstrip(b"\0\r\n").endswith(b"\0;"):
            raise EOFError("the GIF has no end mark")
        return cls(name, Image.open(io.BytesIO(data)), data)

    def _decode(self, index: int) -> Image.Image:
        if self.count > 1:
            self._image.seek(index)
            check_size(*self._image.size)
            # The next seek would paint over it.
            return as_seen(self._image).copy()
        if self.data is None:
            return as_seen(self._image)
        # Opened afresh, so that the pixels as they were stored do not outlive their conversion.
        stored = Image.open(io.BytesIO(self.data))
        if stored.format == "PNG" and not stored.crop((0, stored.height - 1, *stored.size)).getbbox():
            check_rows(self.data)
        return as_seen(stored)

    def close(self) -> None:
        if self.data is None and self._image.tell() != self._first_shown:
            self._image.seek(self._first_shown)
