"""The project's source files, by the names that code artifacts give them: from its root, with `/`."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import CorpusError
from .names import is_litter, why_unportable

Changes = dict[str, bytes | None]
"""For each name its content, or None for a file that is not there."""

_ENVIRONMENTS = (".tox", ".nox", ".pixi", "node_modules", "__pypackages__", "site-packages", "dist-packages")

BOOKKEEPING = frozenset(
    (".git", ".hg", ".svn", ".jj", ".redfirst", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis")
)


def why_unstorable(name: str) -> str:
    *folders, last = name.split("/")
    if any(part.lower() in ("", ".", "..", ".git") for part in (*folders, last)):
        return "it is no path inside the project"
    if any(map(is_litter, folders)) or is_litter(last + ".was"):
        return "editors and systems keep that name for their own files"
    return next(filter(None, map(why_unportable, (*folders, last))), "")


def checked_name(name: str) -> str:
    if cause := why_unstorable(name):
        raise CorpusError(f"{name!r} cannot be part of a code artifact: {cause}.")
    return name


def is_behind_link(root: Path, name: str) -> bool:
    return Path(os.path.realpath(root / name)) != Path(os.path.realpath(root), name)


def today(root: Path, name: str) -> bytes | None:
    """The file as it stands. A link is never followed, since it may lead out of the project."""
    path = root / checked_name(name)
    if is_behind_link(root, name):
        raise CorpusError(f"{path} is a link or lies behind one. A code artifact must name the file itself.")
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError as error:
        raise CorpusError(f"{path} cannot be read: {error.strerror}.") from None


def is_tools_own(folder: Path) -> bool:
    return folder.name in BOOKKEEPING or is_environment(folder)


def is_environment(folder: Path) -> bool:
    return (
        folder.name in _ENVIRONMENTS or (folder / "pyvenv.cfg").is_file() or (folder / "conda-meta").is_dir()
    )
