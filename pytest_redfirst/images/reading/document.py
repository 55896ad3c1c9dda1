"""What the checkers see of a file, and the limits past which it is refused."""

from __future__ import annotations

import hashlib
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from PIL import Image, UnidentifiedImageError

from ...errors import CannotMeasure

MAX_BYTES = 500 * 10**6
MAX_PIXELS = 80 * 10**6
MAX_PAGES = 2000
CACHED_PIXELS = 20 * 10**6
CACHED_PAGES = 64

_cache: dict[tuple[bytes, int], Image.Image] = {}
"""Decoded reference pages, oldest first. The key is a hash of the content, so none can go stale."""

decoder_lock = RLock()
"""Neither PDFium nor the filter of warnings may be used by two threads at once."""


class Document(ABC):
    """The pages of a PDF, the frames of an animation, or one picture."""

    noun = "frame"
    unit = "px"
    scale = 1
    """Pixels in a unit."""

    def __init__(self, name: str, count: int, data: bytes | None) -> None:
        if count > MAX_PAGES:
            raise ValueError(f"it has {count} {self.noun}s, and the limit is {MAX_PAGES}")
        self.name = name
        self.count = count
        self.data = data
        self._digest: bytes | None = None

    @abstractmethod
    def _decode(self, index: int) -> Image.Image: ...

    @abstractmethod
    def close(self) -> None: ...

    def page(self, number: int) -> Image.Image:
        """The page, counted from 1, in RGB; in RGBA only if some of it is transparent. Do not draw on it."""
        with decoding(self.name):
            return self._decode(number - 1)

    def cached_page(self, number: int) -> Image.Image:
        """The same, kept for the next call: a proof compares many artifacts with one reference."""
        if self.data is None:
            return self.page(number)
        self._digest = self._digest or hashlib.sha256(self.data).digest()
        key = self._digest, number
        with decoder_lock:
            page = _cache[key] = _cache.pop(key) if key in _cache else self.page(number)
            while (
                len(_cache) > CACHED_PAGES
                or sum(kept.width * kept.height for kept in _cache.values()) > CACHED_PIXELS
            ):
                del _cache[next(iter(_cache))]
        return page

    def text_boxes(self, number: int) -> list[tuple[int, int, int, int]]:
        """Left, top, right and bottom in pixels of each run of text, on the page or off it."""
        return []

    def numbered(self, number: int) -> int | None:
        """The page as a finding gives it: a lone picture has no number."""
        return number if self.noun == "page" or self.count > 1 else None


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise ValueError("it has no pixels")
    if width * height > MAX_PIXELS:
        raise ValueError(f"it has {width}x{height} pixels, and the limit is {MAX_PIXELS // 10**6} million")


@contextmanager
def decoding(name: str) -> Iterator[None]:
    """Decoders fail in many ways, `assert` among them, and none of those may pass for a verdict."""
    try:
        with decoder_lock, warnings.catch_warnings(action="ignore"):
            yield
    except CannotMeasure:
        raise
    except UnidentifiedImageError:
        raise CannotMeasure(f"Cannot read {name}: it is not an image or a PDF, or is damaged.") from None
    except Image.DecompressionBombError as error:
        raise CannotMeasure(f"Cannot read {name}: it is past the limit on pixels. {error}") from None
    except Exception as error:
        cause = str(error).rstrip(".") or type(error).__name__
        if type(error) is not ValueError and not isinstance(error, PermissionError | MemoryError):
            cause = f"it is damaged or truncated ({cause})"
        raise CannotMeasure(f"Cannot read {name}: {cause}.") from None
