"""What is known of a change before anything runs on the base."""

import ast
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.changed import functions, source, tests
from pytest_redfirst.changed.change import Change
from pytest_redfirst.changed.syntax import Module, Shapes, is_same

from .conftest import BLIND_TEST, BUGGY, OLD_TEST, SHARP_TEST

PLAIN = Shapes({}, has_moves=False)


def versions(*texts):
    """Old and new text of one file after another."""
    pairs = zip(texts[::2], texts[1::2], strict=True)
    return [tuple(Module(f"m{n}.py", dedent(text).encode()) for text in pair) for n, pair in enumerate(pairs)]


def selected(shop, *arguments):
    run = shop.run("--collect-only", "-q", *arguments)
    return [line.partition("::")[2] for line in run.result.outlines if "::" in line]


@pytest.mark.parametrize(
    ("new", "same"),
    [
        ('def f(x):\n    """Says more."""\n    return (x  # why\n        + 1)', True),
        ("\ufeffdef f(x):\r\n\treturn x + 1\r\n", True),
        ("def f(x):\n    return x + 1.0", False),
        ("def f(x):\n    return x + True", False),
        ("def f(x):\n    return x +", False),
    ],
)
def test_comments_docstrings_and_layout_are_no_code(new, same):
    [pair] = versions("def f(x):\n    return x + 1", new)
    assert is_same(*pair, PLAIN) is same


@pytest.mark.parametrize(
    ("texts", "rearranged"),
    [
        (["def f(x): return x", "import typing\nfrom a import B\ndef f(x: B) -> typing.Any: return x"], True),
        (["def f(): return 1\nx = f()", "from m1 import f\nx = f()", "", "def f(): return 1"], True),
        (["def f(): return os.sep", "import os\ndef f(): return os.sep"], False),
        (["from a import g\ndef f(): return g()", "from b import g\ndef f(): return g()"], False),
        (["add(1)\nadd(2)", "add(2)\nadd(1)"], False),
        (["class A:\n    x: int", "class A:\n    x: int\n    y: int"], False),
    ],
)  # fmt: skip
def test_annotations_and_moved_definitions_owe_no_test(texts, rearranged):
    assert source.is_only_rearranged(versions(*texts), PLAIN) is rearranged


def test_moved_and_renamed_functions_and_their_callers_have_not_changed():
    pairs = versions(
        "def half(x): return x / 2\ndef quarter(x): return half(half(x))\ndef edited(x): return -x",
        "def halved(x): return x / 2\ndef quarter(x): return halved(halved(x))\ndef added(): return 3",
        "",
        "def edited(x): return +x\nclass P:\n    def stub(self): ...",
    )
    found = {new.name: old is None for new, old in functions.changed_functions(pairs, PLAIN)}
    assert found == {"added": True, "edited": False}


def test_an_undone_function_gets_back_what_it_needs_and_nothing_else_is_undone():
    pairs = versions(
        """
        import math
        SCALE = math.floor(2.5)
        class A:
            @property
            def x(self): return SCALE
            @x.setter
            def x(self, value): self.set = "old"
        """,
        """
        class A:
            @property
            def x(self): return 7
            @x.setter
            def x(self, value): self.set = "new"
        def numbers(): yield 1
        """,
    )
    seen = []
    for each in functions.changed_functions(pairs, PLAIN):
        exec(functions.undone(each), names := {})
        thing = names["A"]()
        thing.x = 0
        seen.append((thing.x, thing.set, [*names["numbers"]()]))
    assert seen == [(2, "new", [1]), (7, "old", [1]), (7, "new", [])]


@given(st.lists(st.integers(0, 99), min_size=1, max_size=6, unique=True).flatmap(st.permutations), st.data())
def test_only_the_edited_test_is_changed_however_the_rest_are_moved_and_renamed(values, data):
    edited = data.draw(st.sampled_from(values))
    old = "".join(f"def test_{n}():\n    assert f() == {n}\n" for n in sorted(values))
    files = ["", ""]
    for n in values:
        name = f"test_{n}" if n == edited else f"test_{data.draw(st.sampled_from(['', 'renamed_']))}{n}"
        files[data.draw(st.integers(0, 1))] += f"def {name}():\n  assert (f() == {n + 100 * (n == edited)})\n"
    edits = tests.edits(versions(old, files[0], "", files[1]), PLAIN)
    assert [(name, edit.is_new) for (_, name), edit in edits.items()] == [(f"test_{edited}", False)]


