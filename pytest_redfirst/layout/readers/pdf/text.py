"""The characters of a PDF's page, joined into runs of text.

A text object is no use as a run: Chromium writes one for each letter, and TeX one for a whole row of a
table. So runs are made anew, from characters that follow each other closely on one baseline in one style.
"""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from ...geometry import Bounds, Point
from ...model import Text
from . import bulk
from .objects import Objects, colours, placed

NO_INK = 0.06
"""In points. PDFium gives a blank glyph a height of a thousandth of its size."""
# Lengths in ems.
_WIDEST_SPACE = 0.9
_TIGHTEST_KERN = 0.08
_SPACES = [*range(9, 14), 0x20, 0xA0, *range(0x2000, 0x2010), 0x202F, 0x3000, 0xFEFF]
_HYPHEN = 2
"""PDFium's code for a hyphen at the end of a line."""


@dataclass
class Characters:
    """A table of the painted characters that are no spaces, in paint order."""

    codes: NDArray[np.int_]
    boxes: NDArray[np.float64]
    rows: NDArray[np.int_]
    """Of the object that each belongs to."""
    after_space: NDArray[np.bool_]


def read_characters(page: pdfium.PdfPage, objects: Objects) -> Characters:
    rows, handles = objects.rows(raw.FPDF_PAGEOBJ_TEXT)
    modes = bulk.each("FPDFTextObj_GetTextRenderMode", handles)
    # A scan's recognised text is there for searching, and is not painted.
    unpainted = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
    row_of = {
        handle: row for handle, row, mode in zip(handles, rows, modes, strict=True) if mode not in unpainted
    }
    with closing(page.get_textpage()) as text_page:
        handle, count = bulk.address(text_page.raw), text_page.count_chars()
        codes = np.array(bulk.indexed("FPDFText_GetUnicode", handle, count), int)
        is_space = np.isin(codes, _SPACES)
        kept = np.flatnonzero(~is_space)
        arguments = [handle] * len(kept), kept.tolist()
        owners = np.array(
            [row_of.get(each, -1) for each in map(bulk.getter("FPDFText_GetTextObject"), *arguments)], int
        )
        sides = bulk.outputs("FPDFText_GetCharBox", np.float64, 4, *arguments)[:, [0, 2, 1, 3]]
    codes[codes == _HYPHEN] = ord("-")
    codes[codes > sys.maxunicode] = 0xFFFD
    # PDFium sorts the objects of a line from left to right, which would shuffle two labels that collide.
    order = np.argsort(owners, kind="stable")
    order = order[(owners[order] >= 0) & np.isfinite(sides[order]).all(axis=1)]
    return Characters(
        codes[kept[order]],
        placed(sides[order], objects.to_page),
        owners[order],
        np.roll(is_space, 1)[kept[order]],
    )


def spelled(characters: Characters, chosen: NDArray[np.int_], starts: NDArray[np.int_]) -> list[str]:
    """The text of the chosen characters, in pieces that begin at `starts`."""
    before = np.where(characters.after_space[chosen], ord(" "), 0)
    before[starts] = ord("\n")
    codes = np.stack([before, characters.codes[chosen]], axis=1)
    text = codes[codes > 0].astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    # Where `wchar_t` has 16 bits, PDFium gives the two halves of a surrogate pair as characters.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n")[1:]


def read_runs(objects: Objects, characters: Characters, page: Bounds) -> Iterator[tuple[Text, list[int]]]:
    """Each run, and the rows of its objects."""
    inked = np.flatnonzero((characters.boxes[:, 2:] - characters.boxes[:, :2]).min(axis=1) > NO_INK)
    if not inked.size:
        return
    rows, boxes = characters.rows[inked], characters.boxes[inked]
    styles = _Styles(objects, rows, boxes)
    starts = np.flatnonzero(np.append(True, ~_continues(objects, rows, characters.codes[inked], styles)))
    stops = np.append(starts[1:], len(rows))
    all_rows = rows.tolist()
    for start, stop, text, box, turned, size, baseline, along, colour, opacity in zip(
        starts.tolist(),
        stops.tolist(),
        spelled(characters, inked, starts),
        _merged(boxes, starts),
        _merged(styles.turned, starts),
        *(
            each[starts].tolist()
            for each in (styles.size, styles.baseline, styles.along, styles.colour, styles.opacity)
        ),
        strict=True,
    ):
        if opacity:
            clip = objects.clips[all_rows[start]]
            run = Text(
                box=box,
                order=all_rows[start],
                text=text,
                size=size,
                baseline=baseline,
                corners=() if along[0] > 0.9999 else _corners(turned, along),
                clip=clip.within(page) if clip else page,
                colour=colour,
                opacity=opacity,
            )
            yield run, list(dict.fromkeys(all_rows[start:stop]))


