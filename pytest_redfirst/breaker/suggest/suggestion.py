"""From a defect's corpus to a test module, and what a reader should know about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from ...corpus.place import Place
from ...corpus.reading import Corpus
from ...corpus.records import Defect
from ...errors import RedfirstError
from ...text import counted
from .caveats import caveats
from .module import ModuleWriter
from .proposals import Proposal, Samples
from .refusal import refusal
from .separation import Fit, Separation

_MOST_REFERENCES = 4


class Suggestion(TypedDict):
    """The source of a test module, and the notes that go to standard error."""

    source: str
    notes: list[str]
    is_snapshot: bool
    caveats: list[str]
    """The comments of the module, for a user who has it saved unseen."""


def suggestion(
    corpus: Corpus,
    defect: Defect,
    candidate: str,
    propose: Callable[[Samples], Sequence[Proposal]],
    where: str = "",
) -> Suggestion:
    """Raises, with what it found, if no check is known to be about the complaint.

    `where` is the place of the complaint on the rejected artifacts whose records name none.
    """
    files = [each for each in defect.live() if not each.code]
    placed = [replace(a, where=a.where or where) if a.role == "rejected" else a for a in files]
    defect = replace(defect, artifacts=placed)
    samples = _samples(corpus, defect)
    # Some artifacts may name no place, and then a check on the places of the others need not see them.
    for attempt in dict.fromkeys([samples, replace(samples, chars="", boxes=())]):
        proposals = propose(attempt)
        separation = Separation(proposals, defect, corpus, samples.complaint)
        if chosen := separation.cover():
            return _written(candidate, separation, chosen)
    raise RedfirstError(refusal(separation, len(proposals)))


def _written(candidate: str, separation: Separation, chosen: Sequence[Fit]) -> Suggestion:
    defect = separation.defect
    module = ModuleWriter(separation.corpus, defect.name, candidate)
    notes = separation.crashes()
    comments: list[str] = []

    def add(fits: Sequence[Fit], suffix: str = "") -> None:
        warnings = list(caveats(separation, fits, candidate))
        module.add_test([fit.proposal for fit in fits], suffix, warnings)
        notes.extend(note for fit in fits for note in _notes(fit, defect))
        comments.extend(warnings)

    add(chosen)
    others = _alternatives(separation, chosen)
    if separation.accepted and others:
        notes.append(f"These separate the corpus too: {', '.join(others)}.")
    complaint_is_answered = any(separation.names(fit.proposal) for fit in [*chosen, *others.values()])
    for name, fit in () if separation.accepted else others.items():
        if complaint_is_answered and not separation.names(fit.proposal):
            module.mention(fit.proposal)
        else:
            add([fit], name.removeprefix("assert_"))
    is_snapshot = any(fit.snapshot for fit in chosen)
    if not (separation.accepted or is_snapshot):
        notes.append("With no accepted artifact, these are only the checks that are red at their defaults.")
    return {"source": module.source(), "notes": notes, "is_snapshot": is_snapshot, "caveats": comments}


def _samples(corpus: Corpus, defect: Defect) -> Samples:
    rejected = defect.live("rejected")
    places = [Place.parse(each.where) for each in rejected]
    return Samples(
        defect=defect.name,
        complaint=" ".join([defect.name, defect.description, *(each.reason for each in rejected)]),
        rejected=tuple(each.path for each in rejected),
        accepted=tuple(each.path for each in defect.live("accepted")),
        references=tuple(_references(corpus, defect)),
        chars="".join(dict.fromkeys(place.chars for place in places)),
        boxes=tuple(place.box for place in places if place.box),
    )


def _references(corpus: Corpus, defect: Defect) -> list[Path]:
    """A red from a comparison counts only if the defect has an accepted artifact, or the artifact a pin."""
    pinned = [{pin.stands_for for pin in each.pins if pin.stands_for} for each in defect.live("rejected")]
    todays = [corpus.root / name for name in sorted(set.intersection(*pinned))]
    accepted = sorted(defect.live("accepted"), key=lambda each: each.date, reverse=True)
    return [path for path in todays if path.exists()] + [each.path for each in accepted[:_MOST_REFERENCES]]


def _alternatives(separation: Separation, chosen: Sequence[Fit]) -> dict[str, Fit]:
    """The best use of each other checker that catches everything by itself."""
    rejected = separation.defect.live("rejected")
    best: dict[str, Fit] = {}
    for fit in separation.ranked(rejected):
        if len(fit.caught) == len(rejected) and not fit.narrow and not fit.snapshot:
            best.setdefault(fit.proposal.name, fit)
    for fit in chosen:
        best.pop(fit.proposal.name, None)
    return best


def _notes(fit: Fit, defect: Defect) -> list[str]:
    limit = "with its limit moved into the gap" if fit.moved else "at its default limit"
    notes = [
        f"{fit.proposal.name}, {limit}, is red on {len(fit.caught)} of "
        f"{counted(len(defect.live('rejected')), 'rejected artifact')}."
    ]
    for role, artifacts, nearest in (
        ("rejected", fit.caught, min),
        ("accepted", defect.live("accepted"), max),
    ):
        if measured := [each for artifact in artifacts if (each := fit.trials[artifact].decisive)]:
            notes.append(f"  nearest {role}: {nearest(measured, key=lambda each: each.excess)}")
    return notes
