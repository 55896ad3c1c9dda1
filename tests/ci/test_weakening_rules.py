"""The rules themselves, with no Git and no child."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.corpus.place import Place
from pytest_redfirst.corpus.records import Artifact, Defect, Pin
from pytest_redfirst.verdicts.weakening.artifacts import is_pinned_blindly, loosenings
from pytest_redfirst.verdicts.weakening.gates import Answer, Case, CaseId, questions

PAGES = ["home", "cart", "help", "shop"]
HERE = Path(__file__).parent
LABEL, HEADER = Place("", (0, 50, 9, 9), None), Place("", (0, 0, 90, 9), None)


@given(
    today=st.lists(st.sampled_from([*PAGES, "new"]), unique=True),
    is_stamped=st.booleans(),
    function=st.sampled_from(["t.py::test_old", "u.py::test_new"]),
    is_numbered=st.booleans(),
)
def test_no_gate_is_handed_another_pages_candidate(today, is_stamped, function, is_numbered):
    def case(page, number, function, sha256):
        own = CaseId(f"{function}[{number if is_numbered else page}]", "defect")
        return Case(own, function, function, Answer("passed"), page, sha256, frozenset([page]))

    base = [case(page, number, "t.py::test_old", page) for number, page in enumerate(PAGES)]
    now = [case(page, number, function, page + "!" * is_stamped) for number, page in enumerate(today)]
    asked = {each.case.path: [new.path for new in each.candidates] for each in questions(base, now)}
    assert all(candidates == [page] for page, candidates in asked.items())
    if not (is_stamped and is_numbered):
        assert asked.keys() == set(PAGES) & set(today)


def pin(sha256="a", places=(LABEL, HEADER), test="t.py::test", stands_for="good.png"):
    return Pin(stands_for, Path("good.png"), sha256, places, test)


def artifact(*pins, **keys):
    return Artifact("defect", "rejected", Path("old.png"), recorded_sha256="old", pins=pins, **keys)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (artifact(pin()), artifact(pin("b")), "was changed"),
        (artifact(pin()), artifact(pin("b"), pin()), "was changed"),
        (artifact(pin()), artifact(pin(places=(HEADER,))), "lost some of its `places`"),
        (artifact(pin()), artifact(pin(), pin(places=(HEADER,), test="t.py::test_new")), "`places`"),
        (artifact(pin()), artifact(pin(), where="0,0,90,9"), "every place of its pin"),
        (artifact(pictures=(pin(),)), artifact(), "picture of the complaint"),
        (artifact(), artifact(moved=(("conftest.py", "easy.py"),)), "still there"),
        (artifact(), artifact(pin(), where="0,0,90,9"), None),
        (artifact(pin()), artifact(pin(), pin("b", stands_for="other.png")), None),
        (artifact(pin(places=(LABEL,))), artifact(pin()), None),
        (artifact(), artifact(moved=(("gone.py", "here.py"),)), None),
    ],
)
def test_which_edits_to_a_record_ask_less(old, new, words):
    found = list(loosenings(old, new, Defect("defect", Path(), artifacts=[new]), HERE))
    assert [words in each for each in found] == ([True] if words else [])


def test_a_first_pin_with_no_places_must_be_the_reference_that_was_vouched_for():
    accepted = Artifact("defect", "accepted", Path("fine.png"), recorded_sha256="a")
    defect = Defect("defect", Path(), artifacts=[accepted])
    pins = [pin("a", ()), pin("b", ()), pin("b")]
    assert [is_pinned_blindly(artifact(), artifact(each), defect, defect, HERE) for each in pins] == [
        False,
        True,
        False,
    ]
