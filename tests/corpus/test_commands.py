import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from pytest_redfirst.cli import main
from pytest_redfirst.corpus import yaml_file
from pytest_redfirst.corpus.reading import Corpus

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12345\n"
GATE = """
    @red_first("typo", candidate="page.txt")
    def test_it(artifact): assert "teh" not in artifact.read_text()
"""


@pytest.fixture(autouse=True)
def page(project):
    return project.write("page.txt", "teh end\n")


def defect(project, name="typo"):
    return Corpus(project.corpus, project.root).defect(name)


def reject(project, *arguments, name="typo"):
    return project.redfirst("reject", name, *arguments, "--reason", "a typo")


def test_reject_stores_a_copy_with_a_record_and_says_what_comes_next(project, page):
    done = reject(project, "page.txt")
    [artifact] = defect(project).artifacts
    assert re.fullmatch(r"page-[0-9a-f]{8}\.txt", artifact.name)
    assert (artifact.path.read_bytes(), artifact.reason) == (page.read_bytes(), "a typo")
    assert artifact.record.read_text(encoding="utf-8").startswith("format: 1\n")
    assert '@red_first("typo", candidate="page.txt")' in done.output
    assert "Next:" in done.output


def test_a_new_defect_is_shown_beside_the_ones_on_record(project):
    reject(project, "page.txt")
    assert "Did you mean typo?" in reject(project, "page.txt", name="typos").output


def test_the_same_bytes_count_again_only_when_that_is_said(project):
    reject(project, "page.txt")
    before = project.corpus_files()
    assert "--again" in reject(project, "page.txt", name="TYPO").output
    assert project.corpus_files() == before
    assert "tripped" in reject(project, "page.txt", "--again").output
    assert len(defect(project).rejections) == 2


def test_a_retired_artifact_stays_and_counts_unless_it_was_a_mistake(project):
    reject(project, "page.txt")
    [artifact] = defect(project).artifacts
    project.redfirst("retire", "typo", artifact.name, "--reason", "obsolete")
    assert (defect(project).live(), len(defect(project).rejections), artifact.path.exists()) == ([], 1, True)
    project.redfirst("retire", "typo", artifact.path, "--reason", "wrong file", "--mistake")
    assert defect(project).rejections == []
    reject(project, "page.txt")
    assert len(defect(project).live()) == 1
    assert "wrong file" in artifact.record.read_text(encoding="utf-8")


def test_a_replacement_retires_the_stale_artifact_and_is_no_rejection(project, page):
    reject(project, "page.txt")
    [stale] = defect(project).artifacts
    page.write_text("teh new end")
    assert reject(project, "page.txt", "--replaces", stale.name).exit_code == 0
    assert [each.replaces for each in defect(project).live()] == [stale.name]
    assert not defect(project).tripped


def test_with_no_path_it_records_the_candidate_of_the_last_run(project, page):
    assert "no candidate" in reject(project).output
    project.tests(GATE)
    assert project.pytest().verdicts == [("empty", "not-run")]
    assert reject(project).exit_code == 0
    assert defect(project).artifacts[0].path.read_bytes() == page.read_bytes()
    page.write_text("rebuilt since")
    assert "has changed" in reject(project).output


