import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture
def page():
    """The settings page, in the system's Chromium or else in Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 560, "height": 380}, offline=True)
        page.goto(Path(__file__).with_name("settings.html").as_uri())
        yield page
        browser.close()
