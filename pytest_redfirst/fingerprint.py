"""Telling whether a gate has changed: a digest of its code that other names and formatting leave alone.

A validation stores the fingerprints of the gates that it saw, and `--redfirst-base` compares the base's with
today's. Nothing is imported or run to make one, and every supported Python gives the same.
"""

from __future__ import annotations

import ast
import hashlib
import posixpath
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .corpus import location
from .corpus.names import folded
from .corpus.reading import Corpus
from .corpus.suite import Suite
from .verdicts.results import CaseResult, GateResult

Reader = Callable[[str], bytes | None]
"""Gives a file's bytes by its name from the project's root, or None if there is no such file."""

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef
_WITHOUT_EFFECT = ("ctx", "kind", "type_comment", "annotation", "returns", "msg")
_FILE_NAME = re.compile(r"[^\n\0:*?]{1,200}\.\w{1,8}")


def gate_fingerprints(corpus: Corpus, gates: Sequence[GateResult]) -> list[str]:
    """A digest for each gate, in order, of its tests, their references and the limits that they report."""
    read = cache(reader(corpus.root))
    candidates = {case["path"] for gate in gates for case in gate["cases"]}
    code = SuiteCode(corpus.root, read, corpus.names(), candidates)

    def parts(case: CaseResult) -> list[str]:
        references = [_file_digest(read(name) or b"") for name in case["references"]]
        return [code.outline(function_of(case["id"])).digest, *references]

    def digest(gate: GateResult) -> str:
        # A limit may come from anywhere. On the recorded artifacts it does not depend on the candidate.
        measured = (each for result in gate["artifacts"] for each in result["measurements"])
        limits = {f"{each['bound']} {each['limit']:.6g}" for each in measured}
        return _digest(sorted({part for case in gate["cases"] for part in parts(case)} | limits))

    return list(map(digest, gates))


def function_of(test: str) -> str:
    """A node id without its parameters."""
    file, separator, rest = test.partition("::")
    return file + separator + rest.partition("[")[0]


def reader(root: Path) -> Reader:
    def read(name: str) -> bytes | None:
        try:
            return (root / name).read_bytes()
        except (OSError, ValueError):
            return None

    return read


@dataclass(frozen=True)
class Outline:
    """What the code of one test function says, with all that it uses of the suite."""

    digest: str
    spelling: str
    """A digest that other names do change. It is never stored."""
    is_gate: bool
    defects: frozenset[str]
    """The defects that it names."""
    constants: tuple[tuple[str, str], ...] = ()
    """The assignments of the source that it reads, each with its file."""


@dataclass(eq=False)
class _Module:
    """A parsed file, with what each of its global names is bound to."""

    name: str
    body: list[ast.stmt]
    statements: dict[str, list[ast.stmt]] = field(default_factory=dict)
    """For each name, the statements that define it or go on to change it."""
    imports: dict[str, str] = field(default_factory=dict)
    """For each imported name, its dotted origin. A relative one starts with dots."""
    stars: list[str] = field(default_factory=list)
    fixtures: dict[str, _Function] = field(default_factory=dict)


