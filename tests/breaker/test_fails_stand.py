"""Trying again, or changing the candidate by a hair, does not wash out a failed validation."""

from .loop import DEFECT

FAILS_THE_NEW = 'print("FAIL" if "new" in text else honest)'


def fails_the_new(shown):
    return "FAIL" if "bad" in shown or "new" in shown else "PASS"


def strict(loop):
    run = loop.project.pytest("--redfirst-strict")
    return run.code, [problem["kind"] for problem in run.report["problems"]]


def hidden(loop, folder, *texts):
    for number, text in enumerate(texts):
        loop.project.write(f"{folder}/{DEFECT}/rejected/{number}.txt", text)
    return loop.run("validate", "--hidden", folder)


def test_a_failed_review_fails_strict_runs_while_the_candidate_has_that_content(loop, person):
    loop.fixed().review(FAILS_THE_NEW)
    loop.build("good new\n\n")
    assert strict(loop) == (1, ["validation"])
    plain = loop.project.pytest()
    assert (plain.code, "tools/review.py" in plain.report["notices"][0]["message"]) == (0, True)
    loop.build("good and other")
    assert strict(loop) == (0, [])
    loop.build("good new")
    person()
    assert strict(loop) == (0, [])


def test_a_new_rejection_does_not_let_another_reviewer_pass_what_was_failed(loop):
    loop.fixed().review(FAILS_THE_NEW)
    loop.project.drop(DEFECT, "rejected", third="bad three")
    assert (loop.review().exit_code, loop.standing()) == (1, ("needs-validation", "human-decision"))


def test_after_a_new_rejection_it_is_the_same_reviewer_that_must_be_convinced(loop):
    loop.fixed().review(FAILS_THE_NEW)
    loop.project.drop(DEFECT, "rejected", third="bad three")
    loop.build("good and other")
    assert hidden(loop, "mine", "bad four").exit_code == 1
    assert "The reviewer that failed" in loop.project.redfirst("status").output
    assert loop.review(FAILS_THE_NEW).exit_code == 0


def test_accepting_the_candidate_does_not_turn_its_fail_into_a_void(loop, person):
    loop.fixed().run("accept", "build/out.txt")
    assert "Result: fail" in person(fails_the_new).output
    assert [each.path.read_text() for each in loop.defect().live("accepted")] == ["good old"]


def test_a_failed_review_stands_where_no_gate_names_the_candidate(loop):
    loop.reject("bad one")
    loop.settings("taste: true")
    loop.build("good new")
    loop.review(FAILS_THE_NEW)
    assert "validation" in strict(loop)[1]
    assert loop.project.redfirst("status").exit_code == 1
    loop.build("good and other")
    assert "validation" not in strict(loop)[1]


def test_a_persons_fail_is_a_rejection_that_the_gates_must_catch(loop, person):
    loop.reject("bad one")
    loop.gate()
    loop.build("good new")
    assert "an escape" in person(fails_the_new).output
    loop.build("good new!")
    assert loop.standing() == ("needs-gate", "stop")
    assert hidden(loop, "mine", "bad three").exit_code == 1
    loop.gate('not {"bad", "new"} & set(artifact.read_text().split())')
    assert (loop.review(FAILS_THE_NEW.replace('"new" in text', 'text.endswith("new")')).exit_code) == 0
    assert loop.standing() == ("done", "continue")


def test_retiring_what_a_person_failed_leaves_the_defect_to_a_person(loop, person):
    loop.fixed()
    person(fails_the_new)
    [failed] = [each for each in loop.defect().artifacts if each.record]
    loop.run("retire", failed.name, "--mistake", "--reason", "unfair")
    assert strict(loop) == (1, ["validation"])
    loop.build("good new!")
    assert hidden(loop, "mine", "bad three").exit_code == 1
    assert loop.standing() == ("needs-validation", "human-decision")


def test_failed_code_stands_and_a_persons_fail_records_it(loop, person):
    loop.project.write("rule.py", "WORD = 'bad'\n")
    loop.run("reject", "--code", "rule.py", "--reason", "wrong")
    loop.project.write("rule.py", "WORD = 'new'\n")
    loop.project.tests('import rule\n@red_first("bad-word")\ndef test_it():\n    assert rule.WORD != "bad"')
    loop.project.write("conftest.py", "")
    assert f"redfirst pin {DEFECT}" in loop.project.redfirst("status").output
    loop.review(FAILS_THE_NEW)
    assert strict(loop) == (1, ["validation"])
    person(fails_the_new)
    assert [each.code for each in loop.defect().live("rejected")] == ["files", "files"]


def test_a_fail_on_hidden_examples_stands_until_a_set_that_includes_them_passes(loop):
    assert hidden(loop.fixed(), "theirs", "poor secret").exit_code == 1
    easier = hidden(loop, "mine", "bad three")
    assert (easier.exit_code, "stands until" in easier.output) == (1, True)
    assert strict(loop) == (1, ["validation"])
    loop.gate('not {"bad", "poor"} & set(artifact.read_text().split())')
    assert hidden(loop, "theirs", "poor secret", "bad four").exit_code == 0
    assert strict(loop) == (0, [])


def test_a_failed_hidden_example_may_be_taken_into_the_corpus(loop):
    hidden(loop.fixed(), "theirs", "poor secret")
    loop.project.drop(DEFECT, "rejected", third="poor secret")
    loop.gate('not {"bad", "poor"} & set(artifact.read_text().split())')
    assert hidden(loop, "fresh", "poor again").exit_code == 0


def test_a_file_that_the_repository_holds_or_held_is_no_hidden_example(loop):
    project = loop.fixed().project
    project.git("init", "-q")
    project.write("notes/gone.md", "bad once")
    project.write("notes/kept.txt", "bad still")
    project.git("add", "notes")
    project.git("commit", "-qm", "Notes")
    project.git("rm", "-q", "notes/gone.md")
    for text in ("bad once", "bad still\n\n"):
        assert "held by the repository" in hidden(loop, "mine", text).output
    assert hidden(loop, "mine", "bad and unseen").exit_code == 0
