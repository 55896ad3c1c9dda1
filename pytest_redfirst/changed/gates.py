"""A changed test may be a gate. In a child it is an ordinary test, which runs once, on its candidate."""

from __future__ import annotations

from typing import Any

import pytest

from ..old_code.runner import CodeRunner
from ..runner import ENGINE
from ..runner.execute.engine import Engine
from ..runner.execute.prover import ProofRequest, ProofResult
from ..verdicts.results import Verdict


class _NoProof:
    """The strategy that faces no artifact. The user's own run has proven the gate already."""

    failure_ends_test = True

    def prove(self, request: ProofRequest[Any], running: pytest.Item) -> ProofResult:
        return ProofResult(Verdict("skipped"))


def run_without_proofs(session: pytest.Session) -> None:
    session.config.pluginmanager.register(Engine(session, _NoProof(), CodeRunner), ENGINE)
