"""Starting child pytests, in parallel, and ending those that hang."""

from __future__ import annotations

import ast
import io
import locale
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from ..corpus.sources import Changes
from ..processes import ProcessTree
from ..verdicts.old_code import Note
from .channel import MESSAGES, NOTES, OUTPUT, REQUEST, Channel, Location, Message, Received, Request, gist
from .scratch import SandboxError, Scratch, explained_failures

if TYPE_CHECKING:
    import pytest

    from .copies import Copy, Invocation

_SECONDS_BETWEEN_CHECKS = 0.25
_SECONDS_TO_CLEAN_UP = 3
_DEPTH, _DEEPEST = "REDFIRST_DEPTH", 4
_MOST_OUTPUT = 64 << 10


@dataclass(frozen=True, eq=False)
class Child(Generic[Request, Message]):
    """One child pytest, as its user describes it."""

    plugin: Callable[[pytest.Config, Channel[Request, Message]], object]
    """A class. The child makes an instance before pytest is configured, and registers it."""
    request: Request
    changes: Changes = field(default_factory=dict)
    """The files to lay over the copy, by their names from the sandbox's root."""
    links: Mapping[str, Path] = field(default_factory=dict)
    """Those of the changed files that are links, with their targets."""
    invocation: Callable[[Copy], Invocation] | None = None
    """Asked once the copy is ready. Without it, the child is started as the parent was."""
    is_interactive: bool = False
    """Whether it reads from and writes to the terminal, as a debugger does."""


class Launch(NamedTuple):
    """All that is needed to start one child."""

    python: Sequence[str]
    arguments: Sequence[str]
    folder: Path
    private: Path
    environment: Mapping[str, str] | None = None
    location: Location = Location()


class Run(Generic[Request, Message]):
    """A child that is running or has ended, and what it has sent so far."""

    def __init__(self, child: Child[Request, Message], launch: Launch) -> None:
        if (depth := int(os.environ.get(_DEPTH, 0))) >= _DEEPEST:
            raise SandboxError(
                f"This pytest lies {depth} child runs deep, so it starts no more. A test or a plugin seems "
                "to run the gates again from inside each run."
            )
        self.child = child
        self.received: list[Received[Message]] = []
        self.notes: list[Note] = []
        self.output = ""
        """The end of what it printed."""
        self.seconds = 0.0
        self.exit_code: int | None = None
        self.overran = 0.0
        """The time limit for which it was ended, or 0."""
        self.folder = launch.private
        """The child's `Channel.folder`. It lasts until the next child starts."""
        self._launch = launch
        self._started = self._last_heard = time.monotonic()
        self._bytes_read = self._notes_given = 0
        for name in (MESSAGES, NOTES):
            (self.folder / name).touch()
        (self.folder / REQUEST).write_bytes(pickle.dumps((child.plugin, child.request, launch.location)))
        ours = ["-p", f"{__package__}.child", f"--sandbox-folder={self.folder}"]
        with (self.folder / OUTPUT).open("wb") as output:
            self.process = ProcessTree(
                [*launch.python, "-m", "pytest", *ours, *launch.arguments],
                cwd=launch.folder,
                env={**(launch.environment or os.environ), _DEPTH: str(depth + 1)},
                stdin=None if child.is_interactive else subprocess.DEVNULL,
                stdout=None if child.is_interactive else output,
                stderr=subprocess.STDOUT,
                has_terminal=child.is_interactive or not launch.location.copy,
            )

    @property
    def messages(self) -> list[Message]:
        return [each.message for each in self.received]

    @property
    def is_over(self) -> bool:
        return self.exit_code is not None

    @property
    def ending(self) -> str:
        """How it ended, as the rest of a sentence, for when that was too early."""
        if self.overran:
            return f"did not finish within {self.overran:.3g} seconds"
        said = "" if self.received else gist(self.output)
        return f"ended with exit code {self.exit_code}" + (f": {said}" if said else "")

    def read(self) -> None:
        """Take in what the child has written. Messages come first, since they refer to earlier notes."""
        with (self.folder / MESSAGES).open("rb") as messages:
            messages.seek(self._bytes_read)
            unread = io.BytesIO(messages.read())
        in_project, start = self._launch.location.in_project, self._bytes_read
        lines = (self.folder / NOTES).read_text(encoding="ascii").split("\n")[len(self.notes) : -1]
        self.notes += [Note(*in_project(ast.literal_eval(line))) for line in lines]
        # The last message may be half written.
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                message, noted, seconds = pickle.load(unread)
                self.received.append(Received(message, self.notes[self._notes_given : noted], seconds))
                self._bytes_read, self._notes_given = start + unread.tell(), noted
                self._last_heard = time.monotonic()
        with (self.folder / OUTPUT).open("rb") as file:
            file.seek(max(0, file.seek(0, io.SEEK_END) - _MOST_OUTPUT))
            output = file.read()
        self.output = in_project(output.decode(locale.getpreferredencoding(False), "replace"))
        self.seconds = time.monotonic() - self._started

    def stop(self) -> None:
        """A child in the project must clean up. Ctrl-C has reached it too, but a signal to us has not."""
        try:
            if not self._launch.location.copy:
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(_SECONDS_TO_CLEAN_UP)
                if self.process.poll() is None and sys.platform != "win32":
                    self.process.send_signal(signal.SIGINT)
                    with suppress(subprocess.TimeoutExpired):
                        self.process.wait(_SECONDS_TO_CLEAN_UP)
        finally:
            self.process.end()


