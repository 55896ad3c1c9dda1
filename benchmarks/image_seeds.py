"""Plots with one seeded defect each, against a baseline whose text was hinted in another way.

A real commit either upgrades a renderer or fixes a defect. These show whether one can hide the other.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure


class Plot(NamedTuple):
    title: str = "Latency of review in 2018"
    label: str = "Median 4.5 days"
    family: str = "sans-serif"
    weight: str = "normal"
    marker: str = "o"
    line: str = "-"
    colour: str = "#1f77b4"
    points: int = 12
    bar: float = 0.5
    legend: str = "upper left"
    pad: float = 3.5


DEFECTS: dict[str, dict[str, Any]] = {
    "8 for 6 in the title": {"title": "Latency of review in 2016"},
    "5 for 6 in the legend": {"label": "Median 4.6 days"},
    "a letter in the title": {"title": "Latency of reveiw in 2018"},
    "no decimal point": {"label": "Median 45 days"},
    "serifs": {"family": "serif"},
    "a bold title": {"weight": "bold"},
    "square markers": {"marker": "s"},
    "a dashed line": {"line": "--"},
    "another colour": {"colour": "#2a9d8f"},
    "a point less": {"points": 11},
    "a bar 5% of the axis taller": {"bar": 0.55},
    "the legend elsewhere": {"legend": "upper right"},
    "tick labels 8 pt further out": {"pad": 11.5},
}
_CANVASES = [(4, 3, 100), (6.4, 4.8, 100), (8, 6, 80), (5, 4, 150)]
_HINTINGS = "force_autohint", "no_hinting"


def seeded(folder: Path) -> Iterator[tuple[str, Path, Path]]:
    """The defect's name, or "none", with the faulty picture and the baseline."""
    for number, canvas in enumerate(_CANVASES):
        baselines = [folder / f"{number}-{hinting}.png" for hinting in _HINTINGS]
        for baseline, hinting in zip(baselines, _HINTINGS, strict=True):
            draw(Plot(), canvas, hinting, baseline)
        for baseline, hinting in zip(baselines, _HINTINGS[::-1], strict=True):
            for index, (name, change) in enumerate([("none", {}), *DEFECTS.items()]):
                draw(Plot(**change), canvas, hinting, path := folder / f"{number}-{hinting}-{index}.png")
                yield name, path, baseline


def draw(plot: Plot, canvas: tuple[float, float, int], hinting: str, path: Path) -> None:
    chance = np.random.default_rng(canvas[2])
    with mpl.rc_context({"text.hinting": hinting, "font.family": plot.family}):
        figure = Figure(canvas[:2], canvas[2], layout="tight")
        axes = figure.subplots()
        axes.bar([1, 3, 5], [0.3, plot.bar, 0.2], color="#bbbbbb")
        axes.plot(
            np.linspace(0, 10, 8),
            chance.uniform(0.55, 0.75, 8),
            plot.line,
            color=plot.colour,
            label=plot.label,
        )
        points = chance.uniform((6, 0.05), (9.8, 0.5), (12, 2))[: plot.points]
        axes.scatter(*points.T, marker=plot.marker, color="#d95f02")
        axes.set(xlim=(0, 10), ylim=(0, 1), xlabel="Week of the year", ylabel="Share of changes")
        axes.set_title(plot.title, weight=plot.weight)
        axes.tick_params(pad=plot.pad)
        axes.legend(loc=plot.legend)
        figure.savefig(path)
