"""The list of commands. Each module is imported only when its command runs, so that `--help` is instant."""

from __future__ import annotations

import io
import sys
from importlib import import_module
from typing import Any

import click

from ..errors import RedfirstError

_COMMANDS = {
    "reject": ("recording", "Record an artifact that shows a defect."),
    "accept": ("recording", "Record an artifact that is free of a defect."),
    "pin": ("pin", "Store with each artifact its counterpart: the reference, or the fixed code."),
    "approve": ("approve", "Replace a reference with the last run's candidate, on purpose."),
    "retire": ("decisions", "Stop using an artifact. It stays on record."),
    "waive": ("decisions", "Own up to a gate that was loosened on purpose."),
    "escalate": ("decisions", "Hand the decision on a defect to a person."),
    "status": ("status", "Run the gates and give each defect's stage."),
    "suggest": ("suggest", "Print a gate that separates a defect's corpus."),
    "diagnose": ("diagnose", "Print a defect's six-part diagnostic package."),
    "validate": ("validate", "Validate the candidate independently, and record it."),
    "install": ("install", "Put the rule, skill and hooks for a coding agent in place."),
}


class _Refusal(click.ClickException):
    """One of our errors, shown by click without a traceback."""

    def format_message(self) -> str:
        from ..text import inert

        return inert(self.message)


class _Commands(click.Group):
    """Imports a command only when it is run, and turns our errors into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f".{_COMMANDS[cmd_name][0]}", __package__), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, job) for name, (_, job) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows gives a pipe or a file its code page, which would cost an agent the user's words.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except RedfirstError as error:
            raise _Refusal(str(error)) from None
        except OSError as error:
            if not error.filename:
                raise
            raise _Refusal(f"{error.filename} cannot be used: {error.strerror}.") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pytest-redfirst")
def redfirst() -> None:
    """Record what was rejected, so that every gate must fail on it before it may pass."""
