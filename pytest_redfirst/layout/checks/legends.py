"""A chart's legend that covers its data.

A legend is a small box whose labels each have a sample on their left. The data are the shapes outside it, or
under it, that have the colour of a sample, so grid lines and backgrounds do not count.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..geometry import Bounds, meeting
from ..model import Page, Shape, Text
from .fault import Fault, quoted

_LARGEST = 0.3
"""A legend's share of the page."""
_MOST_TRIED = 200


def find(page: Page) -> Iterator[Fault]:
    texts = [text for text in page.texts if text.holder is None and not text.corners]
    drawn = [shape for shape in page.shapes if shape.form != "space"]
    boxes = [shape.box.grown(0.1) for shape in drawn]
    samples: dict[Text, list[Shape]] = defaultdict(list)
    for one, other in meeting([text.box.grown(2.5 * text.size, 0) for text in texts], boxes):
        if _is_sample(drawn[other], texts[one]):
            samples[texts[one]].append(drawn[other])
    frames = [shape for shape in page.shapes if shape.form in ("box", "space") and samples]
    frames = [frame for frame in frames if frame.box.area < _LARGEST * page.box.area]
    labels: dict[Shape, list[Text]] = defaultdict(list)
    for one, other in meeting([frame.box for frame in frames], [text.box for text in texts]):
        frame, text = frames[one], texts[other]
        if text.order > frame.order and frame.box.holds(text.box):
            labels[frame].append(text)
    frames = [frame for frame in labels if _fits(frame, labels[frame])]
    near: dict[Shape, list[Shape]] = defaultdict(list)
    for one, other in meeting([frame.box for frame in frames], boxes):
        near[frames[one]].append(drawn[other])
    for frame, shapes in near.items():
        own = range(frame.order, max(label.order for label in labels[frame]))
        colours = {each.colour for label in labels[frame] for each in samples[label] if each.order in own}
        colours -= {frame.colour, 0xFFFFFF}
        data = [shape for shape in shapes if shape.order not in own and shape.colour in colours]
        if any(_enters(shape, frame.box.grown(-2), page) for shape in data[:_MOST_TRIED]):
            message = f"the legend with {quoted(labels[frame][0].text)} covers data"
            yield Fault(message, frame.box, frame.box.height, ("legend", frame.box))


def _fits(frame: Shape, labels: list[Text]) -> bool:
    """Whether the frame is drawn closely round the labels, with room for samples on their left."""
    left, *others = (
        -each / labels[0].size for each in Bounds.around(label.box for label in labels).past(frame.box)
    )
    return left < 6 and max(others) < 2.5


def _is_sample(shape: Shape, label: Text) -> bool:
    gap = label.box.left - shape.box.right
    is_level = abs(shape.box.middle(1) - label.box.middle(1)) < 0.6 * label.size
    return (
        is_level
        and 0 < gap < 2.5 * label.size
        and shape.box.height < 2 * label.size
        and shape.box.width < 5 * label.size
    )


def _enters(shape: Shape, area: Bounds, page: Page) -> bool:
    shared = shape.box.within(area)
    is_grey = len(set(shape.colour.to_bytes(3))) == 1
    # The axes and the grid are grey rules, and a box that holds the whole legend is its background.
    if min(shared.width, shared.height) < 0 or (shape.form == "rule" and is_grey):
        return False
    if shape.form == "box" and (shape.box.holds(area) or not shape.opacity):
        return False
    if page.painter:
        return bool(page.painter.ink(shape, area, 2).sum() > 8)
    return shape.form != "path" or any(area.holds(Bounds(x, y, x, y)) for x, y in shape.points)
