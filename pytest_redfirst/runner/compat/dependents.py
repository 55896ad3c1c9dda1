"""Fixtures that outlive a test and were built from a value that is about to change."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import ExitStack
from typing import Any

import pytest

from . import internals
from .internals import CloneFactory, Definition


class Dependents:
    """Notes what each wider fixture asks for, so that those built from an artifact can be torn down."""

    def __init__(self) -> None:
        self._live: dict[Definition, tuple[Any, set[str]]] = {}

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Definition, request: Any) -> Generator[None, object, object]:
        if request.scope != "function":
            asked = set(fixturedef.argnames)
            get = request.getfixturevalue

            def getfixturevalue(argname: str) -> object:
                __tracebackhide__ = True
                asked.add(argname)
                return get(argname)

            request.getfixturevalue = getfixturevalue
            self._live[fixturedef] = (request, asked)
        return (yield)

    def pytest_fixture_post_finalizer(self, fixturedef: Definition) -> None:
        self._live.pop(fixturedef, None)

    def finish(self, test: CloneFactory, name: str, *own: Definition) -> BaseException | None:
        """Tear down whatever was built from the named fixture, and then the `own` definitions of it."""
        stale: list[Definition] = []
        names = {name}
        while found := [
            definition
            for definition, (_, asked) in self._live.items()
            if asked & names and definition.argname != name and definition not in stale
        ]:
            stale += found
            names |= {definition.argname for definition in found}

        if stale:
            return internals.as_teardown(test.clone(), lambda: self._release([*own, *stale]))
        self._release(own)
        return None

    def _release(self, definitions: Iterable[Definition]) -> None:
        """Tear down those of them that are live, the last first."""
        if live := [definition for definition in definitions if definition in self._live]:
            with ExitStack() as last_first:
                for definition in live:
                    last_first.callback(internals.finish, definition, self._live[definition][0])
