"""What `assert_sound` knows from Unicode: relatives, accents, joints, box drawing and spaces."""

import pytest

from pytest_redfirst import glyphs

from .fonts import ITALIC, MONO, SANS, SERIF, blamed, box, drawn, gate, opened, saved, told

CELL = dict.fromkeys("ilm", gate(500))
ACROSS, UPRIGHT = box(0, 285, 600, 365), box(260, -250, 340, 900)
LINES = CELL | {"─": (600, [ACROSS]), "│": (600, [UPRIGHT]), "━": (600, [box(0, 245, 600, 405)])}


def remapped(others, path=SANS):
    """A released font in which each character has the glyph of another."""
    font = opened(path.read_bytes())
    names = dict(font.getBestCmap())
    for table in (table for table in font["cmap"].tables if table.isUnicode()):
        table.cmap |= {ord(char): names[ord(other)] for char, other in others.items()}
    return saved(font)


@pytest.mark.parametrize(
    ("char", "other", "words"),
    [
        ("ɐ", "a", "should look like a turned by 180°"),
        ("├", "┤", "should look like ┤ mirrored"),
        ("⊃", "⊂", "the same drawing as ⊂"),
        ("⇒", "⇐", "should look like ⇐ mirrored"),
        ("↘", "↙", "should look like ↙ mirrored"),
        ("⁴", "⁷", "looks like 7, and should look like 4"),
        ("₂", "²", "too high"),
        ("ł", "l", "the same drawing as l"),
        ("ⴀ", "Ⴀ", "the same drawing as Ⴀ"),
        ("é", "è", "has the grave of à, and should have the acute of á"),
        ("ě", "ê", "should have the caron"),
    ],
)
def test_a_character_that_has_the_glyph_of_its_relative_is_named(char, other, words):
    glyphs.assert_sound(SANS, char)
    font = remapped({char: other})
    assert char in blamed(glyphs.assert_sound, font, char)
    [line] = told(glyphs.assert_sound, font, char)
    assert words in line


def test_two_diagonal_arrows_that_changed_places_are_named():
    assert blamed(glyphs.assert_sound, remapped({"↘": "↙", "↙": "↘"}), "↘↙") == set("↘↙")


@pytest.mark.parametrize("path", [SANS, SERIF, MONO, ITALIC], ids=lambda path: path.stem)
def test_the_relatives_and_accents_of_a_released_font_pass(path):
    glyphs.assert_sound(path, "« » ‹ › ɐ ə ł đ ø ¹ ² ³ é è ê ě ő ü ů ñ")


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        (box(250, 660, 350, 780), "centre of the mark 720, should be about 630 as in á"),
        (box(280, 610, 320, 650), "height of the mark 40, should be about 120 as in á"),
    ],
)
def test_an_accent_keeps_the_level_and_size_that_it_has_on_other_letters(mark, words):
    def font(own):
        letters = dict.fromkeys("áóú", (600, [*gate(500)[1], box(250, 570, 350, 690)]))
        return drawn(letters | dict.fromkeys("ao", gate(500)) | {"ń": (600, [*gate(500)[1], own])})

    glyphs.assert_accents(font(box(250, 590, 350, 710)), "ń")
    [line] = told(glyphs.assert_accents, font(mark), "ń")
    assert words in line


def test_the_tolerance_for_accents_is_a_share_of_the_em_for_their_size_too():
    letters = dict.fromkeys("áóú", (600, [*gate(500)[1], box(250, 570, 350, 690)]))
    font = drawn(letters | {"ń": (600, [*gate(500)[1], box(250, 590, 350, 670)])})
    glyphs.assert_accents(font, "ń", tolerance=0.1)


def test_a_dot_may_stand_beside_a_descender_but_not_beside_the_letter():
    def font(left):
        body = [box(60, 0, 540, 500), box(100, -200, 180, 0)]
        return drawn({"y": (600, body), "ỵ": (600, [*body, box(left, -180, left + 80, -100)])})

    glyphs.assert_accents(font(440), "ỵ")
    assert "too far right" in told(glyphs.assert_accents, font(700), "ỵ")[0]


def test_a_horn_is_no_accent_that_has_sunk_into_its_letter():
    def font(bottom):
        horned = [*gate(500)[1], box(500, 400, 600, 560)]
        return drawn({"ứ": (600, [*horned, box(250, bottom, 350, bottom + 120)])})

    glyphs.assert_accents(font(570), "ứ")
    assert "too deep" in told(glyphs.assert_accents, font(420), "ứ")[0]


