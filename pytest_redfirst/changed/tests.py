"""Which tests and parameter cases are new or changed, read from the two versions of their files.

A test has changed if its own text has: its arguments, its body, or a decorator. Its `parametrize` tables are
compared apart, row by row, so that a new row makes only its own cases new. Fixtures, helpers and data are not
followed. They count once the run is widened.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from .syntax import (
    Definition,
    Function,
    Module,
    Shapes,
    bound_names,
    docstrings,
    matched,
    says_nothing,
    unshared,
    used_names,
)

_EXAMPLE = re.compile(r"^[ \t]*>>>.*(?:\n[ \t]*\S.*)*", re.MULTILINE)


class Rows(NamedTuple):
    """The new rows of one `parametrize` table that is written out in full."""

    first_argument: str
    length: int
    new: frozenset[int]


class Edit(NamedTuple):
    """What the change did to one function of a test file."""

    is_new: bool
    is_whole: bool
    """Whether all its cases count as changed. Those in the new rows do in any event."""
    tables: Sequence[Rows] = ()


class _Table(NamedTuple):
    """The cases of one `parametrize`, so that a row that is new can be told from the rest."""

    arguments: str
    rows: list[Hashable] | None
    """None if the table is computed."""
    shape: Hashable


def edits(versions: Sequence[tuple[Module, Module]], shapes: Shapes) -> dict[tuple[str, str], Edit]:
    """By the name of the file, and the function's name within it."""
    shapes = shapes.without_annotations()

    def without_tables(function: Function) -> Hashable:
        marks = [each for each in function.node.decorator_list if not _is_table(each)]
        return shapes.of_function(function.node, marks)

    matching = matched(versions, without_tables)
    touched = {new: _touched_names(old, new) for old, new in versions}
    found = {}
    for pairs, is_rewritten in ((matching.kept, False), (matching.changed, True)):
        for new, old in pairs:
            if old is None:
                found[new.module.name, new.name] = Edit(is_new=True, is_whole=True)
            elif is_rewritten or _may_have_other_tables(old, new, touched[new.module]):
                edit = _compare_tables([*_tables(old, shapes)], [*_tables(new, shapes)])
                if is_rewritten or edit.is_whole or edit.tables:
                    found[new.module.name, new.name] = edit._replace(is_whole=is_rewritten or edit.is_whole)
    return found


def _is_table(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("parametrize")


def _table_calls(function: Function) -> list[ast.Call]:
    decorators = (each for owner in (*function.classes, function.node) for each in owner.decorator_list)
    return [each for each in decorators if isinstance(each, ast.Call) and _is_table(each)]


def _touched_names(old: Module, new: Module) -> set[str]:
    """The module's names whose definition was edited, or uses such a name."""
    names = {name for side in unshared(old, new) for statement in side for name in bound_names(statement)}
    constants = [each for each in new.tree.body if not isinstance(each, Definition | ast.ClassDef)]
    for statement in constants:
        if used_names(statement) & names:
            names |= bound_names(statement)
    return names


def _may_have_other_tables(old: Function, new: Function, touched: set[str]) -> bool:
    """A quick look that spares most functions of a long file the comparison."""
    calls = _table_calls(new)
    return bool(calls) and (
        [old.module.text(each) for each in _table_calls(old)] != [new.module.text(each) for each in calls]
        or any(used_names(each) & touched for each in calls)
    )


def _tables(function: Function, shapes: Shapes) -> Iterator[_Table]:
    def definitions(expression: ast.expr) -> list[ast.stmt]:
        names = used_names(expression)
        return [
            each
            for each in function.module.tree.body
            if not isinstance(each, ast.Import | ast.ImportFrom) and bound_names(each) & names
        ]

    for call in _table_calls(function):
        given = dict(zip(("argnames", "argvalues"), call.args, strict=False))
        given |= {each.arg or "": each.value for each in call.keywords}
        if "argnames" not in given or "argvalues" not in given:
            continue
        values, sources = given["argvalues"], definitions(given["argvalues"])
        match values, sources:
            case ast.Name(), [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
                values, sources = value, definitions(value)
        is_written_out = isinstance(values, ast.List | ast.Tuple) and not any(
            isinstance(each, ast.Starred) for each in values.elts
        )
        rows = [shapes.of(each) for each in getattr(values, "elts", ())] if is_written_out else None
        arguments = " ".join(re.findall(r"\w+", ast.unparse(given["argnames"])))
        yield _Table(arguments, rows, shapes.of([values, *sources]))


def _compare_tables(old: Sequence[_Table], new: Sequence[_Table]) -> Edit:
    before = {table.arguments: table for table in old}
    is_whole, tables = False, []
    for table in new:
        was = before.get(table.arguments)
        if was is None or was.rows is None or table.rows is None:
            is_whole |= was is None or was.shape != table.shape
            continue
        known = set(was.rows)
        if added := frozenset(index for index, row in enumerate(table.rows) if row not in known):
            tables.append(Rows(table.arguments.partition(" ")[0], len(table.rows), added))
    return Edit(is_new=False, is_whole=is_whole, tables=tables)


def examples(text: str) -> str:
    """The doctest examples in a text, without the prose between them."""
    return " ".join(" ".join(_EXAMPLE.findall(text.replace("\r\n", "\n"))).split())


def examples_in(module: Module) -> set[str]:
    """The examples of each of its docstrings that has some."""
    if b">>>" not in module.data:
        return set()
    return {examples(ast.get_docstring(owner) or "") for owner in docstrings(module).values()} - {""}


def asks_more(versions: Sequence[tuple[Module, Module]]) -> bool:
    """Whether these test files have more statements or rows than they had, or a new literal value.

    A test of new behaviour needs one or the other. Tests that merely follow a refactoring, or are moved,
    annotated or deleted, have neither.
    """
    balance: Counter[str] = Counter()
    for old, new in versions:
        removed, added = unshared(old, new)
        balance.update(each for statement in added for each in _parts(statement))
        balance.subtract(each for statement in removed for each in _parts(statement))
    return any(count > 0 for count in balance.values())


def _parts(node: ast.AST) -> Iterator[str]:
    # The pieces of an f-string look new when it has only replaced a call of `format`.
    if says_nothing(node) or isinstance(node, ast.Import | ast.ImportFrom | ast.JoinedStr):
        return
    if isinstance(node, ast.Constant):
        yield repr(node.value)
    elif isinstance(node, ast.List):
        yield from ["a row"] * len(node.elts)
    elif isinstance(node, ast.stmt) and not isinstance(node, ast.ClassDef):
        yield "a statement"
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child is not annotation:
            yield from _parts(child)
