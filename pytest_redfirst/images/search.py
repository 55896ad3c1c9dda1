"""Where a small picture fits a large one best, by the sum of squared differences at every offset."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from .selection import Rect

_FITS = 8
_TILE = 256
"""The picture is searched in overlapping tiles, which bounds the memory and lets blank ones be skipped."""

Floats = NDArray[np.float64]


def dilated(alpha: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """What is drawn, and the two pixels around it."""
    return np.asarray(Image.fromarray(alpha).filter(ImageFilter.MaxFilter(5))) > 0


def best_fits(image: Image.Image, part: Image.Image, ignored: Sequence[Rect]) -> Iterator[Rect]:
    """The few best places, best first, none of which touches an ignored box."""
    width, height = part.size
    across, down = (max(_TILE, -(-2 * side // _TILE) * _TILE) for side in part.size)
    across, down = min(across, image.width), min(down, image.height)
    template = _Template(part, (down, across))
    misfit = np.empty((image.height - height + 1, image.width - width + 1), np.float32)
    blank: dict[object, Floats] = {}
    for top in range(0, misfit.shape[0], down - height + 1):
        for left in range(0, misfit.shape[1], across - width + 1):
            tile = image.crop((left, top, left + across, top + down))
            colours = tile.getcolors(1)
            values = blank.get(colours[0]) if colours else None
            if values is None:
                values = template.misfit(np.moveaxis(np.asarray(tile), -1, 0).astype(np.float64, order="C"))
            if colours:
                blank = {colours[0]: values}
            here = misfit[top : top + down - height + 1, left : left + across - width + 1]
            here[:] = values[: here.shape[0], : here.shape[1]]
    for left, top, right, bottom in ignored:
        misfit[max(0, top - height + 1) : bottom, max(0, left - width + 1) : right] = np.inf
    for _ in range(_FITS):
        top, left = divmod(int(misfit.argmin()), misfit.shape[1])
        if misfit[top, left] == np.inf:
            return
        yield Rect(left, top, left + width, top + height)
        misfit[max(0, top - 2) : top + 3, max(0, left - 2) : left + 3] = np.inf


class _Template:
    """The part being sought, with the Fourier transforms that match it against tiles of one shape."""

    def __init__(self, part: Image.Image, shape: tuple[int, int]) -> None:
        pixels = np.asarray(part.convert("RGBA"))
        self.shape = shape
        self.opaque = part.mode == "RGB"
        self.alpha = pixels[..., 3] / 255
        self.ink = np.ascontiguousarray(np.moveaxis(pixels[..., :3], -1, 0)) * self.alpha
        counted = dilated(pixels[..., 3])
        self.clear = counted * (1 - self.alpha)
        self.spectra = [np.fft.rfft2(plane, shape).conj() for plane in (counted, self.ink, self.clear)]

    def misfit(self, tile: Floats) -> Floats:
        counted, ink, clear = self.spectra
        spectrum = np.fft.rfft2(tile)
        mixed = np.fft.rfft2((tile * tile).sum(axis=0)) * counted - 2 * (spectrum * ink).sum(axis=0)
        squares = np.fft.irfft2(mixed, self.shape) + (self.ink**2).sum()
        if self.opaque:
            return np.asarray(squares)
        # Let the best flat background show through, and prefer places where the part would stand out from it.
        weight = (self.clear**2).sum() + 1e-9
        background = (np.fft.irfft2(spectrum * clear, self.shape) - _totals(self.ink * self.clear)) / weight
        by_channel = background * (background * (self.alpha**2).sum() - 2 * _totals(self.ink * self.alpha))
        slack = 100 * self.alpha.sum()
        left_over = squares - weight * (background**2).sum(axis=0)
        return np.asarray((left_over + slack) / (by_channel.sum(axis=0) + (self.ink**2).sum() + slack))


def _totals(planes: Floats) -> Floats:
    return np.asarray(planes.sum(axis=(1, 2), keepdims=True))
