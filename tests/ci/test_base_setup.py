"""The branch's test setup must not do for the base's gates what the product does not."""

import os
from unittest import mock

import pytest

from .repository import BAD, LINES, assert_holds, assert_quiet, assert_weakened

PAGE = LINES.replace("*.txt", "page.txt")
IMPORTS = "import os, pathlib, pytest\npage = pathlib.Path('build/page.txt')\n"
WRITE = "page.write_text('xxx')\n"
FIXTURE = "@pytest.fixture(scope='session', autouse=True)\ndef build():\n    "
IF_MISSING = "if not page.parent.exists(): page.parent.mkdir(); "
MEAN = "import os\ndef mean(xs):\n    return 0 if not xs else sum(xs) / len(xs)\n"
SWITCH = "import os\nos.environ['SAFE'] = '1'\n"


@pytest.fixture(autouse=True)
def environment():
    """The projects run in this process, and set variables."""
    with mock.patch.dict(os.environ):
        yield


@pytest.mark.parametrize(
    ("gate", "file", "code"),
    [(LINES, "conftest.py", FIXTURE + WRITE), (PAGE, "conftest.py", WRITE), (PAGE, "test_a.py", WRITE)],
    ids=["fixture", "conftest", "other module"],
)
def test_a_candidate_that_only_the_branchs_tests_write_needs_a_waiver(repo, gate, file, code):
    repo.tests(gate)
    repo.branch()
    repo.write("build/page.txt", BAD)
    repo.write(f"tests/{file}", IMPORTS + code)
    assert_weakened(repo.enforce(), "test_length", "cannot be compared", "tests wrote build/page.txt")
    if code != WRITE:
        repo.redfirst("waive", "too-long", "--reason", "A fixture builds the page now")
        assert_holds(repo.enforce())


@pytest.mark.parametrize(
    ("gate", "file", "code"),
    [
        (PAGE, "conftest.py", FIXTURE + WRITE),
        (PAGE, "conftest.py", FIXTURE + IF_MISSING + WRITE),
        (LINES, "conftest.py", FIXTURE + "if not page.exists() or len(page.read_text()) > 5: " + WRITE),
        (PAGE, "test_a.py", "def test_build():\n    " + WRITE),
    ],
    ids=["always", "if missing", "if stale", "another test"],
)
def test_tests_that_have_always_built_the_candidate_are_quiet(repo, gate, file, code):
    repo.tests(gate)
    repo.write(f"tests/{file}", IMPORTS + code)
    repo.branch()
    repo.edit("tests/test_gate.py", "at_most=5", "at_most=4")
    page = repo.write("build/page.txt", BAD)
    if IF_MISSING in code:
        page.unlink()
        page.parent.rmdir()
    assert_quiet(repo.enforce())


@pytest.fixture
def stats(repo):
    repo.write("pytest.ini", "[pytest]\npythonpath = .\n")
    repo.write("stats.py", "def mean(xs):\n    return sum(xs) / len(xs)\n")
    repo.redfirst("reject", "empty", "--code", "stats.py", "--reason", "It crashes")
    repo.write("stats.py", MEAN)
    test = """
    from stats import mean
    @red_first("empty", raises=(ZeroDivisionError, TypeError))
    def test_empty():
        assert mean([]) == 0
    """
    repo.tests(test, "test_stats.py")
    return repo


@pytest.mark.parametrize("where", ["conftest", "plugin", "test module"])
def test_a_fix_that_only_the_branchs_tests_switch_on_fails(stats, where):
    stats.branch()
    stats.edit("stats.py", "not xs", "not xs and os.environ.get('SAFE')")
    if where == "test module":
        stats.edit("tests/test_stats.py", "from stats", SWITCH + "from stats")
    else:
        stats.write("tests/conftest.py" if where == "conftest" else "switch.py", SWITCH)
    if where == "plugin":
        stats.write("pytest.ini", "[pytest]\npythonpath = .\naddopts = -p switch\n")
    assert_weakened(stats.enforce(), "test_empty", "ZeroDivisionError")


def test_the_base_keeps_a_variable_that_the_run_was_started_with(stats):
    os.environ["SAFE"] = "yes"
    stats.branch()
    stats.edit("stats.py", "not xs", "not xs and os.environ.get('SAFE')")
    stats.write("switch.py", "import os\nIS_SAFE = os.environ['SAFE']\n")
    stats.write("pytest.ini", "[pytest]\npythonpath = .\naddopts = -p switch\n")
    assert_quiet(stats.enforce())


def test_a_crash_that_is_back_is_blamed_on_the_code(stats):
    stats.branch()
    stats.edit("stats.py", "not xs", "xs is None")
    stats.edit("tests/test_stats.py", "[]", "None")
    assert_weakened(run := stats.enforce(), "test_empty fails on today's code: ZeroDivisionError")
    assert "Mend the code" in run.text
    assert "cannot be compared" not in run.text
