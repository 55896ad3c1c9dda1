"""No deadlock and no nagging."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from .conftest import DEFECT
from .players import EVERY_AGENT, Claude, Codex, Copilot, Cursor, CursorWithClaudesHooks, DevinLocal


def involved(story, kind=Claude, **trip):
    agent = story.agent(kind)
    agent.prompt()
    story.trip(**trip)
    return agent


def sent_back(agent, stops=4):
    return [bool(agent.stop()) for _ in range(stops)]


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot, Cursor, CursorWithClaudesHooks, DevinLocal])
def test_an_agent_is_sent_back_twice_in_a_row_and_again_only_after_the_person_speaks(story, kind):
    agent = involved(story, kind)
    assert sent_back(agent) == [True, True, False, False]
    agent.prompt("Try once more.")
    assert sent_back(agent, 3) == [True, True, False]


def test_our_own_message_coming_back_as_a_prompt_does_not_reset_the_count(story):
    agent = involved(story, Cursor)
    for _ in range(2):
        agent.prompt(f"<user_query>{agent.stop()}</user_query>")
    assert not agent.stop()


def test_two_agents_hooks_firing_at_once_share_the_count(story):
    both = [story.agent(CursorWithClaudesHooks), involved(story, Cursor)]
    with ThreadPoolExecutor() as pool:
        rounds = [sum(map(bool, pool.map(Cursor.stop, both))) for _ in range(4)]
    assert rounds == [1, 1, 0, 0]


def test_two_projects_in_one_conversation_share_the_count(story):
    story.project.write("inner/pytest.ini", "")
    story.project.write("inner/tests/redfirst/other/rejected/a.txt", "a")
    agent = story.agent(CLAUDE_PROJECT_DIR=str(story.root))
    agent.cwd = story.root / "inner"
    agent.prompt()
    story.trip()
    story.project.write("inner/tests/redfirst/other/rejected/b.txt", "b")
    assert sent_back(Claude(story.root), 2) == [True, True]
    assert not agent.stop()


def test_an_unrelated_conversation_may_stop_while_another_works_on_the_defect(story):
    worker = involved(story)
    story.ran("needs-fix")
    other = Claude(story.root, "second")
    assert not other.edit("README.md")
    assert not worker.edit("src/make.py")
    story.project.write("src/make.py", "WIDTH = 70\n")
    assert not other.stop()
    assert not Claude(story.root, "third").stop()
    assert worker.stop()


def test_a_denied_edit_is_no_edit(story):
    story.trip()
    agent = story.agent()
    assert agent.edit("src/make.py")
    assert not agent.stop()


@pytest.mark.parametrize("sources", ['["src/**"]', "[]"])
def test_a_later_conversation_that_edits_the_sources_is_sent_back(story, sources):
    story.trip(sources)
    story.ran("needs-fix")
    agent = story.agent()
    assert not agent.edit("src/make.py")
    assert "needs-fix" in agent.stop()


def test_so_is_one_that_changes_them_by_a_shell_command(story):
    story.trip()
    agent = story.agent()
    agent.prompt()
    story.project.write("src/__pycache__/make.pyc", "")
    assert not agent.stop()
    story.project.write("src/make.py", "WIDTH = 70\n")
    assert "needs-gate" in agent.stop()


@pytest.mark.parametrize("stage", ["needs-gate", "needs-fix", "needs-validation"])
def test_escalating_releases_at_once(story, stage):
    agent = involved(story)
    story.ran(stage)
    assert f"redfirst escalate {DEFECT}" in agent.stop()
    story.project.redfirst("escalate", DEFECT, "--reason", "No measure separates them")
    assert not agent.stop()
    assert not agent.edit("src/make.py")


def test_a_note_that_says_done_releases_nothing_without_a_validation(story):
    agent = involved(story)
    story.validate(result="void")
    story.ran("done")
    assert "needs-validation" in agent.stop()


def test_a_matter_of_taste_is_left_to_a_person_unless_its_gate_fails(story):
    agent = involved(story, more="taste: true")
    assert not agent.edit("src/make.py")
    assert not agent.stop()
    story.ran("needs-fix")
    assert agent.stop()


@pytest.mark.parametrize("status", ["aborted", "error"])
def test_a_turn_that_did_not_complete_is_left_alone(story, status):
    assert not involved(story, Cursor).stop(status)


def test_the_hooks_can_be_turned_off(story):
    involved(story)
    agent = Claude(story.root, REDFIRST_HOOKS="off")
    assert not agent.edit("src/make.py")
    assert not agent.stop()


@pytest.mark.parametrize("kind", EVERY_AGENT[:5])
def test_bad_input_lets_the_agent_go_on(story, kind):
    agent = involved(story, kind)
    edit = b'{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": 7}'
    for data in (b"", b"\xff\xfe{", b"[]", b"[" * 100_000, edit, b'{"hook_event_name": "Stop"}'):
        done = agent.run(f"redfirst hook {kind.name}", data)
        assert (done.returncode, done.stdout.strip()) == (0, b"{}" if kind is Cursor else b"")
        assert b"Traceback" not in done.stderr


@pytest.mark.parametrize("arguments", ["", "clippy", "claude --stop"])
def test_a_mistake_in_the_command_never_gives_the_code_that_blocks(story, arguments):
    done = Claude(story.root).run(f"redfirst hook {arguments}", b"{}")
    assert (done.returncode, done.stdout) == (1, b"")


def test_a_damaged_defect_can_be_repaired_and_does_not_switch_off_the_others(story):
    agent = involved(story)
    story.project.drop("other", "rejected", first="a", second="b")
    record = story.project.write("tests/redfirst/other/rejected/first.txt.record.yaml", "<<<<<<< ours\n")
    assert not agent.edit(record)
    assert not agent.edit("README.md")
    assert agent.edit("src/make.py")


@pytest.mark.parametrize("content", ["{", '{"too-wide": 7}', '{"root": 7}'])
def test_damaged_notes_are_made_again(story, content):
    agent = involved(story)
    for name in ("last-run.json", *(path.name for path in story.root.glob(".redfirst/*.json"))):
        story.project.write(f".redfirst/{name}", content)
    assert agent.edit("src/make.py")


def test_where_nothing_can_be_counted_edits_are_still_judged_and_no_stop_is_refused(story):
    story.project.write(".redfirst", "a file is in the way")
    agent = involved(story)
    assert agent.edit("src/make.py")
    assert not agent.stop()
