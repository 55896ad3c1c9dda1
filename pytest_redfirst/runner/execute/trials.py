"""Running the cases of a gate on one file, where neither pytest's reports nor other plugins see it."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...verdicts.results import Trial
from ..collect.gates import Case, MarkerGate
from ..collect.options import Options
from ..compat import internals
from ..compat.adapters import Adapters
from ..compat.dependents import Dependents
from ..compat.exceptions import raised_in_unittest
from .cleanup import close_what_it_left_open, in_the_same_folder
from .recorder import Recorder
from .scratch import Scratch

# An xfail mark excuses a candidate, never a proof.
_TRIAL_OPTIONS = {"runxfail": True, "setupshow": False}


def _nothing(**_: object) -> None:
    pass


class _StandIns:
    """The fixture definitions that give one file to the cases, in place of the gate's own fixture."""

    def __init__(self, fixture: str, give: Callable[[], object]) -> None:
        self._fixture, self._give = fixture, give
        self.by_real: dict[internals.Definition, internals.Definition] = {}

    def of(self, case: Case) -> internals.Definition | None:
        for real in internals.definitions(case.item, self._fixture)[-1:]:
            if real not in self.by_real:
                self.by_real[real] = internals.stand_in(real, self._give)
            return self.by_real[real]
        return None


class TrialRunner:
    """Runs trials: one case of a gate on a neutral copy of one file.

    A marked test runs as a *clone*, a new item with the same node id that goes through pytest's whole
    protocol. So it gets fresh fixtures, its own timeout and whatever other plugins do for a test. Its reports
    go to a recorder and no further. The runner registers itself as a plugin, so that it can start a clone
    ahead of plugins that would run a failed test again. The checker of a `gate` call needs no clone, and is
    simply called.
    """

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
        """Run the cases on a copy of `file`, or else of the artifact. A gate that faces code runs as it is.

        With `reports` the run is not hidden: it has tracebacks and the debugger, and its reports go there.
        """
        source = (file or (artifact.path if artifact else None)) if gate.fixture else None
        trials: list[Trial] = []
        for group in [cases] if isinstance(gate.owner, pytest.Collector) else [[case] for case in cases]:
            recorders = [self.recorder(gate.options, artifact, case.item) for case in group]
            with (
                nullcontext(source) if in_place or source is None else self.scratch.lent(source) as path,
                self._fresh_fixtures(gate, group, recorders, path) as stand_ins,
            ):
                for case, recorder in zip(group, recorders, strict=True):
                    clone = case.factory.clone(stand_ins.of(case) if stand_ins else None)
                    self._run(clone, case, recorder, reports, gate.fixture)
            trials += [recorder.trial() for recorder in recorders]
        return trials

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
            self.adapters.during_trial(test, recorder),
        ):
            with in_the_same_folder():
                recorder.watch(lambda: check(copy))
            self.adapters.after_body(test, recorder)
        return recorder.trial()

    def recorder(self, options: Options, artifact: Artifact | None, test: pytest.Item) -> Recorder:
        """For one trial, in which checkers compare with the artifact's own references."""
        recorder = Recorder(options, artifact, self.corpus, test)
        recorder.readings.own_reference = self.scratch.own_references(artifact)
        return recorder

    def _loaded(self, gate: MarkerGate, path: Path) -> object:
        value = gate.options.load(path) if gate.options.load else path
        self.given[gate] = type(value)
        return value

    @contextmanager
    def _fresh_fixtures(
        self, gate: MarkerGate, cases: Sequence[Case], recorders: Sequence[Recorder], path: Path | None
    ) -> Iterator[_StandIns | None]:
        """Tear down what was built from another file before the cases run, and from this one after."""
        fixture = str(gate.fixture)
        stand_ins = _StandIns(fixture, lambda: self._loaded(gate, path)) if path else None
        member = cases[0].factory.clone() if isinstance(gate.owner, pytest.Collector) else None

        def tear_down(recorder: Recorder) -> None:
            errors = [internals.unwind(member, gate.owner.parent)] if member else []
            if stand_ins:
                errors.append(self.dependents.finish(cases[0].factory, fixture, *stand_ins.by_real.values()))
            for error in filter(None, errors):
                recorder.saw(error, in_fixture=True)

        tear_down(recorders[0])
        yield stand_ins
        tear_down(recorders[-1])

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
                self.adapters.after_body(clone, recorder)
            raised = raised_in_unittest(item) + ([call.excinfo.value] if call.excinfo else [])
            is_hidden = call.when == "call" and reports is None
            if is_hidden:
                # Hooks that act on a failure, by taking a screenshot or skipping what follows, must see none.
                internals.forget_failure(item, call)
            report: pytest.TestReport = hooks.real.pytest_runtest_makereport(item=item, call=call)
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
                hooks.real.pytest_runtest_call(item=item)

        hooks = internals.HookProxy(
            clone,
            pytest_runtest_makereport=pytest_runtest_makereport,
            pytest_runtest_call=pytest_runtest_call,
        )
        if reports is None:
            internals.without_tracebacks(clone)
            hooks.__dict__.update(
                pytest_runtest_logreport=_nothing,
                pytest_exception_interact=_nothing,
                pytest_warning_recorded=SimpleNamespace(call_historic=_nothing),
            )
        else:
            hooks.__dict__["pytest_runtest_logreport"] = lambda report: reports.append(report)
        option = self.config.option.__dict__
        usual = {name: option[name] for name in _TRIAL_OPTIONS if name in option}
        self.clone = clone
        option.update(_TRIAL_OPTIONS)
        try:
            with hooks.in_place(), recorder.readings, self.adapters.during_trial(clone, recorder):
                self.config.hook.pytest_runtest_protocol(item=clone, nextitem=case.item)
        finally:
            self.clone = None
            option.update(usual)
        if not took_it:
            recorder.saw_error("untaken", f"the test never took `{fixture}`")
