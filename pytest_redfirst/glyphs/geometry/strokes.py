"""The strokes of a glyph, found without knowing which letter it is.

Each run of ink is followed to the scanline above and the one below. Where its two edges are parallel it is a
slice of a stroke, and its thickness is taken square to them. If the edges keep their direction the stroke is
straight: a stem or a diagonal. If they turn together it is a bowl. Serifs, joins and ball terminals are
neither, and so never count.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .outlines import Bounds, Contour, Floats, Ints
from .scanlines import Runs, scan

ROWS = 44
_COLUMNS = 12
_STRAIGHT = 3.0
"""The degrees that a straight edge may turn over five rows."""


class Stroke(NamedTuple):
    """A straight stroke: a stem or a diagonal."""

    length: float
    """How high it reaches, as a share of the glyph."""
    thickness: float
    angle: float
    """Degrees to the right of upright."""


@dataclass(frozen=True, slots=True)
class StrokeAnalysis:
    """What the scanlines found in one shape."""

    straights: list[Stroke]
    """Longest first."""
    bowl: float
    """The thickness of the thickest; 0 if there is none."""
    main_stroke: float
    """The thickness that most of the ink has, in whatever kind of stroke; 0 if there is no stroke."""
    mean_stroke: float
    """Over thick and thin strokes alike."""
    area: float
    centroid: tuple[float, float]
    silhouette: Floats
    """The left and right edge of the ink at each of `ROWS` heights."""
    side_by_side: int
    """How many strokes stand side by side in the lower half: 3 in ш and in a cursive т."""
    runs: Floats
    """Three rows: for each stretch of ink, which of the `ROWS` it is in, its start and its end."""


def analyse(shapes: Sequence[Sequence[Contour]], boxes: Sequence[Bounds]) -> list[StrokeAnalysis]:
    runs = scan(shapes, [(box.bottom, box.top) for box in boxes], ROWS)
    shape = runs.line // ROWS
    step = np.array([box.height / ROWS for box in boxes])[shape]
    radians = np.arctan(runs.slopes)
    angles = np.degrees(radians)
    width = runs.ends[1] - runs.ends[0]
    thickness = width * np.cos((radians[0] + radians[1]) / 2)
    angle = (angles[0] + angles[1]) / 2

    up, down = _neighbours(runs, step)
    two_up, two_down = up[up], down[down]
    sliced = (two_up != up) & (two_down != down) & (np.abs(angles[0] - angles[1]) < 10)
    left_turn, right_turn = angles[:, two_up] - angles[:, two_down]
    turn = np.maximum(np.abs(left_turn), np.abs(right_turn))
    straight = sliced & (turn < _STRAIGHT) & (np.abs(angle) < 58)
    curved = sliced & (turn >= _STRAIGHT) & (left_turn * right_turn > -1) & (np.abs(angle) < 35)
    # A join, or a crossbar that ends in a curve, also has turning edges; but it is short and swells quickly.
    foot = _feet(down)
    length = np.bincount(foot)[foot] * step
    curved &= length > 0.7 * thickness
    curved &= np.abs(thickness[two_up] - thickness[two_down]) < 0.16 * thickness

    bowls = np.zeros(len(shapes))
    np.maximum.at(bowls, shape[curved], thickness[curved])
    # A slice counts less as its edges part or lean over. With a threshold, a slight change would make a jump.
    trust = np.exp(-(((angles[0] - angles[1]) / 18) ** 2) - (angle / 52) ** 6)
    plain = (trust > 0.02) & (thickness > 0)
    # The bowls of a black typeface turn too quickly to be followed, so their slices are told another way.
    doubtful = np.flatnonzero(plain & ~(sliced & (length > 2 * thickness)))
    for reach in (0.36, 0.3, 0.24, 0.18):
        plain[doubtful] = _runs_on(runs, doubtful, reach, step[doubtful], angle[doubtful])
        doubtful = doubtful[plain[doubtful]]
    main, mean = _usual(thickness[plain], trust[plain], shape[plain], len(shapes))
    x = (runs.ends[0] + runs.ends[1]) / 2
    y = np.array([box.bottom for box in boxes])[shape] + (runs.line % ROWS + 0.5) * step
    areas, *moments = (np.bincount(shape, width * step * arm, len(shapes)) for arm in (1, x, y))
    centroids = map(tuple, (np.array(moments) / np.maximum(areas, 1e-9)).T.tolist())
    straights: list[list[Stroke]] = [[] for _ in shapes]
    for owner, *stroke in _joined(straight, down, shape, [thickness, angle]):
        straights[int(owner)].append(Stroke(*stroke))
    side_by_side = np.sort(np.bincount(runs.line, minlength=len(shapes) * ROWS).reshape(-1, ROWS)[:, 10:22])[
        :, 4
    ]
    table, firsts = np.vstack([runs.line % ROWS, runs.ends]), np.searchsorted(shape, range(len(shapes) + 1))
    parts = (
        straights,
        bowls.tolist(),
        main.tolist(),
        mean.tolist(),
        areas.tolist(),
        centroids,
        runs.silhouettes(),
        side_by_side.tolist(),
        [table[:, start:stop] for start, stop in pairwise(firsts.tolist())],
    )
    return [StrokeAnalysis(*analysis) for analysis in zip(*parts, strict=True)]


def _runs_on(runs: Runs, chosen: Ints, reach: float, step: Floats, angle: Floats) -> NDArray[np.bool_]:
    """Whether there is ink so many widths above and below each chosen run: in a stroke, and not in a bar."""
    line, (left, right) = runs.line[chosen], runs.ends[:, chosen]
    width = right - left
    rows = np.maximum(np.rint(reach * width / step), 1).astype(np.intp) * np.array([[1], [-1]])
    x = (left + right) / 2 + rows * step * np.tan(np.radians(angle))
    there = runs.at(line + rows, x)
    inked = (runs.line[there] == line + rows) & ((line + rows) // ROWS == line // ROWS)
    inked &= (runs.ends[0, there] < x - 0.28 * width) & (runs.ends[1, there] > x + 0.28 * width)
    return np.asarray(inked.all(axis=0))


def _usual(thickness: Floats, trust: Floats, shape: Ints, shapes: int) -> tuple[Floats, Floats]:
    """Each shape's main and mean stroke. The main one is found by moving a mean to where most ink is."""

    def mean(weights: Floats) -> Floats:
        return np.bincount(shape, weights * thickness, shapes) / (
            np.bincount(shape, weights, shapes) + 1e-300
        )

    ink = trust * thickness
    main = mean(ink)
    for _ in range(3):
        main = mean(ink * np.exp(-((np.log(thickness / main[shape]) / 0.22) ** 2).clip(0, 50)))
    return main, mean(trust)


