"""What a patch would do. `git apply` does the work, on copies of the few files named, in a scratch folder."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from .. import git
from ..errors import CorpusError
from .sources import Changes, today

LARGEST_PATCH = 16 << 20

# Neither a repository around the scratch folder nor the user's settings may change what a patch does.
_SETTINGS = ("core.autocrlf=false", "apply.whitespace=nowarn", "apply.ignoreWhitespace=no")


class DoesNotApply(CorpusError):
    """The message is git's own account of why."""


def unix(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n")


def plain(patch: bytes) -> bytes:
    """The patch as Git wrote it, without a terminal's colours and with its last newline."""
    # The lines of a plain patch may hold such codes too, but then they do not begin with one.
    if re.search(rb"^\x1b\[[0-9;]*m(diff |--- |@@ )", patch, re.MULTILINE):
        patch = re.sub(rb"\x1b\[[0-9;]*m", b"", patch)
    return patch if patch.endswith(b"\n") else patch + b"\n"


def applied(patch: bytes, root: Path, strip: int = 1, place: Callable[[str], str] = str) -> Changes:
    """The files that the patch changes, as it leaves them. Each keeps the line endings that it has today.

    `place` gives today's name for a name in the patch.
    """
    before = {name: today(root, place(name)) for name in names(patch, strip)}
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        folder = Path(scratch)
        for name, data in before.items():
            if data is not None:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(unix(data))
        _git_apply(folder, patch, f"-p{strip}")
        if link := next((name for name in before if (folder / name).is_symlink()), None):
            raise CorpusError(f"The patch makes {link} a link, which a code artifact cannot hold.")
        after = {name: today(folder, name) for name in before}
    return {
        place(name): data.replace(b"\n", b"\r\n") if data and b"\r\n" in (before[name] or b"") else data
        for name, data in after.items()
    }


def names(patch: bytes, strip: int) -> list[str]:
    """The files that a patch reads or writes. Listing it in reverse too gives both names of a renamed one."""
    if len(patch) > LARGEST_PATCH:
        raise CorpusError(
            f"The patch is larger than {LARGEST_PATCH >> 20} MiB. Record the files with --code."
        )
    directions = ([], ["--reverse"]) if b"\nrename from " in patch or b"\ncopy from " in patch else ([],)
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        listing = b"".join(
            _git_apply(Path(scratch), patch, f"-p{strip}", "--numstat", "-z", *each) for each in directions
        )
    return sorted({os.fsdecode(row.split(b"\t", 2)[2]) for row in listing.split(b"\0")[:-1]})


def _git_apply(folder: Path, patch: bytes, *options: str) -> bytes:
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    ceiling = {"GIT_CEILING_DIRECTORIES": str(folder.resolve().parent)}
    try:
        return git.run(folder, *settings, "apply", *options, input=unix(patch), env=ceiling)
    except git.GitError as error:
        if not error.said:
            raise
        raise DoesNotApply(
            "; ".join(line.removeprefix("error: ") for line in error.said.splitlines())
        ) from None
