import shutil
import subprocess
import sys

import pytest

from ...installed import require
from . import gates

CONFTEST = """
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def new_page():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()


@pytest.fixture
def page():
    with new_page() as page:
        yield page


if __name__ == "__main__":
    with new_page() as page:
        for total, path in [
            ("7.50", "tests/checkout.png"),
            ("7.50", "tests/redfirst/total-clipped/accepted/whole.png"),
            ("7.", "tests/redfirst/total-clipped/rejected/clipped.png"),
        ]:
            page.set_content(f"<h1>Total {total}</h1>")
            page.screenshot(path=path)
"""


def prepare(folder):
    for module in ("syrupy", "pytest_regressions", "inline_snapshot", "pytest_mpl", "playwright"):
        require(module)
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium on PATH")
    gates.prepare(folder)
    (folder / "conftest.py").write_text(CONFTEST, encoding="utf-8")
    subprocess.run([sys.executable, "conftest.py"], cwd=folder, check=True)
