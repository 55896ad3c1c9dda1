"""Noticing that what is being rejected is a picture of the complaint: a crop, or a screenshot of a font."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ... import content
from ...corpus import last_run
from ...corpus.kinds import FONT, IMAGE
from ...corpus.place import Place
from ...corpus.reading import Corpus
from ...errors import CannotMeasure, RedfirstError
from ...measurement import Box
from ..running import run_gates
from .checks import may_have_gates


class Complaint(NamedTuple):
    """The build that a picture shows, and the place of the complaint in that build."""

    build: Path
    where: str


def of(corpus: Corpus, defect: str, path: Path, where: str) -> Complaint | None:
    """None if the file may itself be a build. Raises if it is none, and the build is not known."""
    if not IMAGE.has(path):
        return None
    known = corpus.find(defect)
    recorded = [each.path for each in known.live("rejected") if not each.code] if known else []
    judged = last_run.judged_files(corpus, defect)
    if not judged and may_have_gates(corpus, defect):
        with suppress(RedfirstError):
            run_gates(corpus, known.name if known else None)
        judged = last_run.judged_files(corpus, defect)
    builds = [corpus.root / each["path"] for each in judged or last_run.judged_files(corpus, None)]
    builds = [each for each in dict.fromkeys(builds) if each.exists()]
    if any(each.samefile(path) for each in builds):
        return None
    # Other defects' candidates say little about a new one, unless all that the project judges is fonts.
    examples = builds if judged else recorded or (builds if all(map(FONT.has, builds)) else [])
    if examples and all(_kind(each) != _kind(path) for each in examples):
        if len(builds) == 1 and judged:
            # A box on a screenshot is no place in a font or on a page of a PDF.
            return Complaint(builds[0], "" if Place.parse(where).box else where)
        raise _question(path, builds)
    for build in builds:
        if box := _crop(path, build):
            # A build that was cut short is a strip of today's too, and is itself the artifact.
            if box[:2] == (0, 0) and _size(build)[0] == box[2]:
                raise _question(path, [build])
            place = Place.parse(where).box
            moved = place and Place(box=(box[0] + place[0], box[1] + place[1], place[2], place[3]))
            is_inside = place and place[0] + place[2] <= box[2] and place[1] + place[3] <= box[3]
            return Complaint(build, str(moved) if is_inside else where)
    return None


def shows(picture: Path, build: Path) -> bool:
    """Whether a picture that was recorded as an artifact is only a picture of this build."""
    return _kind(picture) != _kind(build) or _crop(picture, build) is not None


def is_kept(name: str | None) -> bool:
    """Whether it is a copy that a run kept of a candidate in memory, and so no place that a build writes."""
    return bool(name and name.startswith(f"{last_run.KEPT}/"))


def _question(path: Path, builds: list[Path]) -> RedfirstError:
    listing = "".join(f"\n  {each}" for each in builds[:10])
    return RedfirstError(
        f"{path} looks like a picture of the complaint, and not like what the gates judge, so nothing was "
        f"recorded. Which build does it show? Give that as PATH, with --picture {path}. If it is itself the "
        f"build, add --as-artifact.{f' The last run judged:{listing}' if builds else ''}"
    )


def _kind(path: Path) -> str:
    found = content.of(path)
    return found.kind if found else ""


def _size(picture: Path) -> tuple[int, int]:
    from PIL import Image

    with Image.open(picture) as image:
        return image.size


def _crop(picture: Path, build: Path) -> Box | None:
    from ...content.likeness import position

    with suppress(CannotMeasure, OSError):
        if _kind(picture) == _kind(build) == "pictures" and _size(picture) != _size(build):
            return position(picture, build)
    return None
