"""What the corpus holds: defects, their artifacts, and the decisions taken about them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ..errors import CorpusError
from . import storage
from .decisions import Decision
from .names import did_you_mean, folded
from .place import Place

Role = Literal["rejected", "accepted"]
ROLES: tuple[Role, ...] = ("rejected", "accepted")
RECORD_SUFFIX = ".record.yaml"
PENDING_SUFFIX = ".record.pending"


class Remark(NamedTuple):
    """Why and when an artifact was retired, or rejected again."""

    reason: str
    date: str = ""
    mistake: bool = False
    approved: bool = False
    """It was retired by `approve`, whose waiver tells a reviewer."""


class Pin(NamedTuple):
    """A stored counterpart: a reference or, for code, a folder with the fixed files."""

    stands_for: str
    """The reference's path from the project's root. Empty for any, and for code."""
    path: Path
    sha256: str
    places: tuple[Place, ...] = ()
    """Where the artifact differed from it, as `test` saw it then."""
    test: str = ""

    def equals(self, file: Path) -> bool:
        return file.is_file() and storage.digest(file) == self.sha256


@dataclass(eq=False)
class Artifact:
    """A recorded file or folder, with what its record says of it."""

    defect: str
    role: Role
    path: Path
    record: Path | None = None
    reason: str = ""
    date: str = ""
    recorded_sha256: str = ""
    source: str = ""
    """Where it came from: a path from the project's root, or a revision."""
    where: str = ""
    code: Literal["", "files", "patch"] = ""
    deliberate: bool = False
    replaces: str = ""
    again: tuple[Remark, ...] = ()
    escape: int = 0
    """If the proven gates passed it: how many rejections the defect had, this one included."""
    retired: Remark | None = None
    pins: tuple[Pin, ...] = ()
    pictures: tuple[Pin, ...] = ()
    """Pictures of the complaint. No gate faces them."""
    moved: tuple[tuple[str, str], ...] = ()
    """For code: each path that it holds and that has moved since, with today's."""

    @cached_property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def is_folder(self) -> bool:
        return self.path.is_dir()

    @property
    def live(self) -> bool:
        return self.retired is None

    @cached_property
    def sha256(self) -> str:
        try:
            return self.recorded_sha256 or self._actual_sha256
        except CorpusError:
            if self.live:
                raise
            return f"retired {self.name}"

    @cached_property
    def _actual_sha256(self) -> str:
        return storage.digest(self.path)

    @property
    def rejections(self) -> list[str]:
        """A key for each complaint that this artifact stands for."""
        if self.role == "accepted" or (self.retired and self.retired.mistake):
            return []
        first = [] if self.deliberate or self.replaces else [self.sha256]
        return first + [f"{self.sha256}+{count}" for count in range(1, len(self.again) + 1)]

    @cached_property
    def fix(self) -> Pin | None:
        """The counterpart of code. Its other pins, if any, are references that its gates compare with."""
        return next(
            (pin for pin in self.pins if self.code and not pin.stands_for and pin.path.is_dir()), None
        )

    def pin_for(self, reference: str, root: Path) -> Pin | None:
        """Its own reference in place of the one at this path. A lone pin follows a file that was renamed."""
        for pin in self.pins:
            if pin.stands_for == reference:
                return pin
        names = [*{pin.stands_for for pin in self.pins}]
        return self.pins[0] if len(names) == 1 and not (names[0] and (root / names[0]).exists()) else None

    def places(self, references: Iterable[str], root: Path, test: str) -> list[Place]:
        """Where a test that compares with these references must find fault, unless `where` says.

        Each test keeps the places that it saw itself. One that is new or renamed gets the longest list.
        """
        places: list[Place] = []
        for pin in filter(None, (self.pin_for(name, root) for name in references if not self.where)):
            alike = [each for each in self.pins if each.stands_for == pin.stands_for]
            own = [each for each in alike if f"{test.partition('[')[0]}::".startswith(f"{each.test}::")]
            places += max(own or alike, key=lambda each: len(each.places)).places
        return places

    def verify(self) -> None:
        """Raise unless the artifact and its references are the ones that were recorded."""
        try:
            if self.sha256 == self._actual_sha256:
                cause = ""
            elif self.sha256 in storage.digests_with_either_line_ending(self.path):
                cause = (
                    "differs from the sha256 in its record: its line endings were converted. "
                    "The corpus needs its .gitattributes with `* -text`"
                )
            else:
                cause = "has changed since it was recorded: it differs from the sha256 in its record"
        except CorpusError:
            if self.path.exists():
                raise
            cause = "is missing, though its record is there"
        if cause:
            from ..shell import command

            retire = command("redfirst", "retire", self.defect, self.name, "--reason", "...")
            raise CorpusError(f"{self.path} {cause}. Restore it from version control, or run: {retire}")


@dataclass(eq=False)
class Defect:
    """One class of fault: a folder of the corpus, with its artifacts and decisions."""

    name: str
    folder: Path
    description: str = ""
    taste: bool = False
    about: Literal["", "bytes"] = ""
    """`bytes` if the fault is in how a file is saved, and not in its content."""
    sources: tuple[str, ...] = ()
    artifacts: list[Artifact] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    """Oldest first."""

    def live(self, role: Role | None = None) -> list[Artifact]:
        return [each for each in self.artifacts if each.live and role in (None, each.role)]

    @cached_property
    def rejections(self) -> list[str]:
        return sorted({key for artifact in self.artifacts for key in artifact.rejections})

    @property
    def outdated(self) -> list[Artifact]:
        """The accepted artifacts that were good once, and have been retired."""
        return [a for a in self.artifacts if a.role == "accepted" and a.retired and not a.retired.mistake]

    @property
    def tripped(self) -> bool:
        return len(self.rejections) >= 2

    def artifact(self, name: str) -> Artifact:
        """The artifact of this name, which may have `rejected/`, `accepted/` or a whole path before it."""
        *parents, last = folded(name).replace("\\", "/").rstrip("/").split("/")
        named = [each for each in self.artifacts if folded(each.name) == last]
        named = [each for each in named if parents[-1:] == [each.role]] or named
        named = [each for each in named if each.live] or named
        if len(named) > 1:
            raise CorpusError(
                f"{self.name} has two artifacts named {last}. Say rejected/{last} or accepted/{last}."
            )
        if not named:
            names = [each.name for each in self.artifacts]
            hint = did_you_mean(name, names) or f" It has: {', '.join(names[:10]) or 'none'}."
            raise CorpusError(f"{self.name} has no artifact named {name}.{hint}")
        return named[0]

    @cached_property
    def damage(self) -> str:
        """What is wrong with the live artifacts' bytes; empty if nothing is."""
        first_with: dict[str, Artifact] = {}
        try:
            for artifact in self.live():
                artifact.verify()
                other = first_with.setdefault(artifact.sha256, artifact)
                if other.role != artifact.role:
                    return (
                        f"{other.path} and {artifact.path} have the same bytes, so one file is both rejected "
                        "and accepted. Retire the wrong one with `redfirst retire`."
                    )
            for pin in {pin for artifact in self.live() for pin in artifact.pins + artifact.pictures}:
                if storage.digest(pin.path) != pin.sha256 and pin.sha256:
                    return f"The stored file {pin.path} has changed. Restore it from version control."
        except CorpusError as error:
            return str(error)
        return ""
