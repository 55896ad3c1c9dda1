"""Python compared by what it says. Layout, comments and docstrings make no difference.

A piece of syntax is reduced to its *shape*, nested tuples that are equal when the code is. Making one takes
far longer than comparing text, so shapes are made only of the pieces whose text differs.
"""

from __future__ import annotations

import ast
import importlib.util
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

Definition = ast.FunctionDef | ast.AsyncFunctionDef
_NEVER_COMPARED = ("ctx", "kind", "type_comment", "type_ignores")
_ANNOTATIONS = ("annotation", "returns", "type_params")


class Module:
    """One version of a Python file. One that is absent or cannot be parsed has no statements."""

    def __init__(self, name: str, data: bytes | None) -> None:
        self.name, self.data = name, data or b""
        self.is_readable = True
        try:
            # The project's own run reports its warnings, and `-W error` must not make them ours.
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.data)
            self._lines = importlib.util.decode_source(self.data).split("\n")
        except (SyntaxError, ValueError, RecursionError):
            self.tree, self._lines, self.is_readable = ast.Module([], []), [], False

    def text(self, statement: ast.stmt | ast.expr) -> Hashable:
        """Equal only for statements that are written alike."""
        lines = "\n".join(self._lines[first_line(statement) - 1 : statement.end_lineno])
        return lines, statement.col_offset

    @cached_property
    def functions(self) -> list[Function]:
        """Functions and methods. One that is defined inside a function is part of that function."""
        return [Function(self, node, classes) for node, classes in _definitions(self.tree, ())]

    def rewritten(self) -> bytes:
        """The source of the tree as it is now."""
        first = self.data.partition(b"\n")[0] + b"\n" if self.data.startswith(b"#!") else b""
        return first + ast.unparse(self.tree).encode(errors="backslashreplace") + b"\n"


class Function(NamedTuple):
    """A function or method in one version of a module."""

    module: Module
    node: Definition
    classes: tuple[ast.ClassDef, ...]

    @property
    def name(self) -> str:
        return ".".join(each.name for each in (*self.classes, self.node))


class Shapes:
    """Makes shapes. `renamed` gives the new name of each thing that the change renamed."""

    def __init__(self, renamed: Mapping[str, str], *, has_moves: bool, annotations: bool = True) -> None:
        self.renamed, self.has_moves = renamed, has_moves
        self._left_out = _NEVER_COMPARED if annotations else _NEVER_COMPARED + _ANNOTATIONS

    def without_annotations(self) -> Shapes:
        return Shapes(self.renamed, has_moves=self.has_moves, annotations=False)

    def of(self, node: object) -> Hashable:
        match node:
            case str():
                return self.renamed.get(node, node)
            case list():
                return tuple(self.of(each) for each in node if not says_nothing(each))
            case ast.Constant():
                return repr(node.value)
            case ast.ImportFrom() | ast.alias() if self.has_moves:
                # The way to a module changes when it, or the file that imports it, is moved.
                path = node.name if isinstance(node, ast.alias) else node.module or ""
                rest = node.asname if isinstance(node, ast.alias) else node.names
                return self.of(path.rpartition(".")[2]), self.of(rest)
            case ast.AnnAssign(value=ast.expr() as value) if "annotation" in self._left_out:
                return self.of(ast.Assign([node.target], value))
            case ast.AST():
                fields = (getattr(node, name, None) for name in node._fields if name not in self._left_out)
                return type(node).__name__, *map(self.of, fields)
        return node

    def of_function(self, node: Definition, decorators: Iterable[ast.expr] | None = None) -> Hashable:
        """A shape that survives a new name, and a move into or out of a class."""
        first = [each for each in node.args.args if each.arg != "self"]
        arguments = ast.arguments(**{**vars(node.args), "args": first})
        returns = None if "returns" in self._left_out else node.returns
        kept = node.decorator_list if decorators is None else [*decorators]
        return type(node).__name__, self.of([kept, arguments, returns, node.body])


class Pair(NamedTuple):
    """A function that is new or changed, with what it was before."""

    new: Function
    old: Function | None


class Matching(NamedTuple):
    """How today's functions relate to the base's."""

    changed: list[Pair]
    kept: list[Pair]
    """Those that are as they were, perhaps in another place or under another name."""


