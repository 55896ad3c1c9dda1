"""Starting the children that run tests in a copy of the project, and reading what they found."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath
from time import monotonic

import pytest

from ..corpus.sources import Changes
from ..progress import FIRST_AFTER, LONGEST_SILENCE, announce
from ..sandbox import Child, Run, Sandbox, limits
from ..text import counted
from ..verdicts.changed import Attempt
from ..verdicts.failures import Failure
from .child import Collected, Request, RunTests, failure_in
from .items import Identity

_Run = Run[Request, Collected | Attempt]


class Results:
    """What one child found. It has an answer for every test, also for those that it never reached."""

    def __init__(self, run: _Run) -> None:
        self.tests: list[Identity] = []
        self._attempts: dict[str, Attempt] = {}
        if not (run.received and isinstance(collected := run.received[0].message, Collected)):
            failure = Failure("", f"the run {run.ending}") if run.overran else failure_in(run.output)
            self._refused = {".": Attempt("failed", failure, "collection")}
            return
        self.tests, self._refused = collected.tests, collected.refused
        # A module is loaded once, so these hold for every test. A failed import has its own victims, if
        # there are files that could not be collected.
        lasting = [note for note in run.notes if note.kind in ("leak", "duplicate")]
        lasting += [] if collected.refused else run.received[0].notes
        for test, received in zip(self.tests, run.received[1:], strict=False):
            assert isinstance(received.message, Attempt)
            self._attempts[test.id] = received.message._replace(notes=(*lasting, *received.notes))
        unreached = [test.id for test in self.tests if test.id not in self._attempts]
        self._attempts |= dict.fromkeys(unreached, Attempt("not-run"))
        # pytest's own exit codes end at 5. It is the test in hand that hung, or took the process with it.
        if unreached and (run.overran or run.exit_code not in range(2, 6)):
            self._attempts[unreached[0]] = Attempt("failed", Failure("", f"the run {run.ending}"))

    def __getitem__(self, test: str) -> Attempt:
        if test in self._attempts:
            return self._attempts[test]
        file = PurePosixPath(test.partition("::")[0])
        places = (self._refused.get(str(each)) for each in (file, *file.parents))
        return next(filter(None, places), Attempt("absent"))


class Runs:
    """Runs children in parallel, and ends one that hangs.

    A child with no changes is a *control*: today's source, put through the same steps. Unless the user has
    set a time limit, the slowest step of any control shows how long a step of the other children may take.
    """

    def __init__(self, config: pytest.Config, sandbox: Sandbox) -> None:
        self._config, self._sandbox = config, sandbox
        self._slowest_step = 0.0
        self._controls_to_come = 0

    def run(self, jobs: Sequence[tuple[Changes, Request]], doing: str) -> list[Results]:
        """`doing` starts the line of progress that a long wait gets."""
        self._controls_to_come = sum(not changes for changes, _ in jobs)
        ended, due = set(), monotonic() + FIRST_AFTER

        def watch(run: _Run) -> None:
            nonlocal due
            if run.is_over:
                ended.add(run)
                if not run.child.changes:
                    self._controls_to_come -= 1
                    steps = [each.seconds for each in run.received]
                    self._slowest_step = max(self._slowest_step, run.seconds - sum(steps), *steps)
            elif monotonic() > due:
                due = monotonic() + LONGEST_SILENCE
                announce(self._config, f"{doing}: {len(ended)} of {counted(len(jobs), 'run')} done")

        children = [Child(RunTests, request, changes) for changes, request in jobs]
        return [Results(run) for run in self._sandbox.run(children, self._patience, watch)]

    def _patience(self, run: _Run) -> float:
        usual = None if self._controls_to_come else self._slowest_step
        return limits.time_limit(self._config, usual, is_test=bool(run.received))
