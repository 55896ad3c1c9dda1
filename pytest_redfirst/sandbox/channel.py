"""What passes between the parent and a child, through files in the child's private folder.

The request and the messages are pickled, so they may be any objects that both processes can import. Each
message is appended as it is sent, and so outlasts a crash of the child.
"""

from __future__ import annotations

import json
import pickle
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ..verdicts.old_code import Note
from .redirect import Places

if TYPE_CHECKING:
    import pytest

REQUEST, MESSAGES, NOTES, OUTPUT = "request", "messages", "notes", "output"

Request = TypeVar("Request")
Message = TypeVar("Message")
_Data = TypeVar("_Data")

_SELECTION = {"keyword": "", "markexpr": "", "deselect": None, "lf": False, "stepwise": False, "maxfail": 0}
_PROCESSES = {"numprocesses": 0, "dist": "no", "distload": False, "looponfail": False, "forked": False}
_OUTPUTS = (
    *("xmlpath", "pastebin", "htmlpath", "report_log", "json_report", "allure_report_dir"),
    *("benchmark_json", "md_report", "csv_path", "ctrf", "store_durations"),
)


class Location(NamedTuple):
    """How the child's paths relate to the parent's. For a child in the project itself it is empty."""

    project: str = ""
    copy: str = ""
    moves: Sequence[tuple[str, str]] = ()
    search_path: Sequence[str] = ()

    def in_project(self, data: _Data) -> _Data:
        copy, project = (json.dumps(path)[1:-1] for path in (self.copy, self.project))
        renamed: _Data = json.loads(json.dumps(data).replace(copy, project))
        return renamed


class Received(NamedTuple, Generic[Message]):
    """A message, with what was noted and how long the child took since the one before."""

    message: Message
    notes: list[Note]
    seconds: float


class Channel(Generic[Request, Message]):
    """A child plugin's end of the connection: it holds the request, and takes the messages."""

    def __init__(self, folder: Path, request: Request, location: Location) -> None:
        self.folder = folder
        """For the child's own files. It is emptied before the next child runs there."""
        self.request = request
        self._location, self._places = location, Places(location.moves)
        # The clock is taken now, in case a test freezes time.
        self._clock = time.monotonic
        self._since = self._clock()

    def send(self, message: Message) -> None:
        seconds, self._since = self._clock() - self._since, self._clock()
        envelope = (message, (self.folder / NOTES).read_bytes().count(b"\n"), seconds)
        with (self.folder / MESSAGES).open("ab") as messages:
            messages.write(pickle.dumps(envelope))

    def in_copy(self, path: Path | str) -> Path:
        return Path(self._places.moved_folder(str(path)))

    def in_project(self, data: _Data) -> _Data:
        """Text or JSON data that names the project, and not a copy that is gone by the time it is read."""
        return self._location.in_project(data)

    def restore_search_path(self) -> None:
        """A test may import from a folder that only the collection of other tests put on the path."""
        sys.path += [entry for entry in self._location.search_path if entry not in sys.path]

    def silence(self, config: pytest.Config, *, keep_debugger: bool = False) -> None:
        """A child gets the parent's options, since tests may need them. Undo those that are the parent's."""
        options = vars(config.option)
        ours = [name for name in options if name.startswith("redfirst_")]
        quiet = _SELECTION | _PROCESSES | dict.fromkeys([*_OUTPUTS, *ours, "pyargs"])
        quiet |= {"log_file": str(self.folder / "log"), "tx": [], "color": "no"}
        if not keep_debugger:
            quiet |= {"usepdb": False, "trace": False}
        options.update({name: value for name, value in quiet.items() if name in options})


def gist(output: str) -> str:
    """The line of a traceback or of pytest's output that says what went wrong."""
    lines = [line for line in output.splitlines() if line.strip()]
    errors = [line.removeprefix("E ") for line in lines if re.match(r"(E +)?[\w.]*(Error|Exception)\b", line)]
    return " ".join((errors or lines or [""])[-1].split())[:400]
