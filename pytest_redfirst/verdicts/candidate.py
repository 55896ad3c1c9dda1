"""What is held against a candidate, or against its gate, whatever the test itself says."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..corpus.place import EVERYWHERE, Place
from ..corpus.records import Artifact
from . import refusals
from .results import ArtifactResult, Trial, Verdict

_PLAIN_TYPES = (os.PathLike, str, bytes, dict, (list, tuple))


def not_the_product(candidate: Path, corpus: Path, references: Iterable[Path]) -> Verdict | None:
    """All the paths have their links resolved."""
    if candidate.is_relative_to(corpus):
        return refusals.broken(
            "The candidate lies in the corpus, so the gate judges a record and not today's build.",
            "Give it the file that the build makes.",
        )
    if candidate in references:
        return refusals.broken(
            "The candidate is its own reference, so it could never fail.",
            "Compare with an approved copy that the build does not write, such as one among the tests.",
        )
    return None


def same_as_rejected(rejected: Artifact, *, has_its_bytes: bool) -> str:
    if has_its_bytes:
        return f"The candidate has the same bytes as the rejected {rejected.name}. Make a new build."
    return (
        f"The candidate has the same content as the rejected {rejected.name}, and was only saved in another "
        f"way. Make a new build. {refusals.ABOUT_BYTES}"
    )


def relapse(rejected: Artifact, reference: str) -> str:
    return (
        f"The candidate looks like the rejected {rejected.name} where that was at fault, and so does "
        f"{reference}, which has been replaced since. Mend the build. If the fault is not there, put the old "
        "reference back and run again: the failure names the command that approves the new one."
    )


def red_about(artifact: Artifact, result: ArtifactResult) -> str:
    """The characters that a candidate must still have. A comparison sees for itself that one is gone."""
    if result["references"] or result["role"] != "rejected":
        return ""
    named = Place.parse(artifact.where).chars if artifact.where != EVERYWHERE else ""
    return named + "".join(finding["chars"] for finding in result["findings"])


def lacks(chars: Iterable[str], rejected: Artifact) -> str:
    return (
        f"The candidate lacks {' '.join(sorted(chars))}, on which the gate is red in {rejected.name}. A "
        "letter that is not there cannot be measured: draw it. If it was dropped on purpose, retire that "
        "artifact."
    )


def other_kind(is_folder: bool, faced: Sequence[Artifact]) -> Verdict | None:
    """A check of a folder is red on any file, and the reverse, unless an accepted one shows otherwise."""
    unlike = [artifact for artifact in faced if artifact.is_folder != is_folder]
    if not unlike or any(artifact.role == "accepted" for artifact in unlike):
        return None
    # A check of a file crashes on a folder unless it means to take one, so beside files that red counts.
    if not is_folder and len(unlike) < sum(artifact.role == "rejected" for artifact in faced):
        return None
    return refusals.other_kind(unlike[0], is_folder=not is_folder)


def other_type(fixture: str, real: type, given: type) -> Verdict | None:
    """A test that expects text is red on any path, whatever the file holds."""
    if all(issubclass(real, each) == issubclass(given, each) for each in _PLAIN_TYPES):
        return None
    return refusals.unfaithful_load(
        f"`{fixture}` gives a {real.__name__}, but artifacts arrive as a {given.__name__}."
    )


def may_know_the_candidate(red: Trial) -> bool:
    """Whether the assertion could be one that passes only the candidate's own hash or size.

    A comparison with a reference or a snapshot is meant to be exact, and a finding is about content.
    """
    return not (red["references"] or red["has_baseline"] or red["findings"])
