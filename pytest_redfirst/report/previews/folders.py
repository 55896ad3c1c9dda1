"""A folder as the list of its files, with a picture of the first that has one."""

from __future__ import annotations

import pytest

from ...corpus.storage import files_in
from ...text import counted
from . import Preview, Subject
from .pictures import drawn


@pytest.hookimpl(trylast=True)
def pytest_redfirst_preview(subject: Subject) -> Preview | None:
    if not subject.path.is_dir():
        return None
    files = files_in(subject.path)
    listing = "\n".join(f"{file.stat().st_size:>11,} B  {name}" for name, file in files)
    caption = f"A folder of {counted(len(files), 'file')}"
    for name, file in files:
        if (picture := drawn(file)) is not None:
            return Preview(picture=picture, text=listing, caption=f"{caption}. The picture is of {name}")
    return Preview(text=listing, caption=caption)
