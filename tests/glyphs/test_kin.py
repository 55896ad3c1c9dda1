"""One letter is judged by its shape and by its own script, where the Latin alone would mislead."""

import string

import pytest

from benchmarks import glyph_guides
from benchmarks import glyph_seeds as seeds
from benchmarks.glyph_fonts import Sample
from pytest_redfirst import glyphs
from pytest_redfirst.glyphs.consistency import guides

from ..checks import failure
from .fonts import ITALIC, MONO, SANS, SERIF, blamed, box, drawn, gate, seeded

PLAIN = "инпцшщ"
HEAVY = {
    "sideways": seeds.heavier(0.15),
    "all round": seeds.heavier(0.15, all_round=True),
    "widened": seeds.scaled(1.15, 1),
}


def test_a_short_letter_is_told_by_its_guides_where_the_latin_ends_at_many_heights():
    letters = dict.fromkeys(string.ascii_lowercase + "вгджклмтчъыья" + PLAIN, gate(520)) | {"r": gate(500)}
    glyphs.assert_height(drawn(letters), "ш")
    assert blamed(glyphs.assert_height, drawn(letters | {"ш": gate(494)}), "ш") == {"ш"}


@pytest.mark.parametrize("how", HEAVY)
@pytest.mark.parametrize("char", "бдфщяДЮαηρΠ")
def test_a_heavy_letter_is_named_however_it_was_made_heavy(how, char):
    assert blamed(glyphs.assert_weight, seeded(HEAVY[how], char)) == {char}


@pytest.mark.parametrize("share", [0.2, 0.3, 0.5, 0.8])
@pytest.mark.parametrize("char", "бжзфшУЭ")
def test_a_heavier_letter_never_slips_through(share, char):
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(share), char), char) == {char}


@pytest.mark.parametrize("char", "αεηπωΣ")
def test_a_short_greek_letter_is_named(char):
    assert blamed(glyphs.assert_height, seeded(seeds.scaled(0.95, 0.95), char)) == {char}


def test_a_short_letter_is_reported_once():
    assert len(failure(glyphs.assert_height, seeded(seeds.taller(-0.05), "ш")).findings) == 1


def test_letters_that_are_heavy_together_do_not_excuse_each_other():
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.15), "шщы")) == set("шщы")


def test_a_look_alike_that_was_drawn_anew_is_held_against_its_homoglyph():
    message = str(failure(glyphs.assert_weight, seeded(seeds.heavier(0.2), "Н")))
    assert "Н: 19.8% too heavy (limit 12.5%)" in message
    assert "of 242 units against 202, going by 202 for H" in message


def test_a_be_whose_flag_and_bowl_are_both_low_is_short():
    def font(top, bowl):
        be = 600, [box(80, 0, 160, top), box(80, 0, 520, bowl)]
        return drawn({"o": gate(510), "b": gate(740), "б": be})

    glyphs.assert_height(font(680, 500), "б")
    glyphs.assert_height(font(720, 470), "б")
    assert blamed(glyphs.assert_height, font(680, 470), "б") == {"б"}


def test_an_accent_may_stand_beside_a_bulgarian_ascender():
    advance, contours = gate(740)
    letters = {"н": None, "п": None, "к": (advance, contours)}
    glyphs.assert_structure(drawn(letters | {"ќ": (advance, [*contours, box(540, 580, 590, 750)])}), "ќ")
    assert blamed(glyphs.assert_structure, drawn(letters | {"ќ": (advance, contours)}), "ќ") == {"ќ"}


def test_bulgarian_ascenders_may_be_short_together_but_not_alone():
    letters = {"h": gate(760)} | dict.fromkeys("жкю", gate(720))
    glyphs.assert_height(drawn(letters), "к")
    assert blamed(glyphs.assert_height, drawn(letters | dict.fromkeys("жю", gate(760))), "к") == {"к"}


def test_only_a_monospaced_typeface_may_squash_a_capital_under_its_accent():
    advance, contours = gate(630)
    letters = {"Й": (advance, [*contours, box(200, 680, 400, 760)])} | dict.fromkeys("ilm", gate(500))
    letters["И"] = gate(700)
    glyphs.assert_height(drawn(letters), "Й")
    assert blamed(glyphs.assert_height, drawn(letters | {"i": (300, gate(500)[1])}), "Й") == {"Й"}


