"""Suites that are large in other ways than their number of artifacts. Time must grow in step."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .commands import commit_all
from .timing import print_table, side_by_side

Files = dict[str, str]
_SIZES = (100, 1000)
_HEAD = """import pytest
from pytest_redfirst import red_first
def check(path): assert "bad" not in path.read_text()
"""
_RUNS = {
    "pytest": "",
    "With every report": "--redfirst-report --redfirst-markdown=out.md --redfirst-html=out.html",
    "With `--redfirst-base`": "--redfirst-base=HEAD",
}
_THREE_REJECTED = {f"tests/redfirst/d/rejected/{name}.txt": f"bad {name}" for name in "abc"}


def _defects(size: int) -> tuple[str, Files]:
    gate = "@red_first('d{0}', candidate='today.txt')\ndef test_{0}(artifact): check(artifact)\n"
    files = {f"tests/redfirst/d{n}/rejected/{name}.txt": f"bad {name}" for n in range(size) for name in "ab"}
    return "".join(map(gate.format, range(size))), files


def _together(size: int) -> tuple[str, Files]:
    tests = "".join(f"    def test_{n}(self, artifact): check(artifact)\n" for n in range(size))
    return f"@red_first('d', candidate='today.txt', together=True)\nclass TestAll:\n{tests}", _THREE_REJECTED


def _candidates(size: int) -> tuple[str, Files]:
    gate = "@red_first('d', candidate='build/*.txt')\ndef test_it(artifact): check(artifact)"
    return gate, _THREE_REJECTED | {f"build/{n}.txt": f"fine {n}" for n in range(size)}


def _pages(size: int) -> tuple[str, Files]:
    gate = f"""@pytest.mark.parametrize("page", range({size}))
def test_it(gate, page): gate.using(only="{{page}}-*")("d", check, f"fine {{page}}".encode())"""
    return gate, {f"tests/redfirst/d/rejected/{n}-old.txt": f"bad {n}" for n in range(size)}


def _folder(size: int) -> tuple[str, Files]:
    gate = "@red_first('d', candidate='build')\ndef test_it(artifact): check(artifact / '0.txt')"
    texts = {"build": "fine", "tests/redfirst/d/rejected/site": "bad"}
    return gate, {f"{folder}/{n}.txt": text for folder, text in texts.items() for n in range(size)}


_SHAPES: dict[str, Callable[[int], tuple[str, Files]]] = {
    "Defects, each with a gate": _defects,
    "Tests in one gate": _together,
    "Candidates of one glob": _candidates,
    "Pages, each with `only=`": _pages,
    "Files in a folder artifact": _folder,
}


def _seconds(tests: str, files: Files) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        project = {"pytest.ini": "[pytest]", "today.txt": "fine", "tests/test_it.py": _HEAD + tests} | files
        for name, text in project.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        commit_all(Path(folder))
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        runs = {name: partial(run, [sys.executable, "-m", "pytest", *_RUNS[name].split()]) for name in _RUNS}
        return [f"{seconds:.2f}" for seconds in side_by_side(runs, rounds=1).values()]


def main(data: Path | None) -> None:
    rows = [
        (name, f"{size:,}", *_seconds(*shape(size))) for name, shape in _SHAPES.items() for size in _SIZES
    ]
    print_table("Whole runs, seconds", ("Shape", "How many", *_RUNS), rows)


if __name__ == "__main__":
    main(None)
