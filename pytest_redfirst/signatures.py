"""What the first bytes of a file say that it is, with no library loaded."""

from __future__ import annotations

import re

LFS_POINTER = b"version https://git-lfs.github.com/spec/"
LONGEST_LFS_POINTER = 1023

# What follows a font's tag keeps a text that begins with "true" or "OTTO" from passing for one.
FONTS = {
    ".ttf": rb"(\x00\x01\x00\x00|true)\x00",
    ".otf": rb"OTTO\x00",
    ".ttc": rb"ttcf\x00",
    ".woff": rb"wOFF(\x00|OTTO|true)",
    ".woff2": rb"wOF2(\x00|OTTO|true|ttcf)",
}
PICTURES = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"RIFF....WEBP",
    ".pdf": rb"(\xef\xbb\xbf)?\s*%PDF-",
}
HEAD = 1024
"""No signature is looked for beyond this many bytes."""

_ANY = b"|".join(b"(?P<%s>%s)" % (suffix[1:].encode(), start) for suffix, start in (FONTS | PICTURES).items())


def suffix_for(data: bytes) -> str:
    """The usual suffix of the font or picture that begins so; otherwise an empty string."""
    found = re.match(_ANY, data[:HEAD], re.DOTALL)
    return f".{found.lastgroup}" if found else ""
