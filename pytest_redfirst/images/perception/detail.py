"""Changes of fine detail that no move of up to a pixel explains.

Renderers put the same ink in slightly different places. So each cell that differs is first aligned, by the
least-squares shift of Lucas and Kanade, and only what is left over counts. With Sobel's weights the
equation is exact for a move of a whole pixel, and close for any less:

    blurred difference = u * slope across + v * slope down - u * v * twist

Neighbouring letters may move different ways, so a cell takes the best of the four 2x2-cell windows it is in.
"""

from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

from .grid import CELL, MARGIN, Grid, Lightness, Marks, around, pooled, slope, smoothed

_FAINT = 8
"""Changes of lightness up to this are left to `colour`."""
_DIM = 32
"""Added to the contrast, since a faint thing is harder to see change."""
_BATCH = 4096

# What is just visible on a page without noise.
_SHAPE = 0.33
_INK = 0.06
_SPECK = 0.7

_ALL_INK = 0.5
"""What `ink` measures for a line that is gone: it had two edges."""


class Detail:
    """Aligns each differing cell, and measures the residual. A cell comes with the pixels just around it."""

    def __init__(self, new: Lightness, old: Lightness, differing: Marks) -> None:
        self._differing = differing
        self._cells = np.flatnonzero(self._differing)
        rows, columns = np.divmod(self._cells, self._differing.shape[1])
        batches = [
            _sums(new[start : start + _BATCH], old[start : start + _BATCH])
            for start in range(0, max(1, len(rows)), _BATCH)
        ]
        self._sum = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
        self.contrast = around(self._grid(self._sum["contrast"]), 3, 3, np.maximum)
        self._energy, self._ink = self._left_over(rows, columns)

    def shape(self) -> Grid:
        """How much is left over in about the space of a small letter."""
        relative = self._energy / (self._at(self.contrast) + _DIM) ** 2
        return np.sqrt(around(self._grid(relative), 2, 2)) / np.float32(_SHAPE)

    def ink(self, colourfulness: Grid) -> Grid:
        """How much ink was gained or lost along a line, as a share of what is there. Noise only moves it."""
        s = self._sum
        # JPEG's ripples reach two cells from a strong edge, and do not cancel where white or black cuts them.
        strong = self._at(around(self.contrast, 3, 3, np.maximum))
        counted = (s["lesser contrast"] > _FAINT / 2) | (5 * s["contrast"] > strong)
        # It also disturbs the lightness wherever colours meet.
        weight = counted / (self._at(self.contrast) + self._at(colourfulness) / 2 + _DIM)
        aligned, gain, x, y, across, down = (
            self._grid(each * weight) for each in (self._ink, s["d"], s["x"], s["y"], s["|x|"], s["|y|"])
        )
        shares = []
        for window, step, edges in (((3, 12), y, down + 3 * across), ((12, 3), x, across + 3 * down)):
            after_aligning, in_place, by_moving = (
                np.abs(around(each, *window)) for each in (aligned, gain, step)
            )
            shares.append(np.minimum(after_aligning, in_place - by_moving) / (around(edges, *window) + 16))
        return np.asarray(np.maximum(*shares).clip(0, _ALL_INK) * self._differing / np.float32(_INK))

    def speck(self) -> Grid:
        """How far some pixel lies outside all that the other picture has near it."""
        return self._grid(self._sum["speck"] / np.float32(_SPECK))

    def _grid(self, values: Grid) -> Grid:
        grid = np.zeros(self._differing.shape, np.float32)
        grid.ravel()[self._cells] = values
        return grid

    def _at(self, grid: Grid) -> Grid:
        return grid.take(self._cells)

    def _left_over(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> tuple[Grid, Grid]:
        """For each cell, the sum of squares and the plain sum of its difference after the best shift."""
        s = self._sum
        shifts = self._shifts(rows, columns)
        energy, ink = s["dd"], s["d"]
        for down, across in itertools.product((0, 1), repeat=2):
            u, v = (each.take((rows + down) * each.shape[1] + columns + across) for each in shifts)
            w = u * v
            aligned = (
                s["dd"]
                + u * (u * s["xx"] - 2 * s["dx"])
                + v * (v * s["yy"] - 2 * s["dy"])
                + w * (w * s["tt"] + 2 * (s["xy"] + s["dt"] - u * s["xt"] - v * s["yt"]))
            )
            ink = np.where(aligned < energy, s["d"] - u * s["x"] - v * s["y"] + w * s["t"], ink)
            energy = np.minimum(aligned, energy)
        return np.maximum(energy, 0), ink

    def _shifts(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> tuple[Grid, Grid]:
        """The shift that best explains each window of 2x2 cells, held to a pixel either way."""
        height, width = self._differing.shape
        padded = np.zeros((height + 2, width + 2), np.float32)
        cells = (rows + 1) * (width + 2) + columns + 1

        def in_windows(name: str) -> Grid:
            padded.ravel()[cells] = self._sum[name]
            return pooled(padded, 2, 2)

        xx, yy, xy, dx, dy = map(in_windows, ("xx", "yy", "xy", "dx", "dy"))
        # A straight edge says nothing of a shift along it; this keeps that part at 0.
        damping = 1 + (xx + yy) / 100
        xx, yy = xx + damping, yy + damping
        determinant = xx * yy - xy * xy
        u, v = (yy * dx - xy * dy) / determinant, (xx * dy - xy * dx) / determinant
        return u.clip(-1, 1), v.clip(-1, 1)


def differing_cells(new: Lightness, old: Lightness) -> Marks:
    """The cells in or beside which a pixel changed more than faintly."""
    new, old = (each[MARGIN - 1 : 1 - MARGIN, MARGIN - 1 : 1 - MARGIN] for each in (new, old))
    change = np.maximum(new, old)
    change -= np.minimum(new, old)
    in_rows = np.maximum.reduce([change[row : row + len(change) - 2 : CELL] for row in range(CELL + 2)])
    beside = pooled(in_rows > _FAINT, 1, 3, np.logical_or)
    # The four booleans of a cell, read as one number.
    return np.asarray(beside.view(np.uint32) != 0)


def _sums(new_patches: Lightness, old_patches: Lightness) -> dict[str, Grid]:
    """Over each cell: of the blurred difference d, the slopes x and y, the twist t, and their products."""
    # With the patches along the last axis, every step below runs over long, unbroken rows.
    new, old = (each.transpose(1, 2, 0).astype(np.int16, order="C") for each in (new_patches, old_patches))
    change, both = new - old, new + old
    scaled = {
        "d": smoothed(smoothed(change, 0), 1),
        "x": slope(smoothed(both, 0), 1),
        "y": smoothed(slope(both, 0), 1),
        "t": slope(slope(change, 0), 1),
    }
    fields = {name: field.reshape(CELL * CELL, -1) * np.float32(1 / 16) for name, field in scaled.items()}
    sums = {name: field.sum(axis=0) for name, field in fields.items()}
    sums |= {f"|{name}|": np.abs(fields[name]).sum(axis=0) for name in "xy"}
    for first, second in itertools.combinations_with_replacement(fields, 2):
        sums[first + second] = np.einsum("pc,pc->c", fields[first], fields[second])
    contrasts, specks = [], []
    for patch, other in ((new, old), (old, new)):
        high, low, cell = patch.max(axis=(0, 1)), patch.min(axis=(0, 1)), other[1:-1, 1:-1]
        contrasts.append((high - low).astype(np.float32))
        specks.append(
            np.maximum(cell.max(axis=(0, 1)) - high, low - cell.min(axis=(0, 1))) / (50 + contrasts[-1])
        )
    sums["contrast"], sums["lesser contrast"] = np.maximum(*contrasts), np.minimum(*contrasts)
    return sums | {"speck": np.maximum(*specks)}
