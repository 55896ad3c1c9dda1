"""Reads a matplotlib figure while it is saved as a PNG.

Only drawing decides which ticks and labels show, where, and in what order. So for the time of one `savefig`
each artist's `draw` is wrapped, and the artist is noted as it is drawn.
"""

from __future__ import annotations

import io
import math
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colors
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import Collection
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.table import Cell
from matplotlib.text import Text
from numpy.typing import NDArray

from ..geometry import Bounds
from . import stored
from .outlines import form_of

_MISSING = r"Glyph (\d+) .*missing from"
_SMALLEST_PHOTO = 16
_STEP = 3
"""The points that stand for a path's ink are this many pixels apart."""


def capture(figure: Any) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # A missing glyph becomes a finding, which a project's `-W error` must not turn into a crash.
        warnings.filterwarnings("ignore", _MISSING)
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        # Ticks are made when they are first drawn.
        figure.draw_without_rendering()
        reader = _Reader(figure)
        with reader.listening():
            figure.savefig(buffer, format="png", backend="agg")
    geometry = reader.geometry()
    stored.withhold_hidden_text(geometry)
    return stored.store(buffer.getvalue(), geometry)


class _LineRecorder(RendererAgg):
    """Takes down the lines of a text in place of drawing them."""

    def __init__(self, dpi: float) -> None:
        super().__init__(1, 1, dpi)  # type: ignore[no-untyped-call]
        self.lines: list[tuple[float, float, str, Any, float, Any]] = []

    def flipy(self) -> bool:
        return False

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        self.lines.append((x, y, s, prop, angle, ismath))

    def draw_tex(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, *, mtext: Any = None
    ) -> None:
        self.lines.append((x, y, s, prop, angle, "TeX"))


