"""`--redfirst-base`: a change must not get its green by deleting the evidence or by loosening the check.

This package gathers the facts, and `verdicts.weakening` judges them.

start         the environment and the time before any of the branch's tests ran
export        one commit's files, written to a folder when they are needed;  lfs: those that are pointers
differences   the base's corpus, and each file that differs from the base
history       what the commits of the branch did to the corpus
dependencies  which of the differences can bear on a gate
gates         puts the two questions to the base's gates;  cases: reads their answers
runs          starts pytest in a copy with some changes undone;  child: the plugin there
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

import pytest

from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..fingerprint import gate_fingerprints
from ..revision import merge_base
from ..sandbox import Scratch
from ..verdicts.problems import run_problem
from ..verdicts.results import GateResult, gate_failed
from ..verdicts.weakening.comparison import Comparison
from ..verdicts.weakening.records import Records, show_validations
from . import history
from .differences import Differences
from .gates import GateComparison


def compare(config: pytest.Config, corpus: Corpus, ref: str, gates: Sequence[GateResult]) -> Comparison:
    """What has been weakened since the merge base with `ref`, given the results of today's gates."""
    try:
        with closing(Scratch()) as scratch:
            base = Differences(corpus, merge_base(corpus.root, ref, "--redfirst-base"), scratch.folder)
            comparison = Comparison(base.restore_commands, base.without_exports)
            records = Records(corpus, comparison)
            records.compare_with_base(base.corpus)
            records.compare_with_branch(history.versions(base))
            # A gate that fails keeps those after it from running: in its test or, with `-x`, in the run.
            have_passed = not any(map(gate_failed, gates))
            for defect, added in records.validations.items():
                own = [gate for gate in gates if gate["defect"] == defect]
                fingerprints = gate_fingerprints(corpus, own) if have_passed else None
                show_validations(defect, added, fingerprints, comparison)
            if corpus.names() and not records.names:
                comparison.notice("not-compared", "", f"The base, {base.export.commit[:7]}, has no corpus.")
            if (have_passed or not config.option.maxfail) and (records.names or records.replaced):
                GateComparison(config, scratch, base, records, gates).run()
            return comparison
    except (RedfirstError, OSError) as error:
        problem = run_problem(f"The comparison with {ref} could not be made: {error}")
        return Comparison(lambda _: [], str, [problem])
