"""The plugin of the child pytest that runs the base's gates. It takes the place of the engine.

In a *survey* each gate runs on the candidate that the base itself makes, with no proof, to tell what it is
about. In a *hearing* the gates that were asked for run on today's candidates instead. Each gate adds a line
to a file, so that what was learnt outlasts a crash.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from ..corpus.records import Artifact
from ..errors import RedfirstError
from ..old_code.runner import CodeRunner
from ..runner import COLLECTED, CORPUS, ENGINE
from ..runner.collect import globs
from ..runner.collect.gates import Planner, parameters
from ..runner.collect.marks import calls_gate
from ..runner.collect.options import filled
from ..runner.execute.engine import Engine
from ..runner.execute.prover import ProofRequest, ProofResult
from ..sandbox import Channel, gist
from ..verdicts.results import Verdict

_MAY_HOLD_A_GATE = re.compile(rb"red_first|\bgate\b")


class _Child:
    def __init__(self, config: pytest.Config, channel: Channel[dict[str, Any], dict[str, Any]]) -> None:
        channel.silence(config)
        config.option.continue_on_collection_errors = True
        self.config, self._folder, self._channel = config, channel.folder, channel
        self.orders = channel.request
        self.engine: _Strategy | None = None
        self._items: dict[str, pytest.Item] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """The base's `testpaths`, and whatever else today's run named."""
        root = self.config.rootpath
        usual = [path for each in self.config.getini("testpaths") for path in globs.matches(each, root, {})]
        paths = {
            path
            for path in (*(usual or [root]), *map(self._channel.in_copy, self.orders["paths"]))
            if path.exists()
        }
        self.config.args[:] = sorted(str(path) for path in paths if paths.isdisjoint(path.parents))

    def write(self, **line: object) -> None:
        self._channel.send(line)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        path = self.config.rootpath / report.nodeid.partition("::")[0]
        if not report.passed and (not path.is_file() or _MAY_HOLD_A_GATE.search(path.read_bytes())):
            self.write(uncollected=report.nodeid, why=gist(report.longreprtext))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        planner, wanted = Planner(session.items, self.config.stash[COLLECTED]), self.orders["tests"]
        for item in session.items:
            gates = planner.gates_of(item) if "red_first" in item.keywords else []
            for gate in gates:
                if not gate.fixture:
                    why = gate.mistake or "it faces code, so its candidate is no file"
                    self.write(unfit=gate.id, defect=gate.options.defect, why=why)
            faces_files = calls_gate(item) or any(gate.fixture for gate in gates)
            if faces_files and (wanted is None or item.nodeid in wanted):
                self._items[item.nodeid] = item
        session.items[:] = self._items.values()
        self.engine = _Strategy(self)
        self.config.pluginmanager.register(Engine(session, self.engine, CodeRunner), ENGINE)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        assert self.engine
        payload = report.__dict__.pop("redfirst", {})
        parts = payload.get("gates", ())
        for name, data in payload.get("files", {}).items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(base64.b64decode(data))
        for part in parts:
            item = self._items[report.nodeid]
            expects_failure = item.get_closest_marker("xfail") is not None
            pattern = self.engine.patterns.get(part["key"], "")
            self.write(surveyed=part["key"], gate=part["gate"], pattern=pattern, xfail=expects_failure)
        if report.when == "setup" and not report.passed and not parts:
            why = gist(report.longreprtext)
            self.write(unfit=report.nodeid, defect="", why=f"it did not get past its setup: {why}")

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self.write(finished=exitstatus not in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR))


class _Strategy:
    failure_ends_test = False

    def __init__(self, child: _Child) -> None:
        self._child = child
        self.patterns: dict[str, str] = {}
        """Each gate's `candidate=`, with its parameters filled in."""

    def prove(self, request: ProofRequest[Any], running: pytest.Item) -> ProofResult:
        child = self._child
        if request.candidate:
            with suppress(RedfirstError):
                pattern = filled(request.candidate, parameters(running))
                if pattern not in self.patterns.values():
                    files = globs.matches(request.candidate, Path(child.orders["today"]), parameters(running))
                    child.write(listed=pattern, todays_files=[str(file) for file in files])
                self.patterns[request.key] = pattern
        try:
            artifacts = request.recorded(child.config.stash[CORPUS]())
        except RedfirstError as error:
            return ProofResult(Verdict("broken", str(error)))
        rejected = [each for each in artifacts if each.role == "rejected"]
        cases = [
            case for case in request.cases if any(map(case.faces, rejected)) and request.faces == "files"
        ]
        for file in child.orders["hear"].get(request.key, ()):
            child.write(heard=request.key, file=file, **_hearing(request, cases, Path(file), artifacts))
        if child.orders["hear"] or not cases:
            return ProofResult(Verdict("empty", "it faces no rejected artifact"))
        return ProofResult(Verdict("skipped", "surveyed"), faced=artifacts)


def _hearing(
    gate: ProofRequest[Any], cases: Sequence[Any], file: Path, artifacts: list[Artifact]
) -> dict[str, Any]:
    """The first test that is red on the file; or else why it is not sure that all are green, if it is not."""
    if not cases:
        return {"red": None, "why": "it is skipped"}
    doubts = []
    for case, trial in zip(
        cases, gate.run(cases, Artifact(gate.options.defect, "accepted", file), None), strict=True
    ):
        # `match=` says which red proves a gate, but any failed assertion fails a candidate.
        if trial["outcome"] == "red" or trial["cause"] == "other-reason":
            if not (doubt := _doubt(gate, case, artifacts)):
                return {"red": trial, "test": case.id}
            doubts.append(doubt)
        elif trial["outcome"] == "error":
            doubts.append(trial["message"])
    return {"red": None, "why": next(iter(doubts), "")}


def _doubt(gate: ProofRequest[Any], case: Any, artifacts: list[Artifact]) -> str:
    """A red means nothing from a test that here fails on the base's own accepted artifacts too."""
    for artifact in artifacts:
        if artifact.role == "accepted" and case.faces(artifact):
            [trial] = gate.run([case], artifact, None)
            if trial["outcome"] != "green":
                return f"it fails on its own accepted {artifact.name} too: {trial['message']}"
    return ""
