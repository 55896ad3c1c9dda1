import itertools
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.images import assert_similar, assert_ssim, ssim
from pytest_redfirst.measurement import Readings

from ..checks import failure
from .drawing import encoded, font, marked, measured, page, touches


def fringed(**changes):
    left, middle, right = (page(**changes, nudge=(x, 0)) for x in (-0.33, 0, 0.33))
    return Image.merge("RGB", (left.getchannel("R"), middle.getchannel("G"), right.getchannel("B")))


def dithered(**changes):
    pixels = np.asarray(page(**changes))
    return (pixels + np.random.default_rng(0).integers(-2, 3, pixels.shape)).clip(0, 255)


NOISES = {
    "a fraction of a pixel": lambda **changes: page(**changes, nudge=(0.4, 0.3)),
    "a whole pixel": lambda **changes: page(**changes, nudge=(1, 1)),
    "coloured fringes": fringed,
    "jpeg": lambda **changes: encoded(page(**changes), "JPEG", quality=90),
    "dither": dithered,
    "softer edges": lambda **changes: page(**changes).filter(ImageFilter.GaussianBlur(0.4)),
}
DEFECTS = {
    "digit": {"total": "172"},
    "dashed rule": {"rule": "dashed"},
    "missing rule": {"rule": None},
    "grey background": {"paper": "#f8f8f8"},
    "button colour": {"button": "#7c3aed"},
    "text colour": {"ink": "#b91c1c"},
    "paler text": {"ink": "#777"},
    "moved button": {"button_at": (23, 116)},
    "missing icon": {"icon": 0},
}


@pytest.mark.parametrize("noise", NOISES)
def test_rendering_noise_passes_unless_the_tolerance_is_zero(noise):
    assert_similar(NOISES[noise](), page())
    failure(assert_similar, NOISES[noise](), page(), tolerance=0)


@pytest.mark.parametrize("defect", DEFECTS)
@pytest.mark.parametrize("draw", [page, fringed, dithered, NOISES["a fraction of a pixel"]])
def test_a_defect_fails_with_or_without_noise(defect, draw):
    failure(assert_similar, draw(**DEFECTS[defect]), page())


def test_every_changed_digit_of_ten_pixels_is_caught():
    for first, second in itertools.combinations(range(10), 2):
        failure(assert_similar, page(f"1{first}2", size=10), page(f"1{second}2", size=10))


def test_a_digit_that_nudges_the_rest_of_its_line_does_not_pass_for_noise():
    actual, reference = page("162 items in the harbour", size=10), page("182 items in the harbour", size=10)
    rest = (66, 52, 200, 72)
    actual.paste(ImageChops.offset(actual, 1, 0).crop(rest), rest)
    failure(assert_similar, actual, reference)


def test_the_lightest_grey_in_common_use_is_not_white():
    failure(assert_similar, page(paper="#fafafa"), page())


def test_one_stray_pixel_is_seen():
    assert failure(assert_similar, marked((50, 40, 1, 1), "red"), marked((0, 0, 0, 0))).findings[0].box == (
        50,
        40,
        1,
        1,
    )


def test_a_faint_change_counts_no_more_in_a_corner_than_elsewhere():
    reference = Image.new("RGB", (41, 41), "#a9a9a9")
    corner, middle = (marked((at, at, 1, 1), "#909090", (41, 41), "#a9a9a9") for at in (40, 20))
    assert measured(assert_similar, corner, reference) == measured(assert_similar, middle, reference)


def test_one_long_line_of_large_text_may_not_move_by_two_pixels():
    slide, moved = (Image.new("RGB", (1600, 300), "white") for _ in range(2))
    for image, y in ((slide, 100), (moved, 102)):
        ImageDraw.Draw(image).text((20, y), "Approved by the board in March, " * 2, "black", font(44))
    assert "moved 2 px down" in str(failure(assert_similar, moved, slide))


