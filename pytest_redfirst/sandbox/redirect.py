"""Makes a Python process import the copy of the project wherever it would have imported the project.

Changing directory is not enough, and neither is PYTHONPATH: editable installs add finders of their own, and a
wheel lies in site-packages. So a finder stands first, lets the others find each module, and moves what they
found to the same place in the copy. An audit hook then notes whatever still reaches today's files, and
refuses writes to the user's tree.

This file is copied out as `sitecustomize.py`, which every Python that the tests start loads first. It must
not import this package, which may itself be the project. Nor pathlib: each process pays for its imports.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
from _thread import get_ident
from importlib import machinery, util
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any, SupportsIndex, TypedDict

    from ..verdicts.old_code import NoteKind

    class Plan(TypedDict):
        """What the parent tells each process about the copy."""

        moves: list[tuple[str, str]]
        changed: list[str]
        todays: list[tuple[str, int]]
        revived: list[str]
        commands: list[str]
        root: str
        top: str
        copy: str
        notes: str


_WRITING = os.O_WRONLY | os.O_RDWR
_ALTERING = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.rename": 2, "shutil.rmtree": 1}
"""Audit events, with the number of their first arguments that are paths."""


def _inside(path: str, folder: str) -> bool:
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(folder).rstrip(os.sep) + os.sep)


def _words(line: str) -> list[str]:
    """Windows starts a process from one line, in which a program's path with spaces is in quotes."""
    program, _, rest = line[1:].partition('"') if line.startswith('"') else line.partition(" ")
    return [program, *rest.split()]


def fingerprint(path: str) -> tuple[str, int]:
    """A module's name and content, which its copies elsewhere share."""
    from binascii import crc32

    folder, name = os.path.split(path)
    with FileIO(path) as file:
        return os.path.basename(folder) if name == "__init__.py" else name, crc32(file.readall())


class Places:
    """Where the project's files are in the copy."""

    def __init__(self, moves: Sequence[Sequence[str]]) -> None:
        self._moves = sorted(moves, key=lambda move: -len(move[0]))
        """Pairs of paths. The longest that holds a path decides; one that leads to itself is an exception."""
        self._real_folders: dict[str, str] = {}

    def moved(self, path: str) -> str:
        """The path's place in the copy, or the path itself if it has none."""
        folder, name = os.path.split(os.path.abspath(path))
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        real = os.path.join(self._real_folders[folder], name)
        for source, target in self._moves:
            if _inside(real, source):
                return path if source == target else target + real[len(source) :]
        return path

    def moved_folder(self, path: str) -> str:
        if not os.path.isabs(path):
            return path
        real = os.path.realpath(path)
        return path if self.moved(real) == real else self.moved(real)


