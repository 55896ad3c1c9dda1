"""The edit hook keeps a survey of the corpus. It must be quick because of it, and never wrong."""

import os
import shutil
import time

import pytest

from pytest_redfirst.breaker.agents.hooks import keeping, stamps
from pytest_redfirst.corpus.reading import Corpus

from .conftest import DEFECT
from .players import Claude

SLOW = {"click", "yaml", "pytest", "subprocess", "pathlib", "typing", "dataclasses", "tomllib", "hashlib"}


def slow_imports(story, path):
    tool_input = {"file_path": str(story.root / path)}
    done = Claude(story.root, PYTHONPROFILEIMPORTTIME="1").fire("PreToolUse", "Edit", tool_input=tool_input)
    names = [line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()]
    return SLOW.intersection(names[names.index("site") :])


@pytest.fixture
def agent(story):
    """One whose hooks already answer from a kept survey."""
    agent = story.agent()
    story.trip()
    assert any("yaml" not in slow_imports(story, "src/make.py") for _ in range(40))
    return agent


def test_the_usual_edit_imports_nothing_slow_and_a_new_run_keeps_it_so(story, agent):
    assert not slow_imports(story, "src/make.py")
    assert not slow_imports(story, "../notes.md")
    story.ran("needs-fix")
    assert not slow_imports(story, "src/new/folder/make.py")
    assert not agent.edit("src/make.py")


def test_even_the_first_edit_loads_neither_pytest_nor_a_way_to_start_it(story):
    story.agent()
    story.trip()
    assert slow_imports(story, "src/make.py") & {"yaml", "pytest", "subprocess"} == {"yaml"}


def test_a_command_leaves_nothing_for_the_next_edit_to_read(story, agent):
    for attempt in "ab":
        story.project.redfirst("reject", "other", story.project.write("a.txt", attempt), "--reason", "bad")
    assert not slow_imports(story, "README.md")
    assert agent.edit("README.md")
    story.project.redfirst("escalate", "other", "--reason", "stuck")
    assert not slow_imports(story, "README.md")
    assert not agent.edit("README.md")


def test_only_the_defects_that_changed_are_read_again(story, agent, monkeypatch):
    read, defect = [], Corpus.defect
    monkeypatch.setattr(Corpus, "defect", lambda self, name: read.append(name) or defect(self, name))
    story.project.drop("other", "rejected", first="a")
    keeping.refresh(str(story.root))
    story.describe('["lib/**"]')
    keeping.refresh(str(story.root))
    assert read == ["other", DEFECT]


def test_a_project_without_hooks_pays_for_no_survey(story):
    story.project.redfirst("reject", "other", "src/make.py", "--reason", "bad")
    assert not list(story.root.glob(".redfirst/hooks*"))


def test_a_nearer_project_is_seen_as_soon_as_it_has_the_skill(story, agent):
    story.project.write("src/pytest.ini", "")
    assert any(not slow_imports(story, "src/make.py") for _ in range(40))
    story.project.write("src/.claude/skills/redfirst/SKILL.md", "")
    assert not agent.edit("src/make.py")


def test_a_change_that_keeps_a_files_size_and_time_is_seen(story, agent):
    before = (story.folder / "defect.yaml").stat()
    story.describe('["lib/**"]')
    if os.name != "nt":
        os.utime(story.folder / "defect.yaml", ns=(before.st_atime_ns, before.st_mtime_ns))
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


def test_stamps_do_not_vouch_for_a_file_as_young_as_the_reading(tmp_path):
    (tmp_path / "file").write_bytes(b"")
    written = (tmp_path / "file").stat().st_mtime_ns
    assert not stamps.at_rest_since(written + 1000, [str(tmp_path / "file")])
    assert stamps.at_rest_since(time.time_ns() + 3 * 10**9, [str(tmp_path / "file")])
