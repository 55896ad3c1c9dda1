"""Evidence that a formatter or a Git filter would rewrite is protected, or is not recorded."""

import sys

import pytest

HOOKS = """
{}
repos:
- repo: https://example.invalid/hooks
  rev: v1
  hooks:
  - id: trailing-whitespace
  - id: check-yaml
  - id: ruff-format
"""


@pytest.fixture(autouse=True)
def repository(project):
    project.git("init", "-q")


def reject(project, name, text):
    project.write(name, text)
    return project.redfirst("reject", "typo", name, "--reason", "A typo")


@pytest.mark.parametrize(("name", "text"), [("page.txt", "teh \n"), ("page.py", "x=1\n")])
def test_reject_stops_with_the_line_that_keeps_pre_commit_away(project, name, text):
    project.write(".pre-commit-config.yaml", HOOKS.format(""))
    stopped = reject(project, name, text)
    assert (stopped.exit_code, list(project.corpus.glob("typo/rejected/*"))) == (1, [])
    line = next(each.strip() for each in stopped.output.splitlines() if each.startswith("  exclude:"))
    project.write(".pre-commit-config.yaml", HOOKS.format(line))
    assert reject(project, name, text).exit_code == 0


def test_a_file_that_no_hook_would_change_is_recorded(project):
    project.write(".pre-commit-config.yaml", HOOKS.format(""))
    assert reject(project, "page.txt", "teh\n").exit_code == 0


@pytest.mark.parametrize("attributes", [".gitattributes", ".git/info/attributes"])
def test_a_clean_filter_never_reaches_the_evidence(project, attributes):
    script = project.write("strip.py", "import sys; print(sys.stdin.read().replace('output', ''), end='')")
    project.git("config", "filter.strip.clean", f'"{sys.executable}" "{script}"'.replace("\\", "/"))
    project.write(attributes, "*.ipynb filter=strip\n")
    done = reject(project, "book.ipynb", "wrong output")
    if attributes != ".gitattributes":
        assert (done.exit_code, attributes in done.output) == (1, True)
        project.write(attributes, f"*.ipynb filter=strip\n{done.output.splitlines()[-1].strip()}\n")
        done = reject(project, "book.ipynb", "wrong output")
    assert done.exit_code == 0
    project.git("add", "tests")
    [stored] = project.corpus.glob("typo/rejected/*.ipynb")
    assert project.git("show", f":{stored.relative_to(project.root).as_posix()}") == "wrong output"
