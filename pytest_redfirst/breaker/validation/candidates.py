"""What a validation is about: the files or the code that the gates have just judged, and no stand-in."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...corpus import code, storage
from ...corpus.reading import Corpus
from ...corpus.records import Artifact, Defect
from ...corpus.sources import Changes, today
from ...errors import RedfirstError
from ...verdicts.results import GateResult
from .answers import Sample, SampleRole


class SampleMaker:
    """Makes samples of a defect's artifacts and of its candidates.

    A sample of code is the same set of source files whatever its role. A diff would give the candidate away,
    because its own is empty.
    """

    def __init__(self, corpus: Corpus, defect: Defect, scratch: Path) -> None:
        self.corpus, self.defect, self.scratch = corpus, defect, scratch
        self._changes = {each: code.changes(each, corpus.root) for each in defect.live() if each.code}
        self._today = self._read_code()

    def control(self, artifact: Artifact) -> Sample:
        if artifact.code:
            return self._code(artifact.role, self._changes[artifact])
        return Sample(artifact.role, artifact.path, artifact.sha256)

    def judged(self, gates: Sequence[GateResult]) -> list[Sample]:
        return _distinct(self._judged_files(gates) + self._todays_code())

    def to_review(self, gates: Sequence[GateResult], given: Sequence[Path]) -> list[Sample]:
        """What the gates judged and what was given; failing both, what rejected files were recorded from."""
        files = self._judged_files(gates)
        wants_a_file = not self._changes or any(not each.code for each in self.defect.live("rejected"))
        for path in (
            given if files or given or not wants_a_file else recorded_sources(self.corpus, self.defect)
        ):
            if path.resolve().is_relative_to(self.corpus.folder.resolve()):
                raise RedfirstError(f"{path} is in the corpus, so it is not today's candidate.")
            files.append(Sample("candidate", path, storage.digest(path)))
        if wants_a_file and not files:
            raise RedfirstError(
                f"No gate of {self.defect.name} judged a file, so name one with --candidate PATH."
            )
        candidates = _distinct(files + self._todays_code())
        rejected = {self.control(each).sha256: each.name for each in self.defect.live("rejected")}
        for each in candidates:
            if not each.path.exists():
                raise RedfirstError(
                    f"{each.path} is gone since the gates judged it. Build it where it lasts."
                )
            if each.sha256 in rejected:
                name = self.corpus.relative(each.path) if each in files else "Today's code"
                raise RedfirstError(
                    f"{name} is the same as the rejected {rejected[each.sha256]}. Make the fix first"
                    + (
                        ", or name it with --candidate."
                        if each in files and not self._judged_files(gates)
                        else "."
                    )
                )
        return candidates

    def has_changed(self, candidates: Sequence[Sample]) -> bool:
        return self._read_code() != self._today or any(
            not each.path.exists() or storage.digest(each.path) != each.sha256 for each in candidates
        )

    def _judged_files(self, gates: Sequence[GateResult]) -> list[Sample]:
        cases = [case for gate in gates for case in gate["cases"] if case["path"] and case["sha256"]]
        return [Sample("candidate", self.corpus.root / case["path"], case["sha256"]) for case in cases]

    def _read_code(self) -> Changes:
        names = {name for changes in self._changes.values() for name in changes}
        return {name: today(self.corpus.root, name) for name in names}

    def _todays_code(self) -> list[Sample]:
        return [self._code("candidate", {})] if self._today else []

    def _code(self, role: SampleRole, changes: Changes) -> Sample:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, data in {**self._today, **changes}.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            # A file that does not exist is shown empty, and line endings say only where it was checked out.
            path.write_bytes(data if data and b"\0" in data else (data or b"").replace(b"\r\n", b"\n"))
        whole = path if len(self._today) == 1 else folder
        return Sample(role, whole, storage.digest(whole))


def recorded_sources(corpus: Corpus, defect: Defect) -> list[Path]:
    """The places in the project, still there, from which real rejections were recorded, latest first."""
    artifacts = [each for each in defect.artifacts if each.rejections and each.source and not each.code]
    artifacts.sort(key=lambda artifact: artifact.date, reverse=True)
    paths = dict.fromkeys(corpus.root / artifact.source for artifact in artifacts)
    return [
        path
        for path in paths
        if corpus.name_in_project(path) and path.exists() and not path.is_relative_to(corpus.folder)
    ]


def _distinct(samples: Sequence[Sample]) -> list[Sample]:
    return list({sample.sha256: sample for sample in samples}.values())