def test_arabic_letters_that_must_join_touch():
    def font(left):
        return drawn({"ب": (600, [box(0, 0, 600, 80)]), "ن": (600, [box(left, 0, 600, 80)])})

    glyphs.assert_sound(font(0), "بنب ن")
    assert "a gap of 40 units" in told(glyphs.assert_sound, font(40), "بنب")[0]
    assert blamed(glyphs.assert_sound, font(40), "ن") == {"ن"}
    glyphs.assert_sound(font(40), "بن")


def test_a_crack_between_two_strokes_is_named():
    def font(left):
        return drawn({"■": (600, [box(50, 0, 300, 500), box(left, 0, 550, 500)])})

    glyphs.assert_clean_outlines(font(300), "■")
    assert "a crack of 2.0 units at x = 300" in told(glyphs.assert_clean_outlines, font(302), "■")[0]


def test_only_assert_clean_outlines_minds_a_speck_that_does_not_show():
    font = drawn({"■": (600, [box(50, 0, 550, 500), [(60, 10), (60, 12), (61, 12)]])})
    glyphs.assert_sound(font, "■")
    assert blamed(glyphs.assert_clean_outlines, font, "■") == {"■"}


@pytest.mark.parametrize(("advance", "words"), [(100, "right bearing -400"), (1200, "right bearing 700")])
def test_any_character_keeps_its_ink_about_within_its_advance(advance, words):
    glyphs.assert_sound(drawn({"☺": (560, [box(60, 0, 500, 500)])}), "☺")
    assert words in told(glyphs.assert_sound, drawn({"☺": (advance, [box(60, 0, 500, 500)])}), "☺")[0]


def test_kerning_may_not_tear_a_word_apart():
    def font(by):
        return drawn({"o": gate(500)}, features=f"feature kern {{ pos u0075 u006F {by}; }} kern;")

    def kerning_faults(by):
        return [line for line in told(glyphs.assert_sound, font(by), "uo ☺") if "kerning" in line]

    assert not kerning_faults(20)
    assert "kerning 120, should be about 0" in kerning_faults(120)[0]


@pytest.mark.parametrize(
    ("contours", "words"),
    [
        ([UPRIGHT, box(0, 285, 300, 365)], "has a line to its left edge"),
        ([UPRIGHT], "should join ─ at its right edge"),
        ([UPRIGHT, box(300, 315, 600, 395)], "as in ─"),
        ([UPRIGHT, box(300, 245, 600, 405)], "as in ─"),
        ([box(290, -250, 370, 900), box(300, 285, 600, 365)], "as in │"),
    ],
)
def test_box_drawing_has_the_lines_that_its_name_says(contours, words):
    glyphs.assert_sound(drawn(LINES | {"├": (600, [UPRIGHT, box(300, 285, 600, 365)])}), "├")
    assert words in " ".join(told(glyphs.assert_sound, drawn(LINES | {"├": (600, contours)}), "├"))


def test_the_box_drawing_and_blocks_of_a_released_font_pass():
    glyphs.assert_sound(MONO, "".join(map(chr, range(0x2500, 0x25A0))))


def test_a_block_fills_its_share_of_the_full_one():
    def font(top):
        return drawn(CELL | {"█": (600, [box(0, -250, 600, 900)]), "▂": (600, [box(0, -250, 600, top)])})

    glyphs.assert_sound(font(38), "▂█")
    assert "top 181, should be about 38" in told(glyphs.assert_sound, font(181), "▂█")[0]


def test_superscript_figures_share_a_level():
    def font(bottom):
        letters = {char: (400, [box(80, 400, 200 + 20 * n, 750)]) for n, char in enumerate("¹²³")}
        return drawn(letters | {"⁴": (400, [box(80, bottom, 320, bottom + 350)])})

    glyphs.assert_sound(font(400), "⁴")
    assert "too low" in told(glyphs.assert_sound, font(320), "⁴")[0]


def test_the_space_between_words_must_show():
    glyphs.assert_sound(drawn({" ": (140, []), "■": (600, [box(50, 0, 550, 500)])}), "■ ■")
    font = drawn({" ": (10, []), "■": (600, [box(50, 0, 550, 500)])})
    assert "advance 10, should be about 250" in told(glyphs.assert_sound, font, "■ ■")[0]


@pytest.mark.parametrize(("space", "right", "wrong"), [("\u00a0", 250, 300), ("\u2003", 950, 500)])
def test_a_space_has_about_the_width_that_unicode_gives_it(space, right, wrong):
    glyphs.assert_sound(drawn({space: (right, [])}), space)
    assert blamed(glyphs.assert_sound, drawn({space: (wrong, [])}), space) == {space}
    glyphs.assert_sound(drawn(CELL | {space: (600, [])}), space)
