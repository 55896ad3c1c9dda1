"""The samples of a blind review, with nothing but their content to tell them apart."""

from __future__ import annotations

import os
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...corpus import storage
from ...corpus.kinds import IMAGE
from ...corpus.names import suffix_of
from ...corpus.place import Place
from ...corpus.records import Defect
from ...errors import RedfirstError
from ...report.previews import plain_picture
from .answers import Sample

_ONE_TIME = 1_600_000_000


class BlindSamples:
    """Private copies of the samples, so that a rebuild during the review cannot change what is judged."""

    def __init__(self, samples: Sequence[Sample], defects: Sequence[Defect], folder: Path) -> None:
        self.questions = [
            each.description or each.name.replace("-", " ").replace("_", " ") for each in defects
        ]
        """All that a reviewer is told. The reasons on record describe single samples, so they stay out."""
        self.samples = []
        for number, sample in enumerate(_shuffled(list({each.sha256: each for each in samples}.values()))):
            copy = folder / f"{number}{_suffix(sample)}"
            storage.copy(sample.path, copy)
            if storage.digest(copy) != sample.sha256:
                raise RedfirstError(f"{sample.path} has just changed. Let the build finish, then try again.")
            self.samples.append(sample._replace(path=copy))
        self.no_pictures = ""
        """Why there are no pictures. Either all samples have one or none has, or the lack would be a clue."""
        places = [Place.parse(each.where) for defect in defects for each in defect.live()]
        self._pictures = self._draw("".join(place.chars for place in places))

    def _draw(self, chars: str) -> dict[Sample, bytes]:
        from ...images.picture import leaves_pages_out

        pictures = {}
        for sample in self.samples:
            try:
                picture = plain_picture(sample.path, "".join(sorted(set(chars))))
            except RedfirstError:
                self.no_pictures = f"one {sample.role} sample is damaged and cannot be drawn"
                return {}
            if picture is None:
                self.no_pictures = f"one {sample.role} sample is no font, image or PDF"
                return {}
            if IMAGE.has(sample.path) and leaves_pages_out(sample.path):
                self.no_pictures = f"one {sample.role} sample has more pages than a picture shows"
                return {}
            pictures[sample] = picture
        return pictures

    def as_shown(self, sample: Sample, folder: Path) -> Path:
        """A copy of what was shown of this sample, under the sample's own name."""
        copy = Path(tempfile.mkdtemp(dir=folder), sample.path.name)
        storage.copy(next(each.path for each in self.samples if each.sha256 == sample.sha256), copy)
        return copy

    def shuffled(self) -> list[Sample]:
        return _shuffled(self.samples)

    def hand_out(self, sample: Sample, folder: Path) -> tuple[Path, Path | None]:
        """Put the sample and its picture into an empty folder, with the same names and times as any other."""
        file = folder / f"sample{_suffix(sample)}"
        storage.copy(sample.path, file)
        picture = folder / "picture.png" if self._pictures else None
        if picture:
            picture.write_bytes(self._pictures[sample])
        for path in [*folder.rglob("*"), folder]:
            path.chmod(0o700 if path.is_dir() else 0o600)
            os.utime(path, (_ONE_TIME, _ONE_TIME))
        return file, picture


def _shuffled(samples: Sequence[Sample]) -> list[Sample]:
    return random.SystemRandom().sample(samples, len(samples))


def _suffix(sample: Sample) -> str:
    return "" if sample.path.is_dir() else suffix_of(sample.path.name).lower()
