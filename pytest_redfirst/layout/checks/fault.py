"""What a check finds, and the words that the checks share."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..geometry import Bounds
from ..model import Item, Page, Picture, Text

_LONGEST_QUOTE = 40


@dataclass(frozen=True)
class Fault:
    """One place where a check fails."""

    message: str
    box: Bounds
    amount: float
    """How bad it is: for most checks, the length by which something would have to move."""
    cause: tuple[object, ...]
    """Faults with the same cause are mended together, and reported as one."""


def quoted(text: str) -> str:
    """Control characters, which could steer a terminal or reorder a report, are replaced."""
    text = "".join(each if each.isprintable() else "\ufffd" for each in " ".join(text.split()))
    return '"' + (text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1].rstrip() + "…") + '"'


def called(item: Item, *, with_name: bool = True) -> str:
    """What a message calls the item."""
    if isinstance(item, Text):
        words = quoted(item.text) if item.text else "text"
        return f"{words} in {item.name}" if item.name and with_name else words
    return item.name or ("a picture" if isinstance(item, Picture) else "a shape")


def family(item: Item) -> object:
    """What the item has in common with those that the same template or style made."""
    if item.name:
        return re.sub(r":nth-[\w-]+\(\d+\)", "", item.name)
    if isinstance(item, Text):
        return round(item.size, 1), item.colour
    return round(item.box.width), round(item.box.height)


def length(amount: float, page: Page) -> str:
    return f"{amount:.0f} {page.unit}" if amount >= 3 else f"{amount:.2g} {page.unit}"


def shows(text: Text, page: Page) -> bool:
    """A PDF may hold text that nobody sees: in a layer that is off, or in the colour of its ground."""
    area = text.shown.within(page.box)
    if not area.area:
        return False
    return not page.painter or bool(page.painter.seen(text, area.grown(1), 12 / max(text.size, 3)).any())
