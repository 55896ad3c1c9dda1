"""One of several like things that is slightly off the edge, or the spacing, that the others share.

Things are alike if the source says so. On a PDF or figure they are boxes or pictures of one size, or
labelled boxes of one paint; `indents.py` finds the lines of text. Only a small offset counts: a large one is
taken to be meant. It takes at least two that agree exactly to show that a third is off.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from ..geometry import SIDES, Bounds, meeting
from ..model import Item, Page, Shape
from . import indents
from .edges import has_edge
from .fault import Fault, called, family, length
from .indents import odd_one

_EXACT = {"pt": 0.8, "px": 0.75}
"""Chromium prints boxes snapped to CSS pixels, which are 0.75 pt."""
_LEAST = {"pt": 2, "px": 1.9}
_MOST = {"pt": 20, "px": 24}
_LARGE = 30
"""A smaller shape with no text in it may be a mark of a chart, whose place is data."""
_DIRECTIONS = (("far left", "far right"), ("high", "low"))


def find(page: Page) -> Iterator[Fault]:
    faults: list[Fault] = []
    for axis, group in _like_boxes(page):
        for line in _lines(group, axis):
            faults += _off_the_edge(line, axis, page)
            faults += _off_the_spacing(line, 1 - axis, page)
    faults += indents.find(page)
    # A card that is off takes its shadow and all that it holds with it.
    echoes = set()
    for one, other in map(sorted, meeting([fault.box for fault in faults])):
        a, b = faults[one].box, faults[other].box
        if a.within(b).area > 0.7 * min(a.area, b.area):
            echoes.add(one if b.area > 1.3 * a.area else other)
    yield from (fault for index, fault in enumerate(faults) if index not in echoes)


def _like_boxes(page: Page) -> Iterator[tuple[int, list[Item]]]:
    """Each group that may stand in columns (axis 0) or in rows (axis 1)."""
    kin: dict[str, list[Item]] = defaultdict(list)
    for shape in page.shapes:
        if shape.kin:
            kin[shape.kin].append(shape)
    yield from ((axis, group) for group in kin.values() for axis in (0, 1))
    if page.medium == "web":
        return
    boxes: list[Item] = [*(shape for shape in page.shapes if shape.form == "box"), *page.pictures]
    pairs = meeting([item.box for item in boxes], [text.box for text in page.texts])
    labelled = {boxes[one] for one, text in pairs if boxes[one].box.grown(1).holds(page.texts[text].box)}
    by_kind: dict[object, list[Item]] = defaultdict(list)
    by_paint: dict[object, list[Item]] = defaultdict(list)
    for item in boxes:
        if item in labelled or min(item.box.width, item.box.height) >= _LARGE:
            by_kind[type(item), item.opacity > 0].append(item)
        if item in labelled:
            by_paint[type(item), item.opacity, item.colour].append(item)
    for items in by_kind.values():
        for same_width in _clusters(items, 0):
            for same_size in map(_without_doubles, _clusters(same_width, 1)):
                yield from ((0, same_size), (1, same_size))
    # Buttons in a row differ in width, and cards in a column in height.
    for items in by_paint.values():
        yield from ((axis, _without_doubles(each)) for axis in (0, 1) for each in _clusters(items, axis))


def _clusters(items: list[Item], axis: int) -> list[list[Item]]:
    """Those of one length along the axis, where they are three or more."""
    clusters: list[list[Item]] = []
    for item in sorted(items, key=lambda item: item.box.length(axis)):
        if not clusters or item.box.length(axis) - clusters[-1][0].box.length(axis) > 1.1:
            clusters.append([])
        clusters[-1].append(item)
    return [cluster for cluster in clusters if len(cluster) >= 3]


def _without_doubles(items: list[Item]) -> list[Item]:
    """A box and its border or shadow are one thing, for which the last painted stands."""
    items = sorted(items, key=lambda item: item.order)
    cores = [item.box.grown(-0.25 * min(item.box.width, item.box.height)) for item in items]
    doubles = {min(pair) for pair in meeting(cores)}
    return [item for index, item in enumerate(items) if index not in doubles]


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


def _off_the_edge(line: list[Item], axis: int, page: Page) -> Iterator[Fault]:
    exact = _EXACT[page.unit]
    start = 2 if axis == 0 and page.right_to_left else axis
    if not (odd := odd_one([item.box[start] for item in line], exact)):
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
    if _are_neighbours(line, 1 - axis) and _stand_free([item, *others[:2]], page):
        message = (
            f"{_described(item, page)} is {length(abs(offset), page)} too {_DIRECTIONS[axis][offset > 0]} "
            f"for the {SIDES[start]} edge that {len(others)} others share"
        )
        yield Fault(message, item.box, abs(offset), ("edge", axis, family(item), round(offset)))


def _stand_free(items: list[Item], page: Page) -> bool:
    """Word paints a box behind each line of a shaded cell. Such a box has no outline that anyone sees."""
    shapes = [item for item in items if isinstance(item, Shape) and not item.kin]
    return all(has_edge(shape.box, side, page) for shape in shapes for side in SIDES)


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
    # Things that touch are parts of one thing.
    if (
        (len(odd) != 1 and not has_moved)
        or (page.medium == "pdf" and usual < exact)
        or gaps[odd[0]] < exact < usual
    ):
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
        and _stand_free([before, item], page)
        and not any(Bounds(*sides).grown(48 if axis else 1, 1).holds(text.box) for text in page.texts)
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
