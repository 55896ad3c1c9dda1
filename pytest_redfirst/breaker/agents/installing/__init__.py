"""Putting the rule, the skill and the hooks into a project, and taking them out again."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import NamedTuple

from .. import AGENTS
from ..protocol import Agent
from . import launcher, markdown, settings
from .files import FileEdits

_SKILL_HEADER = """\
---
name: redfirst
description: Use when a person rejects work for a fault, above all one they have named before, or when a \
redfirst hook denies an edit or a stop. Records the rejected artifact, proves a gate on it, and gets the fix \
validated.
---
"""


class Installed(NamedTuple):
    """What an install did: a line for each file that changed, and the command that the hooks run."""

    changes: list[str]
    command: str


def install(agent: Agent, root: Path) -> Installed:
    changes = FileEdits(root)
    rule = agent.rule_files(root)[0]
    changes.edit(rule, partial(markdown.with_block, body=_text("rule.md"), header=agent.rule_header))
    changes.edit(agent.skill, partial(markdown.with_block, body=_text("skill.md"), header=_SKILL_HEADER))
    command = _command(agent, changes)
    for name, addition in agent.settings(root, command).items():
        if addition:
            changes.edit(name, partial(settings.with_hooks, addition=addition))
    return Installed(changes.apply(), command)


def remove(agent: Agent, root: Path) -> list[str]:
    changes = FileEdits(root)
    for rule in agent.rule_files(root):
        changes.edit(rule, partial(markdown.without_block, header=agent.rule_header))
    sharing = [other for other in AGENTS.values() if other is not agent and other.skill == agent.skill]
    if not any(
        changes.inspect(rule, markdown.has_block) for each in sharing for rule in each.rule_files(root)
    ):
        changes.edit(agent.skill, partial(markdown.without_block, header=_SKILL_HEADER))
    for name in agent.settings(root, ""):
        changes.edit(name, settings.without_hooks)
    return changes.apply()


def _command(agent: Agent, changes: FileEdits) -> str:
    """A command that is not the plain one was someone's choice, and stays."""
    plain = launcher.plain(agent.name)
    used = [name for name, addition in agent.settings(changes.root, plain).items() if addition]
    chosen = (each for name in used for each in changes.inspect(name, settings.commands) if each != plain)
    return next(chosen, None) or launcher.through_environment(changes.root, agent.name) or plain


def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
