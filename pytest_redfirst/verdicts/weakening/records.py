"""An earlier corpus against today's: evidence may be added or retired, but not removed or rewritten.

Artifacts are known by their bytes and decisions by their words, so that renaming or moving files neither
fails a run nor makes an old waiver new.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...corpus import storage
from ...corpus.decisions import Decision
from ...corpus.names import folded
from ...corpus.reading import Corpus
from ...corpus.records import Artifact, Defect
from ...errors import CorpusError
from ...shell import command
from ..problems import Notice
from .artifacts import is_pinned_blindly, loosenings
from .comparison import Comparison


class Version(NamedTuple):
    """A defect as one commit of the branch left it."""

    corpus: Corpus
    defect: str
    written: Collection[Path]
    """The files that the commit wrote, and their folders. The rest may have come from an earlier base."""


@dataclass
class Records:
    """Compares today's corpus with the base's, and then with what the commits of the branch held."""

    today: Corpus
    comparison: Comparison
    names: dict[str, str] = field(default_factory=dict)
    """Today's name for each defect of the base."""
    retired: dict[str, dict[str, bool]] = field(default_factory=dict)
    """For each defect and live rejected artifact of the base: is it now retired, and not replaced?"""
    approved: list[tuple[str, str]] = field(default_factory=list)
    """The references that the change approves, each with the hash of its new version."""
    validations: dict[str, list[Decision]] = field(default_factory=dict)
    """The validations that the change adds to each defect, oldest first."""
    _base: dict[str, Defect] = field(default_factory=dict)
    _approvals: dict[str, Notice] = field(default_factory=dict)
    """By their reasons."""
    _replaced: list[Artifact] = field(default_factory=list)
    _earlier: dict[Artifact, Artifact] = field(default_factory=dict)
    """Today's artifacts as they were when they were last live."""

    @property
    def replaced(self) -> list[Artifact]:
        """The rejected artifacts that the change replaces, as if they were live."""
        return [
            replace(self._earlier.get(new, new), defect=new.defect, retired=None) for new in self._replaced
        ]

    def compare_with_base(self, base: Corpus) -> None:
        old = _readable(base, self.comparison)
        new = _readable(self.today, None)
        arrivals = [new[name] for name in sorted(new.keys() - base.names())]
        pairs: dict[Defect, Defect] = {}
        for name, defect in old.items():
            self._base[folded(name)], self.names[name] = defect, name
            if today := self._successor(defect, base, arrivals):
                pairs[today], self.names[name] = defect, today.name
        for today in new.values():
            before = pairs.get(today) or Defect(
                today.name, today.folder, about=today.about, sources=today.sources
            )
            if today.about and today not in pairs:
                self.comparison.notice("corpus", today.name, "It is new, and says `about: bytes`.")
            self._show_decisions(before, today)
            self._show_settings(before, today)
            self._show_artifacts(before, today, self._find_losses(before, today, base))

    def compare_with_branch(self, versions: Iterable[Version]) -> None:
        """Evidence that any commit held counts as if the base had held it. Give the oldest first."""
        held: dict[str, tuple[Defect, Corpus]] = {}
        for corpus, name, written in versions:
            try:
                defect = corpus.find(name)
            except CorpusError:
                continue
            if defect:
                artifacts = [
                    each for each in defect.artifacts if each.path in written or each.record in written
                ]
                decisions = [each for each in defect.decisions if each.path in written]
                defect = replace(defect, artifacts=artifacts, decisions=decisions)
                first = replace(defect, artifacts=[], decisions=[])
                first.about = self._base.get(folded(name), defect).about
                earlier = held[folded(name)][0] if folded(name) in held else first
                at_base = self._base.get(folded(name))
                held[folded(name)] = _with_evidence_of(earlier, defect, at_base, self.today.root), corpus
        for defect, corpus in held.values():
            others = list(_readable(self.today, None).values())
            if today := self._successor(defect, corpus, others, "On this branch"):
                self._find_losses(defect, today, corpus)

    def _successor(
        self, defect: Defect, earlier: Corpus, arrivals: list[Defect], when: str = "At the base"
    ) -> Defect | None:
        """The defect as it is today, under its own name or another."""
        try:
            if today := self.today.find(defect.name) or _renamed(defect, arrivals):
                return today
        except CorpusError:
            return None  # A strict run fails on a defect that it cannot read.
        message = f"The folder {earlier.relative(defect.folder)} {self._absence(earlier, 'is gone')}."
        if lost := [each.name for each in defect.live("rejected")]:
            listing = ", ".join(lost[:10]) + (f" and {len(lost) - 10} more" if len(lost) > 10 else "")
            folders = [defect.folder, *(each.path.parents[1] for each in defect.artifacts)]
            self.comparison.lost(defect.name, f"{message} {when} it had these rejected: {listing}.", folders)
        elif any(map(_is_evidence, defect.decisions)):
            message += f" {when} it awaited a person's decision."
            self.comparison.lost(defect.name, message, [each.path.parents[1] for each in defect.decisions])
        elif defect in self._base.values():
            self.comparison.notice("corpus", defect.name, f"{message} It had no live rejected artifact.")
        return None

    def _absence(self, earlier: Corpus, usual: str) -> str:
        here, there = (_place(corpus) for corpus in (self.today, earlier))
        is_elsewhere = here != there and earlier.folder != self.today.folder
        return f"is not in {here}, where redfirst_corpus now points" if is_elsewhere else usual

    def _show_decisions(self, before: Defect, today: Defect) -> None:
        known = {clue for each in before.decisions for clue in (_words(each), each.path.name)}
        for each in today.decisions:
            if _words(each) in known or each.path.name in known:
                continue
            if each.kind == "validation":
                self.validations.setdefault(today.name, []).append(each)
            elif each.references:
                self._show_approval(today.name, each)
            else:
                self.comparison.notice(each.kind, today.name, each.reason or "No reason was given.")
                if each.kind == "waiver":
                    self.comparison.waived.add(today.name)

    def _show_approval(self, defect: str, waiver: Decision) -> None:
        """`approve` writes a waiver for each defect, and the reviewer gets one notice for them all."""
        self.approved += [(each.stands_for, each.sha256) for each in waiver.references]
        notice = self._approvals.get(waiver.reason)
        if notice is None:
            notice = {"kind": "waiver", "defect": defect, "message": "", "references": []}
            self.comparison.notices.append(self._approvals.setdefault(waiver.reason, notice))
        references = notice["references"]
        for each in waiver.references:
            if all(known["new"] != each.stands_for for known in references):
                references.append({"old": self.today.relative(each.old), "new": each.stands_for})
        names = ", ".join(each["new"] for each in references)
        notice["message"] = f"A new {names} was approved: {waiver.reason or 'No reason was given.'}"

    def _show_settings(self, before: Defect, today: Defect) -> None:
        notice, name = self.comparison.notice, today.name
        if today.taste and not before.taste:
            notice("taste", name, "It is now marked as a matter of taste, so it needs no gate.")
        if before.taste and not today.taste:
            notice("taste", name, "Its taste mark is gone, so no person need validate it.")
        if set(before.sources) != set(today.sources):
            old, new = (", ".join(each.sources) or "unset" for each in (before, today))
            notice("corpus", name, f"Its `sources` were {old} and are now {new}.")
        if before.description and not today.description:
            notice("corpus", name, "The description in its defect.yaml is gone.")

    def _show_artifacts(self, before: Defect, today: Defect, became: Mapping[Artifact, Artifact]) -> None:
        for old in before.artifacts:
            new = became.get(old)
            if not old.live and (new is None or len(new.rejections) < len(old.rejections)):
                message = f"{_label(old)}, retired earlier, no longer counts or is gone."
                self.comparison.notice("corpus", today.name, message)
            elif old.role == "accepted" and new is None:
                # A file that was dropped in by hand vouches for a reference only while no other has gone.
                self.comparison.edited(today.name, f"{_label(old)} {_fate(old, today)}.", _files(old))
        was = {new: old for old, new in became.items()}
        successors = {folded(each.replaces) for each in today.artifacts if each.role == "rejected"}
        self.retired[today.name] = {
            old.name: old in became and not became[old].live and folded(became[old].name) not in successors
            for old in before.live("rejected")
        }
        is_approved = any(each.references and each.reason in self._approvals for each in today.decisions)
        for each in today.artifacts:
            if not each.retired or (each in was and not was[each].live):
                continue
            if is_approved and each.role == "accepted" and each.retired.approved:
                continue
            how = "retired as a mistake" if each.retired.mistake else "retired"
            self.comparison.notice("retired", today.name, f"{_label(each)} was {how}: {each.retired.reason}")
            if each.role == "rejected" and folded(each.name) in successors:
                self._replaced.append(each)

    def _find_losses(self, before: Defect, today: Defect, earlier: Corpus) -> dict[Artifact, Artifact]:
        """Report the evidence that is gone or asks less. Give what each earlier artifact has become."""
        if today.about and not before.about:
            message = "It now says `about: bytes`, so a gate may go by how a file is saved."
            self.comparison.loosened(today.name, message, "Take that line out of its defect.yaml.")
        kept = [replace(each, path=Path()) for each in today.decisions]
        for each in filter(_is_evidence, before.decisions):
            if replace(each, path=Path()) not in kept:
                what = "escalation" if each.kind == "escalation" else "failed validation"
                message = f"The {what} {each.path.name} was deleted or edited. {each.reason}".strip()
                self.comparison.edited(today.name, message, [each.path])
        became = dict(_paired(before, today))
        for old in before.live("rejected"):
            if (new := became.get(old)) is None:
                fate = _fate(old, today, self._absence(earlier, "was deleted"))
                self.comparison.lost(today.name, f"{_label(old)} {fate}.", _files(old), old.name)
                continue
            self._earlier[new] = old
            changes = list(loosenings(old, new, today, self.today.root))
            if is_pinned_blindly(old, new, before, today, self.today.root):
                changes.append("it was pinned, with no places, to a file that is not its reference")
            for change in changes if new.live else ():
                self.comparison.edited(today.name, f"{_label(old)}: {change}.", _files(old))
        return became


