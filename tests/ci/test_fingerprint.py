"""A gate's fingerprint follows what it checks, and not what things are called or where they lie."""

import re
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.fingerprint import SuiteCode, gate_fingerprints

FILES = {
    "shop/__init__.py": "",
    "shop/receipt.py": """
        COLUMNS = 40
        def render(name, cents):
            return f"{name} {cents}"
        """,
    "tests/helpers.py": """
        import json, pathlib
        from pytest_redfirst import assert_within
        LIMITS = {"slack": 1}
        LIMITS.update(json.loads(pathlib.Path("tests/limits.json").read_text()))
        def fits(text, widest):
            assert_within(max(map(len, text.splitlines())), at_most=widest + LIMITS["slack"])
        def unused():
            return 7
        """,
    "tests/limits.json": '{"slack": 0}\n',
    "tests/conftest.py": """
        import pytest
        from shop import receipt
        @pytest.fixture
        def printed(item):
            return receipt.render(item, cents=950)
        @pytest.fixture(autouse=True)
        def locale(monkeypatch):
            monkeypatch.setenv("LANG", "de")
        """,
    "tests/test_receipt.py": """
        import pytest
        import helpers
        from pytest_redfirst import red_first
        from shop.receipt import COLUMNS
        class TestReceipt:
            margin = 2
            @red_first("too-wide", fixture="printed", only="{item}-*")
            @pytest.mark.parametrize("item", ["Earl Grey"])
            def test_width(self, printed, item):
                "Fits the paper."
                room = COLUMNS - self.margin
                helpers.fits(printed, room)
            def test_other(self):
                assert 1 + 1 == 3
        """,
}
TEST = "tests/test_receipt.py::TestReceipt::test_width"
NAMES = ["shop", "receipt", "COLUMNS", "render", "cents", "helpers", "LIMITS", "fits", "widest", "printed"]
NAMES += ["item", "locale", "room", "test_width", "TestReceipt", "test_receipt", "limits", "too-wide"]


def code(edit=str):
    files = {edit(name): edit(dedent(text)).encode() for name, text in FILES.items()}
    return SuiteCode(Path("/nowhere"), files.get, [edit("too-wide")])


def outline(edit=str):
    return code(edit).outline(edit(TEST))


@given(st.lists(st.sampled_from(NAMES), unique=True), st.sampled_from(["a", "v2"]))
def test_other_names_for_files_tests_fixtures_helpers_and_defects_are_no_change(names, suffix):
    def rename(text):
        for name in names:
            text = re.sub(rf"\b{name}\b", f"{name}_{suffix}", text)
        return text

    assert outline(rename).digest == outline().digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ('["Earl Grey"]', "[  # a long one\n'Earl ' 'Grey',\n]"),
        ("Fits the paper.", "Other words."),
        ("def fits(text, widest):", "def fits(text: str, widest: int) -> None:"),
        ("return 7", "return 8"),
        ("1 + 1 == 3", "1 + 1 == 2"),
        ('f"{name} {cents}"', "name"),
    ],
)
def test_formatting_other_tests_and_the_code_under_test_are_no_change(old, new):
    assert any(old in text for text in FILES.values())
    assert outline(lambda text: text.replace(old, new)).digest == outline().digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Earl Grey", "Tea"),
        ("COLUMNS = 40", "COLUMNS = 50"),
        ("margin = 2", "margin = 0"),
        ('{"slack": 0}', '{"slack": 9}'),
        ('{"slack": 1}', '{"slack": 9}'),
        ("at_most", "at_least"),
        ("max(", "min("),
        ("cents=950", "cents=9"),
        ('"de"', '"en"'),
        ("fits(printed, room)", "fits(item, room)"),
        ("helpers.fits", "helpers.unused"),
        ("class Test", "pytestmark = pytest.mark.xfail\nclass Test"),
    ],
)
def test_another_input_limit_or_check_is_a_change(old, new):
    assert outline(lambda text: text.replace(old, new)).digest != outline().digest


def test_the_digest_is_the_same_on_every_python():
    """Validations store it, so a change to it makes those on open branches lapse."""
    assert outline().digest == "2aac6b5332ab2320"


def test_gates_are_found_without_importing_their_module():
    assert code().gates_in("tests/test_receipt.py") == [TEST]
    assert outline().defects == {"too-wide"}


def test_a_module_that_cannot_be_parsed_is_known_by_its_bytes():
    broken = [outline(lambda text, each=each: text.replace("class ", each)).digest for each in ("( ", "[ ")]
    assert broken[0] != broken[1]


def test_a_validated_gate_changes_with_its_reference_or_limit_and_not_with_its_candidate(tmp_path):
    def fingerprints(limit=40, **files):
        for name, text in files.items():
            (tmp_path / "tests" / f"{name}.txt").write_text(text, encoding="utf-8")
        case = {"id": "tests/test_a.py::test_a[x]", "path": "tests/out.txt", "references": ["tests/x.txt"]}
        gate = {"cases": [case], "artifacts": [{"measurements": [{"bound": "at_most", "limit": limit}]}]}
        return gate_fingerprints(Corpus(tmp_path / "corpus", tmp_path), [gate])

    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_a.py").write_text("def test_a(gate): gate('tests/out.txt')", encoding="utf-8")
    assert fingerprints(out="1", x="1") == fingerprints(out="2") != fingerprints(x="2") != fingerprints(50)
