"""Running a gate's tests on one artifact, as hidden clones.

A clone has the test's node id and goes through the whole protocol, so it gets fresh fixtures, its own timeout
and whatever other plugins do for a test. Only its reports go nowhere.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

import pytest

from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...verdicts.results import Trial
from ..collect.gates import Case, MarkerGate
from ..collect.options import Options
from ..compat import internals
from ..compat.adapters import Adapters
from ..compat.dependents import Dependents
from .cleanup import close_what_it_left_open, in_the_same_folder
from .recorder import Recorder
from .scratch import Scratch

# An xfail mark excuses a candidate, never a proof.
_PROOF_OPTIONS = {"runxfail": True, "setupshow": False}


def _nothing(**_: object) -> None:
    pass


class _Offer:
    """One file, offered in place of the gate's fixture."""

    def __init__(self, fixture: str, give: Callable[[], object]) -> None:
        self._fixture, self._give = fixture, give
        self.stand_ins: dict[internals.Definition, internals.Definition] = {}

    def stand_in(self, case: Case) -> internals.Definition | None:
        for real in internals.definitions(case.item, self._fixture)[-1:]:
            if real not in self.stand_ins:
                self.stand_ins[real] = internals.stand_in(real, self._give)
            return self.stand_ins[real]
        return None


