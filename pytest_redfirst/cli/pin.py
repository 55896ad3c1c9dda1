"""`pin`: give artifacts their own reference, so that their proof outlives a redesign."""

from __future__ import annotations

from pathlib import Path

import click

from ..corpus import writing
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..errors import RedfirstError
from ..text import counted
from .project import open_corpus, say
from .running import run_gates


@click.command()
@click.argument("defect")
@click.option(
    "--reference",
    type=click.Path(exists=True, path_type=Path),
    help="Pin this file, where the gates' reference is no file or has already moved on.",
)
def pin(defect: str, reference: Path | None) -> None:
    """Store with each artifact of DEFECT that has none the reference that its gates compare it with today."""
    corpus = open_corpus()
    found = corpus.defect(defect)
    if reference:
        wanted = {each: {"": reference} for each in found.live() if not each.pins and not each.code}
    else:
        wanted = _compared_today(corpus, found)
    if wanted:
        writing.pin(corpus, found.name, wanted)
        names = sorted({corpus.relative(path) for each in wanted.values() for path in each.values()})
        say(f"Pinned {', '.join(names)} for {counted(len(wanted), 'artifact')} of {found.name}.")
    else:
        say(f"Each artifact of {found.name} already has its reference.")
    say("Next: commit the corpus, and see the proof:\n  pytest -m red_first --redfirst-report")


def _compared_today(corpus: Corpus, defect: Defect) -> dict[Artifact, dict[str, Path]]:
    by_name = {(artifact.role, artifact.name): artifact for artifact in defect.live()}
    compared = {
        (by_name[result["role"], result["name"]], reference)
        for gate in run_gates(corpus, defect.name)["gates"]
        for result in gate["artifacts"]
        for reference in result["references"]
        if gate["defect"] == defect.name and gate["faces"] == "files"
    }
    if not compared:
        raise RedfirstError(
            f"No gate of {defect.name} compared its artifacts with a reference, so there is nothing to pin. "
            "Write the gate first, or name the file with --reference."
        )
    wanted: dict[Artifact, dict[str, Path]] = {}
    for artifact, reference in sorted(compared, key=lambda each: each[1]):
        if artifact.pin_for(reference, corpus.root):
            continue
        if not reference:
            raise RedfirstError(
                "A gate's reference is no file. Save it as one, and name that with --reference."
            )
        wanted.setdefault(artifact, {})[reference] = corpus.root / reference
    return wanted
