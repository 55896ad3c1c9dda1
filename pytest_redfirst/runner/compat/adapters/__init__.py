"""Adapters for the plugins that would take a trial for a real test.

A snapshot plugin would store a rejected artifact as the truth, or fail for want of a baseline in a way that
looks red. None of them has a switch for one run, so each module here reaches into one plugin, and only for
the length of a trial. To add one, write a subclass of `Adapter` named `Plugin`, and list its module below.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path

import pytest

from ..requirements import complaint
from .adapter import Adapter, Observer

# For each package that registers a plugin with pytest, our module.
_PLUGINS = {
    "syrupy": "syrupy",
    "pytest_regressions": "regressions",
    "inline_snapshot": "inline_snapshot",
    "pytest_mpl": "mpl",
    "pytest_check": "check",
    "allure_pytest": "allure",
}
# These act on a test with or without a plugin, once they are imported.
_LIBRARIES = ("hypothesis", "unittest")


class Adapters:
    """The adapters for what this run has loaded, called as one."""

    def __init__(self, config: pytest.Config, new_folder: Callable[[], Path]) -> None:
        registered = {getattr(each, "__name__", "") for each in config.pluginmanager.get_plugins()}
        packages = {name.partition(".")[0] for name in registered}
        modules = {theirs: ours for theirs, ours in _PLUGINS.items() if theirs in packages}
        modules |= {name: name for name in _LIBRARIES if name in sys.modules}
        self._working: list[Adapter] = []
        self._complaints: dict[Adapter, str] = {}
        for package, module in modules.items():
            adapter = import_module(f".{module}", __name__).Plugin(config, new_folder)
            if missing := adapter.missing():
                self._complaints[adapter] = complaint(package, missing)
            else:
                self._working.append(adapter)
        self.are_updating = any(adapter.is_updating() for adapter in self._working)

    def fault(self, test: pytest.Item) -> str:
        """Why no trial of the test would be safe. Empty if one would."""
        concerned = (
            message
            for adapter, message in self._complaints.items()
            if isinstance(test, pytest.Function) and adapter.concerns(test)
        )
        return next(concerned, "")

    def _concerned(self, test: pytest.Item) -> list[Adapter]:
        return [each for each in self._working if isinstance(test, pytest.Function) and each.concerns(test)]

    def write_baselines(self) -> None:
        for adapter in self._working:
            adapter.write_baselines()

    def before_gate_call(self, test: pytest.Function) -> None:
        for adapter in self._concerned(test):
            adapter.before_gate_call(test)

    def after_body(self, test: pytest.Function, recorder: Observer) -> None:
        for adapter in self._concerned(test):
            adapter.after_body(test, recorder)

    def during_trial(self, test: pytest.Function, recorder: Observer) -> AbstractContextManager[None]:
        if not (concerned := self._concerned(test)):
            return nullcontext()
        return _patched(concerned, lambda each, patch: each.before_trial(test, recorder, patch))

    def during_real_test(self, test: pytest.Item) -> AbstractContextManager[None]:
        if not isinstance(test, pytest.Function):
            return nullcontext()
        return _patched(self._concerned(test), lambda each, patch: each.before_real_test(test, patch))


@contextmanager
def _patched(adapters: list[Adapter], call: Callable[[Adapter, pytest.MonkeyPatch], None]) -> Iterator[None]:
    patch = pytest.MonkeyPatch()
    try:
        for adapter in adapters:
            call(adapter, patch)
        yield
    finally:
        patch.undo()
