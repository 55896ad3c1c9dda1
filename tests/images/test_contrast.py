import pytest
from PIL import Image, ImageDraw

from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.images import assert_contrast

from ..checks import failure
from .drawing import encoded, font, marked, measured, page, pdf, touches

TOTAL = (16, 52, 90, 22)


def label(*inks, paper="white", size=14):
    image = Image.new("RGB", (24 * size, 3 * size), paper)
    for index, ink in enumerate(inks):
        ImageDraw.Draw(image).text((size + 6 * size * index, size), "Still, it is 1.", ink, font(size))
    return image


@pytest.mark.parametrize("size", [12, 16, 72])
@pytest.mark.parametrize(
    ("ink", "paper", "ratio"),
    [("black", "white", 21), ("#767676", "white", 4.54), ("white", "#2563eb", 5.17), ("red", "blue", 2.15)],
)
def test_the_ratio_is_wcags(ink, paper, ratio, size):
    assert measured(assert_contrast, label(ink, paper=paper, size=size))["contrast"] == pytest.approx(
        ratio, abs=0.01
    )


def test_the_lightest_grey_that_wcag_allows_passes_and_the_next_fails():
    assert_contrast(label("#767676"))
    assert "#777777 on #ffffff is 4.478:1" in str(failure(assert_contrast, label("#777")))
    assert_contrast(label("#777"), at_least=3)


def test_strong_text_does_not_cover_for_faint_text_beside_it():
    findings = failure(assert_contrast, label("black", "#aaa")).findings
    assert min(finding.box[0] for finding in findings) == pytest.approx(98, abs=2)


def test_on_a_whole_page_only_the_faint_text_is_found():
    assert_contrast(page())
    [finding] = failure(assert_contrast, page(ink="#aaa")).findings
    assert touches(finding, 40, 63)
    assert_contrast(page(ink="#aaa"), ignore=TOTAL)
    assert_contrast(page(ink="#aaa"), region=(0, 80, 320, 80))
    failure(assert_contrast, page(ink="#aaa"), region=TOTAL)


def test_a_faint_border_is_not_text():
    image = label("black")
    ImageDraw.Draw(image).rounded_rectangle((4, 4, 200, 38), 6, outline="#ddd")
    assert_contrast(image)


def test_text_on_a_button_is_judged_against_the_button():
    failure(assert_contrast, page(button="#60a5fa"), region=(10, 110, 100, 40))
    assert_contrast(page(paper="#aaa"), region=(10, 110, 100, 40))


def test_jpeg_ripples_are_not_text():
    assert_contrast(encoded(label("black"), "JPEG", quality=75))


def test_text_that_can_hardly_be_seen_is_still_found():
    failure(assert_contrast, label("#fcfcfc"))
    failure(assert_contrast, marked((20, 20, 40, 20), "#ccc"))


def test_a_pdf_is_checked_page_by_page():
    assert_contrast(pdf("One", "Two", colour="#767676"))
    assert [each.page for each in failure(assert_contrast, pdf("", "Two", colour="#999")).findings] == [2]


def test_a_region_with_nothing_in_it_is_an_error():
    with pytest.raises(CannotMeasure, match="no text"):
        assert_contrast(page(), region=(150, 110, 50, 30))
