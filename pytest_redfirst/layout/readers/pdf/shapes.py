"""The paths, shadings and images of a PDF's page, as shapes and pictures."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from ...geometry import Bounds
from ...model import Picture, Shape
from ..outlines import THICKEST_RULE, form_of
from . import bulk
from .objects import Objects, colours, points

_BAND_STEP = 6
_SMALLEST_BOX = 8
_MOST_SEGMENTS = 400
"""Chromium draws a rounded rectangle with up to 200, and a border with twice that."""
_COARSEST_PICTURE = 3
"""An image whose pixels are more points than this both ways is a heat map or a pattern."""


def read_shapes(objects: Objects) -> dict[Shape, list[int]]:
    """Each shape, and the rows of its objects."""
    shapes: dict[Shape, list[int]] = {}
    whole = last = None
    for shape in _paths(objects):
        if whole and last and _is_next_band(shape, last):
            whole.box = Bounds.around([whole.box, shape.box])
            if min(whole.box.width, whole.box.height) > THICKEST_RULE:
                whole.form = "box"
            shapes[whole].append(shape.order)
        else:
            whole, shapes[shape] = shape, [shape.order]
        last = shape
    return shapes


def _is_next_band(shape: Shape, last: Shape) -> bool:
    """LibreOffice paints a gradient as bands of nearly one colour."""
    if (
        shape.order != last.order + 1
        or not shape.opacity == last.opacity > 0
        or "path" in (shape.form, last.form)
    ):
        return False
    step = max(abs(a - b) for a, b in zip(shape.colour.to_bytes(3), last.colour.to_bytes(3), strict=True))
    shared_sides = sum(abs(offset) < THICKEST_RULE for offset in shape.box.past(last.box))
    meets = last.box.grown(0.2).within(shape.box).area > 0
    return meets and step <= _BAND_STEP and shared_sides >= (2 if step else 3)


def _paths(objects: Objects) -> Iterator[Shape]:
    rows, _ = objects.rows(raw.FPDF_PAGEOBJ_SHADING)
    for row, box in zip(rows, objects.boxes(rows), strict=True):
        yield Shape(box=box, order=row)
    rows, handles = objects.rows(raw.FPDF_PAGEOBJ_PATH)
    is_filled, is_stroked = bulk.outputs("FPDFPath_GetDrawMode", np.int32, 2, handles).T != 0
    fill, opacity = colours("FPDFPageObj_GetFillColor", handles)
    stroke, stroke_opacity = colours("FPDFPageObj_GetStrokeColor", handles)
    opacity = opacity * is_filled
    paint = np.where(opacity > 0, fill, stroke).tolist()
    shows = ((opacity > 0) | (is_stroked & (stroke_opacity > 0))).tolist()
    counts = bulk.each("FPDFPath_CountSegments", handles)
    matrices, opacities = objects.matrices(rows), opacity.tolist()
    for index, (row, box) in enumerate(zip(rows, objects.boxes(rows), strict=True)):
        narrowest = min(box.width, box.height)
        if not shows[index] or narrowest < 0:
            continue
        parts = [("rule" if narrowest <= THICKEST_RULE else "path", box)]
        if narrowest >= _SMALLEST_BOX and counts[index] <= _MOST_SEGMENTS:
            outlines = _outlines(handles[index], counts[index], matrices[index])
            forms = [form_of(outline, filled=opacities[index] > 0) for outline in outlines]
            if forms and "path" not in forms:
                boxes = (objects.clipped(Bounds.of_points(outline), row) for outline in outlines)
                parts = list(zip(forms, boxes, strict=True))
        for form, part in parts:
            yield Shape(box=part, order=row, form=form, colour=paint[index], opacity=opacities[index])


def read_pictures(objects: Objects, page: Bounds) -> Iterator[Picture]:
    rows, handles = objects.rows(raw.FPDF_PAGEOBJ_IMAGE)
    pixels = np.maximum(bulk.outputs("FPDFImageObj_GetImagePixelSize", np.uint32, 2, handles), 1)
    # An image fills the unit square of its own space, so these are the sides of one of its pixels.
    sides = np.linalg.norm(objects.matrices(rows)[:, :2, :2], axis=2) / pixels
    for row, box, (across, down) in zip(rows, objects.boxes(rows), sides.tolist(), strict=True):
        if box.area and across and down:
            # A fax has half as many rows to the inch as columns, and is right that way.
            is_fax = box.area > 0.9 * page.area and abs(across / down - 0.49) < 0.02
            is_free = is_fax or min(across, down) > _COARSEST_PICTURE
            yield Picture(box=box, order=row, stretch=1 if is_free else across / down)


def _outlines(handle: bulk.Handle, count: int, matrix: NDArray[np.float64]) -> list[list[list[float]]]:
    """The points of each part of a path, with the control points of its curves."""
    segments = bulk.indexed("FPDFPath_GetPathSegment", handle, count)
    outlines: list[list[list[float]]] = []
    kinds = bulk.each("FPDFPathSegment_GetType", segments)
    for point, kind in zip(points(segments, matrix).tolist(), kinds, strict=True):
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append(point)
    return [outline for outline in outlines if len(outline) > 1]
