"""The plugin inside a child. It runs the gates of its order, once each, and tells nobody but the parent."""

from __future__ import annotations

import gc
import json
import pickle
import sys
import time
from collections.abc import Generator
from pathlib import Path

import pytest

from ..runner import COLLECTED, CORPUS, ENGINE
from ..runner.collect.gates import Planner
from ..runner.execute.trials import TrialRunner
from ..verdicts.results import Trial, error_trial
from .protocol import NOTES, ORDER, STEPS, Address, Order, Step, case_label, gate_label, gist

# The child gets the parent's options, since the tests may need them. These belong to the parent alone.
_SELECTION = {"keyword": "", "markexpr": "", "deselect": None, "lf": False, "stepwise": False, "maxfail": 0}
_PROCESSES = {"numprocesses": 0, "dist": "no", "distload": False, "looponfail": False, "forked": False}
_OUTPUTS = (
    *("xmlpath", "pastebin", "htmlpath", "report_log", "json_report", "allure_report_dir"),
    *("benchmark_json", "md_report", "csv_path", "ctrf", "store_durations"),
)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--code-child-folder", type=Path)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    child = Child(config, config.option.code_child_folder)
    quieten(config, child.folder, child.order.is_debugging)
    config.pluginmanager.set_blocked(ENGINE)
    config.pluginmanager.register(child)
    return (yield)


def quieten(config: pytest.Config, folder: Path, is_debugging: bool = False) -> None:
    options = vars(config.option)
    ours = [name for name in options if name.startswith("redfirst_")]
    quiet = _SELECTION | _PROCESSES | dict.fromkeys([*_OUTPUTS, *ours, "pyargs"])
    quiet |= {"log_file": str(folder / "log"), "tx": [], "color": "no"}
    if not is_debugging:
        quiet |= {"usepdb": False, "trace": False}
    options.update({name: value for name, value in quiet.items() if name in options})


class Child:
    def __init__(self, config: pytest.Config, folder: Path) -> None:
        self.folder = folder
        self.order: Order = pickle.loads((folder / ORDER).read_bytes())
        self._config = config
        self._uncollected: dict[str, str] = {}
        self._notes_read = 0
        # Taken now, in case a test freezes time.
        self._clock = time.monotonic
        self._since = self._clock()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        # Whole files: one node id that the old code no longer yields would abort the run.
        self._config.args[:] = dict.fromkeys(address.file for address in self.order.addresses)
        # A test may import from a folder that only the collection of other tests put on the path.
        sys.path += [entry for entry in self.order.search_path if entry not in sys.path]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._uncollected[str(self._config.rootpath / report.nodeid.partition("::")[0])] = (
                report.longreprtext if self.order.is_debugging else gist(report.longreprtext)
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        tree, corpus = self._config.stash[COLLECTED], self._config.stash[CORPUS]()
        collected = [each for nodes in tree.values() for each in nodes]
        tests = {
            (str(item.path), case_label(item, self._config.rootpath)): item
            for item in (*collected, *session.items)
            if isinstance(item, pytest.Function)
        }
        planner, runner = (
            Planner(list(tests.values()), tree),
            TrialRunner(self._config, corpus),
        )
        # A file that could not be collected has its own error, which must not fall on the other files' gates.
        self._tell([], blames_imports=not self._uncollected)
        for address in self.order.addresses:
            items = [tests.get((address.file, label)) for label in address.cases]
            self._tell(self._trials(address, [item for item in items if item], planner, runner))
        # pytest and Python both end with full collections, which would take a tenth of a short run.
        gc.freeze()
        return True

    def _trials(
        self, address: Address, items: list[pytest.Function], planner: Planner, runner: TrialRunner
    ) -> list[Trial]:
        gates = planner.gates_of(items[0]) if items else []
        gate = next((each for each in gates if gate_label(each) == address.gate), None)
        by_item = {case.item: case for case in gate.cases} if gate else {}
        cases = [by_item[item] for item in items if item in by_item]
        if gate is None or len(cases) < len(address.cases):
            cause = self._uncollected.get(address.file) or next(iter(self._uncollected.values()), "")
            message = f"The test cannot be collected: {cause or 'it has other cases with this code'}"
            return [error_trial("stale", message)] * len(address.cases)
        reports: list[pytest.TestReport] | None = [] if self.order.is_debugging else None
        trials = runner.trials(gate, cases, self.order.artifact, reports=reports)
        if reports:
            trials[0]["message"] = "\n".join(report.longreprtext for report in reports if not report.passed)
        return trials

    def _tell(self, trials: list[Trial], blames_imports: bool = True) -> None:
        notes = (self.folder / NOTES).read_text(encoding="utf-8", errors="replace").splitlines()
        new = [note for note in notes[self._notes_read :] if blames_imports or not note.startswith("import")]
        step = Step(trials=trials, notes=new, seconds=self._clock() - self._since)
        self._notes_read, self._since = len(notes), self._clock()
        with (self.folder / STEPS).open("a", encoding="utf-8") as steps:
            steps.write(json.dumps(step) + "\n")
