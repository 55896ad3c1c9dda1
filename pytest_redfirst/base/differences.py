"""The base as it differs from the working tree: its corpus, and each file that has changed since."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .. import git
from ..corpus import corpus_folder
from ..corpus.location import locate
from ..corpus.reading import Corpus
from ..errors import CorpusError, RedfirstError
from ..fingerprint import reader
from ..shell import command
from . import lfs
from .export import Difference, Export

CONFIGURATION = (".ini", ".toml", ".cfg")
_CORPUS_OPTION = re.compile(r"""redfirst_corpus\s*=\s*["']?([^\s"']+)""")


class Differences:
    """Knows the base's version of every file, by its name from today's rootdir.

    A name starts with `../` if the file lies outside the project. If the change moved the project whole, the
    base's files are named as if they had been moved too.
    """

    def __init__(self, today: Corpus, commit: str, scratch: Path) -> None:
        self.today, self.root, self.scratch = today, today.root.resolve(), scratch
        self._corpus_folder = today.folder.resolve()
        self.top = git.top(today.root).resolve()
        self.export = Export(self.top, commit, scratch / "base")
        self.exports = [self.export]
        """This one, and those of the branch's commits."""
        self.pointers: set[Path] = set()
        """The exported Git LFS pointers whose content cannot be had."""
        self.read_today = reader(self.root)
        self._names = list(self.export.names())
        self._prefix = self.root.relative_to(self.top).as_posix()
        self._differences = [each for each in self.export.differences() if self._counts(each)]
        modules = [old for old, _, _ in self._differences if old and old.endswith(".py")]
        self.write(self.export, [*modules, *(name for name in self._names if name.endswith(CONFIGURATION))])
        self.corpus = self._find_corpus()
        former = self.corpus.root.relative_to(self.export.folder).as_posix()

        self.changed: dict[str, str | None] = {}
        """For each file that differs, its name in the export, or None if the base lacks it."""
        self.renamed: dict[str, str] = {}
        self.unfetched = {self._name(name, self._prefix) for name in self.export.unfetched}
        """The submodules whose commit of the base this clone lacks."""
        for old, new, _ in self._differences:
            name = new and self._name(new, self._prefix)
            if name:
                self.changed.setdefault(name, None)
            if old and old not in self.export.unfetched:
                self.changed[old_name := self._name(old, self._prefix if old == new else former)] = old
                if name and name != old_name:
                    self.renamed[old_name] = name

        in_corpus = self.inside(self.corpus.folder)
        is_same_place = self.corpus.folder == self.exported(today.folder)
        if in_corpus and is_same_place and not any(map(self.is_in_corpus, self.changed)):
            self.corpus = Corpus(today.folder, self.corpus.root)
        else:
            self.write(self.export, in_corpus)

    def file(self, name: str) -> Path | None:
        """The base's version of a changed file."""
        self.fetch([name])
        return self.export.folder / old if (old := self.changed[name]) else None

    def fetch(self, names: Iterable[str]) -> None:
        """Export these changed files together, which is quicker than one by one."""
        self.write(self.export, filter(None, map(self.changed.get, names)))

    def read(self, name: str) -> bytes | None:
        """Any file as the base had it."""
        if name not in self.changed:
            return self.read_today(name)
        return file.read_bytes() if (file := self.file(name)) and file.is_file() else None

    def modules(self) -> set[str]:
        """The Python files of the base and of today."""
        names = {self._name(name, self._prefix) for name in self._names if name.endswith(".py")}
        return names | {name for name in self.changed if name.endswith(".py")}

    def is_in_corpus(self, name: str) -> bool:
        return Path(os.path.normpath(self.root / name)).is_relative_to(self._corpus_folder)

    def exported(self, path: Path) -> Path:
        """Where a path of the working tree would be in the export."""
        real = path.resolve()
        return self.export.folder / real.relative_to(self.top) if real.is_relative_to(self.top) else real

    def inside(self, folder: Path) -> list[str]:
        """The base's files in this folder of the export."""
        if not folder.is_relative_to(self.export.folder):
            return []
        prefix = "".join(f"{part}/" for part in folder.relative_to(self.export.folder).parts)
        for name, commit in self.export.unfetched.items():
            if prefix.startswith(f"{name}/") and any(each.old == name for each in self._differences):
                fetch = command("git", "-C", name, "fetch", "origin", commit)
                raise RedfirstError(
                    f"This clone lacks the base's commit of the submodule {name}. Run: {fetch}"
                )
        return [name for name in self._names if name.startswith(prefix)]

    def write(self, export: Export, names: Iterable[str]) -> None:
        changed = (self.top / each.new for each in self._differences if each.new)
        self.pointers.update(lfs.resolve(export.write(names), export.folder, export.top, changed))

    def restore_commands(self, paths: Iterable[Path]) -> list[str]:
        """The commands that put these files of the exports back into the working tree."""
        grouped: dict[Export, dict[str, None]] = {}
        for path in paths:
            export = next(each for each in self.exports if path.is_relative_to(each.folder)).owner(path)
            today = export.top / path.relative_to(export.folder)
            start = Path.cwd().resolve() if export.top == self.top else export.top
            grouped.setdefault(export, {})[_shortened(today, start)] = None
        commands = []
        for export, names in grouped.items():
            place = [] if export.top == self.top else ["-C", _shortened(export.top, Path.cwd().resolve())]
            source = f"--source={export.commit[:12]}"
            commands.append(command("git", *place, "restore", source, "--overlay", "--", *names))
        return commands

    def without_exports(self, text: str) -> str:
        """The text with commits in place of their folders, which are gone by the time it is read."""
        for export in self.exports:
            text = text.replace(f"{export.folder}{os.sep}", f"{export.commit[:7]}:")
        return text

    def _name(self, name: str, root: str) -> str:
        return posixpath.relpath(f"/{name}", f"/{root}")

    def _counts(self, difference: Difference) -> bool:
        """Most untracked files are something that was built, which the base's tests need too."""
        name = str(difference.new)
        return (
            difference.is_tracked
            or name.endswith((".py", *CONFIGURATION))
            or self.is_in_corpus(self._name(name, self._prefix))
        )

    def _find_corpus(self) -> Corpus:
        root = self.exported(self.root)
        found = self._corpus_of(root)
        if not found and (former := self._former_folder()) is not None:
            found = self._corpus_of(self.export.folder / former)
        return found or Corpus(self.scratch / "none", root)

    def _corpus_of(self, root: Path) -> Corpus | None:
        """Where the base's configuration puts it, or else where an option on some command line does."""
        places = []
        with suppress(CorpusError):
            places.append(locate(root)[1])
        options = []
        # On Windows no relative path leads to another drive, and a corpus there is in no commit.
        with suppress(ValueError):
            options.append(os.path.relpath(self.today.folder, self.today.root))
        for file in sorted(root.glob("*")):
            if file.suffix in CONFIGURATION and file.is_file():
                options += _CORPUS_OPTION.findall(file.read_text(encoding="utf-8", errors="replace"))
        places += [corpus_folder(root, option) for option in options]
        return next((Corpus(folder, root) for folder in places if self.inside(folder)), None)

    def _former_folder(self) -> str | None:
        """Where the project's folder was at the base, if Git sees that its files were moved."""
        votes: Counter[str] = Counter()
        for old, new, _ in self._differences:
            if (
                old
                and new
                and old != new
                and f"/{old}".endswith("/" + (end := self._name(new, self._prefix)))
            ):
                votes[old.removesuffix(end)] += 1
        return votes.most_common(1)[0][0] if votes else None


def _shortened(path: Path, start: Path) -> str:
    """On Windows no relative path leads to another drive."""
    return Path(os.path.relpath(path, start) if path.drive == start.drive else path).as_posix()
