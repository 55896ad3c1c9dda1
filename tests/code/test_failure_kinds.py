"""The one rule for whether a failure on old code is a red, a crash or a missing name."""

import re
from pathlib import Path

import pytest

from pytest_redfirst.verdicts.failures import Failure, failure_kind

OLD = """
class Cart:
    def total(self, percent): return self.rate
def parse(text): return None
def lazy(): import no_such_module
"""
FIXED = OLD + "class Cart:\n    rate = discount = 0\ndef helper(): parse('').strip()\n"


def kind(test, match=None):
    root, names = Path("project").resolve(), {}
    exec(compile(OLD, root / "shop.py", "exec"), names)
    with pytest.raises((Exception, pytest.fail.Exception)) as raised:
        exec(
            compile(f"import os, pytest, unittest.mock as mock\n{test}", root / "test_shop.py", "exec"), names
        )
    old, fixed = ({"shop.py": source.encode()} for source in (OLD, FIXED))
    return failure_kind(Failure.of(raised.value, root), old, fixed, match and re.compile(match))


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("assert parse('')", "red"),
        ("pytest.fail('no')", "red"),
        ("1 / 0", "crash"),
        ("Cart().total(1)", "crash"),
        ("lazy()", "crash"),
        ("parse('').strip()", "crash"),
        ("Cart().lazy", "crash"),
        ("parse('') + 1", "crash"),
        ("helper()", "missing-name"),
        ("os.helper", "missing-name"),
        ("from os import helper", "missing-name"),
        ("import os.helper", "missing-name"),
        ("Cart().discount", "missing-name"),
        ("Cart.discount", "missing-name"),
        ("Cart(1)", "missing-name"),
        ("parse('', strict=True)", "missing-name"),
        ("parse('', True)", "missing-name"),
        ("parse()", "missing-name"),
        ("mock.patch.object(Cart, 'discount').start()", "missing-name"),
        ("pytest.MonkeyPatch().setattr(Cart, 'discount', 1)", "missing-name"),
    ],
)
def test_kinds(test, expected):
    assert kind(test) == expected


@pytest.mark.parametrize(
    ("match", "expected"),
    [("discount", "crash"), (r"\bdiscount\b", "crash"), (".*", "missing-name"), ("no attr", "missing-name")],
)
def test_a_missing_name_counts_only_if_match_names_it(match, expected):
    assert kind("Cart().discount", match) == expected


@pytest.mark.parametrize(
    ("message", "fixed", "expected"),
    [
        (
            "_draw() got an unexpected keyword argument 'strict'",
            "def _draw(text, strict): ...",
            "missing-name",
        ),
        ("_draw() takes 1 positional argument but 2 were given", "def _draw(text, n): ...", "missing-name"),
        ("_draw() takes 1 positional argument but 2 were given", "def _draw(text): return 1", "crash"),
    ],
)
def test_old_code_that_only_hands_an_argument_on_has_not_crashed(message, fixed, expected):
    outer = "def draw(*words, **options): _draw(*words, **options)\n"
    old, new = ({"shop.py": (outer + each).encode()} for each in ("def _draw(text): ...", fixed))
    assert failure_kind(Failure("TypeError", f"TypeError: {message}", "shop.py"), old, new) == expected
