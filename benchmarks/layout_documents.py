"""Documents and charts from five producers, each sound and with one defect at a time.

A maker takes a `Style` and the name of a defect, or "sound". The name starts with the check that should fail.
Needs python-pptx, typst, weasyprint, fpdf2 and LibreOffice's `soffice`.
"""

# The lines of Typst and HTML are kept whole.
# ruff: noqa: E501

from __future__ import annotations

import logging
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

PORTRAIT = Path(mpl.get_data_path(), "sample_data", "grace_hopper.jpg")
FONTS = Path(mpl.get_data_path(), "fonts", "ttf")
TOPICS = "Harvest Storage Packing Freight Repairs Training Permits Suppliers Lighting Signage Budget Hiring"
SENTENCES = [
    "Orders rose in every region but the north.",
    "Two of the five vans need new tyres.",
    "The cold room was full for nine days.",
    "We paid the last invoice in August.",
    "Most visitors came by bus or on foot.",
    "The survey closes at the end of May.",
]
LACKING = "ราคา"
"""No font that the makers use has these."""


class Style:
    """What a seed picks."""

    def __init__(self, seed: int) -> None:
        self.random = pick = random.Random(seed)
        self.topics = pick.sample(TOPICS.split(), 8)
        self.lines = pick.sample(SENTENCES, 6)
        self.prose = " ".join(self.lines)
        self.font = pick.choice(["DejaVu Sans", "Liberation Sans", "Liberation Serif", "DejaVu Serif"])
        self.accent, self.pale = pick.choice(
            [("1d4e89", "e3edf9"), ("8a2b3d", "fbe9e7"), ("2d6a4f", "e8f3ec")]
        )
        self.size = pick.choice([9, 10, 11])
        self.count = pick.choice([4, 5])
        self.odd = pick.randrange(1, 3)
        self.nudge = pick.uniform(4, 9)
        self.stretch = pick.choice([0.7, 0.8, 1.25, 1.45])
        self.amounts = [f"{pick.uniform(5, 4000):,.2f}" for _ in range(6)]


DECK = (
    "overlap-title overlap-boxes overlap-picture clipped-card clipped-bottom clipped-right clipped-label "
    "legible-tiny legible-glyph aligned-low aligned-gap stretched-photo blank-slide"
)


def deck(style: Style, defect: str, file: Path) -> None:
    from pptx import Presentation
    from pptx.dml.color import RGBColor
    from pptx.enum.shapes import MSO_SHAPE
    from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
    from pptx.util import Pt

    show = Presentation()
    show.slide_width, show.slide_height = Pt(960), Pt(540)

    def write(
        slide: Any, box: list[float], words: str, size: float, shape: Any = None, wrap: bool = True
    ) -> None:
        lengths = [Pt(each) for each in box]
        item = slide.shapes.add_shape(shape, *lengths) if shape else slide.shapes.add_textbox(*lengths)
        if shape:
            item.fill.solid()
            item.fill.fore_color.rgb = RGBColor.from_string(style.pale)
        frame = item.text_frame
        frame.text, frame.word_wrap, frame.auto_size = words, wrap, MSO_AUTO_SIZE.NONE
        frame.vertical_anchor = MSO_ANCHOR.TOP
        for run in (run for paragraph in frame.paragraphs for run in paragraph.runs):
            run.font.size, run.font.name, run.font.color.rgb = Pt(size), style.font, RGBColor(30, 30, 30)

    def new_slide(title: str) -> Any:
        slide = show.slides.add_slide(show.slide_layouts[6])
        write(slide, [50, 30, 860, 50], title, 32)
        write(slide, [50, 500, 400, 26], f"Autumn review, slide {len(show.slides)}", 12)
        return slide

    slide = new_slide(" ".join(style.lines[:2]) if defect == "overlap-title" else style.topics[0])
    write(slide, [50, 78, 860, 32], style.lines[2] + (f" {LACKING}" * (defect == "legible-glyph")), 18)
    shape = style.random.choice([MSO_SHAPE.RECTANGLE, MSO_SHAPE.ROUNDED_RECTANGLE])
    pitch = 880 / style.count
    for index in range(style.count):
        fault = defect if index == style.odd else ""
        x = 50 + index * pitch + style.nudge * (fault == "aligned-gap")
        words = f"{style.topics[index + 1]}\n{style.prose if fault == 'clipped-card' else style.lines[index]}"
        write(slide, [x, 150 + style.nudge * (fault == "aligned-low"), pitch - 24, 150], words, 16, shape)
    label = style.lines[3] if defect == "clipped-label" else "Next steps"
    write(slide, [380, 440, 150, 36], label, 16, MSO_SHAPE.ROUNDED_RECTANGLE, wrap=False)
    if defect == "blank-slide":
        new_slide("")
    slide = new_slide(style.topics[7])
    body = "\n".join(style.lines * 4 if defect == "clipped-bottom" else style.lines[:4])
    write(slide, [470, 120, 460, 300], body, 18)
    note = (
        [480, 146, 400, 30]
        if defect == "overlap-boxes"
        else [760 if defect == "clipped-right" else 50, 450, 400, 30]
    )
    write(slide, note, "Source: the stock count of last September", 4 if defect == "legible-tiny" else 14)
    width = 256 * (style.stretch if defect == "stretched-photo" else 1)
    slide.shapes.add_picture(
        str(PORTRAIT), Pt(290 if defect == "overlap-picture" else 56), Pt(120), Pt(width), Pt(300)
    )
    show.save(str(file.with_suffix(".pptx")))


