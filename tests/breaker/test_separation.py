"""Which check `suggest` chooses."""

import ast
import re
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pytest_redfirst import assert_within
from pytest_redfirst.breaker.suggest import fonts, pictures
from pytest_redfirst.breaker.suggest.module import text
from pytest_redfirst.breaker.suggest.proposals import Proposal
from pytest_redfirst.breaker.suggest.separation import between
from pytest_redfirst.breaker.suggest.suggestion import suggestion
from pytest_redfirst.corpus import writing
from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.errors import RedfirstError

from ..layout import pdfs
from .fonts import font


@pytest.fixture
def calls(tmp_path):
    """The calls in the module that is suggested for these contents."""

    def suggest(rejected, accepted, propose=fonts.pytest_redfirst_suggest, **record):
        corpus, file = Corpus(tmp_path / "corpus", tmp_path), tmp_path / "file"
        for role, contents in (("rejected", rejected), ("accepted", accepted)):
            for content in contents:
                file.write_bytes(content)
                writing.add(corpus, "d", role, file, record if role == "rejected" else {})
        source = suggestion(corpus, corpus.reopened().defect("d"), "file", propose)["source"]
        suggest.comments = " ".join(line[2:] for line in source.splitlines() if line.startswith("# "))
        return [
            ast.unparse(call) for test in ast.parse(source).body[1:] for call in getattr(test, "body", [])
        ]

    return suggest


def assert_few(path, letter, most=10):
    assert_within(path.read_text().count(letter), at_most=most)


def assert_many(path, letter, least=10):
    assert_within(path.read_text().count(letter), at_least=least)


def counting(_, about=""):
    return [
        Proposal(assert_few, ("a",), limit="most", about=about),
        Proposal(assert_few, ("b",), limit="most"),
        Proposal(assert_many, ("c",), limit="least"),
        Proposal(assert_few, ("z",), last_resort=True),
    ]


def with_words(samples):
    return counting(samples, about="apple")


def letters(**counts):
    return "".join(letter * count for letter, count in ({"c": 50} | counts).items()).encode()


@pytest.mark.parametrize(
    ("rejected", "accepted", "expected"),
    [
        ([{"a": 12, "b": 30, "z": 900}], [{}], ["assert_few(artifact, 'b')"]),
        ([{"a": 20, "b": 30}], [{"b": 10}], ["assert_few(artifact, 'a')"]),
        ([{"a": 8}, {"a": 6}], [{"a": 2}], ["assert_few(artifact, 'a', most=4.0)"]),
        ([{"a": 60}], [{"a": 20}, {}], ["assert_few(artifact, 'a', most=40.0)"]),
        ([{"c": 20}], [{"c": 60}], ["assert_many(artifact, 'c', least=40.0)"]),
        (
            [{"a": 30, "z": 20}, {"b": 20, "z": 20}],
            [{}],
            ["assert_few(artifact, 'a')", "assert_few(artifact, 'b')"],
        ),
        ([{"a": 6, "z": 20}], [{"a": 5}], ["assert_few(artifact, 'z')"]),
        ([{"a": 6}], [{"a": 5}], ["assert_few(artifact, 'a', most=5.5)"]),
    ],
    ids=["widest", "cleanest", "tighter", "looser", "at least", "two", "last resort", "narrow"],
)
def test_the_check_with_the_widest_margin_is_chosen(calls, rejected, accepted, expected):
    assert (
        calls([letters(**each) for each in rejected], [letters(**each) for each in accepted], counting)
        == expected
    )


def test_the_complaint_decides_among_checks_that_work(calls):
    assert calls([letters(a=12, b=60)], [letters()], with_words, reason="Apples!") == [
        "assert_few(artifact, 'a')"
    ]


def test_overlapping_values_separate_nothing(calls):
    with pytest.raises(RedfirstError, match=r"(?s)Nothing separates.*redfirst escalate d"):
        calls([letters(a=30), letters(a=5)], [letters(a=20)], counting)


def test_with_no_accepted_artifact_each_check_that_is_red_at_its_default_is_offered(calls):
    offered = calls([letters(a=30, b=9, c=5)], [], counting)
    assert offered == ["assert_few(artifact, 'a')", "assert_many(artifact, 'c')"]


def test_with_no_accepted_artifact_a_complaint_picks_among_them(calls):
    assert calls([letters(a=30, c=5)], [], with_words, reason="apple") == ["assert_few(artifact, 'a')"]


def test_a_sound_font_with_no_accepted_one_gets_no_check(calls):
    with pytest.raises(RedfirstError, match="Nothing separates"):
        calls([font()], [])


