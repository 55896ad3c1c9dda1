"""`reject` and `accept`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from textwrap import fill
from typing import Any

import click

from ..corpus import writing
from ..corpus.last_run import last_candidate
from ..corpus.names import did_you_mean, folded
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect, Role
from ..errors import RedfirstError
from ..shell import command
from ..text import counted
from ..verdicts.escapes import is_escape
from . import old_code
from .project import needs_words, open_corpus, say
from .running import run_gates
from .starter import starter_test

_RUN_THE_GATES = "  pytest -m red_first --redfirst-report"
_MOST_LISTED = 12


def _code_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--patch",
            metavar="FILE",
            type=click.Path(path_type=Path, readable=False),
            help="Code: a patch to today's source files.",
        ),
        click.option(
            "--revision",
            metavar="REV",
            help="Code: each PATH as it was at REV. With no PATH, the files that differ, tests aside.",
        ),
        click.option(
            "--code", is_flag=True, help="Code: each PATH is a source file or folder, as it stands."
        ),
    ):
        function = option(function)
    return function


@click.command()
@click.argument("defect")
@click.argument("paths", nargs=-1, metavar="[PATH]", type=click.Path(path_type=Path, readable=False))
@click.option("--reason", required=True, callback=needs_words, help="What is wrong with it.")
@click.option("--where", metavar="CHARS|X,Y,W,H", help="The place that a checker's findings must touch.")
@click.option("--again", is_flag=True, help="The same complaint was made before: trip now.")
@click.option("--deliberate", is_flag=True, help="A breakage made on purpose. It counts as no rejection.")
@click.option("--replaces", metavar="NAME", help="A fresh recording of an artifact that has gone stale.")
@_code_options
def reject(defect: str, paths: tuple[Path, ...], again: bool, **fields: Any) -> None:
    """Record PATH, a file or a folder, as showing DEFECT. With no PATH, the candidate of the last run."""
    if again and (fields["deliberate"] or fields["replaces"]):
        raise click.UsageError(
            "--again counts a rejection, and --deliberate and --replaces say that it is none."
        )
    corpus = open_corpus()
    artifact, changed, known = added = _record(corpus, defect, "rejected", paths, fields, again)
    if not changed:
        say(f"These bytes are already on record as {artifact.name}, so nothing was added.")
        say("Next: if the same complaint has now been made twice, add --again. Otherwise run:")
        say(_RUN_THE_GATES)
        return
    say(f"Recorded {corpus.relative(artifact.path)}")
    is_caught = False
    if known is None:
        _welcome(corpus, artifact)
    elif (earlier := known.live("rejected")) and artifact.rejections and not artifact.code:
        is_new = all(each.name != artifact.name for each in earlier)
        is_caught = is_new and _try_the_gates(corpus, artifact)
    _next_after_rejection(added.after, artifact, is_caught)


@click.command()
@click.argument("defect")
@click.argument("paths", nargs=-1, metavar="[PATH]", type=click.Path(path_type=Path, readable=False))
@click.option("--reason", callback=needs_words, help="Why it is good.")
@click.option("--replaces", metavar="NAME", help="A fresh recording of an artifact that has gone stale.")
@_code_options
def accept(defect: str, paths: tuple[Path, ...], **fields: Any) -> None:
    """Record PATH as free of DEFECT. With no PATH, the candidate of the last run."""
    corpus = open_corpus()
    artifact, changed, known = _record(corpus, defect, "accepted", paths, fields)
    say(f"{'Recorded' if changed else 'Already on record:'} {corpus.relative(artifact.path)}")
    if known and known.live("rejected"):
        say(f"Next: see that every gate of {artifact.defect} is green on it:\n{_RUN_THE_GATES}")
    else:
        hint = "" if known else did_you_mean(defect, _other_defects(corpus, artifact))
        say(f"{artifact.defect} has no rejected artifact yet.{hint}\nNext: record one:")
        say(f"  {command('redfirst', 'reject', artifact.defect, 'PATH', '--reason', '...')}")


def _record(
    corpus: Corpus,
    defect: str,
    role: Role,
    paths: tuple[Path, ...],
    fields: dict[str, Any],
    again: bool = False,
) -> writing.Added:
    if old := _gather_code(corpus, paths, fields.pop("code"), fields.pop("revision"), fields.pop("patch")):
        if fields.get("where"):
            raise click.UsageError(
                "--where is a place on a font or a picture. For code, give the gate match=."
            )
        added = old_code.record(corpus, defect, role, old, fields, again)
        _list_code(old)
        return added
    if len(paths) > 1:
        raise click.UsageError(
            f"Give one PATH, not {len(paths)}. Files that belong together go in as a folder, "
            "and source files with --code."
        )
    if not paths and Path(defect).is_file() and not corpus.find(defect):
        raise click.UsageError(f"{defect} is a file. Name the defect first, and then its PATH.")
    path, name = (paths[0], "") if paths else last_candidate(corpus, defect)
    fields["source"] = None if name else corpus.name_in_project(path)
    return writing.add(corpus, defect, role, path, fields, name=name, again=again)


def _gather_code(
    corpus: Corpus, paths: tuple[Path, ...], code: bool, revision: str | None, patch: Path | None
) -> old_code.OldCode | None:
    if patch is not None:
        if paths or code or revision is not None:
            raise click.UsageError("--patch names its own files. Give no PATH, --code or --revision with it.")
        return old_code.from_patch(corpus, patch)
    if revision is not None:
        return old_code.at_revision(corpus, revision, paths)
    if code and not paths:
        raise click.UsageError("--code needs the source files, as in: --code src/rule.py")
    return old_code.as_it_stands(corpus, paths) if code else None


def _list_code(old: old_code.OldCode) -> None:
    modules_first = sorted(old.changes, key=lambda name: not name.endswith(".py"))
    held = [name + " (absent)" * (old.changes[name] is None) for name in modules_first]
    for heading, names in (("Code", held), ("Left out, as part of today's tests", old.left_out)):
        if names:
            more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
            say(f"{heading}: {', '.join(names[:_MOST_LISTED])}{more}")


def _other_defects(corpus: Corpus, artifact: Artifact) -> list[str]:
    return [name for name in corpus.names() if folded(name) != folded(artifact.defect)]


def _welcome(corpus: Corpus, artifact: Artifact) -> None:
    others = _other_defects(corpus, artifact)
    say(f"{artifact.defect} is a new defect.{did_you_mean(artifact.defect, others)}")
    if others:
        say("If it is one of these by another name, record it there instead:")
        say(fill(", ".join(others), 79, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False))
    say(f"\nIf it has no gate yet, start from this:\n\n{starter_test(artifact)}")


def _try_the_gates(corpus: Corpus, artifact: Artifact) -> bool:
    """Note an escape. True if the gates catch every rejected artifact, this one included."""
    try:
        report = run_gates(corpus, artifact.defect)
    except RedfirstError as error:
        say(f"It is not known whether the gates catch it: {error}")
        return False
    if is_escape(artifact, report["gates"]):
        writing.mark_escape(corpus, artifact)
        say("This is an escape: the gates that were proven until now pass it.")
    return any(each["name"] == artifact.defect and not each["uncaught"] for each in report["defects"])


def _next_after_rejection(defect: Defect, artifact: Artifact, is_caught: bool) -> None:
    trips = defect.tripped and bool(artifact.rejections)
    if trips:
        say(f"{defect.name} has {counted(len(defect.rejections), 'rejection')}, so the breaker has tripped.")
    if is_caught:
        say("Next: its gates already fail on this one. Mend the candidate, then run:\n  redfirst status")
    elif trips:
        say("Next: patch nothing until a gate fails on every rejected artifact. Start with:")
        say(f"  {command('redfirst', 'diagnose', defect.name)}")
    else:
        say(f"Next: make a gate fail on it, and see the proof:\n{_RUN_THE_GATES}")
