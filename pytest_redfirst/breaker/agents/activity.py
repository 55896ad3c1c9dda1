"""Whether the hooks run. An agent skips an untrusted hook, or one outside its folder, without a word."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from ...corpus import state
from . import AGENTS

_FOLDER = "hooks-ran"


def note_call(root: Path, agent: str) -> None:
    with suppress(OSError):
        (state.folder(root) / _FOLDER).mkdir(exist_ok=True)
        (root / state.FOLDER / _FOLDER / agent).touch()


def status_lines(root: Path) -> list[str]:
    """A line for each agent that has our hooks in this project: when they last ran here, or what to do."""
    # The hooks themselves load this module, and have no use for the installer.
    from .installing import is_installed

    lines = []
    for agent in AGENTS.values():
        if not is_installed(agent, root):
            continue
        note = root / state.FOLDER / _FOLDER / agent.name
        if note.exists():
            moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(note.stat().st_mtime))
            lines.append(f"{agent.title}'s hooks last ran here on {moment}.")
        else:
            lines.append(f"{agent.title}'s hooks have never run here. {agent.left_to_do}")
    return lines
