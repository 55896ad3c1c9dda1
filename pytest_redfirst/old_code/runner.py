"""Planning the children for the gates of a run, and gathering what they found."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pytest

from ..corpus import code
from ..corpus.patches import DoesNotApply
from ..corpus.reading import Corpus
from ..corpus.records import Artifact
from ..corpus.sources import Changes
from ..errors import CorpusError, RedfirstError
from ..progress import Progress
from ..runner.collect.gates import Case, MarkerGate
from ..runner.execute.trials import TrialRunner
from ..sandbox import Child, Run, Sandbox, SandboxError, Scratch, limits
from ..verdicts.old_code import Observation, Setting, judged
from ..verdicts.results import Trial, error_trial
from .child import GateRunner
from .protocol import Address, Request, Step, case_label, gate_label


class Job(NamedTuple):
    """Cases that are run as one."""

    gate: MarkerGate
    cases: tuple[Case, ...]


class Batch(NamedTuple):
    """The jobs of one child. Without an artifact it is a control."""

    artifact: Artifact | None
    changes: Changes
    jobs: list[Job]


_Wanted = dict[Artifact, list[Job]]


class CodeRunner:
    """Answers the engine's question "how do these cases fare on this code artifact?".

    Starting a child is the main cost, so the first question runs all that is likely to be asked, in parallel:
    a child for each artifact, and a *control*, which is today's code put through the same steps. Later
    questions are answered from what they found. No child runs beside the user's own tests.
    """

    def __init__(self, runner: TrialRunner, gates: Sequence[MarkerGate]) -> None:
        config = self._config = runner.config
        self._runner, self._corpus, self._gates = runner, runner.corpus, gates
        self._is_debugging = bool(config.option.redfirst_debug)
        wants_debugger = config.getoption("usepdb", False) or config.getoption("trace", False)
        self._is_interactive = self._is_debugging and bool(wants_debugger)
        for name in ("redfirst_code_timeout", "redfirst_code_jobs"):
            limits.setting(config, name)
        self._seen: dict[tuple[Path | None, Case], Observation] = {}
        """By the artifact's path; None is the control."""
        self._in_place: dict[Case, Trial] = {}
        self._changes: dict[Path, Changes] = {}
        self._usual_seconds: dict[Job | None, float] = {}
        """What each job took in the control. None stands for starting up."""

    def trials(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> list[Trial]:
        if missing := [case for case in cases if (artifact.path, case) not in self._seen]:
            wanted = {} if self._is_debugging else self._likely(gate, missing, artifact)
            asked = {case for job in wanted.get(artifact, ()) for case in job.cases}
            wanted.setdefault(artifact, []).extend(
                _jobs(gate, [each for each in missing if each not in asked])
            )
            try:
                self._run(wanted)
            except SandboxError as error:
                return [error_trial("sandbox", str(error))] * len(cases)
        if self._is_debugging:
            return [self._seen[artifact.path, case].trial for case in cases]
        self._explain_failed_controls(gate, [case for case in cases if (None, case) in self._seen])
        facing = [self._seen.get((artifact.path, case)) for case in gate.cases if case.faces(artifact)]
        is_missed = all(seen and seen.trial["outcome"] == "green" for seen in facing)
        return [
            judged(
                self._seen[artifact.path, case],
                self._seen.get((None, case)),
                self._in_place.get(case),
                Setting(gate.options.raises, artifact, self._changes.get(artifact.path, {}), is_missed),
            )
            for case in cases
        ]

    def close(self) -> None:
        self.__dict__.pop("_sandbox", None)
        if scratch := self.__dict__.pop("_scratch", None):
            scratch.close()

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch()

    @cached_property
    def _sandbox(self) -> Sandbox:
        return Sandbox(self._config, self._scratch, linked=[self._corpus.folder])

    def _likely(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> _Wanted:
        """What the engine will probably go on to ask for."""
        folder = artifact.path.parents[2]
        corpus = self._corpus if folder == self._corpus.folder else Corpus(folder, self._corpus.root)
        is_borrowing = not any(case.selected for case in cases)
        # An xdist worker cannot know which other defects it will meet; a hidden corpus waits for a proof.
        is_narrow = hasattr(self._config, "workerinput") or corpus is not self._corpus
        wanted: _Wanted = {}
        for other in [gate] if is_borrowing or self._runner.adapters.are_updating else self._gates:
            for each in _recorded(corpus, other.options.defect):
                is_caught = is_borrowing and each.role == "rejected" and self._is_caught(gate, each)
                if is_caught or (is_narrow and each.defect != artifact.defect):
                    continue
                needed = [
                    case
                    for case in other.cases
                    if case.selected != is_borrowing
                    and case.faces(each)
                    and (each.path, case) not in self._seen
                ]
                wanted.setdefault(artifact if each.path == artifact.path else each, []).extend(
                    _jobs(other, needed)
                )
        return wanted

    def _is_caught(self, gate: MarkerGate, artifact: Artifact) -> bool:
        known = (self._seen.get((artifact.path, case)) for case in gate.cases)
        return any(seen and seen.trial["outcome"] == "red" for seen in known)

    def _run(self, wanted: _Wanted) -> None:
        batches = [batch for artifact, jobs in wanted.items() if (batch := self._batch(artifact, jobs))]
        if not batches:
            return
        if self._runner.adapters.are_updating:
            # The candidate has just written baselines, which an earlier copy lacks.
            self._runner.adapters.write_baselines()
            self.close()
        # A control speaks only for children whose imports were redirected as its own were.
        known = {} if self._sandbox.redirect_installs(each.changes for each in batches) else self._seen
        is_public = all(each.path.is_relative_to(self._corpus.folder) for each in wanted)
        progress = Progress(self._config, "the gates on recorded code", len(batches)) if is_public else None
        jobs = dict.fromkeys(job for batch in batches for job in batch.jobs)
        uncontrolled = [job for job in jobs if any((None, case) not in known for case in job.cases)]
        if uncontrolled and not self._is_debugging:
            batches.insert(0, Batch(None, {}, _last_defect_first(uncontrolled)))
        while batches:
            batches, progress = self._run_children(batches, progress), None

    def _run_children(self, batches: Sequence[Batch], progress: Progress | None) -> list[Batch]:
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
            if run.is_over and batch_of[run.child].artifact is None and run.received:
                took = [each.seconds for each in run.received[1:]]
                self._usual_seconds[None] = run.seconds - sum(took)
                self._usual_seconds |= zip(batch_of[run.child].jobs, took, strict=False)
            elif run.is_over and progress:
                progress.step()

        runs = self._sandbox.run([*batch_of], lambda run: self._time_limit(batch_of[run.child], run), watch)
        return [again for run in runs for again in self._take_in(batch_of[run.child], run)]

    def _batch(self, artifact: Artifact, jobs: list[Job]) -> Batch | None:
        """A child for those of the jobs that can be run on the artifact."""
        root = self._corpus.root
        try:
            changes = self._changes[artifact.path] = code.changes(artifact, root)
        except (RedfirstError, OSError) as error:
            cause = f"The patch no longer applies: {error}" if isinstance(error, DoesNotApply) else str(error)
            self._fail(artifact, jobs, cause)
            return None
        possible = []
        for job in jobs:
            if (file := self._corpus.relative(job.cases[0].item.path)) in changes:
                self._fail(
                    artifact, [job], f"It changes {file}, which holds the gate itself. Leave that file out"
                )
            else:
                possible.append(job)
        return Batch(artifact, changes, possible) if possible else None

    def _fail(self, artifact: Artifact | None, jobs: Iterable[Job], cause: str) -> None:
        for case in (case for job in jobs for case in job.cases):
            self._seen[artifact.path if artifact else None, case] = Observation(error_trial("stale", cause))

    def _take_in(self, batch: Batch, run: Run[Request, Step]) -> list[Batch]:
        """Keep what a child found. Gives the children that must follow, so that no gate spoils another."""
        artifact, steps, jobs = batch.artifact, run.received, batch.jobs

        def split(by: Iterable[object]) -> list[Batch]:
            groups: dict[object, list[Job]] = {}
            for key, job in zip(by, jobs, strict=True):
                groups.setdefault(key, []).append(job)
            return [Batch(artifact, batch.changes, each) for each in groups.values() if len(groups) > 1]

        # A module is loaded once, so these hold for every gate of the child.
        lasting = [
            note for step in steps for note in step.notes if note.kind in ("leak", "duplicate", "used")
        ]
        if any(note.kind == "leak" for note in lasting) and (apart := split(job.gate for job in jobs)):
            return apart
        is_clean = all(trial["outcome"] == "green" for step in steps for trial in step.message.trials)
        if artifact is None and not is_clean and (apart := split(job.gate.options.defect for job in jobs)):
            return apart
        if not steps and (apart := split(job.cases[0].item.path for job in jobs)):
            return apart
        if steps and not steps[0].message.has_collection_errors:
            # Otherwise the error of a file that was not collected would fall on the other files' gates.
            lasting += steps[0].notes
        for job, step in zip(jobs, steps[1:], strict=False):
            for case, trial in zip(job.cases, step.message.trials, strict=True):
                notes = [*lasting, *step.notes]
                self._seen[artifact.path if artifact else None, case] = Observation(trial, notes)
        undone = jobs[max(len(steps) - 1, 0) :]
        lost = [job for job in undone if not steps or job.gate is undone[0].gate]
        option = " (the ini option is redfirst_code_timeout)" if run.overran else ""
        self._fail(artifact, lost, f"The run {run.ending}{option}")
        rest = [job for job in undone if job not in lost]
        return [Batch(artifact, batch.changes, rest)] if rest else []

    def _time_limit(self, batch: Batch, run: Run[Request, Step]) -> float:
        """Unless the user says otherwise, the control shows how long each step ought to take."""
        if self._is_interactive:
            return math.inf
        job = batch.jobs[step - 1] if 0 < (step := len(run.received)) <= len(batch.jobs) else None
        usual = self._usual_seconds.get(job) if batch.artifact else None
        return limits.time_limit(self._config, usual, is_test=bool(job))

    def _explain_failed_controls(self, gate: MarkerGate, cases: Sequence[Case]) -> None:
        """Only a run in the project itself tells a fault of today's code from a fault of the copy."""
        failed = [case for case in cases if self._seen[None, case].trial["outcome"] != "green"]
        if any(case not in self._in_place for case in failed):
            group = cases if isinstance(gate.owner, pytest.Collector) else failed
            self._in_place |= zip(group, self._runner.trials(gate, group, None), strict=True)


def _jobs(gate: MarkerGate, cases: Sequence[Case]) -> list[Job]:
    if isinstance(gate.owner, pytest.Collector) and cases:
        return [Job(gate, tuple(cases))]
    return [Job(gate, (case,)) for case in cases]


def _last_defect_first(jobs: Sequence[Job]) -> list[Job]:
    """A child runs one defect's gates. If one relies on another defect's test, the control must show it."""
    defects = list(dict.fromkeys(job.gate.options.defect for job in jobs))
    return sorted(jobs, key=lambda job: -defects.index(job.gate.options.defect))


def _recorded(corpus: Corpus, name: str) -> list[Artifact]:
    """The defect's live code. Damage is for the gate's own proof to report."""
    try:
        defect = corpus.find(name)
    except CorpusError:
        return []
    return [each for each in defect.live() if each.code] if defect and not defect.damage else []
