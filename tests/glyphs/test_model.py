"""The fitted model: single letters, a few that are off together, identity, and the fit itself."""

import re

import pytest

from benchmarks import glyph_fit, glyph_network
from benchmarks import glyph_seeds as seeds
from benchmarks.glyph_fonts import Sample
from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs import CYRILLIC
from pytest_redfirst.glyphs.consistency import fitted
from pytest_redfirst.glyphs.consistency.measures import measures_of
from pytest_redfirst.glyphs.opentype.font import load

from ..checks import failure
from .fonts import ITALIC, MONO, SANS, SERIF, blamed, box, drawn, gate, readings, seeded, told

HEAVY = {
    "sideways": seeds.heavier(0.15),
    "all round": seeds.heavier(0.15, all_round=True),
    "widened": seeds.scaled(1.15, 1),
}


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


@pytest.mark.parametrize("path", [SANS, SERIF], ids=lambda path: path.stem)
@pytest.mark.parametrize(
    ("defect", "chars", "words"),
    [
        (seeds.shrunken_capital, "вкмнтия", "too"),
        (seeds.heavier(-0.2), "лцч", "too light"),
        (seeds.heavier(0.15), "шщы", "too heavy"),
        (seeds.looser(0.045), "бвдлчья", "too loose"),
        (seeds.scaled(0.75, 1), "жшщыю", "too narrow|too light"),
        (seeds.taller(-0.03), "нкип", "too short"),
    ],
)
def test_letters_that_are_off_together_are_named_and_no_others(path, defect, chars, words):
    font = seeded(defect, chars, path)
    assert re.search(words, str(failure(glyphs.assert_consistent, font, CYRILLIC)))
    assert len(chars) - 1 <= len(found := blamed(glyphs.assert_consistent, font, CYRILLIC))
    assert found <= set(chars)


def test_letters_that_are_heavy_together_do_not_excuse_each_other():
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.15), "шщы")) == set("шщы")


def test_a_look_alike_that_was_drawn_anew_is_held_against_its_twin():
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.2), "Н")) == {"Н"}


def test_one_cause_is_one_line_with_one_target():
    [line] = told(glyphs.assert_weight, seeded(seeds.heavier(-0.3), "нпц"), CYRILLIC)
    assert "stem 129, should be about 18" in line
    assert "; likewise " in line


def test_the_fault_of_a_whole_set_is_not_told_again_for_each_letter():
    assert len(told(glyphs.assert_height, seeded(seeds.taller(-0.1)), CYRILLIC.basic[32:64])) == 1


def test_the_most_visible_fault_comes_first():
    def uneven(face, char):
        return (seeds.taller(-0.04) if char == "п" else seeds.heavier(0.6))(face, char)

    first, second = told(glyphs.assert_consistent, seeded(uneven, "пц"), "пц")
    assert (first[:7], second[:6]) == ("ц: stem", "п: top")


def in_the_wrong_order(face, char):
    soft, bar = face.drawings["Ь"], face.drawings["I"]
    moved = soft.mapped(lambda x, y: (x + 0.7 * bar.advance, y), 0)
    return seeds.Drawing(bar.commands + moved.commands, face.drawings[char].advance)


@pytest.mark.parametrize(
    ("char", "defect", "words"),
    [
        ("Я", seeds.mirrored, "mirrored|Latin R"),
        ("Г", seeds.mirrored, "mirrored"),
        ("И", seeds.mirrored, "as in N"),
        ("ς", seeds.mirrored, "mirrored"),
        ("þ", seeds.mirrored, "mirrored"),
        ("Ы", in_the_wrong_order, "wrong order|like the Cyrillic Ь"),
        ("б", seeds.drawn_as({"б": "m"}), "drawn like"),
        ("х", seeds.drawn_as({"х": "s"}), "drawn like"),
        ("Λ", seeds.drawn_as({"Λ": "V"}), "upside down|turned|Latin V"),
    ],
)
def test_a_letter_that_is_another_mirrored_or_in_the_wrong_order_has_one_finding(char, defect, words):
    [line] = told(glyphs.assert_consistent, seeded(defect, char), char)
    assert re.search(words, line)


