"""Web pages made from a seed and rendered by Chromium: clean, with noise, with a defect, and with both.

Needs Playwright's Python package, `chromium` on the PATH, and Linux, where fontconfig sets the hinting.
"""

from __future__ import annotations

import base64
import os
import random
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import matplotlib as mpl

TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).with_name("image_layouts")))
TUNED_ON = ["article", "dashboard", "form", "panels", "shop", "table"]
HELD_OUT = ["calendar", "inbox", "manual", "pricing", "slide"]
SCALES = (1, 1.25, 1.5, 2)
PORTRAIT = Path(mpl.get_data_path(), "sample_data", "grace_hopper.jpg")
WORDS = "order river account monthly growth signal harbour review pending export budget quality window"
THEMES = [
    {"paper": "#ffffff", "card": "#ffffff", "ink": "#1f2328", "muted": "#656d76", "line": "#d0d7de"},
    {"paper": "#0f172a", "card": "#1e293b", "ink": "#e2e8f0", "muted": "#94a3b8", "line": "#3b4a61"},
    {"paper": "#f4f1ea", "card": "#ffffff", "ink": "#3b3228", "muted": "#7a6f60", "line": "#ddd6c8"},
    {"paper": "#f3f4f6", "card": "#ffffff", "ink": "#000000", "muted": "#6b7280", "line": "#e0e0e0"},
    {"paper": "#002b36", "card": "#073642", "ink": "#93a1a1", "muted": "#839496", "line": "#2f5560"},
]
DEFECTS = "background border clip colour dashed digit icon shift shifted-panel text-colour thick weight"
# How the browser is started: fontconfig's hint style and sub-pixel order, and flags.
RENDERERS = {
    "clean": ("hintslight", "none", ["--disable-gpu", "--disable-lcd-text"]),
    "hinting": ("hintnone", "none", ["--disable-gpu", "--disable-lcd-text", "--font-render-hinting=none"]),
    "lcd": ("hintslight", "rgb", ["--disable-gpu", "--enable-lcd-text"]),
    "swiftshader": (
        "hintslight",
        "none",
        [
            "--use-angle=swiftshader",
            "--enable-gpu-rasterization",
            "--ignore-gpu-blocklist",
            "--disable-lcd-text",
        ],
    ),
}
NUDGES = {
    "subpixel": "body {position: relative; left: %(x)fpx; top: %(y)fpx}",
    "transform": "body {transform: translate(%(x)fpx, %(y)fpx)}",
}
NOISES = [*list(RENDERERS)[1:], *NUDGES]
_FONTCONFIG = """<fontconfig><dir>/usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir>
<match target="font"><edit name="hintstyle"><const>%s</const></edit><edit name="rgba"><const>%s</const></edit>
<edit name="lcdfilter"><const>lcddefault</const></edit></match></fontconfig>"""


@contextmanager
def browser(renderer: str = "clean") -> Iterator[Any]:
    from playwright.sync_api import sync_playwright  # type: ignore[import-not-found, unused-ignore]

    hinting, order, flags = RENDERERS[renderer]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        settings = Path(folder, "fonts.conf")
        settings.write_text(_FONTCONFIG % (hinting, order), encoding="utf-8")
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[*flags, "--disable-quic"],
            env={**os.environ, "FONTCONFIG_FILE": str(settings)},
        )


def html(seed: int, layout: str, font: str, defect: str = "", noise: str = "", scale: float = 1) -> str:
    chance = random.Random(seed)
    nudge = {axis: chance.uniform(0.2, 0.5) / scale for axis in "xy"}
    return TEMPLATES.get_template("_page.html").render(
        chance.choice(THEMES),
        accent=chance.choice(["#2563eb", "#15803d", "#c2410c", "#7c3aed"]),
        size=chance.randint(11, 16),
        chance=chance,
        luck=random.Random(f"{seed} {defect}"),
        words=lambda count: " ".join(chance.choices(WORDS.split(), k=count)).capitalize(),
        portrait=f"data:image/jpeg;base64,{base64.b64encode(PORTRAIT.read_bytes()).decode()}",
        layout=layout,
        font=font,
        defect=defect,
        nudge=NUDGES.get(noise, "") % nudge,
    )


def render(folder: Path, seeds: Sequence[int], layouts: Sequence[str], fonts: Sequence[str]) -> None:
    """Each page gets a folder: `reference`, `noise-N`, `defect-D`, and `defect-D+N` for one N in turn."""
    for renderer in RENDERERS:
        with browser(renderer) as chromium:
            for seed in seeds:
                turn, which = divmod(seed, len(layouts))
                layout, scale = layouts[which], SCALES[turn % len(SCALES)]
                font = random.Random(-seed).choice(fonts)
                tab = chromium.new_page(viewport={"width": 1000, "height": 700}, device_scale_factor=scale)
                for name, defect, noise in _shots(seed):
                    if renderer == (noise if noise in RENDERERS else "clean"):
                        tab.set_content(html(seed, layout, font, defect, noise, scale))
                        tab.screenshot(path=folder / f"page-{layout}-{scale}-{seed}" / f"{name}.png")
                tab.close()


def _shots(seed: int) -> Iterator[tuple[str, str, str]]:
    yield "reference", "", ""
    for noise in NOISES:
        yield f"noise-{noise}", "", noise
    for turn, defect in enumerate(DEFECTS.split(), seed + seed // len(NOISES)):
        yield f"defect-{defect}", defect, ""
        noise = NOISES[turn % len(NOISES)]
        yield f"defect-{defect}+{noise}", defect, noise
