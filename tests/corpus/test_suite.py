import pytest

from pytest_redfirst.corpus.suite import Suite


@pytest.mark.parametrize(
    ("settings", "module", "source"),
    [
        ("", "src/test_make.py", "src/check_make.py"),
        ("python_files = check_*.py", "src/check_make.py", "src/test_make.py"),
        ("python_files = check_*.py", "conftest.py", "check_list.txt"),
        ("python_files =\n  a_*.py\n  qa/*.py", "web/qa/page.py", "aqa/page.py"),
        ("python_files = *.py\ntestpaths = ./qa/", "qa/page.py", "src/make.py"),
    ],
)
def test_test_modules_are_those_that_pytest_is_told_of(project, settings, module, source):
    project.write("pytest.ini", f"[pytest]\n{settings}\n")
    suite = Suite(project.root)
    assert suite.is_module(module)
    assert not suite.holds(source)


def test_reject_follows_python_files(project):
    project.write("pytest.ini", "[pytest]\npython_files = check_*.py\n")
    for name, is_refused in (("check_price.py", True), ("test_runner.py", False)):
        result = project.redfirst("reject", "bug", "--code", project.write(name, "x = 1"), "--reason", "Bad")
        assert ("is a test" in result.output, result.exit_code) == (is_refused, is_refused)


def test_a_folder_named_for_tests_is_among_them_if_it_holds_one(project):
    for name in ("shop/test/test_a.py", "unit_tests/test_b.py", "web/test/client.py", "shop/test_c.py"):
        project.write(name, "")
    suite = Suite(project.root)
    assert all(map(suite.holds, ["shop/test/harness.py", "unit_tests/data/order.json"]))
    assert not any(map(suite.holds, ["web/test/client.py", "shop/price.py"]))
