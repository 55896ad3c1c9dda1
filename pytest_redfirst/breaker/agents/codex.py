from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .claude import Claude
from .protocol import SHARED_SKILL, Json


class Codex(Claude):
    """Codex: https://developers.openai.com/codex/hooks. An edit arrives as a patch, perhaps of many files."""

    name = "codex"
    title = "Codex"
    skill = SHARED_SKILL
    rule_limit = 32 << 10
    left_to_do = (
        "Start Codex in the project, trust the project, and trust each of the three hooks in /hooks. "
        "Until then, and after any change to them, Codex skips them."
    )
    editing_tools = ("apply_patch",)
    project_variable = ""

    def rule_files(self, root: Path) -> Sequence[str]:
        files = ["AGENTS.override.md", "AGENTS.md"]
        return files if (root / files[0]).exists() else files[::-1]

    def settings(self, root: Path, command: str) -> dict[str, Json | None]:
        return {".codex/hooks.json": {"hooks": self.hooks(command)}}
