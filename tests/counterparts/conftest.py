import matplotlib.figure  # noqa: F401
import pytest

# These load once in a process, and a scratch run unloads what it was first to import.
from pytest_redfirst import glyphs, images  # noqa: F401
from pytest_redfirst.content import fonts, likeness, pdfs, pictures  # noqa: F401

from .shop import Shop


@pytest.fixture
def shop(project, monkeypatch):
    """The commands' pytest runs in this process, which saves starting Python each time."""

    def ask_pytest(corpus, child, arguments, what):
        run = project.pytest("--maxfail=0", *arguments)
        assert run.report, run.output
        return run.report

    monkeypatch.setattr("pytest_redfirst.cli.running.ask_pytest", ask_pytest)
    return Shop(project)
