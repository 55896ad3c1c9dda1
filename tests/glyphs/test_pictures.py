import numpy as np
import pytest

from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs import specimen as sheet
from pytest_redfirst.glyphs.specimen import specimen
from pytest_redfirst.measurement import Finding

from ..checks import failure
from .fonts import SANS, box, drawn, gate


def red_pixels(picture):
    red, green, _ = np.asarray(picture, int).transpose(2, 0, 1)
    return int((red - green > 100).sum())


def test_measure_gives_font_units():
    font = glyphs.measure(drawn(), "п ")
    letter = font["п"]
    assert (letter.bounds, letter.advance, letter.right_bearing) == ((80, 0, 520, 500), 600, 80)
    assert (letter.stem, letter.bar, letter.bowl, letter.slant) == (80, 70, None, 0)
    assert (font[" "].advance, font[" "].stem) == (250, None)
    assert (font.units_per_em, font.ascent, font.descent, font.x_height) == (1000, 900, -250, 500)


def test_a_diagonal_is_measured_square_to_its_edges():
    letter = glyphs.measure(drawn({"v": (600, [[(0, 0), (375, 500), (475, 500), (100, 0)]])}), "v")["v"]
    assert (letter.diagonal, letter.stem) == (80, None)


def test_render_paints_as_much_ink_as_the_glyphs_have():
    picture = glyphs.render(drawn({"l": (300, [box(100, 0, 200, 700)])}), "ll\nl", size=100)
    assert (1 - np.asarray(picture.convert("L")) / 255).sum() == pytest.approx(3 * 10 * 70, rel=0.01)


@pytest.mark.parametrize(("text", "size"), [(" ", 96), ("n", 0), ("n", 100_000)])
def test_render_refuses_an_empty_or_enormous_picture(text, size):
    with pytest.raises(CannotMeasure):
        glyphs.render(drawn(), text, size=size)


def test_a_specimen_marks_the_findings_and_nothing_else():
    assert specimen(SANS).width == 900
    assert red_pixels(specimen(SANS)) == red_pixels(specimen(SANS, chars="щ")) == 0
    one, two = (specimen(SANS, [Finding("", chars)]) for chars in ("щ", "щж"))
    assert 0 < red_pixels(one) < red_pixels(two)


def test_a_failure_draws_its_specimen_on_demand():
    assert red_pixels(failure(glyphs.assert_height, drawn({"н": gate(400)})).draw())


def test_a_font_with_none_of_the_known_scripts_shows_its_own_characters():
    font = drawn(dict.fromkeys("nxuнпHП") | {"א": gate(500)})
    assert (np.asarray(specimen(font).convert("L")) < 40).any()


def test_a_misplaced_mark_does_not_mark_the_bare_letter():
    assert red_pixels(specimen(SANS, [Finding("", "щ\u0301")], "щ")) == 0
    assert red_pixels(specimen(SANS, [Finding("", "щ\u0301")])) > 0


@pytest.mark.parametrize(("chars", "words"), [("щ", "мягких"), ("ך", "היום"), ("ґ", "съґешь")])
def test_running_text_is_in_the_letters_script_and_has_them(chars, words, monkeypatch):
    lines = []
    monkeypatch.setattr(sheet, "_draw_line", lambda _, instance, line, *rest: lines.append(line.text))
    specimen(SANS, chars=chars)
    assert words in " ".join(lines)
