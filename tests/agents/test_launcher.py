"""The installed command finds `redfirst` wherever the agent works, and blocks nothing where it cannot."""

import json
import os
import shutil
from pathlib import Path

import pytest

from pytest_redfirst.breaker.agents import AGENTS

from .conftest import DEFECT
from .players import EVERY_AGENT, SCRIPTS, Claude, Copilot, CopilotWithClaudesHooks, Cursor

pytestmark = pytest.mark.skipif(os.name == "nt", reason="It needs sh and symbolic links")

OF_0_1_0 = [
    "redfirst hook {}",
    "git -c 'alias.redfirst=!PATH=env/bin:env/Scripts:$PATH redfirst hook {}' redfirst",
]


@pytest.fixture
def bare_path(tmp_path):
    """A PATH as an editor started from the desktop has it: with Git, and with no environment."""
    (tmp_path / "bin").mkdir()
    for tool in ("git", "sh"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    return str(tmp_path / "bin")


def add_environment(root, name=".venv"):
    (root / name / "bin").mkdir(parents=True)
    (root / name / ".gitignore").write_bytes(b"*\n")
    return Path(shutil.copy(Path(SCRIPTS, "redfirst"), root / name / "bin"))


def committed(story):
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "All"]):
        story.project.git(*arguments)


@pytest.mark.parametrize("place", [".claude/worktrees/one", "outside/a [tree]"])
def test_the_environment_is_found_from_a_worktree_and_from_a_repository_inside_it(
    story, bare_path, tmp_path, place
):
    add_environment(story.root)
    story.agent()
    story.trip()
    committed(story)
    tree = (tmp_path if place.startswith("outside") else story.root) / place
    story.project.git("worktree", "add", "-q", "--detach", str(tree))
    story.project.git("init", "-q", str(tree / "vendor"))
    for folder in (tree / "src", tree / "vendor"):
        assert Claude(tree, cwd=folder, PATH=bare_path).edit("src/make.py")


def test_a_nested_repository_does_not_get_its_own_program_run(story, bare_path):
    add_environment(story.root)
    story.trip()
    committed(story)
    story.project.git("init", "-q", "vendor")
    add_environment(story.root / "vendor").write_bytes(b"#!/bin/sh\n")
    assert story.agent(cwd=story.root / "vendor", PATH=bare_path).edit("src/make.py")


def test_an_environment_is_found_where_there_is_no_repository(story, bare_path):
    add_environment(story.root, "venv")
    story.trip()
    assert story.agent(PATH=bare_path).edit("src/make.py")


def test_a_rejection_counts_though_it_came_before_the_first_call_in_a_worktree(story, tmp_path):
    agent = story.agent(CLAUDE_PROJECT_DIR=str(story.root))
    story.project.drop(DEFECT, "rejected", first="a")
    committed(story)
    agent.prompt()
    agent.cwd = tmp_path / "tree"
    story.project.git("worktree", "add", "-q", "--detach", str(agent.cwd))
    (agent.cwd / "tests/redfirst" / DEFECT / "rejected/second.txt").write_bytes(b"b")
    assert "needs-gate" in agent.stop()


@pytest.mark.parametrize("kind", [*EVERY_AGENT[:5], CopilotWithClaudesHooks])
def test_a_colleague_without_the_package_is_told_once_and_never_blocked(story, bare_path, kind):
    agent = story.agent(kind, PATH=bare_path)
    story.trip()
    committed(story)
    done = agent.fire("stop" if kind is Cursor else "Stop")
    assert done.returncode == 0 and b"redfirst is not installed" in done.stderr
    assert (
        "hooks are off"
        in json.loads(done.stdout)["additionalContext" if issubclass(kind, Copilot) else "systemMessage"]
    )
    assert agent.said(agent.fire("stop" if kind is Cursor else "Stop")) == {}


def test_an_environment_whose_python_is_gone_denies_nothing(story, bare_path):
    add_environment(story.root).write_bytes(b"#!/gone/python\n")
    done = story.agent(Copilot, PATH=bare_path).fire("PreToolUse", "Edit")
    assert (done.returncode, done.stdout) == (0, b"") and done.stderr


@pytest.mark.parametrize("old", OF_0_1_0)
@pytest.mark.parametrize("kind", [Claude, Cursor, EVERY_AGENT[-1]])
def test_an_install_of_the_first_release_works_and_is_brought_up_to_date(story, kind, old):
    agent, old = AGENTS[kind.name], old.format(kind.name)
    files = [name for name, addition in agent.settings(story.root, old).items() if addition]
    for name in files:
        story.project.write(name, json.dumps(agent.settings(story.root, old)[name]).replace(": 30", ": 7"))
    story.trip()
    assert kind(story.root).edit("src/make.py")
    player = story.agent(kind)
    assert player.edit("src/make.py")
    for name in files:
        text = (story.root / name).read_text(encoding="utf-8")
        assert f'"{old}' not in text and ": 30" not in text
        assert ("env=env;" if "env/" in old else "env=.venv;") in text
    assert "Nothing was changed" in story.project.redfirst("install", kind.name).output
