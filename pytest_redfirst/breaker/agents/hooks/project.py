"""A project as the hooks see it: a survey of its corpus that is still true, and the note of the last run."""

from __future__ import annotations

import os
from functools import cache

from ....corpus import state
from . import keeping, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .survey import Survey, Tripped

_TEST_FOLDERS = {"tests", "test", "testing"}


class Project:
    def __init__(self, survey: Survey) -> None:
        self.root = survey["root"]
        self.notes = os.path.join(self.root, state.FOLDER)
        self.tripped = [each["tripped"] for each in survey["defects"].values() if each["tripped"]]
        self._unreadable = [name for name, each in survey["defects"].items() if not each["is_readable"]]
        self._corpus = paths.relative(survey["corpus"], self.root)
        self._survey = survey

    def nearest_to(self, file: str) -> Project:
        """The project that a file answers to, when an agent that works in this one edits it."""
        folder = os.path.dirname(file)
        return (project_at(folder) if keeping.marks_above(folder, self._survey) else None) or self

    def unfinished(self) -> list[tuple[Tripped, str]]:
        """The tripped defects that hooks act on, each with its stage."""
        last_run = _last_run(self.root) if self.tripped else {}
        stages = ((each, _stage(each, last_run.get(each["name"]))) for each in self.tripped)
        return [(defect, stage) for defect, stage in stages if stage]

    def is_evidence(self, path: str) -> bool:
        """Whether only our commands may write this: a recorded artifact, a record, a decision or a note."""
        if paths.inside(path, state.FOLDER):
            return True
        match paths.inside(path, self._corpus):
            case [defect, *_] if [defect] in map(paths.parts, self._unreadable):
                return False
            case [_, "decisions", _, *_]:
                return True
            case [_, "rejected" | "accepted" | "references", _, *within]:
                # A new file is welcome: dropping one in is a way to record it.
                entry = os.path.join(self.root, path.rsplit("/", len(within))[0])
                return os.path.exists(entry) or os.path.exists(entry.rpartition(".record.")[0])
        return False

    def sourcing(self, path: str, defects: list[Tripped]) -> list[Tripped]:
        """Those of the defects among whose sources the file is. What a gate needs never is."""
        *folders, name = names = paths.parts(path) or [""]
        if self._holds_gates(name, path):
            return []
        beside_corpus = os.path.dirname(self._corpus)
        is_by_default = not (
            names[0] == ".."
            or _TEST_FOLDERS.intersection(folders)
            or (beside_corpus and paths.inside(path, beside_corpus))
            or (name.startswith("requirements") and name.endswith((".txt", ".in")))
        )
        return [
            each
            for each in defects
            if (paths.matches(names, each["sources"]) if each["sources"] else is_by_default)
        ]

    def _holds_gates(self, name: str, path: str) -> bool:
        return (
            name in ("conftest.py", *self._survey["configuration"])
            or (name.startswith("test_") and name.endswith(".py"))
            or name.endswith("_test.py")
            or bool(paths.inside(path, self._corpus))
        )


@cache
def _last_run(root: str) -> dict[str, Any]:
    return state.load(root, state.LAST_RUN)


def _stage(defect: Tripped, run: object) -> str:
    """A run counts if it faced today's rejections, and no validation has come since."""
    if (
        isinstance(run, dict)
        and (run.get("rejections"), run.get("live")) == (defect["rejections"], defect["live"])
        and (run.get("validated") or not defect["validated"])
    ):
        return defect["stages"].get(run["stage"], "")
    return defect["stages"].get("", "")


@cache
def project_at(folder: str) -> Project | None:
    """The nearest project around the folder that uses the breaker."""
    survey = keeping.survey_at(folder)
    return Project(survey) if survey else None
