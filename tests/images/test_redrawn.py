"""Text that another renderer hinted anew, and the layout that follows from it."""

import io

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

from pytest_redfirst.images import assert_similar

from ..checks import failure
from .drawing import FINE, font, measured, touches

TICKS = ["2016", "2017", "2018", "2019"]


def plot(hinted, margin=0, ticks=TICKS, colour="#2563eb", dots=5, legend=0, dashed=False, face="DejaVuSans"):
    """The labels are hinted at their own size, or drawn large and reduced. `margin` narrows the panel."""
    image = Image.new("RGB", (420, 300), "white")
    pen, left = ImageDraw.Draw(image), 60 + margin
    pen.rectangle((left, 40, 400, 240), "#ebebeb")

    def x_of(share):
        return round(left + share * (400 - left))

    for x in range(x_of(0.1), x_of(0.6), 8):
        pen.line((x, 150, x + (4 if dashed else 8), 150), "#444")
    for dot in range(dots):
        x, y = x_of(0.1 + dot / 6), 220 - 9 * dot
        pen.ellipse((x, y, x + 7, y + 7), colour)
    labels = [(text, x_of(0.1 + index / 4), 248) for index, text in enumerate(ticks)]
    labels += [("Latency by week", x_of(0.3), 12), ("Year of review", x_of(0.35), 274), ("0.75", 20, 90)]
    labels += [("0.25", 20, 190), ("measured", 310 + legend, 60)]
    unit = 1 if hinted else FINE
    ink = Image.new("L", (420 * unit, 300 * unit))
    for text, x, y in labels:
        at = (x, y + 12) if hinted else ((x + 0.4) * unit, (y + 12.4) * unit)
        ImageDraw.Draw(ink).text(at, text, 255, font(13 * unit, face), anchor="ls")
    ink = ink.reduce(unit)
    upright = ink.crop((x_of(0.35), 272, x_of(0.35) + 110, 292)).transpose(Image.Transpose.ROTATE_90)
    ink.paste(upright, (0, 90 + margin))
    image.paste("black", mask=ink)
    return image


@pytest.mark.parametrize("margin", [2, 3])
def test_a_panel_may_follow_labels_that_were_hinted_anew(margin):
    assert_similar(plot(False, margin), plot(True))
    assert measured(assert_similar, plot(False, margin), plot(True)) == measured(
        assert_similar, plot(True), plot(False, margin)
    )


@pytest.mark.parametrize("hinted", [False, True])
def test_the_same_move_with_the_same_letters_is_a_change_of_layout(hinted):
    failure(assert_similar, plot(hinted, margin=3), plot(hinted))


@pytest.mark.parametrize(
    ("defect", "spot"),
    [
        ({"ticks": ["2016", "2017", "2048", "2019"]}, (286, 255)),
        ({"colour": "#dc2626"}, (99, 223)),
        ({"dots": 4}, (324, 187)),
        ({"legend": 12}, (340, 68)),
        ({"dashed": True}, (200, 150)),
        ({"margin": 14}, (66, 140)),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_defect_is_found_among_redrawn_labels(defect, spot):
    findings = failure(assert_similar, plot(False, **{"margin": 2, **defect}), plot(True)).findings
    assert any(touches(finding, *spot) for finding in findings)


@pytest.mark.parametrize(("before", "after"), ["68", "38", "56", "89", "08"])
def test_a_wrong_digit_in_every_label_is_not_taken_for_another_renderer(before, after):
    failure(
        assert_similar, *(plot(False, ticks=[tick[:3] + last for tick in TICKS]) for last in (before, after))
    )


@pytest.mark.parametrize(("before", "after"), ["68", "38", "56", "89", "08", "17", "49"])
def test_one_wrong_digit_is_the_only_finding_among_redrawn_labels(before, after):
    actual, reference = (
        plot(False, 2, [*TICKS[:3], f"201{after}"]),
        plot(True, 0, [*TICKS[:3], f"201{before}"]),
    )
    [finding] = failure(assert_similar, actual, reference).findings
    assert touches(finding, 377, 255)


@pytest.mark.parametrize("hinted", [False, True])
def test_serifs_on_every_letter_are_not_taken_for_another_renderer(hinted):
    failure(assert_similar, plot(hinted, face="DejaVuSerif"), plot(hinted))


def scatter(marker, **settings):
    figure = Figure((4, 3), layout="tight")
    with mpl.rc_context(settings):
        axes = figure.subplots()
        axes.scatter(*np.random.default_rng(0).random((2, 12)), marker=marker, color="#4c9f70")
        axes.set(title="Latency of review by week", xlabel="Week of the year")
        figure.savefig(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("hinting", ["force_autohint", "no_hinting"])
def test_round_markers_may_not_turn_square(hinting):
    reference = scatter("o", **{"text.hinting": "force_autohint"})
    assert_similar(scatter("o", **{"text.hinting": hinting}), reference)
    failure(assert_similar, scatter("s", **{"text.hinting": hinting}), reference)


@pytest.mark.parametrize("colour", ["#2a9d8f", "#6a5acd"])
def test_a_thin_line_may_not_change_its_hue_among_redrawn_labels(colour):
    def line(colour, hinting):
        figure = Figure((4, 3))
        with mpl.rc_context({"text.hinting": hinting}):
            figure.subplots().plot([3, 4, 2, 5], color=colour)
            figure.suptitle("Latency of review by week")
            figure.savefig(buffer := io.BytesIO())
        return buffer.getvalue()

    reference = line("#1f77b4", "force_autohint")
    assert_similar(line("#1f77b4", "no_hinting"), reference)
    failure(assert_similar, line(colour, "no_hinting"), reference)


def titled(hinted, stretch=1, left=20):
    """A long line above the plot, whose letters lie `stretch` times as far apart."""
    title = "Relationship between the weight and the fuel efficiency"
    ink, face = Image.new("L", (420 * FINE, 30 * FINE)), font(13 * FINE)
    for index, letter in enumerate(title):
        x = left * FINE + face.getlength(title[:index]) * stretch
        ImageDraw.Draw(ink).text((x, 8 * FINE), letter, 255, face)
    return np.vstack([ImageOps.invert(ink.reduce(FINE)).convert("RGB"), plot(hinted)])


def test_the_end_of_a_long_label_may_drift_further_than_anything_may_move():
    assert_similar(titled(False, stretch=1.033), titled(True))
    failure(assert_similar, titled(False, left=32), titled(True))
    failure(assert_similar, titled(False, stretch=1.07), titled(True))
