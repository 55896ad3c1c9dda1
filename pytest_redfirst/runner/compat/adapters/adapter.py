"""What an adapter for another plugin may do, and what it is given."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import pytest

from ....verdicts.results import Cause


class Observer(Protocol):
    """The recorder of one trial, as an adapter sees it."""

    def saw(self, raised: BaseException) -> None: ...
    def saw_error(self, cause: Cause, message: str) -> None: ...
    def saw_baseline(self) -> None: ...


class Adapter:
    """Keeps one plugin from taking a trial for a real test. Each method does nothing unless overridden."""

    def __init__(self, config: pytest.Config, new_folder: Callable[[], Path]) -> None:
        self.config = config
        self.new_folder = new_folder

    def missing(self) -> list[str]:
        """The plugin's private names that the adapter needs and does not find. They refuse the gate."""
        return []

    def concerns(self, test: pytest.Function) -> bool:
        """Whether the plugin could act on the test. The answer may not rest on a private name."""
        return True

    def is_updating(self) -> bool:
        """Whether the user asked the plugin to write its baselines."""
        return False

    def write_baselines(self) -> None:
        """Called before the project is copied, for a plugin that would write them only as the run ends."""

    def before_gate_call(self, test: pytest.Function) -> None:
        """Each trial of this call of `gate` must meet the baseline that is next in line now."""

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
        """What `patch` changes is undone after the trial."""

    def after_body(self, test: pytest.Function, recorder: Observer) -> None:
        """Called in a trial when the test's body has run, before its failure is judged."""

    def before_real_test(self, test: pytest.Function, patch: pytest.MonkeyPatch) -> None:
        """What `patch` changes is undone as the test's protocol ends."""


def no_baseline(plugin: str, flag: str) -> str:
    return f"{plugin} has no baseline to compare with. Create it from the candidate: pytest {flag}"


def keep(patch: pytest.MonkeyPatch, owner: Any, *names: str) -> None:
    """Let the trial change copies of these containers."""
    for name in names:
        patch.setattr(owner, name, getattr(owner, name).copy())
