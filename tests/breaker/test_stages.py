"""The breaker from the first rejection to `done`, through the commands."""

import json

from .loop import DEFECT, GATE


def test_the_loop_runs_from_the_first_rejection_to_done_and_a_new_rejection_reopens_it(loop):
    loop.reject("bad one")
    assert loop.standing() == ("needs-gate", "continue")
    assert loop.project.redfirst("status").exit_code == 0
    loop.reject("bad two")
    assert loop.standing() == ("needs-gate", "stop")
    loop.gate("artifact.exists()")
    assert loop.standing() == ("needs-gate", "stop")
    loop.gate()
    assert loop.standing() == ("needs-fix", "continue")
    loop.build("good")
    waiting = loop.project.redfirst("status")
    assert (waiting.exit_code, "needs-validation" in waiting.output) == (1, True)
    assert loop.review().exit_code == 0
    loop.build("good, and rebuilt")
    done = loop.project.redfirst("status")
    assert (done.exit_code, "done" in done.output) == (0, True)
    loop.reject("bad three")
    loop.build("good again")
    assert loop.standing() == ("needs-validation", "continue")


def test_one_rejection_is_done_without_validation(loop):
    loop.reject("bad one")
    loop.gate()
    loop.build("good")
    assert loop.standing() == ("done", "continue")


def test_again_trips_on_the_same_bytes_and_a_deliberate_breakage_does_not(loop):
    loop.reject("bad one")
    loop.reject("bad one")
    loop.reject("bad on purpose", "--deliberate")
    assert not loop.defect().tripped
    loop.reject("bad one", "--again")
    assert loop.standing() == ("needs-gate", "stop")


def test_again_reopens_a_defect_that_is_done(loop):
    loop.fixed().review()
    loop.reject("bad one", "--again")
    loop.build("good")
    assert loop.standing() == ("needs-validation", "continue")


def test_retiring_does_not_undo_a_trip_unless_it_was_a_mistake(loop):
    loop.fixed()
    loop.run("retire", "first.txt", "--reason", "stale")
    assert loop.standing() == ("needs-validation", "continue")
    loop.run("retire", "first.txt", "--reason", "wrong file", "--mistake")
    assert loop.standing() == ("done", "continue")


def test_retiring_every_artifact_of_a_tripped_defect_leaves_it_to_a_person(loop, person):
    loop.reject("bad one")
    loop.reject("bad two")
    for artifact in loop.defect().artifacts:
        loop.run("retire", artifact.name, "--reason", "stale")
    loop.build("good")
    assert loop.standing() == ("needs-validation", "human-decision")
    assert "no live rejected artifact" in loop.review().output
    assert person().exit_code == 0
    assert loop.standing() == ("done", "continue")


def test_an_escalation_holds_until_a_person_validates(loop, person):
    loop.fixed().run("escalate", "--reason", "out of ideas")
    assert loop.standing() == ("needs-validation", "human-decision")
    assert "out of ideas" in loop.review().output
    assert loop.standing() == ("done", "human-decision")
    person()
    assert loop.standing() == ("done", "continue")


def test_after_an_escalation_a_persons_pass_is_done_with_no_gate_in_strict_runs_too(loop, person):
    loop.reject("bad one")
    loop.reject("bad two")
    loop.build("good")
    person()
    assert loop.standing() == ("needs-gate", "stop")
    loop.run("escalate", "--reason", "a matter of taste")
    assert "is done" in person().output
    assert loop.project.redfirst("status").exit_code == 0
    loop.project.tests("def test_other():\n    pass")
    assert loop.project.pytest("--redfirst-strict").code == 0


def test_an_escalated_defect_stays_with_the_person_who_fails_it(loop, person):
    loop.reject("bad one")
    loop.run("escalate", "--reason", "a matter of taste")
    loop.build("bad two")
    assert "patch nothing" not in person().output
    assert "Mend the candidate" in loop.project.redfirst("status").output
    loop.build("good")
    assert "is done" in person().output


