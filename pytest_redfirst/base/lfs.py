"""Git LFS pointers in an export. A gate that compared with a pointer would be red for no reason."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from .. import git
from ..corpus import storage
from ..errors import CorpusError
from ..signatures import LFS_POINTER, LONGEST_LFS_POINTER

_POINTER = re.compile(re.escape(LFS_POINTER) + rb".*?\noid sha256:([0-9a-f]{64})", re.DOTALL)


def resolve(files: Iterable[Path], export: Path, top: Path, changed: Iterable[Path]) -> list[Path]:
    """Put its content in each pointer's place, if this clone has it anywhere. Return the others."""
    pointers = {path: oid for path in files if (oid := _oid(path))}
    if not pointers:
        return []
    store = top / git.line(top, "rev-parse", "--git-common-dir") / "lfs" / "objects"
    moved = {sha256_if_readable(path): path for path in changed if path.is_file()}
    missing = []
    for path, oid in pointers.items():
        places = [top / path.relative_to(export), store / oid[:2] / oid[2:4] / oid, moved.get(oid)]
        if source := next((each for each in places if each and sha256_if_readable(each) == oid), None):
            shutil.copyfile(source, path)
        else:
            missing.append(path)
    return missing


def sha256_if_readable(path: Path) -> str:
    try:
        return storage.digest(path)
    except CorpusError:
        return ""


def _oid(path: Path) -> str:
    if path.is_symlink() or not path.is_file() or path.stat().st_size > LONGEST_LFS_POINTER:
        return ""
    found = _POINTER.match(path.read_bytes())
    return found[1].decode() if found else ""
