"""The changes that commands make to a corpus. Each is checked first, and `editor` then writes it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ..errors import CorpusError
from ..shell import command
from . import storage, yaml_file
from .editor import Editor, editing
from .names import checked_defect_name, folded, stored_name, why_unportable
from .place import Place
from .reading import Corpus, read_artifact
from .records import RECORD_SUFFIX, Artifact, Defect, Role


class Added(NamedTuple):
    """What recording an artifact came to."""

    artifact: Artifact
    changed: bool
    """False if these bytes were already on record and nothing was written."""
    before: Defect | None
    """None if the defect is new."""

    @property
    def after(self) -> Defect:
        """The defect with the artifact, without reading its other records again."""
        new = self.artifact
        others = [each for each in (self.before.artifacts if self.before else ()) if each.path != new.path]
        return Defect(new.defect, new.path.parents[1], artifacts=[*others, new])


def add(
    corpus: Corpus,
    defect_name: str,
    role: Role,
    source: Path,
    fields: Mapping[str, Any],
    *,
    name: str = "",
    again: bool = False,
) -> Added:
    """Record `source` under its own name, or `name`. `fields` are keys of the record, such as the reason."""
    defect_name = checked_defect_name(defect_name)
    _check_source(corpus, source)
    Place.parse(fields.get("where") or "")
    yaml_file.dumps(fields)
    sha256 = storage.digest(source)
    with editing(corpus) as editor:
        before = editor.corpus.find(defect_name)
        defect = before or Defect(defect_name, corpus.folder / defect_name)
        record = {"reason": "", "date": _today(), "sha256": sha256, **fields}
        known = _already_recorded(defect, role, sha256)
        if record.get("replaces"):
            record["replaces"] = _stale(defect, role, record["replaces"], known).name
        if known:
            if not (changes := _news(editor, known, record, again)):
                return Added(known, False, before)
            return Added(read_artifact(defect, role, known.path, editor.amend(known, changes)), True, before)
        if again and not defect.rejections:
            record["again"] = [{"reason": "The same complaint was made before", "date": _today()}]
        stored = stored_name(PurePath(name or source.resolve().name), sha256, is_folder=source.is_dir())
        if any(each.role == role and folded(each.name) == folded(stored) for each in defect.artifacts):
            raise CorpusError(f"{defect.name} has another artifact named {stored}. Rename {source}.")
        path = _subfolder(defect, role) / stored
        editor.store(source, path, sha256, record)
        return Added(read_artifact(defect, role, path, path.with_name(stored + RECORD_SUFFIX)), True, before)


def retire(
    corpus: Corpus, defect_name: str, name: str, reason: str, *, mistake: bool = False, approved: bool = False
) -> Artifact:
    with editing(corpus) as editor:
        artifact = editor.corpus.defect(defect_name).artifact(name)
        if artifact.retired and (artifact.retired.mistake or not mistake):
            raise CorpusError(f"{artifact.name} is already retired: {artifact.retired.reason}")
        remark = _filled({"reason": reason, "date": _today(), "mistake": mistake, "approved": approved})
        editor.amend(artifact, {"retired": remark})
    return artifact


def mark_escape(corpus: Corpus, artifact: Artifact) -> None:
    with editing(corpus) as editor:
        defect = editor.corpus.defect(artifact.defect)
        editor.amend(defect.artifact(f"rejected/{artifact.name}"), {"escape": len(defect.rejections)})


class NewPin(NamedTuple):
    """A counterpart that is to be stored. The other fields are those of `Pin`."""

    source: Path
    stands_for: str = ""
    places: Sequence[Place] = ()
    test: str = ""


def pin(
    corpus: Corpus,
    defect_name: str,
    pins: Mapping[Artifact, Sequence[NewPin]],
    *,
    where: str = "",
    replace: str | None = None,
) -> None:
    """Store counterparts with artifacts. With `replace`, a reason, the earlier ones go on record."""
    with editing(corpus) as editor:
        folder = _subfolder(editor.corpus.defect(defect_name), "references")
        kept = {new.source: editor.keep(new.source, folder) for each in pins.values() for new in each}
        for artifact, each in pins.items():
            fields = editor.fields(artifact)
            earlier, undone = _listed(fields, "references"), _listed(fields, "unpinned")
            if replace is not None and (each or not where):
                remark = {"reason": replace, "date": _today()}
                earlier, undone = [], undone + [{**old, **remark} for old in earlier]
            added = [_filled({"for": new.stands_for, **kept[new.source], **_place_keys(new)}) for new in each]
            changes = {"references": earlier + added, "unpinned": undone}
            editor.amend(
                artifact, changes | ({"where": where} if where and artifact.role == "rejected" else {})
            )


def _place_keys(new: NewPin) -> dict[str, object]:
    places = [
        _filled({"chars": each.chars, "box": ",".join(map(str, each.box or ())), "page": each.page})
        for each in new.places
    ]
    return {"test": new.test, "places": places} if places else {}


def _filled(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value}


def add_picture(corpus: Corpus, artifact: Artifact, source: Path) -> None:
    with editing(corpus) as editor:
        kept = editor.keep(source, _subfolder(editor.corpus.defect(artifact.defect), "pictures"))
        if kept not in (pictures := _listed(editor.fields(artifact), "pictures")):
            editor.amend(artifact, {"pictures": [*pictures, kept]})


def keep_reference(corpus: Corpus, defect: Defect, source: Path) -> str:
    """Store a reference that is about to be replaced, and give its name in the defect's references/."""
    with editing(corpus) as editor:
        return editor.keep(source, _subfolder(defect, "references"))["file"]


