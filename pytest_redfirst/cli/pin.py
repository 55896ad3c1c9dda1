"""`pin`: give artifacts their counterpart, so that their proof outlives a redesign."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from ..content import same
from ..content.likeness import differences
from ..corpus import writing
from ..corpus.kinds import FONT, IMAGE
from ..corpus.place import EVERYWHERE, Place, spelt
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..corpus.writing import NewPin
from ..errors import RedfirstError
from ..shell import command
from ..text import counted
from ..verdicts.red import places_of
from . import old_code
from .counterparts import comparisons, describe
from .project import needs_words, open_corpus, say
from .running import run_gates

_SEE_THE_PROOF = "Next: commit the corpus, and see the proof:\n  pytest -m red_first --redfirst-report"


@click.command()
@click.argument("name", metavar="DEFECT")
@click.option("--where", metavar="CHARS|X,Y,W,H|all", default="", help="Which place is the complaint.")
@click.option(
    "--reference",
    type=click.Path(exists=True, path_type=Path),
    help="Pin this file, where the gates' reference is no file or has already moved on.",
)
@click.option("--artifact", "only", metavar="NAME", help="Only this artifact.")
@click.option("--replace", is_flag=True, help="Undo a wrong pin. The old one stays on record.")
@click.option("--reason", callback=needs_words, help="Why the earlier pin was wrong.")
@click.option(
    "--moved", nargs=2, metavar="OLD NEW", help="Code: follow a source file or folder that has moved."
)
def pin(
    name: str,
    where: str,
    reference: Path | None,
    only: str | None,
    replace: bool,
    reason: str,
    moved: tuple[str, str] | None,
) -> None:
    """Store with each artifact of DEFECT its counterpart: today's reference or, for code, today's files."""
    corpus = open_corpus()
    defect, where = corpus.defect(name), spelt(where)
    Place.parse(where)
    chosen = [defect.artifact(only)] if only else defect.live()
    code, files = [each for each in chosen if each.code], [each for each in chosen if not each.code]
    if moved:
        old_code.follow_move(corpus, code, *moved)
    elif code and not (where or reference):
        old_code.pin_todays(corpus, defect, code, reason if replace else None)
    if not moved and (files or not code or where or reference):
        _pin_files(corpus, defect, files, where, reference, reason if replace else None)
    say(_SEE_THE_PROOF)


def _pin_files(
    corpus: Corpus,
    defect: Defect,
    files: Sequence[Artifact],
    where: str,
    reference: Path | None,
    replace: str | None,
) -> None:
    offered = _offered(corpus, defect, files, reference)
    wanted: dict[Artifact, list[NewPin]] = {}
    doubts = []
    for artifact, pins in offered.items():
        new = [
            each for each in pins if replace is not None or not artifact.pin_for(each.stands_for, corpus.root)
        ]
        # A place may be named for the first time on an artifact that has its counterpart.
        is_narrowed = artifact.role == "rejected" and not new and bool(where) and not artifact.where
        place = where if replace is not None and where else artifact.where or where
        others = [each.source for each in new] or [each.path for each in artifact.pins if not artifact.where]
        if artifact.role == "rejected" and not new and not where and artifact.pins:
            _list_places(artifact)
        elif doubt := _doubt(corpus, artifact, others, place):
            doubts.append(doubt)
            if is_narrowed:
                # The place is a fact about the artifact, and from now on the wrong pin proves nothing.
                writing.pin(corpus, defect.name, {artifact: []}, where=where)
                doubts[-1] += (
                    " The place is on record, so the old pin proves nothing now. Once the reference is "
                    f"mended, run:\n  {command('redfirst', 'pin', defect.name, '--replace')}"
                )
        elif new or is_narrowed:
            wanted[artifact] = new
    if doubts and not any(artifact.role == "rejected" for artifact in wanted):
        raise RedfirstError(f"Nothing was pinned. {doubts[0]}")
    for keeps_its_place in (True, False):
        group = {a: new for a, new in wanted.items() if bool(a.where and replace is None) == keeps_its_place}
        if group:
            writing.pin(corpus, defect.name, group, where="" if keeps_its_place else where, replace=replace)
    names = sorted({corpus.relative(new.source.absolute()) for each in wanted.values() for new in each})
    if names:
        say(f"Pinned {', '.join(names)} for {counted(len(wanted), 'artifact')} of {defect.name}.")
    else:
        say(
            f"The complaint is now at {where}."
            if wanted
            else f"Each artifact of {defect.name} already has its reference."
        )
    if doubts:
        raise RedfirstError(f"{counted(len(doubts), 'artifact')} got none; --artifact picks one. {doubts[0]}")


def _offered(
    corpus: Corpus, defect: Defect, files: Sequence[Artifact], reference: Path | None
) -> dict[Artifact, list[NewPin]]:
    """What each artifact would get. An accepted one that no longer matches the reference gets nothing."""
    if reference:
        return {each: [NewPin(reference)] for each in files}
    found = [
        each
        for each in comparisons(corpus, defect, run_gates(corpus, defect.name)["gates"])
        if each.artifact in files
    ]
    if not found:
        raise RedfirstError(
            f"No gate of {defect.name} compared its artifacts with a reference other than its own "
            "candidate, so there is nothing to pin. Write the gate first, or name the file with "
            "--reference."
        )
    offered: dict[Artifact, list[NewPin]] = {}
    for each in sorted(found, key=lambda each: each.reference):
        if not each.reference and not each.artifact.pins:
            raise RedfirstError(
                "A gate's reference is no file. Save it as one, and name that with --reference."
            )
        new = NewPin(corpus.root / each.reference, each.reference)
        is_outdated = each.artifact.role == "accepted" and (
            each.artifact.pins or each.result["outcome"] != "green"
        )
        if each.reference and not is_outdated and new not in offered.setdefault(each.artifact, []):
            offered[each.artifact].append(new)
    return offered


def _list_places(artifact: Artifact) -> None:
    if not artifact.where and (
        places := dict.fromkeys(str(each) for pin in artifact.pins for each in pin.places)
    ):
        say(f"{artifact.name} differs from its counterpart at:\n  " + "\n  ".join(places))


def _doubt(corpus: Corpus, artifact: Artifact, others: Sequence[Path], where: str) -> str:
    """Why the files cannot be its counterparts. `pin` vouches for none, so it needs the place."""
    if artifact.role == "accepted" or not others:
        return ""
    if any(same(artifact.path, other) for other in others):
        return (
            f"The reference has the same content as {artifact.name}, so it has the defect too. Mend it first."
        )
    if not (FONT.has(artifact.path) or IMAGE.has(artifact.path)):
        return ""
    is_touched = False
    for other in others:
        findings = differences(artifact.path, other)
        describe(corpus, artifact, other, findings)
        if where and where != EVERYWHERE:
            touches = Place.parse(where).touches
            is_touched = is_touched or any(map(touches, places_of(findings)))
            is_touched = is_touched or any(
                map(touches, places_of(differences(artifact.path, other, exact=True)))
            )
    if is_touched or where == EVERYWHERE:
        return ""
    mend = "the reference has the defect too. Mend the build, and make that the reference."
    if where:
        return (
            f"{artifact.name} has no difference of its own at {where}. If it is a crop, reject the build "
            f"itself with --replaces. If its size is the complaint, say --where all. Otherwise {mend}"
        )
    return f"Which of these places is the complaint? Give it with --where. If it is none of them, {mend}"
