"""`red_first`: the marker, with types."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict, Unpack

import pytest


class RedOptions(TypedDict, total=False):
    """The options that say what counts as red. `gate.using` takes these."""

    match: str | re.Pattern[str]
    raises: type[BaseException] | tuple[type[BaseException], ...]
    only: str


class MarkerOptions(RedOptions, total=False):
    """All the options of the marker."""

    candidate: str | os.PathLike[str]
    fixture: str
    load: Callable[[Path], object]
    together: bool


def red_first(defect: str, **options: Unpack[MarkerOptions]) -> pytest.MarkDecorator:
    """Make a test a gate: it must fail on every rejected artifact of `defect` before it may pass.

    candidate: a path or glob, absolute or from the rootdir. The `artifact` fixture gives each match.
    fixture: the test's own fixture that gives the candidate. Recorded artifacts take its place.
    load: turns a path into what the test expects.
    match: a pattern that the failure must contain.
    raises: exceptions that count as red, besides failed assertions.
    only: a glob for the names of the recorded artifacts to face. It may name a parameter: "{page}-*".
    together: on a class or module, its tests are one gate.

    With neither `candidate` nor `fixture`, the test faces the defect's old code.
    """
    marker: pytest.MarkDecorator = pytest.mark.red_first(defect, **options)
    return marker