class Pool:
    """Runs children side by side, with one watchdog.

    There are `size` numbered slots. A thread takes a free one, has `prepare` make it ready for the next
    child, starts the child and waits for it. Meanwhile the calling thread is the watchdog: four times a
    second it reads each child's new messages, and ends a child that has been silent for longer than its time
    limit. Callbacks are made in the calling thread, so they need no locks.
    """

    def __init__(
        self, scratch: Scratch, size: int, prepare: Callable[[Child[Any, Any], int], Launch]
    ) -> None:
        self._scratch, self._size, self._prepare = scratch, size, prepare
        self._free_slots = list(range(size))
        self._running: list[Run[Any, Any]] = []
        self._lock = threading.Lock()
        self._is_stopping = False

    def run(
        self,
        children: Sequence[Child[Request, Message]],
        time_limit: Callable[[Run[Request, Message]], float],
        watch: Callable[[Run[Request, Message]], None] | None,
    ) -> list[Run[Request, Message]]:
        self._is_stopping = False
        with futures.ThreadPoolExecutor(self._size) as threads, explained_failures():
            try:
                results = [threads.submit(self._run_child, child) for child in children]
                waiting = set(results)
                while waiting:
                    done, waiting = futures.wait(waiting, _SECONDS_BETWEEN_CHECKS, futures.FIRST_COMPLETED)
                    ended = [each.result() for each in done]
                    for run in ended:
                        run.exit_code = run.process.returncode
                    for run in [*ended, *self._end_the_hung(time_limit)]:
                        if watch:
                            watch(run)
            finally:
                with self._lock:
                    self._is_stopping = True
                    for run in self._running:
                        run.stop()
        return [each.result() for each in results]

    def _run_child(self, child: Child[Request, Message]) -> Run[Request, Message]:
        if self._is_stopping:
            raise futures.CancelledError
        slot = self._free_slots.pop()
        try:
            launch = self._prepare(child, slot)
            with self._lock:
                if self._is_stopping:
                    raise futures.CancelledError
                self._running.append(run := Run(child, launch))
                self._scratch.note_process(run.process.pid, is_running=True)
            run.process.wait()
            with self._lock:
                self._running.remove(run)
                run.process.end()
                self._scratch.note_process(run.process.pid, is_running=False)
            self._scratch.require_room()
            run.read()
            return run
        finally:
            self._free_slots.append(slot)

    def _end_the_hung(self, time_limit: Callable[[Run[Any, Any]], float]) -> list[Run[Any, Any]]:
        """Gives the runs that it looked at."""
        with self._lock:
            for run in self._running:
                run.read()
                if time.monotonic() - run._last_heard > (limit := time_limit(run)):
                    run.overran = limit
                    run.process.end()
            return list(self._running)


def run_in_project(
    root: Path,
    child: Child[Request, Message],
    arguments: Sequence[str],
    watch: Callable[[Run[Request, Message]], None] | None = None,
) -> Run[Request, Message]:
    """Run pytest in the project itself, with no copy and no time limit."""
    with closing(Scratch()) as scratch:
        launch = Launch([sys.executable], [f"--rootdir={root}", *arguments], root, scratch.folder)
        [run] = Pool(scratch, 1, lambda *_: launch).run([child], lambda _: math.inf, watch)
    return run
