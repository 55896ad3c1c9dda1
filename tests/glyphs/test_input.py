import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from pytest_redfirst import glyphs
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.glyphs import CYRILLIC, GREEK
from pytest_redfirst.glyphs.geometry import strokes
from pytest_redfirst.glyphs.opentype import font, fontfile

from ..checks import failure
from .fonts import SANS, blamed, drawn, gate, opened, saved

SHORT = dict.fromkeys("нп", gate(450))
CHECKERS = [name for name in glyphs.__all__ if name.startswith("assert_")]


def call(name, source, chars="нп"):
    arguments = {"assert_kerned": [[chars]], "assert_unchanged": [source, chars]}.get(name, [chars])
    getattr(glyphs, name)(source, *arguments, **({"language": "bg"} if name == "assert_substituted" else {}))


def without(table):
    whole = opened(drawn())
    del whole[table]
    return saved(whole)


def rewritten(table, data=None):
    """Garbage under a right checksum."""
    whole = opened(data or drawn())
    garbage = DefaultTable(table)
    garbage.data = b"\x7f" * len(whole.reader[table])
    whole[table] = garbage
    whole.recalcBBoxes = False
    return saved(whole)


@pytest.mark.parametrize("name", [*CHECKERS, "measure", "render"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>", "not a font"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
        (drawn()[:40], "damaged"),
        (drawn()[:-200], "truncated"),
        (saved(opened(drawn()), "woff")[:-60], "damaged"),
        (saved(opened(drawn()), "woff2")[:-60], "damaged"),
        (rewritten("glyf"), "damaged"),
        (without("glyf"), "no outlines"),
        (without("cmap"), "no 'cmap' table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_whole_font_is_an_error_that_names_it(tmp_path, name, data, cause):
    path = tmp_path / "brand.ttf"
    path.write_bytes(data)
    with pytest.raises(CannotMeasure, match=f"brand.ttf.*{cause}"):
        call(name, path)


def test_a_missing_path_a_folder_and_another_type_are_errors(tmp_path):
    for source, cause in ((tmp_path / "no.ttf", "cannot be read"), (tmp_path, "folder"), (3, "not as int")):
        with pytest.raises(CannotMeasure, match=cause):
            glyphs.assert_height(source)


def test_a_font_past_the_size_limit_is_refused_packed_or_not(monkeypatch):
    packed = saved(opened(drawn()), "woff2")
    monkeypatch.setattr(fontfile, "MAX_BYTES", len(packed))
    monkeypatch.setattr(font, "_cache", [])
    for data in (drawn(), packed):
        with pytest.raises(CannotMeasure, match="The limit for a font is"):
            glyphs.assert_height(data)


@pytest.mark.parametrize("name", sorted(set(CHECKERS) - {"assert_coverage", "assert_sound"}))
def test_a_character_that_is_named_but_absent_never_passes(name):
    with pytest.raises(CannotMeasure, match="lacks ж"):
        call(name, drawn(), "нж")


@pytest.mark.parametrize(
    ("letters", "chars", "options", "cause"),
    [
        ({}, "", {}, "nothing to measure"),
        ({}, GREEK, {}, "no character of GREEK"),
        ({}, "нп", {"ignore": CYRILLIC}, "not ignored"),
        ({"н": (600, [])}, "нп", {}, "no outlines for н"),
        (dict.fromkeys("nxuH"), CYRILLIC, {}, "no Latin"),
        ({}, "нп", {"location": {"wght": 700}}, "axes: none"),
        ({}, "нп", {"tolerance": float("nan")}, "tolerance="),
        ({}, "нп", {"tolerance": -1}, "tolerance="),
        ({}, "нп", {"features": ["tnum"]}, "features="),
        ({}, "нп", {"face": 1}, "no face 1"),
        ({}, ["н"], {}, "as a string"),
    ],
)
def test_nothing_to_measure_and_senseless_options_are_errors(letters, chars, options, cause):
    with pytest.raises(CannotMeasure, match=cause):
        glyphs.assert_height(drawn(letters), chars, **options)


def test_a_misspelt_option_is_not_swallowed():
    with pytest.raises(TypeError, match="ingore"):
        glyphs.assert_height(drawn(), ingore="н")


def variable():
    """Sound at Regular; at Bold the top of н sinks."""
    builder = FontBuilder(font=opened(drawn()))
    styles = [{"stylename": name, "location": {"wght": at}} for name, at in (("Regular", 400), ("Bold", 700))]
    builder.setupFvar([("wght", 400, 400, 700, "Weight")], styles)
    sinking = [(0, -50 * (y > 0)) for points in gate(500)[1] for _, y in points] + [(0, 0)] * 4
    builder.setupGvar({"u043D": [TupleVariation({"wght": (0, 1, 1)}, sinking)]})
    return saved(builder.font)


def test_a_variable_font_is_checked_at_its_named_instances_and_the_message_says_where():
    message = str(failure(glyphs.assert_height, variable(), "нп"))
    assert "[at Bold wght=700]" in message
    assert "Regular" not in message


def test_a_location_is_given_by_axes_or_by_name():
    glyphs.assert_height(variable(), "нп", location="Regular")
    assert blamed(glyphs.assert_height, variable(), "нп", location={"wght": 550}) == {"н"}
    for location in ({"wght": 900}, {"wdth": 75}, "Black"):
        with pytest.raises(CannotMeasure, match=r"wght 400 to 700|Regular, Bold"):
            glyphs.assert_height(variable(), "нп", location=location)


def test_every_face_of_a_collection_is_checked_unless_one_is_chosen(tmp_path):
    collection = TTCollection()
    collection.fonts = [opened(drawn()), opened(drawn(SHORT))]
    collection.save(tmp_path / "both.ttc")
    glyphs.assert_height(tmp_path / "both.ttc", face=0)
    assert "[at face 1" in str(failure(glyphs.assert_height, tmp_path / "both.ttc"))


def test_another_font_under_the_same_name_size_and_date_is_never_mistaken_for_the_first(tmp_path):
    path = tmp_path / "artifact.ttf"
    sound, short = drawn(), drawn(SHORT)
    assert len(sound) == len(short)
    path.write_bytes(sound)
    first = path.stat()
    glyphs.assert_height(path)
    path.write_bytes(short)
    os.utime(path, ns=(first.st_atime_ns, first.st_mtime_ns))
    assert blamed(glyphs.assert_height, path) == set("нп")


def test_a_ttfont_is_measured_as_it_is_now_and_left_as_it_was():
    live = opened(saved(opened(drawn()), "woff"))
    glyphs.assert_height(live)
    live["glyf"]["u043D"].coordinates.scale((1, 0.9))
    assert blamed(glyphs.assert_height, live) == {"н"}
    assert live.flavor == "woff"


def test_the_same_bytes_under_another_name_are_reported_by_that_name(tmp_path):
    data = drawn(SHORT)
    for name in ("first.ttf", "second.ttf"):
        (tmp_path / name).write_bytes(data)
        assert name in str(failure(glyphs.assert_height, tmp_path / name))


def test_several_gates_dissect_a_font_once(monkeypatch):
    monkeypatch.setattr(font, "_cache", [])
    glyphs.assert_height(SANS, CYRILLIC)
    monkeypatch.delattr(strokes, "analyse")
    glyphs.assert_consistent(SANS, CYRILLIC)


def test_the_cache_is_bounded():
    oldest = drawn(ascent=800)
    first = font.load(oldest)
    assert font.load(oldest) is first
    for ascent in range(801, 812):
        font.load(drawn(ascent=ascent))
    assert font.load(oldest) is not first


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys; from pytest_redfirst import glyphs; glyphs.CYRILLIC; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split()
    assert {b"numpy", b"fontTools", b"uharfbuzz", b"PIL"}.isdisjoint(modules)


def test_an_unreadable_kerning_table_or_character_map_is_an_error_and_no_defect():
    kerned = drawn(features="feature kern { pos u0048 u006E -40; } kern;")
    with pytest.raises(CannotMeasure, match="damaged"):
        glyphs.assert_kerned(rewritten("GPOS", kerned), ["Hn"])
    with pytest.raises(CannotMeasure, match="damaged"):
        glyphs.assert_coverage(rewritten("cmap"), "н")