def move(corpus: Corpus, artifact: Artifact, old: str, new: str) -> None:
    """Say that a path in recorded code is `new` today."""
    with editing(corpus) as editor:
        moved = _listed(editor.fields(artifact), "moved")
        editor.amend(artifact, {"moved": [*moved, {"from": old, "to": new}]})


def decide(corpus: Corpus, defect: Defect, kind: str, fields: Mapping[str, object]) -> Path:
    """Record a waiver, escalation or validation. It covers the rejections that `defect` was read with."""
    time = datetime.now(UTC).isoformat(timespec="microseconds")
    record = yaml_file.dumps({"kind": kind, "time": time, **fields, "rejections": defect.rejections})
    path = _subfolder(defect, "decisions") / f"{_today()}-{kind}-{os.urandom(4).hex()}.yaml"
    with editing(corpus) as editor:
        editor.write(path, record)
    return path


def _today() -> str:
    return date.today().isoformat()


def _subfolder(defect: Defect, name: str) -> Path:
    """The folder as it is spelt on disk, if it is there."""
    spelt = (path for path in defect.folder.glob("*") if folded(path.name) == name)
    return next(spelt, defect.folder / name)


def _check_source(corpus: Corpus, source: Path) -> None:
    if not (source.is_file() or source.is_dir()):
        cause = "is neither a file nor a folder" if source.exists() else "does not exist"
        raise CorpusError(f"{source} {cause}, so nothing was recorded.")
    if not source.is_dir():
        return
    if corpus.folder.resolve().is_relative_to(source.resolve()):
        raise CorpusError(f"{source} holds the corpus itself. Record the folder that the build makes.")
    seen: set[str] = set()
    for name, file in storage.files_in(source):
        cause = "".join(why_unportable(part) for part in name.split("/"))
        if cause or folded(name) in seen:
            cause = cause or "another file has the same name in another case"
            raise CorpusError(f"{file} could not be checked out on every system: {cause}. Rename it.")
        seen.add(folded(name))
    if not seen:
        raise CorpusError(f"{source} holds no files, so nothing was recorded.")


def _already_recorded(defect: Defect, role: Role, sha256: str) -> Artifact | None:
    """The artifact that already has these bytes in this role."""
    alike = [
        each for each in defect.artifacts if (each.live or each.recorded_sha256) and each.sha256 == sha256
    ]
    for other in alike:
        if other.live and other.role != role:
            retire = command("redfirst", "retire", defect.name, other.name, "--mistake", "--reason", "...")
            raise CorpusError(
                f"These bytes are {other.role}: {other.path}. If that was wrong, first run: {retire}"
            )
    return next((each for each in alike if each.role == role), None)


def _stale(defect: Defect, role: Role, name: str, known: Artifact | None) -> Artifact:
    stale = defect.artifact(f"{role}/{name}")
    if known:
        raise CorpusError(f"These bytes are already on record as {known.name}, so they can replace nothing.")
    if stale.role != role or not stale.live:
        raise CorpusError(f"{stale.name} is not a live {role} artifact, so it cannot be replaced.")
    return stale


def _news(editor: Editor, known: Artifact, record: Mapping[str, Any], again: bool) -> dict[str, Any]:
    """What is to be added to the record of known bytes."""
    known.verify()
    old = editor.fields(known)
    changes = (
        {key: value for key, value in record.items() if value and not old.get(key)}
        if not known.record
        else {}
    )
    if record.get("where") and not known.where:
        changes["where"] = record["where"]
    if known.retired:
        if "retired" not in old:
            raise CorpusError(f"These bytes are on record as {known.name}. {known.retired.reason}.")
        changes |= {"retired": None, "revived": [*_listed(old, "revived"), *_listed(old, "retired")]}
    if again:
        changes["again"] = [*_listed(old, "again"), {"reason": record["reason"], "date": _today()}]
    return changes


def _listed(fields: Mapping[str, Any], key: str) -> list[Any]:
    value = fields.get(key) or []
    return value if isinstance(value, list) else [value]
