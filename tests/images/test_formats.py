"""A picture is what a viewer shows, however it is stored."""

import io
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import ExifTags, Image, ImageCms

from pytest_redfirst.images import assert_similar
from pytest_redfirst.images.reading import document, raster

from ..checks import failure
from .drawing import animation, encoded, marked, measured, page, png, speckled

CLEAR = (0, 0, 0, 0)
LOSSLESS = {
    "png": encoded,
    "unpacked png": lambda image: encoded(image, compress_level=0),
    "opaque rgba png": lambda image: encoded(image.convert("RGBA")),
    "webp": lambda image: encoded(image, "WEBP", lossless=True),
    "tiff": lambda image: encoded(image, "TIFF", compression="tiff_lzw"),
    "bmp": lambda image: encoded(image, "BMP"),
    "stream": lambda image: io.BytesIO(encoded(image)),
    "image": lambda image: image,
    "uint8": np.asarray,
    "uint16": lambda image: np.asarray(image).astype(np.uint16) * 257,
    "int64": lambda image: np.asarray(image).astype(np.int64),
    "float32": lambda image: np.asarray(image).astype(np.float32) / 255,
    "whole floats": lambda image: np.asarray(image).astype(np.float64),
}
stores = st.sampled_from(list(LOSSLESS)).map(LOSSLESS.get)


def same(first, second):
    assert_similar(first, second, tolerance=0)


@given(stores, stores, st.sampled_from([{}, {"total": "182"}, {"nudge": (0.4, 0.3)}, {"rule": "dashed"}]))
def test_lossless_reencoding_moves_no_measurement(store, store_reference, changes):
    expected = measured(assert_similar, page(**changes), page())
    assert measured(assert_similar, store(page(**changes)), store_reference(page())) == pytest.approx(
        expected
    )


@given(
    st.lists(
        st.tuples(st.integers(0, 11), st.integers(0, 149), st.integers(1, 60), st.integers(0, 255)),
        max_size=3,
    ),
    st.booleans(),
    st.sampled_from(["RGB", "RGBA"]),
)
def test_decoding_only_the_changed_rows_of_a_png_gives_the_same_findings(strokes, plain, mode):
    reference = (Image.new("RGB", (12, 150), "white") if plain else speckled((12, 150))).convert(mode)
    actual = reference.copy()
    for x, y, length, level in strokes:
        actual.paste((level, 0, 0, level | 128)[: len(mode)], (x, y, x + 1, y + length))
    if actual.tobytes() != reference.tobytes():
        from_files = failure(assert_similar, encoded(actual), encoded(reference), tolerance=0)
        assert from_files.findings == failure(assert_similar, actual, reference, tolerance=0).findings


@pytest.mark.parametrize("ink", ["black", "white"])
def test_a_mark_on_a_transparent_ground_is_seen(ink):
    nothing = Image.new("RGBA", (100, 80), CLEAR)
    failure(assert_similar, encoded(marked((9, 9, 9, 9), ink, paper=CLEAR, mode="RGBA")), encoded(nothing))


def test_colour_under_full_transparency_is_not_seen():
    same(*(encoded(Image.new("RGBA", (9, 9), (level, level, 0, 0))) for level in (0, 255)))


def test_a_transparent_palette_entry_is_transparent():
    image = marked((9, 9, 9, 9)).convert("P")
    stored = encoded(image, transparency=image.getpixel((0, 0)))
    same(stored, marked((9, 9, 9, 9), paper=CLEAR, mode="RGBA"))
    failure(assert_similar, stored, encoded(image))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
def test_sixteen_bit_grey_is_scaled_and_not_clipped(kind):
    dark, light = (
        encoded(Image.fromarray(np.full((9, 9), level * 257, np.uint16)), kind) for level in (40, 230)
    )
    failure(assert_similar, dark, light)
    same(dark, Image.new("L", (9, 9), 40))


def test_sixteen_bit_colour_matches_the_same_in_eight_bits():
    rows = b"".join(b"\0" + row.tobytes() for row in np.asarray(speckled()).repeat(2, axis=2))
    same(png(40, 30, rows, depth=16), speckled())


def test_an_interlaced_png_matches_a_plain_one():
    pixels = np.asarray(speckled())
    passes = [
        (0, 8, 0, 8),
        (0, 8, 4, 8),
        (4, 8, 0, 4),
        (0, 4, 2, 4),
        (2, 4, 0, 2),
        (0, 2, 1, 2),
        (1, 2, 0, 1),
    ]
    rows = b"".join(
        b"\0" + row.tobytes() for y, down, x, across in passes for row in pixels[y::down, x::across]
    )
    same(png(40, 30, rows, interlaced=True), encoded(speckled()))