REPORT = (
    "overlap-leading overlap-stamp overlap-cell clipped-box clipped-page clipped-callout legible-tiny "
    "legible-glyph aligned-tile aligned-amount stretched-photo blank-page"
)


def typst_report(style: Style, defect: str, file: Path) -> None:
    import typst

    def when(name: str, faulty: object, sound: object = "") -> object:
        return faulty if defect == name else sound

    tiles = ", ".join(
        f"move(dy: {when('aligned-tile', style.nudge * (index == style.odd), 0)}pt, rect(width: 100%, height: 44pt, "
        f'radius: 4pt, fill: rgb("{style.pale}"))[{style.topics[index]} \\ *{index + 3}4%*])'
        for index in range(style.count)
    )
    rows = ", ".join(
        f"[{style.topics[index]}{when('overlap-cell', f'#h(-8pt)#box(width: 300pt)[{style.lines[1]}]') if index == 2 else ''}], "
        f"[{style.lines[index]}], align({when('aligned-amount', 'left', 'right') if index == 3 else 'right'})[{amount}]"
        for index, amount in enumerate(style.amounts)
    )
    source = f"""
#set page(paper: "a4", header: [Field report #h(1fr) {style.topics[7]}], numbering: "1")
#set text(font: "{style.font}", size: {style.size}pt)
#set par(justify: true)
#block(width: 260pt, text(20pt, par(justify: false, leading: {when("overlap-leading", -0.3, 0.5)}em)[{style.lines[0]}]))
{style.prose} {when("legible-glyph", LACKING)} The mean is $sqrt(x_i^2 + y_i^2) / n$.#footnote[{style.lines[4]}]
{when("overlap-stamp", f'#place(dx: 120pt, dy: -24pt, rect(fill: rgb("{style.accent}"), text(white)[Approved]))')}

#grid(columns: (1fr,) * {style.count}, gutter: 12pt, {tiles})
#table(columns: (90pt, 1fr, 80pt), stroke: 0.5pt + gray, {rows})
#block(width: 240pt, height: {when("clipped-callout", "36pt", "auto")}, inset: 8pt, stroke: 1pt)[{style.prose}]
#block(width: 300pt, height: {when("clipped-box", "2.6em", "auto")}, clip: {when("clipped-box", "true", "false")})[{style.prose}]
{when("clipped-page", f"#box(width: 900pt)[{style.prose}]")}
#pagebreak() {when("blank-page", "#pagebreak()")}
= {style.topics[1]}
- {style.lines[1]}
  - {style.lines[2]}
- {style.lines[3]}
#figure(image("{PORTRAIT.name}", width: {128 * when("stretched-photo", style.stretch, 1)}pt, height: 150pt, fit: "stretch"),
  caption: text({when("legible-tiny", 3.5, style.size)}pt)[{style.lines[5]}])
"""
    file.write_bytes(typst.compile(source.encode(), root=str(PORTRAIT.parent)))


