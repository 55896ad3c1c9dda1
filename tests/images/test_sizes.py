"""A line or two of background at an edge is noise. Any other change of size says what came in, and where."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from pytest_redfirst.images import assert_similar, assert_ssim

from ..checks import failure
from .drawing import marked, measured, page, pdf, touches

slight = st.sampled_from([(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)])


def widened(image, left=0, top=0, right=0, bottom=0, colour="white"):
    return ImageOps.expand(image, (left, top, right, bottom), colour)


def with_rows(image, y, count, colour="white"):
    rows = np.asarray(image)
    return np.vstack([rows[:y], np.asarray(Image.new("RGB", (image.width, count), colour)), rows[y:]])


@given(slight, slight, st.sampled_from(["white", "#0f172a"]))
def test_up_to_two_lines_of_background_pass_at_any_edge_and_in_either_order(across, down, paper):
    small = page(paper=paper, ink="#888")
    large = widened(small, across[0], down[0], across[1], down[1], paper)
    assert_similar(large, small)
    assert measured(assert_similar, large, small) == measured(assert_similar, small, large)


def test_one_picture_may_be_wider_and_the_other_taller():
    assert_similar(widened(page(nudge=(0.4, 0.3)), left=2), widened(page(), bottom=1))


def test_a_side_bar_may_go_on_into_the_new_line():
    def with_bar(height):
        return marked((0, 0, 30, height), "#1e293b", (100, height))

    assert_similar(with_bar(82), with_bar(80))


def test_a_transparent_line_is_background_too():
    icon = marked((9, 9, 20, 20), paper=(0, 0, 0, 0), mode="RGBA")
    assert_similar(widened(icon, right=1, colour=(0, 0, 0, 0)), icon)
    failure(assert_similar, widened(icon, right=1, colour="white"), icon)


def test_a_low_tolerance_and_ssim_still_ask_for_the_same_size():
    [finding] = failure(assert_similar, widened(page(), right=1), page(), tolerance=0).findings
    assert finding.message == "resized from 320x160 px to 321x160 px: 1 px of background added at the right"
    failure(assert_ssim, widened(page(), right=1), page())


@pytest.mark.parametrize(
    ("actual", "words"),
    [
        (widened(page(), bottom=3), "3 px of background added at the bottom"),
        (widened(page(), left=12), "12 px of background added at the left"),
        (widened(page(), left=8, right=8), "16 px of background added at the left and the right"),
        (widened(page(), bottom=1, colour="black"), "1 px with content added at the bottom"),
        (widened(page(), top=2, colour="red"), "2 px with content added at the top"),
        (with_rows(page(), 44, 20, "orange"), "20 px with content added at y=44"),
        (page().crop((0, 0, 320, 150)), "10 px of background lost at the bottom"),
        (page().crop((0, 0, 320, 120)), "40 px with content lost at the bottom"),
        (
            widened(page(), right=5).crop((0, 0, 325, 156)),
            "5 px of background added at the right, and 4 px of background lost at the bottom",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_change_of_size_fails_at_any_tolerance_and_says_what_and_where(actual, words):
    [finding] = failure(assert_similar, actual, page(), tolerance=99).findings
    assert finding.message.endswith(f" px: {words}")
    assert finding.everywhere
    assert finding.box is None


def test_a_mark_in_the_new_lines_is_not_background():
    actual = widened(page(), right=2)
    actual.paste("black", (320, 70, 322, 74))
    failure(assert_similar, actual, page())
    failure(assert_similar, page(), actual)


@pytest.mark.parametrize("lines", [2, 30])
def test_the_rest_is_still_compared_and_boxes_are_in_the_actual(lines):
    *_, finding = failure(assert_similar, widened(page(icon=0), lines, lines), page()).findings
    assert finding.box == (270 + lines, 118 + lines, 15, 15)
    *_, finding = failure(assert_similar, page(icon=0), widened(page(), lines, lines)).findings
    assert finding.box == (270, 118, 15, 15)


def test_what_lies_below_new_rows_is_compared_with_itself():
    resized, missing = failure(assert_similar, with_rows(page(icon=0), 44, 20, "orange"), page()).findings
    assert "resized" in resized.message
    assert touches(missing, 277, 145)


def test_an_ignored_box_holds_on_a_slightly_larger_picture():
    assert_similar(widened(page(icon=0), left=2), page(), ignore=(268, 116, 18, 18))
    assert_similar(page(icon=0), widened(page(), left=2), ignore=(270, 116, 18, 18))


def test_a_page_of_a_pdf_is_named_and_measured_in_points():
    finding, *_ = failure(assert_similar, pdf("a", size=(300, 144)), pdf("a")).findings
    assert (
        finding.message
        == "page 1: resized from 288x144 pt to 300x144 pt: 12 pt of background added at the right"
    )
    assert finding.page == 1
