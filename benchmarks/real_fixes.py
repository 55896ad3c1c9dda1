"""`reject --fix` on real fixes: at their own commit, and 100 commits later.

    python -m benchmarks.real_fixes CLONE PACKAGE [--fixes 7] [--log FILE] [--addopts=OPTIONS]

PACKAGE is the source's folder in the clone, which is only read. benchmarks/old_code.md has the method.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .timing import print_table

LATER = 100
_SAYS_FIX = re.compile(r"\b(fix|bug|crash|regression)", re.IGNORECASE)
_MARK = '__import__("pytest").mark.red_first("bug")'


class Fix(NamedTuple):
    """A commit, and a test of it that plain pytest shows to fail on the source before it."""

    commit: str
    later: str
    file: str
    test: str


class Checkout:
    """A clone of our own."""

    def __init__(self, clone: Path, package: str, folder: Path, options: str) -> None:
        self._options = f"--disable-plugin-autoload {options}"
        self.root, self.package, self.folder = folder / clone.name, package, folder
        subprocess.run(["git", "clone", "--quiet", "--shared", clone, self.root], check=True)

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.root, encoding="utf-8", errors="replace")

    def go_to(self, commit: str) -> None:
        self.git("reset", "--quiet", "--hard", commit)
        self.git("clean", "-qfdx")
        (self.root / "pytest.ini").write_bytes(b"[pytest]\nredfirst_corpus = corpus\n")

    def python(self, *arguments: str, limit: float | None = None) -> str:
        path = {"PYTHONPATH": str((self.root / self.package).parent), "PYTHONDONTWRITEBYTECODE": "1"}
        path |= {"PYTEST_ADDOPTS": self._options}
        command, env = [sys.executable, "-m", *arguments], os.environ | path
        try:
            done = subprocess.run(
                command, cwd=self.root, env=env, capture_output=True, check=False, timeout=limit
            )
        except subprocess.TimeoutExpired:
            return ""
        return done.stdout.decode(errors="replace")

    def outcomes(self, file: str) -> dict[str, set[str]]:
        """The test functions that passed and those that failed, by plain pytest. A hang gives neither."""
        found: dict[str, set[str]] = {"PASSED": set(), "FAILED": set()}
        output = self.python("pytest", "-q", "--tb=no", "-rpf", file, limit=45)
        for outcome, name in re.findall(r"^(PASSED|FAILED) \S+?::([\w:]+)", output, re.MULTILINE):
            found[outcome].add(name)
        return {"passed": found["PASSED"] - found["FAILED"], "failed": found["FAILED"]}

    def gates(self, *arguments: str) -> dict[str, Any]:
        (report := self.folder / "report.json").unlink(missing_ok=True)
        self.python(
            "pytest", "-p", "redfirst", "-q", "-m", "red_first", f"--redfirst-json={report}", *arguments
        )
        gates = json.loads(report.read_bytes())["gates"] if report.exists() else []
        return {gate["id"].partition("::")[2]: gate for gate in gates}


def fixes(checkout: Checkout) -> Iterator[Fix]:
    """The newest fixes of the main line that have 100 commits after them."""
    commits = checkout.git("rev-list", "--first-parent", "HEAD").split()
    for later, commit in zip(commits, commits[LATER:-1], strict=False):
        files = checkout.git("diff", "--name-only", "--diff-filter=d", f"{commit}^", commit).split("\n")
        tests = [name for name in files if re.search(r"(^|/)test_\w+\.py$", name) and "socket" not in name]
        has_source = any(name.startswith(checkout.package) and name.endswith(".py") for name in files)
        if not (has_source and _SAYS_FIX.search(checkout.git("log", "-1", "--format=%B", commit))):
            continue
        for file in tests:
            checkout.go_to(commit)
            passing = checkout.outcomes(file)["passed"]
            checkout.git("restore", f"--source={commit}^", "--", checkout.package)
            if red := sorted(passing & checkout.outcomes(file)["failed"]):
                yield Fix(commit, later, file, red[0])
                break


def mark(file: Path, test: str) -> None:
    node: Any = ast.parse(source := file.read_bytes())
    for name in test.split("::"):
        node = [each for each in node.body if getattr(each, "name", "") == name][-1]
    lines = source.splitlines(keepends=True)
    lines.insert(node.lineno - 1, f"{' ' * node.col_offset}@{_MARK}\n".encode())
    file.write_bytes(b"".join(lines))


def measure(checkout: Checkout, fix: Fix) -> dict[str, Any]:
    root, reject = checkout.root, ("pytest_redfirst", "reject", "bug", "--reason", "the bug")
    checkout.go_to(fix.commit)
    checkout.python(*reject, "--fix", fix.commit)
    mark(root / fix.file, fix.test)
    own = checkout.gates(fix.file).get(fix.test, {"proof": "no gate", "message": ""})
    row = {**fix._asdict(), "own": own["proof"], "own_message": own["message"]}
    kept = checkout.folder / "corpus"
    shutil.rmtree(kept, ignore_errors=True)
    shutil.move(root / "corpus", kept)

    checkout.go_to(fix.later)
    if not (root / fix.file).exists():
        return {**row, "later_proof": "test is gone", "with": [], "without": [], "notice": []}
    undoing = subprocess.run(
        ["git", "apply", "--reverse", "--3way"],
        input=subprocess.check_output(
            ["git", "diff", f"{fix.commit}^", fix.commit, checkout.package], cwd=root
        ),
        cwd=root,
        capture_output=True,
        check=False,
    )
    row["notice"] = None if undoing.returncode else sorted(checkout.outcomes(fix.file)["failed"])

    checkout.go_to(fix.later)
    shutil.copytree(kept, root / "corpus")
    with (root / fix.file).open("a", encoding="utf-8") as module:
        module.write(f"\npytestmark = {_MARK}\n")
    gates = checkout.gates(fix.file)
    later = gates.get(fix.test, {"proof": "test is gone", "message": ""})
    row |= {"later_proof": later["proof"], "later_message": later["message"], "with": _proven(gates)}
    for record in (root / "corpus").rglob("*.record.yaml"):
        record.write_bytes(re.sub(rb"(?m)^references:\n([ -].*\n)+", b"", record.read_bytes()))
    return {**row, "without": _proven(checkout.gates(fix.file))}


def _proven(gates: dict[str, Any]) -> list[str]:
    return [
        name for name, gate in gates.items() if (gate["proof"], gate["candidate"]) == ("proven", "passed")
    ]


def summarise(name: str, rows: list[dict[str, Any]]) -> None:
    checked = [row for row in rows if row["notice"] is not None]
    wrong = (sum(len({*row[key]} - {*row["notice"]}) for row in checked) for key in ("with", "without"))
    later = Counter(row["later_proof"] for row in rows)
    own = sum(row["own"] == "proven" for row in rows)
    header = [
        "Fixes",
        "Proven",
        "100 commits later",
        "Fix can be undone",
        "By another bug",
        "The same, no counterpart",
    ]
    print_table(name, header, [[len(rows), own, dict(later), len(checked), *wrong]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("package")
    parser.add_argument("--fixes", type=int, default=7)
    parser.add_argument("--log", type=Path, help="a file for one line of JSON a fix")
    parser.add_argument("--addopts", default="", help="for every run of pytest")
    arguments, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        checkout = Checkout(arguments.clone.resolve(), arguments.package, Path(folder), arguments.addopts)
        for _, fix in zip(range(arguments.fixes), fixes(checkout), strict=False):
            rows.append(measure(checkout, fix))
            if arguments.log:
                arguments.log.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    summarise(arguments.clone.name, rows)


if __name__ == "__main__":
    main()
