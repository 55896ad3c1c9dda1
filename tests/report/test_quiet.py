"""The report says what needs saying, once."""

import pytest

from pytest_redfirst.measurement import Measurement
from pytest_redfirst.report import markdown, terminal
from pytest_redfirst.report.wording import margin

from ..html_report import reports

GATE = """
    @red_first("typo", candidate="page.txt")
    def test_it(artifact): assert {} not in artifact.read_text()
"""


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", first="teh end")
    project.write("page.txt", "the end")


@pytest.mark.parametrize(("word", "page"), [("teh", "the"), ("teh", "teh start"), ("other", "the")])
def test_no_stage_is_shown_that_asks_for_nothing_but_a_sound_gate_and_candidate(project, word, page):
    project.write("page.txt", page)
    project.tests(GATE.format(repr(word)))
    run = project.pytest("--redfirst-report", "--redfirst-markdown=r.md", "--redfirst-html=r.html")
    page = reports.Page((project.root / "r.html").read_text("utf-8")).text
    for text in (run.text, (project.root / "r.md").read_text("utf-8"), page):
        assert not [each for each in ("continue", "needs-", "done", "tripped") if each in text]


def test_a_trip_is_shown_with_what_it_asks_for(project):
    project.drop("typo", "rejected", second="teh start")
    project.tests(GATE.format("'other'"))
    assert "typo (2 rejections, tripped): needs-gate, stop" in project.pytest("--redfirst-report").text


@pytest.mark.parametrize(
    "test",
    [
        "@red_first('typo', candidate='page.txt')\ndef test_it(artifact, number): pass",
        "def test_it(gate, number): gate('typo', lambda path: True, 'page.txt')",
    ],
)
def test_one_refusal_is_told_once_for_all_its_cases(project, test):
    project.tests(f"@pytest.mark.parametrize('number', range(9))\n{test}")
    run = project.pytest("--redfirst-report", "--redfirst-markdown=r.md", "-rN")
    assert run.outcomes == {"failed": 9}
    assert run.text.count("measure the defect itself") == 2  # In pytest's failure, and in our section.
    assert (project.root / "r.md").read_text("utf-8").count("measure the defect itself") == 1


def test_defects_that_were_not_selected_are_not_said_to_need_a_gate(project):
    project.drop("other", "rejected", one="x")
    project.tests(GATE.format("'teh'"))
    text = project.pytest("--redfirst-report", "tests/test_gate.py").text
    assert ("Not in this run: other" in text, "needs-gate" in text) == (True, False)


def test_a_misspelt_defect_is_offered_no_command_that_records_under_the_misspelling(project):
    project.tests(GATE.replace("typo", "tpyo").format("'teh'"))
    text = project.pytest().text
    assert ("Did you mean typo?" in text, "reject tpyo" in text) == (True, False)


def test_a_notice_keeps_its_defect_when_its_message_holds_the_name():
    report = reports.report(notices=[{"kind": "waiver", "defect": "wide", "message": "Now a wide layout"}])
    assert next(terminal.Page(80).notices(report)).text == "NOTE (waiver) wide: Now a wide layout"


@pytest.mark.parametrize(("value", "said"), [(3.646, "0.854 too low"), (7, "2.5 to spare")])
def test_the_distance_from_a_limit_is_plain_english(value, said):
    assert margin(Measurement("contrast", value, 4.5, "at_least", ":1")) == said


def test_every_row_of_a_gate_shows_the_measurement_that_made_the_red():
    def seen(height):
        return {
            "measurements": [reports.measured(height, name="height"), reports.measured(0.9, name="other")]
        }

    results = [reports.result("bad", **seen(3)), reports.result("good", "accepted", **seen(0.1))]
    report = reports.report([reports.gate(results, cases=[reports.case(**seen(0.2))])], [reports.defect()])
    for text in ("\n".join(line.text for line in terminal.Page(100).whole(report)), markdown.render(report)):
        assert (text.count("height"), "other" in text) == (3, False)


def test_markdown_and_html_show_what_judged_a_validation(tmp_path):
    judged = {"result": "fail", "method": "reviewer", "judge": "a blind reviewer (tools/look.py)"}
    judged |= {"date": "2027-01-02", "reason": "It failed it.", "gates": [], "counts": True}
    report = reports.report([reports.gate()], [reports.defect(validations=[judged])])
    assert "tools/look.py" in markdown.render(report)
    assert "tools/look.py" in reports.rendered(report, tmp_path).text
