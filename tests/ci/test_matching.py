"""Each page's gate at the base gets that page's candidate, whatever else the change did."""

from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.base.matching import Judging, match

PAGES = ["home", "cart", "help", "shop"]


def judging(page, function, label, content, reference=None):
    references = frozenset([reference] if reference else [])
    return Judging("defect", f"t.py::{function}[{label}]", 1, f"{page}.png", content, False, references)


@given(
    today=st.lists(st.sampled_from([*PAGES, "new"]), unique=True),
    rebuilt=st.sets(st.sampled_from(PAGES)),
    function=st.sampled_from(["test_old", "test_new"]),
    kept=st.sampled_from(["parameters", "references", "both"]),
)
def test_a_page_is_known_by_its_parameter_or_by_its_reference(today, rebuilt, function, kept):
    def case(page, number, function, content):
        label = f"page{number}" if kept == "references" else page
        return judging(page, function, label, content, kept != "parameters" and f"{page}.png")

    then = [case(page, number, "test_old", page) for number, page in enumerate(PAGES)]
    now = [case(page, number, function, page + "!" * (page in rebuilt)) for number, page in enumerate(today)]
    for old, found in match(then, now).pairs.items():
        if old.path.removesuffix(".png") in today:
            assert [new.path for new in found] == [old.path]
        else:
            assert {new.path for new in found} <= (set() if kept == "both" else {"new.png"})


def test_a_removed_test_follows_another_defects_test_of_the_same_candidate():
    removed = Judging("one", "t.py::test_a", 1, "a.png", "old", False)
    kept, today = (Judging("two", "t.py::test_b", 1, "b.png", each, False) for each in ("old", "new"))
    assert match([removed, kept], [today]).pairs[removed] == [today]


def test_a_new_test_of_the_old_bytes_does_not_draw_a_gate_away_from_its_candidate():
    old, today, golden = (
        Judging("defect", test, 1, "a.png", content, False)
        for test, content in [("test_a", "good"), ("test_a", "bad"), ("test_golden", "good")]
    )
    assert match([old], [today, golden]).pairs[old] == [today]
