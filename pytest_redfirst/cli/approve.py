"""`approve`: a reference changes on purpose, and every proof that rested on the old one is kept."""

from __future__ import annotations

import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import click

from .. import content, disk
from ..content.likeness import shows_the_fault
from ..corpus import last_run, storage, writing
from ..corpus.reading import Corpus
from ..corpus.records import Defect
from ..errors import RedfirstError
from ..shell import command
from ..verdicts.red import at_fault
from . import counterparts
from .counterparts import Comparison
from .project import needs_words, open_corpus, say
from .running import run_gates


@click.command()
@click.argument(
    "references",
    nargs=-1,
    required=True,
    metavar="REFERENCE...",
    type=click.Path(exists=True, path_type=Path),
)
@click.option("--reason", required=True, callback=needs_words, help="What was changed, and why.")
@click.option(
    "--despite",
    multiple=True,
    metavar="ARTIFACT",
    help="You have looked, and the candidate only resembles this rejected artifact. The reviewer is told.",
)
def approve(references: tuple[Path, ...], reason: str, despite: tuple[str, ...]) -> None:
    """Put the last run's candidate in place of each REFERENCE, on purpose. A person runs this."""
    corpus = open_corpus()
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        new: dict[str, Path] = {}
        defects: dict[str, Defect] = {}
        for number, reference in enumerate(references):
            name, candidate, owners = _judged_against(corpus, reference)
            # The gates are about to run again, and may build the candidate anew.
            (folder := Path(scratch, str(number))).mkdir()
            storage.copy(candidate, new.setdefault(name, folder / candidate.name))
            defects |= {each.name: each for each in map(corpus.defect, owners)}
        gates = run_gates(corpus, next(iter(defects)) if len(defects) == 1 else None)["gates"]
        found = {each: list(counterparts.comparisons(corpus, each, gates)) for each in defects.values()}
        alike = {
            each.artifact.name
            for defect, compared in found.items()
            for each in compared
            if each.reference in new
            and each.artifact.role == "rejected"
            and _is_excused_relapse(corpus, defect, each, new[each.reference], despite)
        }
        if alike:
            reason += f" (approved although it resembles the rejected {', '.join(sorted(alike))})"
        for defect, compared in found.items():
            # An accepted artifact stops vouching for any reference once one of them is retired.
            vouched = [
                each for each in counterparts.unpinned_reds(corpus, defect, gates) if not each.result["cause"]
            ]
            counterparts.store(corpus, vouched, lambda each: corpus.root / each.reference)
            _record(corpus, defect, compared, new, reason)
        for name, candidate in new.items():
            _overwrite(corpus.root / name, candidate)
            say(f"Approved {name}.")
    say("Next: commit the references and the corpus together, and see the proofs:\n  pytest -m red_first")


def _judged_against(corpus: Corpus, reference: Path) -> tuple[str, Path, list[str]]:
    """The reference's name, the candidate that was last compared with it, and the defects of those gates."""
    uses = [
        (defect, name, each)
        for defect, note in last_run.load(corpus.root).items()
        for each in note["candidates"]
        for name in each.get("references", ())
        if name
        and corpus.find(defect)
        and (corpus.root / name).exists()
        and reference.samefile(corpus.root / name)
    ]
    if not uses:
        raise RedfirstError(
            f"No gate compared a candidate with {reference} in the last run. Run its gates first."
        )
    candidates = {each["sha256"]: each for _, _, each in uses}
    if len(candidates) > 1:
        listing = "".join(f"\n  {each['path']}  ({each['test']})" for each in candidates.values())
        raise RedfirstError(
            f"Several candidates were compared with {reference}. Run only the test of one:{listing}"
        )
    [candidate] = (last_run.unchanged(corpus, each) for each in candidates.values())
    if storage.digest(candidate) == storage.digest(reference):
        raise RedfirstError(
            f"{reference} already is the last run's candidate, so there is nothing to approve."
        )
    return uses[0][1], candidate, [defect for defect, _, _ in uses]


def _is_excused_relapse(
    corpus: Corpus, defect: Defect, compared: Comparison, candidate: Path, despite: Collection[str]
) -> bool:
    """Raise if the candidate looks like the rejected artifact, unless the person has overruled that."""
    artifact = compared.artifact
    pin = artifact.pin_for(compared.reference, corpus.root)
    if not pin and compared.result["cause"] == "unpinned":
        raise RedfirstError(
            f"{artifact.name} has no counterpart, so nothing could tell whether the new reference has its "
            f"defect. First run:\n  {command('redfirst', 'pin', defect.name)}"
        )
    places = at_fault(artifact, compared.findings)
    counterpart = pin.path if pin else corpus.root / compared.reference
    refused = f"the rejected {artifact.name} ({artifact.reason or defect.name}), so nothing was approved."
    if defect.about != "bytes" and content.same(candidate, artifact.path):
        raise RedfirstError(
            f"The candidate for {compared.reference} has the same content as {refused} Mend the build."
        )
    is_alike = shows_the_fault(candidate, artifact.path, counterpart, places)
    if is_alike and artifact.name not in despite:
        at = " or ".join(map(str, places[:3])) or "the fault"
        raise RedfirstError(
            f"The candidate for {compared.reference} looks, at {at}, like {refused} Mend the build.\n"
            f"If the complaint is about another place, name it:\n"
            f"  {command('redfirst', 'pin', defect.name, '--where', 'PLACE')}\n"
            f"If you have looked and the fault is not there, approve again with --despite {artifact.name}"
        )
    return is_alike


def _record(
    corpus: Corpus, defect: Defect, compared: Sequence[Comparison], new: dict[str, Path], reason: str
) -> None:
    """Retire the accepted artifacts that matched an old reference, and leave the waiver that tells of it."""
    affected = [each for each in compared if each.reference in new]
    unpinned = (each.artifact for each in affected if not each.artifact.pin_for(each.reference, corpus.root))
    for artifact in dict.fromkeys(each for each in unpinned if each.role == "accepted"):
        writing.retire(corpus, defect.name, f"accepted/{artifact.name}", reason, approved=True)
        say(f"Retired {artifact.name}, which shows the old design.")
    changes = [
        {
            "for": name,
            "old": writing.keep_reference(corpus, defect, corpus.root / name),
            "sha256": storage.digest(new[name]),
        }
        for name in dict.fromkeys(each.reference for each in affected)
    ]
    if changes:
        writing.decide(corpus, defect, "waiver", {"reason": reason, "references": changes})


def _overwrite(reference: Path, candidate: Path) -> None:
    if candidate.is_file() and reference.is_file():
        disk.write_whole(reference.resolve(), candidate.read_bytes())
    else:
        disk.remove(reference)
        storage.copy(candidate, reference)
