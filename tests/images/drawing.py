"""Small pages and files that the tests draw for themselves."""

import io
import struct
import zlib
from functools import cache
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from pytest_redfirst.measurement import CheckFailed, Readings

FINE = 8
"""Pages are drawn this many times too large and then reduced, so that things can move by part of a pixel."""


@cache
def font(size, name="DejaVuSans"):
    return ImageFont.truetype(Path(mpl.get_data_path(), "fonts", "ttf", f"{name}.ttf"), size)


@cache
def _page(total, size, ink, paper, rule, button, button_at, icon, nudge, scale):
    unit = FINE * scale
    image = Image.new("RGB", (320 * unit, 160 * unit), paper)
    pen = ImageDraw.Draw(image)

    def at(*values):
        return [round((value + nudge[index % 2]) * unit) for index, value in enumerate(values)]

    def box(x, y, width, height, colour):
        left, top, right, bottom = at(x, y, x + width, y + height)
        pen.rectangle((left, top, right - 1, bottom - 1), colour)

    pen.text(at(20, 12), "Your monthly order", "#111", font(18 * unit))
    for x in range(20, 300, 5):
        box(x, 44, {"solid": 5, "dashed": 3, None: 0}[rule] or 1, 1, "#d0d0d0" if rule else paper)
    pen.text(at(20, 56), f"Total {total}", ink, font(size * unit))
    pen.text(at(20, 84), "Delivered within three working days", "#444", font(12 * unit))
    box(*button_at, 80, 26, button)
    pen.text(at(button_at[0] + 14, button_at[1] + 5), "Pay now", "white", font(13 * unit))
    if icon:
        pen.ellipse(at(270, 118, 270 + icon, 118 + icon), outline="#333", width=2 * unit)
    return image.reduce(FINE)


def page(
    total="162",
    size=12,
    ink="#222",
    paper="white",
    rule="solid",
    button="#2563eb",
    button_at=(20, 116),
    icon=14,
    nudge=(0, 0),
    scale=1,
):
    return _page(total, size, ink, paper, rule, button, button_at, icon, nudge, scale).copy()


def marked(box, colour="black", size=(100, 80), paper="white", mode="RGB"):
    image = Image.new(mode, size, paper)
    x, y, width, height = box
    image.paste(colour, (x, y, x + width, y + height))
    return image


def speckled(size=(40, 30), seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (*size[::-1], 3), np.uint8))


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def animation(frames, kind):
    return encoded(frames[0], kind, save_all=True, append_images=frames[1:], lossless=True)


def png(width, height, rows, depth=8, colour_type=2, interlaced=False):
    """A PNG of kinds that Pillow does not write, from its filtered rows."""

    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def pdf(*texts, at=(36, 72), colour="black", size=(288, 144), title=""):
    """A page for each text, whose baseline starts `at` so many points from the top left."""
    buffer = io.BytesIO()
    with PdfPages(buffer, metadata={"Title": title}) as pages:
        for text in texts:
            figure = Figure((size[0] / 72, size[1] / 72))
            figure.text(at[0] / size[0], 1 - at[1] / size[1], text, color=colour)
            pages.savefig(figure)
    return buffer.getvalue()


def measured(checker, *args, **options):
    """The values that the checker reports, whether it passes or not."""
    with Readings() as readings:
        try:
            checker(*args, **options)
        except CheckFailed:
            assert readings.findings
    return {measurement.name: measurement.value for measurement in readings.measurements}


def touches(finding, x, y):
    left, top, width, height = finding.box
    return left <= x < left + width and top <= y < top + height
