"""The real clients. Each has loopback as its only network, an empty environment and a home of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from . import model

URL = f"http://127.0.0.1:{model.PORT}"
# The PID namespace ends whatever a client leaves running.
ISOLATED = [
    "unshare",
    "-rn",
    "--pid",
    "--fork",
    "--mount-proc",
    "sh",
    "-c",
    'ip link set lo up && exec env -i "$@"',
    "sh",
]


class Turn(NamedTuple):
    """What came of one message from the person."""

    output: str
    first_request: str
    heard: list[str]
    """What the model was newly told before each of its replies."""

    @property
    def refusals(self):
        """The stage named by each refusal of a stop."""
        found = (re.search(r"this work is not finished.*?is at ([\w-]+)", each) for each in self.heard)
        return [each[1] for each in found if each]


class Client:
    """One conversation with a client, whose model follows a script."""

    name: str

    def __init__(self, programs, home, root):
        self.program, self.home, self.root = str(programs / self.name), home, root
        self.turns = 0

    def turn(self, prompt, *replies, options=()):
        """Send a message. A reply is a text, or a list of calls from `shell` and `write`."""
        script = [each for reply in replies for each in ([reply] if isinstance(reply, str) else reply)]
        result = self.run(self.command(prompt, options), script)
        self.turns += 1
        assert result["code"] == 0 and result["requests"], result["output"]
        requests = result["requests"]
        return Turn(result["output"], json.dumps(requests[0]), list(map(_since_the_last_reply, requests)))

    def run(self, command, replies):
        """Run any command where the client and its model can be reached."""
        # The environment that holds redfirst is not on this PATH, so the hooks must find it themselves.
        path = os.pathsep.join(
            [str(Path(self.program).parent), str(Path(shutil.which("node")).parent), "/usr/bin", "/bin"]
        )
        variables = {"HOME": self.home, "PATH": path, "LANG": "C.UTF-8", **self.variables()}
        job = {"command": command, "replies": replies, "turn": self.turns}
        done = subprocess.run(
            [
                *ISOLATED,
                *(f"{name}={value}" for name, value in variables.items()),
                sys.executable,
                model.__file__,
            ],
            input=json.dumps(job),
            cwd=self.root,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


def _since_the_last_reply(request):
    news = []
    for item in request.get("messages") or request["input"]:
        is_the_models = item.get("role") == "assistant" or item.get("type", "").endswith("_call")
        news = [] if is_the_models else [*news, item]
    return json.dumps(news, ensure_ascii=False)


def call(tool, given):
    return {"tool": tool, "input": given}


def patch(path, text, old):
    start = f"Update File: {path}\n@@\n-{old}" if old else f"Add File: {path}\n"
    added = "".join(f"+{line}\n" for line in text.splitlines())
    return [call("apply_patch", f"*** Begin Patch\n*** {start}{added}*** End Patch\n")]


class Claude(Client):
    name = "claude"

    def variables(self):
        return {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def command(self, prompt, options):
        resumed = ["--continue"] if self.turns else []
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,EnterWorktree"]
        return [self.program, "-p", prompt, *resumed, *options, *allowed]

    def shell(self, command):
        return [call("Bash", {"command": command})]

    def write(self, path, text, old=""):
        return [call("Read", {"file_path": path}), call("Write", {"file_path": path, "content": text})]


class Codex(Client):
    name = "codex"
    model = "gpt-5.5"

    def variables(self):
        settings = f"""
            model = "{self.model}"
            model_provider = "scripted"
            check_for_update_on_startup = false
            sandbox_mode = "workspace-write"
            analytics.enabled = false
            projects.{json.dumps(str(self.root))}.trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{URL}/v1"
            wire_api = "responses"
            env_key = "DUMMY_KEY"
        """
        (self.home / ".codex").mkdir(exist_ok=True)
        (self.home / ".codex/config.toml").write_text(settings, encoding="utf-8")
        return {"DUMMY_KEY": "dummy"}

    def command(self, prompt, options):
        resumed = ["resume", "--last"] if self.turns else []
        return [self.program, "exec", *resumed, "--dangerously-bypass-hook-trust", *options, prompt]

    def shell(self, command):
        return [call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})]

    def write(self, path, text, old=""):
        return patch(path, text, old)


class CodexInCodeMode(Codex):
    """With one of the newer models, which call their tools from a script."""

    model = "gpt-6-sol"

    def shell(self, command):
        return self._from_a_script(*super().shell(command))

    def write(self, path, text, old=""):
        return self._from_a_script(*super().write(path, text, old))

    def _from_a_script(self, inner):
        script = f"text(await tools.{inner['tool']}({json.dumps(inner['input'])}))"
        return [call("exec", f'// @exec: {{"yield_time_ms": 60000}}\n{script}')]


class Copilot(Client):
    """With a GPT model, which edits by patches."""

    name = "copilot"

    def variables(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "openai",
            "COPILOT_PROVIDER_WIRE_API": "responses",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "gpt-5.4",
            "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS": "true",
        }

    def command(self, prompt, options):
        resumed = ["--continue"] if self.turns else []
        allowed = ["--allow-all-tools", "--allow-all-paths"]
        return [self.program, "-p", prompt, "--no-auto-update", *resumed, *options, *allowed]

    def shell(self, command):
        return [call("bash", {"command": command, "description": "Run it", "initial_wait": 60})]

    def write(self, path, text, old=""):
        return patch(path, text, old)
