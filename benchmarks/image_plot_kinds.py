"""Kinds of plot. Each draws on an empty figure, and returns the axes that defects strike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.random import Generator

Kind = Callable[[Figure, Generator], Any]
NAMES = ["North", "Harbour", "Exports", "Retail", "Online", "Other"]


def _walk(chance: Generator, steps: int = 30) -> Any:
    return 50 + chance.normal(0, 4, steps).cumsum()


def lines(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    axes.plot(_walk(chance, 80), label="measured")
    axes.bar(np.arange(0, 80, 8), chance.uniform(1, 8, 10), 3, color="C4")
    axes.set(xlabel="Week of the year", ylabel="Milliseconds")
    return axes


def bars(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    for side, year in ((-0.2, "2025"), (0.2, "2026")):
        axes.bar_label(axes.bar(np.arange(6) + side, chance.integers(10, 99, 6), 0.4, label=year))
    axes.set_xticks(range(6), NAMES, rotation=chance.choice([0, 30]))
    axes.set(ylabel="Orders (thousands)", ylim=(0, 150))
    return axes


def scatter(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    x, y, size = chance.normal(0, 1, (3, 150))
    figure.colorbar(axes.scatter(x, x + y, 20 * np.abs(size), y, alpha=0.6), label="Residual")
    axes.set(xlabel="Predicted", ylabel="Observed")
    return axes


def heatmap(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    values = chance.uniform(0, 1, (6, 6))
    figure.colorbar(axes.imshow(values, cmap="Blues", vmax=2, aspect="auto"))
    for (row, column), value in np.ndenumerate(values[3:]):
        axes.text(column, row + 3, f"{value:.2f}", ha="center", va="center", color="black")
    axes.set_yticks(range(6), NAMES)
    axes.grid(False)
    return axes


def subplots(figure: Figure, chance: Generator) -> Any:
    main, *others = figure.subplot_mosaic("AA;BC", height_ratios=(2, 1)).values()
    main.plot(_walk(chance), "s-", markersize=3, label="daily")
    others[0].hist(chance.normal(0, 1, 400), 20)
    others[1].step(range(30), _walk(chance))
    return main


def logarithmic(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    x = np.logspace(0, 4, 12)
    y = x**1.5 * chance.uniform(0.5, 2, 12)
    axes.errorbar(x, y, y / 3, fmt="^-", capsize=3, label="merge sort")
    axes.set(xscale="log", yscale="log", xlabel="Input size $n$", ylabel="Comparisons")
    axes.grid(which="both", alpha=0.3)
    return axes


def areas(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    days = np.arange("2026-01-01", "2026-05-01", dtype="datetime64[D]")
    axes.stackplot(days, np.abs([_walk(chance, len(days)) for _ in range(3)]), labels=NAMES[:3], alpha=0.5)
    axes.tick_params("x", labelrotation=25)
    axes.set(ylabel="Visitors", ylim=(0, 600))
    return axes


def boxes(figure: Figure, chance: Generator) -> Any:
    main, side = figure.subplots(1, 2, width_ratios=(2, 1))
    main.boxplot(chance.gamma(2, 2, (60, 4)), tick_labels=NAMES[:4])
    side.pie(chance.uniform(1, 4, 3), labels=list("ABC"), autopct="%d%%")
    return main


def contours(figure: Figure, chance: Generator) -> Any:
    axes = figure.subplots()
    x, y = np.meshgrid(*[np.linspace(-3, 3, 60)] * 2)
    height = np.sin(x * chance.uniform(0.6, 1.2)) * np.cos(y)
    axes.contourf(x, y, height, 8, cmap="coolwarm", alpha=0.4)
    axes.contour(x, y, height, 4, colors="grey", linewidths=0.6)
    axes.set(xlabel="Distance east (km)", ylabel="Distance north (km)")
    return axes


TUNED_ON: list[Kind] = [lines, bars, scatter, heatmap, subplots]
HELD_OUT: list[Kind] = [logarithmic, areas, boxes, contours]
