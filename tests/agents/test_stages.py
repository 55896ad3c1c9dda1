"""The hooks take a defect's stage from the corpus and the last run, as they are at each call."""

import shutil

import pytest

from .conftest import DEFECT
from .players import Claude


@pytest.fixture
def agent(story):
    agent = story.agent()
    story.trip()
    return agent


def test_an_edit_loads_neither_pytest_nor_a_way_to_start_it(story, agent):
    tool_input = {"file_path": str(story.root / "src/make.py")}
    done = Claude(story.root, PYTHONPROFILEIMPORTTIME="1").fire("PreToolUse", "Edit", tool_input=tool_input)
    names = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert names & {"yaml", "click", "pytest", "subprocess"} == {"yaml"}


def test_a_nearer_project_is_seen_as_soon_as_it_has_the_skill(story, agent):
    story.project.write("src/pytest.ini", "")
    assert agent.edit("src/make.py")
    story.project.write("src/.claude/skills/redfirst/SKILL.md", "")
    assert not agent.edit("src/make.py")


def test_a_defect_that_arrives_or_goes_is_seen(story, agent):
    story.project.drop("other", "rejected", first="a", second="b")
    assert agent.edit("README.md")
    shutil.rmtree(story.project.corpus)
    assert not agent.edit("src/make.py")


def test_a_corpus_moved_by_the_configuration_is_followed(story, agent):
    story.project.write("pytest.ini", "[pytest]\nredfirst_corpus = qa/corpus\n")
    assert not agent.edit("src/make.py")
    shutil.copytree(story.project.corpus, story.root / "qa" / "corpus")
    assert agent.edit("src/make.py")


def test_a_copy_of_the_project_does_not_answer_for_the_original(story, agent, tmp_path):
    copy = shutil.copytree(story.root, tmp_path / "copy")
    (copy / "tests" / "redfirst" / DEFECT / "rejected" / "second.txt").unlink()
    assert not Claude(copy).edit("src/make.py")


def test_a_run_does_not_vouch_for_a_rejection_that_it_never_faced(story, agent):
    story.ran("needs-fix")
    story.project.write(f"tests/redfirst/{DEFECT}/rejected/site/page.txt", "a")
    assert "redfirst status" in agent.edit("src/make.py")
    story.ran("needs-fix")
    assert not agent.edit("src/make.py")
    story.project.write(f"tests/redfirst/{DEFECT}/rejected/site/page.txt", "b")
    assert agent.edit("src/make.py")


def test_a_validation_lifts_an_earlier_red_run_and_not_a_later_one(story, agent):
    story.ran("needs-gate")
    story.validate("human")
    assert not agent.edit("src/make.py")
    story.ran("needs-gate")
    assert agent.edit("src/make.py")
