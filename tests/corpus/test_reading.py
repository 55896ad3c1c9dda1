"""A corpus as people type it, and as tools damage it."""

import hashlib
import os
import unicodedata

import pytest

from pytest_redfirst.corpus.place import Place
from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.errors import CorpusError

from .test_commands import GATE, LFS_POINTER

SHA256 = hashlib.sha256(b"teh\n").hexdigest()
RECORD = f"reason: trop court é\ndate: 2026-10-04\nsha256: {SHA256}\n"
REJECTED = "tests/redfirst/typo/rejected"


@pytest.fixture
def read(project):
    project.write(f"{REJECTED}/a.txt", "teh\n")
    return lambda: Corpus(project.corpus, project.root).defect("typo")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt.record.yaml", RECORD.encode("utf-8-sig")),
        ("a.txt.record.yaml", RECORD.encode("utf-16")),
        ("a.txt.record.yaml", b"\xfe\xff" + RECORD.encode("utf-16-be")),
        ("a.txt.record.yaml", RECORD.replace("\n", "\r\n").encode()),
        ("a.txt.record.yaml", RECORD.replace("reason", "Reason").replace(SHA256, SHA256.upper()).encode()),
        ("a.txt.record.yaml", f"---\n# a comment\n\n{RECORD}retired: no\nwhere:\n...\n".encode()),
        ("a.txt.record.yml", RECORD.encode()),
        ("A.TXT.Record.YAML", RECORD.encode()),
    ],
)
def test_a_record_as_people_save_it_reads_as_a_clean_one(project, read, name, data):
    project.write(f"{REJECTED}/{name}", data)
    [artifact] = read().live()
    assert (artifact.reason, artifact.date, artifact.sha256) == ("trop court é", "2026-10-04", SHA256)


@pytest.mark.parametrize("text", ["no", "1.10", "04/10/2026", "2026-13-45", "4 Oct 2026", "012"])
def test_a_value_stays_as_it_was_typed(project, read, text):
    project.write(f"{REJECTED}/a.txt.record.yaml", f"reason: {text}\ndate: {text}")
    [artifact] = read().live()
    assert (artifact.reason, artifact.date) == (text, text)


def test_empty_files_and_litter_change_nothing(project, read):
    for name in (
        "a.txt.record.yaml",
        "../defect.yml",
        ".DS_Store",
        "._a.txt",
        "Thumbs.db",
        "a.txt~",
        ".a.txt.swp",
    ):
        project.write(f"{REJECTED}/{name}", "")
    for name in (
        ".gitkeep",
        "a.txt.record.yaml.orig",
        "__pycache__/a.pyc",
        "../README.md",
        "../../README.md",
    ):
        project.write(f"{REJECTED}/{name}", "")
    assert [artifact.name for artifact in read().live()] == ["a.txt"]


def test_accents_match_in_either_unicode_form(project):
    apart = unicodedata.normalize("NFD", "é")
    project.write(f"tests/redfirst/d{apart}faut/Rejected/{apart}.txt", "x")
    project.write(f"tests/redfirst/d{apart}faut/Rejected/é.txt.record.yaml", "reason: found")
    assert [each.reason for each in Corpus(project.corpus, project.root).defect("Défaut").live()] == ["found"]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.txt.record.yaml", "reson: x", "Did you mean reason?"),
        ("a.txt.record.yaml", "reason: a: b", "line 1 is not valid YAML"),
        ("a.txt.record.yaml", "reason: a\nReason: b", "twice"),
        ("a.txt.record.yaml", "just words", "key: value"),
        ("a.txt.record.yaml", "<<<<<<< HEAD\nreason: a\n=======\nreason: b\n>>>>>>> x", "conflict markers"),
        ("a.txt.record.yaml", "reason: é".encode("cp1252") + b"x", "Save it as UTF-8"),
        ("a.txt.record.yaml", "format: 2\nnew: key", "Upgrade"),
        ("a.txt.record.yaml", "sha256: abc", "64 hexadecimal"),
        ("a.txt.record.yaml", "deliberate: perhaps", "true or false"),
        ("a.txt.record.yaml", "replaces: a.txt", "in turn replaces"),
        ("a.txt.record.yaml", "replaces: b.txt", "not on record"),
        ("a.txt.record.yaml", "references: [{file: ../../x}]", "must name a file"),
        ("a.txt.record.yaml", "reason: &a [x]\ndate: *a", "needs quotes"),
        pytest.param("a.txt.record.yaml", "reason: " + "[" * 500_000, "nest", id="deep"),
        pytest.param("a.txt.record.yaml", "reason: " + "x" * 2_000_000, "larger than 1 MiB", id="large"),
        ("../defect.yaml", "sources: *.py", "quote text"),
        ("../acepted/b.txt", "", "Did you mean accepted"),
        ("a.txt.record.yaml.txt", "reason: x", "Rename it a.txt.record.yaml"),
        ("a.txt.record", "reason: x", "Rename it a.txt.record.yaml"),
        ("a.txt.yaml", "reason: x", "Rename it a.txt.record.yaml"),
        ("../stray.ttf", "", "Move it into"),
        ("../decisions/x.yaml", "kind: pardon", "must be waiver"),
    ],
)
def test_damage_is_named_with_its_file(project, read, name, data, words):
    path = project.write(f"{REJECTED}/{name}", data)
    with pytest.raises(CorpusError) as error:
        read()
    assert words in str(error.value)
    assert path.name in str(error.value) or path.parent.name in str(error.value)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.txt", "teh other", "has changed"),
        ("a.txt", b"teh\r\n", "line endings"),
        ("a.txt", LFS_POINTER, "git lfs pull"),
        ("b.txt", LFS_POINTER, "git lfs pull"),
        ("b.txt.record.yaml", "reason: x", "is missing"),
        ("../accepted/c.txt", "teh\n", "both rejected and accepted"),
        ("a.txt.record.yaml", "reason: [", "not valid YAML"),
    ],
)
def test_a_damaged_corpus_breaks_the_gate_and_is_never_red(project, read, name, data, words):
    project.write(f"{REJECTED}/a.txt.record.yaml", RECORD)
    project.write(f"{REJECTED}/{name}", data)
    project.write("page.txt", "fine")
    project.tests(GATE)
    before = project.corpus_files()
    run = project.pytest("--redfirst-report", "--redfirst-strict")
    assert (run.verdicts, run.gates[0]["artifacts"], run.code) == ([("broken", "not-run")], [], 1)
    assert words in run.gates[0]["message"]
    assert "pytest_redfirst" not in run.output
    assert project.corpus_files() == before


