"""A capture is evidence for years. Never write `format_1.png` again: it stands for those that users hold."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pytest_redfirst import images, layout
from pytest_redfirst.errors import CannotMeasure
from pytest_redfirst.layout import chunk
from pytest_redfirst.layout.captures import geometry_of, is_capturable, with_geometry
from pytest_redfirst.measurement import CheckFailed

from ..checks import failure

SAMPLE = Path(__file__).with_name("format_1.png")
PNG = SAMPLE.read_bytes()


def saved_again(size=None):
    image, buffer = Image.open(SAMPLE), io.BytesIO()
    image.resize(size or image.size).save(buffer, "png")
    return buffer.getvalue()


def changed(**fields):
    return with_geometry(PNG, json.dumps({**json.loads(geometry_of(PNG)), **fields}).encode())


def test_the_first_format_is_still_judged():
    messages = [
        finding.message.split(": ", 1)[1] for finding in failure(layout.assert_sound, SAMPLE).findings
    ]
    assert messages == [
        '"Turned" in u overlaps "Wide" in body > p:nth-child(5)',
        "the page scrolls sideways by 34 px: body > p:nth-child(5) reaches past its right edge",
        '"Speichern und schließen" is cut off by 8 px on the right of button.save',
        'no font has U+10FF00 of "\ufffd" in i',
        '"Terms apply" in small is only 6 px (at least 8)',
        'div > b:nth-child(3) with "Card" is 4 px too low for the top edge that 3 others share',
        "img is 50% too wide",
    ]


def test_a_capture_is_a_picture_too():
    images.assert_similar(SAMPLE, saved_again(), tolerance=0)


@pytest.mark.parametrize(
    ("png", "reason"),
    [
        (saved_again(), "a picture without geometry"),
        (PNG[:-20] + bytes([PNG[-20] ^ 1]) + PNG[-19:], "damaged"),
        (with_geometry(PNG, b"{"), "geometry is damaged"),
        (changed(texts=[{"box": [0, 0, 1, "x"], "size": 9}]), "geometry is damaged"),
        (changed(texts=[{"box": [0, 0, 9, 9], "size": 9, "holder": 999}]), "geometry is damaged"),
        (changed(format=2, texts="anything"), "has format 2.*Upgrade"),
        (with_geometry(saved_again((50, 50)), geometry_of(PNG)), "another size"),
    ],
    ids=["stripped", "bit", "json", "type", "holder", "newer", "resized"],
)
def test_what_cannot_be_measured_says_why(png, reason):
    with pytest.raises(CannotMeasure, match=reason):
        layout.assert_sound(png)


def test_geometry_has_a_size_limit(monkeypatch):
    geometry = geometry_of(PNG)
    monkeypatch.setattr(chunk, "MAX_BYTES", 1000)
    with pytest.raises(CannotMeasure, match="larger than the limit"):
        layout.assert_sound(PNG)
    with pytest.raises(ValueError, match="larger than the limit"):
        with_geometry(PNG, geometry)


@given(st.data())
def test_any_wrong_value_gives_a_verdict_or_a_refusal(data):
    geometry = json.loads(geometry_of(PNG))
    item = data.draw(
        st.sampled_from([geometry, *geometry["texts"], *geometry["shapes"], *geometry["pictures"]])
    )
    numbers = st.sampled_from([-1, 0, 0.5, 40, 1e300])
    item[data.draw(st.sampled_from(sorted(item)))] = data.draw(
        numbers | st.none() | st.text(max_size=2) | st.lists(numbers, min_size=4, max_size=4)
    )
    with pytest.raises((CheckFailed, CannotMeasure)):
        layout.assert_sound(with_geometry(PNG, json.dumps(geometry).encode()))


def test_the_same_geometry_has_one_form():
    spaced = json.dumps(json.loads(geometry_of(PNG)), indent=2).encode()
    assert geometry_of(with_geometry(saved_again(), spaced)) == geometry_of(PNG)
    assert geometry_of(saved_again()) is geometry_of(b"%PDF") is geometry_of(PNG[:-30]) is None


def test_asking_what_can_be_captured_loads_no_library():
    assert not is_capturable(PNG)
    with pytest.raises(CannotMeasure, match="Cannot capture a str"):
        layout.capture("page.html")
    code = (
        "import sys; from pytest_redfirst.layout import captures; captures.is_capturable(1);"
        "assert not {'numpy', 'PIL', 'matplotlib', 'playwright'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
