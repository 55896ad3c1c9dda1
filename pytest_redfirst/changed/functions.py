"""The functions that a change altered or added, and the source with one of them undone."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from .syntax import Function, Module, Pair, Shapes, bound_names, matched, says_nothing, used_names


def changed_functions(versions: Sequence[tuple[Module, Module]], shapes: Shapes) -> list[Pair]:
    """In the order of their files. A function that only follows the renaming of another has not changed."""
    plain = shapes.without_annotations()
    kept = matched(versions, lambda each: plain.of_function(each.node)).kept
    renamed = {old.node.name: new.node.name for new, old in kept if old and old.node.name != new.node.name}
    plain = Shapes({**shapes.renamed, **renamed}, has_moves=shapes.has_moves, annotations=False)
    changed = matched(versions, lambda each: plain.of_function(each.node)).changed
    worth_undoing = [each for each in changed if each.old or not _is_a_stub(each.new)]
    return sorted(worth_undoing, key=lambda each: (each.new.module.name, each.new.node.lineno))


def undone(function: Pair) -> bytes:
    """Today's module with this one function as it was at the base or, if it is new, with an empty body."""
    # The tree is parsed anew, because it is about to be altered.
    module = Module(function.new.module.name, function.new.module.data)
    node = module.functions[function.new.module.functions.index(function.new)].node
    docstring = node.body[: ast.get_docstring(node) is not None]
    if old := function.old:
        body = old.node.body[ast.get_docstring(old.node) is not None :]
        node.args, node.returns, node.decorator_list = (
            old.node.args,
            old.node.returns,
            old.node.decorator_list,
        )
        node.body = docstring + (body or [ast.Pass()])
        node.__class__ = type(old.node)
        place = next(at for at, each in enumerate(module.tree.body) if (each.end_lineno or 0) >= node.lineno)
        module.tree.body[place:place] = _removed_since(old, module)
    else:
        node.body = docstring + ast.parse("return\nyield" if _is_generator(node) else "pass").body
    return module.rewritten()


def _removed_since(old: Function, today: Module) -> list[ast.stmt]:
    """The imports, constants and helpers that the old function needs and today's module no longer has.

    Without them it would crash, and every test that calls it would seem to notice the change.
    """
    present = {name for statement in today.tree.body for name in bound_names(statement)}
    wanted, found = used_names(old.node) - present, set[ast.stmt]()
    while more := {each for each in old.module.tree.body if bound_names(each) & wanted} - found:
        found |= more
        wanted |= {name for statement in more for name in used_names(statement)} - present
    return [statement for statement in old.module.tree.body if statement in found]


def _is_a_stub(function: Function) -> bool:
    """An overload, a protocol's method or an abstract one has no body to take away."""
    return all(
        says_nothing(each) or (isinstance(each, ast.Raise) and "NotImplementedError" in used_names(each))
        for each in function.node.body
    )


def _is_generator(node: ast.AST) -> bool:
    return any(
        isinstance(each, ast.Yield | ast.YieldFrom)
        or (not isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) and _is_generator(each))
        for each in ast.iter_child_nodes(node)
    )
