"""Other plugins that would take a proof run for the real thing.

Snapshot plugins would store a rejected artifact as the truth, or fail for want of a baseline in a way that
looks red. None of them has a switch for one run, so each module here reaches into one plugin, and only for
the length of a proof run.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

from ...execute.recorder import Recorder

# The module that shows that a plugin is loaded, and ours for it.
_MODULES = {
    "syrupy": "syrupy",
    "pytest_regressions.plugin": "regressions",
    "inline_snapshot.pytest_plugin": "inline_snapshot",
    "pytest_mpl.plugin": "mpl",
    "pytest_check.plugin": "check",
    "allure_pytest.listener": "allure",
    "hypothesis": "hypothesis",
    "unittest": "unittest",
}


class Adapter:
    def __init__(self, config: pytest.Config, new_folder: Callable[[], Path]) -> None:
        self.config = config
        self.new_folder = new_folder

    def concerns(self, test: pytest.Function) -> bool:
        return True

    def is_updating(self) -> bool:
        """Whether the user asked the plugin to write its baselines."""
        return False

    def write_baselines(self) -> None:
        """Called before the project is copied, for a plugin that would write them only as the run ends."""

    def rewind_to_here(self, test: pytest.Function) -> None:
        """Called as `gate` is: each of its runs must meet the baseline that is next in line now."""

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        """Called before a proof run. What `patch` changes is undone after it."""

    def await_verdict(self, test: pytest.Function, patch: pytest.MonkeyPatch) -> None:
        """Called before the real test. What `patch` changes is undone as its protocol ends."""

    def inspect(self, test: pytest.Function, recorder: Recorder) -> None:
        """Called when the test's body has run, before its failure is judged."""


def no_baseline(plugin: str, flag: str) -> str:
    return f"{plugin} has no baseline to compare with. Create it from the candidate: pytest {flag}"


def keep(patch: pytest.MonkeyPatch, owner: Any, *names: str) -> None:
    """Let the run change copies of these containers."""
    for name in names:
        patch.setattr(owner, name, getattr(owner, name).copy())


class Adapters:
    def __init__(self, config: pytest.Config, new_folder: Callable[[], Path]) -> None:
        self._present: list[Adapter] = [
            import_module(f".{ours}", __name__).Plugin(config, new_folder)
            for theirs, ours in _MODULES.items()
            if theirs in sys.modules
        ]
        self.are_updating = any(adapter.is_updating() for adapter in self._present)

    def rewind_to_here(self, test: pytest.Function) -> None:
        for adapter in self._present:
            adapter.rewind_to_here(test)

    def write_baselines(self) -> None:
        for adapter in self._present:
            adapter.write_baselines()

    @contextmanager
    def awaiting_verdict(self, test: pytest.Item) -> Iterator[None]:
        with pytest.MonkeyPatch.context() as patch:
            for adapter in self._present:
                if isinstance(test, pytest.Function) and adapter.concerns(test):
                    adapter.await_verdict(test, patch)
            yield

    def restrained(self, test: pytest.Function, recorder: Recorder) -> AbstractContextManager[None]:
        concerned = [adapter for adapter in self._present if adapter.concerns(test)]
        return _restrained(concerned, test, recorder) if concerned else nullcontext()

    def inspect(self, test: pytest.Function, recorder: Recorder) -> None:
        for adapter in self._present:
            if adapter.concerns(test):
                adapter.inspect(test, recorder)


@contextmanager
def _restrained(adapters: list[Adapter], test: pytest.Function, recorder: Recorder) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for adapter in adapters:
            adapter.restrain(test, recorder, patch)
        yield