@pytest.mark.parametrize(
    ("fault", "record", "expected"),
    [
        ({"tall": 0.992}, {"reason": "short"}, r"assert_height\(artifact, .*, tolerance=0.00"),
        ({"tall": 0.9, "without": "₽"}, {"where": "нп"}, r"assert_height\(artifact, 'нп'\)"),
        ({"lean": 0.1}, {"reason": "It leans"}, "assert_slant"),
        ({"without": "ж"}, {"reason": "tofu"}, r"assert_coverage\(artifact, glyphs.CYRILLIC\)"),
        ({"without": "₽"}, {"reason": "A sign is missing"}, r"assert_coverage\(artifact, '₽'\)"),
        ({"tall": 0.95, "without": "₽"}, {"reason": "Cyrillic is too short"}, "assert_height"),
        ({"tall": 0.9}, {"reason": "I think it's a short x-height, e.g. here"}, "assert_height"),
        ({"kerned": False}, {"reason": "No kerning"}, "assert_kerned"),
        ({"chars": "−", "raised": 120}, {"where": "−"}, "assert_aligned"),
        ({"chars": "₽", "tall": 0.9}, {"where": "₽", "reason": "Too small"}, r"assert_aligned.*like='H'"),
        ({"chars": "₽", "raised": -90}, {"where": "₽", "reason": "Under the baseline"}, "assert_aligned"),
        ({"chars": "☺", "raised": 150}, {"where": "☺", "reason": "It is sad"}, "assert_unchanged"),
        ({"chars": "☺", "tall": 0.8}, {"where": "☺"}, r"assert_unchanged\(artifact, pytestconfig.*, '☺'\)"),
    ],
)
def test_a_fault_in_a_font_is_named(calls, fault, record, expected):
    [call] = calls([font(**fault)], [font()], **record)
    assert re.match(f"glyphs.{expected}", call)
    assert ("No --where was given" in calls.comments) == ("where" not in record)
    assert ("mere snapshot" in calls.comments) == ("unchanged" in call)


@pytest.mark.parametrize(
    "record",
    [
        {"reason": "It looks wrong"},
        {"reason": "Too heavy"},
        {"reason": "Greek is too short"},
        {"reason": "It's the ж: too short"},
        {"reason": "Too short", "where": "A"},
    ],
)
def test_a_check_that_is_about_something_else_is_listed_and_not_offered(calls, record):
    with pytest.raises(RedfirstError, match=r"(?s)- assert_height.*п: .*20% too short.*Where on the"):
        calls([font("п", tall=0.8)], [font()], **record)


@pytest.mark.parametrize(("reason", "is_tried"), [("It has a hole", False), ("It is not kerned", True)])
def test_pairs_that_are_made_up_from_the_place_need_a_complaint_about_kerning(calls, reason, is_tried):
    [call] = calls([font(kerned=False)], [font()], where="A", reason=reason)
    assert (call == "glyphs.assert_kerned(artifact, 'AA')") == is_tried


def deck(*pages, title="Results"):
    return pdfs.pdf(*(pdfs.text(40, 60, title) + pdfs.text(40, 150, "All is well") + each for each in pages))


def test_a_pdf_gets_a_layout_check_that_passes_a_good_deck_with_other_content(calls):
    overlap = deck(pdfs.text(44, 152, "Second thoughts"))
    accepted = [deck(""), deck("", "", title="Outlook")]
    offered = calls([overlap], accepted, pictures.pytest_redfirst_suggest, reason="Two lines overlap")
    assert (offered, calls.comments) == (["layout.assert_no_overlap(artifact)"], "")


def test_a_layout_check_comes_before_a_snapshot_of_the_same_place(calls):
    overlap = deck(pdfs.text(44, 152, "Second thoughts"))
    offered = calls([overlap], [deck("")], pictures.pytest_redfirst_suggest, where="40,135,100,25")
    assert offered == ["layout.assert_no_overlap(artifact)"]


def test_a_capture_gets_the_one_layout_check_that_the_complaint_names(calls):
    capture = Path(pdfs.__file__).with_name("format_1.png").read_bytes()
    offered = calls([capture], [], pictures.pytest_redfirst_suggest, reason="The label is clipped")
    assert offered == ["layout.assert_not_clipped(artifact)"]


def test_what_the_good_build_also_gets_wrong_is_left_out_and_the_module_says_so(calls):
    [call] = calls([font("Гп", tall=0.8)], [font("Г", tall=0.8)], reason="short")
    assert call == "glyphs.assert_height(artifact, glyphs.CYRILLIC, ignore='Г')"
    assert re.search("The accepted .* has the same fault.*Г", calls.comments)


def test_an_accepted_build_with_the_very_fault_is_pointed_out(calls):
    with pytest.raises(RedfirstError, match="has the same fault"):
        calls([font("п", tall=0.8)], [font("п", tall=0.8, without="₽")], reason="short")


@given(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9))
def test_a_moved_limit_is_inside_the_gap(low, high):
    assume(high - low > 1e-6)
    assert low < between(low, high) < high


@given(st.text(st.characters()))
def test_any_text_becomes_one_line_that_means_that_text(value):
    assert text(value).isprintable()
    assert ast.literal_eval(text(value)) == value
