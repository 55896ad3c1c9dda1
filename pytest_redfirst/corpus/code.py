"""The stored form of code: old source files, or a patch. Either means a set of *changes* to today's files.

Old files are a folder that mirrors the project. `src/rule.py.was` holds what `src/rule.py` was, and an empty
`src/probe.py.absent` says that there was no such file. The suffixes keep formatters, linters and pytest away,
and the folder's hash covers all that the artifact means. Its counterpart is a folder of the same form.
"""

from __future__ import annotations

import difflib
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial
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
        return patches.applied(artifact.path.read_bytes(), root, place=partial(moved, artifact))
    return _read_files(artifact.path, artifact, root)


def counterpart(artifact: Artifact, root: Path) -> Changes | None:
    """The artifact's files with the fix, if those are stored."""
    return _read_files(artifact.fix.path, artifact, root) if artifact.fix else None


def names(artifact: Artifact, root: Path) -> list[str]:
    """Today's names of the files that the artifact is about, even if it no longer applies."""
    return [*(expected_by_patch(artifact) if artifact.code == "patch" else changes(artifact, root))]


def expected_by_patch(artifact: Artifact) -> Changes:
    """For each file that a patch names, the lines that it expects to find in one of them."""
    patch = artifact.path.read_bytes()
    lines = b"\n".join(re.findall(rb"^(?: |-(?!-- ))(.*)", patch, re.MULTILINE))
    try:
        return {moved(artifact, name): lines for name in patches.names(patch, 1)}
    except CorpusError:
        return {}


def moved(artifact: Artifact, name: str) -> str:
    """Today's name for a file of the artifact, after the moves of files and folders that are on record."""
    for old, new in artifact.moved:
        if f"{name}/".startswith(f"{old}/"):
            name = new + name.removeprefix(old)
    return checked_name(name)


def are_alike(one: Changes, other: Changes) -> bool:
    """Whether they are the same but for line endings, which Git may convert on each checkout."""
    return one.keys() == other.keys() and all(
        data == other[name] or (data and patches.unix(data) == patches.unix(other[name] or b""))
        for name, data in one.items()
    )


def _read_files(folder: Path, artifact: Artifact, root: Path) -> Changes:
    found: Changes = {}
    for stored, file in storage.files_in(folder):
        name, dot, ending = stored.rpartition(".")
        if dot + ending not in (_WAS, _ABSENT) or name in found:
            raise CorpusError(f"{file} must be the only file for its path, and end in {_WAS} or {_ABSENT}.")
        found[checked_name(name)] = file.read_bytes() if dot + ending == _WAS else None
    # Where a file has moved to a path that is recorded as absent, the file wins.
    absent_first = sorted(found, key=lambda name: found[name] is not None)
    return {_in_todays_form(moved(artifact, name), root): found[name] for name in absent_first}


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
    lines = [line for name in sorted(old) for line in _file_diff(name, today(root, name), old[name])]
    # Git reads an empty line as an unchanged one, and tools that trim white space leave it alone. They would
    # take it from the end of a file, so some text that Git ignores must follow it there.
    lines += [b"# end of patch\n"] * (lines[-1:] == [b" \n"])
    return b"".join(b"\n" if line == b" \n" else line for line in lines)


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
