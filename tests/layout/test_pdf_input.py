"""Selections, findings, and PDFs that are turned, scanned, locked or large."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst import layout
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.layout.complaints import WORDS, checks_named_by
from pytest_redfirst.layout.geometry import Bounds, meeting
from pytest_redfirst.measurement import Readings

from ..checks import failure
from .pdfs import image, pdf, text

BODY = text(20, 250, "The quarter in figures")
TINY = text(20, 60, "Terms apply", 4)


def test_region_ignore_and_page_choose_what_counts():
    document = pdf(BODY, BODY + TINY)
    [finding] = failure(layout.assert_sound, document).findings
    assert (finding.page, finding.box) == (2, (20, 57, 22, 4))
    failure(layout.assert_sound, document, region=finding.box)
    failure(layout.assert_sound, document, ignore=(200, 0, 50, 50))
    layout.assert_sound(document, page=1)
    layout.assert_sound(document, ignore=finding.box)
    layout.assert_sound(document, region=(0, 200, 400, 100))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"page": 2}, "past the end"),
        ({"region": (300, 0, 200, 50)}, "reaches outside"),
        ({"region": (300, 0, 50, 50)}, "no text where the document was checked"),
        ({"ignore": (0, 0, 400, 300)}, "covers all"),
        ({"at_least": 0}, "not a number from"),
    ],
)
def test_options_that_would_check_nothing_are_refused(options, reason):
    with pytest.raises(CannotMeasure, match=reason):
        layout.assert_legible(pdf(BODY + TINY), **options)


@pytest.mark.parametrize(
    ("keys", "box"),
    [
        ("/Rotate 90", (239, 20, 4, 22)),
        ("/Rotate 180", (358, 239, 22, 4)),
        ("/Rotate 270", (57, 358, 4, 22)),
        ("/UserUnit 0.5", (10, 28, 11, 3)),
        ("/CropBox [10 20 390 280]", (10, 37, 22, 4)),
    ],
)
def test_boxes_are_those_of_the_page_as_it_is_shown(keys, box):
    layout.assert_sound(pdf(BODY, page_keys=keys))
    [finding] = failure(layout.assert_sound, pdf(BODY + TINY, page_keys=keys)).findings
    assert finding.box == box


@pytest.mark.parametrize("recognised", ["", text(20, 60, "Invoice", style="3 Tr")])
def test_a_scan_is_refused_and_is_not_blank(recognised):
    scan = pdf(image(0, 0, 400, 300) + recognised)
    layout.assert_no_blank_pages(scan)
    for check in (layout.assert_sound, layout.assert_no_overlap, layout.assert_not_clipped):
        with pytest.raises(CannotMeasure, match=r"no text.*A scan"):
            check(scan)


def test_a_locked_cut_or_huge_pdf_is_refused():
    lock = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O (%b) /U (%b)>> /ID [(a) (a)]" % (
        b"o" * 32,
        b"u" * 32,
    )
    for document, reason in [
        (pdf(BODY).replace(b"/Root", lock + b" /Root"), "encrypted"),
        (pdf(BODY)[:-200], "truncated"),
        (pdf(BODY, size=(14400, 14400)), "the limit is 80 million"),
    ]:
        with pytest.raises(CannotMeasure, match=reason):
            layout.assert_sound(document)


def test_a_pile_of_text_gets_a_verdict_and_one_finding():
    pile = "".join(text(20 + n % 7, 60 + n % 5, f"Line {n}") for n in range(600))
    assert len(failure(layout.assert_no_overlap, pdf(pile)).findings) == 1


def test_a_cause_is_one_finding_across_pages_only_where_its_box_is_the_same():
    findings = failure(layout.assert_legible, pdf(TINY, TINY, text(90, 200, "Source", 4))).findings
    assert [finding.page for finding in findings] == [1, 3]
    assert findings[0].message.endswith("(and 1 more like it, on pages 1, 2)")


def test_the_report_gets_the_margin_and_a_picture():
    with Readings() as readings:
        layout.assert_legible(pdf(BODY + text(20, 60, "Terms apply", 7)))
    assert "smallest text 7 pt (at least 5 pt)" in map(str, readings.measurements)
    assert failure(layout.assert_legible, pdf(BODY + TINY)).draw().width > 400


def test_quoted_text_cannot_steer_a_terminal_or_a_runner():
    message = str(failure(layout.assert_legible, pdf(text(20, 60, r"\033[2J ##[error] a\nb", 4))))
    assert "\x1b" not in message
    assert "##[" not in message
    assert len(message.splitlines()) == 2


@pytest.mark.parametrize(
    ("complaint", "check"),
    [
        ("The ticks collide", "no_overlap"),
        ("label-clipped", "not_clipped"),
        ("The last line runs off the slide", "not_clipped"),
        ("The footnote is too small", "legible"),
        ("Cards don't line up", "aligned"),
        ("The logo looks squashed", "not_stretched"),
        ("There is an empty last page", "no_blank_pages"),
    ],
)
def test_a_complaint_names_its_check(complaint, check):
    assert checks_named_by(complaint) == [f"assert_{check}"]
    assert set(WORDS) == set(layout.__all__) - {"assert_sound", "capture"}
    assert not checks_named_by("The total is wrong, and the button has a pale colour")


BOXES = st.lists(
    st.tuples(*[st.integers(0, 12)] * 2, *[st.integers(1, 6)] * 2).map(Bounds.of_box), max_size=12
)


@given(BOXES, BOXES)
def test_the_sweep_finds_what_trying_every_pair_finds(ones, others):
    def every_pair(first, second):
        return [(i, j) for i, a in enumerate(first) for j, b in enumerate(second) if a.within(b).area]

    assert sorted(meeting(ones, others)) == every_pair(ones, others)
    assert sorted(tuple(sorted(pair)) for pair in meeting(ones)) == [
        (i, j) for i, j in every_pair(ones, ones) if i < j
    ]
