"""How many seeded defects the layout checkers catch, and how many sound inputs they pass, beside their peers.

A defect counts as caught only by its own check. A peer catches it with any layout finding that the sound
input did not have. Needs Python 3.12 for layoutlens, overset, and what the makers need.
"""

from __future__ import annotations

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pytest_redfirst import layout
from pytest_redfirst.corpus.place import Place
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.measurement import CheckFailed, Finding

from . import layout_documents, layout_held_out
from .layout_inputs import async_page, gathered, real_pages, real_pdfs
from .timing import print_table

CHECKS = {
    "overlap": layout.assert_no_overlap,
    "clipped": layout.assert_not_clipped,
    "legible": layout.assert_legible,
    "aligned": layout.assert_aligned,
    "stretched": layout.assert_not_stretched,
    "blank": layout.assert_no_blank_pages,
    "sound": layout.assert_sound,
}
SEEDS = range(2, 4)
SEEDER = Path(__file__).with_name("layout_seeds.js").read_text(encoding="utf-8")
SEEDED_IN_A_PAGE = 2
# The peers also judge contrast, the size of targets, focus and wordiness, which are left out.
LENS_CLASSES = {"overlap", "clipping", "viewport-protrusion", "page-overflow", "truncation", "text-occlusion"}
OVERSET_RULES = "OVS001,OVS002,OVS003,OVS004,OVS101,OVS201,OVS202"

Tally = dict[str, Counter[tuple[bool, bool]]]
"""For each row of a table, how often an input that is (faulty, flagged) was seen."""


def findings(name: str, source: object, **options: Any) -> tuple[Finding, ...]:
    try:
        CHECKS[name.split("-")[0]](source, **options)
    except CheckFailed as failure:
        return failure.findings
    return ()


def note(tally: Tally, row: str, defect: str, flagged: object, what: object) -> None:
    is_faulty = defect != "sound"
    tally[row][is_faulty, bool(flagged)] += 1
    if is_faulty != bool(flagged) and not row.startswith(("layoutlens", "overset")):
        said = [each.message for each in flagged][:3] if isinstance(flagged, tuple) else []
        print("missed" if is_faulty else "flagged", what, *said, sep="\n  ", file=sys.stderr, flush=True)


def show(title: str, tally: Tally) -> None:
    def share(right: int, wrong: int) -> str:
        return f"{right} of {right + wrong}" if right + wrong else ""

    rows = [
        (row, share(seen[True, True], seen[True, False]), share(seen[False, False], seen[False, True]))
        for row, seen in tally.items()
    ]
    print_table(title, ["Inputs", "Defects caught", "Unchanged ones passed"], rows)


def made(folder: Path, makers: Any, figure: Any, figure_defects: str, title: str) -> None:
    tally: Tally = defaultdict(Counter)
    for producer, defect, file in layout_documents.documents(folder / "made", makers, SEEDS):
        note(tally, producer, defect, findings(defect, file), file.name)
    for defect, seed in layout_documents.cases(figure_defects.split(), SEEDS):
        drawn = figure(layout_documents.Style(seed), defect)
        note(tally, "matplotlib figure", defect, findings(defect, drawn), f"figure {seed} {defect}")
    show(title, tally)


def decks(folder: Path) -> None:
    def overset(deck: Path) -> Counter[str]:
        command = [sys.executable, "-c", "from overset.cli import main; main()", deck, "--format", "json"]
        printed = subprocess.run([*command, "--select", OVERSET_RULES], capture_output=True, text=True).stdout
        return Counter(re.findall(r'"code": "(OVS\d+)"', json.dumps(json.loads(printed))))

    tally: Tally = defaultdict(Counter)
    usual: dict[str, Counter[str]] = {}
    files = sorted(folder.glob(f"made/talk-{SEEDS[0]}-*.pptx")) + sorted(
        folder.glob(f"made/deck-{SEEDS[0]}-*.pptx")
    )
    for deck in sorted(files, key=lambda file: "sound" not in file.name):
        maker, _, defect = deck.stem.split("-", 2)
        found = overset(deck)
        note(tally, "layout", defect, findings(defect, deck.with_suffix(".pdf")), deck.name)
        note(tally, "overset", defect, found - usual.get(maker, Counter()), deck.name)
        usual.setdefault(maker, found)
    show("Decks, beside overset", tally)


def pdfs(folder: Path) -> None:
    tally: Tally = defaultdict(Counter)
    for file, data, numbers in real_pdfs(folder):
        for number in numbers:
            try:
                found = findings("sound", data, page=number)
            except CannotMeasure as refusal:
                print("refused", file, number, refusal, file=sys.stderr)
            else:
                note(tally, "Real PDF pages", "sound", found, file)
    show("Real PDFs", tally)


async def web(folder: Path) -> None:
    # Without this, a library that layoutlens imports asks the network for a price list.
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    from layoutlens.layout import LayoutScorer

    async def lens() -> Counter[str]:
        report = await LayoutScorer(probe_focus=False).scan_page(page)
        return Counter(each.defect_class for each in report.findings if each.defect_class in LENS_CLASSES)

    def at(box: Any, found: Iterable[Finding]) -> list[tuple[int, ...] | None]:
        return [each.box for each in found if Place(box=box).is_touched_by("", each.box)]

    tally: Tally = defaultdict(Counter)
    defects = re.findall(r'^    "(\w+-\w+)":', SEEDER, re.MULTILINE)
    used: Counter[str] = Counter()
    async with async_page() as page:
        for file, width in real_pages(folder):
            await page.set_viewport_size({"width": width, "height": 1000})
            await page.goto(file.as_uri())
            try:
                captured = await layout.capture(page)
                found = findings("sound", captured)
            except CannotMeasure as refusal:
                print("refused", file, refusal, file=sys.stderr)
                continue
            if found:
                (folder / f"flagged-{file.parents[1].name}-{file.stem}.png").write_bytes(captured)
            note(tally, "layout", "sound", found, f"{file} {width}")
            note(tally, "layoutlens", "sound", usual := await lens(), file)
            pick, seeded = random.Random(file.name), 0
            for defect in sorted(defects, key=lambda each: (used[each], pick.random())):
                if seeded < SEEDED_IN_A_PAGE and (
                    box := await page.evaluate(SEEDER, [defect, pick.randrange(999)])
                ):
                    seeded, used[defect] = seeded + 1, used[defect] + 1
                    captured = await layout.capture(page)
                    new = set(at(box, findings(defect, captured))) - set(at(box, found))
                    if not new:
                        (folder / f"missed-{file.stem}-{defect}.png").write_bytes(captured)
                    note(tally, "layout", defect, new, f"{file} {defect} {box}")
                    note(tally, "layoutlens", defect, await lens() - usual, file)
                    await page.goto(file.as_uri())
    show("Real web pages with seeded defects, beside layoutlens", tally)


def held_out(folder: Path) -> None:
    made(folder, layout_held_out.MAKERS, layout_held_out.figure, layout_held_out.FIGURE, "Other designs")


def main(data: Path | None) -> None:
    warnings.simplefilter("ignore")
    folder = gathered(data)
    made(folder, layout_documents.MAKERS, layout_documents.chart, layout_documents.CHART, "Made documents")
    held_out(folder)
    decks(folder)
    pdfs(folder)
    asyncio.run(web(folder))
