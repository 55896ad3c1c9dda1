"""Renders parts of a PDF's page with some of its objects switched off."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from ....errors import CannotMeasure
from ...geometry import Bounds
from ...model import Item
from . import bulk
from .objects import Objects

MAX_RENDERINGS = 10_000
_MOST_PIXELS = 4_000_000
_INKED = 60
"""A pixel counts as ink from this alpha up."""


class PdfPainter:
    """The `Painter` of a page. It switches objects off for one rendering, and then on again."""

    def __init__(self, page: pdfium.PdfPage, size: tuple[float, float], objects: Objects, name: str) -> None:
        self._page, self._size, self._objects, self._name = page, size, objects, name
        self._renderings = 0
        self.rows: dict[Item, Sequence[int]] = {}
        """The objects of each item that has several. Any other is the one at its paint order."""

    def pixels(self, area: Bounds, scale: float) -> NDArray[np.int16]:
        return self._render(area, scale, raw.FPDF_ANNOT, alpha=255)[..., :3].astype(np.int16)

    def ink(self, item: Item, area: Bounds, scale: float) -> NDArray[np.bool_]:
        near = area.grown(2)
        others = np.asarray(((self._sides[:, :2] < near[2:]) & (self._sides[:, 2:] > near[:2])).all(axis=1))
        others[self._rows_of(item)] = False
        with self._switched_off(np.flatnonzero(others).tolist()):
            alpha = self._render(area, scale, 0, alpha=0)[..., 3]
        return alpha >= max(1, min(_INKED, alpha.max() // 2))

    def without(self, item: Item, area: Bounds, scale: float) -> NDArray[np.int16]:
        with self._switched_off(self._rows_of(item)):
            return self.pixels(area, scale)

    def seen(self, item: Item, area: Bounds, scale: float) -> NDArray[np.bool_]:
        without = self.without(item, area, scale)
        changed: NDArray[np.bool_] = abs(self.pixels(area, scale) - without).max(axis=2) > 4
        return changed

    @cached_property
    def _sides(self) -> NDArray[np.float64]:
        return self._objects.sides(list(range(len(self._objects.handles))))

    def _rows_of(self, item: Item) -> list[int]:
        return list(self.rows.get(item, [item.order]))

    @contextmanager
    def _switched_off(self, rows: list[int]) -> Iterator[None]:
        handles = [self._objects.handles[row] for row in rows]
        switch = bulk.getter("FPDFPageObj_SetIsActive")
        list(map(switch, handles, repeat(False)))
        yield
        list(map(switch, handles, repeat(True)))

    def _render(self, area: Bounds, scale: float, flags: int, alpha: int) -> NDArray[np.uint8]:
        self._renderings += 1
        if self._renderings > MAX_RENDERINGS:
            raise CannotMeasure(
                f"Cannot judge {self._name}: so much overlaps there that it needs more than the limit of "
                f"{MAX_RENDERINGS:,} close looks. Leave it out with page=."
            )
        scale = min(
            scale, math.sqrt(_MOST_PIXELS / max(area.area, 1)), 2**15 / max(area.width, area.height, 1)
        )
        width, height = (max(1, round(length * scale)) for length in (area.width, area.height))
        across, down = (
            scale * shown / own for shown, own in zip(self._size, self._page.get_size(), strict=True)
        )
        matrix = raw.FS_MATRIX(across, 0, 0, down, -area.left * scale, -area.top * scale)
        with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)) as bitmap:
            bitmap.fill_rect((255, 255, 255, alpha), 0, 0, width, height)
            whole = raw.FS_RECTF(0, 0, width, height)
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, matrix, whole, flags)
            pixels: NDArray[np.uint8] = bitmap.to_numpy()[..., [2, 1, 0, 3]]
            return pixels
