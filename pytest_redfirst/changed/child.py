"""The plugin inside a child. It runs some tests once, in a copy of the project, and says how each fared."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

import pytest

from ..sandbox import Channel, gist
from ..text import clipped
from ..verdicts.changed import Attempt
from ..verdicts.failures import Failure
from .items import Identity, Scope, identity, relative


class Request(NamedTuple):
    """Which tests to run: the `only` ones, in that order, or else all in the files but those `left_out`."""

    files: frozenset[str]
    only: Sequence[str] | None = None
    left_out: frozenset[str] = frozenset()
    stops_at_a_failure: bool = False


class Collected(NamedTuple):
    """The first message. An `Attempt` follows for each of the tests, in their order."""

    tests: list[Identity]
    refused: dict[str, Attempt]
    """By the files and folders that could not be collected, or were skipped whole."""


class RunTests:
    """Runs the tests of a `Request`. It keeps the parent's arguments, and so finds the same tests."""

    def __init__(self, config: pytest.Config, channel: Channel[Request, Collected | Attempt]) -> None:
        self._config, self._channel, self._request = config, channel, channel.request
        self._scope = Scope(config.rootpath, self._request.files)
        self._refused: dict[str, Attempt] = {}
        self._attempt = Attempt("skipped")
        # A widened run must not reach the tests that the user keeps out, as with `-m "not network"`.
        selection = {name: config.getoption(name) for name in ("keyword", "markexpr", "deselect", "pyargs")}
        channel.silence(config)
        vars(config.option).update(selection, continue_on_collection_errors=True, tbstyle="no")
        config.option.maxfail = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        # One node id that the base's source does not yield would abort the run.
        paths = dict.fromkeys(each.partition("::")[0] for each in self._config.args)
        folder = self._config.invocation_params.dir
        wanted = [each for each in paths if self._scope.reaches((folder / each).resolve())]
        self._config.args[:] = paths if self._config.option.pyargs or not wanted else wanted
        self._channel.restore_search_path()

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return None if self._scope.reaches(collection_path) else True

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if not report.passed:
            failed = Attempt(
                "failed", failure_in(self._channel.in_project(report.longreprtext)), "collection"
            )
            name = relative(collector.path, self._config.rootpath)
            self._refused[name] = failed if report.failed else Attempt("skipped")
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        # The order is the same in every child, whatever a plugin shuffles.
        as_written = list(items)
        yield
        request, root, kept = self._request, self._config.rootpath, set(items)
        found = {identity(item).id: item for item in as_written if item in kept}
        order = request.only or [
            id
            for id, item in found.items()
            if id not in request.left_out and relative(item.path, root) in request.files
        ]
        items[:] = [found[id] for id in order if id in found]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if any("red_first" in item.keywords for item in session.items):
            from .gates import run_without_proofs

            run_without_proofs(session)
        self._channel.send(Collected([*map(identity, session.items)], self._refused))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if call.when == "setup":
            self._attempt = Attempt("skipped")
        if self._attempt.status == "failed":
            return report
        if report.failed:
            if call.excinfo:
                failure = Failure.of(_unwrapped(call.excinfo.value), self._config.rootpath)
            else:
                failure = Failure("", gist(report.longreprtext))
            message = self._channel.in_project(clipped(_doctest_message(call) or failure.message))
            self._attempt = Attempt("failed", failure._replace(message=message), call.when)
        elif call.when == "call" and report.passed and not hasattr(report, "wasxfail"):
            self._attempt = Attempt("passed")
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        result = yield
        self._channel.send(self._attempt)
        if self._attempt.status == "failed" and self._request.stops_at_a_failure:
            item.session.shouldstop = "A test noticed."
        return result

    def pytest_sessionfinish(self) -> None:
        # pytest and Python both end with full collections, which would take a tenth of a short run.
        gc.freeze()


def failure_in(output: str) -> Failure:
    """The failure that pytest's output describes, for when the exception itself is out of reach."""
    line = gist(output).removeprefix("E ")
    name = re.match(r"(?:[\w.]+\.)?(\w+):", line)
    return Failure(name[1] if name and name[1] != "AssertionError" else "", line)


def _first_doctest_failure(error: BaseException) -> BaseException:
    return getattr(error, "failures", [error])[0] if "doctest" in type(error).__module__ else error


def _unwrapped(error: BaseException) -> BaseException:
    """doctest wraps what an example raised."""
    error, doctest = _first_doctest_failure(error), sys.modules.get("doctest")
    return error.exc_info[1] if doctest and isinstance(error, doctest.UnexpectedException) else error


def _doctest_message(call: pytest.CallInfo[None]) -> str:
    error, doctest = call.excinfo and _first_doctest_failure(call.excinfo.value), sys.modules.get("doctest")
    if not (doctest and isinstance(error, doctest.DocTestFailure)):
        return ""
    return f"{error.example.source.strip()} gave {error.got.strip()}, not {error.example.want.strip()}"
