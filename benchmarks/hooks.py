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
import time
from collections.abc import Callable
from pathlib import Path

from pytest_redfirst.breaker.agents import AGENTS, installing
from pytest_redfirst.breaker.agents.installing import launcher
from pytest_redfirst.corpus import state, writing
from pytest_redfirst.corpus.reading import Corpus

from .timing import print_table, side_by_side

DEFECTS = 100
ROUNDS = 60
BARE = "`python -c pass`"


def make_project(root: Path) -> None:
    """Every defect has tripped and has sources of its own. A third were validated, and a third proven."""
    (root / "pyproject.toml").write_bytes(b"[tool.pytest.ini_options]\n")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    corpus, build, last_run = Corpus(root / "tests" / "redfirst", root), root / "build.txt", {}
    for number in range(DEFECTS):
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


def changes(root: Path) -> dict[str, Callable[[], object]]:
    build, corpus = root / "build.txt", root / "tests" / "redfirst"

    def reject() -> None:
        build.write_bytes(os.urandom(8))
        words = ["reject", "defect-3", str(build), "--deliberate", "--reason", "Too wide"]
        subprocess.run(
            [sys.executable, "-m", "pytest_redfirst", *words], cwd=root, check=True, capture_output=True
        )

    return {
        "The first edit after `redfirst reject`": reject,
        "The first edit after a defect was changed by hand": (corpus / "defect-1" / "defect.yaml").touch,
        "The first edit after every defect was changed by hand": lambda: [
            each.touch() for each in corpus.glob("*/defect.yaml")
        ],
    }


def main(data: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        make_project(root)
        command = installing.install(AGENTS["claude"], root).command
        allowed = edit(root, command, "src/part1/make.py", denied=False)
        bare = {BARE: lambda: subprocess.run([sys.executable, "-c", "pass"], capture_output=True)}
        usual = {
            "An edit that is allowed": allowed,
            "An edit that is denied": edit(root, command, "src/part0/make.py", denied=True),
            "An edit outside the project": edit(root, command, "../notes.md", denied=False),
            "Allowed, through the Git alias that finds `.venv`": edit(
                root, launcher.looking_in(".venv", "claude"), "src/part1/make.py", denied=False
            ),
        }
        time.sleep(2)
        allowed()
        turns = side_by_side(bare | usual, ROUNDS)
        seconds = {name: (each, turns[BARE]) for name, each in turns.items()}

        for name, change in changes(root).items():
            turns = side_by_side({"change": change, name: allowed} | bare, ROUNDS // 3)
            seconds[name] = turns[name], turns[BARE]
    print_table(
        f"The edit hook with {DEFECTS} tripped defects on record",
        ["Call", "Median, ms", "Times bare Python"],
        [[name, f"{each * 1000:.1f}", f"{each / floor:.1f}"] for name, (each, floor) in seconds.items()],
    )


if __name__ == "__main__":
    main(None)
