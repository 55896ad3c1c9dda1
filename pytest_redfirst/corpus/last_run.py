"""The note of the last run: where each defect stood, and what its gates judged.

A candidate in the project is remembered by its path and hash. One that lived in memory or in a temporary
folder is kept as a file, until a later run no longer names it. So `reject` and `accept` need no path.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NotRequired, TypedDict, cast

from ..disk import is_link
from ..errors import CorpusError
from . import state, storage
from .names import did_you_mean, folded
from .reading import Corpus

KEPT = f"{state.FOLDER}/candidates"


class JudgedFile(TypedDict):
    """A candidate of the last run."""

    test: str
    path: str
    sha256: str
    references: NotRequired[list[str]]
    """What its gate compares with."""


class DefectNote(TypedDict):
    """One defect in the last run. It has only `candidates` unless the run finished."""

    candidates: list[JudgedFile]
    rejections: NotRequired[list[str]]
    live: NotRequired[list[str]]
    validated: NotRequired[bool]
    stage: NotRequired[str]
    recommendation: NotRequired[str]


def load(root: Path) -> dict[str, DefectNote]:
    """The entries that have the right shape. Any other is forgotten, since the next run makes it again."""

    def is_judged_file(value: object) -> bool:
        if not (isinstance(value, dict) and isinstance(value.get("references", []), list)):
            return False
        texts = [*map(value.get, ("test", "path", "sha256")), *value.get("references", ())]
        return all(isinstance(each, str) for each in texts)

    return {
        name: cast("DefectNote", note)
        for name, note in state.load(root, state.LAST_RUN).items()
        if isinstance(note, dict)
        and isinstance(note.get("candidates"), list)
        and all(map(is_judged_file, note["candidates"]))
    }


def remember(root: Path, defects: Mapping[str, DefectNote]) -> None:
    notes = load(root) | dict(defects)
    state.save(root, state.LAST_RUN, notes)
    named = {root / each["path"] for note in notes.values() for each in note["candidates"]}
    if is_link(root / KEPT):
        return
    for file in set((root / KEPT).glob("*")) - named:
        file.unlink()


def judged_files(corpus: Corpus, defect: str | None) -> list[JudgedFile]:
    """The distinct candidates of a defect's gates, or of all gates."""
    notes = [
        note for name, note in load(corpus.root).items() if defect is None or folded(name) == folded(defect)
    ]
    return list({each["sha256"]: each for note in notes for each in note["candidates"]}.values())


def last_candidate(corpus: Corpus, defect: str) -> tuple[Path, str]:
    """The file to record, and the name to record it under if that is not its own."""
    known = set(load(corpus.root))
    # A new complaint is usually about what the other defects' gates have just judged.
    candidates = judged_files(corpus, defect if folded(defect) in map(folded, known) else None)
    if not candidates:
        raise CorpusError(
            f"The last run had no candidate file for {defect}.{did_you_mean(defect, known - {defect})} "
            "Give the PATH to record, or run its gate first."
        )
    if len(candidates) > 1:
        listing = "".join(f"\n  {each['path']}  ({each['test']})" for each in candidates)
        raise CorpusError(
            f"The last run had {len(candidates)} candidates. Give one of them as PATH:{listing}"
        )
    path = unchanged(corpus, candidates[0])
    return path, path.name if candidates[0]["path"].startswith(KEPT) else ""


def unchanged(corpus: Corpus, candidate: JudgedFile) -> Path:
    path = corpus.root / candidate["path"]
    if not path.exists() or storage.digest(path) != candidate["sha256"]:
        raise CorpusError(
            f"{path} has changed or gone since the last run, so it is not what was judged. Run the gate "
            "again."
        )
    return path
