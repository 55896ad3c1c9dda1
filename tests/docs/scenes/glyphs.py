import shutil

from fontTools.ttLib import TTFont

from tests.glyphs.fonts import SANS


def prepare(folder):
    build = folder / "build"
    build.mkdir()
    shutil.copy(SANS, build / "brand.ttf")
    with TTFont(SANS) as font:
        for char in "нкип":
            font["glyf"][font.getBestCmap()[ord(char)]].coordinates.scale((1, 0.97))
        font.save(build / "short.ttf")
    (folder / "accepted").mkdir()
    shutil.copy(build / "short.ttf", folder / "accepted")
