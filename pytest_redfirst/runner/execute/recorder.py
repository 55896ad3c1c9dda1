"""Telling red from an error. Only the gate's own assertion, failing for the recorded reason, is red."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import takewhile
from pathlib import Path
from traceback import walk_tb
from types import FrameType

import pytest

from ...corpus.place import Place
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import RedfirstError
from ...measurement import Readings
from ...verdicts.results import Cause, Observed, Outcome, SitedTrial
from ..collect.options import Options
from .cleanup import close_what_it_left_open
from .scratch import without_folders

LONGEST_MESSAGE = 2000
MOST_READINGS = 200

_FIXTURE_FRAMES = frozenset(
    ("call_fixture_func", "load_artifact", "_callSetUp", "_callTearDown", "_callCleanup")
)
_HELPER_MODULE = re.compile(r"^_?pytest|(^|\.)_?(unit)?test(ing|s|utils?)?($|[._])|assert")
_STANDARD_LIBRARY = str(Path(os.__file__).parent)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Recorder:
    """Gathers what happens in one run of a gate on one artifact, and says what it amounts to."""

    def __init__(
        self, options: Options, artifact: Artifact | None, corpus: Corpus, test: pytest.Item
    ) -> None:
        self.readings = Readings()
        self._options = options
        self._rejected = artifact if artifact and artifact.role == "rejected" else None
        self._corpus = corpus
        self._test = test
        self._failures: list[str] = []
        self._sites: list[object] = []
        self._error: tuple[Cause, str] | None = None

    def watch(self, action: Callable[[], object], *, in_fixture: bool = False) -> bool:
        """True if it raised nothing."""
        try:
            action()
        except BaseException as error:
            self.saw(error, in_fixture=in_fixture)
            close_what_it_left_open(error)
            return False
        return True

    def saw(self, raised: BaseException, *, in_fixture: bool = False) -> None:
        for error in _leaves(raised):
            if isinstance(error, KeyboardInterrupt | pytest.exit.Exception):
                raise error
            steps = list(walk_tb(error.__traceback__))
            frames = [frame for frame, _ in steps]
            if cause := self._cause(error, frames, in_fixture):
                self.saw_error(cause, _described(error, frames, self._corpus))
            else:
                self._failures.append(message_of(error))
                self._sites += [(id(frame.f_code), line) for frame, line in steps]

    def saw_error(self, cause: Cause, message: str) -> None:
        self._error = self._error or (cause, message)

    def trial(self) -> SitedTrial:
        message = "\n".join(dict.fromkeys(self._failures))
        outcome: Outcome = "red" if self._failures else "green"
        cause: Cause = ""
        if self._error:
            outcome, (cause, message) = "error", self._error
        elif self._failures and (mismatch := self._other_reason(message)):
            outcome, cause, message = "error", "other-reason", f"{mismatch}: {message}"
        seen = observed(self.readings, message, self._corpus)
        return {**seen, "outcome": outcome, "cause": cause, "site": hash(tuple(self._sites))}

    def _cause(self, error: BaseException, frames: list[FrameType], in_fixture: bool) -> Cause:
        unittest = sys.modules.get("unittest")
        if isinstance(error, pytest.skip.Exception) or (unittest and isinstance(error, unittest.SkipTest)):
            return "skip"
        if isinstance(error, pytest.fail.Exception) and "pytest_timeout" in map(_package, frames[-2:]):
            return "timeout"
        if isinstance(error, RedfirstError | pytest.xfail.Exception):
            return "crash"
        if any(frame.f_code.co_name == "async_fail" for frame in frames[-2:]):
            return "crash"
        if in_fixture or any(frame.f_code.co_name in _FIXTURE_FRAMES for frame in frames):
            return "fixture"
        if isinstance(error, self._options.raises):
            return ""
        is_assertion = isinstance(error, AssertionError | pytest.fail.Exception)
        return "" if is_assertion and self._is_a_check(frames) else "crash"

    def _is_a_check(self, frames: list[FrameType]) -> bool:
        """False for a library's internal `assert`, which says that the library is lost."""
        if not frames or not _is_installed(frames[-1].f_code.co_filename):
            return True
        package = _package(frames[-1])
        if any(map(_is_helper, takewhile(lambda frame: _package(frame) == package, reversed(frames)))):
            return True
        own = getattr(getattr(self._test, "module", None), "__name__", "").partition(".")[0]
        return package == own or _is_in_project(package, self._corpus.root)

    def _other_reason(self, message: str) -> str:
        if self._rejected is None:
            return ""
        if self._options.match and not self._options.match.search(message):
            return f"the failure does not match {self._options.match.pattern!r}"
        placed = [finding for finding in self.readings.findings if finding.chars or finding.box]
        if self._rejected.where and placed:
            place = Place.parse(self._rejected.where)
            if not any(place.is_touched_by(finding.chars, finding.box) for finding in placed):
                return f"no finding touches {self._rejected.where}"
        return ""


def observed(readings: Readings, message: str, corpus: Corpus) -> Observed:
    """The readings as plain data of a bounded size. A numpy scalar on a report would crash xdist."""
    message = without_folders(message).replace(f"{corpus.root}{os.sep}", "")
    measurements = readings.measurements
    if len(measurements) > MOST_READINGS:
        measurements = sorted(measurements, key=lambda each: -each.excess)[:MOST_READINGS]
    return {
        "message": message if len(message) <= LONGEST_MESSAGE else message[:LONGEST_MESSAGE] + "...",
        "measurements": [
            {"name": str(m.name), "value": _finite(m.value), "limit": _finite(m.limit)}
            | {"bound": m.bound, "unit": str(m.unit)}
            for m in measurements
        ],
        "findings": [
            {"message": str(f.message), "chars": str(f.chars)}
            | {"box": f.box and [int(each) for each in f.box], "page": f.page and int(f.page)}
            for f in readings.findings[:MOST_READINGS]
        ],
        "timeline": [
            {name: getattr(span, name) for name in span.__slots__}
            for span in readings.timeline[:MOST_READINGS]
        ],
        "references": [corpus.relative(path) if path else "" for path in readings.references],
    }


def message_of(error: BaseException) -> str:
    try:
        text = "\n".join([str(error), *getattr(error, "__notes__", ())]).strip()
    except Exception:
        text = ""
    text = _COLOUR.sub("", text).encode("utf-8", "backslashreplace").decode()
    if isinstance(error, AssertionError | pytest.fail.Exception | RedfirstError) and text:
        return text
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _finite(number: float) -> float:
    """JSON has no infinity."""
    return max(-sys.float_info.max, min(float(number), sys.float_info.max))


def _described(error: BaseException, frames: list[FrameType], corpus: Corpus) -> str:
    if isinstance(error, pytest.xfail.Exception):
        return f"pytest.xfail() was called: {error}"
    if isinstance(error, pytest.FixtureLookupError):
        return error.msg or f"fixture {error.argname!r} not found"
    if isinstance(error, AssertionError) and frames:
        origin = corpus.relative(Path(frames[-1].f_code.co_filename)).rpartition("-packages/")[2]
        return f"an assertion failed inside {origin}: {message_of(error)}"
    return message_of(error)


def _leaves(error: BaseException) -> Iterable[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        return [leaf for each in error.exceptions for leaf in _leaves(each)]
    return [error]


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _is_installed(filename: str) -> bool:
    return "-packages" in filename or filename.startswith((_STANDARD_LIBRARY, "<frozen"))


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
