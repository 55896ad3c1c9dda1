"""Pixels as a viewer shows them: upright, in sRGB, with 8 bits a channel, however they were stored."""

from __future__ import annotations

import io
import itertools
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from . import cicp
from .document import check_size

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_PROFILE_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}


def as_seen(image: Image.Image, code_points: bytes | None = None) -> Image.Image:
    """RGB, or RGBA if some pixel is transparent. May be `image` itself. `code_points` is a PNG's cICP."""
    image.load()
    profile = image.info.get("icc_profile")
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith(("I", "F")):
        image = _deep_grey(image)
    alpha = None
    if image.has_transparency_data:
        image = _converted(image, "LA" if image.mode == "La" else "RGBA")
        alpha = image.getchannel("A")
    if code_points:
        image = cicp.in_srgb(_converted(image, "RGB"), code_points)
    elif profile:
        image = _in_srgb(image, profile)
    if alpha is None or np.asarray(alpha).min() == 255:
        return _converted(image, "RGB")
    if image.mode != "RGBA":
        image = image.convert("RGBA")
        image.putalpha(alpha)
    return image


def backdrops(*pages: Image.Image) -> tuple[str, ...]:
    """What is transparent is seen on white and on black, since either may hide it."""
    return ("white", "black") if any(page.mode == "RGBA" for page in pages) else ("white",)


def on_backdrop(page: Image.Image, colour: str = "white") -> Image.Image:
    """The page in RGB, with `colour` showing through wherever it is transparent."""
    if page.mode == "RGB":
        return page
    backdrop = Image.new("RGB", page.size, colour)
    backdrop.paste(page, mask=page)
    return backdrop


def from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim != 2 and not (array.ndim == 3 and 2 <= array.shape[2] <= 4):
        raise ValueError(f"its shape is {array.shape}, not (height, width) or (height, width, 1 to 4)")
    check_size(array.shape[1], array.shape[0])
    return Image.fromarray(_eight_bits(array))


def _eight_bits(array: NDArray[Any]) -> NDArray[np.uint8]:
    """A doubtful scale is refused: values squeezed into near-black would look alike, and pass."""
    kind = array.dtype.kind
    if kind == "u" and array.itemsize <= 2:
        return np.asarray(array >> 8 if array.itemsize == 2 else array, np.uint8)
    if kind not in "biuf":
        raise ValueError(f"its values are {array.dtype}, not numbers")
    low, high = float(array.min()), float(array.max())
    if kind in "bf" and low >= -0.001 and high <= 1.001:
        return np.asarray(np.rint(array.astype(np.float32) * 255), np.uint8)
    if low >= 0 and high <= 255 and (high >= 128 or not (array % 1).any()):
        return np.asarray(np.rint(array) if kind == "f" else array, np.uint8)
    raise ValueError(
        f"its values run from {low:g} to {high:g}. Give levels from 0 to 255, "
        "fractions from 0 to 1, or uint16"
    )


def _deep_grey(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips these at 255."""
    values = np.asarray(image)
    sixteen_bits = image.mode == "I" and image.format in ("PNG", "PPM")
    grey = Image.fromarray(_eight_bits(values.astype(np.uint16) if sixteen_bits else values))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]).convert("L"))
    return grey


def _converted(image: Image.Image, mode: str) -> Image.Image:
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    mode = _PROFILE_MODES.get(profile[16:20])
    # Pillow keeps a profile through `convert`, so one for another kind of colour may be left over.
    if mode is None or (mode == "CMYK") != (image.mode == "CMYK"):
        return image
    if mode == "L" and image.convert("RGB").tobytes() != image.convert("L").convert("RGB").tobytes():
        return image
    transform = _to_srgb(profile, mode)
    return transform.apply(_converted(image, mode)) if transform else image


@lru_cache(maxsize=4)
def _to_srgb(profile: bytes, mode: str) -> ImageCmsTransform | None:
    """None for a profile that is sRGB in all but rounding, as most are."""
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        raise ValueError("its ICC profile is damaged") from None
    colours = np.array([list(itertools.product(range(0, 256, 17), repeat=3))], np.uint8)
    probe = Image.fromarray(colours).convert(mode)
    change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