def _paired(before: Defect, today: Defect) -> Iterator[tuple[Artifact, Artifact]]:
    by_name = {(each.role, each.name): each for each in today.artifacts}
    # Of two with the same bytes, the live one counts.
    by_bytes = {(each.role, _sha256(each)): each for each in sorted(today.artifacts, key=lambda a: a.live)}
    for old in before.artifacts:
        named = by_name.get((old.role, old.name))
        if named and (not named.live or _sha256(named) == _sha256(old) or _is_same_to_git(old, named)):
            yield old, named
        elif new := by_bytes.get((old.role, _sha256(old))):
            yield old, new


def _is_same_to_git(old: Artifact, new: Artifact) -> bool:
    """An export may convert the line endings of a file that has no record, where the working tree has not."""
    return not new.recorded_sha256 and _sha256(old) in storage.digests_with_either_line_ending(new.path)


def show_validations(
    defect: str, added: Sequence[Decision], gates: Collection[str] | None, comparison: Comparison
) -> None:
    """Each validation that a change adds heads the report. A pass lapses if a gate that it saw has changed.

    `gates` are the fingerprints of today's gates, or None if some of them did not run.
    """
    passes = [each for each in added if each.result == "pass"]
    lapsed = [each for each in passes if gates is not None and not set(each.gates) <= set(gates)]
    comparison.lapsed.update(each.path for each in lapsed)
    for each in added:
        verdict = {"pass": "passed", "fail": "failed"}.get(each.result, "void")
        message = f"A validation by {each.judge}: {verdict}. {each.reason}".strip()
        if each not in lapsed:
            comparison.notice("validation", defect, message)
        elif each is passes[-1]:
            tests = ", ".join(each.tests) or "its gate"
            message = f"The validation by {each.judge} has lapsed: it was made before a change to {tests}."
            again = command("redfirst", "validate", defect, "--help")
            comparison.loosened(defect, message, f"Put the gate back, or validate it again:\n  {again}")


