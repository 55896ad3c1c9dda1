"""Text that another renderer hinted anew, and the layout that follows from it."""

import pytest
from PIL import Image, ImageDraw

from pytest_redfirst.images import assert_similar

from ..checks import failure
from .drawing import FINE, font, measured, touches

TICKS = ["2016", "2017", "2018", "2019"]


def plot(hinted, margin=0, ticks=TICKS, colour="#2563eb", dots=5, legend=0, dashed=False):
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
        ImageDraw.Draw(ink).text(at, text, 255, font(13 * unit), anchor="ls")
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
