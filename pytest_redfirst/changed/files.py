"""Which files differ from the base, which of them were moved, and what part each plays in the project."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from .. import git
from ..corpus import location, sources
from ..corpus.names import is_litter
from ..corpus.suite import Suite
from ..errors import RedfirstError

MOST_FILES = 5000
_MOST_PAIRS = 10_000
"""Files that are alike in a key are not compared if they make more pairs than this."""

Role = Literal["test", "code", "compiled", "packaging", "other"]
"""Only code is undone. `other` files, such as the docs, may hold examples that the tests compare with."""

_PLAIN_OR_ABSENT = ("100", "000")
_PACKAGING = re.compile(
    r"(.*/)?((.*[-_.])?(requirements|constraints)([-_./].*)?\.(txt|in|pip)|[^/]*\.lock|pylock\.[^/]*)"
    r"|pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml"
)
_COMPILED = re.compile(r".*\.(c|cc|cpp|cxx|h|hh|hpp|pyx|pxd|pxi|rs|f|f90|cu|mm?|go|zig)", re.IGNORECASE)
_BESIDE_THE_CODE = re.compile(
    r"(\.[^/]*|docs?|examples?|benchmarks?|build|dist)/.*"
    r"|(news(fragments)?|changes|changelog(\.d)?)/[^/]*(?<!\.py)"
    r"|(.*/)?(\.[^/]*|py\.typed|[^/]*\.(md|rst|pyi))"
    r"|(noxfile|tasks)\.py|[^/.]*|[^/]*\.(txt|toml|cfg|ini|in|ya?ml|cff|png|svg)"
)


class File(NamedTuple):
    """A file that differs from the base. Names start from the project's root."""

    name: str
    old_name: str
    """Another name than today's if the file was moved."""
    old: bytes | None
    new: bytes | None
    role: Role

    @property
    def is_python(self) -> bool:
        return self.name.endswith(".py")


def changed_files(root: Path, commit: str, left_out: Collection[Path]) -> list[File]:
    """All that differs between the commit and the working tree, but for links and submodules."""
    suite = Suite(root)
    # Each row is ":OLD_MODE NEW_MODE OLD_HASH NEW_HASH STATUS", and then the name.
    rows = git.names(root, "diff", "--raw", "-z", "--no-renames", "--relative", commit, "--")
    statuses = {
        name: about[-1]
        for about, name in zip(rows[::2], rows[1::2], strict=True)
        if all(mode.startswith(_PLAIN_OR_ABSENT) for mode in about[1:].split()[:2])
    }
    # Outside the tests, only modules can be told from the stray output of a build.
    untracked = git.names(root, "ls-files", "-z", "--others", "--exclude-standard")
    names = _own(
        root, {*statuses, *(name for name in untracked if name.endswith(".py") or suite.holds(name))}
    )
    names = [name for name in names if not any(map((root / name).is_relative_to, left_out))]
    if len(names) > MOST_FILES:
        raise RedfirstError(
            f"--redfirst-changed: {len(names):,} files differ from the base, and the most is {MOST_FILES:,}. "
            "Name the branch that this change will be merged into."
        )
    then = [name for name in names if statuses.get(name, "A") != "A"]
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        export = git.export(root, commit, Path(scratch), then) if then else root
        old = {name: (export / name).read_bytes() for name in then}
    new = {name: _today(root / name) for name in names}
    moves = _moves(
        {name: data for name, data in old.items() if new[name] is None},
        {name: data for name, data in new.items() if data is not None and name not in old},
        suite,
    )
    gone = set(moves.values())
    files = [
        File(name, moves.get(name, name), old.get(moves.get(name, name)), new[name], _role(name, suite))
        for name in names
        if name not in gone
    ]
    return [file for file in files if file.name != file.old_name or _lines(file.old) != _lines(file.new)]


def modules_changed_outside(root: Path, commit: str) -> list[str]:
    """Python files elsewhere in the repository, by their names from its top. They cannot be undone."""
    if git.top_if_any(root.resolve()) == root.resolve():
        return []
    return git.names(root, "diff", "-z", "--name-only", "--no-relative", commit, "--", ":/*.py", ":!.")


def _own(root: Path, names: Collection[str]) -> list[str]:
    """Without what belongs to tools or to the system, such as an environment that Git does not ignore."""
    folders = {folder for name in names for folder in PurePosixPath(name).parents if folder.name}
    foreign = {each for each in folders if each.name == "__pycache__" or sources.is_tools_own(root / each)}
    return sorted(
        name
        for name in names
        if foreign.isdisjoint(PurePosixPath(name).parents)
        and not is_litter(PurePosixPath(name).name)
        and not sources.is_behind_link(root, name)
    )


def _today(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError as error:
        raise RedfirstError(f"--redfirst-changed: {path} cannot be read: {error.strerror}.") from None


def _lines(data: bytes | None) -> bytes | None:
    """Git may check a file out with other line ends than the working tree has."""
    return data and data.replace(b"\r\n", b"\n")


def _role(name: str, suite: Suite) -> Role:
    if _PACKAGING.fullmatch(name):
        return "packaging"
    if suite.holds(name):
        return "other" if name in location.CONFIGURATION else "test"
    if _BESIDE_THE_CODE.fullmatch(name):
        return "other"
    return "compiled" if _COMPILED.fullmatch(name) else "code"


def _moves(deleted: Mapping[str, bytes], added: Mapping[str, bytes], suite: Suite) -> dict[str, str]:
    """The old name of each added file that has at least half its lines in common with a deleted one.

    Git's own search for renames would miss a file that was moved and not yet added. Each pass compares the
    remaining files that agree in its key, so that a package which moved whole is paired with little work.
    """
    content = {**deleted, **added}
    lines = {name: Counter(data.splitlines()) for name, data in content.items()}
    keys: list[Callable[[PurePosixPath], object]] = [
        lambda path: path.parts[-2:],
        lambda path: path.name,
        lambda path: (path.suffix, content[str(path)]),
        lambda path: path.suffix,
    ]
    moves: dict[str, str] = {}
    for key in keys:
        groups: dict[object, tuple[list[str], list[str]]] = {}
        for name in content.keys() - moves.keys() - set(moves.values()):
            group = groups.setdefault((key(PurePosixPath(name)), suite.holds(name)), ([], []))
            group[name in added].append(name)
        pairs = [
            (_shared(lines[old], lines[new]), old, new)
            for olds, news in groups.values()
            if len(olds) * len(news) <= _MOST_PAIRS
            for old, new in product(olds, news)
        ]
        taken = set()
        for share, old, new in sorted(pairs, reverse=True):
            if share >= 0.5 and new not in moves and old not in taken:
                moves[new] = old
                taken.add(old)
    return moves


def _shared(one: Counter[bytes], other: Counter[bytes]) -> float:
    longer = max(one.total(), other.total())
    return (one & other).total() / longer if longer else 1.0
