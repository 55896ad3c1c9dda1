"""Naming pytest's files and items in a way that holds both in the project and in a copy of it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pytest


class Identity(NamedTuple):
    """Which test an item is, and where it is written."""

    id: str
    """Like its node id. That one will not do, since plugins rewrite it and it may hold the project's path."""
    file: str
    line: int


def identity(item: pytest.Item) -> Identity:
    root = item.config.rootpath
    escaped = str(root).encode("unicode_escape").decode()
    nodes = [node for node in item.listchain() if isinstance(node, pytest.Class | pytest.Item)]
    names = [relative(item.path, root), *(node.name.replace(escaped, "") for node in nodes)]
    file, line, _ = item.location
    return Identity("::".join(names), file.replace(os.sep, "/"), (line or 0) + 1)


def relative(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


class Scope:
    """Some files of the project, and the folders on the way to them. Nothing else need be collected."""

    def __init__(self, root: Path, names: Iterable[str]) -> None:
        self._paths = {each for name in names for each in (root / name, *(root / name).parents)}

    def reaches(self, path: Path) -> bool:
        return path in self._paths
