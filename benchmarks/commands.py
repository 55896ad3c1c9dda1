"""Each command and report, on a usual corpus and on one ten times its size, beside its floor."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from uuid import uuid4

from .gates import make_project
from .timing import print_table, side_by_side

_SIZES = (100, 1000)
_GATE = "@pytest.mark.red_first('d', candidate='today.txt')\ndef test_it(artifact): check(artifact)"
_REDFIRST, _PYTEST = "-m pytest_redfirst", "-m pytest -q"
_HIDDEN = "../hidden"
_COMMANDS = {
    "Floor: `python -c pass`": "-c pass",
    "`redfirst --help`": f"{_REDFIRST} --help",
    "`reject`, no gates to run": f"{_REDFIRST} reject d {{new}} --deliberate --reason x",
    "`accept`": f"{_REDFIRST} accept other {{new}}",
    "`retire`": f"{_REDFIRST} retire d {{number}}.txt --reason x",
    "`install`": f"{_REDFIRST} install claude",
    "`waive`": f"{_REDFIRST} waive d --reason x",
    "Floor: pytest, gate deselected": f"{_PYTEST} -k nothing",
    "pytest": _PYTEST,
    "with `--redfirst-report --redfirst-strict`": f"{_PYTEST} --redfirst-report --redfirst-strict",
    "with JSON and Markdown": f"{_PYTEST} --redfirst-json=out.json --redfirst-markdown=out.md",
    "with HTML": f"{_PYTEST} --redfirst-html=out.html",
    "with `--redfirst-hidden`": f"{_PYTEST} --redfirst-hidden={_HIDDEN}",
    "with `--redfirst-base`": f"{_PYTEST} --redfirst-base=HEAD",
    "`reject`, with its gate": f"{_REDFIRST} reject d {{new}} --reason x",
    "`pin`": f"{_REDFIRST} pin d --reference today.txt",
    "`validate --hidden`": f"{_REDFIRST} validate d --hidden {_HIDDEN}",
    "`status`": f"{_REDFIRST} status",
    "`diagnose`": f"{_REDFIRST} diagnose d",
}


def _project(folder: Path, size: int) -> Path:
    root = make_project(folder / "project", size, {"gate": _GATE})
    (hidden := root / _HIDDEN / "d/rejected").mkdir(parents=True)
    for number in range(size):
        (hidden / f"{number}.txt").write_text(f"hidden defect {number}", encoding="utf-8")
    commit_all(root)
    return root


def commit_all(root: Path) -> None:
    identity = "-c user.name=benchmark -c user.email=benchmark@example.invalid"
    for arguments in ("init", "add .", f"{identity} commit -m base"):
        subprocess.run(["git", *arguments.split()], cwd=root, check=True, capture_output=True)


def _run(root: Path, arguments: str, numbers: Iterator[int]) -> None:
    number = next(numbers)
    new = root / f"new{uuid4().hex}.txt"
    new.write_text(f"defect {new.name}", encoding="utf-8")
    words = arguments.format(new=new.name, number=number).split()
    done = subprocess.run([sys.executable, *words], cwd=root, capture_output=True, text=True)
    if done.stderr:
        raise RuntimeError(done.stderr)


def main(data: Path | None) -> None:
    seconds = []
    for size in _SIZES:
        with tempfile.TemporaryDirectory() as folder:
            root = _project(Path(folder), size)
            seconds.append(
                side_by_side({name: partial(_run, root, each, count()) for name, each in _COMMANDS.items()})
            )
    rows = [(name, *(f"{each[name] * 1000:.0f}" for each in seconds)) for name in _COMMANDS]
    print_table("Whole commands, ms", ("Command", *(f"{size:,} artifacts" for size in _SIZES)), rows)


if __name__ == "__main__":
    main(None)
