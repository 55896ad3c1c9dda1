"""What the edit hook adds to each edit of an agent, beside the cost of starting Python at all.

Run it with the package installed from a wheel. The hook's command is the installed one, run through a shell
as agents run it; bare Python is started with no shell.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

from pytest_redfirst.breaker.agents import AGENTS, installing
from pytest_redfirst.breaker.agents.installing import launcher
from pytest_redfirst.corpus import state, writing
from pytest_redfirst.corpus.reading import Corpus

from .timing import print_table, side_by_side

ROUNDS = 40
BARE = "`python -c pass`"


def make_project(root: Path, defects: int) -> None:
    """Every defect has tripped and has sources of its own. A third were validated, and a third proven."""
    (root / "pyproject.toml").write_bytes(b"[tool.pytest.ini_options]\n")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    corpus, build, last_run = Corpus(root / "tests" / "redfirst", root), root / "build.txt", {}
    for number in range(defects):
        name = f"defect-{number}"
        for attempt in range(3):
            build.write_text(f"{name} {attempt}", encoding="utf-8")
            writing.add(corpus, name, "rejected" if attempt else "accepted", build, {"reason": "Too wide"})
        sources = f'sources: ["src/part{number}/**", "**/page{number}-*.html"]\n'
        (corpus.folder / name / "defect.yaml").write_text(sources, encoding="utf-8")
        defect = corpus.reopened().defect(name)
        if number % 3 == 2:
            writing.decide(corpus, defect, "validation", {"method": "hidden", "result": "pass"})
        stage = ("needs-gate", "needs-fix", "done")[number % 3]
        last_run[name] = {"rejections": defect.rejections, "live": defect.rejections, "stage": stage}
    state.save(root, state.LAST_RUN, last_run)


def edit(root: Path, command: str, path: str, *, denied: bool) -> Callable[[], None]:
    event = {"hook_event_name": "PreToolUse", "session_id": "1", "cwd": str(root), "tool_name": "Edit"}
    data = json.dumps({**event, "tool_input": {"file_path": str(root / path)}}).encode()
    environment = {**os.environ, "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}

    def run() -> None:
        done = subprocess.run(command, shell=True, input=data, capture_output=True, cwd=root, env=environment)
        if done.returncode or done.stderr or (b'"deny"' in done.stdout) != denied:
            raise RuntimeError(f"The hook gave a wrong answer for {path}: {done}")

    return run


def measure(root: Path, defects: int) -> list[list[object]]:
    make_project(root, defects)
    installing.install(AGENTS["claude"], root)
    command = launcher.command(AGENTS["claude"], root, [])
    calls = {
        BARE: lambda: subprocess.run([sys.executable, "-c", "pass"], capture_output=True),
        "An edit that is allowed": edit(root, command, "src/part1/make.py", denied=False),
        "An edit that is denied": edit(root, command, "src/part0/make.py", denied=True),
        "Allowed, with no launcher": edit(root, "redfirst hook claude", "src/part1/make.py", denied=False),
    }
    seconds = side_by_side(calls, ROUNDS)
    return [
        [defects, name, f"{each * 1000:.1f}", f"{each / seconds[BARE]:.1f}"] for name, each in seconds.items()
    ]


def main(data: Path | None) -> None:
    rows = []
    for defects in (5, 100):
        with tempfile.TemporaryDirectory() as scratch:
            rows += measure(Path(scratch).resolve(), defects)
    print_table("The edit hook", ["Tripped defects", "Call", "Median, ms", "Times bare Python"], rows)


if __name__ == "__main__":
    main(None)