class TrialRunner:
    """A plugin. It registers itself."""

    def __init__(self, config: pytest.Config, corpus: Corpus) -> None:
        self.config = config
        self.corpus = corpus
        self.scratch = Scratch(corpus)
        self.adapters = Adapters(config, self.scratch.folder)
        self.dependents = Dependents()
        self.clone: pytest.Function | None = None
        """The clone that is running."""
        self.given: dict[MarkerGate, type] = {}
        """The type of what each gate got in place of its fixture."""
        config.pluginmanager.register(self.dependents)
        config.pluginmanager.register(self)
        config.add_cleanup(self.scratch.close)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        if item is not self.clone:
            return None
        # Ahead of plugins that would run an expected red again.
        internals.runtestprotocol(item, nextitem=nextitem)
        return True

    def trials(
        self,
        gate: MarkerGate,
        cases: Sequence[Case],
        artifact: Artifact | None,
        *,
        file: Path | None = None,
        in_place: bool = False,
        reports: list[pytest.TestReport] | None = None,
    ) -> list[Trial]:
        """Run the cases on a copy of the artifact or of `file`. A gate that faces code runs as it is.

        With `reports` the run is not hidden: it has tracebacks and the debugger, and its reports go there.
        """
        source = (artifact.path if artifact else file) if gate.fixture else None
        trials: list[Trial] = []
        for group in [cases] if isinstance(gate.owner, pytest.Collector) else [[case] for case in cases]:
            recorders = [self.recorder(gate.options, artifact, case.item) for case in group]
            with (
                nullcontext(source) if in_place or source is None else self.scratch.lent(source) as path,
                self._afresh(gate, group, recorders, path) as offer,
            ):
                for case, recorder in zip(group, recorders, strict=True):
                    clone = case.factory.clone(offer.stand_in(case) if offer else None)
                    self._run(clone, case, recorder, reports, gate.fixture)
            trials += [recorder.trial() for recorder in recorders]
        return trials

    def recorder(self, options: Options, artifact: Artifact | None, test: pytest.Item) -> Recorder:
        """For one run, in which checkers compare with the artifact's own references."""
        recorder = Recorder(options, artifact, self.corpus, test)
        recorder.readings.own_reference = self.scratch.own_references(artifact)
        return recorder

    def load_artifact(self, gate: MarkerGate, path: Path) -> object:
        value = gate.options.load(path) if gate.options.load else path
        self.given[gate] = type(value)
        return value

    def call(
        self,
        check: Callable[[Path], object],
        options: Options,
        test: pytest.Function,
        artifact: Artifact | None,
        source: Path,
    ) -> Trial:
        """Run a plain function on a copy of `source`, within a test that is already running."""
        recorder = self.recorder(options, artifact, test)
        with (
            self.scratch.lent(source) as copy,
            warnings.catch_warnings(),
            recorder.readings,
            self.adapters.restrained(test, recorder),
        ):
            self._call(partial(check, copy), test, recorder)
        return recorder.trial()

    def _call(self, body: Callable[[], object], test: pytest.Function, recorder: Recorder) -> None:
        with in_the_same_folder():
            recorder.watch(body)
        self.adapters.inspect(test, recorder)

    def hosted(self, gate: MarkerGate, case: Case, artifact: Artifact) -> Trial:
        """Run a case with fresh fixtures on a copy of the artifact, within the action of `host`."""
        recorder = self.recorder(gate.options, artifact, case.item)
        with self.scratch.lent(artifact.path) as path, warnings.catch_warnings():
            offer = _Offer(str(gate.fixture), lambda: self.load_artifact(gate, path))
            clone = case.factory.clone(offer.stand_in(case))
            set_up, call, tear_down = internals.phases(clone, case.item)
            with recorder.readings, self.adapters.restrained(clone, recorder):
                if recorder.watch(set_up, in_fixture=True):
                    self._call(call, clone, recorder)
                recorder.watch(tear_down, in_fixture=True)
            self.dependents.release(offer.stand_ins.values())
        return recorder.trial()

    def host(self, case: Case, action: Callable[[], None]) -> bool:
        """Run `action` in place of a clone's body, with no fixtures. True if nothing went wrong around it."""
        recorder = self.recorder(Options(""), None, case.item)
        clone = case.factory.clone()
        clone.__dict__.update(fixturenames=[], runtest=action)
        self._run(clone, case, recorder, None, None)
        return recorder.trial()["outcome"] == "green"

    @contextmanager
    def _afresh(
        self, gate: MarkerGate, cases: Sequence[Case], recorders: Sequence[Recorder], path: Path | None
    ) -> Iterator[_Offer | None]:
        """Nothing that was built from another artifact, or from the candidate, is there; nor is it left."""
        offer = _Offer(str(gate.fixture), lambda: self.load_artifact(gate, path)) if path else None
        holder = cases[0].factory.clone() if isinstance(gate.owner, pytest.Collector) else None

        def clear(recorder: Recorder) -> None:
            errors = [internals.unwind(holder, gate.owner.parent)] if holder else []
            if offer:
                errors.append(
                    self.dependents.finish(cases[0].factory, str(gate.fixture), *offer.stand_ins.values())
                )
            for error in filter(None, errors):
                recorder.saw(error, in_fixture=True)

        clear(recorders[0])
        yield offer
        clear(recorders[-1])

    def _run(
        self,
        clone: pytest.Function,
        case: Case,
        recorder: Recorder,
        reports: list[pytest.TestReport] | None,
        fixture: str | None,
    ) -> None:
        if error := internals.unwind(clone, case.item):
            recorder.saw(error, in_fixture=True)
        took_it = fixture is None

        def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
            nonlocal took_it
            took_it = took_it or bool(internals.fixture_values(clone, str(fixture)))
            if call.when == "call":
                self.adapters.inspect(clone, recorder)
            raised = internals.raised_in_unittest(item) + ([call.excinfo.value] if call.excinfo else [])
            is_hidden = call.when == "call" and reports is None
            if is_hidden:
                # Hooks that act on a failure, by taking a screenshot or skipping what follows, must see none.
                internals.forget_failure(item, call)
            report: pytest.TestReport = relay.real.pytest_runtest_makereport(item=item, call=call)
            # pytest-check adds its failures here.
            if call.excinfo and call.excinfo.value not in raised:
                raised.append(call.excinfo.value)
            for error in raised:
                recorder.saw(error, in_fixture=call.when != "call")
            if report.failed and not raised:
                recorder.saw_error("crash", f"a plugin failed the test: {report.longrepr}")
            if is_hidden:
                report.outcome = "passed"
                for error in raised:
                    close_what_it_left_open(error)
            return report

        def pytest_runtest_call(item: pytest.Item) -> None:
            with in_the_same_folder():
                relay.real.pytest_runtest_call(item=item)

        relay = internals.Relay(
            clone,
            pytest_runtest_makereport=pytest_runtest_makereport,
            pytest_runtest_call=pytest_runtest_call,
        )
        if reports is None:
            internals.without_tracebacks(clone)
            muted = ("pytest_runtest_logreport", "pytest_exception_interact")
            relay.__dict__.update(dict.fromkeys(muted, _nothing), pytest_warning_recorded=_NoHistory)
        else:
            relay.__dict__["pytest_runtest_logreport"] = lambda report: reports.append(report)
        option = self.config.option.__dict__
        usual = {name: option[name] for name in _PROOF_OPTIONS if name in option}
        self.clone = clone
        option.update(_PROOF_OPTIONS)
        try:
            with relay.in_place(), recorder.readings, self.adapters.restrained(clone, recorder):
                self.config.hook.pytest_runtest_protocol(item=clone, nextitem=case.item)
        finally:
            self.clone = None
            option.update(usual)
        if not took_it:
            recorder.saw_error("untaken", f"the test never took `{fixture}`")


class _NoHistory:
    call_historic = staticmethod(_nothing)
