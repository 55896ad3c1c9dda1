"""`--redfirst-debug`: the gates on one recorded artifact, in the open. It proves and passes nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import pytest

from ...corpus.names import folded
from ...corpus.records import Artifact
from ...errors import CorpusError
from .held_test import HeldTest, refuse
from .prover import ProofRequest, ProvableCase, Prover

if TYPE_CHECKING:
    from .markers import Marked, Markers

_Case = TypeVar("_Case", bound=ProvableCase)


def is_named(artifact: Artifact, name: str) -> bool:
    """By its name, or by any ending of its path."""
    wanted = folded(name).replace("\\", "/").strip("/")
    return f"/{folded(artifact.path.as_posix())}".endswith(f"/{wanted}")


def chosen(name: str, prover: Prover, gate: ProofRequest[_Case], case: _Case) -> Artifact | None:
    return next((each for each in prover.recorded(gate) if is_named(each, name) and case.faces(each)), None)


def run_markers(name: str, held: HeldTest, markers: Markers, stacked: Sequence[Marked]) -> None:
    for marked in stacked:
        proving = markers.proving(marked.gate)
        try:
            artifact = marked.case and chosen(name, markers.prover, proving, marked.case)
        except CorpusError as error:
            return held.overrule(partial(refuse, str(error)))
        if marked.entry.is_refused:
            return held.overrule(partial(refuse, marked.entry.refusal()))
        if marked.case and artifact:
            if marked.gate.fixture:
                markers.runner.trials(marked.gate, [marked.case], artifact, reports=held.reports)
            else:
                [trial] = proving.run([marked.case], artifact)
                held.overrule(partial(refuse, trial["message"]) if trial["message"] else lambda: None)
            return None
    return held.overrule(partial(pytest.skip, f"does not face {name}"))


def withhold_pass(name: str, held: HeldTest) -> None:
    if held.outcome == "passed":
        held.overrule(partial(pytest.skip, f"green on {name}; a debug run proves nothing"))
