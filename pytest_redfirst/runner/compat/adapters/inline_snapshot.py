from __future__ import annotations

import sys
from typing import Any

import pytest

from ...execute.recorder import Recorder
from . import Adapter, keep, no_baseline


def _state() -> Any:
    return sys.modules["inline_snapshot.pytest_plugin"].state()


class Plugin(Adapter):
    def is_updating(self) -> bool:
        return bool(_state().active and _state().update_flags.to_set())

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        state = _state()
        source = sys.modules.get("inline_snapshot._core._inline_snapshot")
        if source and (state.update_flags.create or state.update_flags.fix):
            updated = state.snapshots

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

    def inspect(self, test: pytest.Function, recorder: Recorder) -> None:
        state = _state()
        if state.missing_values:
            recorder.saw_error("no-baseline", no_baseline("inline-snapshot", "--inline-snapshot=create"))
        # Left as they are, these would fail the teardown too, and a red would look like a crash.
        state.missing_values = state.incorrect_values = 0
