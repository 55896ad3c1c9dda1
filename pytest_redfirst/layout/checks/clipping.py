"""Text that a clip or the edge of the page cuts off, and a web page that scrolls sideways."""

from __future__ import annotations

from collections.abc import Iterator

from ..geometry import SIDES, Bounds, meeting
from ..model import Item, Page, Text
from .fault import Fault, called, family, length, shows
from .lines import next_lines, share_an_edge

_SLACK = 0.1
"""In ems. A box of ink is no more exact than this, and so little is not missed."""
_NEAR = 3
"""In ems: text this close to the page has slipped off it."""
_LEAST = 1.5


def find(page: Page) -> Iterator[Fault]:
    gone, cut = set(), []
    for text in page.texts:
        if not text.clip or text.clip.holds(text.box):
            continue
        if not text.shown.area:
            gone.add(text)
        elif max(text.box.past(text.clip)) > max(_SLACK * text.size, _LEAST) and shows(text, page):
            cut.append(text)
    # Some producers strike a line twice, each time through a clip that shows a part of it.
    halves = set()
    for pair in meeting([text.box for text in cut]):
        one, other = (cut[index] for index in pair)
        is_same_place = one.box.within(other.box).area > 0.6 * min(one.box.area, other.box.area)
        if is_same_place and one.clip != other.clip and one.baseline == other.baseline:
            halves |= {one, other}
    yield from (_cut(text, text, page) for text in cut if text not in halves)
    # Text that is wholly out of sight may be so on purpose. It is lost if it goes on from a line that shows,
    # or has only just slipped off the page.
    for text, following in next_lines(page.texts, 3.5).items() if gone else ():
        in_same_clip = following.clip and following.clip.grown(1).holds(text.shown)
        if (
            following in gone
            and text not in gone
            and in_same_clip
            and share_an_edge(text, following)
            and shows(text, page)
        ):
            yield _cut(following, text, page)
    for text in sorted(gone, key=lambda text: text.order):
        is_near = page.medium == "figure" or text.box.grown(_NEAR * text.size).within(page.box).area
        if text.clip == page.box and is_near and page.medium != "web":
            yield _cut(text, text, page)
    if page.viewport:
        yield _sideways(page, page.viewport)


def _cut(text: Text, last_shown: Text, page: Page) -> Fault:
    assert text.clip
    amount, side = max(zip(text.box.past(text.clip), SIDES, strict=True))
    index = SIDES.index(side)
    at_edge = abs(text.clip[index] - page.box[index]) < 0.5
    where = text.clip_name or (
        ("the figure" if page.medium == "figure" else "the page") if at_edge else "its box"
    )
    named = called(last_shown, with_name=text.name != where)
    if text is last_shown:
        message = f"{named} is cut off by {length(amount, page)} on the {side} of {where}"
    else:
        message = f"the text after {named} is cut off at the {side} of {where}"
    box = Bounds.around([text.box, last_shown.box])
    return Fault(
        message, box, amount, ("cut", side, family(text) if text.name else (family(text), text.clip))
    )


def _sideways(page: Page, viewport: Bounds) -> Fault:
    index = 0 if page.right_to_left else 2
    boxes: list[tuple[Item, Bounds]] = [(item, item.box) for item in (*page.shapes, *page.pictures)]
    boxes += [(text, text.shown) for text in page.texts if text.shown.area]
    amount = page.box.width - viewport.width
    message, box = f"the page scrolls sideways by {length(amount, page)}", page.box
    if outside := [(item, box) for item, box in boxes if box.past(viewport)[index] > 1]:
        item, _ = max(outside, key=lambda each: (round(each[1].past(viewport)[index]), -each[0].order))
        message += f": {called(item)} reaches past its {SIDES[index]} edge"
        box = Bounds.around(box for _, box in outside)
    return Fault(message, box, amount, ("sideways",))
