"""Opening a corpus. There is no index: the folders are the truth, and a defect is read when asked for."""

from __future__ import annotations

import os
import re
from functools import cached_property
from pathlib import Path

from ..disk import is_link
from ..errors import CorpusError
from . import yaml_file
from .decisions import read_decision
from .names import as_spelt, did_you_mean, folded, is_litter, why_unportable
from .place import Place, spelt
from .records import RECORD_SUFFIX, ROLES, Artifact, Defect, Pin, Remark, Role

RECORD_KEYS = (
    *("reason", "date", "sha256", "source", "where", "code", "deliberate", "replaces"),
    *("again", "escape", "retired", "revived", "references", "unpinned", "pictures", "moved"),
)
_DEFECT_KEYS = ("description", "taste", "about", "sources")
_DEFECT_FOLDERS = (*ROLES, "decisions", "references", "pictures")
_RECORD = re.compile(r"(.+)\.record\.(yaml|yml|pending)")
_BACKUP = re.compile(r"(.+)\.(bak|orig|tmp)")
_MISNAMED_RECORD = re.compile(r"(.+?)\.(records?(\.ya?ml)?(\.txt)?|ya?ml)")


class Corpus:
    """The folder of recorded artifacts, as it was when each defect was first asked for."""

    def __init__(self, folder: Path, root: Path) -> None:
        self.folder = folder
        self.root = root
        """The project's root, which paths in records start from."""
        self._defects: dict[str, Defect] = {}

    @cached_property
    def _folders(self) -> dict[str, os.DirEntry[str]]:
        entries = _entries(self.folder) if self.folder.exists() else {}
        return {key: entry for key, entry in entries.items() if not entry.is_file() and key[0] != "."}

    def names(self) -> list[str]:
        return [entry.name for entry in self._folders.values()]

    def find(self, name: str) -> Defect | None:
        key = folded(name)
        if key not in self._defects and key in self._folders:
            self._defects[key] = _read_defect(_unlinked(self.folder, self._folders[key]))
        return self._defects.get(key)

    def defect(self, name: str) -> Defect:
        if found := self.find(name):
            return found
        hint = did_you_mean(name, self.names()) or f" It has: {', '.join(self.names()[:10]) or 'none'}."
        raise CorpusError(f"The corpus at {self.folder} has no defect named {name}.{hint}")

    def reopened(self) -> Corpus:
        return Corpus(self.folder, self.root)

    def relative(self, path: Path) -> str:
        """The path as records and reports hold it: from the project's root where it is inside."""
        text = str(path)
        root = next(filter(os.path.normcase(text).startswith, self._root_spellings), "")
        return text[len(root) :].replace(os.sep, "/")

    def name_in_project(self, path: Path) -> str | None:
        """What a record calls a path that a person gave, links followed. None if it leads outside."""
        real, root = Path(os.path.realpath(path)), self.root.resolve()
        for folder in (real, *real.parents):
            if folder == root or (folder.is_dir() and folder.samefile(root)):
                name = real.relative_to(folder).as_posix()
                return as_spelt(root, name) if real.exists() else name
        return None

    @cached_property
    def _root_spellings(self) -> list[str]:
        """A resolved path spells the root otherwise if that lies behind a link or on a mapped drive."""
        return [os.path.normcase(root).rstrip(os.sep) + os.sep for root in (self.root, self.root.resolve())]


def _entries(folder: Path) -> dict[str, os.DirEntry[str]]:
    """A folder's entries under their folded names, in order, without what systems and editors leave."""
    entries: dict[str, os.DirEntry[str]] = {}
    try:
        with os.scandir(folder) as listing:
            for entry in listing:
                if is_litter(entry.name):
                    continue
                if (other := entries.setdefault(folded(entry.name), entry)) is not entry:
                    raise CorpusError(
                        f"{entry.path} and {other.name} are one name on macOS and Windows. Rename one."
                    )
    except OSError as error:
        raise CorpusError(f"{folder} cannot be read as a folder: {error.strerror}.") from None
    return {
        key: entries[key]
        for key in sorted(entries)
        if not ((backup := _BACKUP.fullmatch(key)) and backup[1] in entries)
    }


