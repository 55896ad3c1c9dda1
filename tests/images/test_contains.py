import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.images import assert_contains

from ..checks import failure
from .drawing import animation, encoded, marked, page, speckled, touches


def icon():
    return page().crop((266, 114, 288, 136))


def logo(colour="black"):
    image = Image.new("RGBA", (96, 96))
    ImageDraw.Draw(image).polygon([(48, 4), (92, 92), (48, 64), (4, 92)], colour)
    return image.reduce(4)


def showing(part, ground, at=(200, 50)):
    ground.paste(part, at, part if part.mode == "RGBA" else None)
    return ground


@given(st.integers(0, 560), st.integers(0, 270))
def test_a_part_is_found_wherever_it_lies(x, y):
    assert_contains(
        showing(speckled(), Image.new("RGB", (600, 300), "white"), (x, y)), speckled(), tolerance=0
    )


@pytest.mark.parametrize(
    "actual", [page(nudge=(0.4, 0.4)), encoded(page(), "JPEG", quality=85)], ids=["moved", "jpeg"]
)
def test_rendering_noise_does_not_hide_it(actual):
    assert_contains(actual, icon())
    assert_contains(actual, page().crop((16, 112, 104, 146)))


def test_a_missing_part_is_named_and_has_a_box_only_within_a_region(tmp_path):
    icon().save(tmp_path / "icon.png")
    [finding] = failure(assert_contains, page(icon=0), tmp_path / "icon.png").findings
    assert (finding.part, finding.box) == (str(tmp_path / "icon.png"), None)
    [finding] = failure(assert_contains, page(icon=0), icon(), region=(240, 100, 80, 60)).findings
    assert touches(finding, 277, 125)


def test_a_recoloured_resized_or_reworded_part_is_not_there():
    failure(assert_contains, page(button="#7c3aed"), page().crop((16, 112, 104, 146)))
    failure(assert_contains, page(icon=18), icon())
    failure(assert_contains, page("182"), page().crop((16, 52, 90, 74)))


@pytest.mark.parametrize(
    "ground",
    [
        page(),
        page(paper="#fc6"),
        Image.linear_gradient("L").point(lambda level: 128 + level // 2).convert("RGB"),
    ],
)
def test_any_ground_may_show_through_a_transparent_part(ground):
    failure(assert_contains, ground, logo())
    assert_contains(showing(logo(), ground.copy()), logo())


def test_a_silhouette_is_not_found_in_a_blot_of_its_own_colour():
    failure(assert_contains, page(), logo("white"))
    failure(assert_contains, marked((20, 20, 50, 50)), logo())
    failure(assert_contains, marked((20, 20, 22, 22)), logo())
    assert_contains(showing(logo("white"), page(paper="navy")), logo("white"))


def test_a_white_part_is_found_on_a_transparent_page():
    assert_contains(logo("white").crop((-50, -20, 250, 79)), logo("white"))
    failure(assert_contains, Image.new("RGBA", (300, 99)), logo("white"))


def test_it_must_lie_in_the_region_and_clear_of_what_is_ignored():
    assert_contains(page(), icon(), region=(250, 100, 60, 50))
    failure(assert_contains, page(), icon(), region=(0, 0, 250, 160))
    failure(assert_contains, page(), icon(), ignore=(270, 120, 5, 5))
    failure(assert_contains, page(), icon(), region=(270, 120, 5, 5))


def test_one_page_that_has_it_is_enough():
    frames = animation([page(icon=0), page()], "TIFF")
    assert_contains(frames, icon())
    assert failure(assert_contains, frames, icon(), page=1).findings[0].page == 1


@pytest.mark.parametrize(("points", "options"), [(88, {}), (66, {}), (44, {}), (120, {"width": 120})])
def test_a_picture_placed_in_a_pdf_is_found(points, options):
    button, figure, stored = page().crop((16, 112, 104, 146)), Figure((4, 2)), io.BytesIO()
    axes = figure.add_axes((0.25, 0.25, points / 288, points * 34 / 88 / 144))
    axes.imshow(button, interpolation="none")
    axes.set_axis_off()
    figure.savefig(stored, format="pdf")
    assert_contains(stored, button, **options)
    failure(assert_contains, stored, page(button="#7c3aed").crop((16, 112, 104, 146)), **options)


def test_a_part_is_found_in_a_pdf_that_holds_the_page_as_a_jpeg():
    assert_contains(encoded(page(), "PDF"), icon())
    failure(assert_contains, encoded(page(icon=0), "PDF"), icon())


def test_a_wholly_transparent_part_is_an_error():
    with pytest.raises(CannotMeasure, match="nothing to look for"):
        assert_contains(page(), Image.new("RGBA", (9, 9)))
