from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

from ...execute.recorder import Recorder
from . import Adapter, no_baseline

_FLAGS = ("force_regen", "regen_all")


class Plugin(Adapter):
    def concerns(self, test: pytest.Function) -> bool:
        return hasattr(self.config.option, "force_regen")

    def is_updating(self) -> bool:
        return any(self.config.getoption(flag, False) for flag in _FLAGS)

    @cached_property
    def _modules(self) -> list[Any]:
        kinds = ("data", "dataframe", "file", "image", "ndarrays")
        return [import_module(f"pytest_regressions.{kind}_regression") for kind in kinds]

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        common = import_module("pytest_regressions.common")
        check = common.perform_regression_check

        def read_only_check(*args: Any, **kwargs: Any) -> None:
            __tracebackhide__ = True
            given = inspect.signature(check).bind(*args, **kwargs).arguments
            dump: Callable[[Path], None] = given["dump_fn"]
            obtained = self.new_folder() / f"obtained{given['extension']}"

            def dump_all_but_baselines(path: Path) -> None:
                if path != obtained:
                    recorder.saw_error("no-baseline", no_baseline("pytest-regressions", "--force-regen"))
                    pytest.fail(f"{path} is missing")
                dump(path)

            given |= {flag: False for flag in _FLAGS if flag in given}
            check(**given | {"dump_fn": dump_all_but_baselines, "obtained_filename": obtained})

        for module in self._modules:
            patch.setattr(module, "perform_regression_check", read_only_check)
        for flag in _FLAGS:
            patch.setattr(self.config.option, flag, False)
        # Failed checks are offered for review, where one could be accepted as the baseline.
        patch.setattr(common, "record_failed_check", lambda *_: None, raising=False)
