"""The content of a text is its characters, without the white space at the ends of its lines."""

from __future__ import annotations

import codecs
from collections.abc import Iterator

from .parts import Part, padding

# With more, a check that a text is long enough would be taken for one of its size in bytes.
_MOST_SPACES = 16


def _encoding(data: bytes) -> str:
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def decoded(data: bytes) -> str | None:
    try:
        text = data.decode(_encoding(data))
    except UnicodeError:
        return None
    return None if "\0" in text else text


def lines(data: bytes) -> list[str]:
    return list(map(str.rstrip, (decoded(data) or "").rstrip().split("\n")))


def parts(data: bytes) -> Iterator[Part]:
    yield Part("\n".join(lines(data)).encode())


def saved_anew(data: bytes, like: bytes) -> list[bytes]:
    """Spaces at the end of the last line, after it, and at the end of the first."""
    if _encoding(data) == "utf-16":
        return [(f"{decoded(data)} ").encode("utf-16")]
    spaces = b" " * min(padding(len(data), data, like), _MOST_SPACES)
    body = data.rstrip(b"\r\n")
    after = spaces if body != data else b"\n" + spaces[1:]
    first = data.partition(b"\n")[0].removesuffix(b"\r")
    forms = [body + spaces + data[len(body) :], data + after, first + spaces + data[len(first) :]]
    return list(dict.fromkeys(forms))