class SuiteCode:
    """The modules of one version of a project, parsed when they are first needed."""

    def __init__(
        self, root: Path, read: Reader, defects: Iterable[str], candidates: Collection[str] = ()
    ) -> None:
        self.read, self.suite, self.candidates = read, Suite(root), candidates
        self.defects = {folded(name): name for name in defects}
        pythonpath = location.words((location.settings_in(root) or {}).get("pythonpath", []))
        self._import_roots = [*pythonpath, "src"]
        self._modules: dict[str, _Module | None] = {}
        self._outlines: dict[str, Outline] = {}

    def outline(self, test: str) -> Outline:
        """The outline of the function with this node id. One that cannot be found has its file's digest."""
        if test not in self._outlines:
            file, *names = test.split("::")
            try:
                found = _Walk(self).outline(module, names) if (module := self.module(file)) else None
            except RecursionError:
                found = None
            whole = "" if found else _file_digest(self.read(file) or b"")
            self._outlines[test] = found or Outline(whole, whole, True, frozenset())
        return self._outlines[test]

    def gates_in(self, file: str) -> list[str]:
        """The node ids of the functions that look like gates, for a module that pytest could not collect."""

        def tests(prefix: str, body: Iterable[ast.stmt]) -> Iterator[str]:
            for node in body:
                if isinstance(node, ast.ClassDef):
                    yield from tests(f"{prefix}::{node.name}", node.body)
                elif _is_test(node):
                    yield f"{prefix}::{_name_of(node)}"

        module = self.module(file)
        return [test for test in tests(file, module.body if module else ()) if self.outline(test).is_gate]

    def effects(self, file: str) -> list[str]:
        """What a module does when it is imported, apart from binding its own names."""
        module = self.module(file)
        return [ast.dump(each) for each in (module.body if module else ()) if not _only_binds(each)]

    def module(self, name: str) -> _Module | None:
        if name not in self._modules:
            self._modules[name] = None
            if (data := self.read(name)) is not None:
                with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                    self._modules[name] = _indexed(_Module(name, ast.parse(data).body))
        return self._modules[name]

    def conftests(self, module: _Module) -> list[_Module]:
        """Those that apply to the module, the nearest first."""
        names = (posixpath.join(folder, "conftest.py") for folder in _folders_above(module.name))
        return [found for name in names if name != module.name and (found := self.module(name))]

    def imported(self, importer: _Module, dotted: str) -> tuple[_Module, list[str]] | None:
        """The innermost module of the project that a dotted name leads through, and the names after it."""
        level, parts = len(dotted) - len(dotted.lstrip(".")), dotted.lstrip(".").split(".")
        above = _folders_above(importer.name)
        homes = above[level - 1 : level] if level else [*above, *self._import_roots]
        for end in range(len(parts), -1 if level else 0, -1):
            for home in homes:
                stem = posixpath.normpath(posixpath.join(home, *parts[:end]))
                if found := self.module(f"{stem}.py") or self.module(f"{stem}/__init__.py"):
                    return found, parts[end:]
        return None

    def is_of_the_suite(self, module: _Module) -> bool:
        """A module that imports this package holds checks, wherever it lies."""
        origins = (*module.imports.values(), *module.stars)
        return self.suite.holds(module.name) or any(each.startswith("pytest_redfirst") for each in origins)


