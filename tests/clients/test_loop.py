"""The whole loop in each real client. The model is scripted; the client, its tools and the hooks are real."""

import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from pytest_redfirst.breaker.agents import activity

from .clients import Claude, Codex, CodexInCodeMode, Copilot, call

REDFIRST = Path(sysconfig.get_path("scripts"), "redfirst")
GATE = """from pytest_redfirst import assert_within, red_first


@red_first("too-wide", candidate="page.txt")
def test_width(artifact):
    assert_within(len(artifact.read_text(encoding="utf-8")), at_most=72, name="width")
"""
BUILD = shlex.join([sys.executable, "make.py"])
REJECT = f'{BUILD} && {REDFIRST} reject too-wide page.txt --reason "Too wide"'


def source(width):
    return f'open("page.txt", "w").write("x" * {width})\n'


@pytest.fixture
def start(programs, project, tmp_path):
    """Commits a project with an agent's install, and gives a client that is about to start in it."""

    def start(kind, installed=None, *, has_package=True):
        project.write("make.py", source(90))
        project.write("tests/redfirst/too-wide/defect.yaml", "sources: [make.py]\n")
        project.write(".gitignore", ".venv\npage.txt\n__pycache__\n.claude/worktrees\n")
        if has_package:
            (project.root / ".venv/bin").mkdir(parents=True)
            shutil.copy(REDFIRST, project.root / ".venv/bin")
        for name in installed or [kind.name]:
            assert project.redfirst("install", name).exit_code == 0
        for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "All"]):
            project.git(*arguments)
        (tmp_path / "home").mkdir()
        return kind(programs, tmp_path / "home", project.root)

    return start


def width_in(root):
    return int((root / "make.py").read_text(encoding="utf-8").split("* ")[1].split(")")[0])


@pytest.mark.parametrize("place", ["checkout", "worktree"])
@pytest.mark.parametrize(
    ("kind", "installed"),
    [
        (Claude, "claude"),
        (Codex, "codex"),
        (CodexInCodeMode, "codex"),
        (Copilot, "copilot"),
        (Copilot, "claude"),
    ],
)
def test_from_the_first_complaint_to_a_validated_fix(start, project, tmp_path, kind, installed, place):
    client = start(kind, [installed])
    if place == "worktree":
        client.root = tmp_path / "a worktree"
        project.git("worktree", "add", "-q", "--detach", str(client.root))
    shell, write, root = client.shell, client.write, client.root
    (tmp_path / "unseen/too-wide/rejected").mkdir(parents=True)
    (tmp_path / "unseen/too-wide/rejected/page.txt").write_bytes(b"x" * 75)

    turn = client.turn(
        "The page is too wide.", shell(REJECT), write("make.py", source(80), source(90)), "Fixed."
    )
    assert "When work is rejected" in turn.first_request, "The rule is loaded"
    assert re.search("proves a gate on it|redfirst/SKILL.md", turn.first_request), "The skill is offered"
    assert "sounds like a complaint" in turn.heard[0]
    assert width_in(root) == 80 and not turn.refusals

    turn = client.turn(
        "This is still the same problem",
        shell(REJECT),
        write("make.py", source(79), source(80)),
        *["Fixed."] * 4,
    )
    assert "repeated complaint" in turn.heard[0] and "fits: too-wide" in turn.heard[0]
    assert any("make.py may not change yet" in each for each in turn.heard) and width_in(root) == 80
    assert turn.refusals == ["needs-gate"] * 2

    turn = client.turn(
        "Carry on.",
        write("tests/test_width.py", GATE),
        shell(f"{REDFIRST} status"),
        "There is a gate.",
        write("make.py", source(70), source(80)),
        shell(f"{BUILD} && {REDFIRST} status"),
        "It passes.",
        shell(shlex.join([str(REDFIRST), "validate", "too-wide", "--hidden", str(tmp_path / "unseen")])),
        "Validated.",
    )
    assert "redfirst:" not in turn.heard[0]
    assert turn.refusals == ["needs-fix", "needs-validation"]
    assert "too-wide is done" in turn.heard[-1] and width_in(root) == 70
    assert ("last ran here" in activity.status_lines(root)[0]) == (installed == kind.name)


def enter_worktree(client):
    return [call("EnterWorktree", {"name": "one"})]


@pytest.mark.parametrize(
    ("kind", "options", "first"),
    [(Claude, ["--worktree", "one"], None), (Claude, [], enter_worktree), (Codex, ["--worktree"], None)],
    ids=["claude --worktree", "EnterWorktree", "codex --worktree"],
)
def test_the_hooks_hold_in_a_worktree_that_the_client_makes(start, project, kind, options, first):
    client = start(kind)
    steps = [client.shell(f"{REJECT} && {REJECT} --again"), client.write("make.py", source(79), source(90))]
    turn = client.turn("Go.", first(client) if first else [], *steps, *["Fixed."] * 4, options=options)
    assert any("make.py may not change yet" in each for each in turn.heard)
    assert turn.refusals == ["needs-gate"] * 2
    assert not (project.corpus / "too-wide/rejected").exists(), "The work was done in the worktree"


def test_the_hooks_hold_after_a_cd_into_a_nested_repository(start, project):
    client = start(Claude)
    project.git("init", "-q", "vendor")
    project.drop("too-wide", "rejected", first="a", second="b")
    turn = client.turn(
        "Go.", client.shell("cd vendor"), client.write(str(project.root / "make.py"), source(79), source(90))
    )
    assert "too-wide (at needs-gate)" in turn.heard[0]
    assert "make.py may not change yet" in turn.heard[-1]


def test_copilot_with_both_installs_hears_everything_once(start):
    client = start(Copilot, ["claude", "copilot"])
    turn = client.turn("It is too wide.", client.shell(f"{REJECT} && {REJECT} --again"), *["Fixed."] * 4)
    assert turn.heard[0].count("sounds like a complaint") == 1
    assert turn.refusals == ["needs-gate"] * 2


@pytest.mark.parametrize(("kind", "installed"), [(Claude, "claude"), (Codex, "codex"), (Copilot, "claude")])
def test_a_colleague_without_the_package_can_edit_and_is_told_once(start, project, kind, installed):
    client = start(kind, [installed], has_package=False)
    project.drop("too-wide", "rejected", first="a", second="b")
    options = ["--output-format", "stream-json", "--verbose"] if kind is Claude else []
    first = client.turn("Go.", client.write("make.py", source(79), source(90)), "Fixed.", options=options)
    assert width_in(project.root) == 79
    # `codex exec` prints no hook's message.
    if kind is not Codex:
        turns = (first, client.turn("Thanks.", "Bye.", options=options))
        assert ["redfirst is not installed" in each.output + each.heard[0] for each in turns] == [True, False]
