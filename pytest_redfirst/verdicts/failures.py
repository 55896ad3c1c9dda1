"""Whether a test's failure on old code is a red, a crash or only a name that the fix added."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from traceback import TracebackException, walk_tb
from typing import Literal, NamedTuple

Files = Mapping[str, bytes | None]

_KINDS = ("ImportError", "ModuleNotFoundError", "AttributeError", "NameError", "TypeError")
_UNKNOWN_NAME = re.compile(
    r"No module named '(?:[\w.]*\.)?(\w+)'|cannot import name '(\w+)'"
    r"|module '[\w.]+' has no attribute '(\w+)'|name '(\w+)' is not defined"
    r"|unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword argument"
)
_OTHER_ARGUMENTS = re.compile(
    r"(\w+)\(\) (?:takes (?:no|from|exactly|at|\d)|missing \d+ required|got (?:multiple|some))"
)
_UNKNOWN_ATTRIBUTE = re.compile(r"(?:has no|does not have the) attribute '(\w+)'|^AttributeError: (\w+)$")
_BUILT_IN_OBJECT = re.compile(r"'(NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object")


class Failure(NamedTuple):
    """What a test's call raised."""

    type: str
    """The exception's name. It is empty for a failed assertion."""
    message: str
    file: str = ""
    """The innermost of the project's files in the traceback, from the project's root."""

    @classmethod
    def of(cls, error: BaseException, root: Path) -> Failure:
        paths = [Path(frame.f_code.co_filename) for frame, _ in walk_tb(error.__traceback__)]
        files = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
        name = type(error).__name__
        # An exception's own __str__ may raise, which this class allows for.
        message = str(TracebackException(type(error), error, None, compact=True, lookup_lines=False))
        if isinstance(error, AssertionError) or name == "Failed":
            return cls("", message, "".join(files[-1:]))
        return cls(name, f"{name}: {message}", "".join(files[-1:]))


def failure_kind(
    failure: Failure, old: Files, fixed: Files, match: re.Pattern[str] | None = None
) -> Literal["red", "crash", "missing-name"]:
    """What it means that a test which passes with the `fixed` files failed like this with the `old` ones.

    A missing name says only that the fix added an import, attribute or argument, and nothing about the bug.
    It is a crash like any other if `match` names it.
    """
    if not failure.type:
        return "red"
    name = missing_name(failure, old, fixed)
    is_named = match and re.search(rf"(?<![^\W_]){name}(?![^\W_])", re.sub(r"\\.", " ", match.pattern))
    return "missing-name" if name and not is_named else "crash"


def missing_name(failure: Failure, old: Files, fixed: Files) -> str:
    """The name that the test asked for and the old code lacks, if that is all that went wrong.

    Old code that trips over a name which it uses itself has a bug. But it may also only hand on what the test
    asked for, through `**options` or `__getattr__`, and then the name is nowhere in its text.
    """
    if failure.type not in _KINDS:
        return ""
    is_in_old_code = old.get(failure.file) is not None
    if found := _OTHER_ARGUMENTS.search(failure.message):
        header = rf"def {found[1]}\(.*?\)\s*(?:->|:)"
        return found[1] if not is_in_old_code or _found(header, old) != _found(header, fixed) else ""
    unknown = _UNKNOWN_NAME.search(failure.message)
    found = unknown or _UNKNOWN_ATTRIBUTE.search(failure.message)
    if not found or _BUILT_IN_OBJECT.search(failure.message):
        return ""
    name = found[found.lastindex or 0]
    before, after = (len(_found(rf"\b{name}\b", files)) for files in (old, fixed))
    if is_in_old_code:
        return name if after and not before else ""
    # An object also lacks an attribute when a bug gave one of the wrong class. Then the fix adds no name.
    return name if unknown or after > before else ""


def _found(pattern: str, files: Files) -> list[str]:
    texts = ((files[name] or b"").decode(errors="replace") for name in sorted(files))
    return ["".join(each.split()) for text in texts for each in re.findall(pattern, text, re.DOTALL)]
