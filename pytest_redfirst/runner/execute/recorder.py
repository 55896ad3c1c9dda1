"""Recording one trial. Only the gate's own assertion, failing for the recorded reason, is red."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import Any

import pytest

from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import GateError, RedfirstError
from ...measurement import Readings
from ...verdicts import red
from ...verdicts.failures import Failure
from ...verdicts.results import Cause, Observed, Trial
from ..collect.options import Options
from ..compat import exceptions
from ..compat.exceptions import message_of
from .cleanup import close_what_it_left_open
from .scratch import without_folders

LONGEST_MESSAGE = 2000
MOST_READINGS = 200


class Recorder:
    """Gathers what happens in one run of one case on one file, and turns it into a trial.

    The checkers report to `readings`, and each exception is handed to `saw`. It is either a failed assertion
    of the gate's own or an error. One error makes the whole trial an error, however many assertions failed.
    """

    def __init__(
        self, options: Options, artifact: Artifact | None, corpus: Corpus, test: pytest.Item | None = None
    ) -> None:
        self.readings = Readings()
        self._options = options
        self._rejected = artifact if artifact and artifact.role == "rejected" else None
        self._corpus = corpus
        self._test = test
        self._failures: list[str] = []
        self._lines: list[object] = []
        self._error: tuple[Cause, str] | None = None
        self._raised = self._raised_in = ""
        self._has_baseline = False

    def watch(self, action: Callable[[], object]) -> None:
        try:
            action()
        except BaseException as error:
            self.saw(error)
            close_what_it_left_open(error)

    def saw(self, raised: BaseException, *, in_fixture: bool = False) -> None:
        for error in _leaves(raised):
            if isinstance(error, KeyboardInterrupt | pytest.exit.Exception):
                raise error
            steps = list(walk_tb(error.__traceback__))
            frames = [frame for frame, _ in steps]
            cause = _never_red(error, frames, in_fixture)
            if not (cause or self._is_the_gates_assertion(error, frames)):
                if not (self._raised or self._error):
                    self._raised = type(error).__name__
                    self._raised_in = Failure.of(error, self._corpus.root).file
                cause = "" if isinstance(error, self._options.raises) else "crash"
            if cause:
                self.saw_error(cause, self._described(error, frames))
            else:
                self._failures.append(message_of(error))
                self._lines += [(id(frame.f_code), line) for frame, line in steps]

    def saw_error(self, cause: Cause, message: str) -> None:
        self._error = self._error or (cause, message)

    def saw_baseline(self) -> None:
        self._has_baseline = True

    def trial(self) -> Trial:
        cause, message = self._error or ("", "\n".join(dict.fromkeys(self._failures)))
        if self._failures and self._rejected and not cause:
            findings, match = self.readings.findings, self._options.match
            compared = bool(self.readings.references) and not self._rejected.code
            if reason := red.other_reason(self._rejected, message, findings, match, compared):
                cause, message = "other-reason", f"{reason}: {message}"
        return {
            **observed(self.readings, message, self._corpus),
            "outcome": "error" if cause else "red" if self._failures else "green",
            "cause": cause,
            "advice": "",
            "site": hash(tuple(self._lines)),
            "raised": self._raised if cause in ("", "crash", "other-reason") else "",
            "unseen": self._unseen(),
            "raised_in": self._raised_in,
            "has_baseline": self._has_baseline,
        }

    def _unseen(self) -> list[str]:
        if not (self._rejected and self._rejected.pins):
            return []
        names = [self._corpus.relative(path) if path else "" for path in self.readings.references]
        places = self._rejected.places(names, self._corpus.root, self._test.nodeid if self._test else "")
        return [str(place) for place in red.untouched(places, self.readings.findings)]

    def _is_the_gates_assertion(self, error: BaseException, frames: list[FrameType]) -> bool:
        return isinstance(error, AssertionError | pytest.fail.Exception) and not exceptions.is_a_librarys_own(
            frames, self._corpus.root, self._test
        )

    def _described(self, error: BaseException, frames: list[FrameType]) -> str:
        if isinstance(error, pytest.xfail.Exception):
            return f"pytest.xfail() was called: {error}"
        if isinstance(error, pytest.FixtureLookupError):
            return error.msg or f"fixture {error.argname!r} not found"
        if isinstance(error, AssertionError) and frames:
            origin = exceptions.short_path(frames[-1].f_code.co_filename, self._corpus.root)
            return f"an assertion failed inside {origin}: {message_of(error)}"
        return message_of(error)


def _never_red(error: BaseException, frames: list[FrameType], in_fixture: bool) -> Cause:
    """The cause, for an exception that no option of the gate can make red."""
    if exceptions.is_skip(error):
        return "skip"
    if exceptions.is_timeout(error, frames):
        return "timeout"
    if isinstance(error, RedfirstError | pytest.xfail.Exception) or exceptions.is_unrun_coroutine(frames):
        return "crash"
    return "fixture" if in_fixture or exceptions.is_from_a_fixture(frames) else ""


def require_true(answer: Any, checker: object) -> None:
    """A checker that is no test may also say what it found by returning a boolean."""
    __tracebackhide__ = True
    if answer is None:
        return
    name = getattr(checker, "__name__", "the checker")
    if not (isinstance(answer, bool) or (getattr(answer, "shape", None) == () and answer.dtype.kind == "b")):
        if inspect.iscoroutine(answer):
            answer.close()
        raise GateError(
            f"{name} returned a {type(answer).__name__}. A checker asserts, or returns True or False."
        )
    if not answer:
        raise AssertionError(f"{name} returned False")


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
            | {"everywhere": bool(f.everywhere), "part": f.part and corpus.relative(Path(f.part).absolute())}
            for f in readings.findings[:MOST_READINGS]
        ],
        "timeline": [
            {name: getattr(span, name) for name in span.__slots__}
            for span in readings.timeline[:MOST_READINGS]
        ],
        "references": [corpus.relative(path) if path else "" for path in readings.references],
    }


def _finite(number: float) -> float:
    """JSON has no infinity."""
    return max(-sys.float_info.max, min(float(number), sys.float_info.max))


def _leaves(error: BaseException) -> Iterable[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        return [leaf for each in error.exceptions for leaf in _leaves(each)]
    return [error]
