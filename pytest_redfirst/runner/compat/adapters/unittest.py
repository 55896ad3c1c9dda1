from __future__ import annotations

import pytest

from ..exceptions import UNITTEST_PHASES
from ..requirements import unimportable
from .adapter import Adapter, Observer


class Plugin(Adapter):
    """Keeps `expectedFailure` from excusing a trial."""

    def missing(self) -> list[str]:
        return unimportable(*(f"unittest:TestCase.{name}" for name in UNITTEST_PHASES))

    def concerns(self, test: pytest.Function) -> bool:
        return isinstance(test.parent, pytest.Class)

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
        # `expectedFailure` is unittest's xfail mark, and excuses only the candidate.
        for owner in (test.cls, test.function):
            if getattr(owner, "__unittest_expecting_failure__", False):
                patch.setattr(owner, "__unittest_expecting_failure__", False)
