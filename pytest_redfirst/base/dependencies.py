"""Which of the changed files can bear on a gate. If none can, the base's gates need not run.

A module is taken to use each module whose name it has among its words, so the answer errs towards running.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import cache

from ..corpus import location
from ..corpus.suite import Suite
from ..verdicts.results import GateResult
from .differences import CONFIGURATION, Differences

_MAY_HOLD_A_GATE = re.compile(rb"red_first|\bgate\b")
_MODULE_ENDS = (".py", "/__init__.py")
_WORD = re.compile(r"\w+|\*\.\w+")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")


class Dependencies:
    """Sorts the changed files into the tests and the source, and finds those on which gates depend."""

    def __init__(
        self,
        base: Differences,
        gates: Iterable[GateResult],
        approved: Collection[str],
        options: Iterable[str],
        plugins: Iterable[str],
    ) -> None:
        results = [case for gate in gates for case in gate["cases"]]
        gate_files = {case["id"].partition("::")[0] for case in results}
        self._base = base
        self._plugins = tuple(f"/{name.replace('.', '/')}{end}" for name in plugins for end in _MODULE_ENDS)
        self._references = {name for case in results for name in case["references"]}
        self.candidates = {case["path"] for case in results} - self._references
        roots = (base.root, base.corpus.root)
        self._suites = [Suite(root) for root in roots]
        settings = [location.settings_in(root) for root in roots]
        self._is_reconfigured = settings[0] != settings[1]
        self._options = " ".join([*options, *map(str, settings)])
        self._text = cache(self._both_versions)
        modules = [name for name in base.changed if name.endswith(".py")]
        self.gate_files = {*gate_files, *filter(self._held_a_gate, modules)}
        """The test modules with gates, of today or of the base."""
        # pytest-regressions and pytest-datadir keep a module's data in a folder of its name.
        self._data_folders = tuple(f"{file.removesuffix('.py')}/" for file in self.gate_files)
        changed = base.changed.keys() - approved
        self.needed = self._needed_among(changed - self.candidates)
        """The changed files that a gate may import or read."""
        self.changed = {name for name in changed if name in self.needed or not name.startswith("../")}
        """Those, and all other changed files of the project. A run of the base undoes some or all of them."""

    def is_of_the_tests(self, name: str) -> bool:
        """Whether the base's tests bring their own version of this file when they judge today's source."""
        if name in location.CONFIGURATION:
            return self._is_reconfigured
        return (
            name in self._references
            or name in self.gate_files
            or (self.is_plugin(name) and self._base.changed.get(name) is not None)
            or name.startswith(self._data_folders)
            or self._base.is_in_corpus(name)
            or any(suite.holds(name) for suite in self._suites)
            or (name.endswith(".py") and "pytest_redfirst" in self._text(name))
            or (name.endswith(CONFIGURATION) and name in self._options)
        )

    def is_plugin(self, name: str) -> bool:
        """Whether `-p` names this module."""
        return f"/{name}".endswith(self._plugins)

    def _needed_among(self, changed: Iterable[str]) -> set[str]:
        names = [name for name in changed if name in self._references or not self._base.is_in_corpus(name)]
        if not names:
            return set()
        reached = self._reached_modules()
        texts = [self._text(name) for name in reached]
        quoted = set(_WORD.findall(" ".join([self._options, *_STRING.findall("\n".join(texts))])))
        # A test may get its gate from a fixture, a base class or a hook, and then does not look like one.
        has_gate_helpers = any(
            _MAY_HOLD_A_GATE.search(self._base.read(name) or b"")
            for name in reached - self.gate_files
            if self.is_of_the_tests(name)
        )

        def is_needed(name: str) -> bool:
            if name.endswith(".py"):
                is_test = self._base.changed[name] is not None and self.is_test_module(name)
                return name in reached or (has_gate_helpers and is_test)
            if name in self._references or (self.is_of_the_tests(name) and not name.startswith("../")):
                return True
            *folders, file = name.split("/")
            stem, suffix = posixpath.splitext(file)
            # Snapshot plugins name their files after the test.
            is_named = stem.startswith("test") or f"*{suffix}" in quoted
            return is_named or any(_is_among(part, quoted) for part in (*folders, stem))

        return set(filter(is_needed, names))

    def _reached_modules(self) -> set[str]:
        modules = self._base.modules()
        waiting = {name: self._names_to_import(name, modules) for name in modules}
        new = self.gate_files | {name for name, parts in waiting.items() if not parts}
        reached: set[str] = set()
        words = set(_WORD.findall(self._options))
        while new:
            reached |= new
            for name in new:
                waiting.pop(name, None)
                words.update(_WORD.findall(self._text(name)))
            new = {name for name, parts in waiting.items() if parts <= words}
        return reached

    def _names_to_import(self, name: str, modules: Collection[str]) -> set[str]:
        """The words without which nobody imports or runs it. pytest loads some with none."""
        folder, file = posixpath.split(name)
        is_test = any(suite.holds(name) for suite in self._suites)
        if is_test and file in ("conftest.py", "__init__.py") and not name.startswith("../"):
            return set()
        parts = [] if file in ("__init__.py", "__main__.py") else [file.removesuffix(".py")]
        if not parts or (not is_test and f"{folder}/__init__.py" in modules):
            parts.append(posixpath.basename(folder))
        return set(_WORD.findall(" ".join(parts)))

    def is_test_module(self, name: str) -> bool:
        return any(suite.is_module(name) for suite in self._suites) and not name.endswith("conftest.py")

    def _held_a_gate(self, name: str) -> bool:
        return self.is_test_module(name) and bool(_MAY_HOLD_A_GATE.search(self._base.read(name) or b""))

    def _both_versions(self, name: str) -> str:
        base = self._base.read(name) if name in self._base.changed else None
        return b"\n".join([self._base.read_today(name) or b"", base or b""]).decode(errors="replace")


def _is_among(part: str, words: set[str]) -> bool:
    return bool(own := set(_WORD.findall(part))) and own <= words
