from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .claude import Claude
from .protocol import SHARED_SKILL, Event, Json, Reply, edited_files


class Windsurf(Claude):
    """Windsurf, now Devin Desktop, which has two agents with a hooks file each.

    Devin Local (https://docs.devin.ai/cli/extensibility/hooks/overview) speaks as Claude Code does. Cascade
    (https://docs.devin.ai/desktop/cascade/hooks) can be denied an edit, and no stop of it can be refused.
    """

    name = "windsurf"
    title = "Windsurf"
    skill = SHARED_SKILL
    rule_header = "---\ntrigger: always_on\n---\n"
    left_to_do = (
        "Open the project in Windsurf (Devin Desktop) anew. Its Cascade agent has no hook that can refuse "
        "a stop, so only the rule asks it to finish the loop."
    )
    editing_tools = ("edit", "write", "notebook_edit", "apply_patch")
    denies_by_exit_code = True
    project_variable = "DEVIN_PROJECT_DIR"

    def rule_files(self, root: Path) -> Sequence[str]:
        return [f"{folder}/rules/redfirst.md" for folder in _settings_folders(root, "rules")]

    def settings(self, root: Path, command: str) -> dict[str, Json | None]:
        # Without the `exit`, PowerShell turns the 2 that blocks into a 1.
        hook = {"command": command, "powershell": f"{command}; exit $LASTEXITCODE"}
        cascade = {"pre_user_prompt": [hook], "pre_write_code": [{**hook, "show_output": True}]}
        used, unused = _settings_folders(root, "hooks.json")
        return {
            f"{used}/hooks.json": {"hooks": cascade},
            f"{unused}/hooks.json": None,
            ".devin/hooks.v1.json": self.hooks(command),
        }

    def read(self, payload: Json) -> Event | None:
        conversation = payload.get("trajectory_id") or ""
        match payload.get("agent_action_name"):
            case "pre_user_prompt":
                return Event("prompt", conversation, can_remind=False)
            case "pre_write_code":
                return Event("edit", conversation, paths=edited_files(payload["tool_info"]))
        return super().read(payload)

    def deny_edit(self, reason: str) -> Reply:
        return Reply(stderr=reason, code=2)


def _settings_folders(root: Path, name: str) -> tuple[str, str]:
    """The folder that is read comes first. Creating `name` in .devin would hide the user's in .windsurf."""
    return (".devin", ".windsurf") if (root / ".devin" / name).exists() else (".windsurf", ".devin")
