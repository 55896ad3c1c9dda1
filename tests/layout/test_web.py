"""Pages in a real browser. No case depends on which sans-serif font the system has."""

import asyncio
import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from pytest_redfirst import layout
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.layout.captures import geometry_of
from pytest_redfirst.layout.readers import web

from ..checks import failure
from .conftest import launch_options
from .pdfs import CHEQUERS

_buffer = io.BytesIO()
Image.frombytes("L", (64, 64), CHEQUERS).save(_buffer, "png")
PICTURE = "data:image/png;base64," + base64.b64encode(_buffer.getvalue()).decode()
LONG = "Speichern und schließen"
PROSE = "Every spring the channel moves a little to the north, and the survey boat follows it. " * 2
NARROW = "width:110px;white-space:nowrap"
CUT = f"<button class=save style='{NARROW};overflow:hidden;font:inherit'>{LONG}</button>"
BAR = "<header style='position:fixed;inset:0 0 auto;height:60px;background:navy'></header>"


def cards(third):
    return (
        f"<style>b{{width:80px;height:60px;background:#def}} b:nth-child(3){{{third}}}</style>"
        f"<div style='display:flex;gap:12px'>{'<b>Card</b>' * 4}</div>"
    )


def over(style, attributes=""):
    return (
        f"<p>{PROSE}</p><div {attributes} style='position:absolute;top:22px;left:60px;{style}'>Export</div>"
    )


