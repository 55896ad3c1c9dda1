from __future__ import annotations

import sys
from functools import cached_property
from typing import Any

import pytest

from ...execute.recorder import Recorder
from . import Adapter, keep

_OUTPUTS = ("report_result", "report_container", "report_attached_file", "report_attached_data")


class Plugin(Adapter):
    @cached_property
    def _listener(self) -> Any:
        return self.config.pluginmanager.get_plugin("allure_listener")

    def concerns(self, test: pytest.Function) -> bool:
        return self._listener is not None

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        for name in _OUTPUTS:
            patch.setattr(sys.modules["allure_commons"].plugin_manager.hook, name, lambda **_: None)
        if running := self._result(test):
            keep(patch, running, "steps", "attachments")

    def await_verdict(self, test: pytest.Function, patch: pytest.MonkeyPatch) -> None:
        """Allure writes a result as the protocol ends or, if it is still open then, once it is logged."""
        close = self._listener._cache.pop

        def leave_open(key: object) -> Any:
            if key is not test.nodeid:
                return close(key)
            # It names a test during the setup, which a refused one never has.
            result, utils = self._result(test), sys.modules["allure_pytest.utils"]
            result.fullName = result.fullName or utils.allure_full_name(test)
            result.historyId = result.historyId or utils.md5(test.nodeid)
            return None

        patch.setattr(self._listener._cache, "pop", leave_open)

    def _result(self, test: pytest.Function) -> Any:
        key = self._listener._cache.get(test.nodeid)
        return key and self._listener.allure_logger.get_test(key)
