from __future__ import annotations

import sys
from typing import Any

import pytest

from ..requirements import lacking
from .adapter import Adapter, Observer

_SETTINGS = "_hypothesis_internal_use_settings"
_ORIGINAL_SETTINGS = "_hypothesis_internal_unwrapped_settings"


class Plugin(Adapter):
    """Makes a trial repeatable, with no shrinking and no saved examples."""

    def missing(self) -> list[str]:
        hypothesis: Any = sys.modules["hypothesis"]
        return lacking(hypothesis.settings()(lambda: None), _SETTINGS)

    def concerns(self, test: pytest.Function) -> bool:
        is_given: bool = sys.modules["hypothesis"].is_hypothesis_test(test.function)
        return is_given

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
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

    def after_body(self, test: pytest.Function, recorder: Observer) -> None:
        for left_for_the_summary in ("hypothesis_statistics", "_hypothesis_failing_examples"):
            test.__dict__.pop(left_for_the_summary, None)
