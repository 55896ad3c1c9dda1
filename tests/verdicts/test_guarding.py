"""An artifact is guarded, and a defect done, only through a proven gate that passed its candidate."""

from pathlib import Path

import pytest

from pytest_redfirst import red_first
from pytest_redfirst.corpus.decisions import Decision
from pytest_redfirst.corpus.records import Artifact, Defect
from pytest_redfirst.verdicts.coverage import unguarded
from pytest_redfirst.verdicts.stages import standing

pytestmark = red_first("unearned-done", together=True)


def defect(*names, decisions=()):
    artifacts = [Artifact("d", "rejected", Path(name), recorded_sha256=name) for name in names]
    return Defect("d", Path(), artifacts=artifacts, decisions=list(decisions))


def gate(*caught, proof="proven", candidate="passed", ran="catcher"):
    return {
        "proof": proof,
        "candidate": candidate,
        "artifacts": [{"name": name, "role": "rejected", "red_cases": ["catcher"]} for name in caught],
        "cases": [{"id": ran, "candidate": "passed"}],
    }


def review(result, *rejections):
    return Decision(
        "validation", Path(), rejections=rejections, method="reviewer", result=result, candidates=("c",)
    )


def test_a_proven_gate_that_passed_guards_what_it_caught():
    assert [each.name for each in unguarded(defect("a", "b"), [gate("a")])] == ["b"]


@pytest.mark.parametrize("flaw", [{"proof": "blind"}, {"candidate": "failed"}, {"ran": "another case"}])
def test_no_other_gate_guards_anything(flaw):
    assert len(unguarded(defect("a"), [gate("a", **flaw)])) == 1


@pytest.mark.parametrize(
    ("gates", "decisions", "stands"),
    [
        ([gate("a")], [], ("needs-gate", "stop")),
        ([gate("a", "b"), gate("a", candidate="failed")], [], ("needs-fix", "continue")),
        ([gate("a", "b"), gate(proof="broken")], [], ("needs-gate", "stop")),
        ([gate("a", "b")], [], ("needs-validation", "continue")),
        ([gate("a", "b")], [review("pass", "a")], ("needs-validation", "continue")),
        ([gate("a", "b")], [review("void", "a", "b")], ("needs-validation", "continue")),
        (
            [gate("a", "b")],
            [review("fail", "a", "b"), review("pass", "a", "b")],
            ("needs-validation", "human-decision"),
        ),
        (
            [gate("a", "b")],
            [review("fail", "a"), review("pass", "a", "b")],
            ("needs-validation", "human-decision"),
        ),
        ([gate("a", "b")], [review("pass", "a", "b")], ("done", "continue")),
    ],
)
def test_a_tripped_defect_is_done_only_at_the_end_of_the_loop(gates, decisions, stands):
    assert standing(defect("a", "b", decisions=decisions), gates, {"c"})[:2] == stands
