"""Finding where a recorded source file has gone, so that the message can name its new path."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ..corpus.sources import Changes
from ..corpus.suite import Suite

_ENOUGH = 0.5
"""The share of a file's lines that another must hold to be taken for it."""


def likely_moves(recorded: Changes, root: Path, todays_files: Iterable[str]) -> list[tuple[str, str]]:
    """The old and the new name of each file that is no longer where it was. A new name may be unknown: "".

    A file has also moved if only a stub is left in its place. Files that moved together give their folders.
    """
    suite = Suite(root)
    others = [name for name in todays_files if name not in recorded and not suite.holds(name)]
    moves = []
    for name, data in recorded.items():
        lines, path = _lines(data or b""), PurePosixPath(name)
        if not lines or _share(lines, root / name) >= _ENOUGH:
            continue
        ranked = [
            (_share(lines, root / each), each.endswith(f"/{path.name}"), each)
            for each in others
            if PurePosixPath(each).suffix == path.suffix
        ]
        share, _, best = max(ranked, default=(0, False, ""))
        if share >= _ENOUGH:
            moves.append(_widened(path, PurePosixPath(best), root))
        elif path.suffix == ".py" and not (root / name).exists():
            moves.append((name, ""))
    return list(dict.fromkeys(moves))


def _widened(old: PurePosixPath, new: PurePosixPath, root: Path) -> tuple[str, str]:
    while old.name == new.name and new.parent.name and not (root / old.parent).exists():
        old, new = old.parent, new.parent
    return str(old), str(new)


def _share(lines: set[bytes], file: Path) -> float:
    with suppress(OSError):
        return len(lines & _lines(file.read_bytes())) / len(lines)
    return 0


def _lines(data: bytes) -> set[bytes]:
    return {line.strip() for line in data.splitlines()} - {b""}
