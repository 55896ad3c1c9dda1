import shutil

import pytest

QUIET = "gpu quic background-networking component-update sync"


def launch_options():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        pytest.skip("no chromium on PATH")
    return {"executable_path": program, "args": [f"--disable-{feature}" for feature in QUIET.split()]}


@pytest.fixture(scope="module")
def tab():
    options = launch_options()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**options)
        yield browser.new_page(viewport={"width": 500, "height": 400}, offline=True)
        browser.close()


@pytest.fixture
def show(tab):
    def show(html):
        tab.set_content(f"<!doctype html><body style='margin:20px;font:16px/1.4 sans-serif'>{html}")
        tab.evaluate("scrollTo(0, 0)")
        return tab

    return show
