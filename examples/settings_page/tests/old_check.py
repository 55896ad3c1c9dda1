"""The check that let the cut label through. Name this file to run it: pytest tests/old_check.py"""

from pytest_redfirst import layout


def test_text_is_large_enough(gate, page):
    gate("label-clipped", layout.assert_legible, page, at_least=14)
