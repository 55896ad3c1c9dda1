"""Gates for which pytest's protocol does nothing but build fixtures and call the test.

The protocol costs more than most checks. Where no mark or plugin acts on a test, and neither it nor its
fixtures can reach pytest through `request` (`tmp_path` aside), the whole proof runs within one clone's call.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from pathlib import Path

import pytest

from ..collect.gates import Case, MarkerGate, parameters
from ..compat import internals

_HOOKS_AROUND_A_TEST = (
    *("pytest_runtest_protocol", "pytest_runtest_setup", "pytest_runtest_call", "pytest_runtest_teardown"),
    *("pytest_runtest_makereport", "pytest_pyfunc_call", "pytest_fixture_setup"),
)
# These leave alone a synchronous test that has none of their marks or fixtures.
_IDLE_PLUGINS = frozenset(
    (
        *("_pytest", "pytest_redfirst", "xdist", "pytest_cov", "anyio", "pytest_asyncio", "pytest_mpl"),
        *("_hypothesis_pytestplugin", "pytest_rerunfailures", "pytest_subtests"),
    )
)
_IDLE_MARKS = frozenset(("red_first", "parametrize", "xfail", "skipif", "usefixtures"))


def is_bare(gate: MarkerGate) -> bool:
    if not gate.fixture or not isinstance(gate.owner, pytest.Function):
        return False
    config, hooks = gate.owner.config, gate.owner.ihook
    if config.pluginmanager.has_plugin("faulthandler") and float(config.getini("faulthandler_timeout") or 0):
        return False
    plugins = {
        each.function.__module__.partition(".")[0]
        for name in _HOOKS_AROUND_A_TEST
        for each in getattr(hooks, name).get_hookimpls()
    }
    return plugins <= _IDLE_PLUGINS and all(_is_bare(case.item, gate.fixture) for case in gate.cases)


def _is_bare(test: pytest.Function, fixture: str) -> bool:
    if type(test) is not pytest.Function or not inspect.isfunction(function := test.function):
        return False
    others = [each for name in _other_fixtures(test, fixture) for each in internals.definitions(test, name)]
    return (
        not (inspect.iscoroutinefunction(function) or vars(function).keys() - {"pytestmark"})
        and {mark.name for mark in test.iter_markers()} <= _IDLE_MARKS
        and fixture in test.fixturenames
        and "request" not in internals.arguments(test)
        and all("request" not in each.argnames or each.func.__module__ == "_pytest.tmpdir" for each in others)
        and all(each.scope == "function" or fixture not in each.argnames for each in others)
    )


def _other_fixtures(test: pytest.Function, fixture: str) -> list[str]:
    names = (name for name in test.fixturenames if name not in (fixture, "request"))
    return [name for name in names if not internals.is_plain_parameter(test, name)]


def as_check(case: Case, fixture: str, load: Callable[[Path], object]) -> Callable[[Path], object] | None:
    """The test as a function of its artifact, if it needs no fixture and no instance."""
    test = case.item
    if test.cls or _other_fixtures(test, fixture) or fixture not in internals.arguments(test):
        return None
    others = {name: parameters(test)[name] for name in internals.arguments(test) if name != fixture}
    return lambda path: test.obj(**others, **{fixture: load(path)})
