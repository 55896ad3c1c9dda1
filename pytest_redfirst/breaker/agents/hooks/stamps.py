"""Telling from names, sizes and times alone that files have not changed, as Git's index does."""

from __future__ import annotations

import os
import time
from stat import S_ISDIR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_SECOND = 10**9
_CLOCK_TICK = _SECOND // 50


def of_folders(folders: Iterable[str]) -> str:
    """A text that changes when anything directly in one of these folders does."""
    stamps = []
    for folder in folders:
        try:
            for entry in os.scandir(folder):
                stamps.append(entry.name if entry.is_dir() else _stamp(entry.name, entry.stat()))
            stamps.append("")
        except OSError as error:
            stamps.append(str(error.errno))
    return "/".join(stamps)


def of_landmarks(folders: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """For each folder that holds something of these names, a text that changes when that does."""
    return {folder: stamp for folder in folders if (stamp := _of_paths(folder, names))}


def _of_paths(folder: str, names: Sequence[str]) -> str:
    found = ((name, os.stat(path)) for name in names if os.access(path := f"{folder}/{name}", os.F_OK))
    return "/".join(name if S_ISDIR(stat.st_mode) else _stamp(name, stat) for name, stat in found)


def _stamp(name: str, stat: os.stat_result) -> str:
    return f"{name}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def vouching(began: int, folders: Sequence[str], files: Sequence[str] = ()) -> str | None:
    """The folders' stamp, if it can vouch for what was read of them, and of the files, from `began` on."""
    stamp, read = of_folders(folders), [*files, *folders]
    try:
        for folder in filter(os.path.isdir, folders):
            read += (entry.path for entry in os.scandir(folder) if not entry.is_dir())
        return stamp if at_rest_since(began, read) else None
    except OSError:
        return None


def let_the_clock_tick() -> None:
    """Wait until what was written so far is at rest."""
    time.sleep(1.1 * _CLOCK_TICK / _SECOND)


def at_rest_since(began: int, paths: Iterable[str]) -> bool:
    """Whether stamps taken now can vouch for what was read from `began` on.

    They cannot for a file that changed meanwhile, or so shortly before that a second change could have got
    the same time. Some file systems count in whole seconds, or twos of them.
    """
    for stat in map(os.stat, filter(os.path.exists, paths)):
        for moment in (stat.st_mtime_ns, stat.st_ctime_ns):
            tick = _CLOCK_TICK if moment % _SECOND else 2 * _SECOND
            if began - tick <= moment <= time.time_ns() + tick:
                return False
    return True
