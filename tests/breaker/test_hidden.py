import pytest

from .loop import DEFECT


def validate(loop, files):
    for name, text in files.items():
        loop.project.write(f"held out/{name}", text)
    done = loop.run("validate", "--hidden", "held out")
    assert "secret" not in done.output
    assert not any(b"secret" in (data or b"") for data in loop.project.corpus_files().values())
    return done


def test_gates_that_judge_the_hidden_examples_rightly_make_it_done(loop):
    files = {f"{DEFECT}/rejected/secret.txt": "bad secret", f"{DEFECT}/accepted/secret.txt": "fine secret"}
    assert validate(loop.fixed(), files).exit_code == 0
    assert loop.defect().decisions[0].candidates
    assert loop.standing() == ("done", "continue")


@pytest.mark.parametrize(("role", "text"), [("rejected", "poor secret"), ("accepted", "secret badge")])
def test_one_misjudged_example_is_a_fail(loop, role, text):
    files = {f"{DEFECT}/rejected/caught.txt": "bad three", f"{DEFECT}/{role}/secret.txt": text}
    assert (validate(loop.fixed(), files).exit_code, loop.results()) == (1, ["fail"])
    assert loop.standing() == ("needs-validation", "continue")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"other/rejected/secret.txt": "bad three"}, "no rejected example"),
        ({f"{DEFECT}/accepted/secret.txt": "fine"}, "no rejected example"),
        ({f"{DEFECT}/rejected/secret.txt": "bad one"}, "already in the corpus"),
        ({f"{DEFECT}/rejected/secret.txt": "bad one\n\n"}, "already in the corpus"),
        ({f"{DEFECT}/rejected/secret.txt": "bad elsewhere"}, "already in the corpus"),
        ({f"{DEFECT}/rejected/secret.txt": "bad\r\nlines"}, "already in the corpus"),
        ({f"{DEFECT}/rejected/secret.txt.record.yaml": "reason: gone"}, "damaged"),
    ],
)
def test_a_folder_that_could_show_nothing_is_refused(loop, files, cause):
    loop.fixed().project.drop("another", "rejected", seen="bad elsewhere")
    loop.project.drop(DEFECT, "rejected", third="bad\nlines")
    done = validate(loop, files)
    assert (done.exit_code, cause in done.output, loop.results()) == (1, True, [])


def test_a_build_that_differs_in_each_run_can_be_validated(loop):
    loop.fixed().project.tests("""
        import os

        def test_words(gate):
            gate("bad-word", lambda path: b"bad" not in path.read_bytes(), b"good %d" % os.getpid())
    """)
    assert validate(loop, {f"{DEFECT}/rejected/secret.txt": "bad secret"}).exit_code == 0


def test_examples_that_lack_their_reference_are_no_fail(loop):
    loop.fixed(accepted=False).project.write("good.txt", "good new")
    loop.gate('artifact.read_text() == open(reference("good.txt")).read()')
    assert loop.run("pin").exit_code == 0
    loop.project.write("good.txt", "good redesign")
    loop.build("good redesign")
    done = validate(loop, {f"{DEFECT}/rejected/secret.txt": "bad secret"})
    assert (done.exit_code, "no reference of their own" in done.output, loop.results()) == (1, True, [])


def test_the_corpus_is_not_its_own_hidden_folder(loop):
    assert "already in the corpus" in loop.fixed().run("validate", "--hidden", "tests/redfirst").output
