"""A project as the hooks see it. They never run pytest: they read the corpus and the note of the last run."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from ....corpus import state
from ....corpus.location import locate_for_a_run
from ....corpus.reading import Corpus
from ....corpus.records import Defect
from ....corpus.suite import Suite
from ....errors import CorpusError
from ....verdicts import stages
from .. import AGENTS
from . import paths

Unfinished = dict[Defect, str]
"""Tripped defects that an agent must go on with, each with its stage."""


class Project:
    """Answers the hooks' questions about one project. Paths start from its root and use `/`."""

    def __init__(self, root: Path, corpus: Path) -> None:
        self.root = root
        self._corpus = Corpus(corpus, root)
        self._corpus_path = paths.relative(corpus, root)

    @cached_property
    def _suite(self) -> Suite:
        return Suite(self.root)

    @cached_property
    def defects(self) -> list[Defect]:
        return list(filter(None, map(self._readable, self._corpus.names())))

    @property
    def tripped(self) -> list[Defect]:
        return [each for each in self.defects if each.tripped]

    def _readable(self, name: str) -> Defect | None:
        """A defect whose records are damaged is left alone, so that the agent can repair them."""
        try:
            defect = self._corpus.defect(name)
            defect.rejections  # noqa: B018
        except CorpusError:
            return None
        return defect

    @cached_property
    def unfinished(self) -> Unfinished:
        last_run = state.load(self.root, state.LAST_RUN)
        standings = {each: _standing(each, last_run.get(each.name)) for each in self.tripped}
        return {
            defect: now.stage
            for defect, now in standings.items()
            if now.stage != "done" and now.recommendation != "human-decision"
        }

    def is_evidence(self, path: str) -> bool:
        """Whether only our commands may write this: a recorded artifact, a record, a decision or a note."""
        if paths.inside(path, state.FOLDER):
            return True
        match paths.inside(path, self._corpus_path):
            case [defect, *_] if defect in map(str.casefold, self._corpus.names()) and not self._readable(
                defect
            ):
                return False
            case [_, "decisions", _, *_]:
                return True
            case [_, "rejected" | "accepted" | "references" | "pictures", _, *within]:
                # A new file is welcome: dropping one in is a way to record it.
                artifact = path.rsplit("/", len(within))[0]
                return any((self.root / each).exists() for each in (artifact, artifact.split(".record.")[0]))
        return False

    def with_source(self, path: str, defects: Iterable[Defect]) -> list[Defect]:
        """Those of the defects that have this file among their sources. What a gate needs is never one."""
        if self._suite.is_needed_for_a_gate(path) or paths.inside(path, self._corpus_path):
            return []
        names = paths.parts(path) or [""]
        beside_corpus = posixpath.dirname(self._corpus_path)
        is_by_default = not (
            names[0] == ".."
            or self._suite.holds(path)
            or (beside_corpus and paths.inside(path, beside_corpus))
            or (names[-1].startswith("requirements") and names[-1].endswith((".txt", ".in")))
        )
        return [
            each
            for each in defects
            if (paths.matches(names, each.sources) if each.sources else is_by_default)
        ]


def _standing(defect: Defect, run: object) -> stages.Standing:
    """The last run counts if it faced today's rejections, and no validation has come since."""
    live = sorted(artifact.sha256 for artifact in defect.live("rejected"))
    if not (
        isinstance(run, dict)
        and (run.get("rejections"), run.get("live")) == (defect.rejections, live)
        and (run.get("validated") or not stages.validated(defect))
    ):
        return stages.standing_without_run(defect)
    if run.get("stage") in ("needs-gate", "needs-fix"):
        return stages.standing_at(run["stage"], defect)
    return stages.standing_if_green(defect)


_project = cache(Project)


def project_at(folder: Path) -> Project | None:
    """The nearest project around the folder that has a corpus or our skill."""
    root, corpus = locate_for_a_run(folder.resolve())
    if corpus.is_dir() or any((root / agent.skill).exists() for agent in AGENTS.values()):
        return _project(root, corpus)
    return project_at(root.parent) if root != root.parent else None
