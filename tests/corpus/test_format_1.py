"""Every release must open `format_1/`, whole. It has each kind of record; never edit it."""

import shutil
from pathlib import Path

from pytest_redfirst.corpus import code
from pytest_redfirst.corpus.reading import Corpus

FOLDER = Path(__file__).with_name("format_1")


def test_every_record_is_read():
    typo = Corpus(FOLDER, FOLDER).defect("typo")
    named = {artifact.name.split("-")[0].removesuffix(".txt"): artifact for artifact in typo.artifacts}
    assert (typo.description, typo.taste, typo.sources) == ("A word is misspelt.", False, ("content/**",))
    assert (typo.damage, len(typo.rejections)) == ("", 4)
    assert {name for name, each in named.items() if each.live} == {
        "dropped",
        "five",
        "good",
        "one",
        "site",
        "three",
    }
    one = named["one"]
    assert (one.reason, one.date, one.source, one.where) == ("It says teh", "2027-01-02", "one.txt", "eh")
    assert [remark.reason for remark in one.again] == ["Still"]
    assert [pin.path.read_bytes() for pin in one.pins] == [b"the end\n"]
    assert (named["site"].deliberate, named["five"].escape, named["good"].role) == (True, 4, "accepted")
    assert (named["three"].replaces, named["four"].retired.mistake) == (named["two"].name, True)
    decisions = [(each.kind, each.method, each.result, list(each.rejections)) for each in typo.decisions]
    assert decisions == [
        ("waiver", "", "", typo.rejections),
        ("escalation", "", "", typo.rejections),
        ("validation", "human", "pass", typo.rejections),
    ]


def test_its_code_still_means_the_same_changes(tmp_path):
    (tmp_path / "rule.py").write_bytes(b"LIMIT = 2\n")
    old, patch = Corpus(FOLDER, tmp_path).defect("low-limit").live()
    assert code.changes(old, tmp_path) == {"rule.py": b"LIMIT = 1\n", "later.py": None}
    assert code.changes(patch, tmp_path) == {"rule.py": b"LIMIT = 0\n"}


def test_gates_are_proven_on_it(project):
    shutil.copytree(FOLDER, project.corpus)
    project.write("rule.py", "LIMIT = 2\n")
    project.write("page.txt", "fine")
    project.tests("""
        @red_first("typo", candidate="page.txt")
        def test_typo(artifact):
            assert "teh" not in (artifact / "index.txt" if artifact.is_dir() else artifact).read_text()

        @red_first("low-limit")
        def test_limit(): assert __import__("rule").LIMIT == 2
    """)
    run = project.pytest("--redfirst-strict", apart=True)
    assert (run.code, [defect["stage"] for defect in run.report["defects"]]) == (0, ["done", "done"])


def test_counterparts_places_pictures_and_approvals_are_read():
    folder = FOLDER.with_name("format_1_counterparts")
    corpus = Corpus(folder, folder)
    assert [corpus.defect(name).damage for name in corpus.names()] == [""] * 3
    clipped = corpus.defect("clipped")
    again, first = clipped.live("rejected")
    assert [(pin.stands_for, [*map(str, pin.places)]) for pin in first.pins] == [
        ("tests/page.png", ["20,16,16,6"])
    ]
    assert (len(first.pictures), again.where, [pin.places for pin in again.pins]) == (1, "20,16,16,6", [()])
    assert [each.retired.approved for each in clipped.outdated] == [True]
    waiver, validation = clipped.decisions
    assert (waiver.references[0].old.is_file(), validation.result, len(validation.examples)) == (
        True,
        "fail",
        1,
    )
    [rate] = corpus.defect("rate").artifacts
    assert (code.changes(rate, folder), len(rate.pins)) == ({"src/tax.py": b"RATE = 2\n"}, 1)
    assert corpus.defect("line-ends").about == "bytes"
