"""Validation by a second corpus. Nothing here names one of its files: the author must not learn them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ... import content, git
from ...corpus import storage
from ...corpus.decisions import HiddenExample
from ...corpus.reading import Corpus
from ...corpus.records import Artifact, Defect
from ...errors import CorpusError, RedfirstError
from ...text import counted
from ...verdicts.results import HiddenCounts
from ...verdicts.validations import standing_fails
from .answers import Conclusion, Sample


def hidden_artifacts(corpus: Corpus, defect: Defect, folder: Path) -> list[Artifact]:
    """The folder's examples of the defect. One with no rejected example is refused."""
    try:
        hidden = Corpus(folder, corpus.root).find(defect.name)
        damaged = bool(hidden and hidden.damage)
    except CorpusError:
        hidden, damaged = None, True
    if damaged:
        raise RedfirstError(
            f"The hidden examples of {defect.name} in {folder} are damaged. Whoever keeps them can see how "
            "with `pytest -o redfirst_corpus=DIR`."
        )
    if hidden is None or not hidden.live("rejected"):
        raise RedfirstError(
            f"{folder} has no rejected example of {defect.name}, so it could show nothing. "
            f"They belong in {folder / defect.name / 'rejected'}."
        )
    return hidden.live()


def unseen_examples(
    corpus: Corpus, defect: Defect, hidden: Sequence[Artifact], candidates: Sequence[Sample]
) -> list[HiddenExample]:
    """What is recorded of the hidden artifacts. If the author can see one of them, the set is refused.

    An example that failed the gates before and has since been taken into the corpus is listed too. The gates
    face it there, in the same run, so it need no longer be in the set.
    """
    digest = storage.digest if defect.about == "bytes" else content.digest

    def example(artifact: Artifact) -> HiddenExample:
        return HiddenExample(artifact.role, artifact.sha256, digest(artifact.path))

    def digests(paths: Sequence[Path]) -> Iterator[str]:
        for path in paths:
            with suppress(RedfirstError):
                yield digest(path)

    examples = [example(each) for each in hidden]
    recorded = [each for name in corpus.names() for each in corpus.defect(name).artifacts]
    suffixes = {each.path.suffix.lower() for each in hidden}
    in_the_corpus = {each.recorded_sha256 for each in recorded}.union(
        digests([a.path for a in recorded if a.defect == defect.name or a.path.suffix.lower() in suffixes])
    )
    in_the_project = {each.content for each in candidates}.union(digests(_tracked(corpus.root, suffixes)))
    in_git = _held_by_git(corpus.root, hidden)
    for where, seen in (
        ("already in the corpus", [not in_the_corpus.isdisjoint(each[1:]) for each in examples]),
        (
            "held by the repository, or a copy of a candidate",
            [each.content in in_the_project or held for each, held in zip(examples, in_git, strict=True)],
        ),
    ):
        if any(seen):
            raise RedfirstError(
                f"The hidden folder has {counted(sum(seen), 'example')} that the author can see: {where}. "
                "Hidden examples must be new."
            )
    failed = {
        version for fail in standing_fails(defect, ()) for each in fail.examples for version in each[1:]
    }
    taken_in = [
        each for each in map(example, defect.live() if failed else ()) if failed.intersection(each[1:])
    ]
    return sorted(examples + taken_in)


def _tracked(root: Path, suffixes: set[str]) -> list[Path]:
    """The repository's files that have one of these suffixes. Decoding all the others would take long."""
    if (top := git.top_if_any(root)) is None:
        return []
    paths = [top / name for name in git.names(top, "ls-files", "-z")]
    return [path for path in paths if path.suffix.lower() in suffixes and path.is_file()]


def _held_by_git(root: Path, artifacts: Sequence[Artifact]) -> list[bool]:
    """For each artifact, whether Git has all its files, under any name and from any commit."""
    if git.top_if_any(root) is None:
        return [False] * len(artifacts)
    files = [
        [file for _, file in storage.files_in(each.path) if file.stat().st_size]
        if each.path.is_dir()
        else [each.path]
        for each in artifacts
    ]
    listing = b"".join(os.fsencode(file) + b"\n" for own in files for file in own)
    hashes = git.run(root, "hash-object", "--no-filters", "--stdin-paths", input=listing)
    # Without this, a partial clone would ask its server for each object that it lacks.
    lines = git.run(root, "cat-file", "--batch-check", input=hashes, env={"GIT_NO_LAZY_FETCH": "1"})
    held = (not line.endswith(b" missing") for line in lines.splitlines())
    return [{next(held) for _ in own} == {True} for own in files]


def hidden_conclusion(counts: HiddenCounts, stage_holds: bool, candidates: list[str]) -> Conclusion:
    reason = (
        f"The gates caught {counts['caught']} of {counts['rejected']} hidden rejected examples, "
        f"and passed {counts['passed']} of {counts['accepted']} accepted."
    )
    right = 0 < counts["caught"] == counts["rejected"] and counts["passed"] == counts["accepted"]
    if right and not stage_holds:
        return Conclusion("fail", f"{reason} But in that run they did not pass the candidate.", candidates)
    return Conclusion("pass" if right else "fail", reason, candidates)
