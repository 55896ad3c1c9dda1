import numpy as np
import pytest
from PIL import Image

from pytest_redfirst import images
from pytest_redfirst.images import similar
from pytest_redfirst.images.picture import WIDTH, picture
from pytest_redfirst.measurement import Finding

from ..checks import failure
from .drawing import marked, page, pdf


def count(image, colour):
    return int((np.asarray(image) == Image.new("RGB", (1, 1), colour).getpixel((0, 0))).all(axis=2).sum())


def test_with_no_reference_or_findings_it_is_the_picture_itself():
    assert picture(page()).tobytes() == page().tobytes()


def test_a_plain_rendering_of_a_pdf_shows_its_pages():
    assert count(picture(pdf("a", "b", "c")), "white") > 2.9 * 576 * 288


def test_it_shows_the_reference_then_the_actual_then_the_difference():
    sheet = picture(marked((9, 9, 20, 20), "blue"), marked((9, 9, 20, 20), "lime"))
    thirds = [
        sheet.crop((sheet.width * i // 3, 0, sheet.width * (i + 1) // 3, sheet.height)) for i in range(3)
    ]
    assert [[count(third, colour) > 0 for third in thirds] for colour in ("lime", "blue", "#d40000")] == [
        [True, False, False],
        [False, True, False],
        [False, False, True],
    ]


def test_a_speck_on_a_very_tall_page_is_enlarged_and_the_picture_stays_small():
    actual = marked((900, 5000, 2, 2), "blue", size=(1200, 6000))
    sheet = failure(images.assert_similar, actual, Image.new("RGB", actual.size, "white")).draw()
    assert sheet.width <= WIDTH
    assert sheet.height <= 1400
    assert count(sheet, "blue") >= 36


def test_a_change_of_size_alone_is_drawn_with_no_box():
    sheet = failure(images.assert_similar, Image.new("RGB", (3000, 1)), Image.new("RGB", (1, 3000))).draw()
    assert sheet.width <= WIDTH
    assert count(sheet, "#1c2128")


def test_a_missing_part_is_shown_and_the_page_is_not_boxed(tmp_path):
    marked((9, 9, 20, 20), "lime").save(tmp_path / "logo.png")
    failed = failure(images.assert_contains, page(), tmp_path / "logo.png")
    for sheet in (failed.draw(), picture(page(), None, failed.findings)):
        assert (count(sheet, "lime"), count(sheet, "#e5007d")) == (400, 0)


def test_what_new_rows_pushed_down_is_not_drawn_as_a_difference():
    reference = marked((9, 50, 60, 20))
    reference.paste("black", (9, 5, 30, 10))
    rows = np.asarray(reference)
    sheet = picture(np.vstack([rows[:30], np.full((25, 100, 3), 255, np.uint8), rows[30:]]), reference)
    assert not count(sheet, "#d40000")


def test_of_a_pdf_only_the_pages_with_findings_are_shown():
    deck = pdf(*"abcdef")
    assert picture(deck, deck, [Finding("here", page=6)]).height < picture(deck, deck).height / 3


@pytest.mark.parametrize(
    "arguments",
    [
        (images.assert_similar, pdf("a"), pdf("a", "b")),
        (images.assert_similar, pdf("a", "b"), pdf("a")),
        (images.assert_similar, marked((0, 0, 1, 1), size=(1, 1)), page()),
        (images.assert_ssim, page(paper="grey"), page()),
        (images.assert_margins, page(), 30),
        (images.assert_contrast, page(ink="#ccc")),
    ],
    ids=lambda arguments: arguments[0].__name__,
)
def test_every_failure_can_draw_itself_with_its_findings_boxed(arguments):
    sheet = failure(*arguments).draw()
    assert sheet.width <= WIDTH
    assert count(sheet, "#e5007d")


def test_nothing_is_drawn_until_someone_asks(monkeypatch):
    drawn = []
    monkeypatch.setattr(similar, "picture", lambda *arguments: drawn.append(arguments))
    failed = failure(images.assert_similar, page(icon=0), page())
    assert not drawn
    failed.draw()
    assert drawn
