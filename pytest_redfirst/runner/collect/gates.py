"""From markers to gates: which tests share a candidate, and so are proven as one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import pytest

from ...corpus.names import did_you_mean
from ...corpus.records import Artifact
from ...errors import GateError, RedfirstError
from ..compat import internals
from ..compat.internals import CloneFactory, Node
from .globs import CANDIDATE_PARAMETER
from .marks import CALLS_GATE
from .options import Options, filled, name_filter

Collected = Mapping[pytest.Collector, Sequence[pytest.Item | pytest.Collector]]


@dataclass(eq=False)
class Case:
    """One test of a gate, whether or not it was selected to run."""

    factory: CloneFactory
    selected: bool
    skipped: bool
    lets_through: Callable[[str], bool]

    @property
    def item(self) -> pytest.Function:
        return self.factory.item

    @property
    def id(self) -> str:
        return self.item.nodeid

    def faces(self, artifact: Artifact) -> bool:
        return not self.skipped and self.lets_through(artifact.name)


@dataclass(eq=False)
class MarkerGate:
    """The tests that one marker makes into one gate, because they share a candidate."""

    id: str
    key: str
    """Tells apart the gates that stacked markers make of one test."""
    owner: Node
    """The test, or with together=True its class or module."""
    options: Options
    fixture: str | None = None
    """The fixture in whose place recorded files arrive. A gate without one faces code."""
    candidate: str | None = None
    cases: list[Case] = field(default_factory=list)
    siblings: list[Case] = field(default_factory=list)
    """The cases of the same marker, whatever their candidate."""
    mistake: str = ""
    """What is wrong with the marker."""


class Planner:
    """Groups marked tests into gates.

    It works from the tests as they were collected, before `-k` or a node id left some out, so that a gate has
    the same cases under any selection. Parameters on which the candidate depends split a test into gates.
    """

    def __init__(self, selected: Sequence[pytest.Item], collected: Collected) -> None:
        self._selected = {item.nodeid: item for item in selected}
        self._collected = collected
        self._functions: dict[Node, dict[str, list[pytest.Function]]] = {}
        self._planned: dict[tuple[str, str], dict[str, MarkerGate]] = {}

    def gates_of(self, item: pytest.Item) -> list[MarkerGate]:
        gates = []
        for depth, (node, mark) in enumerate(reversed(list(item.iter_markers_with_node("red_first")))):
            if mark is CALLS_GATE.mark:
                continue
            together = mark.kwargs.get("together") is True and node is not item
            owner = node if together else item
            family = (node.nodeid if together else _without_parameters(item), repr(mark))
            if item.nodeid not in self._planned.setdefault(family, {}):
                self._planned[family] |= self._plan(item, owner, mark, depth)
            gates.append(self._planned[family][item.nodeid])
        return list(dict.fromkeys(gates))

    def siblings(self, item: pytest.Function) -> list[pytest.Function]:
        """All parameter cases of a test, selected or not."""
        assert isinstance(item.parent, pytest.Collector)
        if item.parent not in self._functions:
            by_name = self._functions[item.parent] = {}
            for each in self._collected.get(item.parent, ()):
                if isinstance(each, pytest.Function):
                    by_name.setdefault(each.originalname, []).append(each)
        return self._functions[item.parent].get(item.originalname, [item])

    def _within(self, collector: Node) -> Iterator[pytest.Function]:
        assert isinstance(collector, pytest.Collector)
        for each in self._collected.get(collector) or collector.collect():
            if isinstance(each, pytest.Function):
                yield each
            elif isinstance(each, pytest.Collector):
                yield from self._within(each)

    def _plan(self, item: pytest.Item, owner: Node, mark: pytest.Mark, depth: int) -> dict[str, MarkerGate]:
        try:
            if not isinstance(item, pytest.Function):
                raise GateError("Only a test function or method can be a gate.")
            tests = self.siblings(item) if owner is item else self._within(owner)
            by_id = {test.nodeid: self._selected.get(test.nodeid, test) for test in tests} | {
                item.nodeid: item
            }
            marked = [
                test
                for test in by_id.values()
                if isinstance(test, pytest.Function) and mark in test.iter_markers(mark.name)
            ]
            return self._split_by_candidate(item, marked, owner, Options.parse(mark.args, mark.kwargs), depth)
        except RedfirstError as error:
            defect = mark.args[0] if mark.args and isinstance(mark.args[0], str) else ""
            key = f"{item.nodeid} {depth}"
            return {item.nodeid: MarkerGate(item.nodeid, key, item, Options(defect), mistake=str(error))}

    def _split_by_candidate(
        self, item: pytest.Function, tests: list[pytest.Function], owner: Node, options: Options, depth: int
    ) -> dict[str, MarkerGate]:
        fixture, candidate = _source(tests, options)
        if candidate and not options.load:
            loads = (mark.kwargs.get("load") for mark in item.iter_markers("red_first"))
            options = replace(options, load=next(filter(callable, loads), None))
        siblings: list[Case] = []
        gates: dict[object, MarkerGate] = {}
        labels: dict[MarkerGate, str] = {}
        for test in tests:
            deciding = _deciding_parameters(test, fixture, candidate)
            identity = tuple((name, _identity(value)) for name, value in deciding.items())
            if identity not in gates:
                gate = gates[identity] = MarkerGate(
                    "", "", owner, options, fixture, candidate, siblings=siblings
                )
                labels[gate] = "-".join(_label(value, len(gates)) for value in deciding.values())
            lets_through = name_filter(options.only, parameters(test))
            siblings.append(
                Case(
                    CloneFactory(test),
                    test.nodeid in self._selected,
                    internals.is_skipped(test),
                    lets_through,
                )
            )
            gates[identity].cases.append(siblings[-1])
            if fixture == "artifact" and "artifact" in test.fixturenames:
                # Last, so that any fixture that builds the candidate has run.
                test.fixturenames.sort(key="artifact".__eq__)
        stem = _without_parameters(item) if owner is item else owner.nodeid
        for number, (gate, label) in enumerate(labels.items()):
            is_one_test = owner is item and len(gate.cases) == 1
            gate.id = gate.cases[0].id if is_one_test else f"{stem}[{label}]" if label else stem
            gate.key = f"{gate.id} {depth} {number}"
        return {case.id: gate for gate in labels for case in gate.cases}


def parameters(item: pytest.Item) -> Mapping[str, Any]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def is_ours(item: pytest.Function, fixture: str) -> bool:
    """Suites have their own fixtures called `gate` and `artifact`, and those stay theirs."""
    return any(each.func.__module__ == "pytest_redfirst.plugin" for each in _used_definitions(item, fixture))


def _without_parameters(item: pytest.Item) -> str:
    return (
        f"{item.parent.nodeid}::{item.originalname}"
        if isinstance(item, pytest.Function) and item.parent
        else ""
    )


def _used_definitions(item: pytest.Function, fixture: str) -> Iterator[internals.Definition]:
    for definition in reversed(internals.definitions(item, fixture)):
        yield definition
        if fixture not in definition.argnames:
            return


def _source(tests: list[pytest.Function], options: Options) -> tuple[str | None, str | None]:
    """The fixture that recorded files replace, and the `candidate=` of this marker or one stacked on it."""
    if options.fixture:
        if not any(internals.definitions(test, options.fixture) for test in tests):
            hint = did_you_mean(options.fixture, tests[0].fixturenames)
            raise GateError(f"fixture={options.fixture!r} names no fixture that the test can see.{hint}")
        if options.fixture != "artifact":
            return options.fixture, None
    takers = [test for test in tests if "artifact" in test.fixturenames]
    if not takers and not options.candidate:
        if options.load:
            raise GateError("load= needs an artifact to load. Add candidate= or fixture=.")
        return None, None
    test = (takers or tests)[0]
    if not is_ours(test, "artifact"):
        if options.candidate:
            raise GateError(
                "candidate= feeds the `artifact` fixture, but the suite has its own. Use fixture=."
            )
        return "artifact", None
    given = (mark.kwargs.get("candidate") for mark in test.iter_markers("red_first"))
    candidates = {os.fspath(each) for each in given if isinstance(each, str | os.PathLike)}
    if len(candidates) > 1:
        raise GateError(f"The test's markers name different candidates: {', '.join(sorted(candidates))}.")
    if not candidates:
        raise GateError('The test takes `artifact`, so say what today\'s is: candidate="build/file".')
    return "artifact", candidates.pop()


def _deciding_parameters(
    test: pytest.Function, fixture: str | None, candidate: str | None
) -> dict[str, object]:
    """The parameters on which the candidate depends."""
    given = parameters(test)
    if candidate:
        filled(candidate, given)
        return {
            name: given[name] for name in given if name == CANDIDATE_PARAMETER or f"{{{name}}}" in candidate
        }
    reached, waiting = set(), [fixture] if fixture and given else []
    while waiting:
        reached.add(name := waiting.pop())
        waiting += {need for each in _used_definitions(test, name) for need in each.argnames} - reached
    return {name: given[name] for name in given if name in reached}


def _identity(value: object) -> object:
    return repr(value) if isinstance(value, str | int | float | os.PathLike) else id(value)


def _label(value: object, number: int) -> str:
    if isinstance(value, os.PathLike):
        return PurePath(value).name
    return str(value) if isinstance(value, str | int | float) else f"candidate{number}"