FAULTY = {
    "leading": ("no_overlap", f"<p style='line-height:.4'>{PROSE}", "overlaps"),
    "badge": ("no_overlap", over("background:gold", "class=badge"), "lies under div.badge"),
    "ribbon": (
        "no_overlap",
        "<style>ul::before{content:'Popular';position:absolute;left:70px;background:gold}</style>"
        "<ul style='position:relative'><li>Daily backups of it all<li>Help</ul>",
        "lies under ul::before",
    ),
    "clear menu": ("no_overlap", over("", "role=menu"), '"Export" in div overlaps'),
    "fixed header": ("no_overlap", f"{BAR}<h1>Orders</h1>", "lies under header"),
    "button": ("not_clipped", CUT, "px on the right of button.save"),
    "lost lines": ("not_clipped", f"<p style='height:22.4px;overflow:hidden'>{PROSE}", "the text after"),
    "spill": ("not_clipped", f"<p style='{NARROW};background:gold'>{LONG}", "out of the right of p"),
    "sideways": ("not_clipped", "<p style='width:600px;border:solid'>Wide", "scrolls sideways by 126 px"),
    "to the left": ("not_clipped", "<body dir=rtl><p style='width:600px;border:solid'>Wide", "its left edge"),
    "select": ("not_clipped", f"<select style='width:60px'><option>{LONG}</select>", "right of select"),
    "shadow root": (
        "not_clipped",
        f"<p id=a></p><script>a.attachShadow({{mode:'open'}}).innerHTML=`{CUT}`</script>",
        "button.save",
    ),
    "frame": ("not_clipped", f'<iframe srcdoc="{CUT}"></iframe>', "button.save"),
    "repeated": ("not_clipped", f"<p>{CUT}" * 3, "(and 2 more like it)"),
    "scaled": ("legible", "<p style='scale:.4'>Terms apply", "is only 6.4 px"),
    "icon": (
        "legible",
        "<style>p::before{content:'\\10FF00'}</style><p>Saved",
        "no font has U+10FF00 in p::before",
    ),
    "broken": ("legible", "<p>Logo <img width=60 height=60 src='data:image/png,x'>", "img did not load"),
    "low card": ("aligned", cards("translate:0 4px"), "is 4 px too low"),
    "gap": ("aligned", cards("margin-left:9px"), "is 21 px, and the others are 12 px"),
    "padding": ("aligned", "<ul><li>One<li style='padding-left:5px'>Two<li>Three</ul>", "5 px too far right"),
    "squashed": ("not_stretched", f"<img src={PICTURE} width=96 height=64>", "img is 50% too wide"),
    "shell": ("no_blank_pages", "<header>Shop</header><main></main><footer>Legal</footer>", "only a header"),
}
SOUND = {
    "tight heading": f"<h1 style='line-height:.95;width:200px'>{LONG}</h1>",
    "menu": over("background:white", "role=menu"),
    "dialog": f"<p>{PROSE * 4}<dialog id=d>Sure?</dialog><script>d.showModal()</script>",
    "behind by z-index": over("background:gold;color:gold;z-index:-1;font-size:0;width:90px;height:40px"),
    "ellipsis": f"<p style='{NARROW};overflow:hidden;text-overflow:ellipsis'>{LONG}",
    "scroller": f"<pre style='overflow:auto;background:#eee'>{PROSE}</pre>",
    "screen reader": f"<p>Cart<b style='position:absolute;width:1px;height:1px;overflow:hidden'>{LONG}</b>",
    "closed details": f"<details><summary>More</summary>{PROSE}</details><p>{PROSE}",
    "escapes the clip": f"<p style='overflow:hidden'>Hint<b style='position:absolute;top:90px'>{LONG}</b>",
    "long value": f"<input value='{PROSE}'>",
    "turned": "".join(
        f"<p style='position:absolute;left:{x}px;top:90px;rotate:-45deg'>{LONG}" for x in (20, 50)
    ),
    "featured card": cards("scale:1.1"),
    "cropped": f"<p>Photo <img src={PICTURE} width=96 height=64 style='object-fit:cover'>",
    "spinner": "<style>@keyframes a{to{translate:900px}}</style><p style='animation:a 1s infinite'>Loading",
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_fails_its_own_check(name, show):
    check, html, words = FAULTY[name]
    [finding] = failure(getattr(layout, f"assert_{check}"), show(html)).findings
    assert words in finding.message


@pytest.mark.parametrize("name", SOUND)
def test_what_is_meant_passes(name, show):
    layout.assert_sound(show(SOUND[name]))


def test_a_capture_is_judged_as_its_page_is_and_boxes_lie_on_the_picture(show):
    page = show(f"{BAR}<p style='margin-top:80px;height:900px'>{PROSE}</p>{CUT}")
    page.evaluate("scrollTo(0, 70)")
    captured = layout.capture(page)
    [finding] = failure(layout.assert_sound, captured).findings
    assert failure(layout.assert_sound, page).findings == (finding,)
    assert f'"{LONG[:9]}' in finding.message
    x, y, width, height = finding.box
    assert y > 980
    assert (
        Image.open(io.BytesIO(captured)).convert("L").crop((x, y, x + width, y + height)).getextrema()[0] < 80
    )


def test_a_locator_narrows_it(show):
    page = show(f"<p id=good>{PROSE}</p><p id=bad style='margin-top:600px'>{CUT}</p>")
    layout.assert_sound(layout.capture(page.locator("#good")))
    [finding] = failure(layout.assert_sound, layout.capture(page.locator("#bad"))).findings
    assert finding.box[1] < 20
    with pytest.raises(CannotMeasure, match=r"Cannot read the page.*2 elements"):
        layout.capture(page.locator("p"))


def test_a_capture_holds_no_text_that_its_picture_does_not_show(show):
    padding = "The first words of this line are shown, and no more "
    page = show(
        f"""<p>Shown</p><input type=password value=SECRET><input type=hidden value=SECRET>
        <input value="{padding}SECRET"><select><option>One<option>SECRET</select>
        <img alt=SECRET src={PICTURE}>
        <p hidden>SECRET<p style="opacity:0">SECRET<p style="color:transparent">SECRET
        <p style="color:#fff">SECRET<p style="filter:blur(6px)">SECRET
        <p style="-webkit-text-security:disc">SECRET
        <p style="position:absolute;left:-999px">SECRET<p style="{NARROW};overflow:hidden">{padding}SECRET
        <p style="height:22px;overflow:auto">One<br><br>SECRET
        <p style="height:22px;overflow:hidden">{PROSE}SECRET
        <p style="position:relative">SECRET<b style="position:absolute;inset:0;background:#000"></b>"""
    )
    geometry = geometry_of(layout.capture(page)).decode()
    assert "Shown" in geometry
    assert "SECR" not in geometry
    page = show("<p><b>Shown</b> SECRET</p>SECRET")
    assert [text["text"] for text in json.loads(geometry_of(layout.capture(page.locator("b"))))["texts"]] == [
        "Shown"
    ]


def test_a_page_that_never_settles_is_refused(show, monkeypatch):
    monkeypatch.setattr(web, "PATIENCE", 0.1)
    page = show("<p id=p>0</p><script>timer = setInterval(() => p.textContent++)</script>")
    try:
        with pytest.raises(CannotMeasure, match=r"did not settle.*keeps changing"):
            layout.assert_sound(page)
    finally:
        page.evaluate("clearInterval(timer)")


def test_a_page_whose_script_does_not_return_is_refused(show, monkeypatch):
    monkeypatch.setattr(web, "_TIMEOUT", 100)
    page = show("<p>Busy")
    page.evaluate("setTimeout(() => { for (const end = Date.now() + 1500; Date.now() < end; ); })")
    page.wait_for_timeout(100)
    with pytest.raises(CannotMeasure, match=r"Cannot read the page.*Timeout"):
        layout.assert_sound(page)


def test_a_page_too_large_for_a_picture_is_judged_but_not_captured(show):
    page = show(f"<p style='height:200000px'>Top</p>{CUT}")
    assert failure(layout.assert_not_clipped, page).draw is None
    with pytest.raises(CannotMeasure, match="the limit is 80 million"):
        layout.capture(page)


def test_an_async_page_is_captured_with_await_and_never_passes_without():
    from playwright.async_api import async_playwright

    async def captured(options):
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(**options)
            page = await browser.new_page(offline=True)
            await page.set_content(f"<div>{CUT}</div>")
            with pytest.raises(CannotMeasure, match="await layout"):
                layout.assert_sound(page)
            return await layout.capture(page), await layout.capture(page.locator("div"))

    # The sync API keeps an event loop running in this thread.
    with ThreadPoolExecutor() as pool:
        for png in pool.submit(asyncio.run, captured(launch_options())).result():
            assert "button.save" in str(failure(layout.assert_not_clipped, png))
