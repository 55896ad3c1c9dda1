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
from ...shell import command
from ...text import counted
from .module import ModuleWriter
from .proposals import Proposal, Samples
from .separation import Fit, Separation

_MOST_REFERENCES = 4


class Suggestion(TypedDict):
    """The source of a test module, and the notes that go to standard error."""

    source: str
    notes: list[str]


def suggestion(
    corpus: Corpus, defect: Defect, candidate: str, propose: Callable[[Samples], Sequence[Proposal]]
) -> Suggestion:
    defect = replace(defect, artifacts=[each for each in defect.live() if not each.code])
    samples = _samples(corpus, defect)
    # Some artifacts may name no place, and then a check on the places of the others need not see them.
    for attempt in dict.fromkeys([samples, replace(samples, chars="", boxes=())]):
        proposals = propose(attempt)
        separation = Separation(proposals, defect, corpus, samples.complaint)
        if chosen := separation.cover():
            return _written(ModuleWriter(corpus, defect.name, candidate), separation, chosen)
    raise RedfirstError(
        separation.unreadable() or "\n".join([*separation.crashes(), _nothing_separates(defect, proposals)])
    )


def _written(module: ModuleWriter, separation: Separation, chosen: Sequence[Fit]) -> Suggestion:
    defect = separation.defect
    module.add_test([fit.proposal for fit in chosen])
    notes = separation.crashes() + [note for fit in chosen for note in _notes(fit, defect)]
    others = _alternatives(separation, chosen)
    if separation.accepted:
        if others:
            notes.append(f"These separate the corpus too: {', '.join(others)}.")
        return {"source": module.source(), "notes": notes}
    complaint_is_answered = any(map(separation.answers, [*chosen, *others.values()]))
    for name, fit in others.items():
        if complaint_is_answered and not separation.answers(fit):
            module.mention(fit.proposal)
        else:
            module.add_test([fit.proposal], suffix=name.removeprefix("assert_"))
            notes += _notes(fit, defect)
    notes.append(
        "With no accepted artifact, these are only the checks that are red at their defaults.\n"
        f"Keep what names the complaint, or record a good build and try again:\n  {_accept(defect)}"
    )
    return {"source": module.source(), "notes": notes}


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
        if len(fit.caught) == len(rejected) and not fit.narrow and not fit.proposal.last_resort:
            best.setdefault(fit.proposal.checker.__name__, fit)
    for fit in chosen:
        best.pop(fit.proposal.checker.__name__, None)
    return best


def _notes(fit: Fit, defect: Defect) -> list[str]:
    limit = "with its limit moved into the gap" if fit.moved else "at its default limit"
    notes = [
        f"{fit.proposal.checker.__name__}, {limit}, is red on {len(fit.caught)} of "
        f"{counted(len(defect.live('rejected')), 'rejected artifact')}."
    ]
    for role, artifacts, nearest in (
        ("rejected", fit.caught, min),
        ("accepted", defect.live("accepted"), max),
    ):
        if measured := [each for artifact in artifacts if (each := fit.trials[artifact].decisive)]:
            notes.append(f"  nearest {role}: {nearest(measured, key=lambda each: each.excess)}")
    if fit.narrow:
        notes.append("The gap is narrow, and may be chance. See that this check is about the complaint.")
    if fit.proposal.last_resort:
        notes.append("No check names the fault, so this one fails on any change from the accepted build.")
    return notes


def _accept(defect: Defect) -> str:
    return command("redfirst", "accept", defect.name, "PATH")


def _nothing_separates(defect: Defect, proposals: Sequence[Proposal]) -> str:
    if not proposals:
        cause = (
            "The built-in checks are for fonts, images and PDFs, and no plugin offers one for these files."
        )
    elif defect.live("accepted"):
        cause = (
            f"Of {counted(len(proposals), 'check')}, none is red on the rejected and green on the accepted."
        )
    else:
        cause = (
            "With no accepted artifact a check must be red at its default, and none is. Record a good build "
            f"and try again:\n  {_accept(defect)}"
        )
    return (
        f"Nothing separates the corpus of {defect.name}. {cause}\n"
        "Next: write a check of your own or, if the defect cannot be measured, hand it to a person:\n"
        f"  {command('redfirst', 'escalate', defect.name, '--reason', '...')}"
    )