BROCHURE = {
    "overlap-leading": "h1{line-height:.45}",
    "overlap-pulled": "h2{margin-top:-1.1em}",
    "overlap-badge": ".badge{top:24pt;right:auto;left:60pt}",
    "clipped-hidden": ".tile:nth-child(2){height:3.6em;overflow:hidden}",
    "clipped-tile": ".tile{height:2.2em}.tiles{margin-bottom:60pt}",
    "clipped-button": ".button{width:50pt;white-space:nowrap}",
    "clipped-page": ".lead{white-space:nowrap}",
    "legible-tiny": "small{font-size:4pt}",
    "legible-glyph": f".lead::after{{content:' {LACKING}'}}",
    "aligned-tile": ".tile:nth-child(3){position:relative;top:5pt}",
    "aligned-bullet": "li:nth-child(2){margin-left:5pt}",
    "stretched-photo": "img{height:95pt}",
    "blank-page": "body::after{content:'';display:block;break-before:page;height:1pt}",
}


def weasyprint_brochure(style: Style, defect: str, file: Path) -> None:
    import weasyprint

    tiles = "".join(
        f"<div class=tile><b>{style.topics[n]}</b><br>{style.lines[n]}</div>" for n in range(style.count)
    )
    html = f"""<style>@page{{size:letter;margin:50pt;@bottom-center{{content:'Open day, page ' counter(page)}}}}
body{{font:{style.size}pt/1.4 '{style.font}';position:relative}} p{{margin:0}} h1{{width:300pt;color:#{style.accent}}}
.badge{{position:absolute;right:0;top:0;padding:5pt 12pt;border-radius:12pt;background:#{style.accent};color:#fff}}
.tiles{{display:flex;gap:10pt}} img{{width:115pt;float:right}} h2{{margin:12pt 0}}
.tile{{flex:1;height:8em;padding:6pt;border:1pt solid #{style.accent};background:#{style.pale}}}
.button{{display:inline-block;padding:6pt;margin:8pt 0;border-radius:4pt;background:#{style.pale}}}
{BROCHURE.get(defect, "")}</style><h1>{style.lines[5]}</h1><span class=badge>Free entry</span>
<p class=lead>{style.prose}<h2>{style.topics[6]} and more</h2><div class=tiles>{tiles}</div>
<ul>{"".join(f"<li>{line}" for line in style.lines[:4])}</ul><img src="{PORTRAIT.as_uri()}">
<p><span class=button>Book your place today</span><p><small>{style.lines[0]}</small>"""
    weasyprint.HTML(string=html).write_pdf(file)


STATEMENT = (
    "overlap-name overlap-logo clipped-cell clipped-bottom legible-tiny aligned-box stretched-logo blank-page"
)


def fpdf_statement(style: Style, defect: str, file: Path) -> None:
    from fpdf import FPDF

    class Statement(FPDF):
        def footer(self) -> None:
            self.set_xy(30, -40)
            self.cell(text=f"Statement of account, sheet {self.page_no()}")

    pdf = Statement(unit="pt")
    pdf.add_font("own", fname=FONTS / "DejaVuSerif.ttf")
    family = style.random.choice(["helvetica", "times", "own"])
    pdf.set_font(family, size=style.size)
    pdf.set_auto_page_break(False)
    pdf.add_page()
    pdf.text(40, 60, " ".join(style.lines[:2]) if defect == "overlap-name" else "Northgate Growers")
    pdf.text(260, 60, "Account 20417")
    width = 51.2 * (style.stretch if defect == "stretched-logo" else 1)
    pdf.image(PORTRAIT, 290 if defect == "overlap-logo" else 480, 30, width, 60)
    for index in range(style.count):
        pdf.set_xy(40 + 104 * index, 110 + style.nudge * (defect == "aligned-box" and index == style.odd))
        pdf.cell(94, 34, style.topics[index], border=1, align="C")
    pdf.set_xy(40, 170)
    for index in range(40 if defect == "clipped-bottom" else 6):
        is_long = defect == "clipped-cell" and index == 2
        pdf.cell(110, 20, style.lines[0] if is_long else style.topics[index % 8], border=1)
        pdf.cell(260, 20, str(index + 2), border=1, align="R")
        pdf.cell(90, 20, style.amounts[index % 6], border=1, align="R")
        pdf.set_xy(40, pdf.y + 20)
    with pdf.local_context(font_size_pt=3 if defect == "legible-tiny" else 7):
        pdf.text(40, 100, style.lines[4])
    if defect == "blank-page":
        pdf.add_page()
    pdf.output(str(file))


