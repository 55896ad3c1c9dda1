"""Every child loads this module with `-p`. It builds and registers the plugin that the parent asked for."""

import gc
import pickle
from collections.abc import Generator
from pathlib import Path

import pytest

from .channel import REQUEST, Channel


def pytest_addoption(parser: pytest.Parser) -> None:
    # This is the first hook that is called, and no code of the project has run yet.
    gc.freeze()
    gc.enable()
    # A child of a child also inherits its parent's folder, after its own.
    parser.addoption("--sandbox-folder", type=Path, action="append")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    # The xdist workers of a child inherit its command line, but only the child answers.
    if not hasattr(config, "workerinput"):
        folder = config.option.sandbox_folder[0]
        plugin, request, location = pickle.loads((folder / REQUEST).read_bytes())
        config.pluginmanager.register(plugin(config, Channel(folder, request, location)))
    return (yield)
