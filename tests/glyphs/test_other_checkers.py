import unicodedata

import pytest

from benchmarks import glyph_seeds as seeds
from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs import CYRILLIC, FIGURES, GREEK, LATIN
from pytest_redfirst.measurement import Readings

from ..checks import failure
from .fonts import ITALIC, MONO, SANS, SERIF, blamed, box, drawn, gate, opened, saved, seeded

STEM = [box(200, 0, 280, 700)]
KERNED = "feature kern { pos u0048 u006E -40; } kern;"


@pytest.mark.parametrize("path", [SANS, SERIF, ITALIC], ids=lambda path: path.stem)
def test_a_sound_font_passes_at_the_defaults(path):
    glyphs.assert_coverage(path, LATIN + CYRILLIC + GREEK + FIGURES + " ")
    glyphs.assert_same_width(path, FIGURES)
    glyphs.assert_aligned(path, "+−=×÷")
    glyphs.assert_accents(path)
    glyphs.assert_clean_outlines(path, LATIN)
    glyphs.assert_line_fit(path, LATIN)
    glyphs.assert_unchanged(path, path)


def test_coverage_tells_absent_from_blank_from_a_copy_of_notdef():
    font = drawn({"б": (600, []), "в": (600, [box(150, 0, 550, 700)])}, notdef=[box(50, 0, 450, 700)])
    messages = [finding.message for finding in failure(glyphs.assert_coverage, font, "абвн ").findings]
    assert messages == ["а: not in the font", "б: blank", "в: a copy of .notdef"]


def test_coverage_of_a_set_demands_its_basic_alphabet_and_no_more():
    letters = dict.fromkeys(CYRILLIC.basic, gate(500))
    glyphs.assert_coverage(drawn(letters), CYRILLIC)
    assert blamed(glyphs.assert_coverage, drawn(letters | {"Ё": None, "и": None}), CYRILLIC) == set("Ёи")


def test_tabular_figures_are_judged_with_the_feature_on():
    figures = {"0": (600, STEM), "1": (400, STEM), "2": (600, STEM)}
    feature = "feature tnum { sub u0031 by wide; } tnum;"
    font = drawn(figures | {"wide": (600, STEM)}, features=feature)
    glyphs.assert_same_width(font, FIGURES, features={"tnum": True})
    assert blamed(glyphs.assert_same_width, font, FIGURES) == {"1"}
    off_by_one = drawn(figures | {"wide": (601, STEM)}, features=feature)
    assert blamed(glyphs.assert_same_width, off_by_one, FIGURES, features={"tnum": True}) == {"1"}


def test_in_a_monospaced_font_arrows_that_agree_with_each_other_must_still_fit_the_cell():
    arrows = dict.fromkeys("⟵⟶", (1200, STEM))
    font = drawn(arrows | dict.fromkeys("im", gate(500)))
    assert blamed(glyphs.assert_same_width, font, "⟵⟶") == set("⟵⟶")
    glyphs.assert_same_width(MONO, CYRILLIC + LATIN)


def test_a_minus_off_the_axis_is_named():
    signs = {"+": (600, [box(80, 100, 520, 500)]), "=": (600, [box(80, 200, 520, 400)])}
    font = drawn(signs | {"−": (600, [box(80, 330, 520, 410)])})
    assert "−: centre 370, should be about 300 as in + (7% em too high" in str(
        failure(glyphs.assert_aligned, font, "−+=")
    )
    assert blamed(glyphs.assert_aligned, font, "−+") == set("−+")
    assert blamed(glyphs.assert_aligned, font, "−+=", edge="top") == {"+"}
    assert blamed(glyphs.assert_aligned, font, "−", like="+") == {"−"}


@pytest.mark.parametrize("checker", [glyphs.assert_aligned, glyphs.assert_same_width])
def test_one_character_cannot_agree_with_itself(checker):
    with pytest.raises(CannotMeasure, match="two characters"):
        checker(SANS, "+")


def test_lost_kerning_is_found_although_the_font_has_other_positioning():
    glyphs.assert_kerned(drawn(features=KERNED), ["Hn"])
    font = drawn(features="feature cpsp { pos u0048 <5 0 10 0>; } cpsp;")
    assert "Hn: not kerned" in str(failure(glyphs.assert_kerned, font, ["Hn"]))
    assert blamed(glyphs.assert_kerned, drawn(features=KERNED), "Hn nx") == set("nx")


@pytest.mark.parametrize("pairs", [[], ["Hnx"], ["HQ"]])
def test_pairs_that_cannot_be_tried_are_an_error(pairs):
    with pytest.raises(CannotMeasure):
        glyphs.assert_kerned(drawn(features=KERNED), pairs)


