"""The pytest entry point: options, the marker and the fixtures.

Every pytest run loads this module, so it imports nothing of its own until a gate or an option calls for it.
"""

from __future__ import annotations

import sys
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from . import hookspecs
from .corpus import DEFAULT_CORPUS, corpus_folder
from .runner import COLLECTED, CORPUS, ENGINE, PAYLOAD

if TYPE_CHECKING:
    from .corpus.reading import Corpus
    from .runner.execute.engine import Engine
    from .runner.execute.gate_fixture import Gate
    from .session.reporter import Reporter

_CHECKERS = tuple(f"pytest_redfirst.{name}" for name in ("glyphs", "images", "layout", "measurement"))
_REPORT_OPTIONS = ("report", "json", "html", "markdown", "strict", "base", "hidden", "changed")


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("redfirst", "gates that must fail before they may pass").addoption
    add("--redfirst-report", action="store_true", help="Show each gate against each artifact, with margins.")
    add("--redfirst-json", metavar="FILE", help="Write the report as JSON.")
    add("--redfirst-html", metavar="FILE", help="Write the report as one HTML page.")
    add("--redfirst-markdown", metavar="FILE", help="Write the report as Markdown.")
    add(
        "--redfirst-strict",
        action="store_true",
        help="Fail unless every rejected artifact was caught by a proven gate that passed its candidate.",
    )
    add(
        "--redfirst-base",
        metavar="REF",
        help="Strict, and nothing was weakened since the merge base with REF.",
    )
    add(
        "--redfirst-changed",
        metavar="REF",
        help="Run only the tests changed since REF, and see that one fails without the change.",
    )
    add(
        "--redfirst-hidden",
        metavar="DIR",
        help="Also prove the gates on a second corpus. Only counts are shown.",
    )
    add("--redfirst-defect", metavar="NAME", help="Select only the gates of this defect.")
    add(
        "--redfirst-debug",
        metavar="NAME",
        help="Run the gates on one recorded artifact, with traceback and --pdb.",
    )
    parser.addini(
        "redfirst_corpus", "The folder of recorded artifacts, from the rootdir.", default=DEFAULT_CORPUS
    )
    parser.addini("redfirst_code_jobs", "How many runs on recorded code may go at once.", "int", 0)
    parser.addini("redfirst_code_timeout", "Seconds that a test may take on recorded code.", "float", 0.0)
    parser.addini("redfirst_changed_functions", "How many functions --redfirst-changed undoes.", "int", 20)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, object]:
    if getattr(early_config.known_args_namespace, "redfirst_base", None) is not None:
        from .base.start import Start

        early_config.pluginmanager.register(Start())
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "red_first(defect, candidate=, fixture=, load=, match=, raises=, only=, together=): "
        "the test must fail on every rejected artifact of the defect before it may pass.",
    )
    config.pluginmanager.register(Loader(config), "redfirst-loader")


class Loader:
    """Watches a run for gates, and loads the engine and the reporter once there is work for them."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._corpus_folder = corpus_folder(config.rootpath, config.getini("redfirst_corpus"))
        hidden = config.option.redfirst_hidden
        self._hidden_folder = None if hidden is None else corpus_folder(config.invocation_params.dir, hidden)
        self._reports_here = not hasattr(config, "workerinput")
        config.stash[COLLECTED] = {}
        config.stash[CORPUS] = lambda: self._corpus

    @cached_property
    def _corpus(self) -> Corpus:
        from .corpus.reading import Corpus

        return Corpus(self._corpus_folder, self._config.rootpath)

    @cached_property
    def reporter(self) -> Reporter:
        from .session.reporter import Reporter

        reporter = Reporter(self._config, self._corpus, self._hidden_folder)
        self._config.pluginmanager.register(reporter, "redfirst-reporter")
        return reporter

    def pytest_sessionstart(self) -> None:
        asked = (self._config.getoption(f"redfirst_{name}") for name in (*_REPORT_OPTIONS, "debug", "defect"))
        if self._reports_here and any(value not in (None, False) for value in asked):
            self.reporter.start()
        elif self._config.option.redfirst_changed is not None:
            from .changed.selection import Selection

            self._config.pluginmanager.register(Selection.of_a_worker(self._config))
        if self._config.pluginmanager.has_plugin("dsession"):
            self._listen()

    def _listen(self) -> None:
        """Add the hooks that run for every test. A suite with no gate and no checker is spared them."""
        from .runner.pictures import FailurePictures

        plugins = self._config.pluginmanager
        if not plugins.has_plugin("redfirst-pictures"):
            plugins.register(FailurePictures(), "redfirst-pictures")
            if self._reports_here:
                plugins.register(_Forwarder(self))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return collection_path in (self._corpus_folder, self._hidden_folder) or None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        self._config.stash[COLLECTED][collector] = list(report.result)
        return report

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "artifact" in metafunc.fixturenames:
            from .runner.collect.globs import add_a_case_for_each_file

            add_a_case_for_each_file(metafunc)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if callers := [item for item in items if "gate" in getattr(item, "fixturenames", ())]:
            from .runner.collect.selection import mark_callers

            mark_callers(callers)
        if self._config.option.redfirst_defect:
            from .runner.collect.selection import keep_only_gates_of

            keep_only_gates_of(self._config.option.redfirst_defect, self._config, items)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        option, plugins = self._config.option, self._config.pluginmanager
        if not sys.modules.keys().isdisjoint(_CHECKERS):
            self._listen()
        is_taken = plugins.is_blocked(ENGINE) or plugins.has_plugin(ENGINE)
        if option.collectonly or getattr(option, "setuponly", False) or is_taken:
            return
        marked = [item for item in session.items if "red_first" in item.keywords]
        if tests := [item for item in marked if item.get_closest_marker("red_first")]:
            from .session.start import start_engine

            self._listen()
            start_engine(session, tests, self._hidden_folder)


class _Forwarder:
    """Hands what a test's report carries to the reporter, which is loaded only if one carries anything."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if payload := report.__dict__.get(PAYLOAD):
            self._loader.reporter.receive(payload)


def _engine(request: pytest.FixtureRequest) -> Engine:
    engine: Engine | None = request.config.pluginmanager.get_plugin(ENGINE)
    name = str(request.fixturename)
    if engine is None or not engine.can_give(name):
        needs = {
            "artifact": 'Mark the test: @red_first("some-defect", candidate="build/file").',
            "gate": "Name `gate` among the arguments of the test or of one of its fixtures.",
        }
        pytest.fail(f"The `{name}` fixture was asked for outside a gate. {needs[name]}", pytrace=False)
    return engine


# Session scope lets fixtures of any scope, and Hypothesis, take it. The engine renews it for each run.
@pytest.fixture(scope="session")
def artifact(request: pytest.FixtureRequest) -> Any:
    """The path of what a gate is judging: each recorded artifact in turn, and then the candidate."""
    return None if request.config.option.setuponly else _engine(request).candidate_value()


@pytest.fixture
def gate(request: pytest.FixtureRequest) -> Gate | None:
    """gate(defect, checker, candidate, *args, **kwargs): prove the checker, then judge the candidate."""
    return None if request.config.option.setuponly else _engine(request).gate_fixture()
