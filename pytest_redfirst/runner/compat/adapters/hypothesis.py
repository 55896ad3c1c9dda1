from __future__ import annotations

import sys
from typing import Any

import pytest

from ...execute.recorder import Recorder
from . import Adapter

_SETTINGS = "_hypothesis_internal_use_settings"
_ORIGINAL_SETTINGS = "_hypothesis_internal_unwrapped_settings"


class Plugin(Adapter):
    def concerns(self, test: pytest.Function) -> bool:
        return hasattr(test.function, _SETTINGS)

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        function = test.function
        hypothesis: Any = sys.modules["hypothesis"]
        usual = getattr(function, _SETTINGS)
        if hypothesis.HealthCheck.differing_executors not in usual.suppress_health_check:
            # For the candidate too: each run of a method has an instance of its own.
            suppressed = [*usual.suppress_health_check, hypothesis.HealthCheck.differing_executors]
            setattr(
                function, _SETTINGS, usual := hypothesis.settings(usual, suppress_health_check=suppressed)
            )
        # An expected failure is not worth shrinking or saving, and a proof must not depend on luck.
        phases = [phase for phase in usual.phases if phase.name in ("explicit", "generate", "target")]
        proving = hypothesis.settings(usual, database=None, derandomize=True, phases=phases, print_blob=False)
        patch.setattr(function, _SETTINGS, proving)
        patch.setattr(function, _ORIGINAL_SETTINGS, proving, raising=False)

    def inspect(self, test: pytest.Function, recorder: Recorder) -> None:
        for left_for_the_summary in ("hypothesis_statistics", "_hypothesis_failing_examples"):
            test.__dict__.pop(left_for_the_summary, None)
