"""A gate is proven only if it is red on every rejected artifact and green on every accepted one."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_redfirst import red_first
from pytest_redfirst.corpus.records import Artifact, Defect
from pytest_redfirst.runner.collect.options import Options
from pytest_redfirst.runner.execute.prover import ProofRequest, Prover
from pytest_redfirst.runner.execute.retry import Retry
from pytest_redfirst.verdicts.results import error_trial

pytestmark = red_first("unearned-proof", together=True)

TRIALS = {
    "red": ("red", ""),
    "green": ("green", ""),
    "crash": ("error", "crash"),
    "skip": ("error", "skip"),
    "other": ("error", "other-reason"),
}


@st.composite
def gates(draw):
    """For each artifact its role and what each case does on it; and which cases are selected, in order."""
    count = draw(st.integers(1, 3))
    roles = ["rejected", *draw(st.lists(st.sampled_from(["rejected", "accepted"]), max_size=3))]
    likely = {"rejected": ["red"] * 4 + ["green"] * 2, "accepted": ["green"] * 8}
    table = [
        (role, [draw(st.sampled_from(likely[role] + list(TRIALS))) for _ in range(count)]) for role in roles
    ]
    return table, draw(st.lists(st.integers(0, count - 1), min_size=1, unique=True))


def prove(table, selected, *, reports_once=False):
    artifacts = {Artifact("d", role, Path(f"{number}.txt")): row for number, (role, row) in enumerate(table)}
    defect = Defect("d", Path(), artifacts=list(artifacts))
    defect.damage = ""
    order = selected + [number for number in range(len(table[0][1])) if number not in selected]
    cases = [SimpleNamespace(id=str(n), selected=n in selected, faces=lambda _: True) for n in order]

    reported = set()

    def run(group, artifact, _):
        did = [
            "green" if (case.id, artifact) in reported else artifacts[artifact][int(case.id)]
            for case in group
        ]
        reported.update((case.id, artifact) for case in group if reports_once)
        pairs = [TRIALS[each] for each in did]
        return [{**error_trial(cause, ""), "outcome": outcome} for outcome, cause in pairs]

    prover = Prover(None, SimpleNamespace(find=lambda _: defect, defect=lambda _: defect, root=Path()), None)
    request = ProofRequest("gate", "gate", Options("d"), "files", cases, lambda: cases, run)
    result = prover.prove(request, None)
    if result.verdict.proof != "proven":
        return result
    retried = Retry(request, result, None).of_the_rejected(None, anew=False)
    return replace(result, verdict=retried or result.verdict)


def is_green_on_the_accepted(table, case):
    return all(row[case] == "green" for role, row in table if role == "accepted")


@settings(max_examples=300)
@given(gates())
def test_proven_means_that_a_fit_case_was_red_on_each_rejected_artifact(gate):
    table, selected = gate
    proved = prove(table, selected)
    if proved.verdict.proof != "proven":
        assert proved.verdict.message
        assert proved.verdict.advice
        return
    for role, row in table:
        if role == "rejected":
            assert any(did == "red" and is_green_on_the_accepted(table, case) for case, did in enumerate(row))
    for case in selected:
        if str(case) not in proved.abstainers:
            assert is_green_on_the_accepted(table, case)
            assert not {"crash", "skip"} & {row[case] for _, row in table}


@given(gates())
def test_a_gate_that_reports_each_fault_only_once_is_never_proven(gate):
    assert prove(*gate, reports_once=True).verdict.proof != "proven"


@settings(max_examples=300)
@given(gates())
def test_no_selection_or_order_fails_a_sound_gate(gate):
    table, selected = gate
    if prove(table, list(range(len(table[0][1])))).verdict.proof == "proven":
        assert prove(table, selected).verdict.proof == "proven"


def test_each_way_of_failing_has_its_own_proof():
    def proof(rejected, accepted):
        return prove([("rejected", [rejected]), ("accepted", [accepted])], [0]).verdict.proof

    assert proof("red", "green") == "proven"
    assert proof("green", "green") == "blind"
    assert proof("red", "red") == "too-strict"
    assert proof("crash", "green") == proof("other", "green") == proof("red", "crash") == "broken"
    assert proof("skip", "green") == proof("skip", "skip") == "broken"


def test_a_crash_in_one_selected_case_is_not_outweighed_by_a_red_in_another():
    assert prove([("rejected", ["red", "crash"])], [0, 1]).verdict.proof == "broken"
    assert prove([("rejected", ["red", "other"])], [0, 1]).verdict.proof == "proven"
