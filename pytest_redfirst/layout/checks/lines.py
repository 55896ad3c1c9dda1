"""Which line of text follows which, in a paragraph, a list or a column of a table."""

from __future__ import annotations

from collections.abc import Sequence

from ..geometry import Bounds, meeting
from ..model import Text


def next_lines(texts: Sequence[Text], reach: float) -> dict[Text, Text]:
    """For each text, the nearest one below it, if that has its size and is at most `reach` ems lower."""
    level = [text for text in texts if not text.corners]
    starts = [Bounds(text.box.left, text.baseline, text.box.right, text.baseline + 0.01) for text in level]
    below = [
        Bounds(
            text.box.left, text.baseline + 0.7 * text.size, text.box.right, text.baseline + reach * text.size
        )
        for text in level
    ]
    nearest: dict[Text, Text] = {}
    for upper, lower in meeting(below, starts):
        text, other = level[upper], level[lower]
        known = nearest.get(text)
        if not known or (round(other.baseline), other.box.left) < (round(known.baseline), known.box.left):
            nearest[text] = other
    return {text: other for text, other in nearest.items() if abs(other.size - text.size) < 0.03 * text.size}


def share_an_edge(one: Text, other: Text) -> bool:
    """Whether both are flush left, centred or flush right."""
    a, b = one.box, other.box
    return min(abs(a.left - b.left), abs(a.middle(0) - b.middle(0)), abs(a.right - b.right)) < 0.2 * one.size
