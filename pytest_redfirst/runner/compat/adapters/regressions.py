from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

from ..requirements import lacking, unimportable
from .adapter import Adapter, Observer, no_baseline

_KINDS = ("data", "dataframe", "file", "image", "ndarrays")
_FLAGS = ("force_regen", "regen_all")


class Plugin(Adapter):
    """Makes the checks of pytest-regressions read-only during a trial."""

    def missing(self) -> list[str]:
        modules = ["common", *(f"{kind}_regression" for kind in _KINDS)]
        checks = (f"pytest_regressions.{module}:perform_regression_check" for module in modules)
        if missing := unimportable(*checks) + lacking(self.config.option, *_FLAGS):
            return missing
        taken = inspect.signature(import_module("pytest_regressions.common").perform_regression_check)
        return [
            name for name in ("dump_fn", "extension", "obtained_filename") if name not in taken.parameters
        ]

    def is_updating(self) -> bool:
        return any(self.config.getoption(flag, False) for flag in _FLAGS)

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
        common = import_module("pytest_regressions.common")
        check = common.perform_regression_check

        def read_only_check(*args: Any, **kwargs: Any) -> None:
            __tracebackhide__ = True
            recorder.saw_baseline()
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

        for kind in _KINDS:
            module = sys.modules[f"pytest_regressions.{kind}_regression"]
            patch.setattr(module, "perform_regression_check", read_only_check)
        for flag in _FLAGS:
            patch.setattr(self.config.option, flag, False)
        # Failed checks are offered for review, where one could be accepted as the baseline.
        patch.setattr(common, "record_failed_check", lambda *_: None, raising=False)