def _place(corpus: Corpus) -> str:
    """Where it lies from its project's root. On Windows no relative path leads to another drive."""
    is_near = corpus.folder.drive == corpus.root.drive
    return Path(os.path.relpath(corpus.folder, corpus.root) if is_near else corpus.folder).as_posix()


def _readable(corpus: Corpus, comparison: Comparison | None) -> dict[str, Defect]:
    defects = {}
    for name in corpus.names():
        try:
            defects[name] = corpus.defect(name)
        except CorpusError as error:
            if comparison:
                comparison.notice("not-compared", name, f"Its records at the base cannot be read: {error}")
    return defects


def _sha256(artifact: Artifact) -> str:
    try:
        return artifact.sha256
    except CorpusError:
        return f"unknown: {artifact.path}"


def _label(artifact: Artifact) -> str:
    return f"The {artifact.role} artifact {artifact.name}"


def _files(artifact: Artifact) -> list[Path]:
    return [
        artifact.path,
        *filter(None, [artifact.record]),
        *(pin.path for pin in artifact.pins + artifact.pictures),
    ]


def _words(decision: Decision) -> tuple[str, ...]:
    return decision.kind, decision.time, decision.reason


def _is_evidence(decision: Decision) -> bool:
    return decision.kind == "escalation" or decision.result == "fail"


def _fate(old: Artifact, today: Defect, absence: str = "was deleted") -> str:
    for each in today.artifacts:
        if each.role != old.role and _sha256(each) == _sha256(old):
            return f"was moved to {each.role}/"
    is_there = any((each.role, each.name) == (old.role, old.name) for each in today.artifacts)
    return "was edited" if is_there else absence


def _renamed(defect: Defect, arrivals: list[Defect]) -> Defect | None:
    evidence = {_sha256(each) for each in defect.live("rejected")}
    for arrival in arrivals:
        if evidence and evidence <= {_sha256(each) for each in arrival.artifacts if each.role == "rejected"}:
            arrivals.remove(arrival)
            return arrival
    return None


def _with_evidence_of(held: Defect, later: Defect, base: Defect | None, root: Path) -> Defect:
    """Add what a later commit has beyond the base and the commits before it.

    A version that asks less than an earlier one is passed over, or damage could not be mended by undoing it.
    """
    artifacts = {each.name: each for each in held.artifacts}
    at_base = {each.name: each for each in base.artifacts if each.role == "rejected"} if base else {}
    for each in later.live("rejected"):
        earlier = artifacts.get(each.name) or at_base.get(each.name)
        if earlier is None or (
            _sha256(earlier) == _sha256(each)
            and not any(loosenings(earlier, each, later, root))
            and any(loosenings(each, earlier, later, root))
        ):
            artifacts[each.name] = each
    known = {each.path.name for each in (*held.decisions, *(base.decisions if base else ()))}
    decisions = held.decisions + [each for each in later.decisions if each.path.name not in known]
    return replace(held, artifacts=list(artifacts.values()), decisions=decisions)
