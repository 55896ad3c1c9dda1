import contextlib
import io
import socket
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from pytest_redfirst.corpus.storage import digest

from .loop import DEFECT, PYTHON


def test_a_pass_records_the_candidate_and_the_rejections_that_it_covers(loop):
    done = loop.fixed().review()
    [decision] = loop.defect().decisions
    assert (done.exit_code, decision.method, decision.result) == (0, "reviewer", "pass")
    assert decision.candidates == (digest(loop.project.root / "build/out.txt"),)
    assert list(decision.rejections) == loop.defect().rejections
    assert sorted(call["text"] for call in loop.calls()) == ["bad one", "bad two", "good new", "good old"]


def test_nothing_but_its_content_tells_one_sample_from_another(loop, monkeypatch):
    spacious = loop.project.root.parent / f"{loop.project.root.name} it's $temp"
    spacious.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spacious))
    monkeypatch.setenv("SOME_PROJECT_DIR", str(loop.project.root))
    loop.reject("bad one")
    loop.fixed().settings("description: It says a word that it must not.")
    (loop.project.root / "build/out.txt").chmod(0o755)
    assert loop.review().exit_code == 0
    calls = loop.calls()
    assert len({call["folder"] for call in calls}) == len(calls)
    for call in calls:
        assert Path(call["arguments"][0]).resolve() == Path(call["folder"], "sample.txt").resolve()
        assert not Path(call["folder"]).exists()
        assert str(loop.project.root) not in [
            call["environment"].get(name) for name in ("SOME_PROJECT_DIR", "OLDPWD")
        ]
        call["environment"].pop("PWD", None)
        assert all(call[key] == calls[0][key] for key in ("prompt", "files", "environment"))
    assert list(calls[0]["files"]) == ["sample.txt"]
    assert "It says a word that it must not." in calls[0]["prompt"]
    assert "complaint" not in calls[0]["prompt"]


def test_the_order_changes_from_round_to_round(loop):
    loop.fixed().review("print(honest)", "--rounds", "7")
    texts = [call["text"] for call in loop.calls()]
    assert len(texts) == 28
    assert len({tuple(texts[start : start + 4]) for start in range(0, 28, 4)}) > 1


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ('print("PASS")', "passed 2 rejected controls"),
        ('print("FAIL" if "old" in text else honest)', "failed 1 accepted control"),
        ('print("FAIL")', "failed 1 accepted control"),
        ('assert "bad" not in text; print("PASS")', "no answer on 2 controls"),
        ('print(honest); sys.exit("new" in text)', "no answer on the candidate"),
        ('print("unsure" if "new" in text else honest)', "no answer on the candidate"),
    ],
)
def test_a_review_is_void(loop, body, why):
    done = loop.fixed().review(body)
    assert (done.exit_code, loop.results()) == (1, ["void"])
    assert why in done.output


def test_a_reviewer_that_always_passes_is_void_with_no_accepted_control_too(loop):
    loop.fixed(accepted=False).review('print("PASS")')
    assert loop.results() == ["void"]
    assert loop.standing() == ("needs-validation", "continue")


def test_each_void_review_adds_a_round_so_that_guessing_until_lucky_does_not_pay(loop):
    loop.fixed().review('print("PASS")')
    lucky_once = f'print(honest if len(open({str(loop.log)!r}).readlines()) <= 4 else "PASS")'
    assert loop.review(lucky_once).exit_code == 1
    assert (loop.review().exit_code, len(loop.calls())) == (0, 3 * 4)
    assert loop.results() == ["void", "void", "pass"]


def test_after_a_valid_fail_no_other_reviewer_makes_it_done(loop):
    done = loop.fixed().review('print("Too new."); print("FAIL" if "new" in text else honest)')
    assert (done.exit_code, "Too new." in done.output) == (1, True)
    assert loop.review().exit_code == 1
    assert loop.standing() == ("needs-validation", "human-decision")


def test_a_command_that_never_answers_shows_why_and_records_nothing(loop):
    done = loop.fixed().run("validate", "--reviewer", "no-such-reviewer {file}")
    assert (done.exit_code, loop.results()) == (1, [])
    assert "no-such-reviewer" in done.output


def test_a_reviewer_that_echoes_the_question_has_not_answered(loop):
    loop.fixed().settings("description: PASS")
    assert loop.review('print(call["prompt"])').exit_code == 1


def test_a_timeout_is_no_pass_and_ends_the_reviewers_children(loop):
    with socket.create_server(("127.0.0.1", 0)) as server:
        child = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        body = f"""
            import subprocess
            print(honest, flush=True)
            if "new" in text:
                subprocess.run([sys.executable, "-c", {child!r}])
        """
        done = loop.fixed().review(body, "--timeout", "3")
        assert (done.exit_code, "timed out" in done.output) == (1, True)
        server.settimeout(10)
        with server.accept()[0] as connection, contextlib.suppress(ConnectionResetError):
            connection.settimeout(10)
            assert connection.recv(1) == b""


