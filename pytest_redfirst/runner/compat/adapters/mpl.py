from __future__ import annotations

import sys
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ..requirements import lacking, unimportable
from .adapter import Adapter, Observer, keep, no_baseline


class Plugin(Adapter):
    """Keeps pytest-mpl from writing a trial's figure as its baseline."""

    def missing(self) -> list[str]:
        missing = unimportable("pytest_mpl.plugin:ImageComparison", "pytest_mpl.plugin:close_mpl_figure")
        if missing or self._comparison is None:
            return missing
        written = ("generate_dir", "generate_hash_library", "_generated_hash_library", "results_dir")
        return lacking(self._comparison, *written, "get_baseline_directory", "_test_results", "return_value")

    @cached_property
    def _comparison(self) -> Any:
        kind = sys.modules["pytest_mpl.plugin"].ImageComparison
        return next(
            (each for each in self.config.pluginmanager.get_plugins() if isinstance(each, kind)), None
        )

    def concerns(self, test: pytest.Function) -> bool:
        return test.get_closest_marker("mpl_image_compare") is not None

    def is_updating(self) -> bool:
        plugin = self._comparison
        return bool(plugin and (plugin.generate_dir or plugin.generate_hash_library))

    def before_trial(self, test: pytest.Function, recorder: Observer, patch: pytest.MonkeyPatch) -> None:
        if (plugin := self._comparison) is None:
            return
        if generated := plugin.generate_dir:
            patch.setattr(plugin, "get_baseline_directory", lambda _: Path(generated))
        keep(patch, plugin, "_generated_hash_library")
        patch.setattr(plugin, "generate_dir", None)
        patch.setattr(plugin, "generate_hash_library", None)
        patch.setattr(plugin, "results_dir", self.new_folder())
        patch.setattr(plugin, "_test_results", {})
        patch.setattr(plugin, "return_value", {})

    def after_body(self, test: pytest.Function, recorder: Observer) -> None:
        if (plugin := self._comparison) is None:
            return
        recorder.saw_baseline()
        for summary in plugin._test_results.values():
            if "missing" in (summary["hash_status"], summary["hash_status"] or summary["image_status"]):
                recorder.saw_error("no-baseline", no_baseline("pytest-mpl", "--mpl-generate-path=FOLDER"))
        for figure in plugin.return_value.values():
            sys.modules["pytest_mpl.plugin"].close_mpl_figure(figure)
