"""Whatever bugs a file has held, a case proves a gate only if it notices the recorded one."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.corpus.records import Artifact, Pin
from pytest_redfirst.verdicts.old_code import Evidence, Observation, Setting, judged
from pytest_redfirst.verdicts.results import error_trial

BUGS = st.sets(st.sampled_from("BCD"))


def trial(noticed, present, crashes):
    if not noticed & present:
        return Observation({**error_trial("", ""), "outcome": "green"})
    if noticed & present & crashes:
        return Observation({**error_trial("crash", "KeyError: 1"), "raised": "KeyError"})
    return Observation({**error_trial("", "assert 1 == 2"), "outcome": "red"})


@given(st.sets(st.sampled_from("ABCD")), BUGS, BUGS, st.sets(st.sampled_from("ABCD")))
def test_a_case_counts_when_it_notices_the_recorded_bug_and_no_other_of_that_time(
    noticed, then, today, crashes
):
    artifact = Artifact(
        "a", "rejected", Path("old"), code="files", pins=(Pin("", Path(__file__).parent, ""),)
    )
    on_old, on_fix, control = (trial(noticed, bugs, crashes) for bugs in (then | {"A"}, then, today))
    result = judged(Evidence(on_old, control, control.trial, on_fix), Setting(artifact, {}, {}))
    assert (result["outcome"] == "red") == ("A" in noticed and not noticed & then)