def test_two_swapped_letters_are_both_named():
    assert blamed(glyphs.assert_structure, seeded(seeds.drawn_as({"ч": "я", "я": "ч"}), "чя")) == set("чя")


def test_a_cursive_or_bulgarian_letter_may_look_like_a_latin_one():
    glyphs.assert_structure(seeded(seeds.drawn_as({"п": "n", "и": "u", "т": "m"}), "пит"), "пит")


@pytest.mark.parametrize("path", [SANS, SERIF, MONO], ids=lambda path: path.stem)
def test_dotless_i_is_no_copy_of_i(path):
    glyphs.assert_structure(path, "iı")


def test_a_greek_capital_with_its_accent_beside_it_is_spaced_like_its_base():
    assert readings(glyphs.assert_spacing, SANS, "ῬΆ").measurements
    glyphs.assert_spacing(SANS, "ῬΆ")
    for checker in (glyphs.assert_spacing, glyphs.assert_consistent):
        assert blamed(checker, seeded(seeds.looser(0.25), "Ά"), "Ά") == {"Ά"}


def test_an_accented_copy_shares_the_fault_of_its_base():
    assert blamed(glyphs.assert_height, seeded(seeds.taller(-0.1), "ий"), "й") == {"й"}


@pytest.mark.parametrize("char", "йЙ")
def test_a_letter_that_was_redrawn_under_its_accent_is_held_closely_to_its_base(char):
    assert blamed(glyphs.assert_height, seeded(seeds.taller(-0.05), char), char) == {char}
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.15), char), char) == {char}


def test_a_monospaced_font_may_thin_its_wide_letters_as_far_as_it_thins_m():
    wide, defect = "жшщыюЖШЩЫЮ", seeds.heavier(-0.25)
    glyphs.assert_weight(seeded(defect, wide + "mwMW", MONO), CYRILLIC)
    assert set("шщШЩ") <= blamed(glyphs.assert_weight, seeded(defect, wide, MONO), CYRILLIC)


def test_a_stroke_that_leans_beside_an_upright_stem_is_not_the_slant_of_its_letter():
    leaning = [(400, 0), (510, 500), (590, 500), (480, 0)]
    glyphs.assert_slant(drawn({"ц": (700, [box(80, 100, 160, 480), leaning])}), "ц")
    assert blamed(glyphs.assert_slant, drawn({"ц": (700, [leaning])}), "ц") == {"ц"}


def test_an_accent_may_stand_beside_a_bulgarian_ascender():
    advance, contours = gate(740)
    letters = {"н": None, "п": None, "к": (advance, contours)}
    beside = drawn(letters | {"ќ": (advance, [*contours, box(540, 580, 590, 750)])})
    assert not any("accent" in f.message for f in readings(glyphs.assert_structure, beside, "ќ").findings)
    assert "accent" in str(failure(glyphs.assert_structure, drawn(letters | {"ќ": (advance, contours)}), "ќ"))


def test_a_letter_must_have_its_mark_below():
    comma = box(260, -200, 340, -60)
    glyphs.assert_structure(drawn({"ņ": (600, [*gate(500)[1], comma])}), "ņ")
    assert "nothing below it" in str(failure(glyphs.assert_structure, drawn({"ņ": gate(500)}), "ņ"))


def test_only_a_monospaced_typeface_may_squash_a_capital_under_its_accent():
    advance, contours = gate(630)
    letters = {"Й": (advance, [*contours, box(200, 680, 400, 760)])} | dict.fromkeys("ilm", gate(500))
    letters["И"] = gate(700)
    glyphs.assert_height(drawn(letters), "Й")
    assert blamed(glyphs.assert_height, drawn(letters | {"i": (300, gate(500)[1])}), "Й") == {"Й"}


