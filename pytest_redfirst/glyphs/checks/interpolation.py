"""Interpolation: does each glyph of a variable font keep its shape between its masters?

If the points of two masters do not correspond, the outline twists on its way from one to the other. It then
loses area, or shrinks, and gains it back. A sound glyph has no such dip.
"""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from ..charsets import EVERYTHING, Chars
from ..findings import Deviation, Rule
from ..geometry.outlines import Contour, Placed, draw, enclosing
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..verdict import Options, check, tolerating

_STEPS = 4
"""On either side of an axis's default."""
_MOST_CROSSED = 3
"""With up to so many axes, each is also followed along the ends of the others."""


def _rule(name: str, limit: float) -> Rule:
    return Rule(f"{name} lost between masters", "%", over=(limit, "lost"), cause="interpolation")


_RULES = _rule("ink", 0.2), _rule("width", 0.2), _rule("height", 0.2), _rule("area of a contour", 0.4)


def assert_interpolates(
    font: Source, text: Chars = EVERYTHING, *, tolerance: float | None = None, **options: Unpack[Options]
) -> None:
    """Fail if a glyph twists or collapses somewhere along an axis. `location=` sets the other axes."""
    __tracebackhide__ = True
    options["location"] = options.get("location") or {}
    fault, needs = "glyphs collapse between masters", "a variable font"
    check(font, text, options, tolerating(tolerance, examine), fault=fault, needs=needs)


def examine(instance: Instance, chars: str) -> Iterator[Deviation]:
    for path in _paths(instance):
        # A glyph may be swapped for another along the way, so each of them is followed all along.
        ends = [path[0], instance, path[-1]]
        owners = {placed.glyph_id: char for end in ends for char in chars for placed in end.shape(char)}
        drawings = [draw(step.font, [[Placed(glyph, 0, 0, 0, 0)] for glyph in owners]) for step in path]
        for char, steps in zip(owners.values(), zip(*drawings, strict=True), strict=True):
            sizes = np.array([_sizes(shape, min(map(len, steps)) == max(map(len, steps))) for shape in steps])
            sizes[:, 3:] *= sizes[:, 3:].max(axis=0, initial=0) > 0.002 * instance.em**2
            around = np.minimum(np.maximum.accumulate(sizes), np.maximum.accumulate(sizes[::-1])[::-1])
            dips = (around - sizes) / around.clip(1e-9)
            for index, rule in enumerate(_RULES[: sizes.shape[1]]):
                part = dips[:, index : index + 1 if index < 3 else None].max(axis=1)
                detail = "collapses between its masters, whose contours and start points should correspond"
                yield Deviation(rule, part.max(), char, detail, instance=path[part.argmax()])


def _paths(instance: Instance) -> Iterator[list[Instance]]:
    axes = [axis for axis in instance.font.face.axis_infos if axis.min_value < axis.max_value]
    for axis in axes:
        ends = axis.min_value, axis.default_value, axis.max_value
        values = sorted(
            {round(v, 3) for pair in (ends[:2], ends[1:]) for v in np.linspace(*pair, _STEPS + 1).tolist()}
        )
        others = [other for other in axes if other is not axis and len(axes) <= _MOST_CROSSED]
        starts = [
            {other.tag: end}
            for other in others
            for end in {other.min_value, other.max_value} - {instance.axes[other.tag]}
        ]
        for start in [{}, *starts]:
            yield [instance.at(instance.axes | start | {axis.tag: value}) for value in values]


def _sizes(shape: list[Contour], by_contour: bool) -> list[float]:
    box, areas = enclosing([contour.bounds for contour in shape]), [contour.area for contour in shape]
    return [abs(sum(areas)), box.width, box.height, *(map(abs, areas) if by_contour else ())]
