"""Running a command that may hang, so that nothing of it outlives its time."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_MOST_OUTPUT = 64 << 20


class ProcessTree(subprocess.Popen[bytes]):
    """A process and all that it starts. They end together, at the latest when a `with` block does."""

    def __init__(self, command: str | Sequence[str], *, has_terminal: bool = False, **options: Any) -> None:
        if sys.platform == "win32":
            from . import windows

            self._job = windows.Job()
            super().__init__(command, creationflags=windows.SUSPENDED, **options)
            self._job.adopt(self.pid)
        else:
            super().__init__(command, start_new_session=not has_terminal, **options)

    def watched(self, every: float) -> Iterator[float]:
        """While the process runs: the seconds that have passed, at this interval."""
        started = time.monotonic()
        while True:
            try:
                self.wait(every)
                return
            except subprocess.TimeoutExpired:
                pass
            yield time.monotonic() - started

    def end(self) -> None:
        if sys.platform == "win32":
            self._job.end()
        end_group(self.pid)
        self.kill()

    def __exit__(self, *_: object) -> None:
        self.end()
        self.wait()


def end_group(pid: int) -> None:
    """End another process's ProcessTree. Windows needs no help: there it ends with its owner."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


class Overran(Exception):
    """A command was ended, with its children. The message says what it did, as in "timed out after 5 s"."""


class Finished(NamedTuple):
    """A command's exit code, and what it printed."""

    code: int
    output: bytes
    errors: bytes


def run_bounded(line: str, cwd: Path, env: Mapping[str, str], stdin: bytes, timeout: float) -> Finished:
    """Run a line in the system's shell. Raises Overran if it takes too long or prints without end."""
    # Files and not pipes: a child that lives on would keep a pipe open, and us waiting.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(stdin)
        given.seek(0)
        with ProcessTree(
            line, shell=True, cwd=cwd, env=env, stdin=given, stdout=output, stderr=errors
        ) as process:
            for seconds in process.watched(every=0.05):
                if seconds > timeout:
                    raise Overran(f"timed out after {timeout:g} s")
                if sum(os.fstat(file.fileno()).st_size for file in (output, errors)) > _MOST_OUTPUT:
                    raise Overran(f"printed more than {_MOST_OUTPUT >> 20} MiB")
        output.seek(0)
        errors.seek(0)
        return Finished(process.returncode, output.read(), errors.read())
