"""The rules for decisions and answers, on made-up histories."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.breaker.validation.answers import Answer, Sample, conclusion_of
from pytest_redfirst.breaker.validation.reviewer import last_word
from pytest_redfirst.corpus.decisions import Decision
from pytest_redfirst.corpus.records import Artifact, Defect
from pytest_redfirst.verdicts.stages import standing_if_green


def after(*history, rejections="ab"):
    """Each step is `method result [candidates]`, taken when the rejections were a and b."""
    artifacts = [Artifact("d", "rejected", Path(key), recorded_sha256=key) for key in rejections]
    decisions = [
        Decision("validation", Path(), "", "", ("a", "b"), method, result, tuple(candidates))
        for method, result, *candidates in map(str.split, history)
    ]
    return standing_if_green(Defect("d", Path(), artifacts=artifacts, decisions=decisions))[:2]


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (["reviewer void x", "reviewer pass x"], ("done", "continue")),
        (["hidden fail x", "hidden pass x"], ("done", "continue")),
        (["reviewer fail x", "reviewer pass y"], ("needs-validation", "human-decision")),
        (["reviewer fail x", "hidden pass x"], ("needs-validation", "human-decision")),
        (["reviewer fail x", "human void x"], ("needs-validation", "human-decision")),
        (["reviewer fail x", "human pass x"], ("done", "continue")),
        (["reviewer pass x", "reviewer fail x"], ("needs-validation", "human-decision")),
        (["reviewer pass x", "hidden fail x"], ("needs-validation", "continue")),
        (["hidden fail x", "reviewer pass x"], ("needs-validation", "continue")),
        (["hidden fail x", "human pass x"], ("done", "continue")),
        # Here a is a rejected artifact, as what a person fails becomes. x is not, or no longer.
        (["reviewer pass x", "human fail a"], ("needs-validation", "continue")),
        (["human fail a", "reviewer pass a y"], ("needs-validation", "continue")),
        (["human fail a", "reviewer pass y"], ("done", "continue")),
        (["human fail x", "reviewer pass y"], ("needs-validation", "human-decision")),
        (["human fail x", "hidden pass"], ("needs-validation", "human-decision")),
        (["human fail x", "human pass y"], ("done", "continue")),
    ],
)
def test_a_history_of_validations_gives_this_standing(history, expected):
    assert after(*history) == expected


steps = st.builds(
    "{} {} x".format,
    st.sampled_from(["hidden", "reviewer", "human"]),
    st.sampled_from(["pass", "fail", "void"]),
)


@given(st.lists(steps))
def test_no_history_covers_a_new_rejection(history):
    assert after(*history, rejections="abc")[0] == "needs-validation"


RIGHT = {"rejected": "FAIL", "accepted": "PASS", "candidate": "PASS"}


@given(st.lists(st.tuples(st.sampled_from(list(RIGHT)), st.sampled_from(["PASS", "FAIL", None])), max_size=4))
def test_a_review_passes_only_if_every_answer_is_right_and_fails_only_if_every_control_is(further):
    words = [*RIGHT.items(), *further]
    result = conclusion_of([Answer(Sample(role, Path(), role), word) for role, word in words]).result
    wrong = {(role, word) for role, word in words if word != RIGHT[role]}
    assert (result == "pass") == (not wrong)
    assert (result == "fail") == (wrong - {("candidate", None)} == {("candidate", "FAIL")})


@pytest.mark.parametrize("output", ["PASS", "thinking\r\nPASS\r\n\r\n", "**PASS**", "FAIL\n `pass`. "])
def test_an_answer_may_be_decorated(output):
    assert last_word(output) == "PASS"


@pytest.mark.parametrize(
    "output", ["", "NOT PASS", "PASS?", "PASS or FAIL", "PASS\nOn second thought", "~~PASS~~"]
)
def test_anything_else_is_no_answer(output):
    assert last_word(output) is None