class _Reader:
    """Collects the items of a figure. Saving may draw it several times, and the last time counts."""

    def __init__(self, figure: Any) -> None:
        self._figure = figure
        self._names = dict(_names(figure))
        self._is_replaying = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        figure = self._figure
        artists = {
            figure,
            *figure.findobj(
                lambda each: isinstance(each, Text | Patch | Line2D | Collection | AxesImage | Legend)
            ),
        }
        # These are drawn by their owners, who do not list them as children.
        artists |= {each.get_text() for each in artists if isinstance(each, Cell)}
        artists |= {each.get_bbox_patch() for each in artists if isinstance(each, Text)} - {None}
        own = {artist: vars(artist).get("draw") for artist in artists}
        for artist in artists:
            artist.draw = partial(self._draw, artist, artist.draw)
        try:
            yield
        finally:
            for artist, draw in own.items():
                del artist.draw
                if draw:
                    artist.draw = draw

    def geometry(self) -> stored.Geometry:
        """Of each path, only the points that lie in a legend are kept: a chart may have millions."""
        for shape, points in self._paths:
            near = [
                _inside(points(), legend)
                for legend in self._legends
                if legend.within(Bounds(*shape["box"]).grown(1)).area
            ]
            if near:
                shape["points"] = np.concatenate(near).round(1).tolist()
        return {"medium": "figure", "font_scale": self._dpi / 72, **self._items}

    def _draw(
        self, artist: Any, draw: Callable[..., object], renderer: Any, *args: Any, **kwargs: Any
    ) -> None:
        if self._is_replaying:
            return
        if artist is self._figure:
            self._start(renderer)
        elif isinstance(artist, Legend) and artist.get_visible():
            self._add_legend(artist, renderer)
        elif isinstance(artist, Patch) and artist.get_visible() and artist is not self._figure.patch:
            # A table's cell draws its text too, which must come after it.
            self._add_patch(artist)
        draw(renderer, *args, **kwargs)
        if not artist.get_visible():
            return
        if isinstance(artist, Text):
            self._add_text(artist, draw)
        elif isinstance(artist, AxesImage):
            self._add_image(artist, renderer)
        elif isinstance(artist, Line2D):
            self._add_line(artist)
        elif isinstance(artist, Collection):
            self._add_collection(artist)

    def _start(self, renderer: Any) -> None:
        self._dpi = self._figure.dpi
        self._page = Bounds(0, 0, *map(int, self._figure.bbox.size))
        self._recorder = _LineRecorder(self._dpi)
        self._items: dict[str, list[dict[str, Any]]] = {
            "texts": [],
            "shapes": [],
            "pictures": [],
            "missing": [],
        }
        self._paths: list[tuple[dict[str, Any], Callable[[], NDArray[np.float64]]]] = []
        self._legends: list[Bounds] = []
        self._count = 0

    def _add(self, kind: str, artist: Any, box: Bounds, **fields: Any) -> dict[str, Any]:
        self._count += 1
        item = {"box": _rounded(box), "order": self._count, "name": self._names.get(artist, ""), **fields}
        self._items[kind].append(item)
        return item

    def _flipped(self, points: Any) -> NDArray[np.float64]:
        """matplotlib counts upwards from the bottom."""
        flipped: NDArray[np.float64] = np.asarray(points, float).reshape(-1, 2) * [1, -1] + [
            0,
            self._page.bottom,
        ]
        return flipped

    def _bounds(self, points: Any) -> Bounds:
        flipped = self._flipped(points)
        return Bounds(*np.nanmin(flipped, axis=0).tolist(), *np.nanmax(flipped, axis=0).tolist())

    def _clip(self, artist: Any) -> Bounds:
        box = artist.get_clip_box() if artist.get_clip_on() else None
        return self._page if box is None else self._bounds(box.get_points()).within(self._page)

    def _add_text(self, text: Any, draw: Callable[..., object]) -> None:
        if not text.get_text().strip():
            return
        recorder: Any = self._recorder
        effects = text.get_path_effects()
        recorder.lines.clear()
        # With path effects the text would reach the recorder as outlines.
        text.set_path_effects([])
        self._is_replaying = True
        try:
            draw(recorder)
        finally:
            self._is_replaying = False
            text.set_path_effects(effects)
        paint = _paint(colors.to_rgba(text.get_color(), text.get_alpha()))
        for x, y, words, font, degrees, is_math in recorder.lines if paint["opacity"] else ():
            with warnings.catch_warnings(record=True, action="always") as caught:
                width, height, descent = recorder.get_text_width_height_descent(words, font, is_math)
            if not words.strip() or not math.isfinite(x + y):
                continue
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            ink = Bounds(0, -descent, width, height - descent).corners()
            corners = [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in ink]
            box = self._bounds(corners)
            item = self._add(
                "texts",
                text,
                box,
                text=words.strip(),
                size=round(font.get_size_in_points() * self._dpi / 72, 2),
                baseline=round(self._page.bottom - y, 2),
                clip=_rounded(self._clip(text)),
                **paint,
            )
            if degrees % 360:
                item["corners"] = self._flipped(corners).round(2).tolist()
            for found in filter(None, (re.match(_MISSING, str(each.message)) for each in caught)):
                self._add("missing", text, box, character=chr(int(found[1])), text=words.strip())
                break

    def _add_legend(self, legend: Any, renderer: Any) -> None:
        box = self._bounds(legend.get_window_extent(renderer).get_points())
        self._legends.append(box)
        if not legend.get_frame_on():
            self._add("shapes", legend, box, form="space", opacity=0, colour=0xFFFFFF)

    def _add_image(self, image: Any, renderer: Any) -> None:
        box, data = self._bounds(image.get_window_extent(renderer).get_points()), image.get_array()
        if data is None or not box.area:
            return
        rows, columns = data.shape[:2]
        # An array of values is a heat map, whose cells may have any proportions.
        is_photo = data.ndim == 3 and min(rows, columns) >= _SMALLEST_PHOTO
        opacity = float(np.mean(1 if image.get_alpha() is None else image.get_alpha()))
        stretch = round(box.width / box.height * rows / columns, 4) if is_photo else 1
        self._add("pictures", image, box.within(self._clip(image)), stretch=stretch or 1, opacity=opacity)

    def _add_patch(self, patch: Any) -> None:
        fill, edge = _paint(patch.get_facecolor()), _paint(patch.get_edgecolor())
        paint = fill if fill["opacity"] else {**edge, "opacity": 0}
        outlines = patch.get_path().to_polygons(patch.get_transform(), closed_only=False)
        if outlines and (fill["opacity"] or (edge["opacity"] and patch.get_linewidth())):
            form = (
                form_of(outlines[0].tolist(), filled=bool(fill["opacity"])) if len(outlines) == 1 else "path"
            )
            self._add_path(patch, np.concatenate(outlines), form, paint, is_joined=True)

    def _add_line(self, line: Any) -> None:
        points = line.get_transform().transform(line.get_path().vertices)
        paint = {**_paint(colors.to_rgba(line.get_color())), "opacity": 0}
        self._add_path(line, points, "path", paint, is_joined=line.get_linestyle() != "None")

    def _add_collection(self, collection: Any) -> None:
        paints = collection.get_facecolor() if len(collection.get_facecolor()) else collection.get_edgecolor()
        offsets = np.ma.filled(collection.get_offsets(), np.nan)
        if len(paints) and hasattr(collection, "get_sizes") and len(collection.get_sizes()):
            points = collection.get_offset_transform().transform(offsets)
            self._add_path(collection, points, "path", {**_paint(paints[0]), "opacity": 0}, is_joined=False)
        elif len(paints) and hasattr(collection, "set_verts"):
            for path in collection.get_paths()[:10]:
                points = collection.get_transform().transform(path.vertices)
                self._add_path(
                    collection, points, "path", {**_paint(paints[0]), "opacity": 0}, is_joined=True
                )

    def _add_path(
        self, artist: Any, points: NDArray[np.float64], form: str, paint: dict[str, Any], *, is_joined: bool
    ) -> None:
        finite = points[np.isfinite(points).all(axis=1)]
        if not len(finite):
            return
        box = self._bounds(finite).within(self._clip(artist))
        if min(box.width, box.height) < 0:
            return
        if is_joined and min(box.width, box.height) < 0.5:
            form = "rule"
        shape = self._add("shapes", artist, box, form=form, **paint)
        if form == "path":
            flipped = self._flipped(points)
            self._paths.append((shape, partial(_along, flipped) if is_joined else lambda: flipped))


