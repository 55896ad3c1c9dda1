"""More makers like those of `layout_documents.py`, with other producers and designs.

Needs python-pptx, python-docx, PyMuPDF and LibreOffice's `soffice`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from .layout_documents import FONTS, LACKING, PORTRAIT, Style

TALK = (
    "overlap-title overlap-caption overlap-arrow clipped-bullets clipped-table clipped-note legible-tiny "
    "legible-glyph aligned-step aligned-gap stretched-photo blank-slide"
)


def talk(style: Style, defect: str, file: Path) -> None:
    """A deck on PowerPoint's default template, with placeholders, a table and a native chart."""
    from pptx import Presentation
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE
    from pptx.enum.shapes import MSO_SHAPE
    from pptx.enum.text import MSO_AUTO_SIZE
    from pptx.util import Pt

    show = Presentation()

    def slide(layout: int, title: str) -> Any:
        added = show.slides.add_slide(show.slide_layouts[layout])
        added.shapes.title.text = title
        for each in added.placeholders:
            each.text_frame.auto_size = MSO_AUTO_SIZE.NONE
        return added

    def fill(shape: Any, words: str, size: float) -> None:
        shape.text_frame.text, shape.text_frame.word_wrap = words, True
        for paragraph in shape.text_frame.paragraphs:
            paragraph.runs[0].font.size = Pt(size)

    def points(*lengths: float) -> list[int]:
        return [Pt(each) for each in lengths]

    page = slide(1, " ".join(style.lines[:3]) if defect == "overlap-title" else style.topics[0])
    lines = style.lines * 3 if defect == "clipped-bullets" else style.lines[:4]
    fill(page.placeholders[1], "\n".join(lines) + f" {LACKING}" * (defect == "legible-glyph"), 26)
    page = slide(5, style.topics[1])
    for index in range(4):
        fault = defect if index == style.odd else ""
        x, y = 40 + style.nudge * (fault == "aligned-step"), 130 + 90 * index
        y += style.nudge * (fault == "aligned-gap")
        step = page.shapes.add_shape(MSO_SHAPE.FLOWCHART_ALTERNATE_PROCESS, *points(x, y, 230, 64))
        fill(step, style.prose if fault == "clipped-note" else style.topics[index + 2], 18)
    height = 258 * (style.stretch if defect == "stretched-photo" else 1) * 0.9
    page.shapes.add_picture(str(PORTRAIT), *points(420, 125, 198, height))
    fill(
        page.shapes.add_textbox(*points(400, 470, 290, 30)),
        style.lines[4],
        4 if defect == "legible-tiny" else 14,
    )
    place = (410, 474) if defect == "overlap-caption" else (400, 500)
    fill(page.shapes.add_textbox(*points(*place, 290, 30)), "Photo: the archive", 14)
    page = slide(5, style.topics[6])
    rows = 16 if defect == "clipped-table" else 5
    table = page.shapes.add_table(rows, 2, *points(30, 130, 300, 30 * rows)).table
    for row in range(rows):
        table.cell(row, 0).text, table.cell(row, 1).text = style.topics[row % 8], style.amounts[row % 6]
    data = CategoryChartData()
    data.categories = ["Q1", "Q2", "Q3"]
    data.add_series(style.topics[7], [style.random.randint(20, 60) for _ in range(3)])
    page.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *points(360, 130, 330, 280), data)
    page.shapes.add_shape(
        MSO_SHAPE.LEFT_ARROW, *points(215, 185 if defect == "overlap-arrow" else 320, 110, 50)
    )
    if defect == "blank-slide":
        show.slides.add_slide(show.slide_layouts[6])
    show.save(str(file.with_suffix(".pptx")))


LETTER = (
    "overlap-leading clipped-row clipped-indent legible-tiny legible-glyph aligned-item aligned-amount "
    "stretched-photo blank-page"
)


def letter(style: Style, defect: str, file: Path) -> None:
    from docx import Document
    from docx.enum.table import WD_ROW_HEIGHT_RULE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Pt

    document = Document()
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = style.font, Pt(style.size)
    document.sections[0].header.paragraphs[0].text = f"Allotment society: {style.topics[0]}"
    document.sections[0].footer.paragraphs[0].text = "Registered charity 20417"
    document.add_heading(style.topics[1], 0)
    paragraph = document.add_paragraph(style.prose + f" {LACKING}" * (defect == "legible-glyph"))
    if defect == "overlap-leading":
        paragraph.paragraph_format.line_spacing = Pt(style.size / 2)
    if defect == "clipped-indent":
        paragraph.paragraph_format.left_indent = Pt(-110)
    for index, line in enumerate(style.lines[:4]):
        item = document.add_paragraph(line, "List Number" if style.odd == 1 else "List Bullet")
        if defect == "aligned-item" and index == 2:
            item.paragraph_format.left_indent = Pt(18 + style.nudge)
    table = document.add_table(5, 2, "Light Grid Accent 1")
    for index, row in enumerate(table.rows):
        row.cells[0].text = " ".join(style.lines[:3]) if index == 1 else style.topics[index]
        amount = row.cells[1].paragraphs[0]
        amount.text, amount.alignment = style.amounts[index], WD_ALIGN_PARAGRAPH.RIGHT
        if defect == "aligned-amount" and index == 3:
            amount.paragraph_format.right_indent = Pt(style.nudge)
    if defect == "clipped-row":
        table.rows[1].height, table.rows[1].height_rule = Pt(1.8 * style.size), WD_ROW_HEIGHT_RULE.EXACTLY
    if defect == "blank-page":
        document.add_page_break()
    document.add_page_break()
    document.add_picture(
        str(PORTRAIT), Pt(128 * (style.stretch if defect == "stretched-photo" else 1)), Pt(150)
    )
    document.add_paragraph().add_run(style.lines[5]).font.size = Pt(4 if defect == "legible-tiny" else 8)
    document.save(str(file.with_suffix(".docx")))