def test_a_changed_artifact_can_be_retired(project, read):
    project.write(f"{REJECTED}/a.txt.record.yaml", RECORD)
    project.write(f"{REJECTED}/a.txt", "changed")
    assert project.redfirst("retire", "typo", "a.txt", "--reason", "lost").exit_code == 0
    assert read().damage == ""


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize(
    "name", ["rejected/link.txt", "rejected/a.txt.record.yaml", "accepted", "references"]
)
def test_a_link_in_the_corpus_is_refused(project, read, name):
    (project.corpus / "typo" / name).symlink_to(project.root / ("pytest.ini" if "." in name else "tests"))
    with pytest.raises(CorpusError, match="symbolic link"):
        read()


def test_a_checkout_that_cannot_be_written_still_proves_its_gates(project, read):
    project.write(".redfirst", "a file, so that no folder can be made")
    project.write("page.txt", "fine")
    project.tests(GATE)
    assert project.pytest("--redfirst-strict").code == 0
    assert "cannot be written" in project.redfirst("accept", "typo", "page.txt").output


@pytest.mark.parametrize("value", ["no", "none", "Null", "{}", "[]", "~", "", "'no '", "{reason: , date: }"])
def test_no_way_of_saying_no_retires_an_artifact(project, read, value):
    project.write(f"{REJECTED}/a.txt.record.yaml", f"retired: {value}")
    assert len(read().live()) == 1


@pytest.mark.parametrize("value", ["[src/*.py, b.py]", "src\\*.py, b.py", "|\n  src/*.py\n  b.py"])
def test_sources_may_be_listed_in_any_usual_way(project, read, value):
    project.write(f"{REJECTED}/../defect.yaml", f"sources: {value}")
    assert read().sources == ("src/*.py", "b.py")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_path_starts_from_the_root_however_the_root_is_reached(project, tmp_path):
    (link := tmp_path / "link").symlink_to(project.root)
    corpus = Corpus(link / "tests/redfirst", link)
    assert [corpus.relative(root / "build/a.txt") for root in (link, project.root)] == ["build/a.txt"] * 2
    assert corpus.relative(tmp_path / "linked/a.txt") == f"{tmp_path}/linked/a.txt"


def test_a_project_may_be_a_whole_drive(tmp_path):
    drive = tmp_path.parents[-1]
    assert Corpus(drive / "tests/redfirst", drive).relative(drive / "build/a.txt") == "build/a.txt"


@pytest.mark.parametrize("value", ["1,2,30,40", "1 2 30 40", "[1, 2, 30, 40]", "(1, 2, 30, 40)"])
def test_a_box_may_be_written_in_any_usual_way(project, read, value):
    project.write(f"{REJECTED}/a.txt.record.yaml", f"where: {value}")
    assert Place.parse(read().live()[0].where).box == (1, 2, 30, 40)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_defect_whose_folder_is_a_broken_link_is_not_overlooked(project, read):
    (project.corpus / "other").symlink_to("nowhere")
    project.write("page.txt", "fine")
    project.tests(GATE)
    assert project.pytest("--redfirst-strict").code == 1
