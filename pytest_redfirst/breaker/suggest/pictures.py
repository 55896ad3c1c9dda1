"""The checks proposed for images and PDFs. Those that need no reference come first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from ... import images, layout, signatures
from ...corpus.kinds import IMAGE
from ...layout.chunk import geometry_of
from ...layout.complaints import WORDS, checks_named_by
from ...measurement import Box
from .proposals import Proposal, Samples
from .relevance import is_named

_LAYOUT = 4
"""The weight of a layout check, which knows what is text, over one that sees only pixels."""
_CONTRAST = r"contrast|faint|\bpale|washed|too light|gr[ae]y on|(light|white|dark) on"
_MARGINS = r"margin|bleed|(edges?|borders?|off|outside) (of )?the (page|slide|image)|(page|slide) edge"


@pytest.hookimpl(trylast=True)
def pytest_redfirst_suggest(samples: Samples) -> list[Proposal] | None:
    if not any(map(IMAGE.has, samples.rejected)):
        return None
    within = {"region": _around(samples.boxes)} if samples.boxes else {}
    return [
        *(_on_geometry(samples, within) if all(map(has_geometry, samples.rejected)) else ()),
        *_on_pixels(samples, within),
        *(
            Proposal(images.assert_similar, (each,), within, "tolerance", last_resort=True)
            for each in samples.references
        ),
    ]


def _on_geometry(samples: Samples, within: dict[str, Box]) -> Iterator[Proposal]:
    for name, words in WORDS.items():
        # On the whole page a check follows the text through a redesign, which it cannot do within a box.
        whole = Proposal(getattr(layout, name), about=rf"\b(?:{words})", weight=_LAYOUT)
        yield whole
        if within:
            yield replace(whole, kwargs=within, weight=1)


def _on_pixels(samples: Samples, within: dict[str, Box]) -> Iterator[Proposal]:
    # Margins are those of the page, whatever the place: the findings must only touch it.
    for proposal in (
        Proposal(images.assert_contrast, (), within, "at_least", _CONTRAST),
        Proposal(images.assert_margins, limit="at_least", about=_MARGINS),
    ):
        if is_named(proposal.about, samples.complaint):
            yield proposal
        elif not checks_named_by(samples.complaint):
            # Any change to a picture moves these values a little, so a limit fitted to them would be chance.
            yield replace(proposal, limit="")


def has_geometry(path: Path) -> bool:
    data = path.read_bytes() if path.is_file() else b""
    return signatures.suffix_for(data[: signatures.HEAD]) == ".pdf" or geometry_of(data) is not None


def _around(boxes: Sequence[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
    return left, top, right - left, bottom - top
