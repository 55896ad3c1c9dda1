"""Where on an artifact a defect shows: some characters of a font, or a box on a picture."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import CorpusError

_NUMBERS = re.compile(r"\s*-?\d+(\.\d+)?\s*(,\s*-?\d+(\.\d+)?\s*)+")
_BRACKETED_BOX = re.compile(r"[(\[](\d+(, *\d+){3})[)\]]")
_SPACED_BOX = re.compile(r"(?=.*\d\d)\d+( +\d+){3}")


EVERYWHERE = "all"
"""The `where` of an artifact whose size, or whole look, is the complaint."""


class Place(NamedTuple):
    """Characters, or a box. A box with no page is meant on any page."""

    chars: str = ""
    box: tuple[int, int, int, int] | None = None
    page: int | None = None

    def __str__(self) -> str:
        on_page = f" on page {self.page}" if self.page else ""
        return ",".join(map(str, self.box)) + on_page if self.box else self.chars

    @classmethod
    def parse(cls, text: str) -> Place:
        if text == EVERYWHERE:
            return cls()
        if bracketed := _BRACKETED_BOX.fullmatch(text):
            text = bracketed[1]
        if _SPACED_BOX.fullmatch(text):
            text = ",".join(text.split())
        if not _NUMBERS.fullmatch(text):
            return cls(chars="".join(text.split()))
        numbers = [round(float(number)) for number in text.split(",")]
        if len(numbers) != 4 or min(numbers[:2]) < 0 or min(numbers[2:]) < 1:
            raise CorpusError(
                f"{text!r} is no place: a box is X,Y,W,H, with a width and a height above 0. "
                "To name the figures of a font, write them without commas."
            )
        x, y, width, height = numbers
        return cls(box=(x, y, width, height))

    def touches(self, found: Place) -> bool:
        is_on_its_page = not (self.page and found.page) or self.page == found.page
        return is_on_its_page and self.is_touched_by(found.chars, found.box)

    def is_touched_by(self, chars: str, box: Sequence[int] | None) -> bool:
        if self.box is None:
            return not _both_forms(self.chars).isdisjoint(chars)
        return box is not None and all(
            box[axis] < self.box[axis] + self.box[axis + 2] and self.box[axis] < box[axis] + box[axis + 2]
            for axis in (0, 1)
        )


def _both_forms(chars: str) -> set[str]:
    return set(chars + unicodedata.normalize("NFC", chars))


def spelt(where: str) -> str:
    """`where` as it was given, except that `all` may be typed in any case."""
    return EVERYWHERE if where.strip().lower() == EVERYWHERE else where
