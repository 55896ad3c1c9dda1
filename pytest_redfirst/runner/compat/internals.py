"""What a proof needs of pytest's private API. `requirements` checks that it is there before this is imported.

pytest has no public way to run a test again unseen, to give one run another value for a fixture, or to finish
a fixture early. A proof needs all three. tox runs the tests on the oldest and the newest supported pytest.
"""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import pytest
from _pytest.junitxml import xml_key
from _pytest.nodes import Node
from _pytest.runner import runtestprotocol
from _pytest.skipping import evaluate_skip_marks

__all__ = ["Node", "runtestprotocol", "xml_key"]

Definition = pytest.FixtureDef[Any]
_OF_ONE_RUN = ("_obj", "_instance")


class CloneFactory:
    """Makes clones of a test: fresh items with its node id, in the state in which it was collected."""

    def __init__(self, item: pytest.Function) -> None:
        self.item = item
        self._stash = dict(item.stash._storage)
        self._attributes = {name: value for name, value in vars(item).items() if name not in _OF_ONE_RUN}
        self._markers = list(item.own_markers)
        self._arguments = {
            "name": item.name,
            "originalname": item.originalname,
            "callspec": getattr(item, "callspec", None),
        }
        if item.cls is None:
            # A method is looked up anew, so that each clone has an instance of its own.
            self._arguments["callobj"] = item.obj

    def clone(self, stand_in: Definition | None = None) -> pytest.Function:
        info = self.item._fixtureinfo
        if stand_in:
            definitions = {**info.name2fixturedefs, stand_in.argname: (stand_in,)}
            info = dataclasses.replace(info, name2fixturedefs=definitions)
        clone = type(self.item).from_parent(self.item.parent, fixtureinfo=info, **self._arguments)
        clone.__dict__.update(self._attributes | vars(clone), location=self.item.location)
        clone.own_markers[:] = self._markers
        clone.keywords.update((mark.name, mark) for mark in self._markers)
        clone.stash._storage.update(self._stash)
        return clone


def without_tracebacks(item: pytest.Item) -> None:
    """Formatting expected failures would take twenty times as long as the proof."""
    item.__dict__["repr_failure"] = item.__dict__["_repr_failure_py"] = lambda *_, **__: ""


def forget_failure(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    call.excinfo = call._result = None
    item.__dict__.pop("_excinfo", None)


def is_skipped(item: pytest.Function) -> bool:
    if any(getattr(each, "__unittest_skip__", False) for each in (item.function, item.cls)):
        return True
    try:
        return evaluate_skip_marks(item) is not None
    except pytest.fail.Exception:
        return False


class HookProxy:
    """Stands in for an item's `ihook`. The named hooks are replaced, and the others pass through."""

    def __init__(self, item: pytest.Item, **replaced: Callable[..., object]) -> None:
        self.__dict__.update(replaced)
        self._item = item
        self.real = type(item.session).gethookproxy(item.session, item.path)

    def __getattr__(self, name: str) -> Any:
        hook = self.__dict__[name] = getattr(self.real, name)
        return hook

    @contextmanager
    def in_place(self) -> Iterator[None]:
        session, own_path = self._item.session, self._item.path
        usual = type(session).gethookproxy
        session.__dict__["gethookproxy"] = lambda path: (
            self if path is own_path or path == own_path else usual(session, path)
        )
        try:
            yield
        finally:
            del session.__dict__["gethookproxy"]


def definitions(item: pytest.Function, name: str) -> Sequence[Definition]:
    """The definitions of a fixture that the test can see, the one that it gets last."""
    known = item._fixtureinfo.name2fixturedefs.get(name)
    return known or item.session._fixturemanager.getfixturedefs(name, item) or ()


def stand_in(real: Definition, give: Callable[[], object]) -> Definition:
    """A fixture of the same name, scope and parameters. The real one keeps whatever it has built."""
    other = copy.copy(real)
    other.__dict__.update(func=give, argnames=(), cached_result=None, _finalizers=[])
    return other


def fixture_values(item: pytest.Function, name: str) -> list[object]:
    """The value that the running test got for a fixture, if it has got one."""
    definition = item._request._fixture_defs.get(name) if item._request else None
    return [definition.cached_result[0]] if definition and definition.cached_result else []


def finish(definition: Definition, request: Any) -> None:
    """Tear a fixture down now, and free the run that pytest would hold on to until its scope ends."""
    finalizers, _ = request.session._setupstate.stack.get(request.node, ([], None))
    finalizers[:] = [
        each
        for each in finalizers
        if getattr(getattr(each, "func", None), "__self__", None) is not definition
    ]
    definition.finish(request)


def unwind(item: pytest.Item, towards: Node | None) -> BaseException | None:
    """Tear down the classes and modules that `towards` is not in. Gives the error, if there was one."""
    state = item.session._setupstate
    if not state.stack or (towards and next(reversed(state.stack)) in towards.listchain()):
        return None
    return as_teardown(item, lambda: state.teardown_exact(towards))  # type: ignore[arg-type]


def as_teardown(item: pytest.Item, action: Callable[[], None]) -> BaseException | None:
    """Run users' clean-up code outside pytest's phases, with its output captured."""
    capture = item.config.pluginmanager.get_plugin("capturemanager")
    with capture.item_capture("teardown", item) if capture else nullcontext():
        call = pytest.CallInfo.from_call(
            action, "teardown", reraise=(KeyboardInterrupt, pytest.exit.Exception)
        )
    return call.excinfo.value if call.excinfo else None


def temporary_base(config: pytest.Config) -> Path | None:
    """The folder of all `tmp_path`s."""
    factory: pytest.TempPathFactory | None = getattr(config, "_tmp_path_factory", None)
    return factory.getbasetemp() if factory else None
