"""The slow way to know a project: find it and read its corpus, by the same code as every command.

The result is plain data, kept with stamps of all that it was made from. It holds the breaker's answer for
each stage that a run may report, so that a new run needs no new survey.
"""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import TypedDict

from ....corpus import location
from ....corpus.reading import Corpus
from ....corpus.records import Defect
from ....errors import CorpusError
from ....verdicts import stages
from .. import AGENTS
from . import stamps


class Tripped(TypedDict):
    name: str
    sources: list[str]
    rejections: list[str]
    live: list[str]
    validated: bool
    stages: dict[str, str]
    """From the last run's stage ("" for no run) to the one that hooks act on, where they do."""


class Stamped(TypedDict):
    folders: list[str]
    stamp: str | None
    """Of all that is directly in the folders. None if it could vouch for nothing."""


class DefectSurvey(Stamped):
    is_readable: bool
    tripped: Tripped | None


class Survey(Stamped):
    root: str
    corpus: str
    configuration: list[str]
    landmarks: list[str]
    """The names that can make a folder the root of a project."""
    marks: dict[str, str]
    """For each folder on a known way up to the root and beyond: the stamp of its landmarks."""
    defects: dict[str, DefectSurvey]


def outline(trail: list[str], earlier: Survey | None) -> Survey | None:
    """The project that holds the first folder of `trail`, the rest being its parents. No defect is read yet.

    `earlier` is a survey that is still true, and only did not know this way to its root.
    """
    began = time.time_ns()
    root, corpus, passed_over = _locate(Path(trail[0]))
    if root is None:
        return None
    names = Corpus(corpus, root).names()
    folders = [*map(str, passed_over), str(corpus)]
    marks = stamps.of_landmarks(trail, location.LANDMARKS)
    if earlier and earlier["root"] == str(root):
        marks, folders = earlier["marks"] | marks, list(dict.fromkeys(earlier["folders"] + folders))
    configuration = [str(Path(folder, name)) for folder in trail for name in location.CONFIGURATION]
    return Survey(
        root=str(root),
        corpus=str(corpus),
        configuration=list(location.CONFIGURATION),
        landmarks=location.LANDMARKS,
        marks=marks,
        defects=dict.fromkeys(names, DefectSurvey(is_readable=False, tripped=None, folders=[], stamp=None)),
        folders=folders,
        stamp=stamps.vouching(began, folders, configuration),
    )


def _locate(start: Path) -> tuple[Path | None, Path, list[Path]]:
    """The nearest project with a corpus or our skill, its corpus, and where nearer ones would have those."""
    passed_over: list[Path] = []
    while True:
        root, corpus = location.locate(start)
        skills = [root / agent.skill for agent in AGENTS.values()]
        if corpus.is_dir() or any(map(Path.exists, skills)):
            return root, corpus, passed_over
        if root == root.parent:
            return None, corpus, passed_over
        passed_over += dict.fromkeys([corpus, *(skill.parent for skill in skills)])
        start = root.parent


def read(survey: Survey, names: list[str]) -> dict[str, DefectSurvey]:
    corpus = Corpus(Path(survey["corpus"]), Path(survey["root"]))
    return {name: _read(corpus, name) for name in names}


def _read(corpus: Corpus, name: str) -> DefectSurvey:
    began = time.time_ns()
    try:
        defect = corpus.defect(name)
        tripped, is_readable = _tripped(defect) if defect.tripped else None, True
        hashed = {each.path for each in defect.artifacts if each.recorded_sha256}
    except CorpusError:
        tripped, is_readable, hashed = None, False, set()
    # An artifact whose hash is in its record may hold many files, and none of them changes an answer.
    folders = [str(corpus.folder / name)]
    for parent, inside, _ in os.walk(folders[0]):
        inside[:] = [each for each in inside if Path(parent, each) not in hashed]
        folders += (str(Path(parent, each)) for each in inside)
    stamp = stamps.vouching(began, folders)
    return DefectSurvey(is_readable=is_readable, tripped=tripped, folders=folders, stamp=stamp)


def _tripped(defect: Defect) -> Tripped:
    standings = {
        "": stages.standing_without_run(defect),
        "needs-gate": stages.standing_at("needs-gate", defect),
        "needs-fix": stages.standing_at("needs-fix", defect),
        "needs-validation": stages.standing_if_green(defect),
        "done": stages.standing_if_green(defect),
    }
    return Tripped(
        name=defect.name,
        sources=list(defect.sources),
        rejections=defect.rejections,
        live=sorted(artifact.sha256 for artifact in defect.live("rejected")),
        validated=stages.validated(defect),
        stages={
            reported: now.stage
            for reported, now in standings.items()
            if now.stage != "done" and now.recommendation != "human-decision"
        },
    )
