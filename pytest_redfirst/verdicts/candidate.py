"""What is held against a candidate, or against its gate, whatever the test itself says."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..corpus.records import Artifact
from . import refusals
from .results import Verdict

_PLAIN_TYPES = (os.PathLike, str, bytes, dict, (list, tuple))


def same_as_rejected(sha256: str, faced: Sequence[Artifact]) -> str:
    """Why the candidate fails. Empty if it does not."""
    for artifact in faced:
        if artifact.role == "rejected" and artifact.sha256 == sha256:
            return f"The candidate has the same bytes as the rejected {artifact.name}. Make a new build."
    return ""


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
