"""Names that every file system can store, and names that are not the user's at all."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePath, PurePosixPath

from ..errors import CorpusError

LONGEST_NAME = 80

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_SUFFIX = re.compile(r"(?<=.)(\.tar)?\.[a-z0-9_+-]{1,16}$", re.IGNORECASE)
# Git's own files are here because, inside a recorded folder, they would change what a clone receives.
_LITTER = re.compile(
    r"\.ds_store|thumbs\.db|ehthumbs\.db|desktop\.ini|\.directory|icon\r|__macosx|__pycache__"
    r"|\.git|\.gitkeep|\.keep|\.gitignore|\.gitattributes|\.idea|\.vscode|\.ipynb_checkpoints"
    r"|\._.*|.*~|\..*\.sw[a-p]|\.#.*|#.*#|~\$.*|\.~lock\..*|.*zone\.identifier|\.staging-.*",
    re.IGNORECASE,
)


def folded(name: str) -> str:
    """The form in which two names are equal if some file system would take them for one."""
    return unicodedata.normalize("NFC", name).casefold()


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def why_unportable(name: str) -> str:
    """Why some system could not store a file of this name; empty if all can."""
    if forbidden := _FORBIDDEN.search(name):
        return f"it holds {forbidden[0]!r}"
    if _DEVICE.fullmatch(name):
        return "Windows keeps that name for a device"
    if name.endswith((".", " ")):
        return "Windows drops a final dot or space"
    return ""


def checked_defect_name(name: str) -> str:
    cause = why_unportable(name)
    if not name or name.startswith((".", "-", " ")) or is_litter(name):
        cause = cause or "it must start with a letter or a digit, and not look like a system's own file"
    if len(name) > LONGEST_NAME:
        cause = f"it is longer than {LONGEST_NAME} characters"
    if cause:
        raise CorpusError(
            f"{name!r} cannot name a defect: {cause}. The name becomes a folder in the corpus, "
            "so use one like cyrillic-too-short."
        )
    return unicodedata.normalize("NFC", name)


def suffix_of(name: str) -> str:
    found = _SUFFIX.search(name)
    return found[0] if found else ""


def stored_name(source: PurePath, sha256: str, *, is_folder: bool = False) -> str:
    """The source's name with a piece of its hash, so that two branches never pick the same one."""
    suffix = "" if is_folder else suffix_of(source.name)
    stem = unicodedata.normalize("NFC", source.name.removesuffix(suffix).removesuffix(f"-{sha256[:8]}"))
    stem = _FORBIDDEN.sub("_", stem).lstrip(".-~#$ ")[:60] or "artifact"
    if _DEVICE.fullmatch(stem):
        stem = stem.replace(".", "_")
    return f"{stem}-{sha256[:8]}{suffix.lower()}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the near names, with a space before it; empty if there are none."""
    from difflib import get_close_matches

    by_folded = {folded(other): other for other in known}
    near = [by_folded[match] for match in get_close_matches(folded(name), by_folded)]
    return f" Did you mean {' or '.join(near)}?" if near else ""


def as_spelt(root: Path, name: str) -> str:
    """A path from `root` as the disk spells it. macOS also finds a file by a name that Linux would not."""
    path = root
    for part in PurePosixPath(name).parts:
        there = [each.name for each in path.iterdir()] if path.is_dir() else []
        alike = (each for each in there if folded(each) == folded(part))
        path /= part if part in there else next(alike, part)
    return path.relative_to(root).as_posix()
