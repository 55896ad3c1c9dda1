"""Gathering code for `reject` and `accept`: files as they stand, files at a revision, or a patch."""

from __future__ import annotations

import codecs
import dataclasses
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import click

from .. import git
from ..corpus import code, patches, sources, writing
from ..corpus.names import is_litter
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect, Role
from ..corpus.sources import Changes
from ..corpus.suite import Suite
from ..errors import CorpusError
from ..text import counted
from .project import say

MOST_FILES = 5000

_PLAIN_FILE = "100"
_GIT_HEADER = re.compile(rb'^diff --git "?(.)/.* "?(?!\1)./', re.MULTILINE)
_DOCS = re.compile(
    r"(docs?|\.github|changelog\.d|changes|news)/|[^/]*\.(md|rst)$|(authors|change(log|s)|history|news)(\.txt)?$",
    re.IGNORECASE,
)
_TESTS_STAY = "Today's tests are what must fail on the old code, so they are never part of it."


class OldCode(NamedTuple):
    """The code that a command is about to record."""

    changes: Changes
    left_out: list[str]
    """Files that were in reach, but belong to the tests."""
    source: str = ""
    patch_name: str = ""
    fixed: Changes | None = None
    """The counterpart: the same files with the fix."""


def gather(
    corpus: Corpus,
    paths: Sequence[Path],
    code: bool,
    revision: str | None,
    patch: Path | None,
    fix: str | None,
) -> OldCode | None:
    """The code that the options of `reject` or `accept` name. None if they name a file."""
    if patch is not None:
        if paths or code or revision is not None or fix is not None:
            raise click.UsageError(
                "--patch names its own files. Give no PATH, --code, --revision or --fix with it."
            )
        return from_patch(corpus, patch)
    if fix is not None:
        if revision is not None:
            raise click.UsageError("Give --fix or --revision, not both.")
        return before_fix(corpus, fix, paths)
    if revision is not None:
        old = at_revision(corpus, revision, paths)
        now = {name: sources.today(corpus.root, name) for name in old.changes}
        return old._replace(fixed=None if now == old.changes else now)
    if code and not paths:
        raise click.UsageError("--code needs the source files, as in: --code src/rule.py")
    return as_it_stands(corpus, paths) if code else None


def before_fix(corpus: Corpus, fix: str, paths: Sequence[Path]) -> OldCode:
    """The files that a commit changed. For a merge, that is all it brought to the branch it was made on."""
    root, named = corpus.root, [_name(corpus, path) for path in paths]
    after = git.commit(root, fix)
    try:
        before = git.commit(root, f"{after}^")
    except git.GitError:
        raise CorpusError(
            f"{fix} is the first commit of this clone, so the code before it is not known. If the clone is "
            "shallow, run `git fetch --unshallow`."
        ) from None
    diff = ("diff", "-z", "--name-only", "--no-renames", "--relative", before, after, "--", *named)
    touched = git.names(root, "--literal-pathspecs", *diff)
    # Docs change with every later commit, and the counterpart would then never equal today's files.
    kept, left_out = _chosen(corpus, (name for name in touched if named or not _DOCS.match(name)), named)
    old, fixed = _files_at(root, before, kept), _files_at(root, after, kept)
    if not (changed := [name for name in kept if old[name] != fixed[name]]):
        raise CorpusError(
            f"{fix} changes no source file{' there' * bool(named)}, so nothing was recorded. Name the commit "
            "that fixed the bug, or for a fix that is not committed give --revision HEAD."
        )
    old, fixed = ({name: files[name] for name in changed} for files in (old, fixed))
    return OldCode(old, left_out, source=before, fixed=fixed)


def _files_at(root: Path, commit: str, names: Sequence[str]) -> Changes:
    rows = (row.split("\t", 1) for row in git.names(root, "ls-tree", "-r", "-z", commit))
    then = {name for about, name in rows if about.startswith(_PLAIN_FILE)}
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        export = git.export(root, commit, Path(scratch), then.intersection(names))
        return {name: sources.today(export, name) for name in names}


