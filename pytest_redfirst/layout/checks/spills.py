"""Text that spills out of its box or its table cell, and still shows.

A web page says which box a text belongs in. Elsewhere it is the smallest box that holds most of the text,
or the line that the text goes on from.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..geometry import SIDES, Bounds, meeting
from ..model import NO_HOLDER, Page, Shape, Text
from .edges import has_edge
from .fault import Fault, called, family, length, shows
from .lines import next_lines, share_an_edge

# Lengths in ems.
_SLACK = 0.2
_CELL_PADDING = 1.5


def find(page: Page) -> Iterator[Fault]:
    texts = [text for text in page.texts if text.shown.area and not text.corners and text.opacity > 0.3]
    unplaced = [text for text in texts if text.holder is None]
    holders = _holders(unplaced, page)
    for text in texts:
        if text.holder is not None and text.holder != NO_HOLDER:
            holders[text] = page.shapes[text.holder]
    for text, holder in holders.items():
        if holder.box.holds(text.shown):
            continue
        amount, side = max(zip(text.shown.past(holder.box), SIDES, strict=True))
        if amount <= max(2, _SLACK * text.size):
            continue
        if text.holder is not None or (has_edge(holder.box, side, page, text) and shows(text, page)):
            where = holder.name or "its box"
            named = called(text, with_name=text.name != where)
            message = f"{named} spills {length(amount, page)} out of the {side} of {where}"
            yield Fault(message, text.shown, amount, ("spill", side, family(holder)))
    yield from _out_of_cells(unplaced, page)


def _holders(texts: list[Text], page: Page) -> dict[Text, Shape]:
    boxes = [shape for shape in page.shapes if shape.form == "box"]
    holders: dict[Text, Shape] = {}
    for index, other in meeting([text.shown for text in texts], [shape.box for shape in boxes]):
        text, shape = texts[index], boxes[other]
        if _belongs(text, shape) and (text not in holders or shape.box.area < holders[text].box.area):
            holders[text] = shape
    following = next_lines(texts, 1.7) if holders else {}
    items = sorted([*page.texts, *page.shapes], key=lambda item: item.order) if following else []
    painted = {item: index for index, item in enumerate(items)}
    for first, second in sorted(following.items(), key=lambda pair: pair[0].baseline):
        holder, third = holders.get(first), following.get(second)
        if holder and third and holders.get(second) is holder and share_an_edge(second, third):
            is_even = abs(first.baseline + third.baseline - 2 * second.baseline) < 0.1 * first.size
            own = holders.get(third)
            is_free = not own or (own is not holder and own.box.holds(holder.box))
            # The rows of a table are evenly spaced too, but other cells are painted between them.
            if (
                is_even
                and is_free
                and painted[second] - painted[first] == painted[third] - painted[second] == 1
            ):
                holders[third] = holder
    return holders


def _belongs(text: Text, shape: Shape) -> bool:
    box, shared = shape.box, text.shown.within(shape.box)
    if shape.opacity and shape.order > text.order:
        return False
    if box.holds(text.shown):
        return True
    if box.height < 1.1 * text.size or box.width < 1.5 * text.size or shared.height < 0.3 * text.shown.height:
        return False
    left, _, right, _ = text.shown.past(box)
    # A label that is too long starts at its box's padding, ends there, or is centred on it.
    is_anchored = -3 * text.size < min(left, right) <= 0 or abs(left - right) < 0.5 * text.size
    return (is_anchored and shared.width > 0.4 * text.shown.width) or shared.width > 0.8 * text.shown.width


def _out_of_cells(texts: list[Text], page: Page) -> Iterator[Fault]:
    """A cell that is drawn with rules: the text starts at one upright rule, and another runs through it."""
    rules = [
        shape.box
        for shape in page.shapes
        if shape.form == "rule" and max(shape.box.width, shape.box.height) > 6
    ]
    near: dict[Text, list[Bounds]] = defaultdict(list)
    areas = [text.shown.grown(_CELL_PADDING * text.size) for text in texts]
    for index, rule in meeting(areas, [rule.grown(0.1) for rule in rules]):
        near[texts[index]].append(rules[rule])
    for text, rules in near.items():
        box, slack = text.shown, 2 * _SLACK * text.size
        upright = [
            rule.middle(0)
            for rule in rules
            if rule.top < box.top + 0.5 and rule.bottom > box.bottom - 0.5 and rule.height > rule.width
        ]
        crossing = [x for x in upright if box.left + slack < x < box.right - slack]
        level = [rule.middle(1) for rule in rules if rule.width > rule.height]
        if not crossing or not level or any(box.top + slack < y < box.bottom - slack for y in level):
            continue
        # A note on a chart's grid has rules round it too, but it stands in no column of text.
        if not any(_is_in_column(text, other) for other in texts):
            continue
        if _is_two_cells(text, crossing[0], texts, page):
            continue
        if min(upright) < box.left:
            side, amount = "right", box.right - min(crossing)
        elif max(upright) > box.right:
            side, amount = "left", max(crossing) - box.left
        else:
            continue
        if (
            min(level) < box.top
            and max(level) > box.bottom
            and has_edge(box._replace(left=crossing[0]), "left", page, text)
        ):
            message = f"{called(text)} spills {length(amount, page)} out of the {side} of its cell"
            yield Fault(message, box, amount, ("cell", round(crossing[0])))


def _is_in_column(text: Text, other: Text) -> bool:
    return 0.7 < abs(other.baseline - text.baseline) / text.size < 5 and share_an_edge(text, other)


def _is_two_cells(text: Text, rule: float, texts: list[Text], page: Page) -> bool:
    """Tight cells are read as one run. The rule then meets no ink, and other rows start just after it."""
    at_rule = text.shown._replace(left=rule - 0.5, right=rule + 0.5)
    if page.painter and page.painter.ink(text, at_rule, 4).any():
        return False
    return any(0 < other.box.left - rule < text.size for other in texts)
