from __future__ import annotations

import sys
from typing import Any

import pytest

from ..requirements import unimportable
from .adapter import Adapter, Observer


class Plugin(Adapter):
    """Shows the recorder what pytest-check swallows."""

    def missing(self) -> list[str]:
        return unimportable("pytest_check.context_manager:CheckContextManager.__exit__")

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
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
