"""The commands find the root and the corpus where the installed pytest does, whichever release it is."""

import pytest

from pytest_redfirst.cli.project import open_corpus

TOX = {"tox.ini": "[pytest]\nredfirst_corpus = tox"}
ASK = """
def pytest_report_header(config):
    return f"corpus={config.rootpath / config.getini('redfirst_corpus')}="
"""


@pytest.mark.parametrize(
    ("files", "variable"),
    [
        ({"pytest.ini": "[pytest]\nredfirst_corpus = a\naddopts = -ra -o redfirst_corpus=b"}, ""),
        ({"pytest.ini": "[pytest]\naddopts = -oredfirst_corpus=a '--override-ini=redfirst_corpus=b c'"}, ""),
        ({"pytest.ini": "[pytest]\naddopts = -o redfirst_corpus=a"}, "--override-ini redfirst_corpus=b"),
        ({"pytest.ini": "[pytest]\naddopts = -o redfirst_corpus=a"}, "-o addopts="),
        ({"pyproject.toml": "[tool.pytest.ini_options]\naddopts = ['-o', 'redfirst_corpus=a']"}, ""),
        ({"pyproject.toml": "[project]"}, "-o redfirst_corpus=a"),
        ({"pyproject.toml": "[tool.pytest]"} | TOX, ""),
        ({"pyproject.toml": "[tool.pytest.ini_options]"} | TOX, ""),
        ({"pyproject.toml": "[tool.pytest]\nredfirst_corpus = 'a'"} | TOX, ""),
        ({"pyproject.toml": "[tool.pytest]\nredfirst_corpus = 'a'\n[tool.pytest.ini_options]"} | TOX, ""),
        ({"pytest.toml": "[pytest]\nredfirst_corpus = 'a'"} | TOX, ""),
        ({".pytest.ini": ""} | TOX, ""),
    ],
)
def test_the_commands_and_pytest_agree(pytester, monkeypatch, files, variable):
    for name, text in (files | {"conftest.py": ASK}).items():
        (pytester.path / name).write_text(text, encoding="utf-8")
    monkeypatch.setenv("PYTEST_ADDOPTS", variable)
    assert f"corpus={open_corpus().folder}=" in pytester.runpytest("--collect-only").outlines
