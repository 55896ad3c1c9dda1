"""A line of text that is slightly off the edge that the lines above and below it share.

Three kinds of line are alike: items with one bullet, the figures of a column, and evenly spaced lines of one
size. What the source itself places, as a web page does its list items, is left to `alignment.py`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from ..geometry import Bounds, meeting
from ..model import Page, Text
from .fault import Fault, called, length
from .lines import next_lines, share_an_edge

# Lengths in ems.
_SIDE_BEARING = 0.16
"""The ink of lines that start at one place differs by this much, from letter to letter."""
_LEAST = 0.33
_MOST = 0.85
"""A paragraph or a nested list is indented by about an em, or more."""
_BULLET = re.compile(r"[•●▪]|[◦▫■□○‣⁃∙·–✓✔➢➤►▶\ue000-\uf8ff\x7f](?= |$)")
_FIGURE = re.compile(r"[-−+(]?[$€£¥]? ?[-−]?\d{1,3}([,.' ]?\d{3})*([.,]\d\d?)?\)? ?[$€£¥%]?")
_ENDING = re.compile(r"([.,]\d\d?)?\D*$")


def find(page: Page) -> Iterator[Fault]:
    texts = [text for text in page.texts if text.shown.area and not text.corners]
    yield from _bullets(texts, page)
    for column in _columns([text for text in texts if _FIGURE.fullmatch(text.text)]):
        yield from _figures(column, texts, page)
    for column in _columns([text for text in texts if text.holder is None]):
        yield from _labels(column, page)


def odd_one(values: Sequence[float], exact: float) -> tuple[int, float] | None:
    """The index and offset of the only value that differs from the rest."""
    usual = median(values)
    odd = [(index, value - usual) for index, value in enumerate(values) if abs(value - usual) > exact]
    return odd[0] if len(odd) == 1 and len(values) >= 3 else None


def _columns(texts: list[Text]) -> Iterator[list[Text]]:
    """Four or more lines, one below the other at even steps."""
    following = next_lines(texts, 3.5)
    seen = set()
    for first in sorted(following, key=lambda text: text.baseline):
        column = [first]
        step = following[first].baseline - first.baseline
        while column[-1] not in seen and (below := following.get(column[-1])):
            if not 0.85 < (below.baseline - column[-1].baseline) / step < 1.18:
                break
            seen.add(column[-1])
            column.append(below)
        if len(column) >= 4:
            yield column


def _bullets(texts: list[Text], page: Page) -> Iterator[Fault]:
    lists: dict[object, list[Text]] = defaultdict(list)
    for text in sorted(texts, key=lambda text: text.baseline):
        if _BULLET.match(text.text):
            lists[text.text[0], round(text.size, 1)].append(text)
    for items in lists.values():
        em = items[0].size
        near: dict[int, list[int]] = defaultdict(list)
        marks = [
            Bounds(item.box.left, item.baseline - 1, item.box.left + 0.1, item.baseline) for item in items
        ]
        for index, other in meeting([mark.grown(_MOST * em, 8 * em) for mark in marks], marks):
            near[index].append(other)
        for index, others in near.items():
            odd = odd_one([items[other].box.left for other in others], 0.8)
            is_off = odd and others[odd[0]] == index and abs(odd[1]) >= max(2, 0.15 * em)
            if odd and is_off and not any(_leads_up_to(text, items[index]) for text in texts):
                yield _fault(_with_its_text(items[index], texts), odd[1], len(others) - 1, "left", page)


def _leads_up_to(text: Text, dash: Text) -> bool:
    """A dash in the middle of a line is no bullet."""
    return (
        abs(text.baseline - dash.baseline) < dash.size / 2 and 0 < dash.box.left - text.box.right < dash.size
    )


def _with_its_text(bullet: Text, texts: list[Text]) -> Text:
    """A bullet that is a run of its own is named, and boxed, with the run after it."""
    after = [
        text
        for text in texts
        if abs(text.baseline - bullet.baseline) < bullet.size / 2 and text.box.left > bullet.box.right
    ]
    if len(bullet.text) > 1 or not after:
        return bullet
    text = min(after, key=lambda text: text.box.left)
    return Text(box=Bounds.around([bullet.box, text.box]), size=text.size, text=f"{bullet.text} {text.text}")


def _figures(column: list[Text], texts: list[Text], page: Page) -> Iterator[Fault]:
    """Figures with the same number of decimals are flush right."""
    em = column[0].size
    odd = odd_one([text.box.right for text in column], 0.2 * em)
    if not odd or abs(odd[1]) < max(3, _LEAST * em):
        return
    text, others = column[odd[0]], column[: odd[0]] + column[odd[0] + 1 :]
    endings = {re.sub(r"\d", "0", found[0]) for each in column if (found := _ENDING.search(each.text))}
    if len(endings) > 1 or all(share_an_edge(text, other) for other in others):
        return
    # Where its row has another figure in that place, it belongs to the column beside this one.
    edge = others[0].box.right
    if not any(
        max(abs(each.baseline - text.baseline), abs(each.box.right - edge)) < 0.2 * em for each in texts
    ):
        yield _fault(text, odd[1], len(others), "right", page)


def _labels(column: list[Text], page: Page) -> Iterator[Fault]:
    em = column[0].size
    odd = odd_one([text.box.left for text in column], _SIDE_BEARING * em)
    if not odd or not _LEAST <= odd[1] / em <= _MOST:
        return
    text, others = column[odd[0]], column[: odd[0]] + column[odd[0] + 1 :]
    # A heading, or the first line of a paragraph, may stand apart. Signs hang, and numbers are flush right.
    is_like = text is not column[0] and len({_kind(each) for each in column}) == 1 and _kind(text)
    # Code is set tightly, and may be indented by the width of one character.
    widths = [(each.box.width + 0.1 * em) / len(each.text) for each in column if len(each.text) > 3]
    is_tight = column[1].baseline - column[0].baseline < 1.4 * em
    is_code = len(widths) < 3 or (is_tight and abs(median(widths) - abs(odd[1])) < 0.12 * em)
    if is_like and not is_code and not all(share_an_edge(text, other) for other in others):
        yield _fault(text, odd[1], len(others), "left", page)


def _kind(text: Text) -> str:
    """How a line starts: with a capital, with so many digits, or with anything else."""
    number = re.match(r"\d*", text.text)
    return "A" if text.text[:1].isupper() else "0" * len(number[0] if number else "")


def _fault(text: Text, offset: float, others: int, side: str, page: Page) -> Fault:
    message = (
        f"{called(text)} is {length(abs(offset), page)} too far {'right' if offset > 0 else 'left'} "
        f"for the {side} edge that {others} others share"
    )
    return Fault(message, text.box, abs(offset), ("text", side, round(offset)))
