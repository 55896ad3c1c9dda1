"""`--redfirst-changed` on the commits of real repositories: its verdicts, and its cost beside a plain run.

    python -m benchmarks.changed CLONE PACKAGE [--commits 100] [--skip 0] [--log FILE] [-- PYTEST_OPTION...]

PACKAGE is the source's folder in the clone, such as src/click. The clone is only read. Each commit of its
main line that touches a module there is compared with its parent. The tests' dependencies must be installed.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .timing import print_table

VERDICTS = ("proven", "new-api", "blind", "untested", "no-source", "no verdict")
SAMPLE = 5
"""The functions are undone, and the peer is run, for one in this many of the proven commits."""
_REPOSITORIES = {"click": "src/click", "sqlparse": "sqlparse", "boltons": "boltons"}
_OPTIONS = {
    "click": ("-W", "ignore::pytest.PytestRemovedIn10Warning"),
    "boltons": ("--doctest-modules", "-o", "testpaths=boltons tests"),
}
_NO_UNDOING = ("-o", "redfirst_changed_functions=0")


class Checkout:
    """A clone of our own, in which commands are timed."""

    def __init__(self, clone: Path, package: str, folder: Path, options: Sequence[str]) -> None:
        self.root, self.package, self._options = folder / clone.name, package, options
        self._report = folder / "report.json"
        subprocess.run(["git", "clone", "--quiet", "--shared", clone, self.root], check=True)

    def git(self, *arguments: str) -> str:
        identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.root, encoding="utf-8")

    def timed(self, *command: str) -> tuple[dict[str, float], str]:
        """Each contender must compile the changed files anew, as after an edit."""
        for name in self.git("diff", "--name-only", "HEAD~", "--", "*.py").splitlines():
            for compiled in (self.root / name).parent.glob(f"__pycache__/{Path(name).stem}.*"):
                compiled.unlink()
        environment = {**os.environ, "PYTHONPATH": str(Path(self.package).parent)}
        before, start = os.times(), time.perf_counter()
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, errors="replace")
        after, seconds = os.times(), time.perf_counter() - start
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return {"wall": seconds, "cpu": cpu}, done.stdout + done.stderr

    def pytest(self, *arguments: str) -> tuple[dict[str, float], str]:
        return self.timed(sys.executable, "-m", "pytest", "-q", *self._options, *arguments)

    def changed(self, *arguments: str) -> tuple[dict[str, float], dict[str, Any] | None, str]:
        self._report.unlink(missing_ok=True)
        cost, output = self.pytest("--redfirst-changed=HEAD~", f"--redfirst-json={self._report}", *arguments)
        return (
            cost,
            json.loads(self._report.read_bytes())["changed"] if self._report.exists() else None,
            output,
        )

    def peer(self, test: str) -> tuple[dict[str, float], str]:
        """red-green-proof wants one test named, the tests committed, and the fix in the working tree."""
        commit = self.git("rev-parse", "HEAD").strip()
        self.git("restore", "--source=HEAD~", "--staged", "--", self.package)
        self.git("commit", "--quiet", "--allow-empty", "--message", "The tests alone")
        cost, output = self.timed(shutil.which("rgp") or "rgp", test, "--repo", ".")
        self.git("checkout", "--quiet", "--force", commit)
        self.git("clean", "--quiet", "-d", "--force")
        return cost, next(
            (word for word in ("proven", "unstable") if f'"verdict": "{word}"' in output), "other"
        )


def _measured(checkout: Checkout, commit: str, proven_before: int) -> dict[str, Any]:
    checkout.git("checkout", "--quiet", "--force", commit)
    cost, changed, output = checkout.changed(*_NO_UNDOING)
    row: dict[str, Any] = {"commit": commit[:8], "subject": checkout.git("log", "-1", "--format=%s").strip()}
    if changed is None:
        return row | {"verdict": "no verdict", "output": output[-2000:]}
    row |= {"verdict": changed["verdict"], "changed": changed, "ours": cost}
    tests = changed["tests"]
    if tests and len(tests) < 500:
        row["plain"], _ = checkout.pytest("-p", "no:redfirst", *(test["id"] for test in tests))
    if changed["verdict"] == "proven" and proven_before % SAMPLE == 0:
        row["undoing"], row["changed"], _ = checkout.changed()
        if shutil.which("rgp"):
            red = next(test["id"] for test in tests if test["outcome"] == "red")
            row["peer"], row["peer_verdict"] = checkout.peer(red)
    return row


def measure(
    clone: Path, package: str, commits: int, skip: int, log: Path | None, options: Sequence[str]
) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        checkout = Checkout(clone.resolve(), package, Path(folder), options)
        which = (
            "--first-parent",
            f"--skip={skip}",
            f"--max-count={commits}",
            "HEAD",
            "--",
            f"{package}/*.py",
        )
        for commit in checkout.git("rev-list", *which).split():
            rows.append(_measured(checkout, commit, sum(row["verdict"] == "proven" for row in rows)))
            if log:
                with log.open("a", encoding="utf-8") as file:
                    print(json.dumps(rows[-1]), file=file)
    return rows


def _spread(values: Sequence[float]) -> str:
    if len(values) < 2:
        return "too few"
    return f"{statistics.median(values):.1f} ({statistics.quantiles(values, n=10)[-1]:.1f}), of {len(values)}"


def print_tables(results: dict[str, list[dict[str, Any]]]) -> None:
    counts = {name: Counter(row["verdict"] for row in rows) for name, rows in results.items()}
    print_table(
        "Verdicts",
        ["", *VERDICTS],
        ([name, *map(each.__getitem__, VERDICTS)] for name, each in counts.items()),
    )
    table = []
    for name, rows in results.items():
        timed = [row for row in rows if "plain" in row]
        undone = [row for row in timed if "undoing" in row and row["changed"]["undone"]]
        for clock in ("wall", "cpu"):
            ratios = (
                [row["ours"][clock] / row["plain"][clock] for row in timed],
                [
                    (row["undoing"][clock] - row["ours"][clock])
                    / row["changed"]["undone"]
                    / row["plain"][clock]
                    for row in undone
                ],
                [
                    row["peer"][clock] / row["ours"][clock]
                    for row in timed
                    if row.get("peer_verdict") == "proven"
                ],
            )
            table.append([name, clock, f"{statistics.median(row['plain'][clock] for row in timed):.2f} s"])
            table[-1] += map(_spread, ratios)
    header = ["", "Clock", "Plain run", "Verdict / plain", "One function / plain", "Peer / verdict"]
    print_table("Cost: the median, and in brackets the 90th percentile", header, table)


def main(data: Path | None) -> None:
    """The data folder may hold clones, as repositories/NAME."""
    clones = {name: data / "repositories" / name for name in _REPOSITORIES} if data else {}
    results = {
        name: measure(clone, _REPOSITORIES[name], 100, 0, None, _OPTIONS.get(name, ()))
        for name, clone in clones.items()
        if clone.is_dir()
    }
    if results:
        print_tables(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("package")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest")
    parser.add_argument("--log", type=Path, help="append a line of JSON for each commit")
    parser.add_argument("options", nargs="*")
    given = parser.parse_intermixed_args()
    print_tables(
        {
            given.clone.name: measure(
                given.clone, given.package, given.commits, given.skip, given.log, given.options
            )
        }
    )
