"""What suites already do in their tests and hooks must neither break a proof nor earn one."""

import sys

import pytest

GATE = """
    @red_first("typo", candidate="page.txt")
    def test_it(artifact, request): assert {} not in artifact.read_text()
"""


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", first="teh end", second="teh start")
    project.write("page.txt", "fine")


def test_a_hook_that_acts_on_failures_never_sees_an_expected_red(project):
    project.write(
        "conftest.py",
        """
        import pytest
        failed = []
        def pytest_runtest_makereport(call): failed.extend([call.excinfo] * bool(call.excinfo))
        def pytest_runtest_setup(): failed and pytest.xfail("an earlier step failed")
        """,
    )
    project.write("page.txt", "teh middle")
    project.tests(GATE.format("'teh'"))
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "failed")], {"failed": 1})


def test_what_a_hook_puts_on_an_item_is_on_its_clones(project):
    project.write("conftest.py", "def pytest_collection_modifyitems(items): items[0].word = 'teh'")
    project.tests(GATE.format("request.node.word"))
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_marker_that_a_hook_adds_to_each_case_makes_one_gate(project):
    project.write(
        "conftest.py",
        """
        from pytest_redfirst import red_first
        def pytest_collection_modifyitems(items):
            for item in items: item.add_marker(red_first("typo", candidate="page.txt"))
        """,
    )
    project.tests("""
        @pytest.mark.parametrize("word", ["end", "start"])
        def test_it(artifact, word): assert word not in artifact.read_text()
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_an_exception_that_cannot_be_printed_is_only_a_crash(project):
    project.tests("""
        class Unprintable(Exception):
            def __str__(self): raise TypeError
        @red_first("typo", candidate="page.txt")
        def test_it(artifact): raise Unprintable
    """)
    assert project.pytest().verdicts == [("broken", "not-run")]


def test_an_iterator_that_the_proof_would_use_up_is_refused(project):
    project.tests("""
        def free_of(path, words): assert not any(word in path.read_text() for word in words)
        def test_it(gate): gate("typo", free_of, b"teh middle", iter(["teh", "teh"]))
    """)
    run = project.pytest()
    assert (run.verdicts, "Give a list" in run.text) == ([("broken", "not-run")], True)


def test_a_mocked_clock_does_not_matter(project):
    project.tests("""
        from unittest import mock
        def test_it(gate):
            with mock.patch("time.monotonic"):
                gate("typo", lambda path: "teh" not in path.read_text(), b"fine")
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_an_expected_failure_excuses_only_the_candidate(project):
    project.write("page.txt", "teh middle")
    project.tests("""
        import unittest
        class Test(unittest.TestCase):
            @pytest.fixture(autouse=True)
            def read(self, artifact): self.text = artifact.read_text()
            @unittest.expectedFailure
            @red_first("typo", candidate="page.txt")
            def test_it(self): self.assertNotIn("teh", self.text)
    """)
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "failed")], {"xfailed": 1})


def test_a_corpus_that_is_not_where_pytest_looks_is_named(project):
    project.tests(GATE.format("'teh'"))
    assert "There is no corpus at" in project.pytest("--rootdir=tests").text


def test_selecting_another_defect_does_not_pass_a_call_that_was_left_out(project):
    project.tests("""
        def test_blind(gate): gate("typo", lambda path: None, b"fine")
        def test_idle(gate): pass
    """)
    project.drop("other", "rejected", first="other")
    assert project.pytest("--redfirst-defect=other").outcomes == {"skipped": 1, "failed": 1}


def test_an_error_before_the_call_is_shown_as_it_is(project):
    project.tests("""
        @pytest.fixture
        def database(): raise RuntimeError("it is down")
        def test_it(gate, database): pass
    """)
    run = project.pytest()
    assert (run.outcomes, run.report["ok"], "it is down" in run.text) == ({"errors": 1}, False, True)


@pytest.mark.parametrize("failing_copy", [1, 3])
def test_a_full_disk_breaks_the_gate_and_not_the_run(project, monkeypatch, failing_copy):
    from pytest_redfirst.corpus import storage

    copy, copies = storage.copy, []

    def fill_up(source, target):
        copies.append(source)
        if len(copies) >= failing_copy:
            raise OSError(28, "No space left on device")
        copy(source, target)

    monkeypatch.setattr(storage, "copy", fill_up)
    project.tests(GATE.format("'teh'"))
    run = project.pytest()
    assert (run.outcomes, "No space left" in run.text) == ({"failed": 1}, True)


def test_stacked_markers_share_load(project):
    project.drop("shouting", "rejected", loud="FINE")
    project.tests("""
        @red_first("shouting")
        @red_first("typo", candidate="page.txt", load=lambda path: path.read_text())
        def test_it(artifact): assert artifact.islower() and "teh" not in artifact
    """)
    assert project.pytest().verdicts == [("proven", "passed")] * 2


def test_text_that_happens_to_name_a_folder_is_text(project):
    project.tests("""
        @pytest.fixture
        def word(): return "tests"
        @red_first("typo", fixture="word", load=lambda path: path.read_text())
        def test_it(word): assert "teh" not in word
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_report_option_that_swallows_the_next_argument_overwrites_no_test(project):
    module = project.tests("def test_it(): pass")
    before = module.read_bytes()
    run = project.pytest("--redfirst-html", "tests/test_gate.py")
    assert (run.code, module.read_bytes()) == (pytest.ExitCode.USAGE_ERROR, before)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no executable bit")
def test_a_recorded_program_can_still_be_run(project):
    for word in ("bad", "good"):
        project.write("tool.sh", f"#!/bin/sh\necho {word}").chmod(0o755)
        if word == "bad":
            project.redfirst("reject", "rude", "tool.sh", "--reason", "It is rude")
    project.tests("""
        import subprocess
        @red_first("rude", candidate="tool.sh")
        def test_it(artifact): assert subprocess.check_output([artifact]) == b"good\\n"
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_run_from_a_subfolder_of_an_unconfigured_project_says_how_to_find_the_corpus(project, monkeypatch):
    project.drop("typo", "rejected", first="teh")
    project.tests('@red_first("typo", candidate="page.txt")\ndef test_it(artifact): pass')
    (project.root / "pytest.ini").unlink()
    monkeypatch.chdir("tests")
    assert f"empty pytest.ini in {project.root}" in project.pytest().gates[0]["advice"]


def test_a_path_in_the_place_of_the_defect_is_not_taken_for_its_name(project):
    project.write("orders.csv", "id")
    done = project.redfirst("reject", "orders.csv", "--reason", "No total")
    assert (done.exit_code, "Name the defect first" in done.output) == (2, True)
