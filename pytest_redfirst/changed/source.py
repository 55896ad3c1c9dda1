"""Whether the project's code changed, and the base's source as today's tests must meet it."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from ..corpus.sources import Changes
from .files import File
from .syntax import Definition, Module, Shapes, docstrings, says_nothing, unshared

_FOR_TYPE_CHECKERS = ("__future__", "typing", "typing_extensions", "collections.abc")
_TYPING_CALLS = ("TypeVar", "ParamSpec", "TypeVarTuple")
_FORWARDER = """\
import importlib as _importlib

_moved = _importlib.import_module({!r})


def __getattr__(name):
    if name == "__all__" and not hasattr(_moved, name):
        return [each for each in vars(_moved) if not each.startswith("_")]
    return getattr(_moved, name)
"""


def renamed_modules(files: Sequence[File]) -> dict[str, str]:
    """The new name of each module or package that a move gave one."""
    renamed: dict[str, str] = {}
    for file in files:
        if file.is_python and file.name != file.old_name:
            old, new = (PurePosixPath(name).with_suffix("").parts for name in (file.old_name, file.name))
            old, new = (parts[:-1] if parts[-1] == "__init__" else parts for parts in (old, new))
            pairs = (
                zip(old, new, strict=True) if len(old) == len(new) else zip(old[-1:], new[-1:], strict=False)
            )
            renamed |= {before: after for before, after in pairs if before != after}
    return renamed


def is_only_rearranged(versions: Sequence[tuple[Module, Module]], shapes: Shapes) -> bool:
    """Whether all that changed is annotations, and where functions and classes stand.

    Either can matter, as in a dataclass, so the tests still run on the base. But no test is owed.
    """
    if not all(module.is_readable for pair in versions for module in pair):
        return False
    shapes = shapes.without_annotations()
    balance: Counter[Hashable] = Counter()
    for old, new in versions:
        removed, added = unshared(old, new)
        balance.update(shapes.of(each) for each in removed if isinstance(each, Definition | ast.ClassDef))
        balance.subtract(shapes.of(each) for each in added if isinstance(each, Definition | ast.ClassDef))
    if any(balance.values()):
        return False
    if any([*_actions(old, shapes)] != [*_actions(new, shapes)] for old, new in versions):
        return False
    own = {
        statement.name
        for _, new in versions
        for statement in new.tree.body
        if isinstance(statement, Definition | ast.ClassDef)
    }
    before = {each for old, _ in versions for each in _imports(old, own, shapes)}
    return before == {each for _, new in versions for each in _imports(new, own, shapes)}


def _actions(module: Module, shapes: Shapes) -> Iterator[Hashable]:
    """What a module does when it is imported, besides importing and defining, in order."""
    for statement in module.tree.body:
        match statement:
            case (
                ast.Import() | ast.ImportFrom() | ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef()
            ):
                pass
            case ast.If(test) if ast.unparse(test).endswith("TYPE_CHECKING"):
                pass
            case ast.Assign(value=ast.Call(called)) if ast.unparse(called).endswith(_TYPING_CALLS):
                pass
            case _ if not says_nothing(statement):
                yield shapes.of(statement)


def _imports(module: Module, own: Collection[str], shapes: Shapes) -> Iterator[Hashable]:
    """What a module imports for more than its annotations, other than definitions that may have moved."""
    code = [each for each in module.tree.body if not isinstance(each, ast.Import | ast.ImportFrom)]
    words = repr(shapes.of(code))
    for statement in module.tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            origin = getattr(statement, "module", None) or ""
            for alias in statement.names:
                name = shapes.of(alias.asname or alias.name.partition(".")[0])
                is_needed = (
                    module.name.endswith("__init__.py") or name == "*" or f"('Name', {name!r})" in words
                )
                if is_needed and alias.name not in own and (origin or alias.name) not in _FOR_TYPE_CHECKERS:
                    yield shapes.of(origin.rpartition(".")[2]), shapes.of(alias)


def at_the_base(root: Path, files: Sequence[File], same: Collection[str]) -> Changes:
    """What to lay over a copy so that these files are as at the base. The `same` ones can stay as they are.

    A moved module keeps today's place, where today's tests look for it. The base's other modules look for it
    in the old place, where a stub forwards to it. Two real copies would have classes that are not the same.
    """
    changes: Changes = {file.name: file.old for file in files if file.name not in same}
    old_files = {file.old_name for file in files if file.old is not None}
    for file in files:
        if file.name == file.old_name:
            continue
        if not file.is_python:
            changes[file.old_name] = file.old
            continue
        new_name = _module_name(root, file.name, ())
        if new_name != _module_name(root, file.old_name, old_files):
            changes[file.old_name] = _FORWARDER.format(new_name).encode()
    return changes


def _module_name(root: Path, name: str, also_there: Collection[str]) -> str:
    path = PurePosixPath(name).with_suffix("")
    parts = [] if path.name == "__init__" else [path.name]
    for folder in path.parents[:-1]:
        marker = f"{folder}/__init__.py"
        if marker not in also_there and not (root / marker).is_file():
            break
        parts.insert(0, folder.name)
    return ".".join(parts)


def with_todays_doctests(name: str, old: bytes, new: Module) -> bytes:
    """The old code under today's examples, since a doctest is a test that lives in a source file."""
    module, todays = Module(name, old), docstrings(new)
    for label, owner in docstrings(module).items():
        today = todays.get(label)
        if today and ">>>" in (ast.get_docstring(today) or ""):
            owner.body[: ast.get_docstring(owner) is not None] = today.body[:1]
    return module.rewritten() if module.is_readable else old
