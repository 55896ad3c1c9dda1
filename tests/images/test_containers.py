"""Parts of PDF, PNG and GIF files that their decoders pass over in silence."""

import base64
import struct
import zlib

import pytest
from PIL import Image

from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.images import assert_margins, assert_similar

from ..checks import failure
from .drawing import animation, encoded, marked, measured, page, speckled

BOXES = b"".join(b"0 0 %.2f rg %d 20 5 %d re f\n" % (x / 100, x, x % 37 + 9) for x in range(10, 90, 7))


def one_page(content=BOXES, filters=b"", box=b"100 100", extra=b"", length=None):
    """PDFium builds the table of offsets that is left out here."""
    return (
        b"%%PDF-1.6\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        b"2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        b"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 %s]%s/Contents 4 0 R>> endobj\n"
        b"4 0 obj <</Length %d%s>>\nstream\n%s\nendstream\nendobj\n5 0 obj 2 endobj\n"
        b"trailer <</Root 1 0 R>>\n%%%%EOF\n"
    ) % (box, extra, length or len(content), filters, content)


def ascii85(data):
    return base64.a85encode(data, wrapcol=60) + b"~>"


def flushed(data):
    packer = zlib.compressobj()
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


FLATE, ASCII85 = b"/Filter/FlateDecode", b"/Filter [ /ASCII85Decode /FlateDecode ]"
PACKED = zlib.compress(BOXES)


@pytest.mark.parametrize(
    "cut",
    [
        one_page(PACKED[:-30], FLATE),
        one_page(PACKED[:-30], FLATE, length=len(PACKED)),
        one_page(ascii85(PACKED)[:-40], ASCII85),
        one_page(ascii85(PACKED[:-30]), ASCII85),
        one_page(BOXES[:-100], length=len(BOXES)),
    ],
    ids=["flate", "flate with its old length", "ascii85", "flate in ascii85", "plain"],
)
def test_a_pdf_with_a_truncated_stream_is_not_red(cut):
    with pytest.raises(CannotMeasure, match="truncated"):
        assert_similar(cut, one_page())


@pytest.mark.parametrize(
    "whole",
    [
        one_page(PACKED, FLATE),
        one_page(PACKED, FLATE, length=len(PACKED) + 50),
        one_page(PACKED[:-4], FLATE),
        one_page(flushed(BOXES), FLATE),
        one_page(ascii85(PACKED), ASCII85),
        one_page(zlib.compress(BOXES + b"% endstream\n", 0), FLATE),
    ],
    ids=["flate", "wrong length", "no checksum", "flushed", "ascii85", "holds the keyword"],
)
def test_a_careless_stream_that_lost_nothing_is_read(whole):
    assert_similar(whole, one_page(), tolerance=0)


@pytest.mark.parametrize("unit", [b"2", b"2.0", b"5 0 R"])
def test_a_pdfs_user_unit_scales_its_page(unit):
    doubled = one_page(extra=b"/UserUnit " + unit)
    assert_similar(doubled, one_page(b"2 0 0 2 0 0 cm\n" + BOXES, box=b"200 200"), tolerance=0)
    assert "resized from 100x100 pt to 200x200 pt" in str(failure(assert_similar, doubled, one_page()))
    assert measured(assert_margins, doubled)["left margin"] == 20


def test_a_user_unit_counts_towards_the_limit_on_pixels():
    with pytest.raises(CannotMeasure, match="limit"):
        assert_margins(one_page(extra=b"/UserUnit 75000"))


def with_cicp(image, primaries, transfer, full_range=1, **options):
    data, chunk = encoded(image, **options), b"cICP" + bytes([primaries, transfer, 0, full_range])
    return data[:33] + struct.pack(">I", 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:]


def flat(colour):
    return Image.new("RGB", (20, 20), colour)


@pytest.mark.parametrize(
    ("stored", "code_points", "shown"),
    [
        ((200, 90, 60), (1, 13), (200, 90, 60)),
        ((234, 51, 35), (12, 13), (255, 0, 0)),
        ((117, 251, 76), (12, 13), (0, 255, 0)),
        ((55, 55, 55), (1, 8), (128, 128, 128)),
        ((235, 16, 235), (1, 13, 0), (255, 0, 255)),
    ],
    ids=["sRGB", "red in Display P3", "green in Display P3", "linear", "narrow range"],
)
def test_the_colour_space_in_a_pngs_cicp_is_applied(stored, code_points, shown):
    assert_similar(with_cicp(flat(stored), *code_points), flat(shown))


def test_the_same_numbers_in_another_colour_space_differ():
    failure(assert_similar, with_cicp(flat((200, 90, 60)), 12, 13), encoded(flat((200, 90, 60))))


def test_cicp_comes_before_a_profile():
    damaged = bytes(16) + b"RGB " + bytes(200)
    assert_similar(with_cicp(page(), 1, 13, icc_profile=damaged), page(), tolerance=0)


def test_a_high_dynamic_range_is_refused_since_clipping_it_would_hide_differences():
    with pytest.raises(CannotMeasure, match=r"cICP.*Save it in sRGB"):
        assert_similar(with_cicp(page(), 9, 16), page())


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("blend", [0, 1])
def test_an_apngs_fallback_picture_is_no_frame(count, blend):
    frames = [marked((9 + 20 * n, 9, 9, 9), "red", paper=(0, 0, 0, 0), mode="RGBA") for n in range(count)]

    def with_fallback(colour, frames):
        fallback = Image.new("RGBA", frames[0].size, colour)
        return encoded(fallback, save_all=True, append_images=frames, default_image=True, blend=blend)

    assert_similar(with_fallback("blue", frames), with_fallback("lime", frames), tolerance=0)
    assert_similar(with_fallback("blue", frames[:1]), frames[0], tolerance=0)
    failure(assert_similar, with_fallback("blue", [frames[0].rotate(180)]), with_fallback("blue", frames[:1]))


@pytest.mark.parametrize("tail", [b"\n", b"<!-- served in 3 ms -->", bytes(range(256))])
def test_a_gif_with_trailing_bytes_opens(tail):
    whole = animation([speckled(seed=seed) for seed in range(2)], "GIF")
    assert_similar(whole + tail, whole, tolerance=0)
