"""Changes to the user's text files. All are worked out before any is made, so a refusal changes nothing."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ....disk import write_whole
from ....errors import RedfirstError

LARGEST = 4 << 20
_BOM = "\ufeff"
_Result = TypeVar("_Result")


class FileEdits:
    """The new text of each file that an install or a removal changes, held until `apply`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._texts: dict[str, str] = {}

    def inspect(self, name: str, function: Callable[[str], _Result]) -> _Result:
        """Call the function on a file's text. A ValueError from it becomes a refusal that names the file."""
        try:
            return function(self._read(name).removeprefix(_BOM))
        except UnicodeDecodeError:
            cause = "it is not text in UTF-8"
        except ValueError as error:
            cause = str(error)
        except OSError as error:
            cause = str(error.strerror)
        raise RedfirstError(f"{self.root / name} cannot be read: {cause}. Nothing was changed.")

    def edit(self, name: str, change: Callable[[str], str]) -> None:
        """Plan a change. A file that is not there has no text, and one left with none is deleted."""
        old, new = self.inspect(name, lambda text: (text, change(text)))
        if new == old:
            return
        path = self.root / name
        if not path.resolve().is_relative_to(self.root.resolve()):
            raise RedfirstError(
                f"{path} leads out of the project, to {path.resolve()}, where a change would not be "
                "committed and might reach other projects. Nothing was changed."
            )
        if path.exists() and not os.access(path, os.W_OK):
            raise RedfirstError(f"{path} is read-only. Nothing was changed.")
        self._texts[name] = (_BOM if new and self._read(name).startswith(_BOM) else "") + new

    def apply(self) -> list[str]:
        """Make the changes, and give a line on each."""
        lines = []
        for name, text in self._texts.items():
            path = self.root / name
            try:
                if text or path.is_symlink():
                    lines.append(f"{'Updated' if path.exists() else 'Created'} {name}")
                    path.resolve().parent.mkdir(parents=True, exist_ok=True)
                    write_whole(path.resolve(), text.encode())
                else:
                    lines.append(f"Deleted {name}")
                    self._delete(name)
            except OSError as error:
                raise RedfirstError(
                    f"{path} cannot be written: {error.strerror}. Put that right and run the command again."
                ) from None
        return lines

    def _read(self, name: str) -> str:
        try:
            with (self.root / name).open("rb") as file:
                data = file.read(LARGEST + 1)
        except FileNotFoundError:
            return ""
        if len(data) > LARGEST:
            raise ValueError(f"it is larger than {LARGEST >> 20} MiB")
        return data.decode("utf-8")

    def _delete(self, name: str) -> None:
        (self.root / name).unlink()
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (self.root / folder).rmdir()
