"""Reruns every comparison with the peers and prints the tables of the pages in this folder."""

from __future__ import annotations

import argparse
from importlib import import_module
from pathlib import Path

BENCHMARKS = (
    *("gates", "shapes", "old_code", "base", "changed", "commands", "counterparts", "hooks", "reminder"),
    *("html_report", "checkers", "glyph_speed", "glyph_accuracy", "image_speed", "image_accuracy"),
    *("layout_speed", "layout_accuracy", "suggest_accuracy"),
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", nargs="?", type=Path, help="a folder with fonts.csv, font-pairs/ and screens/")
parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
arguments = parser.parse_args()
for name in arguments.only:
    import_module(f".{name}", __package__).main(arguments.data)
