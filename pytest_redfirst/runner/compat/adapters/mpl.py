from __future__ import annotations

import sys
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ...execute.recorder import Recorder
from . import Adapter, keep, no_baseline


class Plugin(Adapter):
    @cached_property
    def _comparison(self) -> Any:
        plugins = self.config.pluginmanager.get_plugins()
        return next((each for each in plugins if type(each).__name__ == "ImageComparison"), None)

    def concerns(self, test: pytest.Function) -> bool:
        return bool(self._comparison and test.get_closest_marker("mpl_image_compare"))

    def is_updating(self) -> bool:
        plugin = self._comparison
        return bool(plugin and (plugin.generate_dir or plugin.generate_hash_library))

    def restrain(self, test: pytest.Function, recorder: Recorder, patch: pytest.MonkeyPatch) -> None:
        plugin = self._comparison
        if generated := plugin.generate_dir:
            patch.setattr(plugin, "get_baseline_directory", lambda _: Path(generated))
        keep(patch, plugin, "_generated_hash_library")
        patch.setattr(plugin, "generate_dir", None)
        patch.setattr(plugin, "generate_hash_library", None)
        patch.setattr(plugin, "results_dir", self.new_folder())
        patch.setattr(plugin, "_test_results", {})
        patch.setattr(plugin, "return_value", {})

    def inspect(self, test: pytest.Function, recorder: Recorder) -> None:
        plugin = self._comparison
        for summary in plugin._test_results.values():
            if "missing" in (summary["hash_status"], summary["hash_status"] or summary["image_status"]):
                recorder.saw_error("no-baseline", no_baseline("pytest-mpl", "--mpl-generate-path=FOLDER"))
        for figure in plugin.return_value.values():
            sys.modules["pytest_mpl.plugin"].close_mpl_figure(figure)
