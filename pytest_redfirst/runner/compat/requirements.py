"""Checking, before any gate runs, that the private names which proofs rely on are still there."""

from __future__ import annotations

from importlib import import_module
from operator import attrgetter

import pytest

_OF_PYTEST = (
    "_pytest.nodes:Node",
    "_pytest.runner:runtestprotocol",
    "_pytest.skipping:evaluate_skip_marks",
    "_pytest.python:async_fail",
    "_pytest.unittest:TestCaseFunction._excinfo",
    "_pytest.junitxml:xml_key",
    "_pytest.fixtures:FixtureDef.finish",
    "_pytest.main:Session.gethookproxy",
)
_OF_A_TEST = (
    "_fixtureinfo.name2fixturedefs",
    "_request._fixture_defs",
    "stash._storage",
    "session._fixturemanager.getfixturedefs",
    "session._setupstate.stack",
    "session._setupstate.teardown_exact",
)


def lacking(owner: object, *paths: str) -> list[str]:
    """Those of the dotted attribute paths that `owner` does not have."""
    missing = []
    for path in paths:
        try:
            attrgetter(path)(owner)
        except AttributeError:
            missing.append(path)
    return missing


def unimportable(*names: str) -> list[str]:
    """Those of the names, each written `module:attribute.path`, that are not there."""
    missing = []
    for name in names:
        module, _, path = name.partition(":")
        try:
            attrgetter(path)(import_module(module))
        except (ImportError, AttributeError):
            missing.append(f"{module}.{path}")
    return missing


def complaint(package: str, missing: list[str]) -> str:
    return (
        f"This version of {package} has no {', '.join(missing)}, which a proof relies on. Upgrade "
        f"pytest-redfirst, or install an earlier {package}."
    )


def fault_of_pytest(config: pytest.Config, test: pytest.Item) -> str:
    """Why this pytest cannot prove a gate. Empty if it can."""
    missing = unimportable(*_OF_PYTEST)
    if isinstance(test, pytest.Function):
        missing += lacking(test, *_OF_A_TEST)
    if config.pluginmanager.has_plugin("tmpdir"):
        missing += lacking(config, "_tmp_path_factory")
    return complaint("pytest", missing) if missing else ""