CHART = (
    "overlap-ticks overlap-legend overlap-titles overlap-notes clipped-label clipped-legend legible-tiny "
    "legible-glyph aligned-panel stretched-photo"
)


def chart(style: Style, defect: str) -> Figure:
    figure = Figure(figsize=(10, 6))
    (bars, lines, dots), (areas, heat, photo) = panels = figure.subplots(2, 3)
    hspace = 0.16 if defect == "overlap-titles" else 0.6
    figure.subplots_adjust(0.035 if defect == "clipped-label" else 0.09, 0.1, 0.96, 0.92, 0.35, hspace)
    numbers = np.random.default_rng(style.random.randrange(99))
    bars.bar_label(
        bars.bar(style.topics[:6], numbers.integers(10, 90, 6), color=f"#{style.accent}"), fontsize=8
    )
    bars.tick_params("x", rotation=0 if defect == "overlap-ticks" else 45)
    bars.margins(y=0.2)
    x = np.linspace(0, 10, 60)
    for index in range(2):
        lines.plot(x, np.sin(x + index), label=style.topics[index])
    lines.set_ylim(-1.1, 3)
    lines.legend(loc="lower center" if defect == "overlap-legend" else "upper left", frameon=style.odd == 1)
    lines.set_xlabel("Weeks since planting")
    dots.scatter(*numbers.normal(size=(2, 30)), label="Samples taken", alpha=0.5)
    dots.set(xlim=(-4, 4), ylim=(-4, 7))
    dots.legend(loc="upper left", bbox_to_anchor=(0.8, 1) if defect == "clipped-legend" else None)
    areas.stackplot(x, x, 10 - x / 2)
    areas.grid(True)
    areas.annotate("First frost", (2, 11), (1, 13), arrowprops={"arrowstyle": "->"})
    areas.text(3, 13.2 if defect == "overlap-notes" else 6, "Late harvest")
    areas.set_ylabel("Tonnes")
    heat.imshow(numbers.random((5, 24)), aspect="auto")
    heat.tick_params(labelsize=3 if defect == "legible-tiny" else 9)
    photo.imshow(Image.open(PORTRAIT), aspect="auto" if defect == "stretched-photo" else "equal")
    photo.set_axis_off()
    for axes, topic in zip(panels.flat, style.topics, strict=False):
        axes.set_title(topic + f" {LACKING}" * (defect == "legible-glyph" and axes is dots))
    if defect == "aligned-panel":
        lines.set_position(lines.get_position().translated(0, style.nudge / 432))
    return figure


def chart_pdf(style: Style, defect: str, file: Path) -> None:
    with mpl.rc_context({"pdf.fonttype": 3 if style.odd == 1 else 42}):
        chart(style, defect).savefig(file)


MAKERS = {
    "deck": (deck, DECK.split()),
    "typst": (typst_report, REPORT.split()),
    "weasyprint": (weasyprint_brochure, list(BROCHURE)),
    "fpdf2": (fpdf_statement, STATEMENT.split()),
    "chart": (chart_pdf, CHART.split()),
}


def cases(defects: list[str], seeds: range) -> list[tuple[str, int]]:
    """Each defect with each seed, and four times as many sound ones as seeds."""
    sound = [*seeds, *(1000 + 10 * seed + more for seed in seeds for more in range(3))]
    return [(defect, seed) for seed in seeds for defect in defects] + [("sound", seed) for seed in sound]


def documents(folder: Path, makers: dict[str, Any], seeds: range) -> Iterator[tuple[str, str, Path]]:
    """Producer, defect and PDF. Files that the folder already holds are kept."""
    logging.getLogger("weasyprint").setLevel(logging.ERROR)
    folder.mkdir(parents=True, exist_ok=True)
    for producer, (make, defects) in makers.items():
        files = {case: folder / f"{make.__name__}-{case[1]}-{case[0]}.pdf" for case in cases(defects, seeds)}
        for (defect, seed), file in files.items():
            if not file.exists():
                make(Style(seed), defect, file)
        unconverted = [
            each for file in files.values() if not file.exists() for each in folder.glob(f"{file.stem}.*x")
        ]
        if unconverted:
            command = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder, *unconverted]
            subprocess.run(command, check=True, capture_output=True)
        yield from ((producer, defect, file) for (defect, _), file in files.items())
