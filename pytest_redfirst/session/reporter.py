"""The plugin that gathers the gates' results and writes the outputs. Under xdist it is the controller's."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ..corpus import last_run, state
from ..corpus.names import folded
from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..report.assembly import assemble, merged_gates
from ..report.model import Report
from ..report.terminal import Page
from ..runner.payload import Payload, save_files
from ..text import inert
from ..verdicts.changed import Changed, fails_the_run
from ..verdicts.problems import Notice, Problem, run_problem
from ..verdicts.results import GateResult
from ..verdicts.stages import validated
from . import preflight

if TYPE_CHECKING:
    from ..changed.comparison import Comparison

_FINISHED = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)


class Reporter:
    """Takes the results off the tests' reports. When the run ends it starts the comparison with the base,
    assembles the report, and hands that to each output that was asked for.
    """

    def __init__(self, config: pytest.Config, corpus: Corpus, hidden_folder: Path | None) -> None:
        self._config, self._option, self._corpus = config, config.option, corpus
        self._hidden = Corpus(hidden_folder, corpus.root) if hidden_folder else None
        self._is_strict = self._option.redfirst_strict or self._option.redfirst_base is not None
        self._parts: dict[str, list[GateResult]] = {}
        self._hidden_right: dict[str, set[str]] = {}
        self._problems: list[Problem] = []
        self._notices: list[Notice] = []
        self._comparison: Comparison | None = None
        self._changed: Changed | None = None
        self._lapsed: set[Path] = set()
        self._report: Report | None = None
        self._started = time.monotonic()

    def start(self) -> None:
        """Refuse bad options now, and read the change before any test can write to the tree."""
        try:
            preflight.check(self._config, self._corpus, self._hidden)
            if self._option.redfirst_changed is not None:
                from ..changed.comparison import Comparison

                self._comparison = Comparison(self._config, self._corpus.folder)
                self._config.pluginmanager.register(self._comparison)
        except RedfirstError as error:
            raise pytest.UsageError(inert(str(error))) from None

    def receive(self, payload: Payload) -> None:
        for part in payload["gates"]:
            self._parts.setdefault(part["key"], []).append(part["gate"])
            self._hidden_right.setdefault(folded(part["gate"]["defect"]), set()).update(part["hidden"])
        # A read-only checkout costs the pictures and the note of the run, and nothing else.
        with suppress(OSError):
            if payload["files"]:
                save_files(payload, state.folder(self._corpus.root).parent)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and report.when not in ("setup", "call", "teardown"):
            self._problems.append(run_problem(f"A worker crashed in {report.nodeid}."))

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        # The most likely to fail comes first and the JSON last, so that it tells of any failure before it.
        files = {kind: getattr(self._option, f"redfirst_{kind}") for kind in ("html", "markdown", "json")}
        is_asked_for = self._is_strict or self._hidden or self._option.redfirst_report or any(files.values())
        if not (self._parts or is_asked_for or self._comparison):
            return
        is_finished = exitstatus in _FINISHED
        if not is_finished:
            self._problems.append(run_problem("The run did not finish, so some tests may not have run."))
        gates = merged_gates(self._corpus, self._parts)
        if self._option.redfirst_base is not None and is_finished:
            from ..base import compare

            weakening = compare(self._config, self._corpus, self._option.redfirst_base, gates)
            self._problems += weakening.problems
            self._notices += weakening.notices
            self._lapsed = weakening.lapsed
        if self._comparison and is_finished and not self._option.collectonly:
            try:
                self._changed = self._comparison.result()
            except RedfirstError as error:
                self._problems.append(run_problem(str(error)))
        report = self._assembled(gates)
        with suppress(OSError):
            self._remember(report, is_finished)
        for kind, name in files.items():
            if name and not self._write(name, self._renderer(kind)(report)):
                report = self._assembled(gates)
        self._report = report
        if (report["problems"] or fails_the_run(self._changed)) and is_finished:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif self._changed and exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def _assembled(self, gates: list[GateResult]) -> Report:
        return assemble(
            self._corpus,
            gates,
            strict=self._is_strict,
            base=self._option.redfirst_base,
            hidden=self._hidden,
            hidden_right=self._hidden_right,
            problems=self._problems,
            notices=self._notices,
            changed=self._changed,
            lapsed=self._lapsed,
            whole=self._selects_every_gate(),
        )

    def _selects_every_gate(self) -> bool:
        """Whether a defect with no gate in this run has none at all. The corpus lies among the tests."""
        config, option = self._config, self._option
        if option.redfirst_defect is not None:
            return not option.redfirst_defect
        filters = ("keyword", "deselect", "ignore", "ignore_glob", "lf", "maxfail", "collectonly")
        if option.markexpr not in ("", "red_first") or any(getattr(option, name, None) for name in filters):
            return False
        return config.args_source == pytest.Config.ArgsSource.TESTPATHS or any(
            self._corpus.folder.is_relative_to((config.invocation_params.dir / each).resolve())
            for each in config.args
        )

    def _renderer(self, kind: str) -> Callable[[Report], str]:
        if kind == "markdown":
            from ..report import markdown

            return markdown.render
        if kind == "html":
            from ..report import html

            seconds = time.monotonic() - self._started
            return lambda report: html.render(report, self._corpus, self._config.pluginmanager, seconds)
        return lambda report: json.dumps(report) + "\n"

    def _write(self, name: str, text: str) -> bool:
        path = self._config.invocation_params.dir / Path(name).expanduser()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            self._problems.append(run_problem(f"{path} cannot be written: {error.strerror}."))
            return False
        return True

    def _remember(self, report: Report, is_finished: bool) -> None:
        """Leave the note that `reject` and the agents' hooks read."""
        notes: dict[str, last_run.DefectNote] = {}
        for gate in report["gates"]:
            compared = sorted({name for each in gate["artifacts"] for name in each["references"]})
            notes.setdefault(gate["defect"], {"candidates": []})["candidates"] += [
                {
                    "test": case["id"],
                    "path": case["path"],
                    "sha256": case["sha256"],
                    "references": case["references"] or compared,
                }
                for case in gate["cases"]
                if case["sha256"]
            ]
        notes.pop("", None)
        # Only our own commands, which name no defect in this way, are known to have selected every gate.
        is_whole = self._option.redfirst_defect == ""
        for shown in report["defects"]:
            if is_finished and (is_whole or shown["name"] in notes):
                defect = self._corpus.defect(shown["name"])
                notes[defect.name] = {
                    "candidates": notes[defect.name]["candidates"] if defect.name in notes else [],
                    "rejections": defect.rejections,
                    "live": sorted(artifact.sha256 for artifact in defect.live("rejected")),
                    "validated": validated(defect),
                    "stage": shown["stage"],
                    "recommendation": shown["recommendation"],
                }
        if notes:
            last_run.remember(self._corpus.root, notes)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if (report := self._report) is None:
            return
        page = Page(self._config.get_terminal_writer().fullwidth, sys.stdout.encoding or "utf-8")
        if self._option.redfirst_report or self._changed:
            terminalreporter.section("redfirst")
        if self._option.redfirst_report:
            lines = list(page.whole(report))
        else:
            lines = [*page.notices(report), *page.problems(report), *page.ending(report)]
        for text, tone in lines:
            terminalreporter.write_line(text, **({tone: True} if tone else {}))
        if (self._option.redfirst_report or self._changed) and os.environ.get("GITHUB_ACTIONS") == "true":
            from ..report import github

            try:
                github.publish(report, self._corpus.root, terminalreporter.write_line)
            except RedfirstError as error:
                terminalreporter.write_line(inert(str(error)), yellow=True)