def _along(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The corners of a line, and points between those that lie far apart."""
    steps = np.diff(points, axis=0)
    counts = np.nan_to_num(np.hypot(*steps.T) / _STEP, posinf=0).clip(0, 500).astype(int)
    owners = np.repeat(np.arange(len(steps)), counts)
    shares = (np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)) / counts[owners]
    return np.concatenate([points, points[owners] + steps[owners] * shares[:, None]])


def _inside(points: NDArray[np.float64], box: Bounds) -> NDArray[np.float64]:
    inside: NDArray[np.float64] = points[((points > box[:2]) & (points < box[2:])).all(axis=1)]
    return inside[:: max(1, len(inside) // 50)]


def _paint(rgba: Any) -> dict[str, Any]:
    return {"colour": int(colors.to_hex(rgba)[1:], 16), "opacity": round(float(rgba[3]), 2)}


def _rounded(box: Bounds) -> list[float]:
    return [round(side, 2) for side in box]


def _names(figure: Any) -> Iterator[tuple[Any, str]]:
    """What messages call the parts of the figure."""
    for number, axes in enumerate(figure.axes):
        of = f" of axes[{number}]" if len(figure.axes) > 1 else ""
        yield axes.patch, f"axes[{number}]"
        yield axes.title, f"the title{of}"
        for letter, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            yield axis.label, f"the {letter} label{of}"
            for label in axis.findobj(Text):
                if label is not axis.label:
                    yield label, f"the {letter} ticks{of}"
        yield from ((image, f"the image{of}") for image in axes.images)
    for legend in figure.findobj(Legend):
        yield from ((part, "the legend") for part in (legend, legend.get_frame(), *legend.get_texts()))