TICKETS = (
    "overlap-seat overlap-seal clipped-name clipped-edge legible-tiny legible-glyph aligned-ticket "
    "stretched-photo blank-page"
)


def tickets(style: Style, defect: str, file: Path) -> None:
    import pymupdf

    document = pymupdf.open()
    page = document.new_page(width=842, height=595)
    font = {"fontname": "own", "fontfile": str(FONTS / "STIXGeneral.ttf")}
    page.draw_rect(page.rect, fill=(0.1, 0.12, 0.2))
    page.insert_text(
        (720 if defect == "clipped-edge" else 40, 50), "Winter concerts", fontsize=28, color=(1, 1, 1), **font
    )
    for index in range(6):
        fault = defect if index == style.odd else ""
        x, y = 40 + 260 * (index % 3), 90 + 230 * (index // 3) + style.nudge * (fault == "aligned-ticket")
        page.draw_rect((x, y, x + 230, y + 200), fill=(1, 0.97, 0.88), color=None, radius=0.06)
        name = style.lines[0] if fault == "clipped-name" else style.topics[index]
        page.insert_text(
            (x + 14, y + 32), name + f" {LACKING}" * (fault == "legible-glyph"), fontsize=18, **font
        )
        page.insert_text((x + 14, y + 60), "Doors open at seven", fontsize=style.size, **font)
        page.insert_text(
            (x + (60 if fault == "overlap-seat" else 150), y + 60), f"Seat {index + 11}", fontsize=12, **font
        )
        page.insert_text(
            (x + 14, y + 188), "No refunds", fontsize=3.5 if fault == "legible-tiny" else 7, **font
        )
        width = 77 * (style.stretch if fault == "stretched-photo" else 1)
        page.insert_image((x + 14, y + 76, x + 14 + width, y + 166), filename=PORTRAIT, keep_proportion=False)
        page.draw_circle(
            (x + 70, y + 40) if fault == "overlap-seal" else (x + 185, y + 150), 24, fill=(0.8, 0.2, 0.2)
        )
    if defect == "blank-page":
        document.new_page(width=842, height=595).draw_rect((0, 0, 842, 595), fill=(0.1, 0.12, 0.2))
    document.save(file)


FIGURE = (
    "overlap-pie overlap-suptitle overlap-legend overlap-years clipped-names clipped-suptitle legible-tiny "
    "legible-glyph aligned-panel stretched-photo"
)


def figure(style: Style, defect: str) -> Figure:
    drawn = Figure(figsize=(11, 6.5), dpi=style.random.choice([72, 100, 130]))
    (ranks, pie, years), (boxes, spread, photo) = drawn.subplots(2, 3)
    drawn.subplots_adjust(0.04 if defect == "clipped-names" else 0.1, 0.08, 0.96, 0.86, 0.45, 0.4)
    title = style.prose if defect == "clipped-suptitle" else style.lines[0]
    drawn.suptitle(title, y=0.9 if defect == "overlap-suptitle" else 0.98, fontsize=15)
    numbers = np.random.default_rng(style.random.randrange(99))
    ranks.barh(style.topics[:5], numbers.integers(5, 50, 5))
    ranks.set_title("By team" + f" {LACKING}" * (defect == "legible-glyph"))
    shares = [60, 37, 1, 1, 1] if defect == "overlap-pie" else [30, 25, 20, 13, 12]
    pie.pie(shares, labels=style.topics[:5], textprops={"fontsize": 9})
    pie.set_title("Shares")
    years.errorbar(range(2012, 2024), numbers.normal(10, 1, 12), 0.5, fmt="o-")
    years.set_xticks(range(2012, 2024, 1 if defect == "overlap-years" else 4))
    boxes.boxplot(numbers.normal(size=(40, 3)))
    boxes.set_ylabel("Deviation", fontsize=4 if defect == "legible-tiny" else 10)
    for index in range(2):
        spread.hist(numbers.normal(index, 1, 300), alpha=0.6, label=style.topics[index + 5])
    spread.set_ylim(0, 150)
    spread.legend(loc="lower center" if defect == "overlap-legend" else "upper right")
    photo.imshow(Image.open(PORTRAIT), aspect=style.stretch if defect == "stretched-photo" else 1)
    if defect == "aligned-panel":
        boxes.set_position(boxes.get_position().translated(0, -style.nudge / 500))
        photo.set_aspect("equal", adjustable="datalim")
    return drawn


MAKERS = {
    "PowerPoint template": (talk, TALK.split()),
    "Word letter": (letter, LETTER.split()),
    "PyMuPDF": (tickets, TICKETS.split()),
}
