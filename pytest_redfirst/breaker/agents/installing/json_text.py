"""Changing a JSON document in place, so that all else in it keeps its very characters."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Address = Sequence[str | int]

_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*[:,]?[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    """One item of an object or a list, with the offsets of its start, its value and its end."""

    key: str | int
    start: int
    value: int
    end: int


class _Container(NamedTuple):
    """An object or a list, with the offsets just after its opening bracket and of its closing one."""

    inside: int
    members: list[_Member]
    closer: int


def append(text: str, address: Address, value: object, key: str | None = None) -> str:
    """Add the value to the list at the address, or under a key to the object there."""
    inside, members, closer = _container(text, address)
    newline = "\r\n" if "\r\n" in text else "\n"
    indent = found[1] if (found := re.search(r"\n([ \t]+)", text)) else "  "
    member = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=indent)
    member = f"\n{member}".replace("\n", newline + indent * (len(address) + 1))
    if members:
        return f"{text[: members[-1].end]},{member}{text[members[-1].end :]}"
    return f"{text[:inside]}{member}{newline}{indent * len(address)}{text[closer:]}"


def replace(text: str, address: Address, value: object) -> str:
    member = next(each for each in _container(text, address[:-1]).members if each.key == address[-1])
    return text[: member.value] + json.dumps(value) + text[member.end :]


def delete(text: str, address: Address) -> str:
    inside, members, closer = _container(text, address[:-1])
    index = [member.key for member in members].index(address[-1])
    if index:
        start, end = members[index - 1].end, members[index].end
    else:
        start, end = (members[0].start, members[1].start) if members[1:] else (inside, closer)
    return text[:start] + text[end:]


def _container(text: str, address: Address) -> _Container:
    container = _scan(text, _after(_SPACE, text, 0))
    for key in address:
        container = _scan(text, next(member.value for member in container.members if member.key == key))
    return container


def _scan(text: str, opener: int) -> _Container:
    members: list[_Member] = []
    start = _after(_SPACE, text, opener + 1)
    while text[start] not in "]}":
        key, value = len(members), start
        if text[opener] == "{":
            key, end = _decode(text, start)
            value = _after(_SEPARATOR, text, end)
        members.append(_Member(key, start, value, end := _decode(text, value)[1]))
        start = _after(_SEPARATOR, text, end)
    return _Container(opener + 1, members, start)


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    return found.end() if (found := pattern.match(text, position)) else position
