"""Paths as agents spell them, and the globs of `sources`.

Inside the hooks a path starts from the project's root and has forward slashes. Case never matters, so that a
project behaves alike on every system.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


def absolute(name: str, folder: str = ".") -> str:
    name = name.replace("\\", "/")
    # Cursor on Windows writes /c:/project.
    if name[:1] == "/" and name[2:4] == ":/":
        name = name[1:]
    return os.path.abspath(os.path.join(folder, name))


def spellings(name: str, folder: str) -> list[str]:
    """The file as the agent named it, and where that leads if it goes through a link."""
    folder = absolute(folder)
    file = absolute(name, folder)
    if not os.path.isdir(folder) and (below := inside(_slashed(absolute(name)), _slashed(folder))):
        # The agent sees another file system than its hooks do, as from Windows into a container.
        file = absolute("/".join(_slashed(absolute(name)).split("/")[-len(below) :]))
    return list(dict.fromkeys([file, os.path.realpath(file)]))


def relative(file: str, root: str) -> str:
    try:
        return _slashed(os.path.relpath(file, root))
    except ValueError:  # On another drive.
        return f"../{_slashed(file)}"


def _slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def parts(path: str) -> list[str]:
    if not path.isascii():
        from unicodedata import normalize

        path = normalize("NFC", path)
    return [part for part in path.casefold().split("/") if part not in ("", ".")]


def inside(path: str, folder: str) -> list[str] | None:
    """The names that lead from the folder down to the path, if it is in there."""
    names, start = parts(path), parts(folder)
    return names[len(start) :] if names[: len(start)] == start and ".." not in names[len(start) :] else None


def matches(names: list[str], globs: Sequence[str]) -> bool:
    """Whether some glob names the file with these `parts`, or a folder that holds it."""
    return any(_fits(names, _pattern(glob)) for glob in globs)


def _pattern(glob: str) -> list[str]:
    # As in .gitignore, `*.css` means in any folder.
    return parts(f"**/{glob}" if "/" not in glob and _is_wild(glob) else glob)


def _is_wild(name: str) -> bool:
    return "*" in name or "?" in name or "[" in name


def _fits(names: list[str], pattern: list[str], *, or_leads_there: bool = False) -> bool:
    if not (names and pattern):
        return not pattern or or_leads_there
    if names[0] == ".." != pattern[0]:
        return False
    if pattern[0] == "**":
        return or_leads_there or any(_fits(names[skip:], pattern[1:]) for skip in range(len(names) + 1))
    return _name_fits(names[0], pattern[0]) and _fits(names[1:], pattern[1:], or_leads_there=or_leads_there)


def _name_fits(name: str, pattern: str) -> bool:
    # Equality comes first, for names such as `[id].tsx`.
    if name == pattern or not _is_wild(pattern):
        return name == pattern
    # Compiling a pattern is slow, and most are ruled out by the text around their stars.
    if not all(piece in name for piece in pattern.split("*")) and not _is_wild(pattern.replace("*", "")):
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(name, pattern)


def matching_files(root: str, globs: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each file in the project that a glob names, with its time of change. Tools' folders are left out."""
    patterns = [_pattern(glob) for glob in globs]
    for folder, folders, files in os.walk(root):
        here = relative(folder, root)
        folders[:] = [
            name
            for name in folders
            if not (name.startswith(".") or name in ("__pycache__", "node_modules") or "pyvenv.cfg" in files)
            and any(_fits(parts(f"{here}/{name}"), each, or_leads_there=True) for each in patterns)
        ]
        for name in files:
            path, file = f"{here}/{name}".removeprefix("./"), os.path.join(folder, name)
            if any(_fits(parts(path), each) for each in patterns) and os.path.exists(file):
                yield path, os.path.getmtime(file)
