"""Stand-ins for the agents. Each finds our hook in its settings file, as the vendor's docs say that the
agent does, gives it the documented input through a shell, and reads the answer by the documented rules."""

import json
import os
import re
import subprocess
import sysconfig

SCRIPTS = sysconfig.get_path("scripts")


class Claude:
    name = "claude"
    settings = ".claude/settings.json"
    can_be_sent_back = True

    def __init__(self, root, conversation="first", *, cwd=None, encoding="utf-8", **environment):
        self.root, self.conversation, self.cwd = root, conversation, cwd or root
        self.encoding = encoding
        self.environment = {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"], **environment}

    def prompt(self, text="Carry on."):
        """What is added to the model's context, or nothing. No answer to a prompt may block it."""
        if not (answer := self.said(self.fire("UserPromptSubmit", prompt=text))):
            return ""
        context = answer["hookSpecificOutput"]["additionalContext"]
        assert answer == {
            "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": context}
        }
        return context

    def edit(self, path):
        """The reason for a denial, or nothing."""
        tool_input = {"file_path": self.spelt(path), "old_string": "a", "new_string": "b"}
        return self.denial(self.fire("PreToolUse", "Edit", tool_input=tool_input))

    def stop(self):
        """The reason for sending the agent back, or nothing. The agent's own flag is always stuck."""
        answer = self.said(self.fire("Stop", stop_hook_active=False, last_assistant_message="Done."))
        assert not answer or answer["decision"] == "block"
        return answer.get("reason", "")

    def spelt(self, path):
        return path if isinstance(path, str) and "\\" in path else str(self.root / path)

    def denial(self, done):
        if not (answer := self.said(done)):
            return ""
        decision = answer["hookSpecificOutput"]
        assert (decision["hookEventName"], decision["permissionDecision"]) == ("PreToolUse", "deny")
        return decision["permissionDecisionReason"]

    def said(self, done):
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout or "{}")

    def events(self):
        return json.loads((self.root / self.settings).read_bytes())["hooks"]

    def command(self, event, tool=None):
        [command] = [
            hook["command"]
            for group in self.events()[event]
            for hook in group.get("hooks", [group])
            if "redfirst" in hook["command"] and re.fullmatch(group.get("matcher", ".*"), tool or "")
        ]
        return command

    def payload(self, event):
        return {"session_id": self.conversation, "cwd": str(self.cwd), "hook_event_name": event}

    def fire(self, event, tool=None, **fields):
        payload = self.payload(event) | ({"tool_name": tool} if tool else {}) | fields
        return self.run(
            self.command(event, tool), json.dumps(payload, ensure_ascii=False).encode(self.encoding)
        )

    def run(self, command, data):
        cwd = self.cwd if os.path.isdir(self.cwd) else self.root  # noqa: PTH112
        environment = {**os.environ, **self.environment}
        return subprocess.run(command, shell=True, input=data, capture_output=True, cwd=cwd, env=environment)


class Codex(Claude):
    name = "codex"
    settings = ".codex/hooks.json"

    def edit(self, path):
        path = path if "\\" in str(path) else os.path.relpath(self.root / path, self.cwd)
        return self.patch(f"*** Update File: {path}\n@@\n-a\n+b")

    def patch(self, body):
        tool_input = {"command": f"*** Begin Patch\n{body}\n*** End Patch\n"}
        return self.denial(self.fire("PreToolUse", "apply_patch", tool_input=tool_input, turn_id="1"))


class Copilot(Claude):
    """With a GPT model, whose edit is a bare patch."""

    name = "copilot"
    settings = ".github/hooks/redfirst.json"

    def __init__(self, root, *arguments, **options):
        super().__init__(root, *arguments, COPILOT_PROJECT_DIR=str(root), **options)

    def prompt(self, text="Carry on."):
        answer = self.said(self.fire("UserPromptSubmit", prompt=text))
        assert answer.keys() <= {"additionalContext"}
        return answer.get("additionalContext", "")

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {self.spelt(path)}\n@@\n-a\n+b\n*** End Patch\n"
        answer = self.said(self.fire("PreToolUse", "Edit", tool_input=patch))
        assert not answer or answer["permissionDecision"] == "deny"
        return answer.get("permissionDecisionReason", "")

    def payload(self, event):
        return super().payload(event) | {"timestamp": "2026-01-01T00:00:00.000Z"}


class CopilotWithClaudesHooks(Copilot):
    name = "claude"
    settings = Claude.settings


class Cursor(Claude):
    name = "cursor"
    settings = ".cursor/hooks.json"

    def prompt(self, text="Carry on."):
        answer = self.said(self.fire("beforeSubmitPrompt", prompt=text, attachments=[]))
        assert answer.keys() <= {"additional_context"}
        return answer.get("additional_context", "")

    def said(self, done):
        assert done.stdout, "Cursor takes a hook with no output for a failed one"
        return super().said(done)

    def edit(self, path):
        tool_input = {"file_path": self.spelt(path), "content": "b"}
        answer = self.said(self.fire("preToolUse", "Write", tool_input=tool_input, cwd=""))
        assert not answer or answer["permission"] == "deny"
        return answer.get("agent_message", "")

    def stop(self, status="completed"):
        return self.said(self.fire("stop", status=status, loop_count=0)).get("followup_message", "")

    def payload(self, event):
        return {
            "conversation_id": self.conversation,
            "generation_id": "1",
            "hook_event_name": event,
            "cursor_version": "3.0",
            "workspace_roots": [str(self.cwd)],
        }


class CursorWithClaudesHooks(Cursor):
    name = "claude"
    settings = Claude.settings

    def command(self, event, tool=None):
        names = {"beforeSubmitPrompt": "UserPromptSubmit", "preToolUse": "PreToolUse", "stop": "Stop"}
        return super().command(names[event], tool)


class DevinLocal(Claude):
    name = "windsurf"
    settings = ".devin/hooks.v1.json"

    def edit(self, path):
        return self.denial(self.fire("PreToolUse", "edit", tool_input={"file_path": self.spelt(path)}))

    def denial(self, done):
        assert (done.returncode, bool(done.stderr), done.stdout) in ((0, False, b""), (2, True, b""))
        return done.stderr.decode()

    def events(self):
        return json.loads((self.root / self.settings).read_bytes())

    def payload(self, event):
        return {"session_id": self.conversation, "hook_event_name": event}


class Cascade(DevinLocal):
    settings = ".windsurf/hooks.json"
    can_be_sent_back = False
    events = Claude.events

    def prompt(self, text="Carry on."):
        assert self.said(self.fire("pre_user_prompt", tool_info={"user_prompt": text})) == {}

    def edit(self, path):
        return self.denial(
            self.fire("pre_write_code", tool_info={"file_path": self.spelt(path), "edits": []})
        )

    def payload(self, event):
        return {"agent_action_name": event, "trajectory_id": self.conversation, "execution_id": "1"}


EVERY_AGENT = [Claude, Codex, Copilot, Cursor, DevinLocal, Cascade]
