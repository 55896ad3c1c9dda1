"""The git-ignored folder in the project's root that holds what one machine remembers between runs."""

from __future__ import annotations

import json
import os

# The agents' edit hook loads this module, and has no time for pathlib or typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

FOLDER = ".redfirst"
LAST_RUN = "last-run.json"
"""For each defect: `rejections` (their keys), `stage`, `recommendation` and `candidates`."""
HOOKS_SURVEY = "hooks-survey.json"


def folder(root: Path) -> Path:
    path = root / FOLDER
    path.mkdir(exist_ok=True)
    if not (path / ".gitignore").exists():
        (path / ".gitignore").write_bytes(b"*\n")
    return path


def load(root: Path | str, name: str) -> dict[str, Any]:
    """A note, or nothing if there is none that can be read: every note can be made again."""
    try:
        with open(os.path.join(root, FOLDER, name), "rb") as file:  # noqa: PTH118, PTH123
            note = json.load(file)
    except (OSError, ValueError):
        return {}
    return note if isinstance(note, dict) else {}


def save(root: Path, name: str, note: dict[str, Any]) -> None:
    from ..disk import write_whole

    write_whole(folder(root) / name, json.dumps(note).encode())
