"""Renders parts of a PDF's page with some of its objects switched off."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from ...geometry import Bounds
from ...model import Item
from . import bulk
from .bulk import Handle

_MOST_PIXELS = 4_000_000
_INKED = 60
"""A pixel counts as ink from this alpha up."""


class PdfPainter:
    """The `Painter` of a page. Switching all objects takes time, so they stay off between calls of `ink`."""

    def __init__(self, page: pdfium.PdfPage, size: tuple[float, float], handles: Sequence[Handle]) -> None:
        self._page, self._size, self._handles = page, size, handles
        self._all_on = True
        self.rows: dict[Item, Sequence[int]] = {}
        """The objects of each item that has several. Any other is the one at its paint order."""

    def pixels(self, area: Bounds, scale: float) -> NDArray[np.int16]:
        self._switch_all(on=True)
        return self._render(area, scale, raw.FPDF_ANNOT, alpha=255)[..., :3].astype(np.int16)

    def ink(self, item: Item, area: Bounds, scale: float) -> NDArray[np.bool_]:
        self._switch_all(on=False)
        _switch(self._handles_of(item), on=True)
        alpha = self._render(area, scale, 0, alpha=0)[..., 3]
        _switch(self._handles_of(item), on=False)
        return alpha >= max(1, min(_INKED, alpha.max() // 2))

    def seen(self, item: Item, area: Bounds, scale: float) -> NDArray[np.bool_]:
        before = self.pixels(area, scale)
        _switch(self._handles_of(item), on=False)
        after = self.pixels(area, scale)
        _switch(self._handles_of(item), on=True)
        changed: NDArray[np.bool_] = abs(before - after).max(axis=2) > 4
        return changed

    def _handles_of(self, item: Item) -> list[Handle]:
        return [self._handles[row] for row in self.rows.get(item, [item.order])]

    def _switch_all(self, *, on: bool) -> None:
        if self._all_on != on:
            _switch(self._handles, on=on)
            self._all_on = on

    def _render(self, area: Bounds, scale: float, flags: int, alpha: int) -> NDArray[np.uint8]:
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


def _switch(handles: Iterable[Handle], *, on: bool) -> None:
    list(map(bulk.getter("FPDFPageObj_SetIsActive"), handles, repeat(on)))
