"""On a noisy page, what the renderer did all over is forgiven, and a defect among it is not."""

import itertools
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw

from pytest_redfirst.images import assert_similar

from ..checks import failure
from .drawing import FINE, font, page, touches

ROWS = range(20, 200, 30)
FIELD = 40, 280, 200, 310


@cache
def _screen(scale, snapped, moves, nudge, total):
    """A ruled list as a browser lays it out. The rows in `snapped` lie one point lower."""
    unit = FINE * scale
    image = Image.new("RGB", (round(300 * unit), round(320 * unit)), "white")
    pen = ImageDraw.Draw(image)
    for row, y in enumerate(ROWS):
        y += (row in snapped) + dict(moves).get(row, 0)
        text = f"Total {total}" if row == 2 else "Delivered in three days"
        pen.text(((20 * scale + nudge) * FINE, round(y * scale) * FINE), text, "#222", font(round(12 * unit)))
        pen.rectangle((20 * unit, (y + 21) * unit, 280 * unit, (y + 22) * unit - 1), "#bbb")
    return image.reduce(FINE)


def screen(scale, snapped=(), moves=(), nudge=0, total="162", bottom_edge=1):
    """With a text field, whose edges a browser draws in whole pixels."""
    image = _screen(scale, tuple(snapped), moves, nudge, total).copy()
    left, top, right, bottom = FIELD
    image.paste("#767676", (left, top, right, bottom + bottom_edge))
    image.paste("white", (left + 1, top + 1, right - 1, bottom))
    return image


SNAPPED = {"snapped": (1, 2, 5), "nudge": 0.3}


@pytest.mark.parametrize("scale", [1.5, 2])
def test_on_a_scaled_screen_rows_may_snap_by_a_point(scale):
    assert_similar(screen(scale, **SNAPPED), screen(scale))


@pytest.mark.parametrize("scale", [1.25, 1.5, 2])
def test_a_changed_digit_is_the_first_finding_among_snapped_rows(scale):
    finding, *_ = failure(assert_similar, screen(scale, **SNAPPED, total="172"), screen(scale)).findings
    assert touches(finding, 63 * scale, 88 * scale)


@pytest.mark.parametrize(("scale", "move"), [(1, 2), (1, -2), (1.25, 3), (1.25, -2), (1.5, 2), (2, 2)])
def test_a_moved_row_fails_among_snapped_rows(scale, move):
    failure(assert_similar, screen(scale, **SNAPPED, moves=((3, move),)), screen(scale))


@pytest.mark.parametrize("scale", [1, 1.25])
def test_rows_that_all_moved_by_two_pixels_are_no_evidence_for_each_other(scale):
    actual, reference = screen(scale, nudge=0.3), screen(scale)
    actual.paste(actual.crop((0, 95, actual.width, 260)), (0, 97))
    failure(assert_similar, actual, reference)


def test_rounding_may_add_up_to_two_pixels_a_row_at_a_time():
    lower = {"snapped": (1, 2, 3, 4, 5), "nudge": 0.3}
    assert_similar(screen(1, **lower, moves=((5, 1),)), screen(1))
    failure(assert_similar, screen(1, **lower, moves=((5, 2),)), screen(1))


@pytest.mark.parametrize(
    ("scale", "nudge", "edge"), [(1, 0.3, 2), (1.25, 0, 2), (1.25, 0.3, 3), (1.25, 0.3, 0)]
)
def test_a_thicker_or_missing_edge_fails(scale, nudge, edge):
    failure(assert_similar, screen(scale, nudge=nudge, bottom_edge=edge), screen(scale))


def banner(nudge, border=0):
    image = page(nudge=nudge)
    image.paste("#111827", (0, border, image.width, 10))
    return image


def test_on_a_noisy_page_the_background_may_slide_in_at_the_edge():
    assert_similar(banner((0.4, 0.3), border=1), banner((0, 0)))
    failure(assert_similar, banner((0, 0), border=1), banner((0, 0)))
    failure(assert_similar, banner((0.4, 0.3), border=3), banner((0, 0)))


def test_a_noisy_picture_that_is_all_edge_is_still_judged():
    reference = np.tile(np.repeat(np.uint8([60, 200]), 9), (2, 40))
    actual = np.roll(reference, 1, axis=1)
    actual[:, 300:330] = 0
    failure(assert_similar, actual, reference)


@given(st.integers(0, 3), st.integers(0, 3), st.sampled_from([1.25, 2]), st.booleans())
def test_a_new_mark_is_not_moved_out_of_sight(x, y, scale, swapped):
    marked = screen(scale, **SNAPPED)
    left, top = round(172 * scale) + x, round(52 * scale) + y
    marked.paste("#222", (left, top, left + 1, top + 12))
    pair = [ImageChops.offset(each, x, y) for each in (marked, screen(scale))]
    failure(assert_similar, *(pair[::-1] if swapped else pair))


def test_snapping_is_undone_at_any_height_of_a_tall_page():
    def tall(*screens):
        return np.vstack(list(itertools.chain(*screens)))[:-3, :-1]

    snapped, reference = screen(2, **SNAPPED), tall([screen(2)] * 4)
    assert_similar(tall([snapped] * 4), reference)
    actual = tall([snapped] * 3, [screen(2, **SNAPPED, total="172")])
    [finding] = failure(assert_similar, actual, reference).findings
    assert touches(finding, 126, 3 * 640 + 176)


@pytest.mark.parametrize("nudge", [0, 0.3])
def test_columns_that_were_pushed_together_are_not_taken_for_drifting_letters(nudge):
    def columns(moves, nudge):
        image, label = Image.new("RGB", (1000, 220), "white"), screen(1, nudge=nudge).crop((0, 10, 180, 38))
        for (column, move), y in itertools.product(enumerate(moves), (10, 80, 150)):
            image.paste(label, (20 + 190 * column + move, y))
        return image

    failure(assert_similar, columns([2, 1, 0, -1, -2], nudge), columns([0] * 5, 0))
