"""What a validation is about: the files or the code that the gates have just judged, and no stand-in."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ... import content
from ...corpus import code, state, storage
from ...corpus.reading import Corpus
from ...corpus.records import ROLES, Artifact, Defect
from ...corpus.sources import Changes, today
from ...errors import RedfirstError
from ...report.reviewed import content_at
from ...verdicts.results import GateResult
from .answers import Sample, SampleRole


class SampleMaker:
    """Makes samples of a defect's artifacts and of its candidates.

    A sample of code is the same set of source files whatever its role. A diff would give the candidate away,
    because its own is empty.
    """

    def __init__(self, corpus: Corpus, defect: Defect, gates: Sequence[GateResult], scratch: Path) -> None:
        self.corpus, self.defect, self.scratch = corpus, defect, scratch
        self.gates = [gate for gate in gates if gate["defect"] == defect.name]
        self._changes = {each: code.changes(each, corpus.root) for each in defect.live() if each.code}
        self._today = self._read_code()

    def judged(self) -> list[Sample]:
        """The candidates of the gates."""
        return _distinct(self._judged_files() + self._todays_code())

    def to_review(self, given: Sequence[Path]) -> list[Sample]:
        """What the gates judged and what was given; failing both, what rejected files were recorded from."""
        files = self._judged_files()
        wants_a_file = not self._changes or any(not each.code for each in self.defect.live("rejected"))
        for path in (
            given if files or given or not wants_a_file else recorded_sources(self.corpus, self.defect)
        ):
            if path.resolve().is_relative_to(self.corpus.folder.resolve()):
                raise RedfirstError(f"{path} is in the corpus, so it is not today's candidate.")
            files.append(self._file(path, storage.digest(path)))
        if wants_a_file and not files:
            raise RedfirstError(
                f"No gate of {self.defect.name} judged a file, so name one with --candidate PATH."
            )
        candidates = _distinct(files + self._todays_code())
        rejected = {self._likeness(self._control(each)): each.name for each in self.defect.live("rejected")}
        for each in candidates:
            if not each.path.exists():
                raise RedfirstError(
                    f"{each.path} is gone since the gates judged it. Build it where it lasts."
                )
            if same := rejected.get(self._likeness(each)):
                name = self.corpus.relative(each.path) if each in files else "Today's code"
                other = ", or name it with --candidate" if each in files and not self._judged_files() else ""
                raise RedfirstError(f"{name} is the same as the rejected {same}. Make the fix first{other}.")
        return candidates

    def controls(self, candidates: Sequence[Sample], most: int) -> list[Sample]:
        """Up to `most` of each role: real complaints before breakages, then the latest.

        An accepted copy of a candidate is no control, or accepting it would turn each fail into a void.
        """
        copies = self.accepted_copies(candidates)
        artifacts = [each for each in self.defect.live() if each not in copies]
        artifacts.sort(key=lambda each: (not each.deliberate, each.date), reverse=True)
        by_role = ([each for each in artifacts if each.role == role] for role in ROLES)
        return [self._control(each) for same_role in by_role for each in same_role[:most]]

    def accepted_copies(self, candidates: Sequence[Sample]) -> list[Artifact]:
        likenesses = set(map(self._likeness, candidates))
        return [
            each for each in self.defect.live("accepted") if self._likeness(self._control(each)) in likenesses
        ]

    def is_code(self, candidate: Sample) -> bool:
        return candidate.path.is_relative_to(self.scratch)

    def has_changed(self, candidates: Sequence[Sample]) -> bool:
        return self._read_code() != self._today or any(
            not each.path.exists() or storage.digest(each.path) != each.sha256 for each in candidates
        )

    def _likeness(self, sample: Sample) -> str:
        """Equal for samples that are the same to this defect."""
        return sample.sha256 if self.defect.about == "bytes" else content.digest(sample.path)

    def _control(self, artifact: Artifact) -> Sample:
        if artifact.code:
            return self._code(artifact.role, self._changes[artifact])._replace(name=artifact.name)
        return Sample(artifact.role, artifact.path, artifact.sha256, name=artifact.name)

    def _judged_files(self) -> list[Sample]:
        judged = {case["path"]: case["sha256"] for gate in self.gates for case in gate["cases"]}
        return [
            self._file(self.corpus.root / path, sha256) for path, sha256 in judged.items() if path and sha256
        ]

    def _file(self, path: Path, sha256: str) -> Sample:
        name = self.corpus.relative(path)
        sources = (name,) if _is_built_in_the_project(self.corpus, path) else ()
        return Sample("candidate", path, sha256, content_at(self.corpus.root, self.defect, [name]), sources)

    def _read_code(self) -> Changes:
        names = {name for changes in self._changes.values() for name in changes}
        return {name: today(self.corpus.root, name) for name in names}

    def _todays_code(self) -> list[Sample]:
        if not (names := tuple(sorted(self._today))):
            return []
        return [
            self._code("candidate", {})._replace(
                content=content_at(self.corpus.root, self.defect, names), sources=names
            )
        ]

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
    return [path for path in paths if _is_built_in_the_project(corpus, path) and path.exists()]


def _is_built_in_the_project(corpus: Corpus, path: Path) -> bool:
    ours = (corpus.folder, corpus.root / state.FOLDER)
    return bool(corpus.name_in_project(path)) and not any(map(path.is_relative_to, ours))


def _distinct(samples: Sequence[Sample]) -> list[Sample]:
    return list({sample.sha256: sample for sample in samples}.values())
