"""One of several like things that is slightly off the edge, or the spacing, that the others share.

Things are alike if the source says so. On a PDF or figure they are boxes of one size and paint, pictures of
one size, items with one bullet, and the figures of a column. Only a small offset counts: a large one is taken
to be meant. It takes at least two that agree exactly to show that a third is off.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from ..geometry import SIDES, Bounds, meeting
from ..model import Item, Page, Text
from .fault import Fault, called, family, length
from .lines import next_lines, share_an_edge

_EXACT = {"pt": 0.8, "px": 0.75}
"""Chromium prints boxes snapped to CSS pixels, which are 0.75 pt."""
_LEAST = {"pt": 2, "px": 1.9}
_MOST = {"pt": 20, "px": 24}
_LARGE = 30
"""A smaller shape with no text in it may be a mark of a chart, whose place is data."""
_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·–✓✔➢➤►▶\ue000-\uf8ff\x7f](?= |$)|[•●▪]")
_FIGURE = re.compile(r"[-−+(]?[$€£¥]? ?[-−]?\d[\d,.' ]*([.,]\d\d)\)? ?[$€£¥%]?")
_DIRECTIONS = (("left", "right"), ("high", "low"))


def find(page: Page) -> Iterator[Fault]:
    faults: list[Fault] = []
    for group in _like_boxes(page):
        for axis in (0, 1):
            for line in _lines(group, axis):
                faults += _off_the_edge(line, axis, page)
                faults += _off_the_spacing(line, 1 - axis, page)
    texts = [text for text in page.texts if text.shown.area and not text.corners]
    faults += [*_bullets(texts, page), *_figures(texts, page)]
    # A card that is off takes its shadow and all that it holds with it.
    echoes = set()
    for one, other in map(sorted, meeting([fault.box for fault in faults])):
        a, b = faults[one].box, faults[other].box
        if a.within(b).area > 0.7 * min(a.area, b.area):
            echoes.add(one if b.area > 1.3 * a.area else other)
    yield from (fault for index, fault in enumerate(faults) if index not in echoes)


def _like_boxes(page: Page) -> list[list[Item]]:
    groups: dict[object, list[Item]] = defaultdict(list)
    loose: list[Item] = []
    for shape in page.shapes:
        if shape.kin:
            groups[shape.kin].append(shape)
        elif shape.form == "box" and page.medium != "web":
            loose.append(shape)
    loose += page.pictures if page.medium != "web" else ()
    pairs = meeting([item.box for item in loose], [text.box for text in page.texts])
    labelled = {index for index, text in pairs if loose[index].box.grown(1).holds(page.texts[text].box)}
    sizes: dict[object, list[Item]] = defaultdict(list)
    for index, item in enumerate(loose):
        if index in labelled or min(item.box.width, item.box.height) >= _LARGE:
            sizes[type(item), item.opacity > 0].append(item)
    for items in sizes.values():
        for same_width in _clusters(items, 0):
            for same_size in _clusters(same_width, 1):
                # A box and its border or shadow are one thing.
                doubles = {
                    max(pair)
                    for pair in meeting(
                        [item.box.grown(-0.25 * min(item.box.width, item.box.height)) for item in same_size]
                    )
                }
                groups[len(groups)] = [item for index, item in enumerate(same_size) if index not in doubles]
    return [group for group in groups.values() if len(group) >= 3]


def _clusters(items: list[Item], axis: int) -> list[list[Item]]:
    """Those of one length along the axis."""
    clusters: list[list[Item]] = []
    for item in sorted(items, key=lambda item: (round(item.box.length(axis), 1), item.order)):
        if not clusters or item.box.length(axis) - clusters[-1][0].box.length(axis) > 1.1:
            clusters.append([])
        clusters[-1].append(item)
    return [sorted(cluster, key=lambda item: item.order) for cluster in clusters if len(cluster) >= 3]


def _lines(group: Sequence[Item], axis: int) -> Iterator[list[Item]]:
    """The columns (axis 0) or rows (axis 1) of a group, each in order."""
    lines: list[list[Item]] = []
    for item in sorted(group, key=lambda item: item.box[axis]):
        first = lines[-1][0].box if lines else None
        if not first or first.within(item.box).length(axis) < 0.5 * min(
            first.length(axis), item.box.length(axis)
        ):
            lines.append([])
        lines[-1].append(item)
    for line in lines:
        line.sort(key=lambda item: item.box[1 - axis])
        if len(line) >= 3 and all(a.box.middle(1 - axis) < b.box[1 - axis] for a, b in pairwise(line)):
            yield line


def _odd_one(values: Sequence[float], exact: float) -> tuple[int, float] | None:
    """The index and offset of the only value that differs from the rest."""
    usual = median(values)
    odd = [(index, value - usual) for index, value in enumerate(values) if abs(value - usual) > exact]
    return odd[0] if len(odd) == 1 and len(values) >= 3 else None


def _off_the_edge(line: list[Item], axis: int, page: Page) -> Iterator[Fault]:
    exact = _EXACT[page.unit]
    start = 2 if axis == 0 and page.right_to_left else axis
    if not (odd := _odd_one([item.box[start] for item in line], exact)):
        return
    index, offset = odd
    item, others = line[index], line[:index] + line[index + 1 :]
    size = item.box.length(axis)
    if not _LEAST[page.unit] <= abs(offset) <= min(_MOST[page.unit], 0.4 * size):
        return
    if all(abs(other.box.middle(axis) - item.box.middle(axis)) <= exact for other in others):
        return
    # In a row, things of other heights may stand on their bottoms or baselines.
    if axis == 1 and any(abs(other.box.height - size) > exact for other in others):
        return
    if _are_neighbours(line, 1 - axis):
        message = (
            f"{_described(item, page)} is {length(abs(offset), page)} too far {_DIRECTIONS[0][offset > 0]}"
        )
        if axis:
            message = (
                f"{_described(item, page)} is {length(abs(offset), page)} too {_DIRECTIONS[1][offset > 0]}"
            )
        message += f" for the {SIDES[start]} edge that {len(others)} others share"
        yield Fault(message, item.box, abs(offset), ("edge", axis, family(item), round(offset)))


def _are_neighbours(line: list[Item], axis: int) -> bool:
    """Things far apart are not seen as a row."""
    return all(b.box[axis] - a.box[axis + 2] < 3 * max(a.box.width, a.box.height) for a, b in pairwise(line))


def _off_the_spacing(line: list[Item], axis: int, page: Page) -> Iterator[Fault]:
    exact = 2 * _EXACT[page.unit]
    gaps = [b.box[axis] - a.box[axis + 2] for a, b in pairwise(line)]
    pitches = [b.box.middle(axis) - a.box.middle(axis) for a, b in pairwise(line)]
    if len(gaps) < 3 or max(pitches) - min(pitches) <= exact or max(gaps) - min(gaps) <= exact:
        return
    # Paragraphs and list items that have no box of their own are spaced by what they hold.
    heights = [item.box.height for item in line]
    if axis == 1 and max(heights) - min(heights) > exact and getattr(line[0], "form", "") == "space":
        return
    usual = median(gaps)
    odd = [index for index, gap in enumerate(gaps) if abs(gap - usual) > exact]
    # One that moved alone widens the gap on one side of it as much as it narrows the other.
    has_moved = (
        len(odd) == 2 and odd[1] == odd[0] + 1 and abs(gaps[odd[0]] + gaps[odd[1]] - 2 * usual) <= exact
    )
    if len(odd) != 1 and not has_moved:
        return
    before, item = line[odd[0]], line[odd[0] + 1]
    offset = abs(gaps[odd[0]] - usual)
    is_slight = 1.5 * _LEAST[page.unit] <= offset <= min(_MOST[page.unit], 0.4 * item.box.length(axis))
    between = Bounds.around([before.box, item.box])
    sides = list(between)
    sides[axis], sides[axis + 2] = before.box[axis + 2], item.box[axis]
    if (
        is_slight
        and _are_neighbours(line, axis)
        and not any(Bounds(*sides).grown(1).holds(text.box) for text in page.texts)
    ):
        message = (
            f"the gap {('left of', 'above')[axis]} {_described(item, page)} is {length(gaps[odd[0]], page)}, "
            f"and the others are {length(usual, page)}"
        )
        yield Fault(
            message, item.box if has_moved else between, offset, ("gap", axis, family(item), round(offset))
        )


def _described(item: Item, page: Page) -> str:
    label = next((text for text in page.texts if text.text and item.box.grown(1).holds(text.box)), None)
    return called(item) + (f" with {called(label, with_name=False)}" if label else "")


def _bullets(texts: list[Text], page: Page) -> Iterator[Fault]:
    lists: dict[object, list[Text]] = defaultdict(list)
    for text in sorted(texts, key=lambda text: text.baseline):
        if _BULLET.match(text.text):
            lists[text.text[0], round(text.size, 1)].append(text)
    for items in lists.values():
        em = items[0].size
        near: dict[int, list[int]] = defaultdict(list)
        marks = [Bounds(item.box.left, item.baseline - 1, item.box.left + 1, item.baseline) for item in items]
        for index, other in meeting([mark.grown(0.85 * em, 8 * em) for mark in marks], marks):
            near[index].append(other)
        for index, others in near.items():
            others.sort()
            odd = _odd_one([items[other].box.left for other in others], _EXACT[page.unit])
            if odd and others[odd[0]] == index and abs(odd[1]) >= max(_LEAST[page.unit], 0.15 * em):
                yield _text_fault(_with_its_text(items[index], texts), odd[1], len(others) - 1, "left", page)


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


def _figures(texts: list[Text], page: Page) -> Iterator[Fault]:
    """Amounts with two decimals, one below the other, that are flush right."""
    figures = [text for text in texts if _FIGURE.fullmatch(text.text)]
    widened = {
        Text(box=text.box.grown(0.5 * text.size, 0), size=text.size, baseline=text.baseline): text
        for text in figures
    }
    following = {widened[a]: widened[b] for a, b in next_lines(list(widened), 3.5).items()}
    for first in sorted(following.keys() - following.values(), key=lambda text: text.order):
        column = [first]
        while column[-1] in following:
            column.append(following[column[-1]])
        exact = 0.2 * first.size
        pitches = [b.baseline - a.baseline for a, b in pairwise(column)]
        odd = _odd_one([text.box.right for text in column], exact)
        if not odd or len(column) < 4 or max(pitches) > 1.5 * min(pitches) or abs(odd[1]) < 0.35 * first.size:
            continue
        text, others = column[odd[0]], column[: odd[0]] + column[odd[0] + 1 :]
        is_like = all(each.text[-1].isdigit() == text.text[-1].isdigit() for each in others)
        # Where its row has another figure in that place, it belongs to the column beside this one.
        is_beside = any(
            abs(each.baseline - text.baseline) < exact and abs(each.box.right - others[0].box.right) < exact
            for each in texts
        )
        if is_like and not is_beside and not all(share_an_edge(text, other) for other in others):
            yield _text_fault(text, odd[1], len(others), "right", page)


def _text_fault(text: Text, offset: float, others: int, side: str, page: Page) -> Fault:
    message = (
        f"{called(text)} is {length(abs(offset), page)} too far {_DIRECTIONS[0][offset > 0]} "
        f"for the {side} edge that {others} others share"
    )
    return Fault(message, text.box, abs(offset), ("text", side, round(offset)))
