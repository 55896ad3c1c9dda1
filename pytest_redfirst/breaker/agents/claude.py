from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from .protocol import TIMEOUT, Agent, Event, Json, Reply, edited_files


class Claude(Agent):
    """Claude Code: https://code.claude.com/docs/en/hooks. Codex, Copilot and Devin took over its shapes."""

    name = "claude"
    title = "Claude Code"
    skill = ".claude/skills/redfirst/SKILL.md"
    left_to_do = "Start Claude Code anew in the project's root: from a subfolder it loads no hooks."
    editing_tools: tuple[str, ...] = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    project_variable = "CLAUDE_PROJECT_DIR"

    def rule_files(self, root: Path) -> Sequence[str]:
        # Not CLAUDE.md: creating one would hide the project's AGENTS.md.
        return [".claude/rules/redfirst.md"]

    def settings(self, root: Path, command: str) -> dict[str, Json | None]:
        return {".claude/settings.json": {"hooks": self.hooks(command)}}

    def hooks(self, command: str) -> Json:
        group = {"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT}]}
        return {
            "UserPromptSubmit": [group],
            "PreToolUse": [{"matcher": "|".join(self.editing_tools), **group}],
            "Stop": [group],
        }

    def read(self, payload: Json) -> Event | None:
        conversation = payload.get("session_id") or ""
        folders = [payload.get("cwd"), os.environ.get(self.project_variable)]
        match payload.get("hook_event_name"):
            case "UserPromptSubmit":
                return Event("prompt", conversation, folders, prompt=payload.get("prompt") or "")
            case "PreToolUse" if payload.get("tool_name") in self.editing_tools:
                return Event("edit", conversation, folders, paths=edited_files(payload["tool_input"]))
            case "Stop":
                return Event("stop", conversation, folders)
        return None

    def remind(self, text: str) -> Reply:
        return Reply({"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": text}})

    def deny_edit(self, reason: str) -> Reply:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return Reply({"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}})

    def refuse_stop(self, reason: str) -> Reply:
        return Reply({"decision": "block", "reason": reason})
