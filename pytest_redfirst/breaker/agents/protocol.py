"""What the breaker needs to know of an agent: where its files go, what it sends, and how to tell it no."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]

SHARED_SKILL = ".agents/skills/redfirst/SKILL.md"
TIMEOUT = 30


class Event(NamedTuple):
    """One call of a hook, in terms that are the same for every agent."""

    kind: Literal["prompt", "edit", "stop"]
    conversation: str
    folders: Sequence[str | None] = ()
    """Where the agent says that it works. Relative paths start from the first that is given."""
    paths: Sequence[str] = ()
    """The files that an edit would write, move or delete."""
    prompt: str = ""
    can_remind: bool = True
    """Whether the agent hands the answer to a prompt on to its model."""


class Reply(NamedTuple):
    """What a hook hands back: JSON on standard output, text on standard error, and an exit code."""

    answer: Json | None = None
    stderr: str = ""
    code: int = 0


class Agent(ABC):
    """One coding agent: where its files go, and how to translate between its hooks and ours."""

    name: str
    title: str
    skill = SHARED_SKILL
    rule_header = ""
    """Front matter that makes the agent load the rule in every conversation."""
    rule_limit = 0
    """How many bytes of the rule's file the agent reads, if there is a limit."""
    denies_by_exit_code = False
    left_to_do: str
    """What a person must do before the installed hooks run."""

    @abstractmethod
    def rule_files(self, root: Path) -> Sequence[str]:
        """Where the rule goes in this project, and then where else an earlier install may have put it."""

    @abstractmethod
    def settings(self, root: Path, command: str) -> dict[str, Json | None]:
        """For each settings file, what to add to it; None for one that only an earlier install used."""

    @abstractmethod
    def read(self, payload: Json) -> Event | None:
        """The event in a hook's standard input, if it is one that concerns us."""

    def sent(self, payload: Json) -> bool:
        """Whether this agent sent the input, for one that also runs the hooks installed for another."""
        return False

    def allow(self) -> Reply:
        return Reply()

    @abstractmethod
    def remind(self, text: str) -> Reply: ...

    @abstractmethod
    def deny_edit(self, reason: str) -> Reply: ...

    @abstractmethod
    def refuse_stop(self, reason: str) -> Reply: ...


def edited_files(tool_input: Json | str) -> list[str]:
    """The files that a call of an editing tool names, be it in a field or in the headers of a patch."""
    if isinstance(tool_input, str):
        tool_input = {"patch": tool_input}
    files = [tool_input.get(key) for key in ("file_path", "notebook_path", "path")]
    headers = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")
    for patch in map(tool_input.get, ("command", "patch", "input")):
        if isinstance(patch, str):
            lines = (line.strip() for line in patch.split("\n"))
            files += [line.partition(":")[2].strip() for line in lines if line.startswith(headers)]
    return [file for file in files if file and isinstance(file, str)]
