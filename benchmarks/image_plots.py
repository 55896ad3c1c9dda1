"""Plots made from a seed and drawn by matplotlib: clean, with noise, with a defect, and with both."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure

from .image_plot_kinds import Kind

STYLES = ["default", "ggplot", "dark_background", "bmh", "seaborn-v0_8-whitegrid"]
DPIS = (72, 100, 125, 150, 200)
DEFECTS = ["background", "colour", "dashed", "digit", "marker", "point", "shift", "thick", "weight"]
NOISES = ["hinting", "subpixel", "unsnapped"]


def draw(path: Path, seed: int, kind: Kind, font: str, defect: str = "", noise: str = "") -> None:
    chance, choose = np.random.default_rng(seed), random.Random(seed).choice
    dpi = DPIS[(seed + seed // len(DPIS)) % len(DPIS)]
    settings: Any = {
        "font.family": font,
        "text.hinting": "no_hinting" if noise == "hinting" else "default",
        "path.snap": noise != "unsnapped",
    }
    with mpl.style.context(choose(STYLES)), mpl.rc_context(settings):
        # A constrained layout follows the size of its labels, so other hinting moves the axes too.
        figure = Figure((6.4, 4.8), dpi, layout=choose([None, None, "constrained"]))
        nudge = chance.uniform(0.2, 0.5, 2) / figure.bbox.size
        _add_targets(kind(figure, chance), chance, defect)
        if noise == "subpixel":
            figure.draw_without_rendering()
            figure.set_layout_engine("none")
            for axes in figure.axes:
                axes.set_position(axes.get_position(original=True).translated(*nudge))
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=dpi)


def _add_targets(axes: Any, chance: np.random.Generator, defect: str) -> None:
    """What every plot has for a defect to strike: two lines, dots, a note, a title and a legend."""
    over = {"transform": axes.transAxes, "zorder": 3}
    axes.autoscale_view()
    axes.autoscale(False)
    x, trend = np.linspace(0.03, 0.6, 18), 0.65 + chance.normal(0, 0.015, 18).cumsum()
    trend[8] += 0.04 * (defect == "point")
    colour = "tab:red" if defect == "colour" else "tab:blue"
    axes.plot(x, trend, color=colour, lw=2.5 if defect == "thick" else 1.5, label="trend", **over)
    axes.plot(x, 0.52 + x / 12, "--" if defect == "dashed" else "-", color="tab:orange", lw=0.7, **over)
    dots = chance.uniform((0.3, 0.8), (0.6, 0.97), (6, 2))[int(defect == "marker") :]
    axes.scatter(*dots.T, s=14, color="tab:green", **over)
    digits = chance.choice(10, 2, replace=False)
    note = f"n = 1{digits[int(defect == 'digit')]}5"
    axes.text(0.04, 0.9, note, **over, **({"color": "black"} if axes.images else {}))
    axes.set_title("Latency by week", weight="bold" if defect == "weight" else "normal")
    shift = 3 / axes.bbox.width * (defect == "shift")
    axes.legend(loc="upper right", bbox_to_anchor=(1 - shift, 1))
    if defect == "background":
        owner = axes.figure if axes.images else axes
        ground = np.array(mpl.colors.to_rgb(owner.get_facecolor()))
        owner.set_facecolor(tuple(ground + (0.04 if ground.mean() < 0.5 else -0.04)))


def render(folder: Path, seeds: Sequence[int], kinds: Sequence[Kind], fonts: Sequence[str]) -> None:
    # matplotlib's cached list may be older than the fonts, and it would draw in its default one instead.
    font_manager.fontManager.ttflist = font_manager.FontManager().ttflist
    for font in fonts:
        font_manager.findfont(font, fallback_to_default=False)
    for seed in seeds:
        kind, font = kinds[seed % len(kinds)], random.Random(-seed).choice(fonts)
        home = folder / f"plot-{kind.__name__}-{seed}"
        draw(home / "reference.png", seed, kind, font)
        for noise in NOISES:
            draw(home / f"noise-{noise}.png", seed, kind, font, noise=noise)
        for turn, defect in enumerate(DEFECTS, seed + seed // len(kinds)):
            noise = NOISES[turn % len(NOISES)]
            draw(home / f"defect-{defect}.png", seed, kind, font, defect)
            draw(home / f"defect-{defect}+{noise}.png", seed, kind, font, defect, noise)
