"""Finding the project and its corpus from any folder, by pytest's rules and without importing pytest."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from ..errors import CorpusError
from . import DEFAULT_CORPUS, corpus_folder

# In pytest's order. With each: its section, and whether the file counts even without that section.
CONFIGURATION = {
    "pytest.toml": ("pytest", True),
    ".pytest.toml": ("pytest", True),
    "pytest.ini": ("pytest", True),
    ".pytest.ini": ("pytest", True),
    "pyproject.toml": ("pytest", False),
    "tox.ini": ("pytest", False),
    "setup.cfg": ("tool:pytest", False),
}
# What marks a root where there is no configuration, the strongest first.
_WITHOUT_CONFIGURATION = (["pyproject.toml"], ["setup.py"], [DEFAULT_CORPUS, ".git"])


def locate(start: Path) -> tuple[Path, Path]:
    """The project's root, and its corpus folder, which need not exist yet."""
    folders = [start, *start.parents]
    for folder in folders:
        if (settings := settings_in(folder)) is not None:
            return folder, corpus_folder(folder, str(settings.get("redfirst_corpus", DEFAULT_CORPUS)))
    root = unconfigured_root(start)
    return root, corpus_folder(root, DEFAULT_CORPUS)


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
    section, always = CONFIGURATION[path.name]
    settings: dict[str, Any] | None
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".toml":
            import tomllib

            tables = tomllib.loads(text)
            settings = (tables if always else tables.get("tool", {})).get(section)
            settings = settings.get("ini_options", settings) if settings else settings
        else:
            import iniconfig

            ini = iniconfig.IniConfig(str(path), text)
            settings = dict(ini[section].items()) if section in ini else None
    except Exception as error:
        raise CorpusError(f"{path} cannot be read, so the corpus cannot be found: {error}") from None
    return {} if settings is None and always else settings
