from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .protocol import TIMEOUT, Agent, Event, Json, Reply, edited_files

_EDITING_TOOLS = ("Write", "Edit", "Delete")


class Cursor(Agent):
    """Cursor: https://cursor.com/docs/hooks. It also runs Claude Code's hooks, with its own input."""

    name = "cursor"
    title = "Cursor"
    rule_header = "---\ndescription: What to do when work is rejected\nalwaysApply: true\n---\n"
    left_to_do = "Open the project in Cursor and trust the workspace. Hooks run in no other."

    def rule_files(self, root: Path) -> Sequence[str]:
        return [".cursor/rules/redfirst.mdc"]

    def settings(self, root: Path, command: str) -> dict[str, Json | None]:
        hook = {"command": command, "timeout": TIMEOUT}
        hooks = {
            "beforeSubmitPrompt": [hook],
            "preToolUse": [{**hook, "matcher": "|".join(_EDITING_TOOLS)}],
            "stop": [hook],
        }
        return {".cursor/hooks.json": {"version": 1, "hooks": hooks}}

    def sent(self, payload: Json) -> bool:
        return payload.get("hook_event_name") in ("beforeSubmitPrompt", "preToolUse", "stop")

    def read(self, payload: Json) -> Event | None:
        conversation = payload.get("conversation_id") or payload.get("session_id") or ""
        folders = [payload.get("cwd"), *(payload.get("workspace_roots") or ())]
        match payload.get("hook_event_name"):
            case "beforeSubmitPrompt":
                return Event("prompt", conversation, folders, prompt=payload.get("prompt") or "")
            case "preToolUse" if payload.get("tool_name") in _EDITING_TOOLS:
                return Event("edit", conversation, folders, paths=edited_files(payload["tool_input"]))
            case "stop" if payload.get("status", "completed") == "completed":
                return Event("stop", conversation, folders)
        return None

    def allow(self) -> Reply:
        # Cursor records a hook with no output as failed.
        return Reply({})

    def remind(self, text: str) -> Reply:
        return Reply({"additional_context": text})

    def deny_edit(self, reason: str) -> Reply:
        return Reply({"permission": "deny", "user_message": reason, "agent_message": reason})

    def refuse_stop(self, reason: str) -> Reply:
        return Reply({"followup_message": reason})
