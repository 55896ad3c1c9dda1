"""How far two shapes are from each other, and how much ink they share."""

from collections.abc import Sequence

import numpy as np

from .outlines import Contour, Floats, enclosing
from .scanlines import scan

_LINES = 128
_CELLS = 48


def edges(shape: Sequence[Contour]) -> Floats:
    """Four rows: x and y of each edge's start, then of its end."""
    return np.hstack([np.vstack([contour.points[:, :-1], contour.points[:, 1:]]) for contour in shape])


def distances(points: Floats, lines: Floats) -> Floats:
    """From each point to the nearest of some edges."""
    offset = points[:, :, None] - lines[:2, None, :]
    along = (lines[2:] - lines[:2])[:, None, :]
    share = ((offset * along).sum(axis=0) / np.maximum((along**2).sum(axis=0), 1e-18)).clip(0, 1)
    found: Floats = np.sqrt(((offset - share * along) ** 2).sum(axis=0).min(axis=1))
    return found


def gap(first: Sequence[Contour], second: Sequence[Contour]) -> float:
    """The least distance between two outlines that do not cross."""
    one, other = edges(first), edges(second)
    return float(min(distances(one[:2], other).min(), distances(other[:2], one).min()))


def shared_area(first: Sequence[Contour], second: Sequence[Contour]) -> float:
    one, other = (enclosing([contour.bounds for contour in shape]) for shape in (first, second))
    left, right = max(one.left, other.left), min(one.right, other.right)
    bottom, top = max(one.bottom, other.bottom), min(one.top, other.top)
    if left >= right or bottom >= top:
        return 0
    runs = scan([first, second], [(bottom, top)] * 2, _CELLS)
    inks = runs.coverage(np.full(2, left), np.full(2, right), _CELLS)
    return float((inks.sum(axis=0) - 1).clip(0).mean()) * (right - left) * (top - bottom)


def difference(new: Sequence[Contour], new_em: int, old: Sequence[Contour], old_em: int) -> float:
    """The furthest that either's ink border lies from the other's outline, as a share of the em."""
    if not new or not old:
        box = enclosing([contour.bounds for contour in (*new, *old)])
        return max(box.right, box.top, box.height) / new_em
    new_edges, old_edges = edges(new) / new_em, edges(old) / old_em
    if np.array_equal(new_edges, old_edges):
        return 0.0
    (new_border, new_area), (old_border, old_area) = _border(new), _border(old)
    # A counter that filled in keeps its outline; only the area tells.
    filled = abs(new_area / new_em**2 - old_area / old_em**2) * new_em / sum(c.length for c in new)
    return max(
        float(distances(new_border / new_em, old_edges).max(initial=0)),
        float(distances(old_border / old_em, new_edges).max(initial=0)),
        filled if filled > 0.004 else 0,
    )


def _border(shape: Sequence[Contour]) -> tuple[Floats, float]:
    """Points on the border of the ink, and its area."""
    box = enclosing([contour.bounds for contour in shape])
    points, area = [], 0.0
    for upright, (low, high) in enumerate([(box.bottom, box.top), (box.left, box.right)]):
        runs = scan([shape], [(low, high)], _LINES, upright=bool(upright))
        step = (high - low) / _LINES
        found = np.stack([runs.ends.ravel(), np.tile(low + (runs.line + 0.5) * step, 2)])
        points.append(found[::-1] if upright else found)
        area += float(np.diff(runs.ends, axis=0).sum()) * step / 2
    return np.hstack(points), area
