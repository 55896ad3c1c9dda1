"""Paths as agents spell them, and the globs of `sources`.

Inside the hooks a path starts from the project's root and has forward slashes. Case never matters, so that a
project behaves alike on every system.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize


def absolute(name: str, folder: Path | str = ".") -> Path:
    name = name.replace("\\", "/")
    # Cursor on Windows writes /c:/project.
    if name[:1] == "/" and name[2:4] == ":/":
        name = name[1:]
    return Path(os.path.normpath(Path(folder, name).absolute()))


def spellings(name: str, folder: str) -> list[Path]:
    """The file as the agent named it, and where that leads if it goes through a link."""
    start = absolute(folder)
    file = absolute(name, start)
    if not start.is_dir() and (below := inside(absolute(name).as_posix(), start.as_posix())):
        # The agent sees another file system than its hooks do, as from Windows into a container.
        file = Path.cwd().joinpath(*absolute(name).parts[-len(below) :])
    return list(dict.fromkeys([file, Path(os.path.realpath(file))]))


def relative(file: Path, root: Path) -> str:
    try:
        return Path(os.path.relpath(file, root)).as_posix()
    except ValueError:  # The file is on another drive.
        return f"../{file.as_posix()}"


def parts(path: str) -> list[str]:
    return [part for part in normalize("NFC", path).casefold().split("/") if part not in ("", ".")]


def inside(path: str, folder: str) -> list[str] | None:
    """The names that lead from the folder down to the path, if it is in there."""
    names, start = parts(path), parts(folder)
    return names[len(start) :] if names[: len(start)] == start and ".." not in names[len(start) :] else None


def matches(names: list[str], globs: Sequence[str]) -> bool:
    """Whether some glob names the file with these `parts`, or a folder that holds it."""
    return any(_fits(names, _pattern(glob)) for glob in globs)


def _pattern(glob: str) -> list[str]:
    # As in .gitignore, `*.css` means in any folder.
    return parts(f"**/{glob}" if "/" not in glob and set(glob) & set("*?[") else glob)


def _fits(names: list[str], pattern: list[str], *, or_leads_there: bool = False) -> bool:
    if not (names and pattern):
        return not pattern or or_leads_there
    if names[0] == ".." != pattern[0]:
        return False
    if pattern[0] == "**":
        return or_leads_there or any(_fits(names[skip:], pattern[1:]) for skip in range(len(names) + 1))
    # A name may hold brackets of its own, as pages/[id].tsx does.
    is_named = names[0] == pattern[0] or fnmatchcase(names[0], pattern[0])
    return is_named and _fits(names[1:], pattern[1:], or_leads_there=or_leads_there)


def matching_files(root: Path, globs: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each file in the project that a glob names, with its time of change. Tools' folders are left out."""
    patterns = [_pattern(glob) for glob in globs]
    for folder, folders, files in os.walk(root):
        here = relative(Path(folder), root)
        folders[:] = [
            name
            for name in folders
            if not (name.startswith(".") or name in ("__pycache__", "node_modules") or "pyvenv.cfg" in files)
            and any(_fits(parts(f"{here}/{name}"), each, or_leads_there=True) for each in patterns)
        ]
        for name in files:
            path, file = f"{here}/{name}".removeprefix("./"), Path(folder, name)
            if any(_fits(parts(path), each) for each in patterns) and file.exists():
                yield path, file.stat().st_mtime
