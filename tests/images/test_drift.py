import itertools

import pytest
from PIL import Image, ImageDraw

from pytest_redfirst.images import assert_similar

from ..checks import failure
from .drawing import FINE, font, touches

LABELS = ["Latency by week", "Week of the year", "Milliseconds", "Monthly orders", "Open reviews"]


def chart(spacing=0.0, total="162", legend_at=(0, 0), only=None):
    """Centred labels, and a legend held by its right edge. Each letter is `spacing` pixels wider."""
    image = Image.new("RGB", (400 * FINE, 300 * FINE), "white")
    pen, face = ImageDraw.Draw(image), font(14 * FINE)

    def write(text, x, y, held_at):
        extra = spacing if only in (None, text) else 0
        widths = [face.getlength(letter) / FINE + extra for letter in text]
        left = x - held_at * sum(widths)
        for letter, start in zip(text, itertools.accumulate(widths, initial=left), strict=False):
            pen.text((start * FINE, y * FINE), letter, "black", face)
        return left

    for row, label in enumerate(LABELS):
        write(label, 200, 80 + 36 * row, 0.5)
    write(f"Total {total}", 20, 270, 0)
    right, top = 380 + legend_at[0], 12 + legend_at[1]
    left = round(write("measured", right - 6, top + 6, 1))
    pen.rectangle([FINE * each for each in (left - 26, top + 13, left - 8, top + 16)], "#2563eb")
    pen.rectangle([FINE * each for each in (left - 32, top, right, top + 28)], outline="#999", width=FINE)
    return image.reduce(FINE)


@pytest.mark.parametrize("spacing", [-0.35, -0.3, -0.25, 0.35])
def test_labels_may_all_come_out_a_little_shorter_or_longer(spacing):
    assert_similar(chart(spacing), chart())
    failure(assert_similar, chart(spacing), chart(), tolerance=0)


@pytest.mark.parametrize("spacing", [0.25, 0.3])
def test_a_drift_that_smears_the_letters_is_barely_visible_at_most(spacing):
    assert_similar(chart(spacing), chart(), tolerance=1.1)


def test_one_label_alone_may_not_drift():
    failure(assert_similar, chart(-0.25, only="Week of the year"), chart())


def test_labels_may_not_grow_by_a_pixel_a_letter():
    failure(assert_similar, chart(1), chart())


@pytest.mark.parametrize("spacing", [-0.35, 0.35])
@pytest.mark.parametrize("move", [(-6, 0), (6, 0), (0, 3), (0, -3)])
def test_a_moved_legend_fails_among_drifting_labels(move, spacing):
    failure(assert_similar, chart(spacing, legend_at=move), chart(), tolerance=1.5)


@pytest.mark.parametrize(("spacing", "move"), [(-0.35, 3), (0.35, -3), (0, 2), (0, -2)])
def test_a_small_move_of_a_legend_fails_unless_its_drift_leads_up_to_it(spacing, move):
    failure(assert_similar, chart(spacing, legend_at=(move, 0)), chart(), tolerance=1.5)


@pytest.mark.parametrize("digit", "012345789")
def test_a_changed_digit_is_the_only_finding_among_drifting_labels(digit):
    [finding] = failure(assert_similar, chart(-0.25, total=f"1{digit}2"), chart()).findings
    assert touches(finding, 72, 278)
