"""A copy of the project that serves one child after another.

Between two children it is put back as it was made, whatever the first one's tests left behind. Only bytecode
of unchanged modules is kept, which is what makes a child as quick as a plain run.
"""

from __future__ import annotations

import glob
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..corpus.sources import Changes
from ..disk import is_link, remove
from .contents import Contents, CopyItem

_Stamp = tuple[object, ...]


class Workspace:
    """One copy on disk. It remembers each file's size and times, to see which of them a child changed."""

    def __init__(self, contents: Contents, folder: Path) -> None:
        self.contents = contents
        self.private = folder / "run"
        """For the files of one child that are no part of the project."""
        self.top = folder / "copy" / (contents.top.name or "project")
        self.root = self.top / contents.root.relative_to(contents.top)
        self._stamps: dict[str, _Stamp] = {}
        self._clock = 0

    def reset(self) -> None:
        remove(self.private)
        self.private.mkdir(parents=True)
        self.top.mkdir(parents=True, exist_ok=True)
        intact: set[str] = set()
        self._sweep(str(self.top), "", intact)
        is_new = not self._stamps
        for name, entry in self.contents.entries.items():
            if name not in intact and (is_new or "__pycache__" not in name):
                path = f"{self.top}{os.sep}{name}"
                # Like the tests themselves, the copy does without a file that is unreadable or has just gone.
                with suppress(FileNotFoundError, PermissionError):
                    _make(entry, path)
                    self._stamps[name] = _stamp(os.lstat(path), entry.kind == "folder")
                if not is_new:
                    _forget_bytecode(path)

    def supplement(self, files: Mapping[str, Path]) -> None:
        """Add files that only the installed package has."""
        for name, source in files.items():
            shutil.copy2(source, self._cleared(name))

    def lay(self, changes: Changes, links: Mapping[str, Path] | None = None) -> None:
        # Bytecode and build tools trust a time in whole seconds, so no two versions may share one.
        self._clock = max(self._clock, int(time.time())) + 1
        for name, data in sorted(changes.items(), key=lambda change: change[1] is not None):
            today = self.contents.root / name
            if data is None and today.is_dir():
                continue
            path = self._cleared(name)
            if data is None:
                self._prune(path.parent)
                continue
            if links and name in links:
                path.symlink_to(links[name])
                continue
            path.write_bytes(data)
            is_script = today.stat().st_mode & 0o100 if today.is_file() else data.startswith(b"#!")
            path.chmod(0o755 if is_script else 0o644)
            os.utime(path, (self._clock, self._clock))

    def _cleared(self, name: str) -> Path:
        """A free place for a file, with no link on the way to it: what is written there stays in the copy."""
        path = self.root
        for part in name.split("/"):
            if path.is_symlink():
                target = path.resolve()
                path.unlink()
                path.mkdir()
                for each in target.iterdir():
                    _make(CopyItem("link", str(each)), str(path / each.name))
            path.mkdir(exist_ok=True)
            path /= part
        remove(path)
        _forget_bytecode(str(path))
        return path

    def _prune(self, folder: Path) -> None:
        """An empty folder could still be imported, as a namespace package."""
        while folder != self.root and all(each.name == "__pycache__" for each in folder.iterdir()):
            remove(folder)
            folder = folder.parent

    def _sweep(self, folder: str, prefix: str, intact: set[str]) -> None:
        """Remove all that is not as it was made, and note the rest."""
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            name, is_folder = prefix + entry.name, entry.is_dir() and not is_link(entry)
            if is_folder and entry.name == "__pycache__":
                continue
            if self._stamps.get(name) != _stamp(entry.stat(follow_symlinks=False), is_folder):
                remove(entry.path)
                _forget_bytecode(entry.path)
            else:
                intact.add(name)
                if is_folder:
                    self._sweep(entry.path, name + os.sep, intact)


def _stamp(status: os.stat_result, is_folder: bool) -> _Stamp:
    if is_folder:
        return (status.st_mode,)
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _make(entry: CopyItem, path: str) -> None:
    if entry.kind == "file":
        shutil.copy2(entry.source, path)
    elif entry.kind == "folder":
        Path(path).mkdir()
    else:
        Path(path).symlink_to(
            entry.source, target_is_directory=Path(path).parent.joinpath(entry.source).is_dir()
        )


def _forget_bytecode(path: str) -> None:
    if path.endswith(".py") and not is_link(cache := Path(path).with_name("__pycache__")):
        for file in cache.glob(f"{glob.escape(Path(path).stem)}.*.pyc"):
            remove(file)
