"""The git-ignored folder in the project's root that holds what one machine remembers between runs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..disk import write_whole

FOLDER = ".redfirst"
LAST_RUN = "last-run.json"
"""For each defect: `rejections` (their keys), `stage`, `recommendation` and `candidates`."""


def folder(root: Path) -> Path:
    path = root / FOLDER
    path.mkdir(exist_ok=True)
    if not (path / ".gitignore").exists():
        (path / ".gitignore").write_bytes(b"*\n")
    return path


def load(root: Path, name: str) -> dict[str, Any]:
    """A note, or nothing if there is none that can be read: every note can be made again."""
    try:
        note = json.loads((root / FOLDER / name).read_bytes())
    except (OSError, ValueError):
        return {}
    return note if isinstance(note, dict) else {}


def save(root: Path, name: str, note: dict[str, Any]) -> None:
    write_whole(folder(root) / name, json.dumps(note).encode())
