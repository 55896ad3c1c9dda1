"""`redfirst hook AGENT`: one command for the three events on which an agent calls us.

A prompt may get a reminder, an edit may be denied, and a stop may be refused. Whatever goes wrong here, the
agent goes on: CI enforces, and a hook that deadlocks would be turned off.
"""

from __future__ import annotations

import gc
import json
import os
import sys

from .. import AGENTS
from ..protocol import Agent, Json, Reply


def main(arguments: list[str]) -> int:
    # Never 2, as click would give for a mistake in the settings: every agent takes 2 for "block".
    if len(arguments) != 1 or arguments[0] not in AGENTS:
        usage = f"redfirst hook {'|'.join(AGENTS)}"
        print(f"Usage: {usage}\nAn agent runs this with an event on standard input.", file=sys.stderr)
        return 1
    # The process is over in a moment, and collecting garbage, here and at its exit, would take a sixth of it.
    gc.disable()
    agent = AGENTS[arguments[0]]
    try:
        payload = json.loads(sys.stdin.buffer.read())
        agent = next((each for each in AGENTS.values() if each.sent(payload)), agent)
        reply = _reply(agent, payload, hook=arguments[0])
    except Exception as error:
        failure = f"redfirst: the hook failed and blocks nothing: {type(error).__name__}: {error}"
        reply = agent.allow()._replace(stderr=failure)
    answer = "" if reply.answer is None else json.dumps(reply.answer)
    for stream, text in ((sys.stdout, answer), (sys.stderr, reply.stderr)):
        if text:
            stream.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
    gc.freeze()
    return reply.code


def _reply(agent: Agent, payload: Json, hook: str) -> Reply:
    event = agent.read(payload)
    if not event or os.environ.get("REDFIRST_HOOKS", "").strip().lower() == "off":
        return agent.allow()
    # Imported late, so that a broken dependency too is an error that blocks nothing.
    from .policy import Call

    call = Call(event, agent.name, hook)
    decide, answer = {
        "prompt": (call.reminder, agent.remind),
        "edit": (call.objection_to_edit, agent.deny_edit),
        "stop": (call.objection_to_stop, agent.refuse_stop),
    }[event.kind]
    return answer(text) if (text := decide()) else agent.allow()
