"""A proof never writes a baseline, and the lack of one is never red."""

from typing import NamedTuple

import pytest

from ..installed import require


class Style(NamedTuple):
    module: str
    plugins: list
    test: str
    create: str
    update: str
    compare: tuple = ()


STYLES = {
    "syrupy": Style(
        "syrupy",
        ["syrupy"],
        "@gated\ndef test_it(page, snapshot): assert judged(page) == snapshot",
        "--snapshot-update",
        "--snapshot-update",
    ),
    "syrupy in a call": Style(
        "syrupy",
        ["syrupy"],
        "def test_it(gate, snapshot):\n"
        "    gate('typo', lambda p: judged(p.read_text()) == snapshot, TODAY.encode())",
        "--snapshot-update",
        "--snapshot-update",
    ),
    "regressions": Style(
        "pytest_regressions",
        ["regressions", "pytest-datadir"],
        "@gated\ndef test_it(page, file_regression): file_regression.check(judged(page))",
        "--regen-all",
        "--regen-all",
    ),
    "inline-snapshot": Style(
        "inline_snapshot",
        ["inline_snapshot"],
        "from inline_snapshot import snapshot\n"
        "@gated\ndef test_it(page): assert judged(page) == snapshot()\n",
        "--inline-snapshot=create",
        "--inline-snapshot=fix",
    ),
    "mpl": Style(
        "pytest_mpl",
        ["pytest_mpl"],
        "from matplotlib.figure import Figure\n@gated\n@pytest.mark.mpl_image_compare\ndef test_it(page):\n"
        "    figure = Figure((1, 1)); figure.text(0, 0.3, judged(page), size=30); return figure",
        "--mpl-generate-path=tests/baseline",
        "--mpl-generate-path=tests/baseline",
        ("--mpl",),
    ),
}
PRELUDE = """
from pathlib import Path
gated = red_first("typo", fixture="page", load=lambda path: path.read_text())
TODAY, KIND = Path("today").read_text().split()

@pytest.fixture
def page(): return TODAY

def judged(text):
    if KIND == "crash" and text != TODAY: raise OSError
    return TODAY if KIND == "blind" else text
"""


@pytest.mark.parametrize("name", STYLES)
def test_a_snapshot_test_as_a_gate(project, name):
    style = STYLES[name]
    require(style.module)
    project.drop("typo", "rejected", first="WRONG")
    project.tests(PRELUDE + style.test)

    def run(today, *options):
        project.write("today", today)
        return project.pytest(*options, *style.compare, plugins=style.plugins).verdicts

    def baselines():
        files = (path for path in (project.root / "tests").rglob("*") if path.is_file())
        return {
            path: path.read_bytes()
            for path in files
            if not {"redfirst", "__pycache__"} & set(path.parts[-4:])
        }

    before = baselines()
    assert run("good sound") == [("broken", "not-run")]
    assert baselines() == before

    assert run("good sound", style.create)[0][0] == "proven"
    created = baselines()
    assert created != before
    assert run("good sound") == [("proven", "passed")]
    assert run("other sound") == [("proven", "failed")]
    assert run("good crash") == [("broken", "not-run")]
    assert run("good blind", style.update) == [("blind", "not-run")]
    assert baselines() == created

    assert run("better sound", style.update)[0][0] == "proven"
    assert run("better sound") == [("proven", "passed")]
    assert not any(b"WRONG" in data for data in baselines().values())
