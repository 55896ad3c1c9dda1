"""The temporary folder of the children, which is removed however the run ends.

No handler runs in a process that is killed, so this file is also run as a process of its own, the *cleaner*.
It reads `+PID` as a child starts and `-PID` as it ends, and cleans up at an empty line or the end of input.
"""

import errno
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pytest_redfirst.disk import remove
from pytest_redfirst.errors import RedfirstError
from pytest_redfirst.processes import end_group

_LEAST_ROOM = 64 << 10


class SandboxError(RedfirstError):
    """A child could not be given a place to run. That says nothing about the code or the tests."""


class Scratch:
    """A new temporary folder, and the cleaner that removes it and ends the children that still run."""

    def __init__(self) -> None:
        with explained_failures():
            self.folder = Path(tempfile.mkdtemp(prefix="redfirst-")).resolve()
        self._cleaner = subprocess.Popen(
            [sys.executable, "-P", __file__, str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def note_process(self, pid: int, *, is_running: bool) -> None:
        assert self._cleaner.stdin
        with suppress(OSError):
            self._cleaner.stdin.write(f"{pid if is_running else -pid:+}\n".encode())

    def require_room(self) -> None:
        """On a full disk a test fails for that reason alone, which must not pass for a red."""
        if shutil.disk_usage(self.folder).free < _LEAST_ROOM:
            raise OSError(errno.ENOSPC, "No space left on device")

    def close(self) -> None:
        self._cleaner.communicate(b"\n")


@contextmanager
def explained_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, getattr(errno, "EDQUOT", errno.ENOSPC))
        folder = f"The temporary folder {tempfile.tempdir or ''}".strip()
        cause = f"{folder} is full" if is_full else f"{folder} cannot be used: {error}"
        raise SandboxError(f"{cause}. Make room there, or name another folder in TMPDIR.") from None


def _clean_up_after_the_run(folder: str) -> None:
    running: set[int] = set()
    while line := sys.stdin.readline().strip():
        (running.add if line[0] == "+" else running.discard)(int(line[1:]))
    for pid in running:
        end_group(pid)
    # A process that is being ended may still hold files, or write more.
    for _ in range(20):
        try:
            remove(folder)
            return
        except OSError:
            time.sleep(0.1)


if __name__ == "__main__":
    _clean_up_after_the_run(sys.argv[1])