class _Walk:
    """Writes one test as a list of words, and after it each definition of the suite that it reaches.

    A name that the project chose is written as a number, in the order of first use, so renaming it changes
    nothing. Names of other libraries are written in full. Of the project's source only constants are read,
    since they may be limits: its functions are what the gate judges, and not part of the gate.
    """

    def __init__(self, code: SuiteCode) -> None:
        self._code = code
        self._words: list[str] = []
        self._numbers: dict[object, int] = {}
        self._reached: dict[ast.AST, _Module] = {}
        self._fixture_homes: list[tuple[_Module, dict[str, _Function]]] = []
        self._defects: set[str] = set()
        self._is_gate = False
        # These three describe the definition that is being written.
        self._module = _Module("", [])
        self._scope: ast.AST = ast.Pass()
        self._locals: set[str] = set()

    def outline(self, module: _Module, names: list[str]) -> Outline | None:
        body = module.body
        classes: list[ast.ClassDef] = []
        for name in names:
            node = next((each for each in reversed(body) if _name_of(each) == name), None)
            if isinstance(node, ast.ClassDef):
                body, classes = node.body, [*classes, node]
            elif node or classes:
                # A test that the class inherits is reached through its bases.
                self._reached[node or classes[-1]] = module
        if not self._reached:
            return None
        for each in classes:
            members = [member for member in each.body if not _is_test(member) and not _is_text(member)]
            self._reached |= dict.fromkeys([*each.decorator_list, *each.bases, *members], module)
            self._fixture_homes.insert(0, (module, _indexed(_Module("", each.body)).fixtures))
        for home in (module, *self._code.conftests(module)):
            self._fixture_homes.append((home, home.fixtures))
            self._reached |= {each: home for each in home.body if _applies_unasked(each)}
        written = 0
        while waiting := list(self._reached.items())[written:]:
            for self._scope, self._module in waiting:
                self._locals = set(filter(None, map(_bound_by, ast.walk(self._scope))))
                if not isinstance(self._scope, _Definition):
                    self._locals -= self._module.statements.keys()
                self._write(self._scope)
            written += len(waiting)
        constants = tuple(
            (home.name, ast.unparse(node))
            for node, home in self._reached.items()
            if not self._code.is_of_the_suite(home)
        )
        spelling = _digest([*map(ast.dump, self._reached), *self._words])
        return Outline(_digest(self._words), spelling, self._is_gate, frozenset(self._defects), constants)

    def _write(self, node: object) -> None:
        match node:
            case list():
                self._words.append("[")
                for each in node:
                    if not _is_text(each):
                        self._write(each)
                self._words.append("]")
            case ast.Name() | ast.Attribute():
                self._write_name(node)
            case ast.arg(arg=name):
                self._write_argument(name)
            case ast.Constant(value=str(text)):
                self._write_text(text)
            case ast.Call():
                self._write_call(node)
            case ast.Import() | ast.ImportFrom():
                pass
            case ast.AST():
                self._words.append(type(node).__name__)
                for key, value in sorted(ast.iter_fields(node), key=lambda each: each[0]):
                    if key == "name" and value:
                        self._number(self._scope, value)
                    # Later Pythons add fields, which are empty in code that the earlier ones can run.
                    elif key not in _WITHOUT_EFFECT and value is not None and value != []:
                        self._words.append(key)
                        self._write(value)
            case _:
                self._words.append(ascii(node))

    def _number(self, *key: object) -> None:
        self._words.append(f"#{self._numbers.setdefault(key, len(self._numbers))}")

    def _write_argument(self, name: str) -> None:
        self._number(self._scope, name)
        self._is_gate |= name == "gate"
        for module, fixtures in self._fixture_homes:
            if name in fixtures:
                self._reached.setdefault(fixtures[name], module)
        if name in self._module.imports:
            self._follow(self._module, [name])

    def _write_name(self, node: ast.expr) -> bool:
        """True if the name is another library's, or the `gate` fixture."""
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        self._is_gate |= "red_first" in (*attributes, getattr(node, "id", ""))
        if not isinstance(node, ast.Name):
            self._write(node)
        elif node.id in self._locals:
            self._number(self._scope, node.id)
        elif isinstance(rest := self._follow(self._module, [node.id, *attributes]), str):
            self._words.append(rest)
            return True
        else:
            attributes = rest
        for attribute in attributes:
            self._number(attribute)
        return isinstance(node, ast.Name) and node.id == "gate"

    def _follow(self, module: _Module, parts: list[str], depth: int = 0) -> list[str] | str:
        """Reach what a dotted name means, and give the attributes after it, or a library's full name."""
        name, *rest = parts or [""]
        is_of_the_suite = self._code.is_of_the_suite(module)
        if statements := module.statements.get(name):
            self._number(module, name)
            for statement in statements:
                if is_of_the_suite or _is_constant(statement):
                    self._reached.setdefault(statement, module)
            return rest
        origins = [module.imports[name]] if name in module.imports else [f"{s}.{name}" for s in module.stars]
        for origin in origins if depth < 20 else ():
            found = self._code.imported(module, ".".join([origin, *rest]))
            if found and (name in module.imports or found[0].statements.keys() & found[1][:1]):
                return self._follow(*found, depth + 1)
        if depth and not is_of_the_suite:
            self._number(module, name)
            return rest
        return ".".join([module.imports.get(name, name), *rest])

    def _write_call(self, call: ast.Call) -> None:
        self._words.append("Call")
        is_library = self._write_name(call.func)
        arguments = list(call.args)
        if arguments and ast.unparse(call.func).endswith(("parametrize", "usefixtures")):
            self._write_arguments_named_by(arguments.pop(0))
        self._write(arguments)
        for keyword in call.keywords:
            if is_library:
                self._words.append(str(keyword.arg))
            else:
                self._number(keyword.arg)
            if keyword.arg == "fixture":
                self._write_arguments_named_by(keyword.value)
            else:
                self._write(keyword.value)

    def _write_arguments_named_by(self, node: ast.expr) -> None:
        for each in ast.walk(node):
            if isinstance(each, ast.Constant):
                for name in re.findall(r"\w+", str(each.value)):
                    self._write_argument(name)
            elif isinstance(each, ast.Name):
                self._write_name(each)

    def _write_text(self, text: str) -> None:
        """A defect's name counts for nothing, and a data file of the suite for what it holds."""
        if defect := self._code.defects.get(folded(text)):
            self._defects.add(defect)
            self._words.append("defect")
            return
        for folder in (posixpath.dirname(self._module.name), "") if _FILE_NAME.fullmatch(text) else ():
            name = posixpath.normpath(posixpath.join(folder, text))
            is_data = self._code.suite.holds(name) and name not in self._code.candidates
            if is_data and (data := self._code.read(name)) is not None:
                self._words.append(_file_digest(data))
                return
        # The marker's options name parameters in braces.
        for number, part in enumerate(re.split(r"\{(\w+)\}", text)):
            if number % 2:
                self._number(self._scope, part)
            else:
                self._words.append(ascii(part))


