"""`--redfirst-debug`: the gates on one recorded artifact, in the open. It proves and passes nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

import pytest

from ...corpus.names import folded
from ...corpus.records import Artifact
from ...errors import CorpusError
from .holding import HeldTest, refuse
from .markers import MarkerProofs, MarkerRun


def chosen(name: str, artifacts: Iterable[Artifact]) -> Artifact | None:
    """The first with this name, or whose path ends so."""
    wanted = folded(name).replace("\\", "/").strip("/")
    return next((a for a in artifacts if f"/{folded(a.path.as_posix())}".endswith(f"/{wanted}")), None)


def run_markers(name: str, held: HeldTest, proofs: MarkerProofs, markers: Sequence[MarkerRun]) -> None:
    for marker in markers:
        if marker.run.is_refused or not marker.case:
            return held.overrule(partial(refuse, marker.run.refusal(held.item)))
        if fault := proofs.runner.adapters.fault(held.item):
            return held.overrule(partial(refuse, fault))
        request = proofs.request(marker.gate)
        try:
            artifact = chosen(name, filter(marker.case.faces, request.recorded(proofs.runner.corpus)))
        except CorpusError as error:
            return held.overrule(partial(refuse, str(error)))
        if artifact and marker.gate.fixture:
            proofs.runner.trials(marker.gate, [marker.case], artifact, reports=held.reports)
            return None
        if artifact:
            [trial] = request.run([marker.case], artifact, None)
            return held.overrule(partial(refuse, trial["message"]) if trial["message"] else lambda: None)
    return held.overrule(partial(pytest.skip, f"does not face {name}"))


def withhold_pass(name: str, held: HeldTest) -> None:
    if held.outcome == "passed":
        held.overrule(partial(pytest.skip, f"green on {name}; a debug run proves nothing"))