def test_with_several_candidates_it_asks_which(project):
    project.write("page2.txt", "other")
    project.tests(GATE.replace("page.txt", "page*.txt"))
    project.pytest()
    done = reject(project)
    assert (done.exit_code, "page2.txt" in done.output, project.corpus.exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["reject", "typo", "gone.txt"], "gone.txt does not exist"),
        (["reject", "typo", "pointer.ttf"], "Git LFS pointer"),
        (["reject", "typo", "empty"], "holds no files"),
        (["reject", "typo", "."], "holds the corpus"),
        (["reject", "typo", "other.txt", "--where", "1,2,3"], "X,Y,W,H"),
        (["reject", "typo", "other.txt", "--replaces", "nothing.txt"], "no artifact named"),
        (["accept", "typo", "page.txt"], "are rejected"),
        (["retire", "tpyo", "x"], "Did you mean typo?"),
        (["retire", "typo", "page.txt"], "no artifact named"),
        *(
            (["reject", name, "other.txt"], "cannot name a defect")
            for name in (
                "../out",
                "a/b",
                "a\\b",
                "..",
                "",
                "NUL",
                "com1.x",
                "what?",
                "dot.",
                "a:b",
                "x" * 200,
            )
        ),
    ],
)
def test_bad_input_gets_one_error_and_changes_nothing(project, arguments, words):
    reject(project, "page.txt")
    project.write("pointer.ttf", LFS_POINTER)
    project.write("other.txt", "other")
    project.write("empty/.DS_Store", "")
    before = project.corpus_files()
    done = project.redfirst(*arguments, "--reason", "because")
    assert (done.exit_code, done.output.count("Error:")) == (1, 1)
    assert words in done.output
    assert project.corpus_files() == before
    assert sorted(path.name for path in project.corpus.parent.iterdir()) == ["redfirst"]


def test_a_blank_reason_is_refused(project):
    assert project.redfirst("reject", "typo", "page.txt", "--reason", " ").exit_code == 2


@pytest.mark.parametrize(
    "name",
    ["Brand [v2] é.TTF", "Brand e\u0301.ttf", ".env", "no suffix", "x.record.yaml", "a.tar.gz", "~$a.txt"],
)
def test_any_name_is_stored_so_that_it_counts(project, name):
    project.write(name, "content")
    assert reject(project, name).exit_code == 0
    assert (len(defect(project).live()), defect(project).damage) == (1, "")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pytest.ini", "[pytest]\nredfirst_corpus = evidence"),
        ("tox.ini", "[pytest]\nredfirst_corpus = evidence"),
        ("setup.cfg", "[tool:pytest]\nredfirst_corpus = evidence"),
        ("pyproject.toml", "[tool.pytest.ini_options]\nredfirst_corpus = 'evidence'"),
    ],
)
def test_the_corpus_is_found_from_a_subfolder_as_pytest_finds_it(project, monkeypatch, name, text):
    (project.root / "pytest.ini").unlink()
    project.write(name, text)
    project.tests(GATE)
    root, project.root = project.root, project.root / "tests"
    assert reject(project, "../page.txt").exit_code == 0
    project.root = root
    project.write("evidence/typo/accepted/test_never_collected.py", "1 / 0")
    assert project.pytest().verdicts == [("proven", "failed")]