def pin_todays(corpus: Corpus, defect: Defect, artifacts: Sequence[Artifact], replace: str | None) -> None:
    """`pin` for code: today's files become the counterpart of each rejected artifact that has none."""
    rejected = [each for each in artifacts if each.role == "rejected" and each.code == "files"]
    if replace is not None and len(pinned := [each.name for each in rejected if each.fix]) > 1:
        raise CorpusError(f"Which counterpart is wrong? Name one with --artifact: {', '.join(pinned)}")
    wanted = {each: _todays(corpus, each) for each in rejected if replace is not None or not each.fix}
    for artifact, now in wanted.items():
        _pin(corpus, artifact, now, replace)
        say(f"Pinned today's files for {artifact.name}: {difference(_as_recorded(corpus, artifact), now)}.")
    if not wanted:
        say(f"The rejected code of {defect.name} already has its counterpart.")


def _as_recorded(corpus: Corpus, artifact: Artifact) -> Changes:
    return code.changes(dataclasses.replace(artifact, moved=()), corpus.root)


def _todays(corpus: Corpus, artifact: Artifact) -> Changes:
    """Today's version of the artifact's files, under the names that it was recorded with."""
    old = _as_recorded(corpus, artifact)
    now = {name: sources.today(corpus.root, code.moved(artifact, name)) for name in old}
    if code.are_alike(now, old):
        raise CorpusError(f"Today's code is that of {artifact.name}. Make the fix first.")
    if all(data is None for data in now.values()):
        raise CorpusError(f"No file of {artifact.name} is there today. Follow them with --moved OLD NEW.")
    return now


def follow_move(corpus: Corpus, artifacts: Sequence[Artifact], old_path: str, new_path: str) -> None:
    """`pin --moved`. A path may start from the project's root, as those in messages do."""
    start = corpus.root if (corpus.root / new_path).exists() and not Path(new_path).exists() else Path()
    old, new = (_name(corpus, start / path) for path in (old_path, new_path))
    if not (corpus.root / new).exists():
        raise CorpusError(f"{new_path} does not exist, so nothing was changed.")
    holders = [
        artifact
        for artifact in artifacts
        if any(PurePosixPath(name).is_relative_to(old) for name in code.names(artifact, corpus.root))
    ]
    if not holders:
        raise CorpusError(f"No live code of this defect holds {old}, so nothing was changed.")
    for artifact in holders:
        if artifact.moved[-1:] != ((old, new),):
            writing.move(corpus, artifact, old, new)
        say(f"In {artifact.name}, {old} now stands for {new}.")


def difference(old: Changes, fixed: Changes) -> str:
    """How large a fix is, so that the user sees it if a counterpart holds much more than that."""
    files = [name for name in old if old[name] != fixed[name]]
    added = removed = 0
    for name in files:
        before, after = (Counter((each[name] or b"").splitlines()) for each in (old, fixed))
        added, removed = added + (after - before).total(), removed + (before - after).total()
    return f"{counted(added, 'line')} added and {removed:,} removed, in {counted(len(files), 'file')}"


def _pin(corpus: Corpus, artifact: Artifact, fixed: Changes, replace: str | None = None) -> None:
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        code.write_files(fixed, folder := Path(scratch, _title(fixed)))
        writing.pin(corpus, artifact.defect, {artifact: [writing.NewPin(folder)]}, replace=replace)


def as_it_stands(corpus: Corpus, paths: Sequence[Path]) -> OldCode:
    named = [_name(corpus, path) for path in paths]
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise CorpusError(f"{path} is neither a file nor a folder, so nothing was recorded.")
    present = [name for each in named for name in _files_today(corpus.root, each)]
    kept, left_out = _chosen(corpus, present, named)
    return OldCode({name: sources.today(corpus.root, name) for name in kept}, left_out)


