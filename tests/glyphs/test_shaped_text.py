"""The checkers of shaped text: marks, collisions, substitution, interpolation, and `assert_sound`."""

import pytest
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from benchmarks import glyph_seeds as seeds
from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure

from ..checks import failure
from .fonts import ITALIC, MONO, SANS, SERIF, blamed, box, drawn, gate, name_of, opened, saved, seeded, told

MARK = 0, [box(-50, 570, 50, 650)]
LIGATURE = {"wide": (1200, [box(80, 0, 1120, 500)])}


def anchored(letter, marks, at=(300, 0), rules="", **letters):
    names = " ".join(map(name_of, marks))
    features = f"""languagesystem DFLT dflt; languagesystem hebr dflt;
        markClass [{names}] <anchor 0 0> @top;
        feature mark {{ pos base {name_of(letter)} <anchor {at[0]} {at[1]}> mark @top; }} mark; {rules}"""
    return drawn({letter: gate(500)} | dict.fromkeys(marks, MARK) | letters, features=features)


@pytest.mark.parametrize("text", ["ก่", "बं", "בֿ", "بَ"])
@pytest.mark.parametrize("checker", [glyphs.assert_accents, glyphs.assert_sound])
def test_a_mark_must_stay_by_its_letter_in_any_script(checker, text):
    checker(anchored(*text), text)
    assert "too far right" in str(failure(checker, anchored(*text, at=(900, 0)), text))
    assert blamed(checker, anchored(*text, at=(300, 600)), text) == set(text)


@pytest.mark.parametrize("checker", [glyphs.assert_no_collisions, glyphs.assert_sound])
def test_stacked_marks_need_an_anchor_on_each_other(checker):
    text = "н\u0304\u0301"
    stacking = "feature mkmk { pos mark u0304 <anchor 0 130> mark @top; } mkmk;"
    checker(anchored("н", text[1:], rules=stacking, **dict.fromkeys("x")), text)
    assert "a mark overlaps another" in str(
        failure(checker, anchored("н", text[1:], **dict.fromkeys("x")), text)
    )


def test_a_mark_must_not_touch_its_letter_unless_it_is_one_that_attaches():
    assert "overlaps its letter" in str(
        failure(glyphs.assert_no_collisions, anchored("н", "\u0301", (300, -100)), "н\u0301")
    )
    glyphs.assert_no_collisions(anchored("н", "\u0327", (300, -100)), "н\u0327н")


def test_at_least_is_the_least_gap_as_a_share_of_the_em():
    font = anchored("н", "\u0301")
    glyphs.assert_no_collisions(font, "н\u0301п", at_least=0.07)
    assert "gap 70, should be at least 80 apart" in str(
        failure(glyphs.assert_no_collisions, font, "н\u0301п", at_least=0.08)
    )
    with pytest.raises(CannotMeasure, match="share of the em"):
        glyphs.assert_no_collisions(font, "нп", at_least=20)


def test_letters_must_not_run_into_each_other_unless_their_script_joins():
    reaching = 600, [box(80, 0, 720, 500)]
    font = drawn({"н": reaching, "ب": reaching})
    assert [line[:3] for line in told(glyphs.assert_no_collisions, font, "пн нп")] == ["нп:"]
    glyphs.assert_no_collisions(font, "ببب пп")
    with pytest.raises(CannotMeasure, match="two glyphs"):
        glyphs.assert_no_collisions(font, "н п")


def test_kerning_may_close_a_hole_but_not_crowd_two_stems():
    def kerned(first):
        letters = {"o": gate(500), "r": (600, [box(80, 0, 160, 500), box(80, 430, 520, 500)])}
        return drawn(letters, features=f"feature kern {{ pos {name_of(first)} u006F -60; }} kern;")

    glyphs.assert_no_collisions(kerned("r"), "ro")
    assert "uo: kerning -60, should be about 0" in str(
        failure(glyphs.assert_no_collisions, kerned("u"), "uo")
    )


