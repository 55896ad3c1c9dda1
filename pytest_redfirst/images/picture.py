"""Reference, actual and difference side by side, with the findings boxed and the small ones enlarged."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont

from ..measurement import Finding
from .reading import Source, opened
from .reading.colour import on_backdrop
from .reading.document import Document
from .selection import Rect
from .sizes import best_cut

WIDTH = 1400
_PAGES = 4
_PLAIN_PAGES = 12
_CLOSE_UPS = 4
_GAP = 10
_LINE = 22
_PAPER = "#dfe2e6"
_INK = "#1c2128"
_MID_GREY = "#b4b4b4"
"""Both white and black show on it."""
_MARK = "#e5007d"

Panels = dict[str, Image.Image]


def picture(
    actual: Source,
    reference: Source | None = None,
    findings: Iterable[Finding] = (),
    part: Source | None = None,
) -> Image.Image:
    """With neither a reference nor findings, a plain rendering that says nothing of where it came from.

    A `part` that was sought and not found, or one that a finding names, is shown above the pages.
    """
    findings = list(findings)
    if part is None:
        part = next((finding.part for finding in findings if Path(finding.part).is_file()), None)
    with ExitStack() as stack:
        shown = {"actual": stack.enter_context(opened(actual))}
        if reference is not None:
            shown = {"reference": stack.enter_context(opened(reference, "reference")), **shown}
        elif not findings:
            return _plain(shown["actual"])
        rows = list(_rows(shown, findings))
        if part is not None:
            sought = on_backdrop(stack.enter_context(opened(part, "part")).page(1), _MID_GREY)
            rows.insert(0, _labelled(_shrunk(sought, WIDTH // 2, 300), "not found"))
        return _stacked(rows)


def leaves_pages_out(source: Source) -> bool:
    """Whether its plain rendering does."""
    with opened(source) as document:
        return document.count > _PLAIN_PAGES


def _plain(document: Document) -> Image.Image:
    if document.count == 1:
        return _shrunk(on_backdrop(document.page(1)), WIDTH, 4 * WIDTH)
    width = (WIDTH - 3 * _GAP) // 2
    numbers = range(1, min(document.count, _PLAIN_PAGES) + 1)
    pages = [_shrunk(on_backdrop(document.page(number)), width, WIDTH) for number in numbers]
    rows = [_beside(pages[first : first + 2]) for first in range(0, len(pages), 2)]
    if document.count > len(pages):
        rows.insert(0, _text(f"Only the first {len(pages)} of {document.count} {document.noun}s", WIDTH))
    return _stacked(rows)


def _rows(documents: dict[str, Document], findings: Sequence[Finding]) -> Iterator[Image.Image]:
    longest = max(documents.values(), key=lambda document: document.count)
    numbers = list(dict.fromkeys(finding.page or 1 for finding in findings)) or range(1, longest.count + 1)
    numbers = sorted(numbers[:_PAGES])
    width = (WIDTH - _GAP) // (3 if len(documents) > 1 else 1) - _GAP
    for number in numbers:
        panels = _panels(documents, number)
        whole = Rect(0, 0, max(p.width for p in panels.values()), max(p.height for p in panels.values()))
        here = [finding for finding in findings if (finding.page or 1) == number]
        boxed = [(found.message, Rect.of_box(found.box, longest.scale)) for found in here if found.box]
        boxes = [rect for _, rect in boxed]
        zoom = _zoom(whole, width, 900 if len(numbers) == 1 else 560)
        suffix = f", {longest.noun} {number}" if longest.numbered(number) else ""
        yield _beside(
            [_labelled(_part(page, whole, zoom, boxes), name + suffix) for name, page in panels.items()]
        )
        yield from (_text(found.message, WIDTH) for found in here if found.everywhere and not found.box)
        for message, rect in boxed[: max(1, _CLOSE_UPS // len(numbers))]:
            yield _text(message, WIDTH)
            part = _surroundings(rect, whole, width)
            small = math.prod(rect.size) < math.prod(whole.size) / 4
            if small and not part.empty and (closer := _zoom(part, width, 200)) > 1.5 * zoom:
                yield _beside([_part(page, part, closer, [rect]) for page in panels.values()])


def _panels(documents: dict[str, Document], number: int) -> Panels:
    pages = {name: document.page(number) for name, document in documents.items() if number <= document.count}
    panels = {name: on_backdrop(page, _MID_GREY) for name, page in pages.items()}
    panels = {name: panels.get(name) or Image.new("RGB", (1, 1), _PAPER) for name in documents}
    if len(pages) > 1:
        # Boxes are places in the actual, so the reference gets a gap where the actual has new lines.
        for axis in (0, 1):
            if pages["actual"].size[axis] > pages["reference"].size[axis]:
                cut = best_cut(pages["actual"], pages["reference"], axis)
                panels["reference"] = cut.undone_on(panels["reference"], _PAPER)
    if len(panels) > 1:
        panels["difference"] = _difference(panels["actual"], panels["reference"])
    return panels


def _difference(actual: Image.Image, reference: Image.Image) -> Image.Image:
    """A pale copy of the reference, red where it differs. Faint changes are strengthened."""
    whole = (0, 0, max(actual.width, reference.width), max(actual.height, reference.height))
    actual, reference = actual.crop(whole), reference.crop(whole)
    red, green, blue = ImageChops.difference(actual, reference).split()
    change = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    pale = reference.convert("L").point(lambda level: 205 + level * 50 // 255).convert("RGB")
    pale.paste("#d40000", mask=change.point(lambda level: min(255, round(24 * math.sqrt(level)))))
    return pale


def _surroundings(rect: Rect, whole: Rect, width: int) -> Rect:
    """The place with something of its context. Of a long one only the start, so that it can be read."""
    across = min(max(rect.size[0] + 40, width // 4), width)
    down = min(max(rect.size[1] + 20, across // 4), 200)
    left = rect.left - max(20, (across - rect.size[0]) // 2)
    top = rect.top - max(10, (down - rect.size[1]) // 2)
    left, top = max(0, min(left, whole.right - across)), max(0, min(top, whole.bottom - down))
    return Rect(left, top, left + across, top + down).within(whole)


def _zoom(part: Rect, width: int, height: int) -> float:
    zoom = min(width / part.size[0], height / part.size[1], 8)
    return math.floor(zoom) if zoom > 1 else zoom


def _part(page: Image.Image, part: Rect, zoom: float, boxes: Sequence[Rect]) -> Image.Image:
    def scaled(size: tuple[int, int]) -> tuple[int, int]:
        return max(1, round(size[0] * zoom)), max(1, round(size[1] * zoom))

    panel = Image.new("RGB", scaled(part.size), _PAPER)
    there = part.within(Rect(0, 0, *page.size))
    if not there.empty:
        method = Image.Resampling.NEAREST if zoom >= 1 else Image.Resampling.LANCZOS
        panel.paste(page.resize(scaled(there.size), method, there, reducing_gap=2))
    pen = ImageDraw.Draw(panel)
    for box in boxes:
        outline = box.moved(-part.left, -part.top).times(zoom).grown(4)
        pen.rectangle(outline.within(Rect(0, 0, panel.width - 1, panel.height - 1)), outline=_MARK, width=2)
    return panel


def _shrunk(page: Image.Image, width: int, height: int) -> Image.Image:
    whole = Rect(0, 0, *page.size)
    return _part(page, whole, min(1, _zoom(whole, width, height)), [])


def _font(text: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font has little but ASCII, and a finding may quote any label."""
    for name in () if text.isascii() else ("DejaVuSans.ttf", "Arial.ttf", "LiberationSans-Regular.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, 14)
    return ImageFont.load_default(15)


def _text(text: str, width: int) -> Image.Image:
    font = _font(text)
    line = Image.new("RGB", (min(width - 2 * _GAP, math.ceil(font.getlength(text)) + 1), _LINE), _PAPER)
    ImageDraw.Draw(line).text((0, 2), text, _INK, font)
    return line


def _labelled(panel: Image.Image, label: str) -> Image.Image:
    line = _text(label, WIDTH)
    sheet = Image.new("RGB", (max(panel.width, line.width), panel.height + _LINE), _PAPER)
    sheet.paste(line)
    sheet.paste(panel, (0, _LINE))
    return sheet


def _beside(panels: Sequence[Image.Image]) -> Image.Image:
    step = max(panel.width for panel in panels) + _GAP
    row = Image.new("RGB", (step * len(panels) - _GAP, max(panel.height for panel in panels)), _PAPER)
    for index, panel in enumerate(panels):
        row.paste(panel, (index * step, 0))
    return row


def _stacked(rows: Sequence[Image.Image]) -> Image.Image:
    size = max(row.width for row in rows) + 2 * _GAP, sum(row.height + _GAP for row in rows) + _GAP
    sheet, top = Image.new("RGB", size, _PAPER), _GAP
    for row in rows:
        sheet.paste(row, (_GAP, top))
        top += row.height + _GAP
    return sheet