def test_a_reviewer_that_prints_without_end_is_stopped(loop):
    done = loop.fixed().review('while "new" in text: print("PASS\\n" * 10**5)\nprint(honest)')
    assert (done.exit_code, "printed more than" in done.output) == (1, True)


def test_a_candidate_that_changes_during_the_review_is_not_passed(loop):
    candidate = loop.fixed().project.root / "build/out.txt"
    done = loop.review(f"Path({str(candidate)!r}).write_text('bad again'); print(honest)")
    assert (done.exit_code, loop.results()) == (1, [])
    assert "changed" in done.output


def test_every_candidate_must_pass_and_a_named_one_replaces_none(loop):
    loop.fixed().gate(candidate="build/*.txt")
    ugly = loop.project.write("build/other.txt", "ugly")
    extra = loop.project.write("elsewhere.txt", "fine")
    done = loop.review('print("FAIL" if "ugly" in text else honest)', "--candidate", extra)
    assert "failed 1 of 3 candidates" in done.output
    assert loop.defect().decisions[0].candidates == (digest(ugly),)


def test_a_candidate_that_a_test_built_in_memory_is_reviewed(loop):
    loop.fixed().project.tests("""
        def test_words(gate):
            gate("bad-word", lambda path: b"bad" not in path.read_bytes(), b"good in memory")
    """)
    assert loop.review().exit_code == 0
    assert "good in memory" in [call["text"] for call in loop.calls()]


@pytest.mark.parametrize(
    ("condition", "stage"), [("True", "needs-gate"), ('"o" not in artifact.read_text()', "needs-fix")]
)
def test_there_is_no_review_before_the_gates_are_proven_and_green(loop, condition, stage):
    loop.fixed(accepted=False).gate(condition)
    done = loop.review()
    assert (done.exit_code, stage in done.output, loop.calls()) == (1, True, [])


def test_a_large_corpus_lends_only_so_many_controls(loop):
    loop.fixed().project.drop(DEFECT, "rejected", **{f"more{n}": f"bad {n}" for n in range(9)})
    loop.review("print(honest)", "--controls", "2")
    assert len(loop.calls()) == 2 + 1 + 1


def test_a_pdf_comes_with_a_picture_and_a_text_does_not(loop):
    assert "no {image}" in loop.fixed().run("validate", "--reviewer", "judge {image}").output
    for name, colour in [("tests/redfirst/dark/rejected/a.pdf", "black"), ("out.pdf", "white")]:
        file = io.BytesIO()
        Image.new("RGB", (60, 60), colour).save(file, "PDF")
        loop.project.write(name, file.getvalue())
    loop.project.write("tests/redfirst/dark/defect.yaml", "taste: true")
    loop.project.write(
        "look.py",
        """
        import sys
        from PIL import Image
        picture = Image.open(sys.argv[1], formats=["PNG"]).convert("L")
        print("PASS" if picture.getpixel((picture.width // 2, picture.height // 2)) > 128 else "FAIL")
        """,
    )
    line = f"{PYTHON} look.py {{image}}"
    done = loop.project.redfirst("validate", "dark", "--reviewer", line, "--candidate", "out.pdf")
    assert "Result: pass" in done.output

    pages = [Image.new("RGB", (60, 60), colour) for colour in ["white"] * 12 + ["black"]]
    pages[0].save(loop.project.root / "out.pdf", save_all=True, append_images=pages[1:])
    done = loop.project.redfirst("validate", "dark", "--reviewer", line, "--candidate", "out.pdf")
    assert done.exit_code == 1
    assert "more pages than a picture shows" in done.output


def test_code_is_shown_as_the_same_files_whatever_its_role(loop):
    for name in ("rule", "other"):
        loop.project.write("rule.py", "WORD = 'good'\n")
        loop.project.write("other.py", "WORD = 'good'\n")
        loop.project.write(f"{name}.py", "WORD = 'bad'\n")
        assert loop.run("reject", "--code", f"{name}.py", "--reason", "wrong").exit_code == 0
    loop.project.write("other.py", "WORD = 'good'\n")
    loop.project.tests("""
        import other, rule

        @red_first("bad-word")
        def test_words():
            assert rule.WORD == other.WORD == "good"
    """)
    assert loop.review().exit_code == 0
    assert [sorted(call["files"]) for call in loop.calls()] == [
        ["sample", "sample/other.py", "sample/rule.py"]
    ] * 3
    assert loop.standing() == ("done", "continue")


@pytest.mark.parametrize("options", [[], ["--human", "--reviewer", "x"], ["--reviewer", ""]])
def test_exactly_one_method_must_be_chosen(loop, options):
    assert loop.fixed().run("validate", *options).exit_code == 2


def test_a_record_cannot_send_a_file_from_outside_the_project_to_the_reviewer(loop, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    loop.project.drop(DEFECT, "rejected", first="bad one")
    loop.project.write(f"tests/redfirst/{DEFECT}/rejected/first.txt.record.yaml", f"source: {secret}")
    loop.settings("taste: true")
    assert ("--candidate PATH" in loop.review().output, loop.calls()) == (True, [])
