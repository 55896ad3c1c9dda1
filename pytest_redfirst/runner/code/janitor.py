"""Ends the children and removes the scratch folder when the test run is over, however it ended.

No handler runs in a process that is killed, so this file is run as a process of its own. It reads `+PID` as a
child starts and `-PID` as it ends, and cleans up at an empty line or at the end of its input.
"""

import sys
import time

from pytest_redfirst.disk import remove
from pytest_redfirst.processes import end_group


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
