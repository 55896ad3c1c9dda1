"""Telling what is drawn from the background that it is drawn on."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.int16]
"""Colours along the last axis, signed so that they can be subtracted."""

NEIGHBOURS = ((np.s_[:-1, :], np.s_[1:, :]), (np.s_[:, :-1], np.s_[:, 1:]))
"""Each pixel with the one below it, and with the one to its right."""

_Number = TypeVar("_Number", bound=np.generic)


def signed(image: Image.Image) -> Pixels:
    """Each channel lies in one piece in memory, where arithmetic on it is fastest."""
    return np.moveaxis(np.array([np.asarray(band) for band in image.split()], np.int16), 0, -1)


def largest_channel(difference: NDArray[_Number]) -> NDArray[_Number]:
    """For each pixel, the size of the difference in the channel where it is largest."""
    size = np.abs(difference)
    return np.asarray(np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2]))


def apart(one: Pixels, other: Pixels, above: int) -> NDArray[np.bool_]:
    """Where a channel differs by more than `above`. One at a time, to spare a tall page's memory."""
    red, green, blue = (np.abs(one[..., channel] - other[..., channel]) > above for channel in range(3))
    return np.asarray(red | green | blue)


def border(pixels: NDArray[_Number]) -> NDArray[_Number]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def commonest(colours: Pixels) -> Pixels:
    packed = colours @ np.array([65536, 256, 1])
    _, firsts, counts = np.unique(packed, return_index=True, return_counts=True)
    return np.asarray(colours[firsts[counts.argmax()]])


def hex_colour(colour: Pixels) -> str:
    return "#" + colour.astype(np.uint8).tobytes().hex()


def steps(pixels: Pixels, counted: NDArray[np.bool_], above: int) -> NDArray[np.bool_]:
    """The pixels on both sides of every outline. Gradients and soft shadows have none."""
    marked = np.zeros(counted.shape, bool)
    for before, after in NEIGHBOURS:
        step = apart(pixels[after], pixels[before], above) & counted[before] & counted[after]
        marked[before] |= step
        marked[after] |= step
    return marked


def connected_components(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Each connected patch of true pixels gets a number from 1; the rest is 0."""
    from scipy.ndimage import label

    return np.asarray(label(mask)[0])