def at_revision(corpus: Corpus, revision: str, paths: Sequence[Path]) -> OldCode:
    root, named = corpus.root, [_name(corpus, path) for path in paths]
    commit = git.commit(root, revision)
    rows = [row.split("\t", 1) for row in git.names(root, "ls-tree", "-r", "-z", commit)]
    then = {name for about, name in rows if about.startswith(_PLAIN_FILE)}
    links = {name for _, name in rows} - then
    reach: set[str] = set()
    for path, each in zip(paths, named, strict=True):
        found = {name for name in then if PurePosixPath(name).is_relative_to(each)}
        found |= set(_files_today(root, each))
        if each in links or not found:
            cause = f"was a link or a submodule at {revision}" if each in links else "names no file"
            raise CorpusError(f"{path} {cause}, so nothing was recorded.")
        reach |= found
    kept, left_out = _chosen(corpus, (reach if named else _touched_since(root, commit)) - links, named)
    old = _files_at(root, commit, kept)
    if not named:
        old = {name: data for name, data in old.items() if data != sources.today(root, name)}
        if not old:
            raise CorpusError(
                f"No source file differs from {revision}, so nothing was recorded. Name a revision from "
                "before the fix, or record files as they stand with --code PATH."
            )
    return OldCode(old, left_out, source=commit)


def from_patch(corpus: Corpus, file: Path) -> OldCode:
    try:
        with file.open("rb") as stream:
            patch = stream.read(patches.LARGEST_PATCH + 1)
        if patch.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            patch = patch.decode("utf-16").encode()
    except (OSError, UnicodeError) as error:
        raise CorpusError(f"{file} cannot be read: {getattr(error, 'strerror', error)}.") from None
    patch = patches.plain(patch.removeprefix(codecs.BOM_UTF8))
    if not re.search(rb"^(diff --git|@@ -)", patch, re.MULTILINE):
        raise CorpusError(f"{file} is no unified diff. Save the output of `git diff` or `diff -u`.")
    try:
        changes = patches.applied(patch, corpus.root, _folders_to_strip(patch, corpus.root))
    except patches.DoesNotApply as error:
        raise CorpusError(
            f"{file} does not apply to today's code: {error}. A patch must lead from today's code to the "
            "broken code, with some lines of context: break it, save `git diff`, and undo the change."
        ) from None
    kept, left_out = _chosen(corpus, changes, [])
    changes = {name: changes[name] for name in kept}
    if any(
        b"\0" in (data or b"") + (sources.today(corpus.root, name) or b"") for name, data in changes.items()
    ):
        raise CorpusError(f"{file} changes a binary file. Apply it, and record the files with --code.")
    if not code.diff(changes, corpus.root):
        raise CorpusError(f"{file} changes no source file. {_TESTS_STAY if left_out else ''}".strip())
    return OldCode(changes, left_out, patch_name=f"{file.stem}.patch")


def record(
    corpus: Corpus, defect: str, role: Role, old: OldCode, fields: dict[str, Any], again: bool
) -> writing.Added:
    if not old.changes:
        raise CorpusError(f"That holds no source file, so nothing was recorded. {_TESTS_STAY}")
    if role == "rejected" and fields.get("replaces"):
        stale = corpus.defect(defect).artifact(f"rejected/{fields['replaces']}")
        if stale.code and code.are_alike(old.changes, code.counterpart(stale, corpus.root) or {}):
            raise CorpusError(
                f"That is the fixed code, so it cannot replace {stale.name}. Put the defect back."
            )
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        stored = Path(scratch, "code")
        if old.patch_name:
            # Written anew: from the project's root and in one form, however it was made and saved.
            stored.write_bytes(code.diff(old.changes, corpus.root))
            name, fields = old.patch_name, fields | {"code": "patch"}
        else:
            code.write_files(old.changes, stored)
            name, fields = _title(old.changes), fields | {"code": "files", "source": old.source}
        added = writing.add(corpus, defect, role, stored, fields, name=name, again=again)
    if old.fixed and role == "rejected" and not added.artifact.fix:
        _pin(corpus, added.artifact, old.fixed)
    return added