def test_artifacts_survive_autocrlf_and_the_projects_gitignore(project, tmp_path):
    project.write(".gitignore", "*.txt\nbuild/\n*.yaml\n")
    project.write("site/build/index.txt", "one\ntwo\n")
    project.write("site/.gitignore", "*\n")
    reject(project, "page.txt")
    reject(project, "site", "--deliberate")
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "Record")
    project.git("clone", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    cloned = Corpus(tmp_path / "clone/tests/redfirst", tmp_path / "clone").defect("typo")
    assert (len(cloned.live()), cloned.damage) == (2, "")
    assert not (tmp_path / "clone/.redfirst").exists()


def test_commands_that_run_at_once_lose_nothing(project):
    reject(project, "page.txt")
    for number in range(3):
        project.write(f"{number}.txt", str(number))
    commands = [[f"{number}.txt", "--deliberate"] for number in range(3)] + [["page.txt", "--again"]] * 3
    running = [project.spawn("reject", "typo", *each, "--reason", "at once") for each in commands]
    assert [process.communicate() and process.returncode for process in running] == [0] * 6
    assert (len(defect(project).live()), len(defect(project).rejections), defect(project).damage) == (
        4,
        4,
        "",
    )


@pytest.mark.parametrize("renames", range(5))
def test_a_command_killed_at_any_step_leaves_all_or_nothing(project, renames):
    dying = f"""
import os, sys
left = {renames}
def die_at_a_rename(event, arguments):
    global left
    if event == "os.rename" and "redfirst" in str(arguments[1]) and "pyc" not in str(arguments[1]):
        left -= 1
        if left < 0: os._exit(9)
sys.addaudithook(die_at_a_rename)
from pytest_redfirst.cli import main
main()
"""
    arguments = ["reject", "typo", "page.txt", "--reason", "a typo"]
    assert subprocess.run([sys.executable, "-c", dying, *arguments], cwd=project.root).returncode == 9
    left = Corpus(project.corpus, project.root).find("typo")
    assert [each.reason for each in (left.artifacts if left else [])] in ([], ["a typo"])
    assert project.redfirst(*arguments).exit_code == 0
    assert ([each.reason for each in defect(project).artifacts], defect(project).damage) == (["a typo"], "")
    assert not list(project.corpus.glob(".staging-*"))


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_that_leaves_a_folder_is_not_followed(project, tmp_path):
    (tmp_path / "secret").write_text("secret")
    project.write("site/index.txt", "")
    (project.root / "site/link").symlink_to(tmp_path / "secret")
    done = reject(project, "site")
    assert (done.exit_code, "is a link" in done.output, project.corpus.exists()) == (1, True, False)


def test_a_pipe_gets_utf_8_whatever_the_code_page(project):
    process = project.spawn("reject", "опечатка", "page.txt", "--reason", "щ", PYTHONIOENCODING="cp1252")
    assert "опечатка is a new defect".encode() in process.communicate()[0]
    assert defect(project, "опечатка").artifacts[0].reason == "щ"


def test_arguments_arrive_as_typed_on_windows_too(project, monkeypatch):
    """There click would fill in variables and globs, even inside quotes."""
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setenv("TOKEN", "secret")
    monkeypatch.setattr(
        sys, "argv", ["redfirst", "reject", "typo", "page.txt", "--reason", "It prints $TOKEN"]
    )
    with pytest.raises(SystemExit):
        main()
    assert defect(project).artifacts[0].reason == "It prints $TOKEN"


def test_text_that_the_locale_could_not_decode_never_reaches_a_record(project):
    reject(project, "page.txt")
    before = project.corpus_files()
    done = project.redfirst("waive", "typo", "--reason", "caf\udcc3\udca9")
    assert (done.exit_code, "PYTHONUTF8=1" in done.output, project.corpus_files()) == (1, True, before)


def test_what_the_system_refuses_is_one_error_that_names_the_path(project):
    done = reject(project, "x" * 300)
    assert (done.exit_code, done.output.count("Error:"), "x" * 300 in done.output) == (1, 1, True)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_to_itself_is_no_artifact(project):
    (project.root / "loop").symlink_to("loop")
    assert "nothing was recorded" in reject(project, "loop").output


def test_a_rejection_reads_each_record_once(project, monkeypatch):
    reject(project, "page.txt")
    project.write("other.txt", "other")
    read, names = yaml_file.read, []
    monkeypatch.setattr(yaml_file, "read", lambda path, keys: names.append(path.name) or read(path, keys))
    assert reject(project, "other.txt", "--deliberate").exit_code == 0
    assert len(names) == len(set(names)) == 2


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_run_deletes_nothing_through_a_link_in_its_own_folder(project, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    (project.root / ".redfirst").mkdir()
    (project.root / ".redfirst/candidates").symlink_to(tmp_path)
    project.tests(GATE)
    project.pytest()
    assert (tmp_path / "thesis.txt").exists()


@pytest.mark.skipif(os.name == "nt", reason="signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_command_lets_its_pytest_clean_up(project, tmp_path, name):
    (scratch := tmp_path / "scratch").mkdir()
    os.mkfifo(alive := tmp_path / "alive")
    project.drop("typo", "rejected", first="teh")
    project.tests(GATE.replace("assert", f"held = open({str(alive)!r}, 'w'); import time; time.sleep(600);"))
    # A shell ignores SIGINT for what it starts in the background, and that would be inherited.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with project.spawn("status", TMPDIR=str(scratch)) as command, alive.open("rb"):
        signal.signal(signal.SIGINT, usual)
        command.send_signal(getattr(signal, name))
        assert b"Traceback" not in command.communicate()[0]
    assert not list(scratch.glob("redfirst-*"))
