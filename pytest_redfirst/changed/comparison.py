"""The plugin behind `--redfirst-changed`: the order of the runs, and the result that they add up to."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from ..corpus.sources import Changes
from ..sandbox import Sandbox, Scratch, limits
from ..verdicts import changed as rules
from ..verdicts.changed import Changed, ChangedFunction, ChangedTest, Facts, Outcome
from . import functions, wording
from .change import Change
from .child import Request
from .files import modules_changed_outside
from .runs import Runs
from .selection import TAG, Selection, Tag
from .syntax import Pair


class _Today(NamedTuple):
    """A changed test, and the worst that the user's own run has said of it so far."""

    tag: Tag
    outcome: Outcome
    """`green` stands for a pass until the test has run on the base."""


class Comparison:
    """Compares the changed tests on today's source and on the base's. Under xdist it is the controller's.

    1. The user's own run is narrowed to the changed tests. Only those that pass there go on.
    2. They run in two copies of the project at once: one with the base's source, and the *control*.
    3. If some were red, the base runs again, alone. That finds a flaky test, and two children that clashed.
    4. If none is red, steps 2 and 3 are repeated with the tests around the changed ones.
    5. Each changed function is undone in a child of its own, which stops at the first test that notices.
    """

    def __init__(self, config: pytest.Config, corpus: Path) -> None:
        self._config, self._corpus = config, corpus
        self._change = Change(config.rootpath, config.option.redfirst_changed, [corpus])
        self._most_functions = int(limits.setting(config, "redfirst_changed_functions"))
        # A bad setting is refused now, and not once the tests have run.
        limits.pool_size(config, 0)
        limits.time_limit(config, None)
        self._today: dict[str, _Today] = {}
        self._tests: dict[str, ChangedTest] = {}
        self._widened = 0
        self._red_outside_the_call: set[str] = set()
        config.pluginmanager.register(Selection(config, self._change.tests))
        _excuse_the_partial_run(config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[TAG] = pickle.dumps(self._change.tests)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if tag := report.__dict__.get(TAG):
            outcome = self._today.get(tag["id"], _Today(tag, "skipped")).outcome
            has_passed = report.when == "call" and report.passed and not hasattr(report, "wasxfail")
            if outcome != "failed" and (report.failed or has_passed):
                outcome = "failed" if report.failed else "green"
            self._today[tag["id"]] = _Today(tag, outcome)

    def result(self) -> Changed:
        """Raises RedfirstError if Git or the temporary folder fails."""
        change = self._change
        today = sorted(self._today.values(), key=lambda each: (_file(each.tag["id"]), each.tag["position"]))
        for tag, outcome in today:
            self._note(tag["id"], tag["file"], tag["line"], tag["is_new"], outcome, "")
        passed = [each.tag["id"] for each in today if each.outcome == "green"]
        facts = Facts(
            changes_code=change.changes_code,
            changes_compiled_code=bool(change.of_role("compiled")),
            asks_more=change.asks_more or any(each.tag["kind"] == "doctest" for each in today),
        )
        try:
            self._try_on_the_base(passed, facts)
            verdict = rules.verdict([test["outcome"] for test in self._tests.values()], facts)
            judged, unnoticed = self._undo_functions()
        finally:
            if scratch := self.__dict__.get("_scratch"):
                scratch.close()
        tests = list(self._tests.values())
        waiver = change.waiver() if verdict == "blind" else ""
        outside = modules_changed_outside(change.root, change.commit) if verdict != "proven" else []
        return {
            "verdict": verdict,
            "message": wording.headline(verdict, change, tests, outside, self._widened),
            "ref": change.ref,
            "commit": change.commit,
            "waiver": waiver,
            "tests": tests,
            "widened": self._widened,
            "undone": judged,
            "unnoticed": [_described(each) for each in unnoticed],
            "notes": [*wording.notes(verdict, change, tests, outside, judged)],
            "advice": "" if waiver else wording.advice(verdict, change, self._tests_to_mark()),
        }

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch()

    @cached_property
    def _runs(self) -> Runs:
        return Runs(self._config, Sandbox(self._config, self._scratch, linked=[self._corpus]))

    def _note(self, id: str, file: str, line: int, new: bool, outcome: Outcome, message: str) -> None:
        self._tests[id] = ChangedTest(id=id, file=file, line=line, new=new, outcome=outcome, message=message)

    def _try_on_the_base(self, passed: Sequence[str], facts: Facts) -> None:
        base = self._change.base_source({_file(id) for id in self._today})
        if base and passed:
            self._compare(base, _request(passed))
        is_red = any(test["outcome"] == "red" for test in self._tests.values())
        is_open = base and not is_red and (facts.changes_code or facts.changes_compiled_code)
        if is_open and (modules := self._change.wider_modules()):
            self._compare(base, Request(frozenset(modules), left_out=frozenset(self._today)))

    def _compare(self, base: Changes, request: Request) -> None:
        """Run the tests with and without the change, and note each one's outcome."""
        doing = f"trying the {'changed' if request.only else 'nearby'} tests on the base"
        control, first = self._runs.run([({}, request), (base, request)], doing)
        new = {file.name: file.new for file in self._change.files if file.name in base}
        ids = request.only or [test.id for test in control.tests if control[test.id].status == "passed"]
        outcomes = {id: rules.first_outcome(first[id], control[id], base, new) for id in ids}
        if red := [id for id in ids if outcomes[id][0] == "red"]:
            self._red_outside_the_call |= {id for id in red if first[id].phase != "call"}
            # The tests before a red one run again too, in case it is red for what they leave behind.
            ran = request.only or [test.id for test in control.tests]
            files = {_file(id) for id in red}
            needed = [id for id in ran[: ran.index(red[-1]) + 1] if _file(id) in files]
            [second] = self._runs.run([(base, _request(needed))], "trying the red tests again")
            outcomes |= {id: rules.second_outcome(outcomes[id][1], second[id]) for id in red}
        places = {test.id: test for test in control.tests}
        for id, (outcome, message) in outcomes.items():
            if request.only:
                self._tests[id] |= {"outcome": outcome, "message": message}
            elif outcome not in ("green", "skipped"):
                self._note(*places[id], False, outcome, message)
        self._widened += 0 if request.only else len(ids)

    def _tests_to_mark(self) -> list[str]:
        """The red tests that could become gates as they are. There is no need if one of them is a gate."""
        red = [id for id, test in self._tests.items() if test["outcome"] == "red"]
        kinds = {id: self._today[id].tag["kind"] if id in self._today else "function" for id in red}
        if "gate" in kinds.values():
            return []
        return [id for id in red if kinds[id] == "function" and id not in self._red_outside_the_call]

    def _undo_functions(self) -> tuple[int, list[Pair]]:
        """How many of the changed functions were judged, and which of those no test noticed."""
        changed = self._change.functions if self._most_functions else []
        sound = [
            id for id, test in self._tests.items() if test["outcome"] in ("red", "missing-name", "green")
        ]
        if not sound:
            return len(changed), changed
        changed = changed[: self._most_functions]
        if len(changed) == 1 and self._change.is_all_in(changed[0]):
            # To undo it is to run the base, which has been done.
            return 1, changed if all(self._tests[id]["outcome"] == "green" for id in sound) else []
        request = _request(sound)._replace(stops_at_a_failure=True)
        jobs: list[tuple[Changes, Request]] = [
            ({each.new.module.name: functions.undone(each)}, request) for each in changed
        ]
        results = self._runs.run(jobs, "undoing the changed functions") if jobs else []
        return len(changed), [
            function
            for function, result in zip(changed, results, strict=True)
            if all(result[id].status == "passed" for id in sound)
        ]


def _excuse_the_partial_run(config: pytest.Config) -> None:
    """A few tests cannot reach the coverage that is asked of the whole suite, nor use every snapshot."""
    if coverage := config.pluginmanager.get_plugin("_cov"):
        coverage.options.cov_fail_under = 0
    if hasattr(config.option, "warn_unused_snapshots"):
        config.option.warn_unused_snapshots = True


def _file(id: str) -> str:
    return id.partition("::")[0]


def _request(ids: Sequence[str]) -> Request:
    return Request(frozenset(map(_file, ids)), ids)


def _described(function: Pair) -> ChangedFunction:
    file, new = function.new.module.name, function.new
    return {"id": f"{file}::{new.name}", "file": file, "line": new.node.lineno, "new": function.old is None}
