"""`redfirst hook AGENT`: one command for the three events on which an agent calls us.

A prompt is only noted. An edit may be denied, and a stop may be refused. Whatever goes wrong here, the agent
goes on: CI enforces, and a hook that deadlocks would be turned off.
"""

from __future__ import annotations

import json
import os
import sys

from .. import AGENTS
from ..cursor import Cursor
from ..protocol import Reply
from . import policy


def main(arguments: list[str]) -> int:
    # Never 2, as click would give for a mistake in the settings: every agent takes 2 for "block".
    if len(arguments) != 1 or arguments[0] not in AGENTS:
        usage = f"redfirst hook {'|'.join(AGENTS)}"
        print(f"Usage: {usage}\nAn agent runs this with an event on standard input.", file=sys.stderr)
        return 1
    try:
        reply = _answer(arguments[0], sys.stdin.buffer.read())
    except Exception as error:
        reply = Reply(stderr=f"redfirst: the hook failed and blocks nothing: {type(error).__name__}: {error}")
    for stream, text in ((sys.stdout, reply.answer and json.dumps(reply.answer)), (sys.stderr, reply.stderr)):
        if text:
            stream.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
    return reply.code


def _answer(name: str, data: bytes) -> Reply:
    if os.environ.get("REDFIRST_HOOKS", "").strip().lower() == "off":
        return Reply()
    payload = json.loads(data)
    cursor = Cursor()
    agent = cursor if cursor.sent(payload) else AGENTS[name]
    event = agent.read(payload)
    reason = policy.objection(event, hook=name) if event else ""
    if not (event and reason):
        return Reply()
    return agent.deny_edit(reason) if event.kind == "edit" else agent.refuse_stop(reason)
