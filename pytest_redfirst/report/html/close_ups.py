"""Two pictures to be seen together: a rejected one beside today's, or an old reference beside the new."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...corpus.kinds import FONT, IMAGE
from ...errors import RedfirstError
from ...measurement import Finding
from ...verdicts.problems import Notice
from ..previews.pictures import drawn
from .embedding import Picture, raster

if TYPE_CHECKING:
    from PIL.Image import Image

MOST = 12
"""Pairs of each kind on one page."""

_SMALLEST_VIEW = (380, 190)
"""About the width of a phone, so that the fault is shown there at its own size."""
_LARGEST = (900, 700)
_MARGIN = 24
_MARK = "#e000b0"


class Side(NamedTuple):
    """One of the two files, with what a gate found in it."""

    label: str
    name: str
    path: Path
    findings: Sequence[Finding] = ()


class Figure(NamedTuple):
    """A side as the page holds it."""

    label: str
    name: str
    picture: Picture


def pair(one: Side, other: Side, chars: str = "") -> list[Figure]:
    """Empty unless both can be drawn. A side with no fault of its own shows the place of the other's."""
    with suppress(RedfirstError, OSError):
        pictures = [_drawn(one, other, chars), _drawn(other, one, chars)]
        sought = dict.fromkeys(
            Path(each.part) for side in (one, other) for each in side.findings if each.part
        )
        parts = [Side("Missing", path.name, path) for path in sought][:1]
        pictures += [drawn(each.path) for each in parts]
        if pictures[0] and pictures[1]:
            return [
                Figure(side.label, side.name, raster(picture, _LARGEST))
                for side, picture in zip((one, other, *parts), pictures, strict=True)
                if picture
            ]
    return []


def approved(notices: Sequence[Notice], root: Path) -> dict[int, list[list[Figure]]]:
    """For each notice of an approval, by its position: the old and the new of each reference."""
    replaced = [(at, each) for at, notice in enumerate(notices) for each in notice.get("references", ())]
    pairs: dict[int, list[list[Figure]]] = {}
    for at, each in replaced[:MOST]:
        old, new = (
            Side("Before", each["new"], root / each["old"]),
            Side("Approved", each["new"], root / each["new"]),
        )
        pairs.setdefault(at, []).append(pair(old, new))
    return pairs


def _drawn(side: Side, other: Side, chars: str) -> Image | None:
    if FONT.has(side.path):
        return drawn(side.path, side.findings, chars=chars)
    if not IMAGE.has(side.path):
        return None
    from PIL import ImageDraw

    from ...images.reading import opened
    from ...images.reading.colour import on_backdrop

    fault = next(
        (each for each in (*side.findings, *other.findings) if each.box and not each.everywhere), None
    )
    with opened(side.path) as document:
        page = on_backdrop(document.page(min((fault and fault.page) or 1, document.count))).convert("RGB")
        if not (fault and fault.box):
            return page
        x, y, width, height = (each * document.scale for each in fault.box)
    if fault in side.findings:
        ImageDraw.Draw(page).rectangle((x - 4, y - 4, x + width + 3, y + height + 3), outline=_MARK, width=2)
    across = min(page.width, max(width + 2 * _MARGIN, _SMALLEST_VIEW[0] * document.scale))
    down = min(page.height, max(height + 2 * _MARGIN, _SMALLEST_VIEW[1] * document.scale))
    left = max(0, min(x + (width - across) // 2, page.width - across))
    top = max(0, min(y + (height - down) // 2, page.height - down))
    return page.crop((left, top, left + across, top + down))
