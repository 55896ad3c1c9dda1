"""What a comparison needs of the base: its corpus, its configuration and each file that has changed since."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .. import git
from ..corpus import corpus_folder
from ..corpus.location import locate
from ..corpus.reading import Corpus
from ..errors import CorpusError
from ..sandbox import Scratch
from . import lfs, revision

_CONFIGURATION = (".ini", ".toml", ".cfg")
_CORPUS_OPTION = re.compile(r"""redfirst_corpus\s*=\s*["']?([^\s"']+)""")
_PROSE = re.compile(r"(readme|changelog|contributing|licen[cs]e)(\.(md|rst|txt))?", re.IGNORECASE)
_SUBMODULE = "160000"


class Export:
    def __init__(self, today: Corpus, commit: str, temporary: Scratch) -> None:
        self.today, self.commit, self.temporary, self.scratch = today, commit, temporary, temporary.folder
        self.folder = self.scratch / "base"
        self.top = git.top(today.root).resolve()
        self.changes = revision.changes(self.top, commit)
        listing = [each.split("\t", 1) for each in git.names(self.top, "ls-tree", "-r", "-z", commit)]
        self._files = {name for facts, name in listing if not facts.startswith(_SUBMODULE)}
        submodules = (name for facts, name in listing if facts.startswith(_SUBMODULE))
        self.changed_submodules = [name for name in submodules if self.top / name in self.changes]
        self._write(name for name in self._files if name.endswith(_CONFIGURATION))
        self.corpus = self._find_corpus()
        self._write([*self._inside(self.corpus.folder), *self._changed_files()])
        self.pointers = lfs.resolve(self.folder, self.top, self.changes)
        """The Git LFS pointers whose content this clone lacks."""

    def _write(self, names: Iterable[str]) -> None:
        git.export(self.top, self.commit, self.folder, only=dict.fromkeys(names))

    def _inside(self, folder: Path) -> list[str]:
        if not folder.is_relative_to(self.folder):
            return []
        prefix = "".join(f"{part}/" for part in folder.relative_to(self.folder).parts)
        return [name for name in self._files if name.startswith(prefix)]

    def _changed_files(self) -> list[str]:
        return [
            name for path in self.changes if (name := path.relative_to(self.top).as_posix()) in self._files
        ]

    def _find_corpus(self) -> Corpus:
        root = self.folder / self.today.root.resolve().relative_to(self.top)
        found = self._corpus_of(root)
        if (
            not found
            and (former := revision.former_folder(self.top, self.commit, self.today.root.resolve()))
            is not None
        ):
            found = self._corpus_of(self.folder / former)
        return found or Corpus(self.scratch / "none", root)

    def _corpus_of(self, root: Path) -> Corpus | None:
        """Where the base's configuration puts it, or else where an option on some command line does."""
        places = []
        with suppress(CorpusError):
            places.append(locate(root))
        options = []
        # On Windows no relative path leads to another drive, and a corpus there is in no commit.
        with suppress(ValueError):
            options.append(os.path.relpath(self.today.folder, self.today.root))
        for file in sorted(root.glob("*")):
            if file.suffix in _CONFIGURATION and file.is_file():
                options += _CORPUS_OPTION.findall(file.read_text(encoding="utf-8", errors="replace"))
        places += [(root, corpus_folder(root, option)) for option in options]
        return next((Corpus(folder, home) for home, folder in places if self._inside(folder)), None)

    def could_judge_otherwise(self) -> bool:
        """False if the base's gates are sure to be today's: nothing changed but prose, or new evidence."""
        homes, corpus = (self.top, self.today.root.resolve()), self.today.folder.resolve()
        return not all(
            (status != "changed" and path.is_relative_to(corpus))
            or (path.parent in homes and _PROSE.fullmatch(path.name))
            for path, status in self.changes.items()
        )

    def reversal(self) -> dict[Path, Path | None]:
        """What turns today's tree into the base's: for each path its file here, or None if it had none.

        Files that Git ignores stay, since tests need what was built. So may untracked ones.
        """
        old = {self.top / name: self.folder / name for name in self._changed_files()}
        return {
            path: None if old.get(path) in self.pointers else old.get(path)
            for path, status in self.changes.items()
            if status != "untracked"
            or path.suffix in (".py", *_CONFIGURATION)
            or path.is_relative_to(self.today.folder.resolve())
        }
