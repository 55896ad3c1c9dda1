"""What a code artifact costs, against plain pytest runs of the same tests with the plugin switched off."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Callable
from pathlib import Path

from .timing import print_table, side_by_side

EXAMPLE = Path(__file__).parents[1] / "examples" / "skip_rule"
ARTIFACTS = 6
ROUNDS = 3

_GATE = """
@pytest.mark.red_first("discount")
def test_discount_{}():
    assert total(200, 10) == 180
"""
_TABLE = """
import pytest
from rule{0} import rule

@pytest.mark.red_first("bug{0}")
@pytest.mark.parametrize("n", range(5))
def test_rule(n):
    assert rule(n) == n
"""
_PLAIN = ("-p", "no:redfirst", "-W", "ignore")
_IN_TURN = ("-o", "redfirst_code_jobs=1")


def _run(project: Path, module: str, *arguments: str) -> None:
    command = [sys.executable, "-m", module, *arguments]
    subprocess.run(command, cwd=project, check=True, stdout=subprocess.DEVNULL)


def _pytest(project: Path, *arguments: str) -> Callable[[], None]:
    """Run once already, so that every contender finds its bytecode."""
    _run(project, "pytest", *arguments)
    return lambda: _run(project, "pytest", *arguments)


def _shop(project: Path, gates: int) -> Path:
    (project / "tests").mkdir(parents=True)
    (project / "pytest.ini").write_bytes(b"[pytest]\npythonpath = .\ntestpaths = tests\n")
    tests = "import pytest\nfrom price import total\n" + "".join(map(_GATE.format, range(gates)))
    (project / "tests" / "test_price.py").write_bytes(tests.encode())
    for wrong in range(ARTIFACTS):
        (project / "price.py").write_bytes(b"def total(price, percent):\n    return price - %d\n" % wrong)
        _run(project, "pytest_redfirst", "reject", "discount", "--code", "price.py", "--reason", "wrong")
    (project / "price.py").write_bytes(
        b"def total(price, percent):\n    return price * (100 - percent) / 100\n"
    )
    return project


def _enlarged(project: Path, *, in_environment: int) -> Path:
    """10,000 modules, some of them in a virtual environment."""
    venv.create(project / ".venv")
    for number in range(10_000):
        folder = project / (".venv/lib" if number < in_environment else "source") / f"package{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"module{number}.py").write_bytes(b"value = 1\n" * 400)
    return project


def _cost_of_an_artifact(scratch: Path) -> None:
    projects = {
        "1 gate": _shop(scratch / "one", 1),
        "10 gates": _shop(scratch / "ten", 10),
        "10,000 files, 8,000 in .venv": _enlarged(_shop(scratch / "venv", 1), in_environment=8000),
        "10,000 files outside .venv": _enlarged(_shop(scratch / "large", 1), in_environment=0),
    }
    rows = []
    for name, project in projects.items():
        one = shutil.copytree(project / "tests/redfirst", project / "one")
        for record in sorted(one.rglob("*.record.yaml"))[1:]:
            shutil.rmtree(record.with_name(record.name.removesuffix(".record.yaml")))
            record.unlink()
        contenders = {
            "plain": _pytest(project, *_PLAIN),
            "one": _pytest(project, *_IN_TURN, "-o", "redfirst_corpus=one"),
            "all": _pytest(project, *_IN_TURN),
        }
        plain, first, whole = side_by_side(contenders, ROUNDS).values()
        each = (whole - first) / (ARTIFACTS - 1)
        figures = (f"{seconds:.2f}" for seconds in (plain, whole, first - each, each))
        rows.append([name, *figures, f"{each / plain:.2f}"])
    header = ["Project", "Plain run, s", f"{ARTIFACTS} artifacts, s", "Parent, copy and control, s"]
    print_table("One child at a time", [*header, "Each artifact, s", "Times a plain run"], rows)


def _ten_fixes(project: Path, *, pinned: bool, changed_since: int) -> Path:
    """Ten modules, each with a bug on record and a table of five cases, one of which catches it."""
    (project / "tests").mkdir(parents=True)
    (project / "pytest.ini").write_bytes(b"[pytest]\npythonpath = .\ntestpaths = tests\n")
    for number in range(10):
        source = project / f"rule{number}.py"
        source.write_bytes(b"def rule(n):\n    return min(n, 3)\n")
        _run(project, "pytest_redfirst", "reject", f"bug{number}", "--code", source.name, "--reason", "wrong")
        source.write_bytes(fixed := b"def rule(n):\n    return n\n")
        if pinned:
            _run(project, "pytest_redfirst", "pin", f"bug{number}")
        source.write_bytes(fixed + b"later = 1\n" * (number < changed_since))
        (project / "tests" / f"test_{number}.py").write_bytes(_TABLE.format(number).encode())
    return project


def _cost_of_counterparts(scratch: Path) -> None:
    projects = {
        "None": _ten_fixes(scratch / "none", pinned=False, changed_since=0),
        **{
            f"Ten, {count} of them unlike today's files": _ten_fixes(
                scratch / f"pinned{count}", pinned=True, changed_since=count
            )
            for count in (0, 10)
        },
    }
    seconds = side_by_side({name: _pytest(project) for name, project in projects.items()}, ROUNDS)
    rows = [[name, f"{took:.2f}", f"{took / seconds['None']:.2f}"] for name, took in seconds.items()]
    print_table("Ten artifacts", ["Counterparts", "Seconds", "Ratio"], rows)


def _the_example(scratch: Path) -> None:
    project, tests = shutil.copytree(EXAMPLE, scratch / "example"), "tests/test_rule.py"
    count = len(list(project.glob("tests/redfirst/*/rejected/*.record.yaml")))
    once = _pytest(project, tests, *_PLAIN)
    contenders: dict[str, Callable[[], object]] = {
        f"{count} plain runs in a row": lambda: [once() for _ in range(count)],
        f"The gate on {count} artifacts, with parent and control": _pytest(project, tests),
    }
    seconds = side_by_side(contenders, ROUNDS)
    plain = next(iter(seconds.values()))
    rows = [[name, f"{took:.2f}", f"{took / plain:.2f}"] for name, took in seconds.items()]
    print_table(f"examples/skip_rule on {os.cpu_count()} processors", ["Run", "Seconds", "Ratio"], rows)


def main(data: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _cost_of_an_artifact(Path(scratch))
        _cost_of_counterparts(Path(scratch))
        _the_example(Path(scratch))


if __name__ == "__main__":
    main(None)