class _Styles:
    """The size, direction and paint of each character, which are those of its object."""

    def __init__(self, objects: Objects, rows: NDArray[np.int_], boxes: NDArray[np.float64]) -> None:
        used, index = np.unique(rows, return_inverse=True)
        handles = [objects.handles[row] for row in used.tolist()]
        matrices = objects.matrices(used.tolist())
        nominal = bulk.outputs("FPDFTextObj_GetFontSize", np.float32, 1, handles)[:, 0]
        along = matrices[:, 0, :2] / np.maximum(np.hypot(*matrices[:, 0, :2].T), 1e-9)[:, None]
        down = along[:, ::-1] * [-1, 1]
        self.along = along[index]
        self.baseline = (matrices[:, 2, :2] * down).sum(axis=1)[index]
        self.size = np.maximum(abs(nominal * (matrices[:, 1, :2] * down).sum(axis=1)), 1e-3)[index]
        self.colour, self.opacity = (each[index] for each in colours("FPDFPageObj_GetFillColor", handles))
        axes = np.zeros((len(used), 3, 3))
        axes[:, :2, 0], axes[:, :2, 1] = along, down
        self.turned = placed(boxes, axes[index])
        """The boxes, in a space where each character runs from left to right."""
        fonts = np.array([font or 0 for font in bulk.each("FPDFTextObj_GetFont", handles)])
        self._size_by_ink(fonts[index])

    def _size_by_ink(self, fonts: NDArray[np.int_]) -> None:
        """A Type 3 font chooses its own em, so its stated size may be a hundredth of the real one."""
        heights = (self.turned[:, 3] - self.turned[:, 1]) / self.size
        for font in np.unique(fonts):
            own = fonts == font
            tallest = heights[own].max()
            if tallest > 4 or (tallest < 0.25 and own.sum() > 20 and np.ptp(heights[own]) > tallest / 5):
                self.size[own] *= tallest / 0.75


def _continues(
    objects: Objects, rows: NDArray[np.int_], codes: NDArray[np.int_], styles: _Styles
) -> NDArray[np.bool_]:
    """For each character but the first, whether it is in the run of the one before."""
    size, left, right = styles.size[1:], styles.turned[:, 0], styles.turned[:, 2]
    forward, backward = (left[1:] - right[:-1]) / size, (left[:-1] - right[1:]) / size
    is_near = np.maximum(forward, backward) < _WIDEST_SPACE
    is_near &= (
        np.maximum(styles.turned[1:, 1] - styles.turned[:-1, 3], styles.turned[:-1, 1] - styles.turned[1:, 3])
        < size
    )
    distinct, index = np.unique(codes, return_inverse=True)
    letters = [chr(code) for code in distinct.tolist()]
    is_symbol = np.array(
        [not letter.isalnum() or unicodedata.category(letter) == "Lm" for letter in letters]
    )[index]
    runs_left = np.array([unicodedata.bidirectional(letter) in ("R", "AL") for letter in letters])[index]
    # TeX builds accented letters and many signs by printing one character on another.
    may_go_back = is_symbol | runs_left
    follows = (forward > -_TIGHTEST_KERN) | may_go_back[1:] | may_go_back[:-1]
    others_before = np.cumsum(objects.kinds != raw.FPDF_PAGEOBJ_TEXT)[rows]
    is_alike = (
        (abs(np.diff(styles.size)) < 0.02 * size)
        & (abs(np.diff(styles.baseline)) < 0.3 * size)
        & (abs(np.diff(styles.along, axis=0)).max(axis=1) < 0.01)
        & (np.diff(styles.opacity) == 0)
        & (np.diff(others_before) == 0)
    )
    joins: NDArray[np.bool_] = is_near & ((rows[1:] == rows[:-1]) | (is_alike & follows))
    for place in np.flatnonzero(joins & (rows[1:] != rows[:-1])).tolist():
        joins[place] = objects.clips[rows[place]] == objects.clips[rows[place + 1]]
    return joins


def _merged(boxes: NDArray[np.float64], starts: NDArray[np.int_]) -> Iterator[Bounds]:
    sides = np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])
    return map(Bounds._make, sides.tolist())


def _corners(turned: Bounds, along: Point) -> tuple[Point, ...]:
    cos, sin = along
    return tuple((x * cos - y * sin, x * sin + y * cos) for x, y in turned.corners())