def _neighbours(runs: Runs, step: Floats) -> tuple[Ints, Ints]:
    """For each run, the one that smoothly continues it above and below; itself if there is none."""
    own = np.arange(len(runs.line))
    lean = runs.slopes * step
    above = runs.at(runs.line + 1, (runs.ends[0] + lean[0] + runs.ends[1] + lean[1]) / 2)
    miss = np.abs(runs.ends[:, above] - runs.ends - (lean + lean[:, above]) / 2)
    smooth = (runs.line[above] == runs.line + 1) & (np.maximum(miss[0], miss[1]) < 0.2 * step)
    smooth &= runs.line % ROWS < ROWS - 1
    down = own.copy()
    down[above[smooth]] = own[smooth]
    return np.where(smooth, above, own), down


def _feet(down: Ints) -> Ints:
    """For each run, the lowest that can be reached from it."""
    for _ in range(ROWS.bit_length()):
        down = down[down]
    return down


def _joined(straight: NDArray[np.bool_], down: Ints, shape: Ints, slices: list[Floats]) -> list[list[float]]:
    """Shape, length and the mean of each measure, for every unbroken pile of straight slices."""
    foot = _feet(np.where(straight & straight[down], down, np.arange(len(down))))[straight]
    count = np.bincount(foot)
    feet = np.flatnonzero(count)
    feet = feet[np.argsort(-count[feet], kind="stable")]
    means = [np.bincount(foot, measure[straight])[feet] / count[feet] for measure in slices]
    # Two rows at each end went into telling that the rest is straight.
    strokes: list[list[float]] = np.stack([shape[feet], (count[feet] + 4) / ROWS, *means], axis=1).tolist()
    return strokes


def bars(shapes: Sequence[Sequence[Contour]], boxes: Sequence[Bounds]) -> list[float | None]:
    """The usual thickness of each shape's level strokes, away from the serifs at its sides."""
    spans = [(box.left + box.width / 4, box.right - box.width / 4) for box in boxes]
    runs = scan(shapes, spans, _COLUMNS, upright=True)
    shape = runs.line // _COLUMNS
    thickness = runs.ends[1] - runs.ends[0]
    widths = np.array([box.width for box in boxes])
    level = (np.abs(runs.slopes).max(axis=0, initial=0) < 0.06) & (thickness < widths[shape] * 0.45)
    found: list[list[float]] = [[] for _ in shapes]
    for owner, slice_ in zip(shape[level].tolist(), thickness[level].tolist(), strict=True):
        found[owner].append(slice_)
    return [sorted(slices)[len(slices) // 3] if len(slices) >= 3 else None for slices in found]
