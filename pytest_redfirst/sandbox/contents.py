"""What a copy of the project consists of. It is worked out once, however many copies are made.

Files are copied, so that old code can write where it likes. What is large and holds no source is linked:
environments, the corpus, bulk data. If the project is a subfolder of a repository, the copy lies as deep in a
mirror of it, whose other entries are links, and Git finds a repository of its own there.
Where no link may be made, environments and large siblings are left out, and the rest is copied.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple

from .. import git
from ..corpus import sources
from ..disk import is_link

BULK_FILES = 2000
BULK_BYTES = 100 << 20

_GIT_STATE = ("HEAD", "index", "linkedindex.*", "packed-refs", "shallow", "refs", "info")


class CopyItem(NamedTuple):
    """One file, folder or link of a copy."""

    kind: Literal["folder", "file", "link"]
    source: str
    """What is copied, or what the link leads to."""


class _Extent(NamedTuple):
    """How much a file or folder holds, which decides whether it is copied or linked."""

    files: int = 0
    size: int = 0
    has_python: bool = False


class Contents:
    """The list of what to copy and what to link, made by one walk over the project."""

    def __init__(
        self, root: Path, scratch: Path, linked: Collection[Path], left_out: Collection[Path]
    ) -> None:
        self.root = root.resolve()
        self.top = git.top_if_any(self.root) or self.root
        self.scratch = scratch
        self.entries: dict[str, CopyItem] = {}
        """By their paths from the top, each folder before what it holds."""
        self.environments: list[str] = []
        self._pythons = {os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)}
        self._linked = {str(path.resolve()) for path in linked}
        self._left_out = {str(path.resolve()) for path in (scratch, *left_out)}
        self._can_link = _can_link(scratch)
        self._mirror_parents()
        self._add_folder(str(self.root), self._prefix(self.root))
        self._add_repository(scratch)

    def _prefix(self, folder: Path) -> str:
        return "".join(part + os.sep for part in folder.relative_to(self.top).parts)

    def _mirror_parents(self) -> None:
        on_the_way = [
            each for each in (*reversed(self.root.parents), self.root) if each.is_relative_to(self.top)
        ]
        for parent in on_the_way[:-1]:
            for entry in _listing(str(parent)):
                name = self._prefix(parent) + entry.name
                if Path(entry.path) in on_the_way:
                    self.entries[name] = CopyItem("folder", entry.path)
                elif not self._can_link:
                    if not _is_bulk(entry):
                        self._add(entry, name)
                elif entry.name != ".git" and entry.path not in self._left_out:
                    self.entries[name] = CopyItem("link", entry.path)

    def _add_folder(self, folder: str, prefix: str) -> _Extent:
        files, size, has_python = 0, 0, False
        for entry in _listing(folder):
            extent = self._add(entry, prefix + entry.name)
            files, size, has_python = (
                files + extent.files,
                size + extent.size,
                has_python or extent.has_python,
            )
        return _Extent(files, size, has_python)

    def _add(self, entry: os.DirEntry[str], name: str) -> _Extent:
        if entry.path in self._left_out or entry.name in sources.BOOKKEEPING:
            return _Extent()
        if is_link(entry):
            if self._can_link:
                self.entries[name] = CopyItem("link", self._target(entry, name))
            # Otherwise what it leads to is copied.
            if self._can_link or _leads_back(Path(entry.path)):
                return _Extent()
        start = len(self.entries)
        if entry.is_dir():
            is_environment = entry.path in self._pythons or sources.is_environment(Path(entry.path))
            self.environments += [entry.path] * is_environment
            if self._can_link and (is_environment or entry.path in self._linked):
                self.entries[name] = CopyItem("link", entry.path)
            if is_environment or name in self.entries:
                return _Extent()
            self.entries[name] = CopyItem("folder", entry.path)
            extent = self._add_folder(entry.path, name + os.sep)
        elif entry.is_file() and not _names_the_project(entry.name):
            self.entries[name] = CopyItem("file", entry.path)
            extent = _Extent(1, _size(entry), entry.name.endswith((".py", ".pyc")))
        else:
            return _Extent()
        if (
            not self._can_link
            or extent.has_python
            or (extent.files <= BULK_FILES and extent.size <= BULK_BYTES)
        ):
            return extent
        while len(self.entries) > start:
            self.entries.popitem()
        self.entries[name] = CopyItem("link", entry.path)
        return _Extent()

    def _target(self, link: os.DirEntry[str], name: str) -> str:
        """A link within the project must stay within the copy."""
        target = os.path.realpath(link.path)
        is_inside = Path(target).is_relative_to(self.root)
        return os.path.relpath(target, (self.top / name).parent) if is_inside else target

    def _add_repository(self, scratch: Path) -> None:
        """Its own index and refs, and the user's objects on loan: Git never writes to those."""
        own = common = self.top / ".git"
        try:
            if own.is_file():
                own = common = self.top / os.fsdecode(own.read_bytes()).removeprefix("gitdir:").strip()
            if (own / "commondir").is_file():
                common = own / os.fsdecode((own / "commondir").read_bytes()).strip()
        except OSError:
            return
        if not (own / "HEAD").is_file():
            return
        alternates = scratch / "alternates"
        alternates.write_bytes(os.fsencode((common / "objects").resolve().as_posix()) + b"\n")
        for folder in (".git", ".git/objects", ".git/objects/info"):
            self.entries[os.path.normpath(folder)] = CopyItem("folder", "")
        self.entries[os.path.normpath(".git/objects/info/alternates")] = CopyItem("file", str(alternates))
        for state in dict.fromkeys((common, own)):
            for entry in _listing(str(state)):
                if any(map(Path(entry.name).match, _GIT_STATE)) and not is_link(entry):
                    self._add(entry, f".git{os.sep}{entry.name}")


def _names_the_project(file: str) -> bool:
    """The bytecode of a module that pytest rewrote names the file that it came from, not the copy.

    pytest 9.2 corrects that as it loads, so its bytecode is copied and spares each child the rewriting.
    """
    tag = re.search(r"-pytest-(\d+)\.(\d+).*\.pyc$", file)
    return tag is not None and (int(tag[1]), int(tag[2])) < (9, 2)


def _is_bulk(entry: os.DirEntry[str]) -> bool:
    """Counted no further than the limits, since what lies beside a project may be of any size."""
    found, size = [entry], 0
    for each in found:
        found += _listing(each.path)
        size += _size(each)
        if len(found) > BULK_FILES or size > BULK_BYTES:
            return True
    return False


def _leads_back(link: Path) -> bool:
    target = os.path.realpath(link)
    return any(folder.resolve().is_relative_to(target) for folder in link.parents)


def _listing(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return list(listing)
    except OSError:
        return []


def _size(file: os.DirEntry[str]) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def _can_link(scratch: Path) -> bool:
    """Windows lets only some users make links."""
    try:
        (scratch / "probe").symlink_to("nothing")
    except OSError:
        return False
    return (scratch / "probe").is_symlink()
