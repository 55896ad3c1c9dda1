from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import Any

import pytest

from ..exceptions import message_of
from ..requirements import lacking, unimportable
from .adapter import Adapter, Observer, keep, no_baseline

_FLAGS = ("update_snapshots", "update_new_snapshots_only")
_NEXT_IN_LINE = pytest.StashKey[list[tuple[Any, int]]]()


def _assertion_class() -> Any:
    return sys.modules["syrupy.assertion"].SnapshotAssertion


class Plugin(Adapter):
    """Keeps syrupy from writing or counting what a trial compares."""

    def missing(self) -> list[str]:
        session = ("_assertions", "_queued_snapshot_writes", "recall_snapshot", "flush_snapshot_write_queue")
        missing = lacking(self.config, "_syrupy") or lacking(self._session, *session)
        missing += lacking(self.config.option, _FLAGS[0])
        if absent := unimportable("syrupy.assertion:SnapshotAssertion.__dataclass_fields__"):
            return missing + absent
        fields = SimpleNamespace(**_assertion_class().__dataclass_fields__)
        return missing + lacking(
            fields, _FLAGS[0], "_executions", "_execution_results", "_execution_name_index"
        )

    @property
    def _session(self) -> Any:
        return self.config._syrupy  # type: ignore[attr-defined]

    def is_updating(self) -> bool:
        return any(self.config.getoption(flag, False) for flag in _FLAGS)

    def write_baselines(self) -> None:
        self._session.flush_snapshot_write_queue()

    def before_gate_call(self, test: pytest.Function) -> None:
        held = [each for each in test.funcargs.values() if isinstance(each, _assertion_class())]
        test.stash[_NEXT_IN_LINE] = [(each, each._executions) for each in held]

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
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

    def after_body(self, test: pytest.Function, recorder: Observer) -> None:
        for assertion in self._session._assertions:
            for result in assertion.executions.values():
                recorder.saw_baseline()
                if result.exception:
                    recorder.saw_error("crash", f"syrupy could not compare: {message_of(result.exception)}")
                elif result.recalled_data is None:
                    recorder.saw_error("no-baseline", no_baseline("syrupy", "--snapshot-update"))
