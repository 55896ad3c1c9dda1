"""The files of one commit, with those of its submodules, written to a folder when they are needed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .. import git

_SUBMODULE = "160000"


class Difference(NamedTuple):
    """A file that the working tree has added, deleted, edited or renamed. Names are from the top."""

    old: str | None
    new: str | None
    is_tracked: bool = True


class Export:
    """Lists the commit's files at once, and writes each into `folder` when it is first asked for."""

    def __init__(self, top: Path, commit: str, folder: Path) -> None:
        self.top, self.commit, self.folder = top, commit, folder
        self.blobs: dict[str, str] = {}
        """The hash of each of its own files."""
        self.submodules: dict[str, Export] = {}
        self.unfetched: dict[str, str] = {}
        """The submodules whose commit this clone lacks, each with that commit."""
        self._written: set[str] = set()
        for row in git.names(top, "ls-tree", "-r", "-z", commit):
            facts, _, name = row.partition("\t")
            mode, _, sha = facts.split()
            if mode != _SUBMODULE:
                self.blobs[name] = sha
                continue
            self.unfetched[name] = sha
            if (top / name / ".git").exists():
                with suppress(git.GitError):
                    self.submodules[name] = Export(top / name, sha, folder / name)
                    del self.unfetched[name]

    def names(self) -> Iterator[str]:
        yield from self.blobs
        for prefix, submodule in self.submodules.items():
            yield from (f"{prefix}/{name}" for name in submodule.names())

    def owner(self, path: Path) -> Export:
        """The export of the repository that holds this path of the folder."""
        inner = (each for each in self.submodules.values() if path.is_relative_to(each.folder))
        return next((each.owner(path) for each in inner), self)

    def write(self, names: Iterable[str]) -> list[Path]:
        """Gives the files that were not there yet."""
        wanted = set(names) - self._written
        self._written |= wanted
        if own := wanted & self.blobs.keys():
            git.export(self.top, self.commit, self.folder, own, keep_pointers=True)
        written = [self.folder / name for name in own]
        for prefix, submodule in self.submodules.items():
            inside = (name[len(prefix) + 1 :] for name in wanted if name.startswith(f"{prefix}/"))
            written += submodule.write(inside)
        return written

    def differences(self) -> Iterator[Difference]:
        """Whether or not they are committed. Files that Git ignores are none."""
        options = ["--name-status", "--find-renames", "--ignore-submodules=none", "-z"]
        words = iter(git.names(self.top, "diff", *options, self.commit, "--"))
        for status in words:
            name = next(words)
            if name in self.submodules:
                for each in self.submodules[name].differences():
                    yield each._replace(
                        old=each.old and f"{name}/{each.old}", new=each.new and f"{name}/{each.new}"
                    )
            elif status[0] in "RC":
                yield Difference(name if status[0] == "R" else None, next(words))
            else:
                yield Difference(None if status == "A" else name, None if status == "D" else name)
        for name in git.names(self.top, "ls-files", "--others", "--exclude-standard", "-z"):
            yield Difference(None, name, is_tracked=False)
