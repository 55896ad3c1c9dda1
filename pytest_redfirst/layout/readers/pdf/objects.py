"""The objects of a PDF's page in paint order, with those inside forms, placed as a viewer shows them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from ...geometry import Bounds
from . import bulk
from .bulk import Handle

MAX_OBJECTS = 500_000

Matrix = NDArray[np.float64]
"""3 by 3, for a row (x, y, 1) on its left, as the PDF specification writes it."""


@dataclass
class Objects:
    """A table with a row for each object but the forms. An object's row is its paint order."""

    to_page: Matrix
    """From the PDF's own space to points from the top left of the page as it is shown."""
    handles: list[Handle]
    kinds: NDArray[np.int_]
    spaces: NDArray[np.float64]
    """For each, the matrix from the space of its page or form to the page as it is shown."""
    clips: list[Bounds | None]

    def rows(self, *kinds: int) -> tuple[list[int], list[Handle]]:
        rows = np.flatnonzero(np.isin(self.kinds, kinds)).tolist()
        return rows, [self.handles[row] for row in rows]

    def matrices(self, rows: list[int]) -> NDArray[np.float64]:
        """From each object's own space to the page."""
        return _own_matrices([self.handles[row] for row in rows]) @ self.spaces[rows]

    def sides(self, rows: list[int]) -> NDArray[np.float64]:
        own = bulk.outputs("FPDFPageObj_GetBounds", np.float32, 4, [self.handles[row] for row in rows])
        return placed(own, self.spaces[rows])

    def boxes(self, rows: list[int]) -> list[Bounds]:
        """Without what their clips cut off."""
        boxes = map(Bounds._make, self.sides(rows).tolist())
        return [self.clipped(box, row) for box, row in zip(boxes, rows, strict=True)]

    def clipped(self, box: Bounds, row: int) -> Bounds:
        clip = self.clips[row]
        return box.within(clip) if clip else box


def read_objects(page: pdfium.PdfPage, size: tuple[float, float]) -> Objects:
    to_page = _to_page(page, size)
    handles: list[Handle] = []
    kinds: list[int] = []
    spaces: list[Matrix] = []
    space_of: list[int] = []
    clips: list[Bounds | None] = []

    def add(children: list[Handle], space: Matrix, outer: Bounds | None) -> None:
        if len(handles) + len(children) > MAX_OBJECTS:
            raise ValueError(f"a page has more than the limit of {MAX_OBJECTS:,} objects")
        number = len(spaces)
        spaces.append(space)
        their_kinds = bulk.each("FPDFPageObj_GetType", children)
        for handle, kind, clip in zip(children, their_kinds, _clips(children, space, outer), strict=True):
            if kind == raw.FPDF_PAGEOBJ_FORM:
                count = bulk.getter("FPDFFormObj_CountObjects")(handle)
                add(
                    bulk.indexed("FPDFFormObj_GetObject", handle, count),
                    _own_matrices([handle])[0] @ space,
                    clip,
                )
            else:
                handles.append(handle)
                kinds.append(kind)
                space_of.append(number)
                clips.append(clip)

    add(
        bulk.indexed("FPDFPage_GetObject", bulk.address(page.raw), raw.FPDFPage_CountObjects(page)),
        to_page,
        None,
    )
    return Objects(to_page, handles, np.array(kinds, int), np.array(spaces)[space_of], clips)


def placed(sides: NDArray[Any], matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """The upright bounds of boxes (x0, y0, x1, y1) under one matrix, or under one each."""
    middles, halves = (
        (sides[:, None, :2] + sides[:, None, 2:]) / 2,
        (sides[:, None, 2:] - sides[:, None, :2]) / 2,
    )
    turn = matrix[..., :2, :2]
    middles, halves = (middles @ turn)[:, 0] + matrix[..., 2, :2], (abs(halves) @ abs(turn))[:, 0]
    return np.hstack([middles - halves, middles + halves])


def points(segments: Sequence[Handle], matrix: Matrix) -> NDArray[np.float64]:
    own = bulk.outputs("FPDFPathSegment_GetPoint", np.float32, 2, segments)
    return np.asarray(own @ matrix[:2, :2] + matrix[2, :2])


def colours(name: str, handles: Sequence[Handle]) -> tuple[NDArray[np.int_], NDArray[np.float64]]:
    """Each object's fill or stroke colour as 0xRRGGBB, and its opacity."""
    channels = bulk.outputs(name, np.uint32, 4, handles)
    return channels[:, :3].astype(int) @ [1 << 16, 1 << 8, 1], channels[:, 3] / 255


def _own_matrices(handles: Sequence[Handle]) -> NDArray[np.float64]:
    matrices = np.zeros((len(handles), 3, 3))
    matrices[:, :, :2] = bulk.outputs("FPDFPageObj_GetMatrix", np.float32, 6, handles).reshape(-1, 3, 2)
    matrices[:, 2, 2] = 1
    return matrices


def _to_page(page: pdfium.PdfPage, size: tuple[float, float]) -> Matrix:
    """Asked of PDFium, which knows the crop box and the rotation."""
    converter = pdfium.PdfPosConv(page, (0, 0, 1000, 1000, 0))
    corners = [(*converter.to_page(x, y), 1) for x, y in ((0, 0), (1000, 0), (0, 1000))]
    return np.linalg.solve(corners, [(0, 0, 1), (size[0], 0, 1), (0, size[1], 1)]).astype(np.float64)


def _clips(handles: Sequence[Handle], space: Matrix, outer: Bounds | None) -> list[Bounds | None]:
    """The bounds of each object's clip. Objects that share a clip path share its segments' addresses."""
    segment, count_segments = map(
        bulk.getter, ["FPDFClipPath_GetPathSegment", "FPDFClipPath_CountPathSegments"]
    )
    known: dict[Handle, Bounds] = {}
    clips = []
    all_paths = bulk.each("FPDFPageObj_GetClipPath", handles)
    for paths, count in zip(all_paths, bulk.each("FPDFClipPath_CountPaths", all_paths), strict=True):
        clip = outer
        for index in range(count):
            if not (first := segment(paths, index, 0)):
                continue
            if first not in known:
                segments = [segment(paths, index, n) for n in range(count_segments(paths, index))]
                known[first] = Bounds.of_points(points(segments, space).tolist())
            clip = known[first].within(clip) if clip else known[first]
        clips.append(clip)
    return clips