class Finder:
    """The first import finder. It asks the others for a module, and moves their answer into the copy."""

    def __init__(self, places: Places, revived: Sequence[str], auditor: Auditor) -> None:
        self._auditor = auditor
        self._seeking: set[tuple[int, str]] = set()
        self._places = places
        self._revived = revived
        """Modules and packages that only the artifact has, so that no installation knows of them."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        # Another finder may, like this one, ask all the rest.
        if (search := (get_ident(), name)) in self._seeking:
            return None
        self._seeking.add(search)
        try:
            for finder in list(sys.meta_path):
                if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                    return self._auditor.importing(self._in_the_copy(spec))
        finally:
            self._seeking.remove(search)
        ending = os.sep + name.replace(".", os.sep)
        homes = [os.path.dirname(each) for each in self._revived if each.endswith((ending, ending + ".py"))]
        spec = machinery.PathFinder.find_spec(name, homes) if homes else None
        return spec and self._auditor.importing(spec)

    def _in_the_copy(self, spec: machinery.ModuleSpec) -> machinery.ModuleSpec:
        folders = list(spec.submodule_search_locations or ())
        if not (spec.has_location and spec.origin):
            if (moved := [self._places.moved(folder) for folder in folders]) != folders:
                spec.submodule_search_locations = moved
            return spec
        origin = self._places.moved(spec.origin)
        if origin == spec.origin:
            return spec
        if os.path.isfile(origin):
            # A loader that is tied to no one file, as pytest's is, must go on rewriting assertions.
            loader = None if hasattr(spec.loader, "path") else spec.loader
            inside = [os.path.dirname(origin)] if folders else None
            found = util.spec_from_file_location(
                spec.name, origin, loader=loader, submodule_search_locations=inside
            )
        else:
            home = os.path.dirname(os.path.dirname(origin) if folders else origin)
            found = machinery.PathFinder.find_spec(spec.name, [home])
        if found is None:
            raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
        return found


class _FinderFirst(list):  # type: ignore[type-arg]
    """pytest puts its own finder first, and would load a plugin from where it is installed."""

    def insert(self, index: SupportsIndex, finder: object) -> None:
        super().insert(index or 1, finder)


class Auditor:
    """An audit hook. It writes a note for each way in which today's code got in, or may have."""

    def __init__(self, places: Places, plan: Plan) -> None:
        self._places, self._plan = places, plan
        self._usual_hook = sys.excepthook
        self._noted_use = False
        self._changed = {os.path.normcase(path) for path in plan["changed"]}
        self._names = {os.path.basename(path) for path in self._changed}

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._running(getattr(arguments[0], "co_filename", ""))
        elif event == "open" and not isinstance(arguments[0], int):
            path = os.fsdecode(arguments[0])
            if arguments[2] & _WRITING:
                self._writing(path, os.path.realpath(path))
            elif arguments[1] or os.path.isabs(path):
                self.reading(path)
        elif event in _ALTERING:
            for path in map(os.fsdecode, arguments[: _ALTERING[event]]):
                folder, name = os.path.split(os.path.abspath(path))
                self._writing(path, os.path.join(os.path.realpath(folder), name))
        elif event == "_winapi.CopyFile2":  # How `shutil.copy2` works on Windows from Python 3.12 on.
            self.reading(arguments[0])
            self._writing(arguments[1], os.path.realpath(arguments[1]))
        elif event == "subprocess.Popen":
            self._starting(arguments[1], arguments[3])

    def importing(self, spec: machinery.ModuleSpec) -> machinery.ModuleSpec:
        """A test may see a failed import only as an exit code, and be red for it."""
        loader = spec.loader
        if isinstance(loader, machinery.SourceFileLoader) and _inside(loader.path, self._plan["copy"]):
            execute = loader.exec_module

            def exec_module(module: ModuleType) -> None:
                try:
                    execute(module)
                except (ImportError, SyntaxError) as error:
                    self._note("import", spec.name, f"{type(error).__name__}: {error}")
                    raise

            loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec

    def uncaught(self, kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        if isinstance(error, (ImportError, SyntaxError)):
            self._note("import", getattr(error, "name", None) or "a script", f"{kind.__name__}: {error}")
        self._usual_hook(kind, error, traceback)

    def reading(self, path: str) -> bool:
        """False if the file has the name of one of the artifact's, and is another."""
        if os.path.normcase(os.path.basename(path)) not in self._names:
            return True
        real = os.path.realpath(path)
        if os.path.normcase(real) in self._changed:
            if not self._noted_use:
                self._note("used", real)
            self._noted_use = True
        elif os.path.normcase(self._places.moved(real)) in self._changed:
            self._note("leak", real)
        else:
            return False
        return True

    def _running(self, path: str) -> None:
        if not self.reading(path) and os.path.isfile(path) and fingerprint(path) in self._plan["todays"]:
            self._note("duplicate", path)

    def _writing(self, path: str, real: str) -> None:
        root, top, copy = self._plan["root"], self._plan["top"], self._plan["copy"]
        if _inside(real, copy) or "__pycache__" in real:
            return
        if _inside(real, root):
            is_refused = self._places.moved(real) != real
        else:
            is_refused = _inside(real, top) and _inside(os.path.abspath(path), copy)
        if is_refused:
            self._note("refused", real)
            raise PermissionError(13, "A run on recorded code may not write to the working tree", real)

    def _starting(self, command: Any, environment: Any) -> None:
        is_line = isinstance(command, (str, bytes, os.PathLike))
        words = _words(os.fsdecode(command)) if is_line else [os.fsdecode(word) for word in command]
        search_path = (os.environ if environment is None else environment).get("PYTHONPATH", "")
        options = "".join(word for word in words[1:3] if word[:1] == "-" and word[1:].isalpha())
        program = os.path.basename(words[0]) if words else ""
        is_isolated = "python" in program and not set(options).isdisjoint("IES")
        is_python = "python" in program or program.endswith(".py") or program in self._plan["commands"]
        if is_isolated or (is_python and os.path.dirname(__file__) not in os.fsdecode(search_path)):
            self._note("isolated", " ".join(words)[:80])

    def _note(self, kind: NoteKind, subject: str, detail: str = "") -> None:
        try:
            # Not `open`, which the running test may have replaced with a mock.
            with FileIO(self._plan["notes"], "a") as notes:
                notes.write(f"{(kind, subject, detail)!a}\n".encode())
        except OSError:
            pass


def _install(here: str) -> None:
    with FileIO(os.path.join(here, "plan")) as file:
        plan = marshal.loads(file.readall())
    places = Places(plan["moves"])
    sys.path[:] = map(places.moved_folder, sys.path)
    auditor = Auditor(places, plan)
    sys.meta_path = _FinderFirst([Finder(places, plan["revived"], auditor), *sys.meta_path])
    for module in list(sys.modules.values()):
        auditor.reading(getattr(module, "__file__", None) or "")
    sys.addaudithook(auditor)
    sys.excepthook = auditor.uncaught


def _run_the_hidden_sitecustomize(here: str) -> None:
    spec = machinery.PathFinder.find_spec(__name__, sys.path[sys.path.index(here) + 1 :])
    if spec and spec.loader:
        spec.loader.exec_module(util.module_from_spec(spec))


if __name__ == "sitecustomize":
    # Collecting garbage takes a tenth of the time that importing pytest does. `child` turns it on again.
    if "pytest_redfirst.sandbox.child" in getattr(sys, "orig_argv", ()):
        gc.disable()
    _install(os.path.dirname(__file__))
    _run_the_hidden_sitecustomize(os.path.dirname(__file__))
