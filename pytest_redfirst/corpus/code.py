"""The stored form of code: old source files, or a patch. Either means a set of *changes* to today's files.

Old files are a folder that mirrors the project. `src/rule.py.was` holds what `src/rule.py` was, and an empty
`src/probe.py.absent` says that there was no such file. The suffixes keep formatters, linters and pytest away,
and the folder's hash covers all that the artifact means.
"""

from __future__ import annotations

import difflib
import io
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import CorpusError
from . import patches, storage
from .records import Artifact
from .sources import Changes, checked_name, today

_WAS, _ABSENT = ".was", ".absent"


def changes(artifact: Artifact, root: Path) -> Changes:
    """What the artifact lays over the project. Raises `patches.DoesNotApply` for a patch gone stale."""
    if artifact.path.is_dir() != (artifact.code == "files"):
        raise CorpusError(f"{artifact.record} must say `code: files` of a folder, `code: patch` of a file.")
    if artifact.code == "patch":
        return patches.applied(artifact.path.read_bytes(), root)
    found: dict[str, bytes | None] = {}
    for stored, file in storage.files_in(artifact.path):
        name, dot, ending = stored.rpartition(".")
        if dot + ending not in (_WAS, _ABSENT) or name in found:
            raise CorpusError(f"{file} must be the only file for its path, and end in {_WAS} or {_ABSENT}.")
        found[checked_name(name)] = file.read_bytes() if dot + ending == _WAS else None
    return {_in_todays_form(name, root): data for name, data in found.items()}


def _in_todays_form(name: str, root: Path) -> str:
    """Stored names have their accents composed. Linux would take the other form for another file."""
    apart = unicodedata.normalize("NFD", name)
    return apart if not (root / name).exists() and (root / apart).exists() else name


def write_files(old: Changes, folder: Path) -> None:
    for name, data in old.items():
        path = folder / (checked_name(name) + (_ABSENT if data is None else _WAS))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data or b"")


def as_diff(artifact: Artifact, root: Path) -> str:
    """A unified diff from today's code to the artifact; empty if they are the same."""
    if artifact.code == "patch":
        return artifact.path.read_bytes().decode(errors="replace")
    return diff(changes(artifact, root), root).decode(errors="replace")


def diff(old: Mapping[str, bytes | None], root: Path) -> bytes:
    """The patch that makes these changes, with Unix line endings on every system."""
    return b"".join(line for name in sorted(old) for line in _file_diff(name, today(root, name), old[name]))


def _file_diff(name: str, before: bytes | None, after: bytes | None) -> Iterator[bytes]:
    if before == after:
        return
    a, b = b"a/" + name.encode(), b"b/" + name.encode()
    if b"\0" in (before or b"") + (after or b""):
        yield b"Binary files %s and %s differ\n" % (a, b)
        return
    sides = [io.BytesIO(patches.unix(data or b"")).readlines() for data in (before, after)]
    hunks = list(difflib.diff_bytes(difflib.unified_diff, sides[0], sides[1]))[2:]
    if hunks or None in (before, after):
        yield b"diff --git %s %s\n" % (a, b)
    if None in (before, after):
        yield b"new file mode 100644\n" if before is None else b"deleted file mode 100644\n"
    if hunks:
        yield b"--- %s\n+++ %s\n" % (
            b"/dev/null" if before is None else a,
            b"/dev/null" if after is None else b,
        )
    for line in hunks:
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
