from __future__ import annotations

from typing import Any

import pytest

from ...execute.recorder import Recorder, message_of
from . import Adapter, keep, no_baseline

_FLAGS = ("update_snapshots", "update_new_snapshots_only")
_NEXT_IN_LINE = pytest.StashKey[list[tuple[Any, int]]]()


class Plugin(Adapter):
    @property
    def _session(self) -> Any:
        return getattr(self.config, "_syrupy", None)

    def concerns(self, test: pytest.Function) -> bool:
        return self._session is not None

    def is_updating(self) -> bool:
        return any(self.config.getoption(flag, False) for flag in _FLAGS)

    def write_baselines(self) -> None:
        if self._session:
            self._session.flush_snapshot_write_queue()

    def rewind_to_here(self, test: pytest.Function) -> None:
        held = [each for each in test.funcargs.values() if type(each).__name__ == "SnapshotAssertion"]
        test.stash[_NEXT_IN_LINE] = [(each, each._executions) for each in held]  # type: ignore[attr-defined]

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        session = self._session
        held = test.stash.get(_NEXT_IN_LINE, [])
        patch.setattr(session, "_assertions", [assertion for assertion, _ in held])
        for owner in (self.config.option, *session._assertions):
            for flag in _FLAGS:
                if hasattr(owner, flag):
                    patch.setattr(owner, flag, False)
        for assertion, number in held:
            patch.setattr(assertion, "_executions", number)
            patch.setattr(assertion, "_execution_results", {})
            keep(patch, assertion, "_execution_name_index")
        recall = session.recall_snapshot

        # What the candidate has just updated is still queued, under the real test and not its clone.
        def recall_for_the_real_test(extension: object, test_location: Any, index: object) -> object:
            queued = (each for writes in session._queued_snapshot_writes.values() for each, _ in writes)
            real = next((each for each in queued if each.nodeid == test_location.nodeid), test_location)
            return recall(extension, real, index)

        patch.setattr(session, "recall_snapshot", recall_for_the_real_test)

    def inspect(self, test: pytest.Function, recorder: Recorder) -> None:
        for assertion in self._session._assertions:
            for result in assertion.executions.values():
                if result.exception:
                    recorder.saw_error("crash", f"syrupy could not compare: {message_of(result.exception)}")
                elif result.recalled_data is None:
                    recorder.saw_error("no-baseline", no_baseline("syrupy", "--snapshot-update"))
