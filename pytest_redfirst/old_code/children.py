"""Running cases on versions of the code, one child for each, so that no gate spoils another."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pytest

from ..corpus.records import Artifact
from ..corpus.sources import Changes
from ..progress import Progress
from ..runner.collect.gates import Case, MarkerGate
from ..sandbox import Child, Run, Sandbox, Scratch, limits
from ..verdicts.old_code import Observation
from ..verdicts.results import error_trial
from .child import GateRunner
from .protocol import Address, Request, Step, case_label, gate_label


class Job(NamedTuple):
    """Cases that are run as one."""

    gate: MarkerGate
    cases: tuple[Case, ...]


class Batch(NamedTuple):
    """The jobs of one child."""

    version: Path | None
    """Where the code is stored: an artifact or a counterpart. None is today's code, and makes a control."""
    changes: Changes
    jobs: list[Job]
    artifact: Artifact | None = None


class Children:
    """Runs batches in the sandbox, and keeps what each case did on each version in `seen`.

    A child that hangs, dies or lets today's code in has said nothing sure about the other gates of its batch,
    so those are run again in smaller batches.
    """

    def __init__(self, config: pytest.Config, corpus_folder: Path) -> None:
        self._config, self._corpus_folder = config, corpus_folder
        self._is_debugging = bool(config.option.redfirst_debug)
        wants_debugger = config.getoption("usepdb", False) or config.getoption("trace", False)
        self._is_interactive = self._is_debugging and bool(wants_debugger)
        self.seen: dict[tuple[Path | None, Case], Observation] = {}
        self._usual_seconds: dict[Job | None, float] = {}
        """What each job took in the control. None stands for starting up."""

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch()

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox(self._config, self._scratch, linked=[self._corpus_folder])

    def close(self) -> None:
        self.__dict__.pop("sandbox", None)
        if scratch := self.__dict__.pop("_scratch", None):
            scratch.close()

    def run(self, batches: Sequence[Batch], progress: Progress | None = None) -> None:
        while batches:
            batches, progress = self._run_once(batches, progress), None

    def fail(self, version: Path | None, jobs: Iterable[Job], cause: str) -> None:
        for case in (case for job in jobs for case in job.cases):
            self.seen[version, case] = Observation(error_trial("stale", cause))

    def _run_once(self, batches: Sequence[Batch], progress: Progress | None) -> list[Batch]:
        """Gives the batches that must follow."""
        root = self._config.rootpath
        batch_of: dict[Child[Request, Step], Batch] = {}
        for batch in batches:
            addresses = [
                Address(cases[0].item.path, gate_label(gate), [case_label(case.item, root) for case in cases])
                for gate, cases in batch.jobs
            ]
            request = Request(addresses, batch.artifact, self._is_debugging)
            batch_of[Child(GateRunner, request, batch.changes, is_interactive=self._is_interactive)] = batch

        def watch(run: Run[Request, Step]) -> None:
            if run.is_over and batch_of[run.child].version is None and run.received:
                took = [each.seconds for each in run.received[1:]]
                self._usual_seconds[None] = run.seconds - sum(took)
                self._usual_seconds |= zip(batch_of[run.child].jobs, took, strict=False)
            elif run.is_over and progress:
                progress.step()

        runs = self.sandbox.run([*batch_of], lambda run: self._time_limit(batch_of[run.child], run), watch)
        return [again for run in runs for again in self._take_in(batch_of[run.child], run)]

    def _take_in(self, batch: Batch, run: Run[Request, Step]) -> list[Batch]:
        version, steps, jobs = batch.version, run.received, batch.jobs

        def split(by: Iterable[object]) -> list[Batch]:
            groups: dict[object, list[Job]] = {}
            for key, job in zip(by, jobs, strict=True):
                groups.setdefault(key, []).append(job)
            return [batch._replace(jobs=each) for each in groups.values() if len(groups) > 1]

        # A module is loaded once, so these hold for every gate of the child.
        lasting = [note for note in run.notes if note.kind in ("leak", "duplicate", "used")]
        if any(note.kind == "leak" for note in lasting) and (apart := split(job.gate for job in jobs)):
            return apart
        is_clean = all(trial["outcome"] == "green" for step in steps for trial in step.message.trials)
        if version is None and not is_clean and (apart := split(job.gate.options.defect for job in jobs)):
            return apart
        if not steps and (apart := split(job.cases[0].item.path for job in jobs)):
            return apart
        # The error of a file that was not collected must not fall on the other files' gates.
        if steps and not steps[0].message.has_collection_errors:
            lasting += steps[0].notes
        for job, step in zip(jobs, steps[1:], strict=False):
            for case, trial in zip(job.cases, step.message.trials, strict=True):
                self.seen[version, case] = Observation(trial, [*lasting, *step.notes])
        undone = jobs[max(len(steps) - 1, 0) :]
        lost = [job for job in undone if not steps or job.gate is undone[0].gate]
        option = " (the ini option is redfirst_code_timeout)" if run.overran else ""
        self.fail(version, lost, f"The run {run.ending}{option}")
        rest = [job for job in undone if job not in lost]
        return [batch._replace(jobs=rest)] if rest else []

    def _time_limit(self, batch: Batch, run: Run[Request, Step]) -> float:
        """Unless the user says otherwise, the control shows how long each step ought to take."""
        if self._is_interactive:
            return math.inf
        job = batch.jobs[step - 1] if 0 < (step := len(run.received)) <= len(batch.jobs) else None
        usual = self._usual_seconds.get(job) if batch.version else None
        return limits.time_limit(self._config, usual, is_test=bool(job))
