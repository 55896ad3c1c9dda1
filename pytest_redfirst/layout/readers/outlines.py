"""Tells a box from a rule and from any other path, for the readers that meet paths."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from ..geometry import Bounds

THICKEST_RULE = 3.5
_FULLNESS = 0.77
"""A box fills this much of its bounds. A circle, which fills 0.785, can hold a label too."""


def form_of(outline: Sequence[Sequence[float]], *, filled: bool) -> str:
    bounds = Bounds.of_points(outline)
    if min(bounds.width, bounds.height) <= THICKEST_RULE:
        return "rule"
    if not filled and math.dist(outline[0], outline[-1]) > 1:
        return "path"
    area = abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise([*outline, outline[0]]))) / 2
    return "box" if area >= _FULLNESS * bounds.area else "path"
