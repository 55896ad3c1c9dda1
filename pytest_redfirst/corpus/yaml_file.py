"""YAML as people type it. Every scalar stays text, so `reason: no` is a reason and a hash is no number."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from io import FileIO
from pathlib import Path
from typing import Any, TypeVar

from ..errors import CorpusError
from .names import did_you_mean

FORMAT = 1
LARGEST_RECORD = 1 << 20
DEEPEST_RECORD = 16

_YES = ("true", "yes", "on", "y", "1")
_NO = ("false", "no", "off", "n", "0", "none", "null", "")
_CONFLICT = re.compile(rb"^(<{7}|>{7})( |\r?$)", re.MULTILINE)
_Choice = TypeVar("_Choice", bound=str)


class Fields:
    """The keys of one record. Each getter checks the value's shape and names the file if it is wrong."""

    def __init__(self, path: Path, values: object, known: Collection[str]) -> None:
        self.path = path
        if not isinstance(values, dict):
            raise self.error("it must hold `key: value` lines, such as `reason: too short`")
        self.values: dict[str, Any] = values
        if self.text("format") not in ("", str(FORMAT), f"{FORMAT}.0"):
            raise self.error(f"it has format {self.text('format')}. Upgrade pytest-redfirst to read it")
        for key in values:
            if key not in known and key != "format":
                hint = did_you_mean(key, known) or f" The keys are {', '.join(known)}."
                raise CorpusError(f"{path} has the unknown key {key!r}.{hint}")

    def error(self, cause: str) -> CorpusError:
        return CorpusError(f"{self.path} cannot be read: {cause}.")

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        if not isinstance(value, str):
            raise self.error(f"`{key}` must be text. Put it in quotes")
        return value.strip()

    def flag(self, key: str) -> bool:
        value = self.text(key).lower()
        if value not in _YES + _NO:
            raise self.error(f"`{key}` must be true or false, not {value!r}")
        return value in _YES

    def choice(self, key: str, choices: Sequence[_Choice]) -> _Choice:
        for choice in choices:
            if self.text(key).lower() == choice:
                return choice
        raise self.error(f"`{key}` must be {' or '.join(filter(None, choices))}")

    def number(self, key: str) -> int:
        value = self.text(key) or "0"
        if not re.fullmatch("[0-9]{1,9}", value):
            raise self.error(f"`{key}` must be a whole number, not {value!r}")
        return int(value)

    def texts(self, key: str) -> tuple[str, ...]:
        values = self._list(key)
        if not all(isinstance(value, str) for value in values):
            raise self.error(f"`{key}` must be text or a list of texts")
        return tuple(value.strip() for value in values if value.strip())

    def parts(self, key: str, known: Collection[str]) -> list[Fields]:
        """Nested records. A bare text stands for one whose reason it is, and `false` for none."""
        return [
            Fields(self.path, {"reason": value} if isinstance(value, str) else value, known)
            for value in self._list(key)
            if not _says_nothing(value)
        ]

    def _list(self, key: str) -> list[Any]:
        value = self.values.get(key, [])
        return value if isinstance(value, list) else [value]


def _says_nothing(value: object) -> bool:
    if isinstance(value, dict):
        return not any(value.values())
    return not value or (isinstance(value, str) and value.strip().lower() in _NO)


def read(path: Path, known: Collection[str]) -> Fields:
    try:
        with FileIO(path) as file:
            data = file.read(4096)
            if len(data) == 4096:
                data += file.read(LARGEST_RECORD)
        if len(data) > LARGEST_RECORD:
            raise ValueError(f"it is larger than {LARGEST_RECORD >> 20} MiB")
        if (b"<<<<<<<" in data or b">>>>>>>" in data) and _CONFLICT.search(data):
            raise ValueError("it holds Git's conflict markers. Finish the merge")
        values = _document(data) or {}
    except Exception as error:
        raise CorpusError(f"{path} cannot be read: {_cause(error)}.") from None
    return Fields(path, values, known)


# PyYAML's classes are told apart by name here. Its C parser keeps the classes of its first import, and
# `pytester` and the like import it afresh.
def _cause(error: Any) -> str:
    if type(error).__name__ == "ReaderError":
        return "it is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8"
    if mark := getattr(error, "problem_mark", None):
        advice = "Indent with plain spaces, and quote text that holds `: ` or starts with a sign such as *"
        return f"line {mark.line + 1} is not valid YAML ({error.problem}). {advice}"
    return str(getattr(error, "strerror", error))


def _document(data: bytes) -> object:
    """Built from events, because the loaders recurse without a limit and let a repeated key win silently."""
    import yaml

    open_nodes: list[list[Any]] = [[]]
    event: Any
    # PyYAML has its C parser only where it was built with libyaml.
    for event in yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        kind = type(event).__name__
        if kind == "ScalarEvent":
            is_null = not event.style and event.value in ("~", "null", "Null", "NULL")
            open_nodes[-1].append("" if is_null else event.value)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            open_nodes.append([])
            if len(open_nodes) > DEEPEST_RECORD:
                raise ValueError(f"it is nested more than {DEEPEST_RECORD} deep")
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            items = open_nodes.pop()
            open_nodes[-1].append(_mapping(items) if kind == "MappingEndEvent" else items)
        elif kind == "AliasEvent":
            raise ValueError("text that starts with * needs quotes")
    documents = [document for document in open_nodes[0] if document]
    if len(documents) > 1:
        raise ValueError("it holds more than one YAML document")
    return documents[0] if documents else None


def _mapping(items: list[Any]) -> dict[str, Any]:
    mapping = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        key = str(key).strip().lower()
        if key in mapping:
            raise ValueError(f"it has the key {key!r} twice")
        mapping[key] = value
    return mapping


def dumps(values: Mapping[str, object]) -> bytes:
    """A record in today's format, without its empty keys."""
    import yaml

    record = {"format": FORMAT} | {key: value for key, value in values.items() if value and key != "format"}
    text = yaml.safe_dump(record, allow_unicode=True, sort_keys=False, width=100)
    if re.search("[\ud800-\udfff]", json.dumps(record, ensure_ascii=False)):
        raise CorpusError("The text to record is not valid Unicode. Use a UTF-8 locale, or set PYTHONUTF8=1.")
    if len(data := text.encode("utf-8")) > LARGEST_RECORD:
        raise CorpusError(f"The record would be larger than {LARGEST_RECORD >> 20} MiB. Shorten the reason.")
    return data
