import re

import pypdfium2 as pdfium
import pytest
from build_deck import DECK

from pytest_redfirst import images, layout, red_first

PLACEHOLDER = re.compile(r"\b(TODO|TBD|XX+|lorem ipsum)\b|\{\w+\}", re.IGNORECASE)


def read_slides(path):
    with pdfium.PdfDocument(path) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


@pytest.fixture
def slides():
    return read_slides(DECK)


@red_first("text-overflows", candidate="build/deck.pdf")
def test_margins_are_clear(artifact):
    images.assert_margins(artifact, at_least=24)


@red_first("labels-collide", candidate="build/deck.pdf")
def test_nothing_overlaps(artifact):
    layout.assert_no_overlap(artifact)


@red_first("placeholder-left-in", fixture="slides", load=read_slides, match="placeholder")
def test_text_is_final(slides):
    for number, text in enumerate(slides, 1):
        assert text.strip(), f"slide {number} has no text"
        found = PLACEHOLDER.search(text)
        assert not found, f"slide {number} has the placeholder {found[0]!r}"
