"""The prompt hook reminds an agent to record a complaint."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.breaker.agents import activity
from pytest_redfirst.breaker.agents.hooks.complaints import tone

from .conftest import DEFECT
from .players import EVERY_AGENT, Claude, Codex, Copilot, CopilotWithClaudesHooks

REPEATED = "This is still the same problem"


@pytest.mark.parametrize(
    ("repeated", "complaint", "ordinary"),
    [
        (REPEATED, "The total is cut off.", "If the total is cut off, wrap it."),
        ("IT STILL DOESN’T FIT", "your chart makes no sense", 'Label the button "Still not working?"'),
        ("还是同样的问题", "标题被切掉了", "检查标题是否被切掉"),
        ("還是同樣的問題", "字體太寬了", "用藍色還是綠色好？"),
        ("Всё ещё та же проблема", "Текст не помещается", "Добавь ещё один слайд"),
        ("Sigue igual", "El título está cortado", "No, usa el azul"),
        ("Immer noch dasselbe", "Der Titel ist abgeschnitten", "Bin wieder da"),
        ("C'est toujours pareil", "Le titre est coupe", "Encore une diapo, merci"),
        ("Continua igual", "O título está cortado", "Roda de novo"),
        ("まだ直っていません", "文字が切れています", "文字が切れている場合は折り返して"),
    ],
)
def test_each_language_has_its_phrases(repeated, complaint, ordinary):
    assert [tone(repeated), tone(complaint), tone(ordinary)] == ["repeated", "complaint", "ordinary"]


def test_a_pasted_log_is_not_the_persons_words_and_does_not_hide_them():
    assert tone("Explain this:\n```\nstill not working\n```") == "ordinary"
    assert tone("a line of the log\n" * 100_000 + REPEATED) == "repeated"


@given(st.text(st.characters(exclude_characters='`"“«「'), max_size=40))
def test_a_repeated_complaint_is_never_taken_for_a_first_one_whatever_follows(text):
    assert tone(f"{REPEATED}, you broke it again.\n{text}") == "repeated"


@pytest.mark.parametrize("kind", [*EVERY_AGENT[:5], CopilotWithClaudesHooks])
def test_a_complaint_gets_the_command_and_the_known_defects(story, kind):
    agent = story.agent(kind)
    story.project.drop(DEFECT, "rejected", first="a")
    reminder = agent.prompt(REPEATED)
    assert all(words in reminder for words in ("redfirst reject", "--again", DEFECT))
    assert not agent.prompt("Add a footer.")


def test_the_very_first_complaint_is_noticed_with_no_corpus(story):
    reminder = story.agent().prompt("The total is cut off.")
    assert "redfirst reject" in reminder and "--again" not in reminder


def test_a_conversation_starts_with_the_tripped_defects(story):
    story.trip()
    story.project.drop("once", "rejected", first="a")
    agent = story.agent()
    opening = agent.prompt()
    assert f"{DEFECT} (at needs-gate)" in opening and "once" not in opening
    assert not agent.prompt()
    assert Claude(story.root, "second").prompt() == opening


def test_two_installs_that_both_fire_give_one_reminder(story):
    both = [story.agent(Copilot), story.agent(CopilotWithClaudesHooks)]
    assert [bool(agent.prompt(REPEATED)) for agent in both * 2] == [True, False] * 2


def test_the_status_tells_whose_hooks_have_run(story):
    assert not activity.status_lines(story.root)
    codex = story.agent(Codex)
    story.agent(CopilotWithClaudesHooks).prompt()
    assert [line.count("have never run here") for line in activity.status_lines(story.root)] == [1, 1]
    codex.prompt()
    claudes, codexs = activity.status_lines(story.root)
    assert "never" in claudes and "subfolder" in claudes
    assert codexs.startswith("Codex's hooks last ran here on 20")
