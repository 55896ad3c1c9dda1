"""Plugins that learn results while reports are made must never be left with a pass that was refused."""

import json

import pytest

from ..installed import require

GATES = """
    gated = red_first("typo", candidate="page.txt")

    @gated
    def test_sound(artifact): assert "teh" not in artifact.read_text()
    @gated
    def test_blind(artifact): pass
    @gated
    def test_keyed_on_the_name(artifact): assert artifact.name == "page.txt"
    def test_never_calls(gate): pass
    def test_plain(): pass
"""
RESULTS = {
    "test_sound": "passed",
    "test_blind": "failed",
    "test_keyed_on_the_name": "failed",
    "test_never_calls": "failed",
    "test_plain": "passed",
}


@pytest.fixture(autouse=True)
def gates(project):
    project.drop("typo", "rejected", first="teh end")
    project.write("page.txt", "the end")
    project.tests(GATES)


def test_the_last_call_that_a_hook_hears_of_is_the_published_one(project):
    project.write(
        "conftest.py",
        """
        import json, pathlib, pytest
        results = {}
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport(item):
            report = yield
            if report.when == "call":
                results[item.name] = report.outcome
                pathlib.Path("results.json").write_text(json.dumps(results))
            return report
        """,
    )
    project.pytest()
    assert json.loads((project.root / "results.json").read_bytes()) == RESULTS


def test_a_hook_that_misses_the_fixtures_of_a_refused_test_does_not_end_the_run(project):
    project.write(
        "conftest.py",
        """
        def pytest_runtest_makereport(item, call):
            if call.excinfo:
                (item.funcargs.get("tmp_path") / "log.txt").touch()
        """,
    )
    assert project.pytest().outcomes == {"passed": 2, "failed": 3}


def test_allure_gets_one_result_for_each_test_and_nothing_of_a_proof(project):
    require("allure_pytest")
    project.tests(
        """
        import allure
        def check(path):
            with allure.step(path.read_text()):
                allure.attach(path.read_text())
                assert "teh" not in path.read_text()
        @red_first("typo", candidate="page.txt")
        def test_marker(artifact): check(artifact)
        def test_call(gate): gate("typo", check, b"the end")
        """,
        "test_steps.py",
    )
    project.pytest("--alluredir=allure", plugins=["allure_pytest"])
    files = list((project.root / "allure").iterdir())
    results = [json.loads(each.read_bytes()) for each in files if each.name.endswith("-result.json")]
    expected = RESULTS | {"test_marker": "passed", "test_call": "passed"}
    assert sorted((each["name"], each["status"]) for each in results) == sorted(expected.items())
    assert all(each["fullName"] and each["historyId"] for each in results)
    assert not [each for each in files if b"teh end" in each.read_bytes()]
