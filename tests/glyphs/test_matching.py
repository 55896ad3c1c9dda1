import pytest

from benchmarks import glyph_seeds as seeds
from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs import CYRILLIC, FIGURES, GREEK, LATIN, SYMBOLS

from ..checks import failure
from .fonts import ITALIC, MONO, SANS, SERIF, blamed, box, drawn, gate, readings, seeded, typeface

FIVE = [
    glyphs.assert_height,
    glyphs.assert_weight,
    glyphs.assert_spacing,
    glyphs.assert_structure,
    glyphs.assert_slant,
]
STYLES = pytest.mark.parametrize("path", [SANS, SERIF, MONO, ITALIC], ids=lambda path: path.stem)


@STYLES
def test_a_sound_font_passes_and_reports_its_margins(path):
    heard = readings(glyphs.assert_consistent, path, LATIN + CYRILLIC + GREEK + FIGURES + SYMBOLS)
    assert not heard.findings
    assert {"lower-case height", "capital weight", "capital slant"} <= {m.name for m in heard.measurements}


@STYLES
@pytest.mark.parametrize(
    ("checker", "defect", "words"),
    [
        (glyphs.assert_height, seeds.taller(-0.02), "too short"),
        (glyphs.assert_height, seeds.taller(0.02), "too tall"),
        (glyphs.assert_weight, seeds.heavier(0.07), "too heavy"),
        (glyphs.assert_weight, seeds.heavier(-0.12), "too light"),
        (glyphs.assert_spacing, seeds.looser(0.02), "too loose"),
        (glyphs.assert_spacing, seeds.looser(-0.02), "too tight"),
        (glyphs.assert_slant, seeds.slanted(2), "too far to the right"),
    ],
)
def test_a_small_fault_of_the_whole_script_is_caught(path, checker, defect, words):
    assert words in str(failure(checker, seeded(defect, path=path), CYRILLIC))


def test_greek_is_held_against_the_latin_too():
    font = seeded(seeds.taller(-0.02), seeds.own_letters(GREEK))
    assert blamed(glyphs.assert_height, font) <= set(GREEK)


@pytest.mark.parametrize("char", "джзлнфщэяДЖПЮ")
def test_one_short_letter_is_named_alone(char):
    assert blamed(glyphs.assert_height, seeded(seeds.taller(-0.05), char), CYRILLIC) == {char}


@pytest.mark.parametrize("char", "бджлнфщэяДЖЗУЭ")
def test_one_heavy_letter_is_named_alone_whether_stem_bowl_or_diagonal(char):
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.15), char), CYRILLIC) == {char}


@pytest.mark.parametrize(
    ("checker", "defect"),
    [
        (glyphs.assert_weight, seeds.heavier(-0.4)),
        (glyphs.assert_spacing, seeds.looser(0.07)),
        (glyphs.assert_slant, seeds.slanted(5)),
    ],
)
def test_one_letter_that_is_light_loose_or_leaning_is_named(checker, defect):
    font = seeded(defect, "ш")
    assert blamed(checker, font, CYRILLIC) == blamed(checker, font, "ш") == {"ш"}


def test_the_message_gives_per_cent_font_units_and_the_latin_letter():
    message = str(failure(glyphs.assert_height, drawn(dict.fromkeys("нп", gate(490))), "нп"))
    assert "2% too short, limit 1.39%" in message
    assert "top 490, should be about 500 as in x" in message


def test_a_finding_on_the_whole_set_holds_all_its_characters():
    first = failure(glyphs.assert_slant, seeded(seeds.slanted(2), "нпцш"), "нпцшоз").findings[0]
    assert first.chars == "нпцшоз"


def test_assert_consistent_reports_every_kind_of_fault_in_one_failure():
    font = drawn({"н": gate(450, stem=120), "п": gate(450, stem=120)})
    message = str(failure(glyphs.assert_consistent, font, "нп"))
    assert "too short" in message
    assert "too heavy" in message


