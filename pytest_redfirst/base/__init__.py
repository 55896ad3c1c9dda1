"""`--redfirst-base`: a change must not get its green by deleting the evidence or by loosening the check.

`records` compares the two corpora. `gates` hands today's candidates to the base's own gates, which catches
a looser limit, a wider `ignore` and an overwritten reference alike, without reading a line of the tests.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pytest

from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..sandbox import Scratch
from ..verdicts.problems import Notice, Problem, run_problem
from ..verdicts.results import GateResult
from . import records, revision
from .export import Export
from .gates import compare_gates
from .outcome import Outcome


def check(root: Path, ref: str) -> None:
    """Raise, with the command that mends it, unless the base can be found."""
    revision.merge_base(root, ref)


def compare(
    config: pytest.Config, corpus: Corpus, ref: str, gates: Sequence[GateResult]
) -> tuple[list[Problem], list[Notice]]:
    try:
        with closing(Scratch()) as scratch:
            export = Export(corpus, revision.merge_base(corpus.root, ref), scratch)
            outcome = Outcome(export.commit, export.folder, export.top)
            names = records.compare(export.corpus, corpus, export.changes, outcome)
            if not names:
                outcome.notice("not-compared", "", f"The base, {export.commit[:7]}, has no corpus.")
            elif export.could_judge_otherwise():
                compare_gates(config, export, names, gates, outcome)
    except (RedfirstError, OSError) as error:
        return [run_problem(f"The comparison with {ref} could not be made: {error}")], []
    return outcome.problems, outcome.notices
