"""Rectangles, and finding those that meet without trying every pair."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SIDES = ("left", "top", "right", "bottom")
_PAIRS_AT_ONCE = 200_000

Point = tuple[float, float]


class Bounds(NamedTuple):
    """An upright rectangle in the units of its page, from the top left. Axis 0 is x, and axis 1 is y."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(0, self.right - self.left) * max(0, self.bottom - self.top)

    def length(self, axis: int) -> float:
        return self[axis + 2] - self[axis]

    def middle(self, axis: int) -> float:
        return (self[axis] + self[axis + 2]) / 2

    def grown(self, across: float, down: float | None = None) -> Bounds:
        down = across if down is None else down
        return Bounds(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def within(self, other: Bounds) -> Bounds:
        """What the two share. Its width or height is negative if they lie apart."""
        return Bounds(
            max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3])
        )

    def holds(self, other: Bounds) -> bool:
        return self[0] <= other[0] and self[1] <= other[1] and self[2] >= other[2] and self[3] >= other[3]

    def past(self, outer: Bounds) -> tuple[float, float, float, float]:
        """How far it reaches out of `outer` on each of the `SIDES`."""
        return outer[0] - self[0], outer[1] - self[1], self[2] - outer[2], self[3] - outer[3]

    @classmethod
    def around(cls, all_bounds: Iterable[Bounds]) -> Bounds:
        lefts, tops, rights, bottoms = zip(*all_bounds, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def of_points(cls, points: Iterable[Sequence[float]]) -> Bounds:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def of_box(cls, box: Sequence[float]) -> Bounds:
        x, y, width, height = box
        return cls(x, y, x + width, y + height)

    def corners(self) -> list[Point]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]


def penetration(first: Sequence[Point], second: Sequence[Point]) -> float:
    """How far two rectangles at any angle must move to part. Zero or less if they do not meet."""
    depth = math.inf
    for corners in (first, second):
        for (x0, y0), (x1, y1) in (corners[0:2], corners[1:3]):
            length = math.hypot(x1 - x0, y1 - y0) or 1
            one, other = (
                [(x * (x1 - x0) + y * (y1 - y0)) / length for x, y in each] for each in (first, second)
            )
            depth = min(depth, max(one) - min(other), max(other) - min(one))
    return depth


def meeting(first: Sequence[Bounds], second: Sequence[Bounds] | None = None) -> Iterator[tuple[int, int]]:
    """The indices of each two rectangles that overlap: one from each list, or both from the only one.

    Two rectangles share some height only if the top of one lies within the other, and sorting finds those.
    Their widths are then compared in bulk. So the work grows with the rectangles that stand side by side.
    """
    if not first or (second is not None and not second):
        return
    ones = _array(first)
    others = ones if second is None else _array(second)
    for index, other in _tops_within(ones, others, ties=True):
        if second is not None or (first[index].top, index) < (first[other].top, other):
            yield index, other
    if second is not None:
        yield from ((index, other) for other, index in _tops_within(others, ones, ties=False))


def _array(all_bounds: Sequence[Bounds]) -> NDArray[np.float64]:
    return np.fromiter(chain.from_iterable(all_bounds), float, 4 * len(all_bounds)).reshape(-1, 4)


def _tops_within(
    ones: NDArray[np.float64], others: NDArray[np.float64], *, ties: bool
) -> Iterator[tuple[int, int]]:
    order = np.argsort(others[:, 1], kind="stable")
    lefts, tops, rights, bottoms = others[order].T
    starts = np.searchsorted(tops, ones[:, 1], "left" if ties else "right")
    counts = np.maximum(np.searchsorted(tops, ones[:, 3]) - starts, 0)
    step = max(1, _PAIRS_AT_ONCE // max(1, int(counts.max())))
    for begin in range(0, len(ones), step):
        some = counts[begin : begin + step]
        one = np.repeat(np.arange(begin, begin + len(some)), some)
        other = starts[one] + np.arange(len(one)) - np.repeat(np.cumsum(some) - some, some)
        meets = (
            (lefts[other] < ones[one, 2]) & (rights[other] > ones[one, 0]) & (bottoms[other] > ones[one, 1])
        )
        yield from zip(one[meets].tolist(), order[other[meets]].tolist(), strict=True)