def test_assert_consistent_takes_a_tolerance_for_each_aspect():
    font = seeded(seeds.taller(-0.02))
    glyphs.assert_consistent(font, "нкип", tolerance={"height": 0.03})
    with pytest.raises(CannotMeasure, match="for each of"):
        glyphs.assert_consistent(font, "нкип", tolerance=0.03)


def test_ignored_characters_are_not_judged():
    glyphs.assert_height(seeded(seeds.taller(-0.1), "ж"), CYRILLIC, ignore="ж")


def test_a_bulgarian_letter_with_an_ascender_is_no_fault():
    bulgarian = "languagesystem cyrl dflt; languagesystem cyrl BGR;"
    bulgarian += "feature locl { script cyrl; language BGR; sub u043A by tall; } locl;"
    letters = {"к": gate(500), "h": gate(740)}
    glyphs.assert_height(drawn(letters | {"tall": gate(740)}, features=bulgarian), "к", language="bg")
    stunted = drawn(letters | {"tall": gate(640)}, features=bulgarian)
    glyphs.assert_height(stunted, "к")
    for language in ("bg", "BGR"):
        assert blamed(glyphs.assert_height, stunted, "к", language=language) == {"к"}


def test_overlapping_contours_measure_as_their_union():
    letter = glyphs.measure(drawn({"н": (600, [box(80, 0, 140, 500), box(100, 0, 160, 500)])}), "н")["н"]
    assert (letter.stem, letter.area) == (80, pytest.approx(80 * 500))


