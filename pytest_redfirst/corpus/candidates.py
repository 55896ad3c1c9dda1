"""The candidates of the last run, remembered so that `reject` and `accept` need no path.

A candidate in the project is remembered by its path and hash. One that lived in memory or in a temporary
folder is kept as a file, until a later run no longer names it.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..disk import is_link
from ..errors import CorpusError
from . import state, storage
from .names import did_you_mean, folded
from .reading import Corpus

KEPT = f"{state.FOLDER}/candidates"


def remember(root: Path, defects: Mapping[str, dict[str, Any]]) -> None:
    """Update the note of the last run."""
    note = state.load(root, state.LAST_RUN) | dict(defects)
    state.save(root, state.LAST_RUN, note)
    named = {root / each["path"] for entry in note.values() for each in entry["candidates"]}
    if is_link(root / KEPT):
        return
    for file in set((root / KEPT).glob("*")) - named:
        file.unlink()


def last_candidate(corpus: Corpus, defect: str) -> tuple[Path, str]:
    """The file to record, and the name to record it under if that is not its own."""
    note = state.load(corpus.root, state.LAST_RUN)
    entries = [entry for name, entry in note.items() if folded(name) == folded(defect)]
    # A new complaint is usually about what the other defects' gates have just judged.
    candidates = {each["sha256"]: each for entry in entries or note.values() for each in entry["candidates"]}
    if not candidates:
        raise CorpusError(
            f"The last run had no candidate file for {defect}.{did_you_mean(defect, set(note) - {defect})} "
            "Give the PATH to record, or run its gate first."
        )
    if len(candidates) > 1:
        listing = "".join(f"\n  {each['path']}  ({each['test']})" for each in candidates.values())
        raise CorpusError(
            f"The last run had {len(candidates)} candidates. Give one of them as PATH:{listing}"
        )
    [candidate] = candidates.values()
    path = corpus.root / candidate["path"]
    if not path.exists() or storage.digest(path) != candidate["sha256"]:
        raise CorpusError(
            f"{path} has changed or gone since the last run, so it is not what was judged. "
            "Give the PATH to record, or run the gate again."
        )
    return path, path.name if candidate["path"].startswith(KEPT) else ""