@pytest.mark.parametrize(
    ("mode", "kind"), [("P", "PNG"), ("P", "GIF"), ("L", "PNG"), ("LA", "PNG"), ("1", "TIFF")]
)
def test_palettes_and_greys_match_rgb(mode, kind):
    image = marked((9, 9, 9, 9))
    same(encoded(image.convert(mode), kind), image)
    failure(assert_similar, encoded(image.convert(mode), kind), marked((19, 9, 9, 9)))


def test_a_boolean_array_is_black_and_white():
    same(np.asarray(marked((9, 9, 9, 9)).convert("1")), marked((9, 9, 9, 9)))


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGB", "JPEG"), ("CMYK", "JPEG"), ("CMYK", "TIFF"), ("RGB", "WEBP")]
)
def test_lossy_and_cmyk_files_pass_and_still_show_a_defect(mode, kind):
    options = {} if kind == "TIFF" else {"quality": 95}
    assert_similar(encoded(page().convert(mode), kind, **options), page())
    failure(assert_similar, encoded(page(icon=0).convert(mode), kind, **options), page())


def test_colours_of_equal_lightness_differ():
    failure(assert_similar, Image.new("RGB", (9, 9), (255, 0, 0)), Image.new("RGB", (9, 9), (0, 130, 0)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_exif_rotation_is_applied(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright = marked((8, 8, 32, 16), size=(96, 64))
    assert_similar(encoded(upright.rotate(90, expand=True), kind, exif=exif, lossless=True), upright)


def srgb():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def test_an_icc_profile_is_applied():
    swapped = srgb().replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    red, blue = marked((9, 9, 9, 9), "red"), marked((9, 9, 9, 9), "blue")
    assert_similar(encoded(red, icc_profile=swapped), encoded(blue))
    failure(assert_similar, encoded(red, icc_profile=swapped), encoded(red))


@pytest.mark.parametrize("mode", ["RGB", "L", "RGBA"])
def test_an_srgb_profile_changes_nothing(mode):
    same(encoded(speckled().convert(mode), icc_profile=srgb()), speckled().convert(mode))


@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP", "TIFF"])
def test_later_frames_are_compared(kind):
    first, second, other = (marked((x, 9, 9, 9)) for x in (9, 39, 69))
    actual, reference = animation([first, other], kind), animation([first, second], kind)
    assert {finding.page for finding in failure(assert_similar, actual, reference).findings} == {2}
    assert_similar(actual, reference, page=1)
    assert "frame count is 1" in str(failure(assert_similar, first, reference))


def test_the_callers_animation_is_left_on_its_frame():
    stored = animation([marked((x, 9, 9, 9)) for x in (9, 39, 69)], "GIF")
    image = Image.open(io.BytesIO(stored))
    image.seek(1)
    same(image, stored)
    assert image.tell() == 1


@pytest.mark.parametrize("size", [(1, 1), (5, 5), (1, 40), (40, 1)])
def test_tiny_pictures_are_judged(size):
    assert_similar(Image.new("RGB", size, "#fefefe"), Image.new("RGB", size, "white"))
    failure(assert_similar, marked((0, 0, 1, 1), size=size), Image.new("RGB", size, "white"))
    failure(assert_similar, Image.new("RGB", size, "white"), Image.new("RGB", (32, 32), "white"))


def test_a_matplotlib_figure_is_drawn(tmp_path):
    figure = Figure((2, 1))
    figure.text(0.1, 0.5, "Total 162")
    figure.savefig(tmp_path / "Sales é [1].PNG")
    same(figure, tmp_path / "Sales é [1].PNG")
    figure.text(0.8, 0.5, "!")
    failure(assert_similar, figure, str(tmp_path / "Sales é [1].PNG"))


def test_a_file_replaced_by_one_of_the_same_size_and_time_is_read_again(tmp_path):
    path = tmp_path / "reference.bmp"
    for x in (9, 39, 9):
        marked((x, 9, 9, 9)).save(path)
        os.utime(path, (0, 0))
        same(marked((x, 9, 9, 9)), path)


def test_identical_files_are_decoded_once(monkeypatch):
    decoded = []
    monkeypatch.setattr(raster, "as_seen", lambda image, _: decoded.append(image) or image)
    stored = encoded(speckled(seed=77), "BMP")
    for _ in range(3):
        same(stored, stored)
    assert len(decoded) == 1


def test_cached_references_are_bounded(monkeypatch):
    monkeypatch.setattr(document, "CACHED_PIXELS", 3 * 40 * 30)
    for seed in range(9):
        same(speckled(seed=seed), encoded(speckled(seed=seed)))
    assert len(document._cache) == 3