def test_an_accent_that_leaves_the_line_box_is_named():
    letters = {"É": (600, [*gate(700)[1], box(250, 760, 350, 880)])}
    glyphs.assert_line_fit(drawn(letters))
    assert blamed(glyphs.assert_line_fit, drawn(letters, ascent=720)) == {"É"}
    assert blamed(glyphs.assert_line_fit, drawn({"p": (600, [box(80, -320, 160, 500)])})) == {"p"}


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        (box(500, 570, 620, 650), "too far right"),
        (box(240, 400, 360, 560), "too deep"),
        (box(240, 800, 360, 880), "away from the letter"),
    ],
)
def test_the_accent_of_a_precomposed_letter_must_sit_over_it(mark, words):
    glyphs.assert_accents(drawn({"ñ": (600, [*gate(500)[1], box(240, 570, 360, 650)])}), "ñ")
    font = drawn({"ñ": (600, [*gate(500)[1], mark])})
    for text in ("ñ", unicodedata.normalize("NFD", "ñ"), LATIN):
        assert words in str(failure(glyphs.assert_accents, font, text))


def test_a_combining_accent_needs_an_anchor_on_each_letter():
    feature = """markClass u0301 <anchor 0 500> @top;
        feature mark { pos base u043D <anchor 300 500> mark @top; } mark;"""
    font = drawn({"\u0301": (0, [box(-50, 570, 50, 680)])}, features=feature)
    glyphs.assert_accents(font, "н\u0301")
    assert blamed(glyphs.assert_accents, font, "н\u0301п\u0301") == set("п\u0301")


@pytest.mark.parametrize("text", ["н", "н\u0301"])
def test_accents_with_no_mark_or_a_missing_one_are_an_error(text):
    with pytest.raises(CannotMeasure):
        glyphs.assert_accents(drawn(), text)


def test_a_stroke_that_is_hidden_in_another_and_shares_its_edge_is_no_counter():
    stem = box(60, 0, 130, 700)
    glyphs.assert_clean_outlines(drawn({"x": (600, [stem, box(60, 0, 126, 500)])}))
    assert blamed(glyphs.assert_clean_outlines, drawn({"x": (600, [stem, box(70, 10, 120, 500)])})) == {"x"}


@pytest.mark.parametrize("cff", [False, True])
@pytest.mark.parametrize(
    ("contours", "words"),
    [
        ([box(0, 200, 500, 300), box(200, 0, 280, 500)[::-1]], "cuts a hole"),
        ([box(0, 0, 500, 500), box(80, 80, 420, 420)], "is filled in"),
        ([box(0, 0, 500, 500)[::-1]], "runs the wrong way"),
        ([box(0, 0, 80, 500), [(200, 0), (200, 400), (201, 400)]], "sliver"),
        ([box(0, 0, 500, 500), box(80, 80, 92, 92)[::-1]], "too small to be a counter"),
    ],
)
def test_a_contour_that_runs_the_wrong_way_or_is_a_sliver_is_named(contours, words, cff):
    sound = {"o": (600, [box(0, 0, 500, 500), box(80, 80, 420, 420)[::-1]])}
    glyphs.assert_clean_outlines(drawn(sound, cff=cff))
    found = failure(glyphs.assert_clean_outlines, drawn(sound | {"x": (600, contours)}, cff=cff))
    assert [finding.chars for finding in found.findings] == ["x"]
    assert words in str(found)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"letters": {"н": gate(500, stem=84)}}, "н: ink moved by up to 4 units (0.4% em"),
        ({"letters": {"н": (610, gate(500)[1])}}, "н: advance 610, was 600 (1% em wider"),
        ({"letters": {"н": None}}, "н: no longer in the font"),
        ({"letters": {"н": (600, [])}}, "from its old outline"),
        ({"features": ""}, "Hn: kerning 0, was -40 (4% em looser"),
        ({"ascent": 950}, "ascent: 950, was 900 (5% em higher"),
    ],
)
def test_each_kind_of_change_from_the_reference_is_named(changes, words):
    reference = drawn(features=KERNED)
    assert words in str(failure(glyphs.assert_unchanged, drawn(**{"features": KERNED, **changes}), reference))


def test_another_format_and_removed_overlaps_are_no_change():
    merged = [(80, 0), (80, 500), (520, 500), (520, 0), (440, 0), (440, 430), (160, 430), (160, 0)]
    glyphs.assert_unchanged(drawn({"п": (600, [merged])}, cff=True), saved(opened(drawn()), "woff2"))


def test_a_counter_that_filled_in_is_a_change():
    ring = [box(0, 0, 500, 500), box(80, 80, 420, 420)[::-1]]
    filled = [box(0, 0, 500, 500), box(80, 80, 420, 420)]
    assert blamed(glyphs.assert_unchanged, drawn({"o": (600, filled)}), drawn({"o": (600, ring)})) == {"o"}


def test_a_change_outside_the_characters_asked_for_does_not_count():
    glyphs.assert_unchanged(seeded(seeds.taller(0.1)), seeded(seeds.taller(0)), LATIN)


def test_during_a_proof_the_artifacts_own_reference_is_used(tmp_path):
    today, pinned = tmp_path / "today.ttf", tmp_path / "pinned.ttf"
    today.write_bytes(drawn(ascent=950))
    pinned.write_bytes(drawn())
    with Readings(own_reference=lambda _: pinned) as heard:
        glyphs.assert_unchanged(drawn(), today)
    assert heard.references == [today]
