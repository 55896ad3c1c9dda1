"""Choosing which cases run on which code, and gathering the evidence for `verdicts.old_code`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest

from ..corpus import code, patches
from ..corpus.reading import Corpus
from ..corpus.records import Artifact
from ..corpus.sources import Changes, today
from ..errors import CorpusError
from ..git import GitError
from ..progress import Progress
from ..runner.collect.gates import Case, MarkerGate
from ..runner.execute.trials import TrialRunner
from ..sandbox import SandboxError, limits
from ..sandbox.scratch import explained_failures
from ..verdicts.old_code import Evidence, Setting, can_vouch, has_failed, judged
from ..verdicts.results import Trial, error_trial
from .children import Batch, Children, Job
from .moves import likely_moves

_Wanted = dict[Artifact, list[Job]]


class _Code(NamedTuple):
    """An artifact's files, read once."""

    old: Changes
    fixed: Changes
    """Its counterpart, or today's files if it has none."""
    fixed_version: Path | None = None
    """Where `fixed` is stored. It is None if those are today's files, which the control runs anyway."""


class CodeRunner:
    """Answers the engine's question "how do these cases fare on this code artifact?".

    Starting a child is the main cost, so the first question runs all that is likely to be asked, in parallel:
    a child for each artifact, and a *control*, which is today's code put through the same steps. A second
    round runs the cases that failed on each artifact's counterpart. Later questions are answered from what
    they found. No child runs beside the user's own tests.
    """

    def __init__(self, runner: TrialRunner, gates: Sequence[MarkerGate]) -> None:
        config = self._config = runner.config
        self._runner, self._corpus, self._gates = runner, runner.corpus, gates
        self._is_debugging = bool(config.option.redfirst_debug)
        for name in ("redfirst_code_timeout", "redfirst_code_jobs"):
            limits.setting(config, name)
        self._children = Children(config, self._corpus.folder)
        self._seen = self._children.seen
        self._in_place: dict[Case, Trial] = {}
        self._code: dict[Path, _Code] = {}

    def trials(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> list[Trial]:
        try:
            self._observe(gate, cases, artifact)
            if self._is_debugging:
                return [self._seen[artifact.path, case].trial for case in cases]
            self._explain_failed_controls(gate, [case for case in cases if (None, case) in self._seen])
            setting = self._setting(gate, artifact)
            return [judged(self._evidence(gate, case, artifact, ask_others=True), setting) for case in cases]
        except SandboxError as error:
            return [error_trial("sandbox", str(error))] * len(cases)

    def close(self) -> None:
        self._children.close()

    def _setting(self, gate: MarkerGate, artifact: Artifact) -> Setting:
        old, fixed, _ = self._code.get(artifact.path, _Code({}, {}))
        facing = [self._seen.get((artifact.path, case)) for case in gate.cases if case.faces(artifact)]
        is_missed = all(seen and seen.trial["outcome"] == "green" for seen in facing)
        moves: list[tuple[str, str]] = []
        if is_missed or any(seen and seen.trial["cause"] == "stale" for seen in facing):
            recorded = fixed if artifact.fix else old
            if artifact.code == "patch" and not old:
                recorded = code.expected_by_patch(artifact)
            moves = likely_moves(recorded, self._corpus.root, self._children.sandbox.files())
        return Setting(artifact, old, fixed, gate.options.raises, gate.options.match, is_missed, moves)

    def _evidence(self, gate: MarkerGate, case: Case, artifact: Artifact, *, ask_others: bool) -> Evidence:
        seen, stored = self._seen[artifact.path, case], self._code.get(artifact.path)
        on_the_fix = self._seen.get((stored.fixed_version, case)) if stored and artifact.fix else None
        is_in_doubt = on_the_fix and has_failed(seen.trial) and on_the_fix.trial["outcome"] != "green"
        is_vouched = bool(ask_others and is_in_doubt) and self._catches_another(gate, case, artifact)
        return Evidence(seen, self._seen.get((None, case)), self._in_place.get(case), on_the_fix, is_vouched)

    def _catches_another(self, gate: MarkerGate, case: Case, artifact: Artifact) -> bool:
        """Whether the case is a sound red on another rejection of the same defect."""
        for other in _recorded(self._corpus_of(artifact), artifact.defect):
            if other.path != artifact.path and other.role == "rejected" and case.faces(other):
                self._observe(gate, [case], other)
                stored = self._code.get(other.path)
                if stored and can_vouch(other, stored.old, self._code[artifact.path].fixed):
                    evidence = self._evidence(gate, case, other, ask_others=False)
                    if judged(evidence, self._setting(gate, other))["outcome"] == "red":
                        return True
        return False

    def _observe(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> None:
        if missing := [case for case in cases if (artifact.path, case) not in self._seen]:
            wanted = {} if self._is_debugging else self._likely(gate, missing, artifact)
            asked = {case for job in wanted.get(artifact, ()) for case in job.cases}
            unforeseen = [case for case in missing if case not in asked]
            wanted.setdefault(artifact, []).extend(_jobs(gate, unforeseen))
            self._run(wanted)

    def _corpus_of(self, artifact: Artifact) -> Corpus:
        folder = artifact.path.parents[2]
        return self._corpus if folder == self._corpus.folder else Corpus(folder, self._corpus.root)

    def _likely(self, gate: MarkerGate, cases: Sequence[Case], artifact: Artifact) -> _Wanted:
        """What the engine will probably go on to ask for."""
        corpus = self._corpus_of(artifact)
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
        return any(seen and has_failed(seen.trial) for seen in known)

    def _run(self, wanted: _Wanted) -> None:
        batches = [batch for artifact, jobs in wanted.items() if (batch := self._batch(artifact, jobs))]
        if not batches:
            return
        if self._runner.adapters.are_updating:
            # The candidate has just written baselines, which an earlier copy lacks.
            self._runner.adapters.write_baselines()
            self.close()
        # A control speaks only for children whose imports were redirected as its own were.
        is_redirected_anew = self._children.sandbox.redirect_installs(each.changes for each in batches)
        known = {} if is_redirected_anew else self._seen
        jobs = dict.fromkeys(job for batch in batches for job in batch.jobs)
        uncontrolled = [job for job in jobs if any((None, case) not in known for case in job.cases)]
        control = [Batch(None, {}, _last_defect_first(uncontrolled))] * bool(uncontrolled)
        if self._is_debugging:
            self._children.run(batches)
            return
        self._children.run([*control, *batches], self._progress("recorded code", batches))
        fixes = [fix for batch in batches if (fix := self._counterpart_batch(batch))]
        self._children.run(fixes, self._progress("the fixes of recorded code", fixes))

    def _progress(self, what: str, batches: Sequence[Batch]) -> Progress | None:
        is_public = all(each.version and each.version.is_relative_to(self._corpus.folder) for each in batches)
        return Progress(self._config, f"the gates on {what}", len(batches)) if is_public else None

    def _batch(self, artifact: Artifact, jobs: list[Job]) -> Batch | None:
        """A child for those of the jobs that can be run on the artifact."""
        try:
            # A patch is applied in the temporary folder.
            with explained_failures():
                changes = self._read(artifact).old
        except (CorpusError, GitError) as error:
            is_patch = isinstance(error, patches.DoesNotApply)
            self._children.fail(artifact.path, jobs, "The patch no longer applies: " * is_patch + str(error))
            return None
        possible = []
        for job in jobs:
            if (file := self._corpus.relative(job.cases[0].item.path)) in changes:
                cause = f"It changes {file}, which holds the gate itself. Leave that file out"
                self._children.fail(artifact.path, [job], cause)
            else:
                possible.append(job)
        # In the child the counterpart would be taken for a reference to compare with.
        as_it_faces = replace(artifact, pins=tuple(pin for pin in artifact.pins if pin != artifact.fix))
        return Batch(artifact.path, changes, possible, as_it_faces) if possible else None

    def _read(self, artifact: Artifact) -> _Code:
        if artifact.path not in self._code:
            root = self._corpus.root
            old, fixed = code.changes(artifact, root), code.counterpart(artifact, root)
            todays = {name: today(root, name) for name in fixed or old}
            differs = fixed is not None and not code.are_alike(fixed, todays)
            version = artifact.fix.path if artifact.fix and differs else None
            self._code[artifact.path] = _Code(old, fixed or todays, version)
        return self._code[artifact.path]

    def _counterpart_batch(self, batch: Batch) -> Batch | None:
        assert batch.version
        _, fixed, version = self._code[batch.version]
        failed = [
            job
            for job in batch.jobs
            if any(has_failed(self._seen[batch.version, case].trial) for case in job.cases)
        ]
        return Batch(version, fixed, failed) if version and failed else None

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
