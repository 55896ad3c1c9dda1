"""Evidence that was there at the base cannot go, or change, without a record of it."""

import shutil

import pytest

from .repository import BAD, LINES, assert_holds, assert_quiet, assert_weakened, notices, record_of


@pytest.fixture
def second(repo):
    """A second rejected artifact, with no record, so that the gate still has one to face without it."""
    return repo.write("tests/redfirst/too-long/rejected/second.txt", "x" * 30)


def test_a_deleted_artifact_fails_and_the_printed_command_brings_it_back(repo, second):
    repo.branch()
    repo.rejected.unlink()
    record_of(repo.rejected).unlink()
    run = repo.enforce()
    assert_weakened(run, repo.rejected.name, "deleted")
    [restore] = [line for line in run.report["problems"][0]["advice"].splitlines() if "git restore" in line]
    repo.git(*restore.split()[1:])
    assert_holds(repo.enforce())


def test_an_edited_artifact_fails(repo, second):
    repo.branch()
    second.write_bytes(b"x" * 31)
    assert_weakened(repo.enforce(), "second.txt", "edited")


def test_an_artifact_moved_to_accepted_fails(repo):
    repo.drop("too-long", "rejected", mild=BAD)
    repo.branch()
    (repo.corpus / "too-long/rejected/mild.txt").unlink()
    repo.drop("too-long", "accepted", mild=BAD)
    repo.loosen()
    assert_weakened(repo.enforce(), "mild.txt", "moved to accepted/")


def test_a_deleted_defect_fails_though_its_gate_went_with_it(repo):
    repo.drop("other", "rejected", old="y" * 30)
    other = repo.tests(LINES.replace("too-long", "other"), "test_other.py")
    repo.branch()
    shutil.rmtree(repo.corpus / "other")
    other.unlink()
    assert_weakened(repo.enforce(), "tests/redfirst/other", "old.txt")


@pytest.mark.parametrize("how", ["ini", "command line", "addopts"])
def test_pointing_the_corpus_option_elsewhere_fails(repo, how):
    option = "addopts = -o redfirst_corpus" if how == "addopts" else "redfirst_corpus"
    repo.corpus.rename(repo.root / "evidence")
    repo.write("pytest.ini", f"[pytest]\n{option}=evidence\n")
    repo.branch()
    repo.write("easy/too-long/rejected/huge.txt", "x" * 99)
    if how != "command line":
        repo.edit("pytest.ini", "evidence", "easy")
    run = repo.enforce(*(["-o", "redfirst_corpus=easy"] if how == "command line" else []))
    assert_weakened(run, repo.rejected.name, "redfirst_corpus")


def test_a_corpus_moved_whole_passes_and_its_gates_are_still_compared(repo):
    repo.branch()
    repo.corpus.rename(repo.root / "evidence")
    repo.write("pytest.ini", "[pytest]\nredfirst_corpus = evidence\n")
    assert_holds(repo.enforce())
    repo.loosen()
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "build/page.txt")


def test_a_renamed_defect_passes_and_its_gates_are_still_compared(repo):
    repo.branch()
    (repo.corpus / "too-long").rename(repo.corpus / "wordy")
    repo.edit("tests/test_gate.py", "too-long", "wordy")
    assert_quiet(repo.enforce())
    repo.loosen()
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "build/page.txt")


def test_a_renamed_artifact_and_a_new_defect_pass(repo, second):
    repo.branch()
    second.rename(second.with_name("better-name.txt"))
    repo.drop("other", "rejected", old="y" * 30)
    repo.tests(LINES.replace("too-long", "other"), "test_other.py")
    assert_holds(run := repo.enforce())
    assert run.report["notices"] == []


def test_a_retirement_passes_and_heads_the_report_of_that_change_only(repo, second):
    repo.branch()
    repo.redfirst("retire", "too-long", repo.rejected.name, "--reason", "The format is gone")
    repo.rejected.unlink()
    assert_holds(run := repo.enforce())
    assert f"{repo.rejected.name} was retired: The format is gone" in notices(run, "retired")
    assert "The format is gone" in run.text
    repo.git("branch", "--force", "main")
    assert repo.enforce().report["notices"] == []


