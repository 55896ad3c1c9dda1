"""A gate's options, checked. Anything that would make a gate prove less than it seems to is an error."""

from __future__ import annotations

import fnmatch
import glob
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ...corpus.names import checked_defect_name, did_you_mean, folded
from ...errors import GateError
from ...marker import MarkerOptions

_PARAMETER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Options:
    """The defect and the options of one marker, or of one call of `gate`."""

    defect: str
    candidate: str | None = None
    fixture: str | None = None
    load: Callable[[Path], object] | None = None
    match: re.Pattern[str] | None = None
    raises: tuple[type[BaseException], ...] = ()
    only: str | None = None
    together: bool = False

    @classmethod
    def parse(
        cls,
        args: Sequence[object],
        kwargs: Mapping[str, Any],
        known: Collection[str] = MarkerOptions.__optional_keys__,
    ) -> Options:
        given = {name: value for name, value in kwargs.items() if value is not None}
        names = [*args, given.pop("defect")] if "defect" in given else list(args)
        if len(names) != 1 or not isinstance(names[0], str):
            raise GateError(
                'A gate names one defect, and then its options: @red_first("too-short", candidate=...).'
            )
        for name in kwargs.keys() - {"defect", *known}:
            hint = did_you_mean(name, known) or f" The options are {', '.join(sorted(known))}."
            raise GateError(f"{name}= is not an option of a gate.{hint}")
        if isinstance(given.get("candidate"), os.PathLike):
            given["candidate"] = os.fspath(given["candidate"])
        for name, kind in (("candidate", str), ("fixture", str), ("only", str), ("together", bool)):
            if name in given and (not isinstance(given[name], kind) or given[name] == ""):
                raise GateError(f"{name}= must be a {kind.__name__}, not {given[name]!r}.")
        if "candidate" in given and "fixture" in given:
            raise GateError(
                "Give candidate= or fixture=, not both: each says where the candidate comes from."
            )
        if not callable(given.get("load", str)):
            raise GateError(f"load= must be a function of a path, not {given['load']!r}.")
        if "match" in given:
            given["match"] = _pattern(given["match"])
        if "raises" in given:
            given["raises"] = _exceptions(given["raises"])
        return cls(checked_defect_name(names[0]), **given)


def _pattern(match: Any) -> re.Pattern[str]:
    try:
        return re.compile(match)
    except (re.error, TypeError) as error:
        raise GateError(f"match={match!r} is not a regular expression: {error}.") from None


def _exceptions(raises: Any) -> tuple[type[BaseException], ...]:
    kinds = tuple(raises) if isinstance(raises, tuple | list) else (raises,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise GateError(f"raises= must be an exception class or a tuple of them, not {raises!r}.")
    if broad := next((kind for kind in kinds if issubclass(Exception, kind)), None):
        raise GateError(
            f"raises={broad.__name__} would count any crash as the defect. Name the exception that the "
            "defect raises. Old code that is recorded with its fix needs no raises= at all."
        )
    return kinds


def filled(
    template: str, parameters: Mapping[str, object], escape: Callable[[str], str] = glob.escape
) -> str:
    """The template with each {name} replaced by that parameter of the test."""

    def value(found: re.Match[str]) -> str:
        if found[1] not in parameters:
            raise GateError(
                f"{template!r} names {found[0]}, which is no parameter of the test."
                f"{did_you_mean(found[1], parameters)}"
            )
        return escape(str(parameters[found[1]]))

    return _PARAMETER.sub(value, template)


def name_filter(only: str | None, parameters: Mapping[str, object]) -> Callable[[str], bool]:
    """Tells which names of recorded artifacts `only=` lets through."""
    return (lambda _: True) if only is None else _glob_filter(folded(filled(only, parameters)))


@cache
def _glob_filter(pattern: str) -> Callable[[str], bool]:
    matches = re.compile(fnmatch.translate(pattern)).match
    return lambda name: (name := folded(name)) == pattern or matches(name) is not None
