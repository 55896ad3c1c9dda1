"""When something that a proof relies on is taken away, the gate fails and says why."""

import json
import tempfile

import pytest
import yaml

from ..installed import require

MARKER = '@red_first("typo", candidate="build/page.txt")'
SOUND = f"{MARKER}\ndef test_sound(artifact): assert 'teh' not in artifact.read_text()\n"
OWN_LOOP = """
    from _pytest.runner import runtestprotocol
    def pytest_runtestloop(session):
        for item in session.items:
            runtestprotocol(item)
        return True
"""


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", first="teh end")
    project.write("build/page.txt", "the end")


@pytest.mark.parametrize("mark", ["", "@pytest.mark.xfail"])
@pytest.mark.parametrize(
    "test", ["@red_first('unknown')\ndef test_it(): pass", SOUND, "def test_it(gate): pass"]
)
def test_a_gate_that_another_loop_runs_fails(project, test, mark):
    project.write("conftest.py", OWN_LOOP)
    project.tests(f"{mark}\n{test}\ndef test_ordinary(): pass")
    run = project.pytest()
    assert (run.code, run.outcomes["passed"], run.verdicts) == (1, 1, [("broken", "not-run")])
    assert "pytest_runtest_protocol" in run.text


def test_a_pass_that_a_loop_reports_without_the_hook_that_makes_reports_fails(project):
    project.write(
        "conftest.py",
        """
        import pytest
        def pytest_runtestloop(session):
            for item in session.items:
                report = pytest.TestReport(item.nodeid, item.location, {}, "passed", None, "call")
                item.ihook.pytest_runtest_logreport(report=report)
            return True
        """,
    )
    project.tests("@red_first('unknown')\ndef test_it(): pass")
    run = project.pytest()
    assert (run.code, run.outcomes) == (1, {"failed": 1})


def test_gates_that_are_run_concurrently_fail_beside_a_sound_one(project):
    require("pytest_asyncio_concurrent")
    gate = "@red_first('unknown')\n@pytest.mark.asyncio_concurrent(group='g')\nasync def test_{}(): pass\n"
    project.tests(SOUND + gate.format("one") + gate.format("two"))
    run = project.pytest("--redfirst-strict", plugins=["asyncio-concurrent"])
    assert (run.code, run.outcomes) == (1, {"passed": 1, "failed": 2})
    assert sorted(run.verdicts) == [("broken", "not-run"), ("broken", "not-run"), ("proven", "passed")]


@pytest.mark.parametrize("name", ["load_artifact", "call_fixture_func", "_callSetUp", "async_fail"])
def test_a_users_helper_may_have_any_name(project, name):
    project.tests(
        f"def {name}(path): assert 'teh' not in path.read_text()\n{MARKER}\n"
        f"def test_it(artifact): {name}(artifact)"
    )
    assert project.pytest().verdicts == [("proven", "passed")]


@pytest.mark.parametrize("parent", ["my-packages", "site-packages"])
def test_a_checkout_may_lie_in_any_folder(project, parent):
    home = f"{parent}/shop"
    project.write(f"{home}/pytest.ini", "[pytest]\npythonpath = tools\n")
    project.write(f"{home}/tools/spelling.py", "def spell(path): assert 'teh' not in path.read_text()")
    project.write(f"{home}/tests/redfirst/typo/rejected/first.txt", "teh")
    project.write(f"{home}/build/page.txt", "the")
    project.write(
        f"{home}/tests/test_it.py",
        f"import spelling\nfrom pytest_redfirst import red_first\n{MARKER}\n"
        "def test_it(artifact): spelling.spell(artifact)",
    )
    assert project.pytest(home).verdicts == [("proven", "passed")]


