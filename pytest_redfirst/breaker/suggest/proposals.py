"""What `pytest_redfirst_suggest` takes and gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...measurement import Box


@dataclass(frozen=True, kw_only=True)
class Samples:
    """A defect's live files."""

    defect: str
    complaint: str = ""
    """Its name, its description and the reasons for its rejections."""
    rejected: tuple[Path, ...]
    accepted: tuple[Path, ...] = ()
    references: tuple[Path, ...] = ()
    """What a check may compare with, so that its red counts in a proof."""
    chars: str = ""
    """The characters that the records' `where` name."""
    boxes: tuple[Box, ...] = ()
    """The boxes that they name."""


@dataclass(frozen=True)
class Proposal:
    """The call `checker(artifact, *args, **kwargs)`, which fails an assertion on a defective artifact.

    The call is printed as source code. So the checker is a function at the top of a module, and the
    arguments are plain values, sets of `glyphs`, or paths.
    """

    checker: Callable[..., object]
    args: tuple[object, ...] = ()
    kwargs: Mapping[str, object] = field(default_factory=dict)
    limit: str = ""
    """The keyword that sets one limit for all that the checker measures, so that it can be put in the gap."""
    about: str = ""
    """A pattern for the words of a complaint that this check answers. With no place, it must match."""
    weight: float = 1
    """What its margin is multiplied by. Below 1 for something in which any two builds may differ."""
    last_resort: bool = False
    """It finds any change, and so names no fault."""

    @property
    def name(self) -> str:
        return str(getattr(self.checker, "__name__", "A checker"))
