"""The page in a real browser, with scripts allowed."""

import re
import shutil

import pytest
from PIL import Image

from ..counterparts.shop import Shop, picture, png
from .reports import (
    Page,
    case,
    defect,
    encoded,
    gate,
    measured,
    page_of_files,
    rendered,
    report,
    result,
    saying,
)

QUIET = "gpu quic background-networking component-update sync"
SCRIPT = "<script>console.log('ran'); top.document.title = 'ran'</script>"
SVG = f"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="console.log('ran')">
{SCRIPT}<image href="beside.png"/><rect width="40" height="40" fill="blue"/></svg>"""
LOWEST_CONTRAST = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const linear = level => (level /= 255) <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const ground = element => {
    const colour = channels(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? ground(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll('body *')].filter(each => each.innerText).map(each => {
    const ratio = luminance(channels(getComputedStyle(each).color)) / luminance(ground(each));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [f"--disable-{feature}" for feature in QUIET.split()]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(browser, tmp_path):
    def visit(page, **options):
        file = tmp_path / "report.html"
        file.write_text(page.source, encoding="utf-8")
        tab = browser.new_page(offline=True, **options)
        tab.events = []
        tab.on("console", lambda message: tab.events.append(message.text))
        tab.on("request", lambda request: request.url == file.as_uri() or tab.events.append(request.url))
        tab.goto(file.as_uri())
        return tab

    yield visit
    for context in browser.contexts:
        context.close()


def unfold(tab):
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return tab


@pytest.fixture
def files(tmp_path):
    wide = encoded(Image.new("RGB", (1300, 200), "teal"))
    data = {"a.html": SCRIPT.encode(), "b.png": wide, "c.svg": SVG.encode(), "d.txt": b"long " * 100}
    return page_of_files(tmp_path, data, measurements=[measured(2)])


def test_svg_and_html_are_shown_and_neither_run_nor_fetch(visit, files):
    tab = unfold(visit(files))
    assert tab.evaluate("[...document.images].map(each => each.naturalWidth)") == [1300, 40]
    assert tab.inner_text("body").count(SCRIPT) == 2
    assert (tab.events, tab.title()) == ([], "Passed · redfirst report")


def test_users_words_do_not_run(visit, tmp_path):
    tab = unfold(visit(rendered(saying(f'">{SCRIPT}'), tmp_path)))
    assert SCRIPT in tab.inner_text("#failures")
    assert (tab.events, tab.evaluate("document.scripts.length")) == ([], 0)


def test_nothing_pushes_the_page_wider_than_a_phone(visit, files, tmp_path):
    for page in (files, rendered(saying("W" * 300), tmp_path)):
        tab = unfold(visit(page, viewport={"width": 320, "height": 640}))
        assert tab.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_can_be_read_in_light_and_dark(visit, tmp_path, scheme):
    tab = unfold(visit(rendered(saying("words"), tmp_path), color_scheme=scheme))
    ground = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(re.findall(r"\d+", ground)[0]) < 128) == (scheme == "dark")
    assert tab.evaluate(LOWEST_CONTRAST) >= 4.5


@pytest.mark.parametrize("control", ["a", "summary"])
def test_the_keyboard_opens_a_preview_with_scripts_off(visit, files, control):
    tab = visit(files, java_script_enabled=False)
    preview = tab.get_by_alt_text("Preview of b.png")
    assert not preview.is_visible()
    focused = tab.locator(f"{control}:focus", has_text="b.png")
    for _ in range(20):
        if not focused.count():
            tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    preview.wait_for(timeout=10_000)
    assert preview.is_visible()


SCREENS = [{"width": 1366, "height": 768}, {"width": 390, "height": 844}]
GREEN = """section => [...section.querySelectorAll('.badge.good')].map(each => each.innerText)"""


def is_in_view(tab, element):
    box, size = element.bounding_box(), tab.viewport_size
    return (
        box["x"] >= 0 <= box["y"]
        and box["x"] + box["width"] <= size["width"]
        and box["y"] + box["height"] <= size["height"]
    )


@pytest.mark.parametrize("screen", SCREENS)
def test_the_first_screen_names_every_failed_gate(visit, tmp_path, screen):
    failed = {"candidate": "failed", "cases": [case("failed", message="long words " * 80)]}
    gates = [gate(id=f"test_a.py::test_number_{number}", **failed) for number in range(12)]
    tab = visit(rendered(report(gates, [defect()], ok=False), tmp_path), viewport=screen)
    assert all(is_in_view(tab, tab.get_by_text(f"test_number_{n}", exact=True).first) for n in range(12))


@pytest.mark.parametrize("screen", SCREENS)
def test_a_failed_candidate_is_seen_beside_the_rejected_picture(visit, project, screen):
    shop = Shop(project)
    shop.gate()
    shop.reference()
    project.write("tests/redfirst/clipped/accepted/good.png", png(picture()))
    project.write("tests/redfirst/clipped/rejected/bad.png", png(picture(clipped=True)))
    shop.build(clipped=True, shift=2)
    project.pytest("--redfirst-html=page.html")
    tab = visit(Page((project.root / "page.html").read_text("utf-8")), viewport=screen)
    tab.locator(".pair").evaluate("pair => pair.scrollIntoView({block: 'center'})")
    for label in ("Rejected", "Today"):
        assert is_in_view(tab, tab.locator(".pair figure", has_text=label))
    assert tab.locator(".defect").evaluate(GREEN) == []
    assert unfold(tab).evaluate(
        "[...document.querySelectorAll('.said .message')].every(m => m.scrollWidth <= m.clientWidth)"
    )


def test_a_too_strict_gate_marks_the_accepted_artifact_and_nothing_is_green(visit, tmp_path):
    results = [result("bad"), result("good", "accepted", "red", message="too wide")]
    strict = gate(results, proof="too-strict", candidate="not-run", message="It fails on good.")
    tab = visit(rendered(report([strict], [defect()], ok=False), tmp_path))
    assert "false alarm" in tab.locator("td.wrong").inner_text()
    assert tab.locator(".defect").evaluate(GREEN) == []


def test_a_thin_margin_is_pointed_out_with_its_dot_beside_the_limit(visit, tmp_path):
    close = gate([result("bad", measurements=[measured(3)])], cases=[case(measurements=[measured(0.97)])])
    tab = visit(rendered(report([close], [defect()]), tmp_path))
    assert tab.get_by_text("thin: 0.970x limit").is_visible()
    dot, limit = (tab.locator(each).bounding_box() for each in (".track.candidate i", ".ticks b"))
    assert 0 < (limit["x"] + limit["width"] / 2) - (dot["x"] + dot["width"] / 2) < 20


def test_a_hidden_corpus_shows_its_counts_and_nothing_of_its_files(visit, project):
    project.drop("typo", "rejected", known="teh end")
    project.write("hidden/typo/rejected/secret.txt", "teh confidential")
    project.write("page.txt", "the end")
    project.tests(
        "@red_first('typo', candidate='page.txt')\ndef test_it(artifact): assert 'teh' not in "
        "artifact.read_text()"
    )
    project.pytest("--redfirst-html=page.html", "--redfirst-hidden=hidden")
    text = unfold(visit(Page((project.root / "page.html").read_text("utf-8")))).inner_text("body")
    assert "1 of 1 rejected caught" in text
    assert not re.search("secret|confidential", text)


def test_what_a_rejected_text_adds_is_not_painted_green(visit, tmp_path):
    (tmp_path / "golden.txt").write_text("the end\n")
    tab = unfold(visit(page_of_files(tmp_path, {"bad.txt": b"teh end\n"}, references=["golden.txt"])))
    red, green, _ = map(
        int, re.findall(r"\d+", tab.locator(".diff .added").evaluate("e => getComputedStyle(e).color"))
    )
    assert red > 2 * green
