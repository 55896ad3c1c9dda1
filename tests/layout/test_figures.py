import io

import numpy as np
import pytest
from matplotlib import patheffects, rc_context
from matplotlib.figure import Figure
from PIL import Image

from pytest_redfirst import layout

from ..checks import failure

PHOTO = np.kron(np.random.default_rng(1).random((6, 6, 3)), np.ones((8, 8, 1)))
MONTHS = ["September", "October", "November", "December", "January", "February"]


def chart():
    figure = Figure((4, 3), dpi=80)
    figure.subplots_adjust(left=0.2, bottom=0.3)
    axes = figure.subplots()
    axes.plot([0, 5], [0, 5], label="Rainfall")
    axes.set_yticks([0, 5])
    axes.set_xticks([0, 5])
    return figure, axes


def outlined_labels(axes):
    for x, words in ((1, "Test rig"), (1.4, "Rear fork")):
        axes.text(x, 4, words, path_effects=[patheffects.withStroke(linewidth=3, foreground="w")])


def table(axes, first):
    axes.table([[first], ["Tyres"]], cellLoc="left", bbox=(0.05, 0.6, 0.35, 0.3)).auto_set_font_size(False)


FAULTY = {
    "ticks": ("no_overlap", lambda axes: axes.set_xticks(range(6), MONTHS), "in the x ticks overlaps"),
    "outlined labels": ("no_overlap", outlined_labels, '"Rear fork" overlaps "Test rig"'),
    "legend": ("no_overlap", lambda axes: axes.legend(loc="center"), "covers data"),
    "bare legend": ("no_overlap", lambda axes: axes.legend(loc="center", frameon=False), "covers data"),
    "title": ("not_clipped", lambda axes: axes.set_title("Rain " * 14), "of the figure"),
    "lost label": ("not_clipped", lambda axes: axes.set_ylabel("mm", labelpad=60), "text in the y label"),
    "cell": (
        "not_clipped",
        lambda axes: table(axes, "Delivery by electric van"),
        "out of the right of its box",
    ),
    "small": ("legible", lambda axes: axes.tick_params("x", labelsize=4), "is only 4 pt"),
    "glyph": ("legible", lambda axes: axes.set_title("Price ราคา"), "no font has U+0E23"),
    "photo": ("not_stretched", lambda axes: axes.imshow(PHOTO, aspect="auto"), "the image is"),
}
SOUND = {
    "turned ticks": lambda axes: axes.set_xticks(range(6), MONTHS, rotation=40, ha="right"),
    "legend": lambda axes: (axes.grid(), axes.legend(loc="upper left")),
    "table": lambda axes: table(axes, "Delivery"),
    "heat map": lambda axes: axes.imshow(PHOTO[..., 0], aspect="auto"),
    "formula in a box": lambda axes: axes.text(1, 3, "$x_i^2$\nsecond line", bbox={"facecolor": "wheat"}),
    "note out of range": lambda axes: axes.annotate("Not drawn at all", (5.5, 2)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_fails_its_own_check(name):
    check, change, words = FAULTY[name]
    figure, axes = chart()
    change(axes)
    [finding] = failure(getattr(layout, f"assert_{check}"), figure).findings
    assert words in finding.message


@pytest.mark.parametrize("name", SOUND)
def test_what_is_meant_passes(name):
    figure, axes = chart()
    SOUND[name](axes)
    layout.assert_sound(figure)


def test_a_capture_has_the_pixels_of_savefig_and_leaves_the_figure_as_it_was():
    figure, axes = chart()
    captured, saved = layout.capture(figure), io.BytesIO()
    figure.savefig(saved, format="png")
    assert Image.open(io.BytesIO(captured)).tobytes() == Image.open(saved).tobytes()
    assert "draw" not in vars(axes.title)
    assert layout.capture(figure) == captured


def test_the_settings_of_savefig_apply():
    figure, axes = chart()
    axes.set_title("Rain " * 14)
    with rc_context({"savefig.bbox": "tight", "savefig.dpi": 150}):
        layout.assert_sound(figure)
