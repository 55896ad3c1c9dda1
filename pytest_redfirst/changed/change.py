"""All that can be known of a change without running anything."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from .. import git
from ..corpus.sources import Changes
from ..corpus.suite import Suite
from ..revision import merge_base
from ..verdicts.changed import WAIVER
from . import functions, source, tests
from .files import File, Role, changed_files
from .selection import ChangedTests
from .syntax import Module, Pair, Shapes, is_same


class Change:
    """The difference between the merge base and the working tree, committed or not.

    The files are read once, before any test can write to the tree. The rest is worked out on demand.
    """

    def __init__(self, root: Path, ref: str, left_out: Collection[Path]) -> None:
        self.root, self.ref = root, ref
        self.commit = merge_base(root, ref, "--redfirst-changed")
        self.files = changed_files(root, self.commit, left_out)
        self._suite = Suite(root)
        self._modules = {
            file.name: (Module(file.old_name, file.old), Module(file.name, file.new))
            for file in self.files
            if file.is_python and file.role != "packaging"
        }
        has_moves = any(file.is_python and file.name != file.old_name for file in self.files)
        self._shapes = Shapes(source.renamed_modules(self.files), has_moves=has_moves)

    def of_role(self, *roles: Role) -> list[File]:
        """The files of these roles that say something else than they did."""
        return [file for file in self._edited if file.role in roles]

    @cached_property
    def _edited(self) -> list[File]:
        return [
            file
            for file in self.files
            if file.old != file.new
            and not (file.name in self._modules and is_same(*self._modules[file.name], self._shapes))
        ]

    def _versions(self, files: Iterable[File]) -> list[tuple[Module, Module]]:
        return [self._modules[file.name] for file in files if file.is_python]

    @cached_property
    def changes_code(self) -> bool:
        code = self.of_role("code")
        if self.functions or not all(file.is_python for file in code):
            return True
        return not source.is_only_rearranged(self._versions(code), self._shapes)

    @cached_property
    def functions(self) -> list[Pair]:
        return functions.changed_functions(self._versions(self.of_role("code")), self._shapes)

    def is_all_in(self, function: Pair) -> bool:
        """Whether nothing but this function changed in the code."""
        code = self.of_role("code", "compiled")
        if len(code) != 1 or function.old is None:
            return False
        return is_same(function.old.module, Module(code[0].name, functions.undone(function)), self._shapes)

    def base_source(self, test_files: Collection[str]) -> Changes:
        """What to lay over a copy to undo the change. `test_files` are those that gave pytest a test."""
        undone = [
            file
            for file in self.files
            if file.role in ("code", "compiled") and (file.is_python or file.name not in test_files)
        ]
        edited = {file.name for file in self._edited}
        changes = source.at_the_base(self.root, undone, [f.name for f in undone if f.name not in edited])
        for name in test_files:
            if old := changes.get(name):
                changes[name] = source.with_todays_doctests(name, old, self._modules[name][1])
        return changes if edited.intersection(changes) else {}

    @cached_property
    def tests(self) -> ChangedTests:
        edits = tests.edits(self._versions(self.of_role("test")), self._shapes)
        # A helper's class may hold tests, which run in the modules that inherit from it.
        inherited = {file for file, name in edits if ".test" in name}
        old_examples = {each for old, _ in self._modules.values() for each in tests.examples_in(old)}
        old_examples |= {
            tests.examples(file.old.decode(errors="replace"))
            for file in self.files
            if file.old and not file.is_python and b">>>" in file.old
        }
        present = [
            file
            for file in self.files
            if file.new is not None
            and file.role != "packaging"
            and (
                file.role == "test"
                or not file.is_python
                or tests.examples_in(self._modules[file.name][1]) - old_examples
            )
        ]
        return ChangedTests(
            files={file.name for file in present} | self._modules_near(inherited),
            edits=edits,
            edited={file.name: file.old is None for file in present if file.old != file.new},
            old_examples=old_examples,
        )

    @cached_property
    def asks_more(self) -> bool:
        """Whether the test files, their helpers or their data hold something that they did not hold."""
        files = [file for file in self.of_role("test") if not file.is_python or self._is_loaded(file.name)]
        has_new_data = any(not file.is_python and file.new is not None for file in files)
        return has_new_data or tests.asks_more(self._versions(files))

    def _is_loaded(self, name: str) -> bool:
        """Among the tests there may be Python that no test uses, such as the samples for a type checker."""
        path = PurePosixPath(name)
        return self._suite.is_module(name) or path.stem == "__init__" or bool(self._mentions(path.stem))

    def wider_modules(self) -> set[str]:
        """The changed test modules, and the modules beside changed fixtures, helpers and data."""
        return self._modules_near(
            file.name for file in self.of_role("test") if file.new or not self._suite.is_module(file.name)
        )

    def _modules_near(self, names: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for path in map(PurePosixPath, names):
            if self._suite.is_module(str(path)) and path.name != "conftest.py":
                found |= {str(path), *self._mentions(f"{path.stem} import")}
                continue
            modules = [each for each in map(PurePosixPath, self._test_code) if each.name != "conftest.py"]
            # Snapshot plugins name a file or a folder after the test module that owns it.
            owners = {part.partition(".")[0] for part in path.parts}
            for folder in path.parents:
                if near := [each for each in modules if each.is_relative_to(folder)]:
                    found.update(map(str, [each for each in near if each.stem in owners] or near))
                    break
        return found

    def _mentions(self, words: str) -> list[str]:
        return [name for name, text in self._test_code.items() if words.encode() in text]

    @cached_property
    def _test_code(self) -> dict[str, bytes]:
        """Today's test modules and conftest files."""
        listing = git.names(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.py")
        paths = {name: self.root / name for name in listing if self._suite.is_module(name)}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}

    def waiver(self) -> str:
        """The reasons that the change's own commits give for having no failing test."""
        trailers = f"--format=%(trailers:key={WAIVER},valueonly,unfold)"
        said = git.run(self.root, "log", "--no-show-signature", trailers, f"{self.commit}..HEAD", "--")
        return "; ".join(filter(None, map(str.strip, said.decode(errors="replace").splitlines())))

    def fix_commit(self) -> tuple[str, str] | None:
        """The hash and subject of the commit that holds the whole change to the code, if one does."""
        names: Sequence[str] = [file.name for file in self.of_role("code")]
        request = "\n".join([f"{self.commit}..HEAD", "--", *names, ""]).encode(errors="surrogateescape")
        options = ("--no-show-signature", "--no-merges", "--format=%h %s", "--stdin")
        commits = git.run(self.root, "--literal-pathspecs", "log", *options, input=request).splitlines()
        if len(commits) != 1 or not names:
            return None
        commit, _, subject = commits[0].decode(errors="replace").partition(" ")
        since = git.names(self.root, "diff", "-z", "--name-only", "--no-renames", "--relative", commit, "--")
        since += git.names(self.root, "ls-files", "-z", "--others", "--exclude-standard")
        return (commit, subject) if set(since).isdisjoint(names) else None
