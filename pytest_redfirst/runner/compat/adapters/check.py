from __future__ import annotations

import sys
from typing import Any

import pytest

from ...execute.recorder import Recorder
from . import Adapter


class Plugin(Adapter):
    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        manager = sys.modules["pytest_check.context_manager"].CheckContextManager
        swallow = manager.__exit__

        # `with check:` turns any exception into a failed check, a crash too.
        def look_and_swallow(
            self: object, kind: object, error: BaseException | None, traceback: object
        ) -> Any:
            if error is not None:
                recorder.saw(error)
            return swallow(self, kind, error, traceback)

        patch.setattr(manager, "__exit__", look_and_swallow)
