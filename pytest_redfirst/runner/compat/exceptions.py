"""Where an exception came from. Frames are known by their code objects, since a user may pick any name."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType

import pytest
from _pytest import python

from ...errors import RedfirstError

UNITTEST_PHASES = ("_callSetUp", "_callTearDown", "_callCleanup")

_INSTALL_FOLDERS = frozenset(("site-packages", "dist-packages"))
_HELPER_MODULE = re.compile(r"^_?pytest|(^|\.)_?(unit)?test(ing|s|utils?)?($|[._])|assert")
_STANDARD_LIBRARY = Path(os.__file__).parent
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def message_of(error: BaseException) -> str:
    try:
        text = "\n".join([str(error), *getattr(error, "__notes__", ())]).strip()
    except Exception:
        text = ""
    text = _COLOUR.sub("", text).encode("utf-8", "backslashreplace").decode()
    if isinstance(error, AssertionError | pytest.fail.Exception | RedfirstError) and text:
        return text
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def raised_in_unittest(item: pytest.Item) -> list[BaseException]:
    """unittest's failures wait on the item until the report is made."""
    return [excinfo.value for excinfo in getattr(item, "_excinfo", None) or ()]


def is_skip(error: BaseException) -> bool:
    unittest = sys.modules.get("unittest")
    return isinstance(error, (pytest.skip.Exception, *([unittest.SkipTest] if unittest else [])))


def is_timeout(error: BaseException, frames: Sequence[FrameType]) -> bool:
    return isinstance(error, pytest.fail.Exception) and "pytest_timeout" in map(_package, frames[-2:])


def is_unrun_coroutine(frames: Sequence[FrameType]) -> bool:
    """pytest fails an async test that no plugin runs, and that failure is none of the test's own."""
    return any(frame.f_code is python.async_fail.__code__ for frame in frames[-2:])


def is_from_a_fixture(frames: Sequence[FrameType]) -> bool:
    """For a fixture that runs within the test's call: one asked for by name, or unittest's `setUp`."""
    codes = _fixture_codes("unittest.case" in sys.modules, "unittest.async_case" in sys.modules)
    return any(id(frame.f_code) in codes for frame in frames)


@cache
def _fixture_codes(has_unittest: bool, has_async: bool) -> dict[int, CodeType]:
    """By identity, because code objects are equal if they are merely alike."""
    classes = [sys.modules["unittest.case"].TestCase] if has_unittest else []
    classes += [sys.modules["unittest.async_case"].IsolatedAsyncioTestCase] if has_async else []
    phases = [getattr(each, name, None) for each in classes for name in UNITTEST_PHASES]
    functions = [pytest.FixtureRequest.getfixturevalue, *filter(None, phases)]
    return {id(function.__code__): function.__code__ for function in functions}


def is_a_librarys_own(frames: Sequence[FrameType], root: Path, test: pytest.Item | None) -> bool:
    """Whether an `assert` is internal to an installed library, and so says only that the library is lost."""
    if not frames or not _is_installed(frames[-1].f_code.co_filename, root):
        return False
    package = _package(frames[-1])
    if any(map(_is_helper, takewhile(lambda frame: _package(frame) == package, reversed(frames)))):
        return False
    own = getattr(getattr(test, "module", None), "__name__", "").partition(".")[0]
    return package != own and not _is_in_project(package, root)


def short_path(filename: str, root: Path) -> str:
    """The file from the project's root, or from the folder in which it is installed."""
    parts = _parts(filename, root)
    start = max((index + 1 for index, part in enumerate(parts) if part in _INSTALL_FOLDERS), default=0)
    return Path(*parts[start:]).as_posix()


def _parts(filename: str, root: Path) -> tuple[str, ...]:
    """The folders above the project are left out, since a checkout may lie in a folder of any name."""
    path = Path(filename)
    return (path.relative_to(root) if path.is_relative_to(root) else path).parts


@cache
def _is_installed(filename: str, root: Path) -> bool:
    return (
        not _INSTALL_FOLDERS.isdisjoint(_parts(filename, root))
        or filename.startswith("<frozen")
        or Path(filename).is_relative_to(_STANDARD_LIBRARY)
    )


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _is_helper(frame: FrameType) -> bool:
    return bool(
        "__tracebackhide__" in frame.f_code.co_varnames
        or "__tracebackhide__" in frame.f_globals
        or frame.f_code.co_name.startswith("assert")
        or _HELPER_MODULE.search(str(frame.f_globals.get("__name__", "")))
    )


@cache
def _is_in_project(package: str, root: Path) -> bool:
    places = (root, root / "src", root / "lib", root / "python", *root.glob("*/src"))
    return any(
        any((place / package).glob("**/*.py")) or (place / f"{package}.py").is_file() for place in places
    )
