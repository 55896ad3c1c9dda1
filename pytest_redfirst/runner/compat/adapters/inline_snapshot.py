from __future__ import annotations

import sys
from typing import Any

import pytest

from ..requirements import lacking, unimportable
from .adapter import Adapter, Observer, keep, no_baseline

_SOURCE = "inline_snapshot._core._inline_snapshot"


def _state() -> Any:
    return sys.modules["inline_snapshot.pytest_plugin"].state()


class Plugin(Adapter):
    """Keeps inline-snapshot from writing what a trial compares."""

    def missing(self) -> list[str]:
        if missing := unimportable("inline_snapshot.pytest_plugin:state"):
            return missing
        names = ("active", "update_flags.to_set", "snapshots", "missing_values", "incorrect_values")
        missing = lacking(_state(), *names, "all_problems")
        if not missing and self.is_updating():
            source = ("create_inline_snapshot", "snapshot_key", "undefined")
            return unimportable(*(f"{_SOURCE}:{name}" for name in source))
        return missing

    def is_updating(self) -> bool:
        return bool(_state().active and _state().update_flags.to_set())

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
        state = _state()
        if state.update_flags.create or state.update_flags.fix:
            source, updated = sys.modules[_SOURCE], state.snapshots

            # The source is rewritten only when the run ends, but the proof must meet the candidate's value.
            def value_to_be_written(written: object) -> object:
                new = getattr(updated.get(source.snapshot_key(sys._getframe(3))), "new_value", None)
                value = source.undefined if new is None else new._eval()
                value = written if value is source.undefined else value
                state.missing_values += value is source.undefined
                return value

            patch.setattr(source, "create_inline_snapshot", value_to_be_written)
        patch.setattr(state, "active", True)
        patch.setattr(state, "update_flags", type(state.update_flags)())
        patch.setattr(state, "snapshots", {})
        patch.setattr(state, "missing_values", 0)
        patch.setattr(state, "incorrect_values", 0)
        keep(patch, state, "all_problems")

    def after_body(self, test: pytest.Function, recorder: Observer) -> None:
        state = _state()
        if state.snapshots:
            recorder.saw_baseline()
        if state.missing_values:
            recorder.saw_error("no-baseline", no_baseline("inline-snapshot", "--inline-snapshot=create"))
        # Left as they are, these would fail the teardown too, and a red would look like a crash.
        state.missing_values = state.incorrect_values = 0
