"""Wording that the outputs share."""

from __future__ import annotations

from ..measurement import Measurement, quantity
from ..text import counted, one_line
from ..verdicts.results import Observed, closest, gate_failed
from .model import Report


def margin(measurement: Measurement) -> str:
    """How far from its limit a value is, in a few characters."""
    value, limit = measurement.value, measurement.limit
    if measurement.bound == "at_most" and limit > 0 and 0 <= value < 1000 * limit:
        ratio = value / limit
        digits = 3 if 0.95 < ratio < 1.05 else 2 if 0 < ratio < 2 else 1 if 0 < ratio < 10 else 0
        return f"{ratio:.{digits}f}x limit"
    if value == limit:
        return ""
    return f"{quantity(abs(value - limit), measurement.unit)} {'spare' if measurement.holds else 'past'}"


def evidence(observed: Observed) -> str:
    """One line on what a run saw: the measurement that decided, or else the start of its message."""
    first_line = one_line(observed["message"].strip().partition("\n")[0])
    if observed.get("outcome") == "error":
        return first_line
    for span in observed["timeline"]:
        if not span["holds"]:
            return one_line(f"wrong from {span['start']}")
    measurement = closest(observed["measurements"])
    if measurement and not (measurement.holds and observed["message"]):
        return one_line(str(measurement))
    return first_line


def gates_hold(report: Report) -> bool:
    """Whether the run is sound, apart from what `--redfirst-changed` found."""
    return not report["problems"] and not any(map(gate_failed, report["gates"]))


def is_about_gates(report: Report) -> bool:
    """A user who has only asked about the changed tests is told nothing of gates."""
    return bool(report["gates"] or report["problems"] or not report["changed"])


def summary(report: Report) -> str:
    """The whole run in one line."""
    gates = report["gates"]
    proofs = [gate["proof"] for gate in gates]
    parts = [
        f"{proofs.count(proof)} {proof}"
        for proof in ("proven", "blind", "too-strict", "broken", "empty", "skipped")
        if proof in proofs
    ]
    line = f"{counted(len(gates), 'gate')}: {', '.join(parts)}" if gates else "no gates ran"
    if failed := sum(gate["candidate"] == "failed" for gate in gates):
        line += f"; {counted(failed, 'candidate')} failed"
    if report["problems"]:
        line += f"; {counted(len(report['problems']), 'problem')}"
    if report["strict"]:
        line += f"; strict: {'passed' if gates_hold(report) else 'failed'}"
    if tripped := [each for each in report["defects"] if each["tripped"] and each["stage"] != "done"]:
        line += f"; {counted(len(tripped), 'defect')} tripped"
    return line
