"""The evidence that the commits of a branch held on the way, and that may be gone from its tip."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .. import git
from ..corpus.reading import Corpus
from ..errors import CorpusError
from ..verdicts.weakening.records import Version
from .differences import Differences
from .export import Export

# `--full-history` keeps a side branch whose evidence a merge dropped.
_LOG = ("log", "--reverse", "--topo-order", "--full-history", "--no-merges", "--no-show-signature")
_FILES_WRITTEN = ("--format=%H", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AMT", "--root", "-z")


def versions(base: Differences) -> Iterator[Version]:
    """Oldest first, the versions of each defect in which the branch wrote a file that is not so now."""
    folders = [base.exported(base.today.folder), base.corpus.folder]
    for folder in dict.fromkeys(each for each in folders if each.is_relative_to(base.export.folder)):
        yield from _versions_in(base, folder)


def _is_about_bytes(base: Differences, name: str) -> bool:
    with suppress(CorpusError):
        return bool((defect := base.today.find(name)) and defect.about)
    return False


def _versions_in(base: Differences, folder: Path) -> Iterator[Version]:
    repository = base.export.owner(folder)
    top, prefix = repository.top, "".join(f"{part}/" for part in folder.relative_to(repository.folder).parts)
    pathspec = ("--", f":(literal){prefix}" if prefix else ".")
    written: list[tuple[str, str, str]] = []
    commit, words = "", iter(git.names(top, *_LOG, *_FILES_WRITTEN, f"{repository.commit}..HEAD", *pathspec))
    for word in words:
        if word.lstrip().startswith(":"):
            written.append((commit, next(words), word.split()[3]))
        else:
            commit = word
    if not written:
        return

    def defect_of(name: str) -> str:
        return name.removeprefix(prefix).partition("/")[0]

    tip = Export(top, "HEAD", base.scratch / "tip").blobs
    edited = set(git.names(top, "diff", "--name-only", "--no-renames", "-z", "HEAD", *pathspec))
    rewritten = {defect_of(name) for _, name, blob in written if tip.get(name) != blob or name in edited}
    # A setting may have been added to a defect that an earlier commit began.
    rewritten |= {name for name in {defect_of(name) for _, name, _ in written} if _is_about_bytes(base, name)}
    touched: dict[tuple[str, str], list[str]] = {}
    for commit, name, _ in written:
        if defect_of(name) in rewritten:
            touched.setdefault((commit, defect_of(name)), []).append(name)
    exports: dict[str, Export] = {}
    for (commit, defect), names in touched.items():
        home = base.scratch / f"commit-{commit[:12]}"
        if commit not in exports:
            exports[commit] = Export(top, commit, home / repository.folder.relative_to(base.export.folder))
            base.exports.append(exports[commit])
        export = exports[commit]
        base.write(export, (name for name in export.blobs if name.startswith(f"{prefix}{defect}/")))
        corpus = Corpus(export.folder / prefix, home / base.root.relative_to(base.top))
        files = [export.folder / name for name in names]
        yield Version(corpus, defect, {path for file in files for path in (file, *file.parents)})
