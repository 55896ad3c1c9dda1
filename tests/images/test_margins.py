import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.images import assert_margins

from ..checks import failure
from .drawing import encoded, marked, measured, page, pdf, touches


@given(
    st.integers(0, 70),
    st.integers(0, 60),
    st.sampled_from([("black", "white"), ("white", "navy"), ("#eee", "white"), ("white", (0, 0, 0, 0))]),
)
def test_each_margin_is_measured_to_the_pixel_on_any_ground(x, y, colours):
    image = marked((x, y, 30, 20), colours[0], paper=colours[1], mode="RGBA")
    assert list(measured(assert_margins, image).values()) == [y, 70 - x, 60 - y, x]


def test_content_at_the_limit_passes_and_one_pixel_further_fails():
    assert_margins(marked((10, 30, 30, 20)), at_least=10)
    [finding] = failure(assert_margins, marked((9, 30, 30, 20)), at_least=10).findings
    assert finding.message == "at 9,30,1,20: content is 9 px from the left edge"


def test_content_that_touches_an_edge_runs_off_it():
    assert "runs off the right edge" in str(failure(assert_margins, page(button_at=(250, 116))))


def test_each_side_may_have_its_own_width_and_zero_leaves_it_out():
    image = marked((0, 30, 30, 20))
    assert_margins(image, (30, 70, 30, 0))
    failure(assert_margins, image, (31, 70, 30, 0))


def test_a_gradient_is_ground():
    image = Image.linear_gradient("L").point(lambda level: 100 + level // 2).convert("RGB")
    image.paste("red", (40, 50, 200, 210))
    assert list(measured(assert_margins, image).values()) == [50, 56, 46, 40]


def test_jpeg_ripples_narrow_a_margin_by_less_than_a_block():
    assert_margins(encoded(page(), "JPEG", quality=75), 8)


def test_a_full_width_banner_is_content_unless_it_is_ignored():
    image = page()
    image.paste("navy", (0, 0, 320, 8))
    failure(assert_margins, image, (4, 0, 0, 0))
    assert_margins(image, 12, ignore=(0, 0, 320, 8))


def test_a_rule_across_the_page_does_not_turn_half_of_it_into_content():
    image = marked((0, 30, 100, 1))
    assert_margins(image, (30, 0, 49, 0))


def test_a_region_has_margins_of_its_own():
    assert_margins(page(), 4, region=(20, 116, 80, 26))
    assert touches(failure(assert_margins, page(), 16, region=(20, 116, 80, 26)).findings[0], 60, 130)


def test_margins_of_a_pdf_are_in_points_and_findings_name_the_page():
    deck = pdf("Short", "", "A line that is a good deal too long to fit")
    assert_margins(deck, 36, page=[1, 2])
    assert {finding.page for finding in failure(assert_margins, deck, (0, 72, 0, 0)).findings} == {3}


@pytest.mark.parametrize(("turn", "side"), [(0, "bottom"), (90, "left")])
def test_text_wholly_off_a_pdfs_page_is_found(turn, side):
    document = pypdfium2.PdfDocument(pdf("Lost", at=(36, 130)))
    document[0].set_mediabox(0, 44, 288, 144)
    document[0].set_rotation(turn)
    assert f"past the {side} edge" in str(failure(assert_margins, document))
    document.close()


def test_a_blank_page_is_an_error():
    with pytest.raises(CannotMeasure, match="blank"):
        assert_margins(Image.new("RGB", (50, 50), "white"))


@pytest.mark.parametrize("at_least", [0, -1, (1, 2), "wide"])
def test_a_width_that_makes_no_sense_is_an_error(at_least):
    with pytest.raises(CannotMeasure, match="at_least="):
        assert_margins(page(), at_least)
