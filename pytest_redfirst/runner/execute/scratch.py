"""Copies under one neutral name, so that a gate can tell artifacts apart by their content alone."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path

from ...corpus import storage
from ...corpus.names import suffix_of
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import GateError

NEUTRAL_NAME = "artifact"


def without_folders(message: str) -> str:
    """A message without the folders of neutral copies, which differ in every run and are gone after it."""
    return _folder_pattern().sub("", message) if "redfirst-" in message else message


@cache
def _folder_pattern() -> re.Pattern[str]:
    return re.compile(re.escape(tempfile.gettempdir()) + r"[/\\]redfirst-\w+[/\\][0-9a-f]{12}[/\\]")


def _unwritable(error: OSError) -> GateError:
    return GateError(
        f"No copy can be made in {tempfile.tempdir or 'a temporary folder'}: {error.strerror or error}."
    )


class Scratch:
    """A temporary folder for the run, in which each copy has a folder of its own."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._emptied: list[str] = []
        self._references: dict[Path, Path] = {}

    @cached_property
    def _temporary(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="redfirst-", ignore_cleanup_errors=True)

    def close(self) -> None:
        if "_temporary" in self.__dict__:
            self._temporary.cleanup()

    def folder(self) -> Path:
        return Path(self._new_folder())

    def _new_folder(self) -> str:
        """A new name each time, or a cache keyed on the path would answer for the artifact before."""
        try:
            folder = f"{self._temporary.name}{os.sep}{os.urandom(6).hex()}"
            try:
                # Removing a folder costs some file systems a hundred times as much as renaming it.
                os.rename(self._emptied.pop(), folder)  # noqa: PTH104
            except (IndexError, OSError):
                os.mkdir(folder)  # noqa: PTH102
        except OSError as error:
            raise _unwritable(error) from None
        return folder

    def copy(self, source: Path | bytes, suffix: str = "", stem: str = NEUTRAL_NAME) -> Path:
        """A neutral copy that lasts until the run ends, or until `discard`."""
        suffix = suffix if isinstance(source, bytes) else suffix_of(source.name).lower()
        target = Path(f"{self._new_folder()}{os.sep}{stem}{suffix}")
        try:
            if isinstance(source, bytes):
                target.write_bytes(source)
            else:
                storage.copy(source, target)
        except OSError as error:
            raise _unwritable(error) from None
        return target

    def discard(self, copy: Path) -> None:
        folder = str(copy).rpartition(os.sep)[0]
        with suppress(OSError):
            copy.unlink()
            if not os.listdir(folder):  # noqa: PTH208
                return self._emptied.append(folder)
        return shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def lent(self, source: Path) -> Iterator[Path]:
        copy = self.copy(source)
        try:
            yield copy
        finally:
            self.discard(copy)

    def own_references(self, artifact: Artifact | None) -> Callable[[Path | None], Path | None] | None:
        """Gives copies of an artifact's pinned references: a test run never writes to the corpus."""
        if not (artifact and artifact.pins):
            return None

        def own_reference(today: Path | None) -> Path | None:
            pin = artifact.pin_for(self._corpus.relative(today) if today else "", self._corpus.root)
            if pin and pin.path not in self._references:
                self._references[pin.path] = self.copy(pin.path, stem="reference")
            return self._references[pin.path] if pin else None

        return own_reference
