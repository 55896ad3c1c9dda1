"""Running children in parallel, each in a workspace of its own, and ending those that hang."""

from __future__ import annotations

import json
import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import pytest

from ..corpus.records import Artifact
from ..corpus.sources import Changes
from ..processes import Family
from ..progress import Progress
from ..runner.collect.gates import Case, MarkerGate
from ..sandbox import installs as imports
from ..sandbox.cleaner import Janitor
from ..sandbox.contents import Layout
from ..sandbox.launch import Launch
from ..sandbox.workspace import Workspace
from .protocol import STEPS, Address, Order, Step, case_label, gate_label, gist

MOST_CHILDREN = 8
_FILES_FOR_ALL_COPIES = 30_000
_GLANCE = 0.25


@dataclass(frozen=True)
class Job:
    """Cases that are run as one."""

    gate: MarkerGate
    cases: tuple[Case, ...]


@dataclass(eq=False)
class Errand:
    """One child: what it is to do, and how far it got. Without an artifact it is a control."""

    artifact: Artifact | None
    changes: Changes
    jobs: list[Job]
    steps: list[Step] = field(default_factory=list)
    """The collection, and then each job that it finished."""
    startup: float = 0
    ending: str = ""
    """Why it did not finish."""


@dataclass
class _Running:
    errand: Errand
    process: Family
    steps_file: Path
    step: int = 0
    since: float = field(default_factory=time.monotonic)


Patience = Callable[[Errand, int], float]
"""The seconds that a child may take for a step."""


class Crew:
    def __init__(self, config: pytest.Config, corpus_folder: Path, hidden: Sequence[Path], size: int) -> None:
        self._config = config
        self._janitor = Janitor()
        self.layout = Layout(config.rootpath, self._janitor.scratch, [corpus_folder], hidden)
        affordable = max(2, _FILES_FOR_ALL_COPIES // (len(self.layout.entries) + 1))
        size = size or min(_share_of_processors(config), affordable, MOST_CHILDREN)
        self._idle = [Workspace(self.layout, self._janitor.scratch / str(number)) for number in range(size)]
        self._running: list[_Running] = []
        self._lock = threading.Lock()
        self._is_stopping = False

    def run(
        self,
        errands: Sequence[Errand],
        twins: Mapping[Path, PurePosixPath],
        patience: Patience,
        progress: Progress | None,
    ) -> None:
        installed = imports.only_installed(self.layout.root, twins)
        self._is_stopping = False
        with futures.ThreadPoolExecutor(len(self._idle)) as pool:
            try:
                with _terminal_handed_over(self._config):
                    waiting = {pool.submit(self._run, each, twins, installed): each for each in errands}
                    while waiting:
                        for finished in futures.wait(waiting, _GLANCE).done:
                            if waiting.pop(finished).artifact and progress:
                                progress.step()
                            finished.result()
                        self._end_the_hung(patience)
            finally:
                with self._lock:
                    self._is_stopping = True
                    for running in self._running:
                        running.process.end()

    def close(self) -> None:
        self._janitor.close()

    def _run(
        self, errand: Errand, twins: Mapping[Path, PurePosixPath], installed: Mapping[str, Path]
    ) -> None:
        if self._is_stopping:
            return
        workspace = self._idle.pop()
        try:
            workspace.reset()
            workspace.supplement(installed)
            workspace.lay(errand.changes)
            self._run_in(workspace, errand, Launch(self._config, workspace, twins, errand.changes))
        except OSError as error:
            errand.ending = f"could not be set up in a copy of the project: {error}"
        finally:
            self._idle.append(workspace)

    def _run_in(self, workspace: Workspace, errand: Errand, launch: Launch) -> None:
        option, root = self._config.option, self._config.rootpath
        addresses = [
            Address(
                launch.places.moved(str(job.cases[0].item.path)),
                gate_label(job.gate),
                [case_label(case.item, root) for case in job.cases],
            )
            for job in errand.jobs
        ]
        launch.write(Order(addresses, errand.artifact, launch.search_path(), bool(option.redfirst_debug)))
        output, steps_file = workspace.private / "output", workspace.private / STEPS
        has_terminal = is_interactive(self._config)
        with output.open("wb") as sink, self._lock:
            if self._is_stopping:
                return
            process = Family(
                launch.command(),
                cwd=launch.folder,
                env=launch.environment(),
                stdin=None if has_terminal else subprocess.DEVNULL,
                stdout=None if has_terminal else sink,
                stderr=subprocess.STDOUT,
                has_terminal=has_terminal,
            )
            self._running.append(running := _Running(errand, process, steps_file))
            self._janitor.mind(process.pid)
        started = time.monotonic()
        process.wait()
        with self._lock:
            self._running.remove(running)
            process.end()
            self._janitor.forget(process.pid)
        # Messages name the project, not a copy that is gone by the time that they are read.
        copy, project = (json.dumps(str(path))[1:-1] for path in (workspace.top, self.layout.top))
        lines = steps_file.read_text(encoding="utf-8").replace(copy, project).split("\n")[:-1]
        errand.steps = [json.loads(line) for line in lines]
        errand.startup = time.monotonic() - started - sum(step["seconds"] for step in errand.steps[1:])
        if len(errand.steps) <= len(errand.jobs) and not errand.ending:
            said = gist(output.read_bytes().decode(errors="replace")) if not errand.steps else ""
            said = said.replace(str(workspace.top), str(self.layout.top))
            errand.ending = f"ended with exit code {process.returncode}" + (f": {said}" if said else "")

    def _end_the_hung(self, patience: Patience) -> None:
        with self._lock:
            for running in self._running:
                step, now = running.steps_file.read_bytes().count(b"\n"), time.monotonic()
                if step != running.step:
                    running.step, running.since = step, now
                elif now - running.since > (limit := patience(running.errand, step)):
                    running.errand.ending = (
                        f"did not finish within {limit:.3g} seconds (the ini option is redfirst_code_timeout)"
                    )
                    running.process.end()


def is_interactive(config: pytest.Config) -> bool:
    return bool(
        config.option.redfirst_debug and (config.getoption("usepdb", 0) or config.getoption("trace", 0))
    )


@contextmanager
def _terminal_handed_over(config: pytest.Config) -> Iterator[None]:
    capture = config.pluginmanager.get_plugin("capturemanager") if is_interactive(config) else None
    if capture:
        capture.suspend_global_capture(in_=True)
    try:
        yield
    finally:
        if capture:
            capture.resume_global_capture()
            capture.suspend_global_capture()


def _share_of_processors(config: pytest.Config) -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    processors = len(affinity(0)) if affinity else os.cpu_count() or 1
    workers: int = getattr(config, "workerinput", {}).get("workercount", 1)
    return max(1, processors // workers)