def test_the_bowl_of_ef_may_stop_short_of_both_lines_alike():
    def font(bottom, top):
        ef = 600, [box(260, -200, 340, 740), box(50, bottom, 550, top)]
        return drawn(dict.fromkeys(string.ascii_lowercase, gate(500)) | {"ф": ef})

    glyphs.assert_height(font(25, 475), "ф")
    assert blamed(glyphs.assert_height, font(0, 470), "ф") == {"ф"}


def test_the_arms_of_an_upsilon_are_not_taken_for_its_accent():
    upsilon = 600, [box(260, 0, 340, 330), box(100, 320, 500, 700), box(0, 560, 60, 720)]
    glyphs.assert_height(drawn({"Ύ": upsilon}), "Ύ")


def test_fitting_gives_rules_that_pass_their_fonts_and_name_a_latin_guide():
    samples = [Sample(path, str(n), "") for n, path in enumerate([SANS, SERIF, MONO] * 2)]
    goal = glyph_guides.GOALS[1]
    cases = [case for case in glyph_guides.cases_of(goal.aspect, samples) if case.char == "щ"]
    (rule,) = glyph_guides.fit(goal, cases).values()
    assert "ш" in rule["guides"]["stem"]
    assert any(guide.isascii() for guide in rule["guides"]["stem"])
    found = [guides.compare(goal.aspect, rule, "щ", case.sizes, case.em) for case in cases]
    assert max((each.excess for each in found if each), default=0) < rule["limit"] < goal.fault


def test_a_right_letter_is_not_blamed_for_kin_that_are_too_tall():
    glyphs.assert_height(drawn(dict.fromkeys(PLAIN, gate(530)) | {"ш": gate(500)}), "ш")


def test_the_stem_of_ef_passes_the_cap_line_as_far_as_the_baseline():
    def font(top):
        ef = 600, [box(260, -35, 340, top), box(50, 150, 550, 550)]
        return drawn(dict.fromkeys(string.ascii_uppercase, gate(700)) | {"Ф": ef})

    glyphs.assert_height(font(735), "Ф")
    assert blamed(glyphs.assert_height, font(698), "Ф") == {"Ф"}


def test_a_rising_de_reaches_the_ascender():
    glyphs.assert_height(drawn({"d": gate(740), "д": gate(740)}), "д")
    assert blamed(glyphs.assert_height, drawn({"d": gate(740), "д": gate(703)}), "д") == {"д"}


@pytest.mark.parametrize("char", "шщ")
def test_a_heavy_cursive_letter_is_told_by_its_kin(char):
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.1), char, ITALIC), char) == {char}


def test_a_stem_as_thick_as_the_latin_is_no_fault_among_thinned_kin():
    thinned = dict.fromkeys("шф", gate(500, stem=70))
    glyphs.assert_weight(drawn(thinned | {"ж": gate(500)}), "ж")
    assert blamed(glyphs.assert_weight, drawn(thinned | {"ж": gate(500, stem=84)}), "ж") == {"ж"}


def test_the_straight_side_of_a_squarish_bowl_is_held_against_o():
    squarish = {"O": gate(700, stem=90)}
    glyphs.assert_weight(drawn(squarish | {"Ю": gate(700, stem=90)}), "Ю")
    assert blamed(glyphs.assert_weight, drawn(squarish | {"Ю": gate(700, stem=102)}), "Ю") == {"Ю"}


def test_a_pointed_el_has_no_stem_to_be_spaced_by():
    legs = [[(60, 0), (290, 700), (370, 700), (140, 0)], [(520, 0), (290, 700), (370, 700), (600, 0)]]
    glyphs.assert_spacing(drawn({"Л": (660, legs)}), "Л")


def test_the_thick_serifs_of_a_black_typeface_are_not_taken_for_its_stems():
    advance, strokes = gate(500)
    slabbed = advance, [*strokes, box(40, 0, 560, 110), box(40, 390, 560, 500)]
    footed = advance, [*strokes, box(40, 0, 560, 110)]
    glyphs.assert_spacing(drawn(dict.fromkeys("нп", slabbed) | dict.fromkeys("nu", footed)), "нп")


def test_a_block_of_ink_that_is_wider_than_long_has_no_slant_to_judge():
    leaning = [(80, 0), (110, 250), (610, 250), (580, 0)]
    letters = {"Б": (700, [leaning, box(80, 600, 600, 700)])}
    assert glyphs.measure(drawn(letters), "Б")["Б"].slant is None