def test_a_caron_beside_its_letter_hangs_from_the_ascender():
    def font(top):
        stem = box(80, 0, 160, 740)
        return drawn({"l": (240, [stem]), "ľ": (240, [stem, box(210, top - 180, 280, top)])})

    glyphs.assert_accents(font(740), "ľ")
    assert "top of the accent 920, should be about 740" in str(failure(glyphs.assert_accents, font(920), "ľ"))


def test_an_ogonek_ends_the_last_stroke():
    def font(left):
        return drawn({"ų": (600, [*gate(500)[1], box(left, -200, left + 140, 10)])})

    glyphs.assert_accents(font(380), "ų")
    assert "too far left" in str(failure(glyphs.assert_accents, font(180), "ų"))


def test_the_dot_of_i_must_give_way_to_an_accent():
    stem = box(260, 0, 340, 500)
    letters = {"і": (600, [stem, box(260, 580, 340, 660)]), "dotless": (600, [stem])}
    letters["\u0304"] = 0, [box(-400, 690, -200, 720)]
    glyphs.assert_accents(
        drawn(letters, features="feature ccmp { sub u0456' u0304 by dotless; } ccmp;"), "і\u0304"
    )
    assert "the dot stays" in str(failure(glyphs.assert_accents, drawn(letters), "і\u0304"))


def bulgarian(rules):
    features = "languagesystem cyrl dflt; languagesystem cyrl BGR;"
    features += f"feature locl {{ script cyrl; language BGR; {rules} }} locl;"
    return drawn({"tall": gate(740), "same": gate(500)}, features=features)


def test_each_character_must_be_substituted_by_another_drawing():
    glyphs.assert_substituted(bulgarian("sub u043D by tall;"), "н", language="bg")
    font = bulgarian("sub u043D by tall; sub u043F by same;")
    assert blamed(glyphs.assert_substituted, font, "нпП", language="bg") == set("пП")


def test_a_ligature_that_is_on_by_default_is_compared_with_it_off():
    font = drawn(LIGATURE, features="feature liga { sub u006E u0078 by wide; } liga;")
    glyphs.assert_substituted(font, "nx", features={"liga": True})
    assert blamed(glyphs.assert_substituted, font, "nx u", features={"liga": True}) == {"u"}
    with pytest.raises(CannotMeasure, match="needs features= or language="):
        glyphs.assert_substituted(font, "nx")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"features": {"tnmu": True}}, "no feature 'tnmu'. It has: locl"),
        ({"language": "sr"}, "language 'sr'. It has: bg"),
    ],
)
def test_a_feature_or_language_that_the_font_lacks_is_never_green(options, words):
    font = bulgarian("sub u043D by tall;")
    for call in (glyphs.assert_height, glyphs.assert_coverage, glyphs.measure, glyphs.render):
        with pytest.raises(CannotMeasure, match=words):
            call(font, "п", **options)
    assert words in str(failure(glyphs.assert_substituted, font, "п", **options))


def interpolating(start):
    """The heavy master of l starts at another corner, unless `start` is 0."""
    thin, heavy = box(200, 0, 280, 700), box(160, 0, 320, 700)
    builder = FontBuilder(font=opened(drawn({"l": (480, [thin])})))
    builder.setupFvar(
        [("wght", 400, 400, 700, "Weight")], [{"stylename": "Regular", "location": {"wght": 400}}]
    )
    moves = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(thin, heavy[start:] + heavy[:start], strict=True)]
    builder.setupGvar({"u006C": [TupleVariation({"wght": (0, 1, 1)}, moves + [(0, 0)] * 4)]})
    return saved(builder.font)


@pytest.mark.parametrize("start", [1, 2])
@pytest.mark.parametrize("checker", [glyphs.assert_interpolates, glyphs.assert_sound])
def test_a_glyph_that_twists_between_its_masters_is_named_with_the_place(checker, start):
    checker(interpolating(0), "l")
    [line] = told(checker, interpolating(start), "l")
    assert line.startswith("l: collapses between its masters")
    assert "[at wght=" in line


def test_a_static_font_has_no_interpolation_to_pass():
    with pytest.raises(CannotMeasure, match="a variable font"):
        glyphs.assert_interpolates(drawn(), "n")


