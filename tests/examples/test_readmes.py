"""Each example's README runs from top to bottom in a copy of the example.

`console` blocks are checked as in the manual. A `diff` block names a file after `---`, and its `-` lines
are replaced there by its `+` lines.
"""

import re
import shutil
from pathlib import Path

import pytest

from ..docs.test_pages import BLOCK, check_command
from .conftest import EXAMPLES

NAMES = sorted(path.parent.name for path in EXAMPLES.glob("*/pytest.ini"))


def apply_edit(diff):
    header, *lines = diff.splitlines()
    file = Path(header.removeprefix("--- "))
    old, new = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "-+")
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"{file} does not have, once: {old}"
    file.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_the_readme_shows_what_really_happens(name, enter_copy, monkeypatch):
    if name == "settings_page" and not shutil.which("chromium"):
        pytest.skip("no chromium on PATH")
    # An edit of the same length within the same second would otherwise run from stale bytecode.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    blocks = BLOCK.findall((enter_copy(name) / "README.md").read_text(encoding="utf-8"))
    assert any(kind == "console" and "blind" in code.lower() for kind, code in blocks)
    sources = "".join(path.read_text(encoding="utf-8") for path in Path("tests").glob("*.py"))
    for kind, code in blocks:
        if kind == "diff":
            apply_edit(code)
        elif kind == "python":
            assert code in sources
        elif kind == "console":
            for step in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
                command, *expected = step.strip().splitlines()
                check_command(command, expected)
