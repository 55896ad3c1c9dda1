"""Our hooks among the user's own, in an agent's settings file."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from . import json_text

DEEPEST = 64

_OURS = re.compile(r"\bredfirst(\.exe)? hook \w+")
_Address = tuple[str | int, ...]


def commands(text: str) -> list[str]:
    """The commands of our hooks. Raises ValueError, as all here do, for a file that is not understood."""
    return [hook["command"] for _, hook in _ours(_parse(text))]


def with_hooks(text: str, addition: dict[str, Any]) -> str:
    """Hooks of ours get the addition's command in place, and keep whatever else the user has tuned."""
    wanted = next(_ours(addition))[1]
    for address, hook in list(_ours(_parse(text))):
        for key in ("command", "powershell"):
            if key in hook and key in wanted and hook["command"] != wanted["command"]:
                text = json_text.replace(text, (*address, key), wanted[key])
    return _merged(text if text.strip() else "{}\n", (), addition)


def without_hooks(text: str) -> str:
    """Also without what held only our hooks; empty if nothing else is left."""
    if not commands(text):
        return text
    while found := next(_ours(document := _parse(text)), None):
        address = found[0]
        while len(address) > 1 and _holds_no_more(_at(document, address[:-1]), address):
            address = address[:-1]
        text = json_text.delete(text, address)
    return "" if _parse(text).keys() <= {"version"} else text


def _holds_no_more(parent: Any, address: _Address) -> bool:
    is_group = len(address) > 2 and address[-1] == "hooks"
    return len(parent) == 1 or is_group


def _merged(text: str, address: _Address, addition: dict[str, Any]) -> str:
    present = _at(_parse(text), address)
    for key, value in addition.items():
        if key not in present:
            text = json_text.append(text, address, value, key)
        elif type(present[key]) is not type(value):
            shape = {dict: "an object", list: "a list", int: "a number"}[type(value)]
            raise ValueError(f"{json.dumps(key)} must be {shape}")
        elif isinstance(value, dict):
            text = _merged(text, (*address, key), value)
        elif isinstance(value, list) and not any(_ours(present[key])):
            text = json_text.append(text, (*address, key), *value)
    return text


def _at(value: Any, address: _Address) -> Any:
    for key in address:
        value = value[key]
    return value


def _ours(value: Any, address: _Address = ()) -> Iterator[tuple[_Address, dict[str, Any]]]:
    if len(address) > DEEPEST:
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    if isinstance(value, dict) and address and _OURS.search(str(value.get("command"))):
        yield address, value
    elif isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _ours(member, (*address, key))


def _parse(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text if text.strip() else "{}", object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"line {error.lineno} is not valid JSON ({error.msg}). JSON has no comments and no final commas"
        ) from None
    except RecursionError:
        raise ValueError(f"it is nested more than {DEEPEST} deep") from None
    if not isinstance(document, dict):
        raise ValueError("it must hold a JSON object")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"it has the key {json.dumps(key)} twice")
    return dict(pairs)
