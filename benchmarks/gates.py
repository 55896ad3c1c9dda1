"""What gates cost beside plain pytest: on many artifacts, in their thousands, unused, and on two workers."""

from __future__ import annotations

import hashlib
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .timing import print_table, side_by_side

# Timed inside the process, from the moment that pytest is imported: what is left out is the same for all.
_RUNNER = """
import json, sys, time
import pytest
start = time.perf_counter()
code = pytest.main(["-q", "--disable-plugin-autoload", "-p", "no:cacheprovider", *sys.argv[1:]])
seconds = time.perf_counter() - start
try:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
except ImportError:
    peak = float("nan")
print(json.dumps([int(code), seconds, peak]))
"""
_CHECK = """
import pytest
from pathlib import Path
def check(path): assert b"defect" not in path.read_bytes()
"""
_STYLES = {
    "start-up": "def test_it(): pass",
    "parametrize": (
        "@pytest.mark.parametrize('path', sorted(Path('tests/redfirst/d/rejected').glob('*.txt')))\n"
        "def test_it(path):\n    with pytest.raises(AssertionError): check(path)"
    ),
    "marker": "@pytest.mark.red_first('d', candidate='today.txt')\ndef test_it(artifact): check(artifact)",
    "gate": "def test_it(gate): gate('d', check, 'today.txt')",
}
# `caplog` needs pytest's hooks, so such a test goes through the whole protocol for each artifact.
_WITH_A_FIXTURE = {
    f"{name}-{fixture}": _STYLES[name].replace("):", f", {fixture}):", 1)
    for fixture in ("monkeypatch", "tmp_path", "caplog")
    for name in ("parametrize", "marker")
}
_BUSY = """
@pytest.mark.red_first("d", candidate="today.txt")
def test_{}(artifact):
    sum(range(4_000_000))
    check(artifact)
"""
_OURS = ("-p", "redfirst")


def make_project(root: Path, artifacts: int, modules: Mapping[str, str]) -> Path:
    rejected = root / "tests/redfirst/d/rejected"
    rejected.mkdir(parents=True)
    for number in range(artifacts):
        data = f"defect {number}\n".encode() * 100
        (rejected / f"{number}.txt").write_bytes(data)
        record = f"format: 1\nreason: bad\ndate: '2026-01-01'\nsha256: {hashlib.sha256(data).hexdigest()}\n"
        (rejected / f"{number}.txt.record.yaml").write_text(record, encoding="utf-8")
    (root / "today.txt").write_bytes(b"fine")
    (root / "pytest.ini").write_bytes(b"[pytest]\n")
    for name, source in modules.items():
        (root / f"test_{name.replace('-', '_')}.py").write_text(_CHECK + source, encoding="utf-8")
    return root


def _measure(root: Path, runs: Mapping[str, Sequence[str]], rounds: int) -> dict[str, tuple[float, float]]:
    """Median seconds and peak megabytes. The first round, which compiles the tests, is left out."""
    figures: dict[str, list[list[float]]] = {name: [] for name in runs}
    for _ in range(rounds + 1):
        for name, arguments in runs.items():
            output = subprocess.check_output([sys.executable, "-c", _RUNNER, *arguments], cwd=root, text=True)
            code, *measured = json.loads(output.splitlines()[-1])
            if code:
                raise RuntimeError(output)
            figures[name].append(measured)
    return {
        name: (statistics.median(each[0] for each in rows[1:]), rows[-1][1]) for name, rows in figures.items()
    }


def _many_artifacts(folder: Path) -> None:
    rows = []
    for count, rounds in ((1000, 7), (10_000, 2)):
        root = make_project(folder / f"artifacts-{count}", count, _STYLES | _WITH_A_FIXTURE)
        runs = {name: [*_OURS, f"test_{name.replace('-', '_')}.py"] for name in _STYLES | _WITH_A_FIXTURE}
        figures = _measure(root, runs, rounds)
        floor, floor_memory = figures.pop("start-up")
        for name, (seconds, memory) in figures.items():
            net = seconds - floor
            plain = figures[re.sub("^marker|^gate", "parametrize", name)][0] - floor
            rows.append(
                (f"{count:,}", name, f"{net:.2f}", f"{net / plain:.2f}", f"{memory - floor_memory:.0f}")
            )
    header = ("Artifacts", "Style", "Seconds", "Of parametrize", "MB")
    print_table("One gate on many artifacts, net of start-up", header, rows)


def _many_gates(folder: Path) -> None:
    rows = []
    for count in (100, 1000):
        modules = {"start-up": _STYLES["start-up"]}
        for name in ("marker", "gate"):
            modules[name] = "\n".join(_STYLES[name].replace("test_it", f"test_{n}") for n in range(count))
        root = make_project(folder / f"gates-{count}", 2, modules)
        figures = _measure(root, {name: [*_OURS, f"test_{name.replace('-', '_')}.py"] for name in modules}, 3)
        floor, floor_memory = figures.pop("start-up")
        for name, (seconds, memory) in figures.items():
            each = (seconds - floor) / count * 1000
            rows.append((f"{count:,}", name, f"{each:.2f}", f"{memory - floor_memory:.0f}"))
    print_table("Many gates on two artifacts, net of start-up", ("Gates", "Style", "ms a gate", "MB"), rows)


def _unused(folder: Path) -> None:
    suite = {f"plain{n}": "\n".join(f"def test_{m}(): pass" for m in range(100)) for n in range(50)}
    root = make_project(folder / "unused", 0, suite)
    (root / "alone").mkdir()
    (root / "alone/test_one.py").write_text(_STYLES["start-up"], encoding="utf-8")
    rows = []
    for label, path, rounds in (("1 test", "alone", 30), ("5,000 tests", ".", 9)):
        figures = _measure(root, {"without": [path], "with": [*_OURS, path]}, rounds)
        without, ours = figures["without"][0], figures["with"][0]
        added = f"{(ours - without) * 1000:+.1f} ms ({ours / without - 1:+.1%})"
        rows.append((label, f"{without * 1000:.0f} ms", f"{ours * 1000:.0f} ms", added))
    print_table("A suite with no gate", ("Suite", "Without the plugin", "With it", "Added"), rows)


def _workers(folder: Path) -> None:
    root = make_project(folder / "workers", 4, {"busy": "".join(map(_BUSY.format, range(40)))})

    def run(workers: int) -> None:
        arguments = ["--disable-plugin-autoload", *_OURS, "-p", "xdist", f"-n{workers}"]
        subprocess.run(
            [sys.executable, "-m", "pytest", *arguments], cwd=root, check=True, capture_output=True
        )

    seconds = side_by_side({"one": lambda: run(1), "two": lambda: run(2)}, rounds=2)
    row = (f"{seconds['one']:.1f} s", f"{seconds['two']:.1f} s", f"{seconds['one'] / seconds['two']:.2f}")
    print_table("40 CPU-bound gates, whole command", ("One worker", "Two workers", "Speed-up"), [row])


def main(data: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for measure in (_many_artifacts, _many_gates, _unused, _workers):
            measure(Path(folder))


if __name__ == "__main__":
    main(None)