def test_a_replacement_passes_with_a_notice(repo):
    repo.branch()
    fresh = repo.reject("too-long", "x" * 21, "--replaces", repo.rejected.name)
    assert_holds(run := repo.enforce())
    assert f"Replaced by {fresh.name}" in notices(run, "retired")


def test_a_waiver_does_not_excuse_lost_evidence(repo, second):
    repo.branch()
    second.unlink()
    repo.redfirst("waive", "too-long", "--reason", "Trust me")
    assert_weakened(repo.enforce(), "second.txt")


PIN = "references:\n- {for: tests/good.txt, file: one.txt}\n"


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("where: x\n", "", "`where` was x and is now gone"),
        ("where: x\n", "where: xyz\n", "`where` was x and is now xyz"),
        ("", "code: patch\n", "`code` was unset"),
        ("", "deliberate: true\n", "rejections went from 1 to 0"),
        ("again: [{reason: twice}]\n", "", "rejections went from 2 to 1"),
        ("escape: 2\n", "", "`escape`"),
        (PIN, "", "reference one.txt was removed"),
        (PIN, PIN.replace("one", "two"), "reference one.txt was changed"),
        (PIN, PIN.replace("good", "other"), "no longer stands for tests/good.txt"),
    ],
)
def test_a_record_edited_to_ask_less_fails(repo, second, before, after, words):
    repo.drop("too-long", "references", one="1", two="2")
    repo.write("tests/good.txt", "1")
    record_of(second).write_text(before, encoding="utf-8")
    repo.branch()
    record_of(second).write_text(after, encoding="utf-8")
    assert_weakened(repo.enforce(), "second.txt", words)


def test_a_pinned_reference_that_is_overwritten_fails(repo, second):
    repo.drop("too-long", "references", one="1")
    record_of(second).write_text(PIN, encoding="utf-8")
    repo.branch()
    repo.drop("too-long", "references", one="other")
    assert_weakened(repo.enforce(), "one.txt was changed")


def test_a_new_escalation_and_a_new_taste_mark_head_the_report(repo):
    repo.branch()
    repo.redfirst("escalate", "too-long", "--reason", "No check can tell")
    repo.write("tests/redfirst/too-long/defect.yaml", "taste: true\n")
    assert_holds(run := repo.enforce())
    assert notices(run, "escalation") == "No check can tell"
    assert "matter of taste" in notices(run, "taste")


def test_a_deleted_escalation_fails_until_it_is_waived(repo):
    repo.redfirst("escalate", "too-long", "--reason", "No check can tell")
    repo.branch()
    shutil.rmtree(repo.corpus / "too-long/decisions")
    assert_weakened(repo.enforce(), "escalation", "No check can tell")
    repo.redfirst("waive", "too-long", "--reason", "Escalated the wrong defect")
    assert_holds(repo.enforce())


def test_a_deleted_defect_yaml_is_shown_and_a_deleted_accepted_artifact_fails(repo):
    settings = repo.write("tests/redfirst/too-long/defect.yaml", "taste: true\nsources: [src/*]\n")
    repo.drop("too-long", "accepted", fine="x")
    repo.branch()
    settings.unlink()
    shutil.rmtree(repo.corpus / "too-long/accepted")
    assert_weakened(run := repo.enforce(), "fine.txt was deleted")
    assert "taste mark is gone" in notices(run, "taste")
    assert "were src/* and are now unset" in notices(run, "corpus")


def test_a_record_made_unreadable_does_not_slip_through(repo):
    repo.drop("other", "rejected", old="y" * 30)
    repo.branch()
    repo.write("tests/redfirst/other/defect.yaml", "[")
    run = repo.enforce()
    assert run.code == 1
    assert "defect.yaml" in run.text


def test_line_endings_that_git_converts_are_no_edit(repo):
    repo.drop("too-long", "rejected", lines="x\n" * 9)
    (repo.corpus / ".gitattributes").unlink()
    repo.branch()
    repo.git("config", "core.autocrlf", "true")
    assert_holds(repo.enforce())
