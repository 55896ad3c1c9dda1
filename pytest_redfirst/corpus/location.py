"""Finding the project and its corpus from any folder, by pytest's rules and without importing pytest."""

from __future__ import annotations

import os
import re
import shlex
from itertools import pairwise
from pathlib import Path
from typing import Any

# Only the version is taken from this package, which imports nothing else. `pytest` would load all of it.
from _pytest import version_tuple

from ..errors import CorpusError
from . import DEFAULT_CORPUS, corpus_folder

CONFIGURATION = (
    "pytest.toml",
    ".pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
)
"""The files that can configure pytest, in the order in which it tries them."""

# pytest 9 added pytest.toml and [tool.pytest], and takes an empty .pytest.ini for a configuration.
_IS_PYTEST_9 = version_tuple[:1] >= (9,)
_OVERRIDES_COUNT_IN_ADDOPTS = version_tuple[:2] >= (9, 1)
_OVERRIDE = re.compile(r"(?:--override-ini=|-[qvsxl]*o=?)(\w+)=(.*)", re.DOTALL)

# What marks a root where there is no configuration, the strongest first.
_WITHOUT_CONFIGURATION = (["pyproject.toml"], ["setup.py"], [DEFAULT_CORPUS, ".git"])


def locate(start: Path, options: str = "") -> tuple[Path, Path]:
    """The project's root, and its corpus folder, which need not exist yet. `options` are pytest's."""
    found = ((folder, settings_in(folder)) for folder in (start, *start.parents))
    root, settings = next((each for each in found if each[1] is not None), (None, None))
    root = root or unconfigured_root(start)
    settings = _overridden(settings or {}, options)
    return root, corpus_folder(root, str(settings.get("redfirst_corpus", DEFAULT_CORPUS)))


def locate_for_a_run(start: Path) -> tuple[Path, Path]:
    """As `locate`, for a pytest that is started from this process and so reads its PYTEST_ADDOPTS."""
    return locate(start, os.environ.get("PYTEST_ADDOPTS", ""))


def settings_for_a_run(root: Path) -> dict[str, Any]:
    return _overridden(settings_in(root) or {}, os.environ.get("PYTEST_ADDOPTS", ""))


def _overridden(settings: dict[str, Any], options: str) -> dict[str, Any]:
    """The settings after each `-o name=value` in `addopts`, and then in the options."""
    given = _overrides(options)
    addopts = (settings | given).get("addopts", "") if _OVERRIDES_COUNT_IN_ADDOPTS else ""
    return settings | _overrides(addopts) | given


def _overrides(options: object) -> dict[str, str]:
    # An option's value is in its own word or in the next one.
    pairs = pairwise(["", *words(options)])
    found = (_OVERRIDE.fullmatch(word) or _OVERRIDE.fullmatch(f"{before}={word}") for before, word in pairs)
    return {each[1]: each[2] for each in found if each}


def unconfigured_root(start: Path) -> Path:
    """With no configuration: where pytest would put its rootdir if it were run at the project's top."""
    folders = [start, *start.parents]
    for names in _WITHOUT_CONFIGURATION:
        for folder in folders:
            if any((folder / name).exists() for name in names):
                return folder
    return start


def settings_in(folder: Path) -> dict[str, Any] | None:
    """pytest's settings, if the folder has a file that pytest would take them from."""
    found = (_settings(folder / name) for name in CONFIGURATION if (folder / name).is_file())
    return next((settings for settings in found if settings is not None), None)


def words(setting: object) -> list[str]:
    """A setting that holds several words, which is a list in TOML and is split as by a shell otherwise."""
    if isinstance(setting, list):
        return list(map(str, setting))
    try:
        return shlex.split(str(setting))
    except ValueError as error:
        raise CorpusError(f"pytest's setting {setting!r} cannot be read: {error}.") from None


def _settings(path: Path) -> dict[str, Any] | None:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return _toml_settings(path, text) if path.suffix == ".toml" else _ini_settings(path, text)
    except Exception as error:
        raise CorpusError(f"{path} cannot be read, so the corpus cannot be found: {error}") from None


def _toml_settings(path: Path, text: str) -> dict[str, Any] | None:
    import tomllib

    if path.name != "pyproject.toml":
        return dict(tomllib.loads(text).get("pytest", {})) if _IS_PYTEST_9 else None
    table = dict(tomllib.loads(text).get("tool", {}).get("pytest", {}))
    ini_options = table.pop("ini_options", None)
    if table and _IS_PYTEST_9:
        return table
    return None if ini_options is None else dict(ini_options)


def _ini_settings(path: Path, text: str) -> dict[str, Any] | None:
    import iniconfig

    ini = iniconfig.IniConfig(str(path), text)
    section = "tool:pytest" if path.name == "setup.cfg" else "pytest"
    if section in ini:
        return dict(ini[section].items())
    return {} if path.name == "pytest.ini" or (path.name == ".pytest.ini" and _IS_PYTEST_9) else None
