"""Putting the rule, the skill and the hooks into a project, and taking them out again."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ....errors import RedfirstError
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


def install(agent: Agent, root: Path) -> list[str]:
    """Install, or bring an install up to date. Gives a line for each file that changed."""
    changes = FileEdits(root)
    rule = agent.rule_files(root)[0]
    changes.edit(rule, partial(markdown.with_block, body=_text("rule.md"), header=agent.rule_header))
    changes.edit(agent.skill, partial(markdown.with_block, body=_text("skill.md"), header=_SKILL_HEADER))
    command = launcher.command(agent, root, _commands(agent, changes))
    for name, addition in agent.settings(root, command).items():
        if addition:
            changes.edit(name, partial(settings.with_hooks, addition=addition))
    return changes.apply()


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


def is_installed(agent: Agent, root: Path) -> bool:
    try:
        return bool(_commands(agent, FileEdits(root)))
    except RedfirstError:
        return False


def _commands(agent: Agent, files: FileEdits) -> list[str]:
    used = [name for name, addition in agent.settings(files.root, "").items() if addition]
    return [command for name in used for command in files.inspect(name, settings.commands)]


def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
