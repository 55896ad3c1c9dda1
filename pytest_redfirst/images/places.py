"""Marked cells of a grid, gathered into the boxes that findings give."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .selection import Rect


def clusters(marked: NDArray[np.bool_], gap: int = 0) -> list[Rect]:
    """A box around each group of marks. Marks in a row may lie `gap` cells apart and still be one group."""
    rows, columns = np.divmod(np.flatnonzero(marked), marked.shape[1])
    if not rows.size:
        return []
    starts = np.flatnonzero((np.diff(rows, prepend=-1) > 0) | (np.diff(columns, prepend=0) > gap + 1))
    ends = np.append(starts[1:], rows.size) - 1
    runs = np.stack([columns[starts], rows[starts], columns[ends] + 1, rows[starts] + 1], axis=1).tolist()
    parents = list(range(len(runs)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    first = 0
    for run, (left, top, right, _) in enumerate(runs):
        while (runs[first][3], runs[first][2] + gap) < (top, left):
            first += 1
        above = first
        while runs[above][3] == top and runs[above][0] <= right + gap:
            parents[root(above)] = root(run)
            above += 1
    groups: dict[int, list[list[int]]] = {}
    for run, box in enumerate(runs):
        groups.setdefault(root(run), []).append(box)
    sides = (zip(*group, strict=True) for group in groups.values())
    return [Rect(min(lefts), min(tops), max(rights), max(bottoms)) for lefts, tops, rights, bottoms in sides]
