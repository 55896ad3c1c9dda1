"""Putting the engine together for a run that has gates."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ..runner import CORPUS, ENGINE
from ..runner.backstop import Backstop
from ..runner.compat.requirements import fault_of_pytest

if TYPE_CHECKING:
    from ..runner.collect.gates import MarkerGate
    from ..runner.execute.markers import CodeTrials
    from ..runner.execute.trials import TrialRunner


def start_engine(session: pytest.Session, tests: Sequence[pytest.Item], hidden_folder: Path | None) -> None:
    config, engine = session.config, None
    if not (fault := fault_of_pytest(config, tests[0])):
        from ..runner.execute.engine import Engine
        from ..runner.execute.prover import Prover

        engine = Engine(session, Prover(config, config.stash[CORPUS](), hidden_folder), _code_trials)
        config.pluginmanager.register(engine, ENGINE)
    config.pluginmanager.register(Backstop(tests, engine, fault))


def _code_trials(runner: TrialRunner, gates: Sequence[MarkerGate]) -> CodeTrials:
    from ..old_code.runner import CodeRunner

    return CodeRunner(runner, gates)