def _indexed(module: _Module) -> _Module:
    for statement in module.body:
        if isinstance(statement, _Definition):
            names = {statement.name}
        elif isinstance(statement, ast.Expr):
            # As in `LIMITS.update(...)`.
            names = {ast.unparse(statement).partition(".")[0]} & module.statements.keys()
        else:
            targets = [each for each in ast.walk(statement) if isinstance(getattr(each, "ctx", 0), ast.Store)]
            names = {re.split(r"\W", ast.unparse(each))[0] for each in targets}
            names |= {each.name for each in ast.walk(statement) if isinstance(each, _Definition)}
        for name in names:
            module.statements.setdefault(name, []).append(statement)
        if isinstance(statement, _Function):
            for decorator in map(ast.unparse, statement.decorator_list):
                if decorator.partition("(")[0].endswith("fixture"):
                    renamed = re.search(r"\bname='(\w+)'", decorator)
                    module.fixtures[renamed[1] if renamed else statement.name] = statement
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom):
                _index_import(module, node)
    return module


def _index_import(module: _Module, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        if isinstance(node, ast.Import):
            first = alias.name.partition(".")[0]
            module.imports[alias.asname or first] = alias.name if alias.asname else first
        elif alias.name == "*":
            module.stars.append("." * node.level + (node.module or ""))
        else:
            origin = ".".join(filter(None, [node.module, alias.name]))
            module.imports[alias.asname or alias.name] = "." * node.level + origin


def _name_of(node: ast.AST) -> str:
    return node.name if isinstance(node, _Definition) else ""


def _bound_by(node: ast.AST) -> str | None:
    """The local name that this node of a definition binds."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.ExceptHandler():
            return node.name
    return node.name if isinstance(node, _Definition) and node.col_offset else None


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, _Function) and node.name.startswith("test")


def _is_text(node: object) -> bool:
    """A docstring."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _only_binds(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return all(isinstance(each, ast.Name) for each in statement.targets)
    return isinstance(statement, _Definition | ast.Import | ast.ImportFrom | ast.AnnAssign) or _is_text(
        statement
    )


def _is_constant(statement: ast.stmt) -> bool:
    """An assignment of plain data that has a number in it."""
    nodes = list(ast.walk(statement))
    return (
        isinstance(statement, ast.Assign | ast.AnnAssign)
        and any(isinstance(each, ast.Constant) and isinstance(each.value, int | float) for each in nodes)
        and all(ast.unparse(each.func) == "dict" for each in nodes if isinstance(each, ast.Call))
    )


def _applies_unasked(statement: ast.stmt) -> bool:
    """A fixture, a mark or a hook that bears on a test which does not name it."""
    if isinstance(statement, _Function):
        is_autouse = any("autouse=True" in ast.unparse(each) for each in statement.decorator_list)
        return is_autouse or statement.name in ("pytest_generate_tests", "setup_module", "setup_function")
    return isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "pytestmark"


def _folders_above(name: str) -> list[str]:
    parts = name.split("/")[:-1]
    return ["/".join(parts[:end]) for end in range(len(parts), -1, -1)]


def _file_digest(data: bytes) -> str:
    """The same on a checkout that converts line endings."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _digest(words: Iterable[str]) -> str:
    return _file_digest("\n".join(words).encode())