def _unlinked(folder: Path, entry: os.DirEntry[str]) -> Path:
    if is_link(entry):
        kind = "symbolic link" if entry.is_symlink() else "junction"
        raise CorpusError(f"{entry.path} is a {kind}, so it could change unseen. Put a copy in its place.")
    if not (entry.is_file() or entry.is_dir()):
        raise CorpusError(f"{entry.path} is neither a file nor a folder. Remove it.")
    return folder / entry.name


def _read_defect(folder: Path) -> Defect:
    defect = Defect(folder.name, folder)
    entries = _entries(folder)
    if "defect.yaml" in entries and "defect.yml" in entries:
        raise CorpusError(f"{folder} has both defect.yaml and defect.yml. Keep one.")
    for key, entry in entries.items():
        path = _unlinked(folder, entry)
        if key in ("defect.yaml", "defect.yml"):
            fields = yaml_file.read(path, _DEFECT_KEYS)
            defect.description, defect.taste = fields.text("description"), fields.flag("taste")
            defect.about = "bytes" if fields.choice("about", ("", "bytes", "content")) == "bytes" else ""
            defect.sources = tuple(
                glob.replace("\\", "/")
                for each in fields.texts("sources")
                for glob in re.split(r",\s+|\s*\n\s*", each)
            )
        elif key == "decisions":
            decisions = [read_decision(_unlinked(path, each)) for each in _entries(path).values()]
            defect.decisions = sorted(decisions, key=lambda decision: decision.time)
        elif key not in _DEFECT_FOLDERS and not key.startswith(("readme", "licen", "notes", ".")):
            hint = (
                did_you_mean(key, [*_DEFECT_FOLDERS, "defect.yaml"])
                or " Move it into rejected/ or accepted/."
            )
            raise CorpusError(f"{path} would be ignored where it is.{hint}")
    for role in ROLES:
        if role in entries:
            defect.artifacts += _read_artifacts(defect, role, Path(entries[role].path))
    _retire_the_replaced(defect)
    _void_mistaken_pins(defect)
    return defect


def _read_artifacts(defect: Defect, role: Role, folder: Path) -> list[Artifact]:
    paths: dict[str, Path] = {}
    records: dict[str, Path] = {}
    pending: dict[str, Path] = {}
    for key, entry in _entries(folder).items():
        if not (record := _RECORD.fullmatch(key)):
            paths[key] = _unlinked(folder, entry)
        elif record[2] == "pending":
            pending[record[1]] = _unlinked(folder, entry)
        elif records.setdefault(record[1], path := _unlinked(folder, entry)) is not path:
            raise CorpusError(f"{entry.path} and {records[record[1]].name} describe one artifact. Keep one.")
    for key, path in paths.items():
        if key not in records and (near := _MISNAMED_RECORD.fullmatch(key)):
            owner = paths.get(near[1])
            if owner and owner.is_file() and near[1] not in records:
                raise CorpusError(
                    f"{path} looks like a record, but would count as an artifact. "
                    f"Rename it {owner.name}{RECORD_SUFFIX}, or give it a name unlike {owner.name}."
                )
    # A command that was killed left its record pending. It counts if the artifact arrived.
    records = {key: path for key, path in pending.items() if key in paths} | records
    artifacts = []
    for key in sorted(paths.keys() | records.keys()):
        path = paths.get(key) or folder / records[key].name.rsplit(".", 2)[0]
        artifacts.append(read_artifact(defect, role, path, records.get(key)))
    return artifacts


def read_artifact(defect: Defect, role: Role, path: Path, record: Path | None) -> Artifact:
    artifact = Artifact(defect.name, role, path, record)
    if record:
        _fill(artifact, yaml_file.read(record, RECORD_KEYS), defect.folder)
    return artifact


