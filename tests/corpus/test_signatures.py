import io
from pathlib import Path

import matplotlib as mpl
import pytest
from fontTools.ttLib import TTCollection, TTFont
from PIL import Image

from pytest_redfirst.signatures import suffix_for


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".gif", ".webp", ".pdf"])
def test_a_picture_is_known_by_its_first_bytes(suffix, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / f"picture{suffix}")
    assert suffix_for((tmp_path / f"picture{suffix}").read_bytes()) == suffix


@pytest.mark.parametrize("kind", ["ttf", "ttc", "woff", "woff2"])
def test_a_font_is_known_by_its_first_bytes(kind):
    font, file = TTFont(Path(mpl.get_data_path(), "fonts", "ttf", "cmr10.ttf")), io.BytesIO()
    font.flavor = kind if "woff" in kind else None
    collection = TTCollection()
    collection.fonts = [font]
    (collection if kind == "ttc" else font).save(file)
    assert suffix_for(file.getvalue()) == f".{kind}"


@pytest.mark.parametrize("text", [b"", b"true\n", b"OTTO von Bismarck", b"GIF files", b"see %PDF-1.7"])
def test_a_text_that_begins_like_a_signature_is_neither(text):
    assert suffix_for(text) == ""