def test_a_failing_fixture_is_no_red_whatever_pytest_calls_its_functions(project, monkeypatch):
    from _pytest.fixtures import call_fixture_func

    monkeypatch.setattr(call_fixture_func, "__code__", call_fixture_func.__code__.replace(co_name="renamed"))
    project.tests(f"""
        @pytest.fixture
        def text(artifact): assert "teh" not in artifact.read_text()
        {MARKER}
        def test_it(artifact, request): request.getfixturevalue("text")
    """)
    assert project.pytest().verdicts == [("broken", "not-run")]


@pytest.mark.parametrize("test", [SOUND, "def test_it(gate): gate('typo', bool, b'')\n"])
def test_a_pytest_that_lacks_what_a_proof_needs_refuses_gates_and_runs_the_rest(project, monkeypatch, test):
    monkeypatch.delattr("_pytest.python.async_fail")
    project.tests(f"{test}def test_ordinary(): pass")
    run = project.pytest()
    assert (run.code, run.outcomes["passed"]) == (1, 1)
    assert "has no _pytest.python.async_fail" in run.text


def test_a_syrupy_that_has_changed_inside_writes_no_rejected_artifact_as_its_baseline(project):
    require("syrupy")
    project.tests(f"{MARKER}\ndef test_it(artifact, snapshot): assert artifact.read_text() == snapshot")
    project.write("conftest.py", RENAMED_SYRUPY)
    run = project.pytest("--snapshot-update", plugins=["syrupy"])
    assert run.verdicts == [("broken", "not-run")]
    assert "syrupy has no" in run.text
    assert not list(project.root.rglob("*.ambr"))


# Syrupy's own code still finds the attribute, as it would after a rename.
RENAMED_SYRUPY = """
    import sys, pytest
    def hidden(config):
        if not sys._getframe(1).f_globals["__name__"].startswith("syrupy"):
            raise AttributeError("_syrupy")
        return config._renamed
    pytest.Config._syrupy = property(hidden, lambda config, value: setattr(config, "_renamed", value))
"""


def test_a_teardown_that_fails_between_the_proof_and_the_candidate_fails_the_candidate(project, monkeypatch):
    from pytest_redfirst.runner.execute.engine import Engine

    errors = [OSError("cannot close")]
    monkeypatch.setattr(Engine, "_renew_artifact", lambda _: errors.pop() if errors else None)
    project.tests(SOUND)
    run = project.pytest()
    assert (run.code, run.verdicts, "cannot close" in run.text) == (1, [("proven", "failed")], True)


def test_the_json_is_not_ok_when_another_report_cannot_be_written(project):
    project.tests(SOUND)
    run = project.pytest("--redfirst-html=build/page.txt/report.html")
    assert (run.code, run.report["ok"]) == (1, False)
    assert "report.html cannot be written" in run.report["problems"][0]["message"]


@pytest.mark.parametrize(
    "note", [{"typo": 1}, {"other": {}}, {"other": {"candidates": [1]}}, {"other": {"candidates": [{}]}}]
)
def test_a_misshapen_note_of_the_last_run_is_forgotten(project, note):
    project.tests(SOUND)
    project.write(".redfirst/last-run.json", json.dumps(note))
    assert "had no candidate" in project.redfirst("accept", "typo").output
    assert project.pytest().code == 0
    assert project.redfirst("accept", "typo").exit_code == 0


def test_a_temporary_folder_that_takes_nothing_is_named(project, monkeypatch):
    def refuse(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tempfile, "mkdtemp", refuse)
    project.tests(
        "def test_it(gate): gate('typo', lambda path: b'teh' not in path.read_bytes(), b'')\n" + SOUND
    )
    run = project.pytest()
    assert run.verdicts == [("broken", "not-run")] * 2
    assert "No space left on device" in run.text
    assert "Traceback" not in run.text


def test_records_are_read_without_libyaml(project, monkeypatch):
    monkeypatch.delattr(yaml, "CBaseLoader")
    project.write("tests/redfirst/typo/rejected/first.txt.record.yaml", "reason: A typo\nwhere: ~")
    project.tests(SOUND)
    assert project.pytest().report["defects"][0]["artifacts"][0]["reason"] == "A typo"
