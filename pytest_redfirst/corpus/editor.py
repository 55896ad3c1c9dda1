"""Writing a corpus's files: under a lock, and so that each appears whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from .. import disk
from ..errors import CorpusError
from . import state, storage, yaml_file
from .names import stored_name
from .reading import RECORD_KEYS, Corpus
from .records import PENDING_SUFFIX, RECORD_SUFFIX, Artifact
from .rewriters import protect

_GIT_FILES = {
    ".gitattributes": (
        "# Recorded bytes must reach every clone unchanged.\n* -text -ident -working-tree-encoding\n"
    ),
    ".gitignore": (
        "# Evidence is committed, whatever the project ignores elsewhere.\n!*\n"
        ".staging-*\n__pycache__/\n.DS_Store\n._*\nThumbs.db\ndesktop.ini\n*~\n.*.swp\n"
    ),
}


class Editor:
    """Writes through a staging folder inside the corpus, from which a rename is atomic."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._staging: Path | None = None

    def _staged(self) -> Path:
        if self._staging is None:
            # Not `mkdtemp`: on Windows, what is made in its folder stays closed to other accounts.
            self._staging = self.corpus.folder / f".staging-{os.urandom(4).hex()}"
            self._staging.mkdir(parents=True)
            for name, text in _GIT_FILES.items():
                if not os.path.lexists(self.corpus.folder / name):
                    self.write(self.corpus.folder / name, text.encode())
        return self._staging / os.urandom(4).hex()

    def write(self, target: Path, data: bytes) -> None:
        staged = self._staged()
        staged.write_bytes(data)
        target.parent.mkdir(parents=True, exist_ok=True)
        disk.replace(staged, target)

    def store(self, source: Path, target: Path, sha256: str, record: Mapping[str, Any] | None = None) -> None:
        staged = self._staged()
        storage.copy(source, staged)
        if storage.digest(staged) != sha256:
            raise CorpusError(
                f"{source} changed while it was being copied. Let the build finish, then try again."
            )
        protect(self.corpus.folder, staged, target)
        pending = target.with_name(target.name + PENDING_SUFFIX)
        if record:
            self.write(pending, yaml_file.dumps(record))
        target.parent.mkdir(parents=True, exist_ok=True)
        disk.replace(staged, target)
        if record:
            disk.replace(pending, target.with_name(target.name + RECORD_SUFFIX))

    def keep(self, source: Path, folder: Path, name: str = "") -> dict[str, str]:
        """Store a file that records refer to, unless it is there. Gives the keys by which they do."""
        sha256 = storage.digest(source)
        target = folder / stored_name(PurePath(name or source.name), sha256, is_folder=source.is_dir())
        if not target.exists():
            self.store(source, target, sha256)
        return {"file": target.name, "sha256": sha256}

    def fields(self, artifact: Artifact) -> dict[str, Any]:
        return yaml_file.read(artifact.record, RECORD_KEYS).values if artifact.record else {}

    def amend(self, artifact: Artifact, changes: Mapping[str, Any]) -> Path:
        """Returns the record, which may be new."""
        fields = self.fields(artifact)
        if not artifact.recorded_sha256:
            # What cannot be read must still be possible to retire.
            with suppress(CorpusError):
                fields["sha256"] = storage.digest(artifact.path)
        target = artifact.record or artifact.path.with_name(artifact.name + RECORD_SUFFIX)
        self.write(target, yaml_file.dumps({**fields, **changes}))
        return target


@contextmanager
def editing(corpus: Corpus) -> Iterator[Editor]:
    from filelock import FileLock

    try:
        with FileLock(state.folder(corpus.root) / "corpus.lock"):
            try:
                yield Editor(corpus.reopened())
            finally:
                # Also what a command that was killed left behind.
                for staging in corpus.folder.glob(".staging-*"):
                    shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise CorpusError(f"{error.filename or corpus.folder} cannot be written: {error.strerror}.") from None
