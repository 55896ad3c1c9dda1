"""The page on which a person sees the samples: numbered, in a shuffled order, and otherwise alike."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2

from ...corpus.storage import files_in
from ...errors import RedfirstError
from ...report.previews import plain_picture
from .answers import Sample
from .blinding import BlindSamples

_SHOWN_BYTES = 200_000
_SHOWN_FILES = 50


class _Part(NamedTuple):
    """One file of a sample, as the page shows it."""

    name: str
    link: str
    picture: str = ""
    text: str = ""
    cut: bool = False


def write_page(blind: BlindSamples, order: Sequence[Sample], folder: Path) -> Path:
    shown = []
    for number, sample in enumerate(order, start=1):
        (folder / str(number)).mkdir()
        file, picture = blind.hand_out(sample, folder / str(number))
        files = files_in(file) if file.is_dir() else [(file.name, file)]
        parts = [
            _part(name, path, picture or _drawn(path, folder / f"{number}-{index}.png"), folder)
            for index, (name, path) in enumerate(files[:_SHOWN_FILES])
        ]
        shown.append({"parts": parts, "more": len(files) - len(parts), "link": _link(file, folder)})
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    page = folder / "review.html"
    html = jinja2.Template(template, autoescape=True).render(questions=blind.questions, samples=shown)
    page.write_text(html, encoding="utf-8", errors="replace")
    return page


def _drawn(path: Path, target: Path) -> Path | None:
    if path.suffix.lower() == ".svg":
        return path
    try:
        picture = plain_picture(path)
    except RedfirstError:
        return None
    if picture:
        target.write_bytes(picture)
    return target if picture else None


def _part(name: str, path: Path, picture: Path | None, folder: Path) -> _Part:
    if picture:
        return _Part(name, _link(path, folder), picture=_link(picture, folder))
    with path.open("rb") as file:
        text = file.read(_SHOWN_BYTES).decode("utf-8-sig", "replace")
        return _Part(name, _link(path, folder), text="" if "\0" in text else text, cut=bool(file.read(1)))


def _link(path: Path, folder: Path) -> str:
    return quote(path.relative_to(folder).as_posix())
