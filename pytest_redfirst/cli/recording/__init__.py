"""`reject` and `accept`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from textwrap import fill
from typing import Any

import click

from ...corpus import writing
from ...corpus.kinds import IMAGE
from ...corpus.last_run import last_candidate
from ...corpus.names import did_you_mean, folded
from ...corpus.place import spelt
from ...corpus.reading import Corpus
from ...corpus.records import Artifact, Defect, Role
from ...errors import RedfirstError
from ...report.model import Report
from ...shell import command
from ...text import counted
from ...verdicts.escapes import is_escape
from .. import counterparts, old_code
from ..project import needs_words, open_corpus, say
from ..running import run_gates
from . import checks, complaint
from .starter import starter_test

_RUN_THE_GATES = "  pytest -m red_first --redfirst-report"
_MOST_LISTED = 12
_ANY_PATH = click.Path(path_type=Path, readable=False)


def _code_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--patch", metavar="FILE", type=_ANY_PATH, help="Code: a patch to today's source files."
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
@click.argument("paths", nargs=-1, metavar="[PATH]", type=_ANY_PATH)
@click.option("--reason", required=True, callback=needs_words, help="What is wrong with it.")
@click.option("--where", metavar="CHARS|X,Y,W,H|all", help="The place that a checker's findings must touch.")
@click.option(
    "--picture",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A crop or a screenshot that shows the complaint. It is kept for reports, and no gate faces it.",
)
@click.option(
    "--as-artifact", is_flag=True, help="PATH is the build itself, though it looks like a picture of one."
)
@click.option("--again", is_flag=True, help="The same complaint was made before: trip now.")
@click.option("--deliberate", is_flag=True, help="A breakage made on purpose. It counts as no rejection.")
@click.option("--replaces", metavar="NAME", help="A fresh recording of an artifact that has gone stale.")
@click.option(
    "--fix", metavar="COMMIT", help="Code: the source files as they were before this commit fixed them."
)
@_code_options
def reject(
    defect: str, paths: tuple[Path, ...], picture: Path | None, as_artifact: bool, again: bool, **fields: Any
) -> None:
    """Record PATH, a file or a folder, as showing DEFECT. With no PATH, the candidate of the last run."""
    if again and (fields["deliberate"] or fields["replaces"]):
        raise click.UsageError(
            "--again counts a rejection, and --deliberate and --replaces say that it is none."
        )
    corpus, fields["where"] = open_corpus(), spelt(fields["where"] or "")
    pictures = [picture] if picture else []
    stale = checks.replaceable(corpus, defect, fields["replaces"]) if fields["replaces"] else None
    is_code = any(fields[option] for option in ("code", "revision", "patch", "fix"))
    may_be_a_picture = len(paths) == 1 and not (is_code or as_artifact or picture)
    if may_be_a_picture and (found := complaint.of(corpus, defect, paths[0], fields["where"])):
        say(
            f"{paths[0]} is a picture of the complaint, so the build that the gates judge is recorded "
            "with it."
        )
        pictures, paths, fields["where"] = [paths[0]], (found.build,), found.where
    artifact, changed, known = added = _record(corpus, defect, "rejected", paths, fields, again)
    if stale and IMAGE.has(stale.path) and not artifact.code and complaint.shows(stale.path, artifact.path):
        pictures.append(stale.path)
    for each in pictures:
        writing.add_picture(
            corpus, corpus.reopened().defect(defect).artifact(f"rejected/{artifact.name}"), each
        )
    if not changed:
        added_now = "only the picture was added" if pictures else "nothing was added"
        say(f"These bytes are already on record as {artifact.name}, so {added_now}.")
        say("Next: if the same complaint has now been made twice, add --again. Otherwise run:")
        say(_RUN_THE_GATES)
        return
    say(f"Recorded {corpus.relative(artifact.path)}")
    earlier = known.live("rejected") if known else []
    is_new = not artifact.code and all(each.name != artifact.name for each in earlier)
    report = _try_the_gates(corpus, artifact) if is_new and checks.may_have_gates(corpus, defect) else None
    if known is None:
        _welcome(corpus, artifact, has_gates=bool(report and report["gates"]))
    _next_after_rejection(added.after, artifact, bool(report and _face_the_gates(corpus, artifact, report)))


@click.command()
@click.argument("defect")
@click.argument("paths", nargs=-1, metavar="[PATH]", type=_ANY_PATH)
@click.option("--reason", callback=needs_words, help="Why it is good.")
@click.option("--replaces", metavar="NAME", help="A fresh recording of an artifact that has gone stale.")
@_code_options
def accept(defect: str, paths: tuple[Path, ...], **fields: Any) -> None:
    """Record PATH as free of DEFECT. With no PATH, the candidate of the last run."""
    corpus = open_corpus()
    artifact, changed, known = _record(corpus, defect, "accepted", paths, fields)
    say(f"{'Recorded' if changed else 'Already on record:'} {corpus.relative(artifact.path)}")
    if not (known and known.live("rejected")):
        hint = "" if known else did_you_mean(defect, _other_defects(corpus, artifact))
        say(f"{artifact.defect} has no rejected artifact yet.{hint}\nNext: record one:")
        say(f"  {command('redfirst', 'reject', artifact.defect, 'PATH', '--reason', '...')}")
        return
    waiting = [] if artifact.code else counterparts.awaiting_first_accept(corpus.reopened().defect(defect))
    if waiting and checks.may_have_gates(corpus, defect) and (report := _try_the_gates(corpus, artifact)):
        counterparts.pin_accepted(corpus, artifact, waiting, report["gates"])
    say(f"Next: see that every gate of {artifact.defect} is green on it:\n{_RUN_THE_GATES}")


def _record(
    corpus: Corpus,
    defect: str,
    role: Role,
    paths: tuple[Path, ...],
    fields: dict[str, Any],
    again: bool = False,
) -> writing.Added:
    options = {name: fields.pop(name, None) for name in ("code", "revision", "patch", "fix")}
    if old := old_code.gather(corpus, paths, **options):
        if fields.get("where"):
            raise click.UsageError(
                "--where is a place on a font or a picture. For code, give the gate match=."
            )
        added = old_code.record(corpus, defect, role, old, fields, again)
        _list_code(old)
        if old.fixed and role == "rejected" and not added.artifact.fix:
            say(f"The fix, stored as its counterpart: {old_code.difference(old.changes, old.fixed)}")
        return added
    if len(paths) > 1:
        raise click.UsageError(
            f"Give one PATH, not {len(paths)}. Files that belong together go in as a folder, "
            "and source files with --code."
        )
    if not paths and Path(defect).is_file() and not corpus.find(defect):
        raise click.UsageError(f"{defect} is a file. Name the defect first, and then its PATH.")
    path, name = (paths[0], "") if paths else last_candidate(corpus, defect)
    if role == "accepted" or fields["replaces"]:
        checks.refuse_rejected_content(corpus, defect, path)
    source = None if name else corpus.name_in_project(path)
    fields["source"] = None if complaint.is_kept(source) else source
    return writing.add(corpus, defect, role, path, fields, name=name, again=again)


def _list_code(old: old_code.OldCode) -> None:
    modules_first = sorted(old.changes, key=lambda name: not name.endswith(".py"))
    held = [name + " (absent)" * (old.changes[name] is None) for name in modules_first]
    for heading, names in (("Code", held), ("Left out, as part of today's tests", old.left_out)):
        if names:
            more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
            say(f"{heading}: {', '.join(names[:_MOST_LISTED])}{more}")


def _other_defects(corpus: Corpus, artifact: Artifact) -> list[str]:
    return [name for name in corpus.names() if folded(name) != folded(artifact.defect)]


def _welcome(corpus: Corpus, artifact: Artifact, *, has_gates: bool) -> None:
    others = [] if has_gates else _other_defects(corpus, artifact)
    say(f"{artifact.defect} is a new defect.{did_you_mean(artifact.defect, others)}")
    if others:
        say("If it is one of these by another name, record it there instead:")
        say(fill(", ".join(others), 79, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False))
    if not (has_gates or (artifact.code and checks.may_have_gates(corpus, artifact.defect))):
        say(f"\nIt has no gate yet. Mark a test, or start from this:\n\n{starter_test(artifact)}")


def _try_the_gates(corpus: Corpus, artifact: Artifact) -> Report | None:
    try:
        return run_gates(corpus, artifact.defect)
    except RedfirstError as error:
        say(f"It is not known what the gates make of it: {error}")
        return None


def _face_the_gates(corpus: Corpus, artifact: Artifact, report: Report) -> bool:
    """Pin its references, and note an escape. True if the gates catch it along with the earlier ones."""
    if artifact.rejections and is_escape(artifact, report["gates"]):
        writing.mark_escape(corpus, artifact)
        say("This is an escape: the gates that were proven until now pass it.")
    is_pinned = counterparts.pin_rejected(corpus, artifact, report["gates"])
    results = [each for gate in report["gates"] for each in gate["artifacts"] if each["role"] == "rejected"]
    return bool(results) and all(
        each["outcome"] == "red"
        or (is_pinned and each["name"] == artifact.name and each["cause"] == "unpinned")
        for each in results
    )


def _next_after_rejection(defect: Defect, artifact: Artifact, is_caught: bool) -> None:
    trips = defect.tripped and bool(artifact.rejections)
    if trips:
        say(f"{defect.name} has {counted(len(defect.rejections), 'rejection')}, so the breaker has tripped.")
    if is_caught:
        say("Next: its gates already fail on this one. Mend the candidate, then run:\n  redfirst status")
    elif trips and artifact.code:
        say(
            "Next: patch nothing until a test fails on all the recorded code. To see the "
            f"proof:\n{_RUN_THE_GATES}"
        )
    elif trips:
        say("Next: patch nothing until a gate fails on every rejected artifact. To have one written:")
        say(f"  {command('redfirst', 'suggest', defect.name)}")
    else:
        say(f"Next: make a gate fail on it, and see the proof:\n{_RUN_THE_GATES}")
