from __future__ import annotations

import sys
from functools import cached_property
from typing import Any

import pytest

from ..requirements import lacking, unimportable
from .adapter import Adapter, Observer, keep

_OUTPUTS = ("report_result", "report_container", "report_attached_file", "report_attached_data")


class Plugin(Adapter):
    """Keeps trials out of Allure's results, and lets a refused gate fail there."""

    def missing(self) -> list[str]:
        if not self.config.getoption("allure_report_dir", None):
            return []
        listener = lacking(self._listener, "_cache.pop", "_cache.get", "allure_logger.get_test")
        hooks = [f"allure_commons:plugin_manager.hook.{name}" for name in _OUTPUTS]
        return listener + unimportable(
            *hooks, "allure_pytest.utils:allure_full_name", "allure_pytest.utils:md5"
        )

    @cached_property
    def _listener(self) -> Any:
        return self.config.pluginmanager.get_plugin("allure_listener")

    def concerns(self, test: pytest.Function) -> bool:
        return bool(self.config.getoption("allure_report_dir", None))

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
        for name in _OUTPUTS:
            patch.setattr(sys.modules["allure_commons"].plugin_manager.hook, name, lambda **_: None)
        if running := self._result(test):
            keep(patch, running, "steps", "attachments")

    def before_real_test(self, test: pytest.Function, patch: pytest.MonkeyPatch) -> None:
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
