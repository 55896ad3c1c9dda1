from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from .claude import Claude
from .protocol import SHARED_SKILL, TIMEOUT, Json, Reply


class Copilot(Claude):
    """GitHub Copilot's CLI and cloud agent: https://docs.github.com/en/copilot/reference/hooks-reference.

    Events that are named as Claude Code names them arrive in its shape, but the answers are Copilot's own.
    The CLI also runs Claude Code's hooks, and takes any exit code but 0 for a denial.
    """

    name = "copilot"
    title = "Copilot"
    skill = SHARED_SKILL
    left_to_do = (
        "Start Copilot CLI in the project and trust the folder. For the cloud agent, merge into the "
        "default branch, and install the package in .github/workflows/copilot-setup-steps.yml."
    )
    editing_tools = ("Edit", "Write")
    project_variable = "COPILOT_PROJECT_DIR"

    def rule_files(self, root: Path) -> Sequence[str]:
        return [".github/copilot-instructions.md"]

    def settings(self, root: Path, command: str) -> dict[str, Json | None]:
        hook = {"type": "command", "command": command, "timeoutSec": TIMEOUT}
        hooks = {
            "UserPromptSubmit": [hook],
            "PreToolUse": [{**hook, "matcher": "|".join(self.editing_tools)}],
            "Stop": [hook],
        }
        return {".github/hooks/redfirst.json": {"version": 1, "hooks": hooks}}

    def sent(self, payload: Json) -> bool:
        return self.project_variable in os.environ and "timestamp" in payload

    def remind(self, text: str) -> Reply:
        return Reply({"additionalContext": text})

    def deny_edit(self, reason: str) -> Reply:
        return Reply({"permissionDecision": "deny", "permissionDecisionReason": reason})
