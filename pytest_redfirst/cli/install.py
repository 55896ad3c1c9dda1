"""`install`."""

from __future__ import annotations

from pathlib import Path

import click

from ..breaker.agents import AGENTS, installing
from ..breaker.agents.installing import launcher
from ..breaker.agents.protocol import Agent
from ..corpus.location import locate
from .project import say


@click.command()
@click.argument("name", type=click.Choice(list(AGENTS), case_sensitive=False))
@click.option("--remove", is_flag=True, help="Take them out again.")
def install(name: str, remove: bool) -> None:
    """Put a rule, a skill and hooks for this coding agent into the project. Your own settings stay."""
    agent, (root, _) = AGENTS[name], locate(Path.cwd())
    if remove:
        changes = installing.remove(agent, root)
        say("\n".join(changes) or f"Nothing of redfirst's is installed for {agent.title} in {root}.")
        say(f"Next: commit this, and start {agent.title} anew." if changes else "Next: nothing.")
        return
    changes = installing.install(agent, root)
    say("\n".join([f"In {root}:", *(changes or [f"{agent.title} is set up already. Nothing was changed."])]))
    say("Next:")
    for step in _left_to_do(agent, root):
        say(click.wrap_text(step, initial_indent="  - ", subsequent_indent="    "))


def _left_to_do(agent: Agent, root: Path) -> list[str]:
    steps = ["Commit these files.", agent.left_to_do]
    rule = agent.rule_files(root)[0]
    if 0 < agent.rule_limit < (root / rule).stat().st_size:
        steps.append(
            f"{agent.title} reads only the first {agent.rule_limit >> 10} KiB of {rule}. See that the "
            "redfirst block is within them: you may move it."
        )
    if not launcher.environment_in(root):
        steps.append(
            f"See that {agent.title} finds `redfirst` on its PATH, or the hooks do nothing: start it from a "
            "shell in which this environment is active. Or put the environment in the project, as .venv, and "
            "install again: the hooks then find it on their own."
        )
    steps.append("After your first message to the agent, `redfirst status` says whether the hooks ran.")
    return steps
