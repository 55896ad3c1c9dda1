"""A PNG's `cICP` chunk, which Pillow ignores, names its colour space by the code points of ITU-T H.273."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float64]

_SRGB = bytes([1, 13, 0, 1])
_WHITE = 0.3127, 0.3290
_PRIMARIES = {
    1: ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060)),  # BT.709 and sRGB
    5: ((0.640, 0.330), (0.290, 0.600), (0.150, 0.060)),  # PAL
    6: ((0.630, 0.340), (0.310, 0.595), (0.155, 0.070)),  # NTSC
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
_STRIP = 256
"""So many rows are converted at a time, which bounds the memory."""


def _from_video(level: Floats) -> Floats:
    return np.where(level < 0.081, level / 4.5, ((level + 0.099) / 1.099) ** (1 / 0.45))


_TO_LIGHT: dict[int, Callable[[Floats], Floats]] = {
    **dict.fromkeys((1, 6, 14, 15), _from_video),
    4: lambda level: level**2.2,
    5: lambda level: level**2.8,
    8: lambda level: level,
    13: lambda level: np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4),
}


def in_srgb(image: Image.Image, code_points: bytes) -> Image.Image:
    """An RGB image in that colour space, converted. Colours that sRGB lacks are clipped."""
    if code_points == _SRGB:
        return image
    primaries, transfer, matrix, is_full_range = code_points
    if primaries not in _PRIMARIES or transfer not in _TO_LIGHT or matrix:
        raise ValueError(
            f"its cICP chunk names an HDR or rare colour space (primaries {primaries}, transfer {transfer}). "
            "Save it in sRGB or Display P3"
        )
    levels = np.arange(256) / 255 if is_full_range else ((np.arange(256) - 16) / 219).clip(0, 1)
    light = _TO_LIGHT[transfer](levels)
    mixing = np.linalg.solve(_to_xyz(1), _to_xyz(primaries)).T
    # The light half-way between each level of sRGB and the next.
    steps = _TO_LIGHT[13]((np.arange(255) + 0.5) / 255)
    pixels = np.array(image)
    for top in range(0, len(pixels), _STRIP):
        pixels[top : top + _STRIP] = np.searchsorted(steps, light[pixels[top : top + _STRIP]] @ mixing)
    return Image.fromarray(pixels)


def _to_xyz(primaries: int) -> Floats:
    x, y = np.array([*_PRIMARIES[primaries], _WHITE]).T
    colours = np.array([x / y, y / y, (1 - x - y) / y])
    return np.asarray(colours[:, :3] * np.linalg.solve(colours[:, :3], colours[:, 3]))
