"""Storing the counterpart of a rejected file, and saying how the two differ. Four commands do it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..corpus import state, writing
from ..corpus.place import Place
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..corpus.writing import NewPin
from ..errors import RedfirstError
from ..measurement import Finding
from ..shell import command
from ..text import clipped, one_line
from ..verdicts.red import places_of
from ..verdicts.results import ArtifactResult, GateResult, findings_of
from .project import say

_MOST_LISTED = 8


class Comparison(NamedTuple):
    """What one gate found between an artifact and one of today's references."""

    artifact: Artifact
    reference: str
    gate: GateResult
    result: ArtifactResult

    @property
    def findings(self) -> list[Finding]:
        return findings_of(self.result)

    @property
    def is_red(self) -> bool:
        """Or would be, if the reference were pinned."""
        return self.result["outcome"] == "red" or self.result["cause"] == "unpinned"

    def new_pin(self, source: Path) -> NewPin:
        places = [] if self.artifact.where else places_of(self.findings)
        return NewPin(source, self.reference, places, self.gate["id"].partition("[")[0])


def comparisons(corpus: Corpus, defect: Defect, gates: Sequence[GateResult]) -> Iterator[Comparison]:
    """A reference that is the gate's own candidate is left out, since it changes with every build."""
    live = {(each.role, each.name): each for each in defect.live() if not each.code}
    for gate in gates:
        own = {case["path"] for case in gate["cases"] if case["path"]}
        for result in gate["artifacts"] if gate["defect"] == defect.name else ():
            if artifact := live.get((result["role"], result["name"])):
                yield from (
                    Comparison(artifact, name, gate, result)
                    for name in result["references"]
                    if name not in own
                )


def unpinned_reds(corpus: Corpus, defect: Defect, gates: Sequence[GateResult]) -> list[Comparison]:
    return [
        each
        for each in comparisons(corpus, defect, gates)
        if each.artifact.role == "rejected"
        and each.is_red
        and (corpus.root / each.reference).exists()
        and each.reference
        and not each.artifact.pin_for(each.reference, corpus.root)
    ]


def store(corpus: Corpus, found: Sequence[Comparison], source: Callable[[Comparison], Path]) -> None:
    """Pin `source` for each, with the places that its gate found."""
    pins: dict[Artifact, list[NewPin]] = {}
    for each in found:
        if (new := each.new_pin(source(each))) not in pins.setdefault(each.artifact, []):
            is_needless = not new.places and any(
                old.stands_for == new.stands_for for old in pins[each.artifact]
            )
            pins[each.artifact] += [] if is_needless else [new]
    if pins:
        writing.pin(corpus, found[0].artifact.defect, pins)
    for each in {(each.artifact, each.reference): each for each in found}.values():
        say(f"Pinned {corpus.relative(source(each))} as the counterpart of {each.artifact.name}.")
        describe(corpus, each.artifact, source(each), each.findings)
    if any(new.places for each in pins.values() for new in each):
        pin = command("redfirst", "pin", found[0].artifact.defect)
        say(
            "A gate must go on seeing each of these places. Is the complaint at none of them? Then give its "
            f"place with --where to `{pin}`."
        )


def describe(corpus: Corpus, artifact: Artifact, other: Path, findings: Sequence[Finding]) -> None:
    say(f"{artifact.name} differs from {corpus.relative(other)}{':' if findings else '.'}")
    for finding in findings[:_MOST_LISTED]:
        place = "all" if finding.everywhere else Place(finding.chars, finding.box, finding.page)
        what = finding.message.removeprefix(f"at {place}: ")
        say(f"  {clipped(str(place), 40) or '-':<20}  {clipped(one_line(what), 200)}")
    if len(findings) > _MOST_LISTED:
        say(f"  and {len(findings) - _MOST_LISTED} more")
    # Without the picture, which a read-only checkout cannot hold, the list still says where to look.
    with suppress(RedfirstError, OSError):
        from ..report.previews.pictures import drawn

        if findings and (picture := drawn(artifact.path, findings, other)):
            path = state.folder(corpus.root) / "pictures" / f"{artifact.path.stem}.png"
            path.parent.mkdir(exist_ok=True)
            picture.save(path)
            say(f"Picture: {corpus.relative(path)}")


def pin_rejected(corpus: Corpus, artifact: Artifact, gates: Sequence[GateResult]) -> bool:
    """A new rejection gets the references that its gates already compare with. True if it got one."""
    defect = corpus.reopened().defect(artifact.defect)
    found = [each for each in unpinned_reds(corpus, defect, gates) if each.artifact.name == artifact.name]
    store(corpus, found, lambda each: corpus.root / each.reference)
    return bool(found)


def awaiting_first_accept(defect: Defect) -> set[str]:
    """The rejected files with no counterpart, since whose rejection no accepted file has been retired.

    Records have the day and not the time, so one of the same day, or with no date, counts as later.
    """
    return {
        each.name
        for each in defect.live("rejected")
        if not (each.code or each.pins) and all(old.date and old.date < each.date for old in defect.outdated)
    }


def pin_accepted(
    corpus: Corpus, accepted: Artifact, waiting: Collection[str], gates: Sequence[GateResult]
) -> None:
    """The accepted file becomes the counterpart wherever it matches a gate's reference."""
    defect = corpus.reopened().defect(accepted.defect)
    matched = {
        (each.gate["id"], each.reference)
        for each in comparisons(corpus, defect, gates)
        if each.artifact.path == accepted.path and each.result["outcome"] == "green"
    }
    found = [
        each
        for each in unpinned_reds(corpus, defect, gates)
        if each.artifact.name in waiting and (each.gate["id"], each.reference) in matched
    ]
    store(corpus, found, lambda _: accepted.path)
