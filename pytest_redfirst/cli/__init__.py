"""The `redfirst` command."""

import sys


def main() -> None:
    # A hook runs before each edit that an agent makes, and has no time to import click.
    if sys.argv[1:2] == ["hook"]:
        from ..breaker.agents import hooks

        sys.exit(hooks.main(sys.argv[2:]))
    import signal

    from .commands import redfirst

    # A job that is cancelled or runs out of time must clean up as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # On Windows click would expand globs and variables, even in a quoted --reason or --candidate.
    redfirst(prog_name="redfirst", windows_expand_args=False)