def test_on_a_noisy_page_of_a_dense_screen_a_move_of_two_pixels_is_snapping():
    def both(noisy, snapped):
        return np.vstack([page(scale=2, **noisy), page(scale=2, **snapped)])

    assert_similar(both({"nudge": (0.2, 0.2)}, {"nudge": (0, 1)}), both({}, {}))
    failure(assert_similar, both({"nudge": (0.2, 0.2)}, {"nudge": (0, 1), "total": "172"}), both({}, {}))
    failure(assert_similar, both({}, {"nudge": (0, 1)}), both({}, {}))


@pytest.mark.parametrize(
    ("changes", "words", "spot"),
    [
        ({"button_at": (23, 116)}, "moved 3 px right", (21, 120)),
        ({"button_at": (18, 120)}, "moved 2 px left and 4 px down", (30, 117)),
        ({"button": "#dc2626"}, "recoloured from #2563eb to #dc2626", (30, 117)),
        ({"paper": "#f0f0f0"}, "recoloured from #ffffff to #f0f0f0", (5, 5)),
        ({"icon": 0}, "missing", (277, 125)),
        ({"rule": "dashed"}, "partly missing", (150, 44)),
        ({"icon": 24}, "resized from 14x14 px to 24x24 px", (277, 125)),
        ({"total": "172"}, "changed", (64, 63)),
    ],
)
def test_the_failure_says_what_happened_and_where(changes, words, spot):
    [finding] = failure(assert_similar, page(**changes), page()).findings
    assert f": {words} (" in finding.message
    assert touches(finding, *spot)
    assert finding.page is None


def test_a_fault_is_not_put_down_to_a_move_of_one_pixel_that_would_pass():
    reference = page()
    ImageDraw.Draw(reference).rectangle((6, 4, 312, 154), outline="#ddd")
    assert "moved" not in str(failure(assert_similar, page(nudge=(0, 1)), reference))
    assert "moved 1 px down" in str(failure(assert_similar, page(nudge=(0, 1)), page(), tolerance=0))


@pytest.mark.parametrize("change", ["thicker", "shifted sideways"])
def test_diagonal_lines_have_not_moved_along_themselves(change):
    def hatched(width, x):
        image = Image.new("RGB", (1200, 1200), "white")
        for left in range(-1600, 1200, 280):
            ImageDraw.Draw(image).line((left + x, 0, left + x + 1560, 1200), "black", width)
        return image.reduce(4)

    actual = hatched(10, 0) if change == "thicker" else hatched(4, 18)
    for finding in failure(assert_similar, actual, hatched(4, 0)).findings:
        steps = [int(each) for each in re.findall(r"(\d+) px", finding.message)]
        assert "moved" not in finding.message or (change != "thicker" and sum(steps) <= 5)


@pytest.mark.parametrize(("before", "after"), [("105", "110"), ("0.0375", "10.03"), ("3,142", "13,142.5")])
def test_other_text_that_shares_a_letter_has_not_moved(before, after):
    assert "moved" not in str(failure(assert_similar, page(after), page(before)))


def test_a_new_thing_is_called_added():
    assert ": added" in str(failure(assert_similar, page(), page(icon=0)))


def test_a_letter_that_is_gone_has_not_moved_to_where_a_like_one_stands():
    assert "moved" not in str(failure(assert_similar, page("88"), page("888")))


def test_every_faulty_place_is_a_finding_and_the_worst_comes_first():
    reference = Image.new("RGB", (700, 60), "white")
    actual = reference.copy()
    for index in range(15):
        actual.paste("black" if index == 9 else "#ddd", (10 + 45 * index, 20, 16 + 45 * index, 26))
    findings = failure(assert_similar, actual, reference).findings
    assert sorted(finding.box for finding in findings) == [(10 + 45 * index, 20, 6, 6) for index in range(15)]
    assert findings[0].box[0] == 10 + 45 * 9


