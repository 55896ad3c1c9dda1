from __future__ import annotations

import pytest

from ...execute.recorder import Recorder
from . import Adapter


class Plugin(Adapter):
    def concerns(self, test: pytest.Function) -> bool:
        return isinstance(test.parent, pytest.Class)

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        # `expectedFailure` is unittest's xfail mark, and excuses only the candidate.
        for owner in (test.cls, test.function):
            if getattr(owner, "__unittest_expecting_failure__", False):
                patch.setattr(owner, "__unittest_expecting_failure__", False)
