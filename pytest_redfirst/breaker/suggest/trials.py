"""Running a proposed check on a file. The recorder of a proof says what is red, so the two cannot differ."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...measurement import Finding, Measurement
from ...runner.collect.options import Options
from ...runner.execute.recorder import Recorder
from ...text import clipped, one_line
from ...verdicts.results import Outcome
from .proposals import Proposal


class Observation(NamedTuple):
    """What one check said of one file. Unlike a trial in a report, it keeps every finding."""

    outcome: Outcome
    message: str
    measurements: list[Measurement]
    findings: list[Finding]
    compares: bool
    """Whether the check asked for a reference."""
    crashed: bool

    @property
    def decisive(self) -> Measurement | None:
        return max(self.measurements, key=lambda each: each.excess, default=None)

    @property
    def evidence(self) -> str:
        """The worst finding, or else the start of the message."""
        first = self.findings[0].message if self.findings else self.message.strip().partition("\n")[0]
        return clipped(one_line(first), 200)


def try_on_file(proposal: Proposal, path: Path) -> Observation:
    return _observe(proposal, path, None, Corpus(path.parent, Path.cwd()))


def try_on(proposal: Proposal, artifact: Artifact, corpus: Corpus) -> Observation:
    return _observe(proposal, artifact.path, artifact, corpus)


def _observe(proposal: Proposal, path: Path, artifact: Artifact | None, corpus: Corpus) -> Observation:
    def own_reference(today: Path | None) -> Path | None:
        pin = artifact and artifact.pin_for(corpus.relative(today) if today else "", corpus.root)
        return pin.path if pin else None

    def check() -> None:
        # A test ignores what a checker returns, so a false answer must not count as red here.
        if proposal.checker(path, *proposal.args, **proposal.kwargs) is not None:
            raise TypeError("it returns a value, and must assert instead")

    recorder = Recorder(Options(artifact.defect if artifact else ""), artifact, corpus)
    readings = recorder.readings
    readings.own_reference = own_reference
    with readings:
        recorder.watch(check)
    trial = recorder.trial()
    return Observation(
        trial["outcome"],
        trial["message"],
        readings.measurements,
        readings.findings,
        compares=bool(readings.references),
        crashed=trial["cause"] == "crash" and bool(trial["raised"]),
    )
