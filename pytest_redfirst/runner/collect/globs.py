"""`candidate=`: from a path or a glob to files, and a test case for each."""

from __future__ import annotations

import glob
import os
from collections.abc import Mapping
from pathlib import Path

import pytest

from ...corpus.names import is_litter
from .options import filled

CANDIDATE_PARAMETER = "redfirst_candidate"


def matches(candidate: str, root: Path, parameters: Mapping[str, object]) -> list[Path]:
    """A name that exists is taken as it is, since fonts are often called `Brand[wght].ttf`."""
    if (literal := root / filled(candidate, parameters, str)).exists():
        return [literal]
    found = glob.glob(filled(candidate, parameters), root_dir=root, recursive=True)  # noqa: PTH207
    return sorted({root / name for name in found if not is_litter(Path(name).name)})


def add_a_case_for_each_file(metafunc: pytest.Metafunc) -> None:
    given = (mark.kwargs.get("candidate") for mark in metafunc.definition.iter_markers("red_first"))
    candidate = next((os.fspath(each) for each in given if isinstance(each, str | os.PathLike)), "")
    root = metafunc.config.rootpath
    if "{" in candidate or not glob.has_magic(candidate) or (root / candidate).exists():
        return
    if files := matches(candidate, root, {}):
        shared = Path(os.path.commonpath([file.parent for file in files]))
        # Not a parameter of `artifact` itself: pytest would sort the whole session by it.
        metafunc.fixturenames.append(CANDIDATE_PARAMETER)
        ids = [file.relative_to(shared).as_posix() for file in files]
        metafunc.parametrize(CANDIDATE_PARAMETER, files, ids=ids)
