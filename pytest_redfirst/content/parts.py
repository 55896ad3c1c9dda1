"""What the kinds of file share."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Part(NamedTuple):
    """A piece of a file's content. Equal bytes settle a comparison, and only unequal ones are decoded."""

    stored: bytes
    decode: Callable[[], bytes] | None = None
    """Gives the piece in one normal form, where it can be stored in several."""

    def normal(self) -> bytes:
        return self.decode() if self.decode else self.stored

    def equals(self, other: Part) -> bool:
        return self.stored == other.stored or self.normal() == other.normal()


def padding(size: int, original: bytes, like: bytes) -> int:
    """How much to add to a file of this size: up to that of `like`, and never to that of the original."""
    wanted = max(size, len(like))
    return wanted + (wanted == len(original)) - size