def test_the_bowl_of_ef_may_stop_short_of_both_lines_alike():
    def font(bottom, top):
        ef = 600, [box(260, -200, 340, 740), box(50, bottom, 550, top)]
        return drawn(dict.fromkeys("oces", gate(500)) | {"ф": ef})

    glyphs.assert_height(font(50, 450), "ф")
    assert blamed(glyphs.assert_height, font(0, 450), "ф") == {"ф"}


def test_the_stem_of_capital_ef_may_pass_both_lines_and_end_in_serifs():
    def font(bottom, top):
        stem = [box(310, bottom, 390, top), box(220, bottom, 480, bottom + 60), box(220, top - 60, 390, top)]
        return drawn({"O": gate(700), "Ф": (700, [*stem, box(50, 110, 650, 590)])})

    glyphs.assert_height(font(-70, 795), "Ф")
    assert blamed(glyphs.assert_height, font(-70, 660), "Ф") == {"Ф"}


def test_a_block_of_ink_that_is_wider_than_long_has_no_slant_to_judge():
    leaning = [(80, 0), (110, 250), (610, 250), (580, 0)]
    letters = {"Б": (700, [leaning, box(80, 600, 600, 700)])}
    assert glyphs.measure(drawn(letters), "Б")["Б"].slant is None


def test_the_faults_of_a_known_build_count_only_when_they_get_worse():
    known = seeded(seeds.taller(-0.06), "ш")
    glyphs.assert_consistent(known, CYRILLIC, known=known)
    assert blamed(glyphs.assert_consistent, seeded(seeds.taller(-0.09), "ш"), known=known) == {"ш"}
    assert blamed(glyphs.assert_consistent, seeded(seeds.taller(-0.06), "шц"), known=known) == {"ц"}
    assert blamed(glyphs.assert_consistent, seeded(seeds.taller(0.2), "ш"), known=known) == {"ш"}


def test_a_known_fault_of_a_whole_set_does_not_excuse_one_letter():
    def shorter(face, char):
        return seeds.taller(-0.09 if char == "ш" else -0.03)(face, char)

    known = seeded(seeds.taller(-0.03))
    assert all(m.holds for m in readings(glyphs.assert_height, known, known=known).measurements)
    assert blamed(glyphs.assert_height, seeded(shorter), known=known) == {"ш"}


def test_a_known_build_excuses_its_own_missing_letters_and_no_others():
    known = drawn({"н": None})
    glyphs.assert_coverage(known, "нп", known=known)
    assert blamed(glyphs.assert_coverage, drawn({"н": None, "п": None}), "нп", known=known) == {"п"}


def test_a_font_cannot_be_its_own_known_build():
    with pytest.raises(CannotMeasure, match="could never fail"):
        glyphs.assert_height(SANS, known=SANS.parent / "." / SANS.name)


def test_the_model_is_small():
    assert fitted.FILE.stat().st_size < 500_000


def test_a_fit_can_be_saved_and_then_tells_a_short_letter(tmp_path, monkeypatch):
    monkeypatch.setattr(glyph_fit, "_LETTERS", "nxuohHEOнпцш")
    monkeypatch.setattr(glyph_network, "_STEPS", 100)
    examples = [next(glyph_fit.examples_of(Sample(path, "", "text"))) for path in (SANS, SERIF, MONO, ITALIC)]
    fitting = glyph_fit.Fitting([e._replace(family=str(n)) for n, e in enumerate(examples * 4)], 5, folds=2)
    monkeypatch.setattr(fitted, "FILE", tmp_path / "model.npz")
    glyph_fit.save(fitting.fits[-1], fitted.FILE)
    font = measures_of(load(seeded(seeds.taller(-0.08), "ш")).instance(), "nxuohHEOнпцш")
    found = fitted.Comparison(font, fitted.stored.__wrapped__()).examine("нпцш", {"height": None})
    assert [each.chars for each in found if abs(each.amount) > each.side[0]] == ["ш"]
