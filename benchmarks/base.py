"""What `--redfirst-base` costs, in plain runs of the same gates, for each kind of change."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .timing import print_table

EXAMPLES = Path(__file__).parents[1] / "examples"
ROUNDS = 3

# For each example, a source file and a test module of its gates.
PROJECTS = {
    "brand_font": ("typeface/font.py", "tests/test_font.py"),
    "checkout_page": ("page.py", "tests/test_checkout.py"),
    "skip_rule": ("rule.py", "tests/test_rule.py"),
    "one_small_gate": ("receipt.py", "tests/test_receipt.py"),
}
_SMALL = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "receipt.py": "def line(name):\n    return name[:5]\n",
    "tests/redfirst/too-long/rejected/old.txt": "Earl Grey",
    "tests/test_receipt.py": (
        "from receipt import line\n"
        "def test_line(gate):\n"
        "    gate('too-long', lambda path: path.stat().st_size <= 5, line('Earl Grey').encode())\n"
    ),
}


def _run(project: Path, *command: str) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    subprocess.run(command, cwd=project, env=environment, check=True, stdout=subprocess.DEVNULL)


def _branch(name: str, project: Path, changed: list[str]) -> Callable[..., None]:
    """A copy of the project with a comment added to these files, and a function that runs its gates."""
    if name == "one_small_gate":
        for file, text in _SMALL.items():
            (project / file).parent.mkdir(parents=True, exist_ok=True)
            (project / file).write_bytes(text.encode())
    else:
        shutil.copytree(
            EXAMPLES / name, project, ignore=shutil.ignore_patterns("build", "__pycache__", ".*cache")
        )
    (project / "unrelated.py").touch()
    (project / ".gitignore").write_bytes(b"build/\n__pycache__/\n")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "base"]):
        _run(project, "git", *arguments)
    for file in changed:
        (project / file).write_bytes((project / file).read_bytes() + b"# changed\n")
    return lambda *options: _run(project, sys.executable, "-m", "pytest", "-m", "red_first", *options)


def _seconds(run: Callable[[], None]) -> float:
    """Processor time, which other work on the machine hardly changes. Windows counts none for children."""
    clock = time.perf_counter if sys.platform == "win32" else lambda: sum(os.times()[2:4])
    start = clock()
    run()
    return clock() - start


def main(_: Path | None = None) -> None:
    rows = []
    for name, (source, tests) in PROJECTS.items():
        kinds = {"other": ["unrelated.py"], "source": [source], "tests": [tests], "both": [source, tests]}
        with tempfile.TemporaryDirectory() as folder:
            runs = {kind: _branch(name, Path(folder, kind), files) for kind, files in kinds.items()}
            for run in runs.values():
                run()
            contenders = {kind: partial(run, "--redfirst-base=HEAD") for kind, run in runs.items()}
            contenders["plain"] = partial(runs["other"])
            rounds = [{kind: _seconds(run) for kind, run in contenders.items()} for _ in range(ROUNDS)]
        seconds = {kind: statistics.median(each[kind] for each in rounds) for kind in contenders}
        ratios = (f"{seconds[kind] / seconds['plain']:.2f}" for kind in kinds)
        rows.append([f"`{name}`", f"{seconds['plain']:.2f} s", *ratios])
    header = ["Project", "A plain run", "Nothing that gates use", "Source", "Tests", "Source and tests"]
    print_table("`--redfirst-base` in plain runs, by what changed", header, rows)
