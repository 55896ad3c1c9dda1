"""Any other file: text as it is, or as a diff against its reference. HTML is text too."""

from __future__ import annotations

import difflib
from pathlib import Path

import pytest

from ...text import counted
from . import Preview, Subject

_READ_BYTES = 200_000
_COMPARED_LINES = 2000


@pytest.hookimpl(trylast=True)
def pytest_redfirst_preview(subject: Subject) -> Preview:
    text, size = _start_of(subject.path), subject.path.stat().st_size
    if not text or "\0" in text:
        return Preview(caption=f"A file of {counted(size, 'byte')}, with no preview.")
    whole = size <= _READ_BYTES
    svg = text if whole and subject.path.suffix.lower() == ".svg" else ""
    if whole and subject.reference and (diff := _diff(subject.reference, text)):
        return Preview(svg=svg, diff=diff, caption="How it differs from its reference")
    return Preview(svg=svg, text=text, caption="" if whole else f"The start of {counted(size, 'byte')}")


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(_READ_BYTES).decode("utf-8-sig", "replace")


def _diff(reference: Path, text: str) -> str:
    if not reference.is_file() or reference.stat().st_size > _READ_BYTES:
        return ""
    before, after = _start_of(reference).splitlines(), text.splitlines()
    if max(len(before), len(after)) > _COMPARED_LINES:
        return ""
    return "\n".join(difflib.unified_diff(before, after, "reference", "actual", lineterm=""))
