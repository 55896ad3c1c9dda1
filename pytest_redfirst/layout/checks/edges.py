"""Whether a side of a box can be seen. Producers paint many boxes in the colour of what is behind them."""

from __future__ import annotations

import numpy as np

from ..geometry import SIDES, Bounds
from ..model import Page, Text

_REACH = 1.5
# In levels of a colour channel.
_OTHER_FILL = 3
_LINE = 24
"""The seam where two fills of one colour meet is fainter than this."""


def has_edge(box: Bounds, side: str, page: Page, text: Text | None = None) -> bool:
    """Whether the colour changes across that side: at its middle, or where a text crosses it."""
    index = SIDES.index(side)
    axis = index % 2
    if text:
        # Without a painter the text's own ink is in the way, so the look is wider than the text.
        part = text.shown.grown(0 if page.painter else 4 * text.size)
    else:
        # A round box touches its bounds only there.
        part = box.grown(-0.38 * box.width, -0.38 * box.height)
    sides = list(box.within(part).within(page.box))
    reach = _REACH if page.painter else 2
    sides[axis], sides[axis + 2] = box[index] - reach, box[index] + reach
    strip = Bounds(*sides)
    if not strip.area or not page.box.holds(strip):
        return False
    if page.painter and text:
        pixels = page.painter.without(text, strip, 2)
    else:
        pixels = page.pixels(strip, 2 if page.painter else 1)
    # Each row of `across` runs from one side of the edge to the other.
    across = pixels.swapaxes(0, axis)
    is_step = abs(across[:, 0] - across[:, -1]).max(axis=1) >= _OTHER_FILL
    is_line = np.ptp(across, axis=1).max(axis=1) >= _LINE
    return bool((is_step | is_line).mean() > 0.6)