@pytest.mark.parametrize("y", [0, 1150, 1152, 2303, 2498])
@pytest.mark.parametrize("store", [encoded, np.asarray])
def test_a_mark_is_found_at_any_height_of_a_tall_noisy_page(y, store):
    actual = marked((9, y, 3, 3), size=(30, 2501), paper="#fefefe")
    [finding] = failure(assert_similar, store(actual), store(Image.new("RGB", actual.size, "white"))).findings
    assert touches(finding, 10, y + 1)


@pytest.mark.parametrize("actual", [page(total="172"), fringed(), page(paper="#fefefe"), page(paper="black")])
def test_a_tolerance_passes_exactly_when_the_reported_value_is_within_it(actual):
    value = measured(assert_similar, actual, page())["visible difference"]
    assert_similar(actual, page(), tolerance=value)
    assert failure(assert_similar, actual, page(), tolerance=np.nextafter(value, 0)).findings
    assert measured(assert_similar, actual, page(), tolerance=0) == {"visible difference": value}


@given(st.integers(0, 36), st.integers(0, 20), st.integers(0, 2), st.sampled_from([encoded, np.asarray]))
def test_tolerance_zero_sees_one_level_in_one_pixel(x, y, channel, store):
    reference = Image.new("RGB", (37, 21), (90, 90, 90))
    actual = reference.copy()
    actual.putpixel((x, y), tuple(90 + (index == channel) for index in range(3)))
    assert_similar(store(actual), store(reference))
    [finding] = failure(assert_similar, store(actual), store(reference), tolerance=0).findings
    assert finding.box == (x, y, 1, 1)


@given(st.integers(0, 7), st.integers(0, 7), st.sampled_from(list(DEFECTS)))
def test_a_defect_is_caught_wherever_it_falls_on_the_grid(x, y, defect):
    failure(assert_similar, *(ImageChops.offset(each, x, y) for each in (page(**DEFECTS[defect]), page())))


@given(st.sampled_from(list(DEFECTS)), st.sampled_from(list(NOISES)), st.booleans())
def test_the_order_of_the_pictures_does_not_matter(defect, noise, is_faulty):
    one, other = NOISES[noise](**(DEFECTS[defect] if is_faulty else {})), page()
    assert measured(assert_similar, one, other) == measured(assert_similar, other, one)


def test_a_finding_that_covers_the_picture_says_so():
    assert failure(assert_similar, page(paper="grey"), page()).findings[0].everywhere
    assert not failure(assert_similar, page(icon=0), page()).findings[0].everywhere
    assert not failure(assert_similar, page(paper="grey"), page(), region=(0, 0, 9, 9)).findings[0].everywhere


@pytest.mark.parametrize("tolerance", [-1, 100, float("nan"), "1", None])
def test_a_tolerance_that_makes_no_sense_is_an_error(tolerance):
    with pytest.raises(CannotMeasure, match="tolerance="):
        assert_similar(page(), page(), tolerance=tolerance)


@pytest.mark.parametrize("compare", [assert_similar, assert_ssim, ssim])
def test_during_a_proof_the_artifact_is_compared_with_its_own_reference(compare, tmp_path):
    page(paper="black").save(tmp_path / "pinned.png")
    with Readings(own_reference=lambda today: tmp_path / "pinned.png") as readings:
        assert compare(page(paper="black"), tmp_path / "today.png") in (None, 1)
    assert readings.references == [tmp_path / "today.png"]


def test_a_reference_that_the_caller_draws_on_is_read_afresh():
    reference = page()
    assert_similar(fringed(), reference)
    reference.paste("black", (200, 60, 210, 70))
    failure(assert_similar, fringed(), reference)


def test_comparing_imports_neither_scipy_nor_scikit_image_nor_pdfium():
    script = (
        "import sys; from pytest_redfirst import images; assert 'numpy' not in sys.modules;"
        "import numpy; images.assert_similar(numpy.zeros((9, 9)), numpy.full((9, 9), 0.004));"
        "assert not {'scipy', 'skimage', 'pypdfium2', 'pytest'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
