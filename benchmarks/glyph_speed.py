"""`assert_consistent` against what fontTools needs merely to draw the same glyphs, and against fontbakery.

Run it as `python -m benchmarks.glyph_speed`. fontbakery is taken from $FONTBAKERY or the PATH; give it an
environment of its own. It checks other things than we do, and is here as the cost that font projects know.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont

from pytest_redfirst import glyphs
from pytest_redfirst.glyphs.opentype import font as font_cache

from .glyph_fonts import fetch
from .timing import print_table, side_by_side

_FONTS = [
    ("fonts-play", "Play-Regular.ttf"),
    ("fonts-manrope", "Manrope-Regular.ttf"),
    ("fonts-paratype", "PTF55F.ttf"),
    ("fonts-cantarell", "Cantarell-Regular.otf"),
    ("fonts-ebgaramond", "EBGaramond12-Italic.otf"),
    ("fonts-dejavu-core", "DejaVuSans.ttf"),
    ("fonts-noto-cjk", "NotoSansCJK-Regular.ttc"),
]
_FIVE = [
    glyphs.assert_height,
    glyphs.assert_weight,
    glyphs.assert_spacing,
    glyphs.assert_structure,
    glyphs.assert_slant,
]
_TEST = """from pytest_redfirst import glyphs

def test_cyrillic():
    glyphs.assert_consistent({!r}, glyphs.CYRILLIC)
"""


def _draw_with_fonttools(path: Path) -> None:
    with TTFont(path, fontNumber=0, lazy=True) as font:
        glyph_set, cmap = font.getGlyphSet(), font.getBestCmap()
        for char in glyphs.CYRILLIC + glyphs.LATIN.basic:
            if ord(char) in cmap:
                glyph_set[cmap[ord(char)]].draw(DecomposingRecordingPen(glyph_set))


def _check(path: Path, *checkers: Callable[..., None]) -> None:
    """From a cold cache. A red costs the same work, so the verdict does not matter here."""
    font_cache._cache.clear()
    for checker in checkers:
        with suppress(AssertionError):
            checker(path, glyphs.CYRILLIC, face=0)


def _against_fonttools(path: Path) -> list[str]:
    contenders = {
        "draw": partial(_draw_with_fonttools, path),
        "ours": partial(_check, path, glyphs.assert_consistent),
        "five": partial(_check, path, *_FIVE),
    }
    seconds = side_by_side(contenders, rounds=9)
    times = [f"{seconds[name] * 1000:.1f}" for name in contenders]
    return [path.name, f"{path.stat().st_size / 1e6:.2f}", *times, f"{seconds['ours'] / seconds['draw']:.2f}"]


def _on_a_line(path: Path) -> list[str]:
    def check() -> None:
        font_cache._cache.clear()
        with suppress(AssertionError):
            glyphs.assert_sound(path, "The quick brown fox, 123. Съешь же ещё этих мягких булок", face=0)

    return [path.name, f"{side_by_side({'ours': check}, rounds=9)['ours'] * 1000:.1f}"]


def _against_fontbakery(path: Path, fontbakery: str | None) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_font.py").write_text(_TEST.format(str(path)), encoding="utf-8")
        # An installed package has cached bytecode. Without it, much of either command is compiling.
        cached = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(Path(folder, ".pyc")),
        }
        run = partial(subprocess.run, cwd=folder, capture_output=True, env=cached)
        contenders: dict[str, Callable[[], object]] = {
            "call": partial(_check, path, glyphs.assert_consistent),
            "pytest": partial(run, [sys.executable, "-m", "pytest", "-q"], check=True),
        }
        if fontbakery:
            contenders["fontbakery"] = partial(run, [fontbakery, "check-universal", "--skip-network", path])
        seconds = side_by_side(contenders, rounds=3)
    row = [path.name, f"{seconds['call']:.3f}", f"{seconds['pytest']:.2f}"]
    if not fontbakery:
        return [*row, "not run", "", ""]
    peer = seconds["fontbakery"]
    return [*row, f"{peer:.1f}", f"{peer / seconds['call']:.0f}×", f"{peer / seconds['pytest']:.1f}×"]


def main(data: Path | None) -> None:
    paths = [fetch(*font) for font in _FONTS]
    header = [
        "Font",
        "MB",
        "fontTools loads and draws, ms",
        "assert_consistent, ms",
        "As five gates, ms",
        "Ratio",
    ]
    print_table("Cyrillic against Latin, file to verdict", header, map(_against_fonttools, paths))
    print_table("assert_sound on a line of text in two scripts", ["Font", "ms"], map(_on_a_line, paths))
    fontbakery = os.environ.get("FONTBAKERY") or shutil.which("fontbakery")
    header = [
        "Font",
        "assert_consistent, s",
        "pytest command, s",
        "fontbakery, s",
        "Call faster",
        "Command faster",
    ]
    rows = (_against_fontbakery(path, fontbakery) for path in (paths[2], paths[5]))
    print_table("Against fontbakery check-universal", header, rows)


if __name__ == "__main__":
    main(None)
