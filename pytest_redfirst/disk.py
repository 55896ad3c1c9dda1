"""Files where the systems differ: junctions, and files that are open or read-only on Windows."""

from __future__ import annotations

import os
import shutil
import stat
import sys
import time
from pathlib import Path

_BUSY_FOR_SECONDS = 2


def is_link(path: Path | os.DirEntry[str]) -> bool:
    """A symbolic link or a junction, which anyone may make on Windows and Python takes for a folder."""
    if path.is_symlink():
        return True
    if sys.platform == "win32" and path.is_dir():
        return os.lstat(path).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def replace(source: Path, target: Path) -> None:
    """Rename over the target. Windows refuses while a reader or a virus scanner has either open."""
    deadline = time.monotonic() + _BUSY_FOR_SECONDS * (sys.platform == "win32")
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)


def write_whole(path: Path, data: bytes) -> None:
    """A reader finds the old content or the new. The file keeps its permissions."""
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        staged.write_bytes(data)
        if path.exists():
            shutil.copymode(path, staged)
        replace(staged, path)
    finally:
        remove(staged)


def remove(path: Path | str) -> None:
    """Remove a file, a link or a folder, read-only parts included. No link is followed."""
    path = Path(path)
    erase = shutil.rmtree if path.is_dir() and not is_link(path) else os.unlink
    try:
        erase(path)
    except FileNotFoundError:
        pass
    except PermissionError:
        _make_writable(path)
        erase(path)


def _make_writable(path: Path) -> None:
    if not is_link(path):
        path.chmod(0o700)
        for each in path.iterdir() if path.is_dir() else ():
            _make_writable(each)