def matched(versions: Sequence[tuple[Module, Module]], shape: Callable[[Function], Hashable]) -> Matching:
    """Find each of today's functions at the base. `versions` has each file's old and new module.

    Each pass pairs those of the remaining functions that agree in its key. The later passes look only among
    functions that have vanished from their place, so a copy of a function that stays is new.
    """
    olds = [(index, each) for index, (old, _) in enumerate(versions) for each in old.functions]
    news = [(index, each) for index, (_, new) in enumerate(versions) for each in new.functions]
    result = Matching([], [])
    passes: list[tuple[Callable[[int, Function], Hashable], list[Pair]]] = [
        (lambda file, each: (file, each.name, each.module.text(each.node)), result.kept),
        (lambda file, each: (file, each.name, shape(each)), result.kept),
        (lambda _, each: (each.node.name, shape(each)), result.kept),
        (lambda _, each: shape(each), result.kept),
        (lambda file, each: (file, each.name), result.changed),
        (lambda _, each: each.name, result.changed),
        (lambda file, each: (file, each.node.name), result.changed),
    ]
    for key, found in passes:
        waiting: dict[Hashable, list[tuple[int, Function]]] = {}
        for each in olds if news else ():
            waiting.setdefault(key(*each), []).append(each)
        unmatched = []
        for each in news:
            if same := waiting and waiting.get(key(*each)):
                found.append(Pair(each[1], same.pop(0)[1]))
            else:
                unmatched.append(each)
        olds, news = [each for same in waiting.values() for each in same], unmatched
    result.changed.extend(Pair(each, None) for _, each in news)
    return result


def unshared(old: Module, new: Module) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The top-level statements of each version that the other does not have, letter for letter."""

    def only_in(module: Module, other: Module) -> Iterator[ast.stmt]:
        theirs = Counter(map(other.text, other.tree.body))
        for statement in module.tree.body:
            theirs[text := module.text(statement)] -= 1
            if theirs[text] < 0 and not says_nothing(statement):
                yield statement

    return [*only_in(old, new)], [*only_in(new, old)]


def is_same(old: Module, new: Module, shapes: Shapes) -> bool:
    def are_same(before: Sequence[ast.stmt], after: Sequence[ast.stmt]) -> bool:
        before, after = ([each for each in side if not says_nothing(each)] for side in (before, after))
        return len(before) == len(after) and all(map(is_same_statement, before, after))

    def is_same_statement(one: ast.stmt, other: ast.stmt) -> bool:
        if old.text(one) == new.text(other):
            return True
        # Most classes differ in one method, which is found without the shapes of all the others.
        match one, other:
            case ast.ClassDef(body=before), ast.ClassDef(body=after) if not are_same(before, after):
                return False
        return shapes.of(one) == shapes.of(other)

    return old.is_readable and new.is_readable and are_same(old.tree.body, new.tree.body)


def says_nothing(node: object) -> bool:
    """Whether the node is a docstring, `...` or `pass`."""
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def first_line(statement: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))


def bound_names(statement: ast.stmt) -> set[str]:
    """The names that a top-level statement defines, or changes by a method such as `append`."""
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
    names = set()
    for node in ast.iter_child_nodes(statement):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.stmt):
            names |= bound_names(node)
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            names |= used_names(node)
    return names


def used_names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def docstrings(module: Module) -> dict[str, ast.Module | ast.ClassDef | Definition]:
    """Whatever can have a docstring that doctest finds, by its name within the module."""
    owners: dict[str, ast.Module | ast.ClassDef | Definition] = {"": module.tree}

    def visit(parent: ast.AST, prefix: str) -> None:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, Definition | ast.ClassDef):
                if ast.get_docstring(node) or prefix + node.name not in owners:
                    owners[prefix + node.name] = node
                if isinstance(node, ast.ClassDef):
                    visit(node, f"{prefix}{node.name}.")
            elif isinstance(node, ast.stmt | ast.excepthandler):
                visit(node, prefix)

    visit(module.tree, "")
    return owners


def _definitions(
    parent: ast.AST, classes: tuple[ast.ClassDef, ...]
) -> Iterator[tuple[Definition, tuple[ast.ClassDef, ...]]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, Definition):
            yield node, classes
        elif isinstance(node, ast.ClassDef):
            yield from _definitions(node, (*classes, node))
        elif isinstance(node, ast.stmt | ast.excepthandler):
            yield from _definitions(node, classes)