@pytest.mark.parametrize(
    ("checker", "bad"),
    [
        (glyphs.assert_height, gate(485)),
        (glyphs.assert_weight, gate(500, stem=87)),
        (glyphs.assert_spacing, (660, [[(x + 30, y) for x, y in points] for points in gate(500)[1]])),
        (glyphs.assert_slant, (600, [[(x + y // 20, y) for x, y in points] for points in gate(500)[1]])),
        (glyphs.assert_structure, (600, [*gate(500)[1], box(80, 370, 520, 500)])),
    ],
)
def test_any_other_script_works_through_like(checker, bad):
    def with_foot(letter):
        return letter[0], [*letter[1], box(100, -40, 120, 10)]

    checker(drawn({"א": gate(500), "ב": with_foot(gate(500))}), "אב", like="nu")
    assert blamed(checker, drawn({"א": bad, "ב": with_foot(bad)}), "אב", like="nu") == set("אב")


def test_another_script_without_like_is_an_error_that_names_the_option():
    with pytest.raises(CannotMeasure, match=r"Hebrew.*like="):
        glyphs.assert_height(drawn({"א": gate(500)}), "א")


def test_old_style_figures_pass_and_one_out_of_line_is_named():
    def old_style(lining):
        def defect(face, char):
            drawing, drop = face.drawings[char], face.height("H") - face.height("x")
            if char in "012":
                return seeds.scaled(1, face.height("x") / face.height("H"))(face, char)
            return drawing.mapped(lambda x, y: (x, y - drop * (char not in lining)), drawing.advance)

        return seeded(defect, FIGURES.chars)

    glyphs.assert_height(old_style("68"), "0356789")
    assert blamed(glyphs.assert_height, old_style("678"), "678") == {"7"}


def test_figures_are_not_old_style_because_the_whole_font_stands_below_the_baseline():
    def shifted(face, char):
        drawing = face.drawings[char]
        return drawing.mapped(lambda x, y: (x, y - 0.06 * face.em), drawing.advance)

    assert not readings(glyphs.assert_height, seeded(shifted, LATIN.basic + FIGURES.chars), FIGURES).findings


def test_descending_figures_may_be_nearly_as_tall_as_the_capitals_but_no_taller():
    def hybrid(height):
        def defect(face, char):
            bottom, top = -0.2 * (char in "34579"), height + 0.14 * (char in "68")
            drawing = face.drawings[char]
            return drawing.mapped(
                lambda x, y: (x, y * (top - bottom) + bottom * face.height("H")), drawing.advance
            )

        return seeded(defect, FIGURES.chars)

    assert not readings(glyphs.assert_height, hybrid(0.95), FIGURES).findings
    assert blamed(glyphs.assert_height, hybrid(1.15), FIGURES) >= set("012")


def test_figures_and_symbols_that_are_far_off_the_letters_fail():
    assert blamed(glyphs.assert_height, seeded(seeds.taller(-0.2), FIGURES.chars), FIGURES) == set(FIGURES)
    assert blamed(glyphs.assert_height, seeded(seeds.taller(-0.06), "7"), FIGURES) == {"7"}
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.25), FIGURES.chars), FIGURES) == set(FIGURES)
    assert blamed(glyphs.assert_weight, seeded(seeds.heavier(0.8), "("), SYMBOLS) == {"("}


def test_a_right_foot_that_dips_below_the_left_one_is_no_missing_serif():
    def dipping(face, char):
        drawing = face.drawings[char]
        return drawing.mapped(
            lambda x, y: (x, y - 0.015 * face.em * (y <= 0 and x > drawing.advance / 2)), drawing.advance
        )

    glyphs.assert_structure(seeded(dipping, "ипыю"), CYRILLIC)


@pytest.mark.parametrize(("path", "donor"), [(SANS, SERIF), (SERIF, SANS), (SANS, MONO)])
def test_cyrillic_from_another_family_fails_although_its_look_alikes_agree(path, donor):
    font = seeded(seeds.taken_from(typeface(donor), fitted=True), path=path)
    assert "Cyrillic" in str(failure(glyphs.assert_structure, font, CYRILLIC))


@pytest.mark.parametrize(
    ("char", "defect", "words"),
    [
        ("щ", lambda face, _: face.drawings["ш"], "the same drawing as ш"),
        ("щ", seeds.mirrored, "edge of the tail"),
        ("й", lambda face, _: face.drawings["и"], "top of the accent"),
        ("ш", lambda face, _: face.drawings["u"], "ш: "),
        ("л", lambda face, _: face.drawings["п"], "the same drawing as п"),
        (")", seeds.taller(-0.3), "differs from ("),
    ],
)
def test_a_letter_that_is_built_wrongly_is_named(char, defect, words):
    assert words in str(failure(glyphs.assert_structure, seeded(defect, char), char))


@pytest.mark.parametrize("checker", FIVE)
@pytest.mark.parametrize("chars", ["нкип", "щ", "Щ"])
def test_a_few_characters_of_a_sound_font_pass(checker, chars):
    assert not readings(checker, SERIF, chars).findings


def test_square_bowls_beside_a_round_latin_fail():
    def squared(face, char):
        left, _, right, _ = glyphs.measure(SANS, char)[char].bounds

        def flatter(x, y):
            return (x + (right - x) / 2 if x > (left + right) / 2 else x), y

        return face.drawings[char].mapped(flatter, face.drawings[char].advance)

    assert "too square" in str(failure(glyphs.assert_structure, seeded(squared, "ЭЮ"), "ЭЮ"))


def test_the_bar_over_a_serbian_te_is_no_part_of_its_height():
    advance, contours = gate(500)
    glyphs.assert_height(drawn({"т": (advance, [*contours, box(80, 580, 520, 650)])}), "т")


def test_the_message_shows_a_rare_kind_of_fault_behind_many_of_a_common_one():
    def uneven(face, char):
        defect = seeds.slanted(4) if char == "П" else seeds.taller(-0.04 - ord(char) % 16 / 200)
        return defect(face, char)

    assert "too far to the right" in str(failure(glyphs.assert_consistent, seeded(uneven), CYRILLIC))
