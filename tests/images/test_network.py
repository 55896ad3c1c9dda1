"""The network that tells a thing drawn anew from another thing."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from pytest_redfirst.images.perception.network import SIDE, otherness

from .drawing import font

DIGITS = "0123456789"


def squares(letters, ink=0, ground=255, unit=1):
    """Each letter alone. It is hinted if `unit` is 1, and otherwise drawn large and reduced."""
    drawn = []
    for letter in letters:
        image = Image.new("L", (SIDE * unit,) * 2, ground)
        ImageDraw.Draw(image).text((4 * unit, 13 * unit), letter, ink, font(14 * unit), anchor="ls")
        drawn.append(image.reduce(unit))
    return np.stack(drawn)


@given(st.integers(0, 80), st.integers(180, 255), st.booleans())
def test_it_tells_digits_from_their_hinting_in_any_greys(dark, light, is_dark_theme):
    colours = (light, dark) if is_dark_theme else (dark, light)
    hinted, smooth = squares(DIGITS, *colours), squares(DIGITS, *colours, unit=8)
    assert (otherness(hinted, smooth) < 1).all()
    assert (otherness(hinted, np.roll(smooth, 1, axis=0)) > 1).all()


def test_a_square_scores_the_same_alone_as_among_hundreds():
    first, second = squares(DIGITS * 30), squares(DIGITS[::-1] * 30, unit=8)
    alone = [otherness(first[[index]], second[[index]])[0] for index in (0, 257, 299)]
    np.testing.assert_allclose(otherness(first, second)[[0, 257, 299]], alone, rtol=1e-3)