def _title(changes: Changes) -> str:
    paths = [PurePosixPath(name) for name in changes]
    modules = [path for path in paths if path.suffix == ".py"] or paths
    common = PurePosixPath(Path(os.path.commonpath(modules)).as_posix())
    return (common.parent.name if common.stem == "__init__" else common.stem) or "code"


def _name(corpus: Corpus, path: Path) -> str:
    if (name := corpus.name_in_project(path)) is None:
        raise CorpusError(f"{path} is outside the project at {corpus.root}, so nothing was recorded.")
    if (corpus.root.resolve() / name).is_relative_to(corpus.folder.resolve()):
        raise CorpusError(f"{path} is part of the corpus, and no source file.")
    if Suite(corpus.root).is_module(name):
        raise CorpusError(f"{path} is a test. {_TESTS_STAY}")
    return name


def _files_today(root: Path, name: str) -> list[str]:
    """The file itself, or the files of a folder that Git does not ignore."""
    if not (root / name).is_dir():
        return [name] if (root / name).is_file() else []
    with suppress(git.GitError):
        which = ("--cached", "--others", "--exclude-standard")
        if listed := git.names(root, "--literal-pathspecs", "ls-files", "-z", *which, "--", name):
            return [each for each in listed if (root / each).is_file()]
    found = []
    for parent, folders, files in os.walk(root / name):
        folders[:] = [each for each in folders if not sources.is_tools_own(Path(parent, each))]
        found += [Path(parent, file).relative_to(root).as_posix() for file in files if not is_litter(file)]
    return found


def _touched_since(root: Path, commit: str) -> set[str]:
    """Files that may differ. Of those that Git does not track, only modules can be told from stray output."""
    tracked = git.names(root, "diff-index", "-z", "--name-only", "--no-renames", "--relative", commit, "--")
    untracked = git.names(root, "ls-files", "-z", "--others", "--exclude-standard", "--", "*.py")
    folders = {folder for name in untracked for folder in PurePosixPath(name).parents if folder.name}
    tools = {folder for folder in folders if sources.is_tools_own(root / folder)}
    return {*tracked, *(name for name in untracked if tools.isdisjoint(PurePosixPath(name).parents))}


def _chosen(corpus: Corpus, reach: Iterable[str], named: Sequence[str]) -> tuple[list[str], list[str]]:
    """The source files among these, and those that belong to the tests. A file named is always source."""
    kept, left_out, suite = [], [], Suite(corpus.root)
    for name in sorted(set(reach)):
        path = corpus.root / name
        if name in named:
            kept.append(name)
        elif path.is_relative_to(corpus.folder) or sources.why_unstorable(name):
            continue
        elif suite.holds(name):
            left_out.append(name)
        elif not (sources.is_behind_link(corpus.root, name) or (path / ".git").exists()):
            kept.append(name)
    if len(kept) > MOST_FILES:
        raise CorpusError(
            f"That is {len(kept):,} files, and the most is {MOST_FILES:,}. Name those at fault."
        )
    return kept, left_out


def _folders_to_strip(patch: bytes, root: Path) -> int:
    """`git diff` writes a/ and b/ before paths from the repository's top; `diff -u` writes neither."""
    firsts = [name.partition("/") for name in patches.names(patch, 0)]
    has_sides = all(slash and not (root / first).is_dir() for first, slash, _ in firsts)
    strip = int(has_sides or bool(_GIT_HEADER.search(patch)))
    with suppress(git.GitError):
        prefix = git.line(root, "rev-parse", "--show-prefix")
        if all(name.startswith(prefix) for name in patches.names(patch, strip)):
            return strip + prefix.count("/")
    return strip
