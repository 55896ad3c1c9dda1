"""Ends the children and removes the scratch folder when the test run is over, however it ended.

No handler runs in a process that is killed, so this file is run as a process of its own. It reads `+PID` as a
child starts and `-PID` as it ends, and cleans up at an empty line or at the end of its input.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from pytest_redfirst.disk import remove
from pytest_redfirst.processes import end_group


class Janitor:
    """Starts that process, for a new scratch folder."""

    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="redfirst-")).resolve()
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(self.scratch)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def mind(self, pid: int) -> None:
        self._tell(f"+{pid}")

    def forget(self, pid: int) -> None:
        self._tell(f"-{pid}")

    def close(self) -> None:
        self._process.communicate(b"\n")

    def _tell(self, order: str) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(f"{order}\n".encode())


def _main(scratch: str) -> None:
    running: set[int] = set()
    while order := sys.stdin.readline().strip():
        (running.add if order[0] == "+" else running.discard)(int(order[1:]))
    for pid in running:
        end_group(pid)
    # A process that is being ended may still hold files, or write more.
    for _ in range(20):
        try:
            remove(scratch)
            return
        except OSError:
            time.sleep(0.1)


if __name__ == "__main__":
    _main(sys.argv[1])
