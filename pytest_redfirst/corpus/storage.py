"""The bytes of an artifact, be it a file or a folder: its hash, and a copy of it."""

from __future__ import annotations

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from functools import partial
from io import BufferedWriter, FileIO
from pathlib import Path

from ..disk import is_link
from ..errors import CorpusError
from ..signatures import LFS_POINTER, LONGEST_LFS_POINTER
from .names import is_litter

_CHUNK = 1 << 16


def files_in(folder: Path) -> list[tuple[str, Path]]:
    """Each file of a folder with its portable relative name, in a fixed order."""

    def walk(parent: Path, prefix: str) -> Iterator[tuple[str, Path]]:
        for path in parent.iterdir():
            if is_litter(path.name):
                continue
            name = prefix + unicodedata.normalize("NFC", path.name)
            if is_link(path) and not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
                raise CorpusError(
                    f"{path} is a link, and not to a file of {folder}. Put a copy in its place."
                )
            if path.is_dir():
                yield from walk(path, name + "/")
            elif path.is_file():
                yield name, path

    return sorted(walk(folder, ""))


def digest(path: Path) -> str:
    """A file's SHA-256. A folder's covers the names and contents of its files."""
    try:
        if not path.is_dir():
            return _file_digest(path)
        listing = "".join(f"{_file_digest(file)} {name}\n" for name, file in files_in(path))
    except OSError as error:
        raise CorpusError(f"{error.filename or path} cannot be read: {error.strerror}.") from None
    return hashlib.sha256(os.fsencode(f"folder\n{listing}")).hexdigest()


def _file_digest(path: Path) -> str:
    with FileIO(path) as file:
        start = file.read(_CHUNK)
        if len(start) <= LONGEST_LFS_POINTER and start.startswith(LFS_POINTER):
            raise CorpusError(
                f"{path} is a Git LFS pointer and not the file itself. Run `git lfs pull` "
                "(in GitHub Actions, check out with `lfs: true`)."
            )
        sha256 = hashlib.sha256(start)
        while chunk := file.read(_CHUNK):
            sha256.update(chunk)
    return sha256.hexdigest()


def copy(source: Path, target: Path) -> None:
    """Copy what `digest` covers. The copy can be run if the source can, and always be written to."""
    if not source.is_dir():
        return _copy_file(source, target)
    target.mkdir()
    for name, file in files_in(source):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        _copy_file(file, target / name)
    return None


def _copy_file(source: Path, target: Path) -> None:
    """`shutil.copyfile` takes three times as long on a small file, and a proof copies thousands."""
    with FileIO(source) as reading:
        create = partial(os.open, mode=0o666 | os.fstat(reading.fileno()).st_mode & 0o111)
        with BufferedWriter(FileIO(target, "x", opener=create)) as writing:
            while chunk := reading.read(_CHUNK):
                writing.write(chunk)


def digests_with_either_line_ending(path: Path) -> set[str]:
    """The hashes that a file has after a checkout that converts to LF, and to CRLF. A folder has none."""
    if not path.is_file():
        return set()
    unix = path.read_bytes().replace(b"\r\n", b"\n")
    return {hashlib.sha256(form).hexdigest() for form in (unix, unix.replace(b"\n", b"\r\n"))}
