"""The breaker as coding agents meet it: a rule, a skill and hooks.

Each agent's file says where that agent looks for them and how it talks to a hook (see `protocol`).
`hooks` decides, and `installing` writes the files.
"""

from __future__ import annotations

from .claude import Claude
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .protocol import Agent
from .windsurf import Windsurf

AGENTS: dict[str, Agent] = {
    agent.name: agent for agent in (Claude(), Codex(), Copilot(), Cursor(), Windsurf())
}
