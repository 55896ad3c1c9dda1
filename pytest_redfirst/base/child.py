"""The plugin of a child pytest that runs gates for the comparison with the base."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from ..corpus.names import folded
from ..corpus.records import Artifact
from ..errors import RedfirstError
from ..old_code.runner import CodeRunner
from ..runner import CORPUS, ENGINE
from ..runner.collect import globs
from ..runner.compat import internals
from ..runner.execute.engine import Engine
from ..runner.execute.prover import ProofRequest, ProofResult, ProofStrategy, Prover
from ..runner.payload import payload_of
from ..sandbox import Channel, gist
from ..sandbox.channel import REQUEST
from ..verdicts.results import GateResult, Trial, Verdict
from ..verdicts.weakening.gates import CaseId
from .start import written_at


class Request(NamedTuple):
    """What the child is to do. Unless it is given `candidates` or `replaced`, each gate judges its own."""

    paths: Sequence[Path] = ()
    """What to collect besides `testpaths`."""
    names: Mapping[str, str] = {}
    """Today's name for each folded name of a defect."""
    watched: frozenset[str] = frozenset()
    """The file names of the data that differs from today's."""
    candidates: Mapping[CaseId, Sequence[Path]] = {}
    """The cases to run, each on these files in place of its own candidate."""
    replaced: Sequence[Artifact] = ()
    """The artifacts to prove the gates on, in place of the corpus."""
    written: Sequence[str] = ()
    """The candidates that today's tests wrote. The child tells which of them its own write."""
    builders: frozenset[str] = frozenset()
    """The modules whose other tests run too, since they may build those candidates."""


class Collected(NamedTuple):
    """The tests that are about to run."""

    tests: list[str]


class Failed(NamedTuple):
    """A test that failed or skipped, or a module or folder that could not be collected."""

    node: str
    why: str


class Judged(NamedTuple):
    """One case of a gate has judged its own candidate."""

    id: CaseId
    gate: GateResult
    faced: tuple[str, ...] | None
    """The names of the rejected artifacts that it faces, or None if it broke before that was known."""


class Tried(NamedTuple):
    """One case of a gate has judged a file that it was given."""

    id: CaseId
    file: Path
    trial: Trial


class Ended(NamedTuple):
    """A test is over."""

    test: str
    read_changed_data: bool


class Wrote(NamedTuple):
    """Those of the request's `written` that this run has written too."""

    names: list[str]


Message = Collected | Failed | Judged | Tried | Ended | Wrote


class BaseGates:
    """Selects the tests of gates, gives the engine a strategy in place of the proof, and sends the results.

    Tests that are marked to be skipped or to fail are left out, since they guard nothing.
    """

    failure_ends_test = False

    def __init__(self, config: pytest.Config, channel: Channel[Request, Message]) -> None:
        channel.silence(config)
        config.option.continue_on_collection_errors = True
        # Only the last line of a traceback is read, and pytest's own style takes longer than most gates.
        config.option.tbstyle, config.option.no_summary = "native", True
        self._config, self._channel, self._request = config, channel, channel.request
        self._numbers: Counter[tuple[str, str]] = Counter()
        self._cases: dict[tuple[str, str], tuple[CaseId, tuple[str, ...]]] = {}
        """By a gate's key and a test's id: the case's id, and what it faces."""
        self._has_read = self._collection_has_read = False
        if self._request.watched:
            sys.addaudithook(self._watch)

    def _watch(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            self._has_read |= os.fsdecode(arguments[0]).replace("\\", "/").rpartition("/")[2] in (
                self._request.watched
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        config, root = self._config, self._config.rootpath
        usual = [path for each in config.getini("testpaths") for path in globs.matches(each, root, {})]
        named = map(self._channel.in_copy, self._request.paths)
        paths = {path for path in (*(usual or [root]), *named) if path.exists()}
        config.args[:] = sorted(str(path) for path in paths if paths.isdisjoint(path.parents))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._send_failure(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        wanted = {each.test for each in self._request.candidates}
        session.items[:] = [
            item
            for item in session.items
            if ("red_first" in item.keywords and _guards(item) and (not wanted or item.nodeid in wanted))
            or ("red_first" not in item.keywords and item.nodeid.partition("::")[0] in self._request.builders)
        ]
        self._collection_has_read = self._has_read
        self._channel.send(Collected([item.nodeid for item in session.items]))
        strategy = self._prover_of_the_replaced() if self._request.replaced else self
        self._config.pluginmanager.register(Engine(session, strategy, CodeRunner), ENGINE)

    def _prover_of_the_replaced(self) -> ProofStrategy:
        corpus = self._config.stash[CORPUS]()
        for defect in map(corpus.defect, corpus.names()):
            defect.artifacts = [each for each in self._request.replaced if each.defect == defect.name]
        prover = Prover(self._config, corpus, None)
        prover.failure_ends_test = False
        return prover

    def prove(self, request: ProofRequest[Any], running: pytest.Item) -> ProofResult:
        """Proves nothing. It notes what each case faces, and tries it on the files that it was given."""
        defect = self._request.names.get(folded(request.options.defect), request.options.defect)
        try:
            recorded = request.recorded(self._config.stash[CORPUS]())
        except RedfirstError as error:
            return ProofResult(Verdict("broken", str(error)))
        rejected = [each for each in recorded if each.role == "rejected"]
        for case in request.cases:
            if not (faced := tuple(each.name for each in rejected if case.faces(each))):
                self._cases[request.key, case.id] = CaseId(case.id, defect, -1), ()
                continue
            own = CaseId(case.id, defect, self._numbers[case.id, defect])
            self._numbers[case.id, defect] += 1
            self._cases[request.key, case.id] = own, faced
            for file in self._request.candidates.get(own, ()):
                [trial] = request.run([case], None, file)
                self._channel.send(Tried(own, file, self._channel.in_project(trial)))
        # A failed proof keeps the gate from its own candidate, which is then of no interest.
        return ProofResult(Verdict("empty" if self._request.candidates else "skipped"), faced=recorded)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if payload := payload_of(report):
            payload["files"].clear()
            while payload["gates"]:
                part = payload["gates"].pop(0)
                gate = part["gate"]
                name = self._request.names.get(folded(gate["defect"]), gate["defect"])
                own, faced = self._cases.get(
                    (part["key"], report.nodeid), (CaseId(report.nodeid, name), None)
                )
                if name and not self._request.candidates:
                    self._channel.send(Judged(own, self._channel.in_project(gate), faced))
        if not report.passed:
            self._send_failure(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self._channel.send(Ended(nodeid, self._has_read))
        self._has_read = self._collection_has_read

    def pytest_sessionfinish(self) -> None:
        # The request is written when the copy is ready, and before this process starts.
        root, started = self._config.rootpath, written_at(self._channel.folder / REQUEST)
        self._channel.send(
            Wrote([name for name in self._request.written if written_at(root / name) > started])
        )

    def _send_failure(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        why = report.longrepr[2] if isinstance(report.longrepr, tuple) else gist(report.longreprtext)
        self._channel.send(Failed(report.nodeid, self._channel.in_project(why)))


def _guards(item: pytest.Item) -> bool:
    conditions = (mark.args or [mark.kwargs.get("condition", True)] for mark in item.iter_markers("xfail"))
    return isinstance(item, pytest.Function) and not (any(map(any, conditions)) or internals.is_skipped(item))
