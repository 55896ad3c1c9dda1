"""Planning the children for the gates of a run, and weighing what they found.

The first request runs everything that is likely to be asked for, as one parallel batch: a child for each
artifact, and a *control*, which is today's code put through the same steps. No child runs beside the
user's own tests.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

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
from ..sandbox import installs as imports
from ..verdicts.results import Trial, error_trial
from . import weighing
from .crew import Crew, Errand, Job, is_interactive
from .weighing import Seen

LEAST_PATIENCE = 15.0
SLOWDOWN_ALLOWED = 5
PATIENCE_WITH_TODAYS_CODE = 900.0

_Wanted = dict[Artifact, list[Job]]


class CodeRunner:
    def __init__(self, runner: TrialRunner, gates: Sequence[MarkerGate]) -> None:
        config = self._config = runner.config
        self._runner, self._corpus, self._gates = runner, runner.corpus, gates
        self._is_debugging = bool(config.option.redfirst_debug)
        self._timeout = _setting(config, "redfirst_code_timeout")
        self._size = math.ceil(_setting(config, "redfirst_code_jobs"))
        self._seen: dict[tuple[Path | None, Case], Seen] = {}
        """By the artifact's path; None is the control."""
        self._in_place: dict[Case, Trial] = {}
        self._changes: dict[Path, Changes] = {}
        self._twins: dict[Path, PurePosixPath] = {}
        self._controls: list[Errand] = []

    def trials(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> list[Trial]:
        if missing := [case for case in cases if (artifact.path, case) not in self._seen]:
            wanted = {} if self._is_debugging else self._likely(gate, missing, artifact)
            asked = {case for job in wanted.get(artifact, ()) for case in job.cases}
            wanted.setdefault(artifact, []).extend(
                _jobs(gate, [each for each in missing if each not in asked])
            )
            self._run(wanted)
        if self._is_debugging:
            return [self._seen[artifact.path, case].trial for case in cases]
        self._explain_failed_controls(gate, [case for case in cases if (None, case) in self._seen])
        facing = [self._seen.get((artifact.path, case)) for case in gate.cases if case.faces(artifact)]
        is_missed = all(seen and seen.trial["outcome"] == "green" for seen in facing)
        return [
            weighing.weighed(
                self._seen[artifact.path, case],
                self._seen.get((None, case)),
                self._in_place.get(case),
                weighing.Setting(gate.options, artifact, self._changes.get(artifact.path, {}), is_missed),
            )
            for case in cases
        ]

    def close(self) -> None:
        if crew := self.__dict__.pop("_crew", None):
            crew.close()

    @cached_property
    def _crew(self) -> Crew:
        hidden = self._config.option.redfirst_hidden
        left_out = [self._config.invocation_params.dir / hidden] if hidden else []
        return Crew(self._config, self._corpus.folder, left_out, self._size)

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
        errands = [errand for artifact, jobs in wanted.items() if (errand := self._errand(artifact, jobs))]
        if not errands:
            return
        if self._runner.adapters.are_updating:
            # The candidate has just written baselines, which an earlier copy lacks.
            self._runner.adapters.write_baselines()
            self.close()
        root, total = self._crew.layout.root, len(errands)
        units = {imports.unit_of(name, root, each.changes) for each in errands for name in each.changes}
        twins = self._twins | imports.installed_twins(self._crew.layout, units)
        # A control speaks only for children whose imports were pinned as its own were.
        known = self._seen if twins == self._twins else {}
        self._twins = twins
        jobs = dict.fromkeys(job for errand in errands for job in errand.jobs)
        uncontrolled = [job for job in jobs if any((None, case) not in known for case in job.cases)]
        if uncontrolled and not self._is_debugging:
            errands.insert(0, Errand(None, {}, _last_defect_first(uncontrolled)))
        is_public = all(each.path.is_relative_to(self._corpus.folder) for each in wanted)
        progress = Progress(self._config, "the gates on recorded code", total) if is_public else None
        while errands:
            self._controls += [errand for errand in errands if errand.artifact is None]
            self._crew.run(errands, twins, self._patience, progress)
            errands = [again for errand in errands for again in self._take_in(errand)]
            progress = None

    def _errand(self, artifact: Artifact, jobs: list[Job]) -> Errand | None:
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
        return Errand(artifact, changes, possible) if possible else None

    def _fail(self, artifact: Artifact | None, jobs: Iterable[Job], cause: str) -> None:
        for case in (case for job in jobs for case in job.cases):
            self._seen[artifact.path if artifact else None, case] = Seen(error_trial("stale", cause), [])

    def _take_in(self, errand: Errand) -> list[Errand]:
        """Keep what a child found. Gives the children that must follow, so that no gate spoils another."""
        artifact, steps, jobs = errand.artifact, errand.steps, errand.jobs

        def split(by: Iterable[object]) -> list[Errand]:
            groups: dict[object, list[Job]] = {}
            for key, job in zip(by, jobs, strict=True):
                groups.setdefault(key, []).append(job)
            return [Errand(artifact, errand.changes, each) for each in groups.values() if len(groups) > 1]

        # A module is loaded once, so these hold for every gate of the child.
        lasting = [
            note for step in steps for note in step["notes"] if note.startswith(("leak", "twin", "used"))
        ]
        if any(note.startswith("leak") for note in lasting) and (apart := split(job.gate for job in jobs)):
            return apart
        is_clean = all(trial["outcome"] == "green" for step in steps for trial in step["trials"])
        if artifact is None and not is_clean and (apart := split(job.gate.options.defect for job in jobs)):
            return apart
        if not steps and (apart := split(job.cases[0].item.path for job in jobs)):
            return apart
        for job, step in zip(jobs, steps[1:], strict=False):
            for case, trial in zip(job.cases, step["trials"], strict=True):
                notes = [*lasting, *steps[0]["notes"], *step["notes"]]
                self._seen[artifact.path if artifact else None, case] = Seen(trial, notes)
        undone = jobs[max(len(steps) - 1, 0) :]
        lost = [job for job in undone if not steps or job.gate is undone[0].gate]
        self._fail(artifact, lost, f"The run {errand.ending}")
        rest = [job for job in undone if job not in lost]
        return [Errand(artifact, errand.changes, rest)] if rest else []

    def _patience(self, errand: Errand, step: int) -> float:
        """Unless the user says otherwise, the control shows how long each step ought to take."""
        if is_interactive(self._config):
            return math.inf
        job = errand.jobs[step - 1] if 0 < step <= len(errand.jobs) else None
        if job and self._timeout:
            return self._timeout
        for control in reversed(self._controls if errand.artifact else ()):
            took = dict(zip(control.jobs, control.steps[1:], strict=False))
            if control.steps and (job is None or job in took):
                usual = took[job]["seconds"] if job else control.startup
                return (self._timeout or LEAST_PATIENCE) + SLOWDOWN_ALLOWED * usual
        return PATIENCE_WITH_TODAYS_CODE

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


def _setting(config: pytest.Config, name: str) -> float:
    try:
        value = float(config.getini(name) or 0)
    except (TypeError, ValueError, pytest.UsageError):
        value = math.nan
    if not 0 <= value < math.inf:
        raise pytest.UsageError(f"The ini option {name} must be a positive number.")
    return value
