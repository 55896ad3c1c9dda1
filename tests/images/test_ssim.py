import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.metrics import structural_similarity

from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.images import assert_ssim, ssim

from ..checks import failure
from .drawing import encoded, measured, page, pdf, speckled, touches


def whole_image_ssim(first, second):
    with warnings.catch_warnings(action="ignore"):
        return structural_similarity(np.asarray(first), np.asarray(second), channel_axis=2)


@given(
    st.tuples(st.integers(7, 90), st.integers(7, 280)),
    st.lists(st.tuples(st.integers(0, 89), st.integers(0, 279), st.integers(1, 40)), max_size=4),
)
def test_the_score_is_scikit_images_for_the_whole_picture(size, blots):
    reference = speckled(size)
    actual = reference.copy()
    for x, y, side in blots:
        x, y = x % size[0], y % size[1]
        actual.paste("teal", (x, y, x + side, y + side))
    assert ssim(encoded(actual), encoded(reference)) == pytest.approx(
        whole_image_ssim(actual, reference), abs=1e-9
    )


def test_a_region_is_scored_as_its_crop():
    crops = (each.crop((250, 100, 310, 150)) for each in (page(icon=0), page()))
    assert ssim(page(icon=0), page(), region=(250, 100, 60, 50)) == pytest.approx(whole_image_ssim(*crops))


def test_what_is_ignored_neither_lowers_nor_pads_the_score():
    assert ssim(page(icon=0), page(), ignore=(260, 110, 40, 40)) == 1
    assert ssim(page(icon=0), page(), ignore=(0, 0, 200, 160)) < ssim(page(icon=0), page())


def test_a_low_score_fails_and_points_at_the_cause():
    score = measured(assert_ssim, page(icon=0), page())["SSIM"]
    assert_ssim(page(icon=0), page(), at_least=score)
    assert touches(failure(assert_ssim, page(icon=0), page(), at_least=score + 1e-6).findings[0], 277, 125)


def test_the_worst_page_decides():
    actual, reference = pdf("One", "Two"), pdf("One", "Six")
    assert ssim(actual, reference) == ssim(actual, reference, page=2) < 1
    assert failure(assert_ssim, actual, reference, at_least=1).findings[0].page == 2


def test_pictures_of_other_sizes_fail_and_have_no_score():
    assert "resized" in str(failure(assert_ssim, page().crop((0, 0, 3, 3)), page(), at_least=0))
    with pytest.raises(CannotMeasure, match="resized"):
        ssim(page().crop((0, 0, 300, 160)), page())


def test_a_picture_smaller_than_the_window_is_an_error():
    with pytest.raises(CannotMeasure, match="7x7"):
        assert_ssim(speckled((6, 20)), speckled((6, 20)))
