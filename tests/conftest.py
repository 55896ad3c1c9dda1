import gc

import numpy  # noqa: F401  It loads once in a process, and a scratch run unloads what it was first to import.
import pytest
from hypothesis import settings

# A scratch run would import these anew each time, which takes longer than the run itself.
from pytest_redfirst.runner import pictures  # noqa: F401
from pytest_redfirst.runner.collect import selection  # noqa: F401
from pytest_redfirst.runner.execute import engine  # noqa: F401
from pytest_redfirst.session import reporter, start  # noqa: F401

from .project import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def outside_any_ci(monkeypatch):
    """Scratch projects must not write annotations or summaries into the job that runs these tests."""
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "CI", "PYTEST_ADDOPTS", "REDFIRST_HOOKS"):
        monkeypatch.delenv(name, raising=False)
    for name in ("PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT", "PYTEST_XDIST_TESTRUNUID"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(pytester, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    # pytester reads a child's output as UTF-8, on Windows too.
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    # Each scratch run ends by collecting garbage several times, and need not search all that we hold.
    gc.freeze()
    yield Project(pytester)
    gc.unfreeze()
