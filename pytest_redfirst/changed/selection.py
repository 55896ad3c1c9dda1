"""Narrows the user's own run to the new and changed tests. Under xdist each worker does this."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

import pytest

from .items import Scope, identity, relative
from .tests import Edit, Rows, examples

TAG = "redfirst_changed"
"""The attribute of a report, and the key of a worker's input, in which this option's data travels."""
_ASK_FOR_GATES = ("redfirst_strict", "redfirst_base", "redfirst_hidden", "redfirst_defect")

Kind = Literal["function", "gate", "doctest", "other"]


class Tag(TypedDict):
    """What the report of a changed test carries. It is plain data, so that xdist can send it."""

    id: str
    file: str
    line: int
    position: int
    is_new: bool
    kind: Kind


class ChangedTests(NamedTuple):
    """What tells a new or changed test, once pytest has collected it."""

    files: set[str]
    """Those that may hold one."""
    edits: Mapping[tuple[str, str], Edit]
    edited: Mapping[str, bool]
    """For each file whose content changed, whether it is new."""
    old_examples: set[str]
    """The examples of each doctest that the changed files had at the base."""


class Selection:
    """A plugin that deselects every other test, and tags the reports of the changed ones.

    A run that must answer for the corpus keeps its gates as well, and so collects everything to find them.
    """

    def __init__(self, config: pytest.Config, tests: ChangedTests) -> None:
        self._config, self._tests = config, tests
        self._keeps_gates = any(config.getoption(name) not in (None, False) for name in _ASK_FOR_GATES)
        # An older syrupy would delete the snapshots of the modules that were not collected.
        self._collects_all = self._keeps_gates or config.getoption("update_snapshots", False)
        self._scope = Scope(config.rootpath, tests.files)
        self._tags: dict[pytest.Item, Tag] = {}
        self._tags_by_node_id: dict[str, Tag] = {}

    @classmethod
    def of_a_worker(cls, config: pytest.Config) -> Selection:
        """The controller has read the change, so that all workers select the same tests."""
        return cls(config, pickle.loads(config.workerinput[TAG]))  # type: ignore[attr-defined]

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return None if self._collects_all or self._scope.reaches(collection_path) else True

    # Last, so that snapshot plugins have seen the other tests, and do not take their snapshots for unused.
    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for position, item in enumerate(items):
            if (is_new := self._novelty(item)) is not None:
                test = identity(item)
                self._tags[item] = Tag(
                    id=test.id,
                    file=test.file,
                    line=test.line,
                    position=position,
                    is_new=is_new,
                    kind=_kind(item),
                )
        kept = {
            each
            for each in items
            if each in self._tags or (self._keeps_gates and "red_first" in each.keywords)
        }
        if len(kept) < len(items):
            self._config.hook.pytest_deselected(items=[item for item in items if item not in kept])
            items[:] = [item for item in items if item in kept]

    def pytest_collection_finish(self) -> None:
        # Only now have other plugins finished rewriting the node ids.
        self._tags_by_node_id = {item.nodeid: tag for item, tag in self._tags.items()}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if tag := self._tags_by_node_id.get(report.nodeid):
            report.__dict__[TAG] = tag

    def _novelty(self, item: pytest.Item) -> bool | None:
        """True for a new test, False for a changed one, and None for the rest."""
        tests, file = self._tests, relative(item.path, self._config.rootpath)
        if isinstance(item, pytest.DoctestItem):
            return (
                file in tests.edited and examples(item.dtest.docstring or "") not in tests.old_examples
            ) or None
        if not isinstance(item, pytest.Function):
            # In a Python file, such an item is a linter's or a type checker's.
            return None if file.endswith(".py") else tests.edited.get(file)
        # The function may be inherited, and written in another file than the one that was collected.
        module = sys.modules.get(getattr(item.function, "__module__", ""))
        home = relative(Path(getattr(module, "__file__", None) or item.path), self._config.rootpath)
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        edit = tests.edits.get((home, getattr(item.function, "__qualname__", "")))
        edit = edit or tests.edits.get((file, ".".join([*classes, item.originalname])))
        if edit is None:
            return None
        in_new_rows = {_is_in_new_rows(item, rows) for rows in edit.tables}
        if edit.is_new or True in in_new_rows:
            return True
        return False if edit.is_whole or None in in_new_rows else None


def _kind(item: pytest.Item) -> Kind:
    if isinstance(item, pytest.Function):
        return "gate" if "red_first" in item.keywords else "function"
    return "doctest" if isinstance(item, pytest.DoctestItem) else "other"


def _is_in_new_rows(item: pytest.Function, rows: Rows) -> bool | None:
    """None if the case's row cannot be found. pytest keeps each row's very objects, but not its number."""
    given = item.callspec.params if hasattr(item, "callspec") else {}
    for mark in item.iter_markers("parametrize"):
        arguments = dict(zip(("argnames", "argvalues"), mark.args, strict=False)) | dict(mark.kwargs)
        argnames, table = arguments["argnames"], arguments["argvalues"]
        names = argnames.replace(",", " ").split() if isinstance(argnames, str) else [*argnames]
        if names[:1] == [rows.first_argument] and isinstance(table, Sequence) and len(table) == rows.length:
            is_single = isinstance(argnames, str) and len(names) == 1
            return any(
                all(
                    given.get(name) is value
                    for name, value in zip(names, _values(row, is_single), strict=False)
                )
                for row in map(table.__getitem__, rows.new)
            )
    return None


def _values(row: object, is_single: bool) -> Iterable[object]:
    if isinstance(row, type(pytest.param())):
        return row.values
    return row if isinstance(row, Iterable) and not is_single else [row]