def test_what_a_gate_caught_when_the_person_passed_must_stay_caught(loop, person):
    loop.fixed().run("escalate", "--reason", "unsure")
    person()
    loop.project.tests("def test_other():\n    pass")
    assert loop.project.pytest("--redfirst-strict").code == 1


def test_status_fails_while_any_gate_does_and_is_quiet_about_what_is_done(loop):
    loop.reject("bad one")
    loop.gate()
    assert loop.project.redfirst("status").exit_code == 1
    loop.build("good")
    done = loop.project.redfirst("status")
    assert (done.exit_code, DEFECT in done.output) == (0, False)
    loop.project.tests(GATE.format(condition="True", candidate="build/out.txt"), "test_blind.py")
    assert (loop.project.redfirst("status").exit_code, loop.standing()[0]) == (1, "needs-gate")


def test_status_fails_if_a_gates_test_does_after_its_gate_has_passed(loop):
    loop.reject("bad one")
    loop.project.tests("""
        def test_words(gate):
            gate("bad-word", lambda path: b"bad" not in path.read_bytes(), b"good")
            assert False
    """)
    done = loop.project.redfirst("status")
    assert (done.exit_code, "test_gate.py::test_words" in done.output) == (1, True)


def test_a_run_of_one_file_asks_nothing_of_the_defects_that_it_left_out(loop):
    loop.fixed().project.drop("other", "rejected", first="x")

    def other(*arguments):
        shown = loop.project.pytest(*arguments).report["defects"][-1]
        return shown["ran"], shown["asks"], bool(shown["advice"])

    assert other("tests/test_gate.py") == other("-k", "words") == (False, False, False)
    assert other() == other("tests") == (True, True, True)


def test_a_new_rejection_ends_an_escalation(loop):
    loop.reject("bad one")
    loop.run("escalate", "--reason", "out of ideas")
    assert loop.standing() == ("needs-gate", "human-decision")
    loop.reject("bad two")
    assert loop.standing() == ("needs-gate", "stop")


def test_the_second_escape_calls_for_a_person_and_a_caught_rejection_is_no_escape(loop):
    loop.reject("bad")
    loop.gate()
    assert "an escape" not in loop.reject("bad too").output
    assert "an escape" in loop.reject("poor").output
    assert loop.standing() == ("needs-gate", "stop")
    loop.gate('not {"bad", "poor"} & set(artifact.read_text().split())')
    assert "an escape" in loop.reject("awful").output
    assert loop.standing() == ("needs-gate", "human-decision")


def test_what_a_blind_gate_passes_is_no_escape(loop):
    loop.reject("bad")
    loop.gate("artifact.exists()")
    assert "an escape" not in loop.reject("poor").output


def test_taste_needs_no_gate_and_only_a_person_makes_it_done(loop, person):
    loop.reject("bad one")
    loop.reject("bad two")
    loop.settings("taste: true")
    loop.build("good")
    assert loop.standing() == ("needs-validation", "human-decision")
    assert "matter of taste" in loop.review().output
    assert loop.standing() == ("needs-validation", "human-decision")
    assert person().exit_code == 0
    assert loop.standing() == ("done", "continue")


def test_status_works_before_there_is_a_test_or_a_corpus(loop):
    (loop.project.root / "pytest.ini").unlink()
    done = loop.project.redfirst("status")
    assert (done.exit_code, "redfirst reject" in done.output) == (0, True)
    assert json.loads(loop.project.redfirst("status", "--json").stdout)["defects"] == []


def test_status_fails_on_a_corpus_too_damaged_to_tell(loop):
    loop.project.drop(DEFECT, "rejected", first="bad one", second="bad two")
    loop.settings("taste: [")
    done = loop.project.redfirst("status")
    assert (done.exit_code, "defect.yaml" in done.output) == (1, True)