def test_a_moved_anchor_is_a_change_whether_or_not_the_text_has_the_mark():
    before, after = anchored("н", "\u0301"), anchored("н", "\u0301", (340, 0))
    for chars in ("н\u0301", glyphs.CYRILLIC):
        assert "moved by up to 40 units" in str(failure(glyphs.assert_unchanged, after, before, chars))


def test_a_lost_ligature_is_a_change():
    before = drawn(LIGATURE, features="feature liga { sub u006E u0078 by wide; } liga;")
    glyphs.assert_unchanged(saved(opened(before), "woff"), before)
    assert blamed(glyphs.assert_unchanged, drawn(LIGATURE), before) == set("nx")


@pytest.mark.parametrize("sign", "ाুা")
def test_a_blank_vowel_sign_is_not_hidden_by_a_dotted_circle(sign):
    circle = {"◌": gate(500)}
    assert told(glyphs.assert_coverage, drawn(circle | {sign: (200, [])}), sign) == [
        f"U+{ord(sign):04X}: blank"
    ]
    assert glyphs.measure(drawn(circle | {sign: (200, [box(50, 0, 130, 600)])}), sign)[sign].contours == 1


def test_a_colour_glyph_with_an_empty_base_and_a_variation_selector_are_covered():
    builder = FontBuilder(font=opened(drawn({"☺": (600, []), "☹": (600, [])})))
    builder.font["COLR"], builder.font["CPAL"] = (
        buildCOLR({"u263A": [("u006E", 0)]}),
        buildCPAL([[(1, 0, 0, 1)]]),
    )
    builder.setupCharacterMap(builder.font.getBestCmap(), uvs=[(0x263A, 0xFE0F, None)])
    font = saved(builder.font)
    glyphs.assert_sound(font, "☺\ufe0f")
    assert blamed(glyphs.assert_coverage, font, "☺\ufe0f☹\ufe0e") == set("☹\ufe0e")


def test_a_bitmap_font_is_not_called_damaged():
    font = opened(drawn())
    font["EBDT"] = DefaultTable("EBDT")
    font["EBDT"].data = b"\0\2\0\0"
    del font["glyf"], font["loca"]
    glyphs.assert_same_width(saved(font), "nx")
    with pytest.raises(CannotMeasure, match="only bitmaps"):
        glyphs.assert_height(saved(font))


def test_a_wrong_checksum_does_not_refuse_a_font():
    data = bytearray(drawn())
    data[data.index(b"glyf") + 4] ^= 0xFF
    glyphs.assert_height(data, "нп")


@pytest.mark.parametrize("path", [SANS, SERIF, MONO, ITALIC], ids=lambda path: path.stem)
def test_a_released_font_is_sound(path):
    glyphs.assert_sound(path, "The quick brown fox, 1 + 2 − 3. Съешь ещё булок. Žluťoučký kůň")


def test_assert_sound_reports_what_is_missing_beside_what_is_wrong():
    lines = told(glyphs.assert_sound, seeded(seeds.taller(-0.1), "ш"), "шум ก")
    assert (lines[0], lines[1][:6]) == ("ก: not in the font", "ш: top")


def test_assert_sound_misses_kerning_only_if_the_font_has_none_of_the_usual_pairs():
    glyphs.assert_sound(SANS, "AVATAR")
    assert "AV" in str(failure(glyphs.assert_sound, seeded(seeds.taller(0)), "AVATAR"))


def test_assert_sound_holds_a_monospaced_font_to_its_cell():
    def font(bottom, top):
        return drawn(
            dict.fromkeys("ilm", gate(500))
            | {"╱": (600, [[(0, bottom), (560, top), (600, top), (40, bottom)]])}
        )

    glyphs.assert_sound(font(-250, 900), "╱")
    assert "short of the cell" in str(failure(glyphs.assert_sound, font(100, 600), "╱"))


def test_a_vowel_sign_with_an_advance_is_not_expected_over_its_letter():
    rules = "table GDEF { GlyphClassDef [u0BB5], , [u0BBE], ; } GDEF;"
    glyphs.assert_sound(drawn({"வ": gate(500), "ா": gate(500)}, features=rules), "வா")
