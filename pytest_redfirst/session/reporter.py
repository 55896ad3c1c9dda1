"""The plugin that gathers the gates' results and writes the outputs. Under xdist it is the controller's."""

from __future__ import annotations

import base64
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from ..corpus import candidates, state
from ..corpus.names import folded
from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..report.assembly import assemble, merged_gates
from ..report.model import Report
from ..report.terminal import Page
from ..text import inert
from ..verdicts.problems import Notice, Problem, run_problem
from ..verdicts.results import GateResult
from ..verdicts.stages import validated
from . import preflight

_FINISHED = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)


class Reporter:
    def __init__(self, config: pytest.Config, corpus: Corpus, hidden_folder: Path | None) -> None:
        self._config, self._option, self._corpus = config, config.option, corpus
        self._hidden = Corpus(hidden_folder, corpus.root) if hidden_folder else None
        self._is_strict = self._option.redfirst_strict or self._option.redfirst_base is not None
        self._parts: dict[str, list[GateResult]] = {}
        self._hidden_right: dict[str, set[str]] = {}
        self._problems: list[Problem] = []
        self._report: Report | None = None
        self._started = time.monotonic()

    def check_options(self) -> None:
        try:
            preflight.check(self._config, self._corpus, self._hidden)
        except RedfirstError as error:
            raise pytest.UsageError(inert(str(error))) from None

    def receive(self, report: pytest.TestReport) -> None:
        payload: dict[str, Any] = report.__dict__["redfirst"]
        for part in payload.get("gates", ()):
            self._parts.setdefault(part["key"], []).append(part["gate"])
            self._hidden_right.setdefault(folded(part["gate"]["defect"]), set()).update(part["hidden"])
        # A read-only checkout costs the pictures and the note of the run, and nothing else.
        with suppress(OSError):
            for name, data in payload.pop("files", {}).items():
                path = state.folder(self._corpus.root).parent / name
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(base64.b64decode(data))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and report.when not in ("setup", "call", "teardown"):
            self._problems.append(run_problem(f"A worker crashed in {report.nodeid}."))

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        files = {kind: getattr(self._option, f"redfirst_{kind}") for kind in ("json", "markdown", "html")}
        is_asked_for = self._is_strict or self._hidden or self._option.redfirst_report or any(files.values())
        if not (self._parts or is_asked_for):
            return
        if exitstatus not in _FINISHED:
            self._problems.append(run_problem("The run did not finish, so some gates may not have run."))
        gates = merged_gates(self._corpus, self._parts)
        ref = self._option.redfirst_base
        notices: list[Notice] = []
        if ref is not None and exitstatus in _FINISHED:
            from .. import base

            problems, notices = base.compare(self._config, self._corpus, ref, gates)
            self._problems += problems
        report = self._report = assemble(
            self._corpus,
            gates,
            strict=self._is_strict,
            base=ref,
            hidden=self._hidden,
            hidden_right=self._hidden_right,
            problems=self._problems,
            notices=notices,
        )
        with suppress(OSError):
            self._remember(report, exitstatus in _FINISHED)
        for kind, name in files.items():
            if name:
                self._write(name, self._renderer(kind), report)
        if report["problems"] and exitstatus in _FINISHED:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _renderer(self, kind: str) -> Callable[[Report], str]:
        if kind == "markdown":
            from ..report import markdown

            return markdown.render
        if kind == "html":
            from ..report import html

            seconds = time.monotonic() - self._started
            return lambda report: html.render(report, self._corpus, self._config.pluginmanager, seconds)
        return lambda report: json.dumps(report) + "\n"

    def _write(self, name: str, render: Callable[[Report], str], report: Report) -> None:
        path = self._config.invocation_params.dir / Path(name).expanduser()
        text = render(report)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            report["ok"] = False
            report["problems"].append(run_problem(f"{path} cannot be written: {error.strerror}."))

    def _remember(self, report: Report, is_finished: bool) -> None:
        """Leave the note that `reject` and the agents' hooks read."""
        judged: dict[str, list[dict[str, str]]] = {}
        for gate in report["gates"]:
            judged.setdefault(gate["defect"], []).extend(
                {"test": case["id"], "path": case["path"], "sha256": case["sha256"]}
                for case in gate["cases"]
                if case["sha256"]
            )
        note: dict[str, dict[str, Any]] = {
            name: {"candidates": each} for name, each in judged.items() if name
        }
        # Only our own commands, which name no defect in this way, are known to have selected every gate.
        is_whole = self._option.redfirst_defect == ""
        for shown in report["defects"]:
            if is_finished and (is_whole or shown["name"] in note):
                defect = self._corpus.defect(shown["name"])
                note[shown["name"]] = {
                    "candidates": judged.get(shown["name"], []),
                    "rejections": defect.rejections,
                    "live": sorted(artifact.sha256 for artifact in defect.live("rejected")),
                    "validated": validated(defect),
                    "stage": shown["stage"],
                    "recommendation": shown["recommendation"],
                }
        if note:
            candidates.remember(self._corpus.root, note)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if (report := self._report) is None:
            return
        page = Page(self._config.get_terminal_writer().fullwidth, sys.stdout.encoding or "utf-8")
        if self._option.redfirst_report:
            terminalreporter.section("redfirst")
            lines = list(page.whole(report))
        else:
            lines = [*page.notices(report), *page.problems(report), *page.ending(report)]
        for text, tone in lines:
            terminalreporter.write_line(text, **({tone: True} if tone else {}))
        if self._option.redfirst_report and os.environ.get("GITHUB_ACTIONS") == "true":
            from ..report import github

            try:
                github.publish(report, self._corpus.root, terminalreporter.write_line)
            except RedfirstError as error:
                terminalreporter.write_line(inert(str(error)), yellow=True)
