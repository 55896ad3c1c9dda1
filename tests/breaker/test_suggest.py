"""`suggest` through the command: the module is saved as printed, and run."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from .fonts import font
from .loop import DEFECT

CONFTEST = """
from pytest_redfirst import assert_within
from pytest_redfirst.breaker.suggest.proposals import Proposal

def assert_brief(path, most=100):
    assert_within(len(path.read_text()), at_most=most, name="length")

def pytest_redfirst_suggest(samples):
    return {proposals}
"""


def page(path, *boxes, colour="black"):
    image = Image.new("RGB", (160, 120), "white")
    for box in [(20, 20, 60, 40), *boxes]:
        ImageDraw.Draw(image).rectangle(box, colour)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def verdicts(project, done, *options):
    assert done.exit_code == 0, done.output
    project.write("tests/test_suggested.py", done.stdout_bytes)
    return project.pytest(*options).verdicts


def test_a_font_gate_names_the_fault_and_judges_the_path_that_was_recorded(loop):
    project = loop.project
    loop.run("reject", project.write("build/Brand[wght].ttf", font(tall=0.9)), "--reason", "short")
    loop.run("accept", project.write("build/Brand[wght].ttf", font()))
    done = loop.run("suggest")
    assert "glyphs.assert_height(artifact, glyphs.CYRILLIC)" in done.stdout
    assert verdicts(project, done, "--redfirst-strict") == [("proven", "passed")]


def test_an_image_gate_compares_with_the_accepted_one_within_the_place_from_any_folder(loop, monkeypatch):
    project, out = loop.project, loop.project.root / "out.png"
    loop.run("reject", page(out, (100, 80, 120, 100)), "--reason", "blot", "--where", "90,70,40,40")
    loop.run("accept", page(out))
    page(out, (20, 80, 40, 100))
    done = loop.run("suggest")
    assert "region=(90, 70, 40, 40)" in done.stdout and "# This is a mere snapshot" in done.stdout
    monkeypatch.chdir(project.root / "tests")
    assert verdicts(project, done) == [("proven", "passed")]


def test_with_no_place_a_comparison_is_listed_and_the_place_is_asked_for(loop):
    out = loop.project.root / "out.png"
    loop.run("reject", page(out, (100, 80, 120, 100)), "--reason", "clipped")
    loop.run("accept", page(out))
    asked = loop.run("suggest")
    assert (asked.exit_code, asked.stdout, "assert_similar" in asked.stderr) == (1, "", True)
    assert "layout.capture" in asked.stderr
    assert "--where" in asked.stderr and "redfirst suggest" not in asked.stderr
    assert "no place on a picture" in loop.run("suggest", "--where", "label").stderr
    assert loop.run("suggest", "--where", "0,100,20,20").exit_code == 1
    assert verdicts(loop.project, loop.run("suggest", "--where", "90,70,40,40")) == [("proven", "passed")]


def test_a_snapshot_of_the_whole_look_is_proven_by_the_commands_that_come_with_it(loop):
    out = loop.project.root / "out.png"
    Image.new("RGB", (90, 120), "white").save(out)
    loop.run("reject", out, "--reason", "It came out small")
    loop.run("accept", page(out))
    assert "--where all" in loop.run("suggest").stderr
    done = loop.run("suggest", "--where", "all", "--output", "tests/test_new.py")
    commands = [line.split()[1:] for line in done.stderr.splitlines() if line.startswith("  redfirst")]
    assert [loop.project.redfirst(*words).exit_code for words in commands] == [0, 0]
    assert loop.standing() == ("done", "continue")


def test_a_comparison_is_never_widened_to_cover_two_different_good_files(loop):
    out = loop.project.root / "out.png"
    loop.run("reject", page(out, (90, 50, 150, 110)), "--reason", "blot", "--where", "80,40,80,80")
    loop.run("accept", page(out))
    loop.run("accept", page(out, (100, 80, 104, 84)))
    refused = loop.run("suggest")
    assert (refused.exit_code, "differ from each other" in refused.stderr) == (1, True)


def test_with_no_accepted_image_no_comparison_is_offered_unless_the_reference_is_pinned(loop):
    project, out = loop.project, loop.project.root / "out.png"
    loop.run("reject", page(out, (100, 80, 120, 100)), "--reason", "blot", "--where", "90,70,40,40")
    refused = loop.run("suggest")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "redfirst accept" in refused.stderr and "redfirst escalate" in refused.stderr
    page(project.root / "good.png")
    loop.gate("not images.assert_similar(artifact, 'good.png')", "out.png")
    test = project.root / "tests/test_gate.py"
    test.write_text("from pytest_redfirst import images\n" + test.read_text())
    assert loop.run("pin").exit_code == 0
    test.unlink()
    page(project.root / "good.png", (100, 80, 120, 100))
    done = loop.run("suggest")
    assert '"good.png"' in done.stdout and "# Today's candidate out.png fails" in done.stdout
    assert verdicts(project, done) == [("proven", "failed")]


def test_a_conftest_offers_a_check_of_its_own_and_its_limit_is_put_in_the_gap(loop):
    project = loop.project
    project.write("tests/conftest.py", CONFTEST.format(proposals='[Proposal(assert_brief, limit="most")]'))
    project.write("tests/test_unfinished.py", "raise SystemExit")
    project.drop(DEFECT, "rejected", long="x" * 60, longer="x" * 90)
    project.drop(DEFECT, "accepted", short="x" * 20)
    done = loop.run("suggest", "--candidate", loop.build("brief"))
    assert "assert_brief(artifact, most=40.0)" in done.stdout
    (project.root / "tests/test_unfinished.py").unlink()
    assert verdicts(project, done) == [("proven", "passed")]


@pytest.mark.parametrize(("most", "is_tried"), [(40, False), (100, True)])
def test_a_last_resort_is_tried_only_if_nothing_else_separates(loop, most, is_tried):
    project = loop.project
    proposals = f"[Proposal(assert_brief, ({most},)), Proposal(leave_a_trace, last_resort=True)]"
    trace = "def leave_a_trace(path):\n    open('tried', 'w').close()\n"
    project.write("tests/conftest.py", CONFTEST.format(proposals=proposals) + trace)
    project.drop(DEFECT, "rejected", long="x" * 90)
    project.drop(DEFECT, "accepted", short="x" * 20)
    loop.run("suggest", "--candidate", loop.build("brief"))
    assert (project.root / "tried").exists() == is_tried


@pytest.mark.parametrize(
    ("proposals", "cause"),
    [
        ("None", "no plugin offers one"),
        ("Proposal(assert_brief)", "must give a list of Proposal"),
        ("[Proposal(lambda path: assert_brief(path, 1))]", "a function at the top of a module"),
        ("[Proposal(assert_brief, ('many',))]", "No check could measure first.txt"),
    ],
)
def test_a_hook_that_gives_nothing_usable_is_told_why(loop, proposals, cause):
    loop.project.write("conftest.py", CONFTEST.format(proposals=proposals))
    loop.project.drop(DEFECT, "rejected", first="bad")
    done = loop.run("suggest")
    assert (done.exit_code, done.stdout, cause in done.stderr) == (1, "", True)


def test_users_text_stays_text_in_the_module(loop):
    project, name = loop.project, "it's (too) short # é"
    project.write("conftest.py", CONFTEST.format(proposals="[Proposal(assert_brief, (5,))]"))
    source = project.write("o'ut {x} [1].txt", "far too long")
    project.redfirst("reject", name, source, "--reason", '"""\nraise SystemExit')
    source.write_text("ok")
    assert verdicts(project, project.redfirst("suggest", name)) == [("proven", "passed")]