@pytest.mark.parametrize(
    ("new", "asks_more"),
    [
        ("import os\ndef test_b(x: int) -> None:\n    assert f(1)\n    assert f(2)", False),
        ("def test_a(x):\n    assert f(2)", False),
        ("", False),
        ("def test_a(x):\n    assert f(1)\n    assert f(f'was a format string: {x}')", False),
        ("def test_c(x):\n    assert g(1)\n    assert g(2)", False),
        ("def test_a(x):\n    assert f(1)\n    assert f(3)", True),
        ("def test_a(x):\n    assert f(1)\n    assert f(2)\ndef test_b(x):\n    assert f(1)", True),
    ],
)
def test_deleting_or_annotating_tests_asks_nothing_more(new, asks_more):
    assert tests.asks_more(versions("def test_a(x):\n    assert f(1)\n    assert f(2)", new)) is asks_more


def test_only_the_new_rows_of_a_table_are_selected(shop):
    def module(inline, named, computed):
        return f"""
NAMED = [{named}]
@pytest.mark.parametrize("way", ["a", "b"])
@pytest.mark.parametrize("price, percent", [{inline}])
def test_inline(price, percent, way): assert price
@pytest.mark.parametrize(argnames="price", argvalues=NAMED)
def test_named(price): assert price + 1
@pytest.mark.parametrize("price", range({computed}))
def test_computed(price): assert price + 2
@pytest.mark.parametrize("price", range(2))
def test_untouched(price): assert price + 3
"""

    shop.tests(module("(1, 2), (3, 4)", "5, 6", 1))
    shop.branch()
    shop.tests(module("(3, 4), (1, 4), (1, 2)", "5, pytest.param(7, id='seven'), 6", 2))
    assert selected(shop) == [
        *("test_inline[1-4-a]", "test_inline[1-4-b]", "test_named[seven]"),
        *("test_computed[0]", "test_computed[1]"),
    ]


def test_a_changed_method_is_selected_in_the_classes_that_inherit_it(shop):
    mixin = "class Mixin:\n    def test_kept(self): assert 1\n    def test_edited(self): assert {}\n"
    shop.write("tests/helpers.py", mixin.format(2))
    shop.tests("import unittest\nfrom helpers import Mixin\nclass Prices(Mixin, unittest.TestCase): pass")
    shop.branch()
    shop.write("tests/helpers.py", mixin.format(3))
    assert selected(shop) == ["Prices::test_edited"]


def test_a_move_that_git_was_not_told_of_makes_nothing_new(shop):
    shop.tests(OLD_TEST, BLIND_TEST)
    shop.branch()
    (shop.root / "shop/price.py").rename(shop.root / "shop/cost.py")
    old = shop.root / "tests/test_price.py"
    shop.write("tests/unit/test cöst_test.py", old.read_text().replace("shop.price", "shop.cost"))
    old.unlink()
    run = shop.run()
    assert (run.code, run.report["changed"]["verdict"], run.report["changed"]["tests"]) == (
        0,
        "no-source",
        [],
    )


def test_each_file_has_its_role_and_stray_output_has_none(shop):
    roles = {
        "shop/page.html": "code",
        "shop/words.txt": "code",
        "shop/fast.pyx": "compiled",
        "requirements-dev.txt": "packaging",
        "uv.lock": "packaging",
        "tox.ini": "other",
        "changelog/12.bugfix": "other",
        "news/views.py": "code",
        "docs/conf.py": "other",
        "CHANGES": "other",
        ".github/workflows/ci.yml": "other",
        "tests/data/sample.c": "test",
        "conftest.py": "test",
    }
    shop.branch()
    for name in roles:
        shop.write(name, f"# {name}\n")
    shop.commit("More")
    for name in (
        "shop/built.json",
        "env/pyvenv.cfg",
        "env/lib/six.py",
        "tests/__pycache__/x.pyc",
        "tests/redfirst/a/b",
    ):
        shop.write(name, "x = 1\n")
    assert {file.name: file.role for file in Change(shop.root, "main", [shop.project.corpus]).files} == roles


def test_a_run_widens_to_the_modules_beside_what_changed(shop):
    for name in ("test_other.py", "api/test_a.py", "api/test_b.py"):
        shop.tests(OLD_TEST, name=name)
    shop.branch()

    def wider(name, text):
        path = shop.write(name, text)
        found = Change(shop.root, "main", []).wider_modules()
        path.unlink()
        return sorted(each.removeprefix("tests/") for each in found)

    assert wider("tests/api/__snapshots__/test_b.ambr", "x") == ["api/test_b.py"]
    assert wider("tests/api/data/order.json", "{}") == ["api/test_a.py", "api/test_b.py"]
    assert wider("tests/api/conftest.py", "x = 1") == ["api/test_a.py", "api/test_b.py"]
    assert wider("tests/test_new.py", SHARP_TEST) == ["test_new.py"]


def test_the_base_gets_todays_examples_and_keeps_its_code():
    today = Module("m.py", b'def total(price, percent):\n    """>>> total(200, 10)\n    180"""\n    return 0')
    [function] = ast.parse(source.with_todays_doctests("m.py", BUGGY.encode(), today)).body
    assert ">>> total(200, 10)" in ast.get_docstring(function)
    assert ast.unparse(function.body[1]) == "return price - percent"
