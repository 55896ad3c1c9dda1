"""A redesign on purpose is one command, and that command takes no rejected look back in."""

import re

import pytest

from .shop import LABEL, picture, png

PROVEN = ("proven", "passed")


def test_a_redesign_is_one_approve_which_the_failure_names(shop):
    shop.regression()
    shop.do("accept", "build/page.png")
    shop.build(header="red")
    assert shop.verdict() == ("proven", "failed")
    assert "redfirst approve tests/page.png --reason" in shop.run.text
    done = shop.approve()
    assert done.exit_code == 0, done.output
    assert (shop.project.root / "tests/page.png").read_bytes() == png(picture(header="red"))
    assert shop.verdict() == PROVEN
    assert len(list(shop.project.corpus.glob("clipped/decisions/*waiver*"))) == 1
    shop.gate(f", ignore=({LABEL})")
    assert shop.verdict() == ("blind", "not-run")


def test_the_old_reference_is_pinned_for_an_artifact_that_rested_on_an_accepted_one(shop):
    shop.project.write("tests/redfirst/clipped/rejected/bad.png", png(picture(clipped=True)))
    shop.project.write("tests/redfirst/clipped/accepted/good.png", png(picture()))
    shop.reference()
    shop.project.write("today.png", png(picture(header="red")))
    shop.project.tests("""
        from pathlib import Path
        from pytest_redfirst import images
        def test_it(gate):
            gate("clipped", images.assert_similar, Path("today.png").read_bytes(), "tests/page.png")
    """)
    assert shop.verdict() == ("proven", "failed")
    assert shop.approve().exit_code == 0
    assert shop.verdict() == PROVEN


@pytest.mark.parametrize(
    "design", [{"header": "red"}, {"header": "red", "shift": 60}, {}, {"paper": "#ffe9c0"}, {"cut": 160}]
)
def test_a_candidate_that_looks_like_a_rejected_one_at_its_place_is_refused(shop, design):
    shop.regression()
    shop.build(clipped=True, **design)
    assert shop.verdict() == ("proven", "failed")
    before = shop.project.corpus_files()
    refused = shop.approve()
    assert (refused.exit_code, "rejected" in refused.output) == (1, True)
    assert shop.project.corpus_files() == before
    assert (shop.project.root / "tests/page.png").read_bytes() == png(picture())


@pytest.mark.parametrize("design", [{"shift": -30}, {"shift": 3}, {"shift": 130}, {"paper": "#ffe9c0"}])
def test_a_sound_label_that_moved_or_lies_on_another_ground_is_approved(shop, design):
    shop.regression()
    shop.build(**design)
    shop.verdict()
    assert shop.approve().exit_code == 0


def test_only_what_the_last_run_judged_is_approved(shop):
    shop.regression()
    shop.build(header="red")
    shop.verdict()
    shop.build(header="green")
    assert "has changed" in shop.approve().output
    assert "No gate" in shop.project.redfirst("approve", "build/page.png", "--reason", "New").output


def test_a_text_that_brings_back_the_rejected_lines_is_refused(shop):
    project = shop.project
    project.tests("""
        @red_first("typo", candidate="page.txt")
        def test_it(artifact): assert artifact.read_text() == open(reference("golden.txt")).read()
    """)
    project.write("golden.txt", "Title\nthe end\n")
    project.write("page.txt", "Title\nteh end\n")
    project.redfirst("reject", "typo", "page.txt", "--reason", "A typo")
    for text, code in (("New title\nteh end\n", 1), ("New title\nthe end\n", 0)):
        project.write("page.txt", text)
        assert project.pytest().verdicts == [("proven", "failed")]
        assert project.redfirst("approve", "golden.txt", "--reason", "Retitled").exit_code == code
    assert project.pytest().verdicts == [PROVEN]


@pytest.mark.parametrize("shift", [0, 60])
def test_a_reference_that_is_overwritten_by_hand_takes_no_rejected_look_back_in(shop, shift):
    shop.regression()
    shop.both(clipped=True, header="red", shift=shift)
    assert shop.verdict() == ("proven", "failed")
    assert "looks like the rejected" in shop.run.text
    shop.both(header="red", shift=shift)
    assert shop.verdict() == PROVEN


def test_a_person_who_sees_no_relapse_can_say_so_and_the_reviewer_is_told(shop):
    shop.regression()
    shop.build(shift=130, paper="#404040")
    shop.verdict()
    refused = shop.approve()
    [name] = re.findall(r"--despite (\S+)", refused.output)
    done = shop.project.redfirst("approve", "tests/page.png", "--reason", "Dark", "--despite", name)
    assert done.exit_code == 0, done.output
    assert shop.verdict() == PROVEN
    [waiver] = shop.project.corpus.glob("clipped/decisions/*waiver*")
    assert name in waiver.read_text(encoding="utf-8")


def test_the_rejected_content_itself_is_never_approved(shop):
    shop.regression()
    shop.build(clipped=True)
    shop.verdict()
    [rejected] = shop.project.corpus.glob("clipped/rejected/*.png")
    refused = shop.project.redfirst("approve", "tests/page.png", "--reason", "x", "--despite", rejected.name)
    assert (refused.exit_code, "same content" in refused.output) == (1, True)
