"""What counts as a test file. `reject` keeps these out of old code, and the agents' hooks let them change."""

from __future__ import annotations

import re
from fnmatch import fnmatch
from pathlib import Path

from . import location

_USUAL_MODULES = ["test_*.py", "*_test.py", "tests.py"]
_FOLDERS = re.compile(r"(test|testing)/|(.*/)?(tests|testdata|__snapshots__)/", re.IGNORECASE)
_MAYBE_FOLDER = re.compile(r"(.*[-_])?(tests?|testing|specs?|e2e)([-_].*)?", re.IGNORECASE)
"""Source may have such a name too, as `django/test` does. It counts only with a test module in it."""


class Suite:
    """Tells a project's tests from its source by pytest's settings. Names start from the root, with `/`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._has_module: dict[str, bool] = {}
        settings = location.settings_for_a_run(root)
        self._patterns = location.words(settings.get("python_files", _USUAL_MODULES))
        self._testpaths = [Path(each).as_posix() for each in location.words(settings.get("testpaths", []))]

    def is_module(self, name: str) -> bool:
        """Whether pytest would load the file as a test module or a conftest."""
        file = name.rpartition("/")[2]
        patterns = self._patterns
        if not any(fnmatch(name, f"{folder}/*") for folder in self._testpaths):
            # `python_files = *.py` says nothing of a file outside `testpaths`, or there would be no source.
            patterns = [each for each in patterns if each not in ("*", "*.py")]
        return file == "conftest.py" or (
            file.endswith(".py")
            and any(
                fnmatch(f"/{name}", f"*/{each}") if "/" in each else fnmatch(file, each) for each in patterns
            )
        )

    def is_needed_for_a_gate(self, name: str) -> bool:
        """Whether the file is a test module or configures pytest."""
        return self.is_module(name) or name in location.CONFIGURATION

    def holds(self, name: str) -> bool:
        """Whether the file is a test module, configures pytest, or is a helper or data among the tests."""
        if self.is_needed_for_a_gate(name) or _FOLDERS.match(name):
            return True
        folders = [each.as_posix() for each in Path(name).parents if _MAYBE_FOLDER.fullmatch(each.name)]
        for folder in set(folders) - self._has_module.keys():
            files = (self._root / folder).glob("*.py")
            self._has_module[folder] = any(self.is_module(f"{folder}/{file.name}") for file in files)
        return any(self._has_module[folder] for folder in folders)
