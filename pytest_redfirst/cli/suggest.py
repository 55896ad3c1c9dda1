"""`suggest`."""

from __future__ import annotations

import glob
from pathlib import Path

import click

from ..breaker.validation.candidates import recorded_sources
from ..corpus.kinds import FONT, IMAGE
from ..corpus.last_run import last_candidate
from ..corpus.names import suffix_of
from ..corpus.place import Place, spelt
from ..corpus.reading import Corpus
from ..corpus.records import Defect
from ..errors import CorpusError, RedfirstError
from ..layout.chunk import geometry_of
from ..sandbox import Child
from ..shell import command
from ..text import inert
from .project import open_corpus
from .running import ask_pytest


@click.command()
@click.argument("name", metavar="DEFECT")
@click.option("--candidate", metavar="PATH", help="The file, or a glob, that the gate is to judge.")
@click.option(
    "--where",
    metavar="CHARS|X,Y,W,H|all",
    default="",
    help="The place of the complaint, if no record has it.",
)
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the module as this new file.",
)
def suggest(name: str, candidate: str | None, where: str, output: Path | None) -> None:
    """Print a test module with a gate for DEFECT. Notes go to standard error.

    Exits with 1, and lists what it found, if no check is known to be about the complaint.
    """
    corpus = open_corpus()
    defect, where = corpus.defect(name), spelt(where)
    _require_rejected_files(defect)
    _check_place(defect, where)
    path = Path(candidate).resolve() if candidate else _usual_candidate(corpus, defect)
    if path and path.is_relative_to(corpus.folder.resolve()):
        raise RedfirstError(f"{path} is in the corpus. The candidate is the file that your build makes.")
    pattern = corpus.relative(
        path or corpus.root / f"build/candidate{suffix_of(defect.live('rejected')[0].name)}"
    )
    if "{" in pattern and path and path.exists():
        # In a marker, a name in braces stands for a parameter of the test.
        pattern = glob.escape(pattern).replace("{", "[{]")
    # That module imports pytest and the checkers, which the other commands can do without.
    from ..breaker.suggest.plugin import Refusal, Request, Suggester

    child = Child(Suggester, Request(corpus.folder, defect.name, pattern, where))
    answer = ask_pytest(corpus, child, ["--collect-only", "--continue-on-collection-errors"], "the checks")
    if isinstance(answer, Refusal):
        raise RedfirstError(answer.message)
    notes = answer["notes"]
    if path is None and _is_capture(defect.live("rejected")[0].path):
        notes.append(
            "What was rejected is a capture, and no file is known to hold today's. In the test that has the "
            "page or figure, give the same check to the `gate` fixture: gate(DEFECT, CHECK, page)."
        )
    elif path is None:
        notes.append(f"The candidate is not known. Put its path in place of {pattern}, or give --candidate.")
    if output:
        _save(output, answer["source"])
        notes += answer["caveats"]
    else:
        click.echo(answer["source"].encode(), nl=False)
    step = (
        f"Saved {output}\nNext:" if output else "Next: save the module among the tests (--output does), and"
    )
    if answer["is_snapshot"] and (where or defect.outdated):
        # The place is the user's own answer, so this command may be pasted.
        pin = command("redfirst", "pin", defect.name, *(["--where", where] if where else []))
        step += f" keep the reference with the complaint:\n  {pin}\nThen"
    click.echo(inert("\n".join([*notes, f"{step} see the proof:\n  redfirst status"])), err=True)


def _require_rejected_files(defect: Defect) -> None:
    if defect.damage:
        raise CorpusError(defect.damage)
    if not defect.live("rejected"):
        reject = command("redfirst", "reject", defect.name, "PATH", "--reason", "...")
        raise RedfirstError(
            f"{defect.name} has no live rejected artifact to measure. Record one:\n  {reject}"
        )
    if all(artifact.code for artifact in defect.live("rejected")):
        raise RedfirstError(
            f"The rejected artifacts of {defect.name} are code, which no built-in check measures. Write a "
            "test that fails on that code and mark it with @red_first, or hand the defect to a person:\n"
            f"  {command('redfirst', 'escalate', defect.name, '--reason', '...')}"
        )


def _check_place(defect: Defect, where: str) -> None:
    if not where:
        return
    place, files = Place.parse(where), [each for each in defect.live("rejected") if not each.code]
    if all(each.where and Place.parse(each.where) != place for each in files):
        raise RedfirstError(
            f"The records of {defect.name} already name the place, {files[0].where}, and a proof goes by "
            "that. Leave out --where."
        )
    if place.chars and all(IMAGE.has(each.path) for each in files):
        raise RedfirstError(f"{where!r} is no place on a picture. Give a box, as X,Y,W,H.")
    if place.box and all(FONT.has(each.path) for each in files):
        raise RedfirstError(f"{where!r} is a box, and a font has none. Give the characters, with no commas.")


def _is_capture(path: Path) -> bool:
    return path.is_file() and geometry_of(path.read_bytes()) is not None


def _usual_candidate(corpus: Corpus, defect: Defect) -> Path | None:
    """Where the rejected files were recorded from, or else what the last run judged."""
    if sources := recorded_sources(corpus, defect):
        return sources[0]
    try:
        path, made_in_a_test = last_candidate(corpus, defect.name)
    except CorpusError:
        return None
    return None if made_in_a_test else path


def _save(path: Path, source: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(source)
    except OSError as error:
        raise RedfirstError(f"{path} cannot be made as a new file: {error.strerror}.") from None