def test_the_candidate_comes_from_the_last_run_and_failing_that_is_asked_for(loop):
    project = loop.project
    project.write("conftest.py", CONFTEST.format(proposals="[Proposal(assert_brief, (5,))]"))
    project.drop(DEFECT, "rejected", first="far too long")
    assert "The candidate is not known" in loop.run("suggest").stderr
    loop.build("ok")
    loop.gate('"far" not in artifact.read_text()')
    project.pytest()
    assert loop.run("suggest", "--output", "tests/test_new.py").stdout == ""
    assert json.dumps("build/out.txt") in (project.root / "tests/test_new.py").read_text()
    assert loop.run("suggest", "--output", "tests/test_gate.py").exit_code == 1
    assert "far" in (project.root / "tests/test_gate.py").read_text()


def test_it_leaves_the_last_run_and_the_reports_of_a_strict_project_alone(loop):
    project = loop.fixed().project
    project.write("conftest.py", CONFTEST.format(proposals="[Proposal(assert_brief)]"))
    project.write("pytest.ini", "[pytest]\naddopts = --redfirst-strict --redfirst-markdown=report.md\n")
    project.redfirst("status")
    files = [project.root / ".redfirst/last-run.json", project.root / "report.md"]
    before = [file.read_bytes() for file in files]
    assert "Nothing separates" in loop.run("suggest").stderr
    assert [file.read_bytes() for file in files] == before


def test_a_capture_that_no_file_holds_is_pointed_to_the_gate_fixture(loop):
    loop.run("reject", Path(__file__).parents[1] / "layout/format_1.png", "--reason", "It is clipped")
    done = loop.run("suggest")
    assert "layout.assert_not_clipped" in done.stdout and "`gate` fixture" in done.stderr


def test_old_code_gets_no_suggestion(loop):
    loop.run("reject", "--code", loop.project.write("rule.py", "x = 1\n"), "--reason", "wrong")
    assert "are code" in loop.run("suggest").stderr


def test_a_damaged_font_is_named(loop):
    loop.run("reject", loop.project.write("brand.ttf", font()[:200]), "--reason", "no")
    done = loop.run("suggest")
    assert (done.exit_code, "brand-" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
