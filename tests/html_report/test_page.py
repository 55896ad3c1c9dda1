import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .reports import case, defect, gate, measured, recorded, rendered, report, result, saying

MARKUP = """<script>alert(1)</script>"'><img src=x onerror=alert(1)> {{ 7*7 }} | `x` &amp;"""


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_notices_then_failures_then_the_failing_defect_come_first(tmp_path):
    blind = gate([result("a", outcome="green")], defect="worse", proof="blind", message="It saw nothing.")
    page = rendered(
        report(
            [gate(defect="fine"), blind],
            [defect(name="fine", description="All is well"), defect(name="Worse", description="In trouble")],
            ok=False,
            notices=[{"kind": "waiver", "defect": "fine", "message": "New renderer"}],
            problems=[{"kind": "weakened", "defect": "", "message": "b was deleted", "advice": "Restore it"}],
        ),
        tmp_path,
    )
    assert in_order(
        page.text, "Failed", "New renderer", "It saw nothing.", "b was deleted", "In trouble", "All is well"
    )
    assert "green missed" in page.text


def test_a_run_that_proved_nothing_is_not_called_passed(tmp_path):
    for gates in ([], [gate(proof="skipped", candidate="skipped")]):
        assert "Passed" not in rendered(report(gates), tmp_path).text
    assert "Passed" in rendered(report([gate()]), tmp_path).text


def test_a_pass_says_that_another_defect_went_unguarded(tmp_path):
    defects = [defect(name="ungated", stage="needs-gate", uncaught=["a"]), defect()]
    assert "not guarded In 1 defect," in rendered(report([gate()], defects), tmp_path).text
    assert "not guarded" not in rendered(report([gate()], defects[1:]), tmp_path).text


def test_a_defect_shows_its_stage_reasons_dates_and_retirements(tmp_path):
    artifacts = [recorded("a", reason="Too pale", date="2026-10-04"), recorded("b", retired="Redesigned")]
    flaw = defect(
        artifacts, stage="needs-gate", recommendation="stop", uncaught=["a"], advice="Write a gate."
    )
    text = rendered(report([], [flaw]), tmp_path).text
    for part in (
        "Still to do needs-gate stop",
        "a 2026-10-04 Too pale not caught",
        "Retired: Redesigned",
    ):
        assert part in text


def test_one_name_in_both_roles_is_two_rows(tmp_path):
    artifacts = [recorded("a", reason="Bad one"), recorded("a", "accepted", reason="Good one")]
    text = rendered(
        report([gate([result("a", "accepted"), result("a")])], [defect(artifacts)]), tmp_path
    ).text
    assert "Bad one red" in text
    assert "Good one green" in text


def test_one_failed_test_makes_the_candidates_cell_fail(tmp_path):
    cases = [case(id="t::a"), case("failed", id="t::b", message="Off by one")]
    page = rendered(report([gate(candidate="failed", cases=cases)], [defect()], ok=False), tmp_path)
    assert "failed in 1 of 2 tests Off by one" in page.text


@pytest.mark.parametrize(("value", "is_thin"), [(1.05, True), (2, False)])
def test_the_list_of_defects_points_out_a_thin_margin(tmp_path, value, is_thin):
    run = report([gate([result("a", measurements=[measured(value)])])], [defect(), defect(name="other")])
    assert ("1 proven thin margin" in rendered(run, tmp_path).text) == is_thin


def test_hidden_counts_are_shown(tmp_path):
    counts = {"rejected": 7, "caught": 6, "accepted": 5, "passed": 4}
    text = rendered(report([gate(hidden=counts)], [defect(hidden=counts)], hidden=counts), tmp_path).text
    assert text.count("6 of 7 rejected caught, 4 of 5 accepted passed") == 3


def test_a_replay_shows_where_it_gave_way(tmp_path):
    timeline = [
        {"start": "Sep 27", "end": "Oct 3", "steps": 1, "expected": "skip", "actual": "skip", "holds": True},
        {"start": "Oct 4", "end": "Oct 24", "steps": 3, "expected": "skip", "actual": "open", "holds": False},
    ]
    page = rendered(report([gate([result("a", timeline=timeline)])], [defect([recorded("a")])]), tmp_path)
    assert "first differs on Oct 4" in page.text
    assert "left:25.0%;width:75.0%" in page.values("style")
    assert "Oct 4 Oct 24 skip open" in page.text


def test_markup_and_control_characters_stay_text(tmp_path):
    page = rendered(saying(MARKUP + "\x1b[31m\u202e\udc80\n::error::"), tmp_path)
    assert MARKUP + r"\x1b[31m\u202e\udc80 ::error::" in page.text
    assert not {"script", "img"} & {tag for tag, _ in page.elements}
    assert b"\x1b" not in page.source.encode()


@pytest.fixture(scope="module")
def nowhere(tmp_path_factory):
    return tmp_path_factory.mktemp("nowhere")


@settings(max_examples=15)
@given(st.lists(st.sampled_from([*"<>\"'&\x00\x1b\udc80", "<b>", "</style>", "<!--", " onclick=", "é"])))
def test_no_text_adds_an_element_or_an_attribute(nowhere, pieces):
    def shape(text):
        page = rendered(saying(text), nowhere)
        page.source.encode()
        return {(tag, *attributes) for tag, attributes in page.elements}

    assert shape("x" + "".join(pieces)[:60]) == shape("x")


def test_every_link_leads_to_a_place_on_the_page(tmp_path):
    names = [f"{number}.txt" for number in range(400)]
    gates = [gate(map(result, names)), gate(defect="typo", proof="empty")]
    page = rendered(report(gates, [defect(map(recorded, names)), defect(name="other")], ok=False), tmp_path)
    links = {link for link in page.values("href") if link != "data:,"}
    assert links
    assert links <= {f"#{each}" for each in page.values("id")}
    assert len(set(page.values("id"))) == len(page.values("id"))


@pytest.mark.parametrize(("defects", "gates", "artifacts"), [(1, 12, 1000), (1000, 1, 1), (1, 1000, 1)])
def test_a_large_wordy_run_stays_under_ten_megabytes(tmp_path, defects, gates, artifacts):
    words = '<"字">' * 500
    seen = {"outcome": "green", "message": words, "measurements": [measured(0.5, name=words)]}
    results = [result(f"{number}.txt", **seen) for number in range(artifacts)]
    records = [recorded(each["name"], reason=words) for each in results]
    names = [f"flaw-{number}" for number in range(defects)]
    blind = [gate(results, defect=name, proof="blind", message=words, advice=words) for name in names] * gates
    page = rendered(report(blind, [defect(records, name=name) for name in names], ok=False), tmp_path)
    assert len(page.source.encode()) < 10**7
    assert page.count("matrix")
    assert "not shown" in page.text