def _fill(artifact: Artifact, fields: yaml_file.Fields, defect_folder: Path) -> None:
    artifact.reason, artifact.date = fields.text("reason"), fields.text("date")
    artifact.source, artifact.replaces = fields.text("source"), fields.text("replaces")
    artifact.recorded_sha256 = fields.text("sha256").lower()
    if not re.fullmatch("([0-9a-f]{64})?", artifact.recorded_sha256):
        raise fields.error("`sha256` must be 64 hexadecimal digits")
    if fields.values.keys() <= {"format", "reason", "date", "source", "sha256"}:
        return
    artifact.where = spelt(",".join(fields.texts("where")))
    _parsed(fields, artifact.where)
    artifact.code = fields.choice("code", ("", "files", "patch"))
    artifact.deliberate, artifact.escape = fields.flag("deliberate"), fields.number("escape")
    artifact.again = _remarks(fields, "again")
    artifact.retired = next(iter(_remarks(fields, "retired")), None)
    references = fields.parts("references", ("for", "file", "sha256", "test", "places"))
    artifact.pins = tuple(_pin(part, defect_folder / "references") for part in references)
    pictures = fields.parts("pictures", ("file", "sha256"))
    artifact.pictures = tuple(_pin(part, defect_folder / "pictures") for part in pictures)
    artifact.moved = tuple(
        (part.text("from"), part.text("to")) for part in fields.parts("moved", ("from", "to"))
    )


def _remarks(fields: yaml_file.Fields, key: str) -> tuple[Remark, ...]:
    parts = fields.parts(key, Remark._fields)
    return tuple(
        Remark(part.text("reason"), part.text("date"), part.flag("mistake"), part.flag("approved"))
        for part in parts
    )


def _parsed(fields: yaml_file.Fields, where: str) -> Place:
    try:
        return Place.parse(where)
    except CorpusError as error:
        raise fields.error(str(error).rstrip(".")) from None


def _pin(fields: yaml_file.Fields, folder: Path) -> Pin:
    name = fields.text("file")
    if not name or why_unportable(name) or is_link(folder / name):
        raise fields.error(f"`file` must name a file in {folder}")
    places = tuple(map(_place, fields.parts("places", ("chars", "box", "page"))))
    return Pin(fields.text("for"), folder / name, fields.text("sha256").lower(), places, fields.text("test"))


def _place(fields: yaml_file.Fields) -> Place:
    place = Place(
        fields.text("chars"),
        _parsed(fields, ",".join(fields.texts("box"))).box,
        fields.number("page") or None,
    )
    if not (place.chars or place.box):
        raise fields.error("each of `places` needs `chars`, or a `box` such as 10,20,300,40")
    return place


def _void_mistaken_pins(defect: Defect) -> None:
    """A file that should never have been accepted is no counterpart."""
    mistakes = {
        a.recorded_sha256
        for a in defect.artifacts
        if a.role == "accepted" and a.retired and a.retired.mistake
    }
    for artifact in defect.artifacts if mistakes else ():
        artifact.pins = tuple(pin for pin in artifact.pins if not pin.sha256 or pin.sha256 not in mistakes)


def _retire_the_replaced(defect: Defect) -> None:
    fresh = [
        each for each in defect.artifacts if each.replaces and not (each.retired and each.retired.mistake)
    ]
    by_name = {(each.role, folded(each.name)): each for each in defect.artifacts} if fresh else {}
    successors = {by_name.get((each.role, folded(each.replaces))): each for each in fresh}
    for stale, successor in successors.items():
        if stale is None:
            raise CorpusError(f"{successor.record} replaces {successor.replaces}, which is not on record.")
        latest, seen = successor, {stale}
        while latest in successors:
            if latest in seen:
                raise CorpusError(f"{successor.record} replaces an artifact that in turn replaces it.")
            seen.add(latest)
            latest = successors[latest]
        stale.retired = stale.retired or Remark(f"Replaced by {successor.name}", successor.date)
