"""Wording that the outputs share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from ..measurement import Measurement, quantity
from ..text import counted, one_line
from ..verdicts.results import GateResult, Observed, closest, gate_failed
from .model import DefectReport, Report


def margin(measurement: Measurement) -> str:
    """How far from its limit a value is, in a few characters."""
    value, limit = measurement.value, measurement.limit
    if measurement.bound == "at_most" and limit > 0 and 0 <= value < 1000 * limit:
        ratio = value / limit
        digits = 3 if 0.95 < ratio < 1.05 else 2 if 0 < ratio < 2 else 1 if 0 < ratio < 10 else 0
        return f"{ratio:.{digits}f}x limit"
    if value == limit:
        return ""
    # The distance between two ratios is no ratio.
    distance = quantity(abs(value - limit), "" if measurement.unit.startswith(":") else measurement.unit)
    if measurement.holds:
        return f"{distance} to spare"
    return f"{distance} too {'high' if measurement.bound == 'at_most' else 'low'}"


def measure_of(gate: GateResult) -> str:
    """The name of the measurement that made most of the gate's reds. All its rows show that one."""
    reds = (closest(each["measurements"]) for each in gate["artifacts"] if each["outcome"] == "red")
    names = Counter(each.name for each in reds if each and not each.holds)
    return next((name for name, _ in names.most_common(1)), "")


def shown(observed: Observed, measure: str = "") -> Measurement | None:
    """The gate's own measure, unless the run failed on another."""
    deciding = closest(observed["measurements"])
    own = closest(each for each in observed["measurements"] if each["name"] == measure)
    return own if own and deciding and own.holds == deciding.holds else deciding


def evidence(observed: Observed, measure: str = "") -> str:
    """One line on what a run saw: a measurement, or else the start of its message."""
    first_line = one_line(observed["message"].strip().partition("\n")[0])
    if observed.get("outcome") == "error":
        return first_line
    for span in observed["timeline"]:
        if not span["holds"]:
            return one_line(f"wrong from {span['start']}")
    measurement = shown(observed, measure)
    is_overruled = observed["message"] and (
        observed.get("outcome") == "green" or (measurement and measurement.holds)
    )
    return one_line(str(measurement)) if measurement and not is_overruled else first_line


def standing(defect: DefectReport, gates: Iterable[GateResult] = ()) -> list[str]:
    """The stage and the recommendation, as far as they ask for more than mending a gate that failed."""
    if not defect["asks"] or (defect["recommendation"] == "continue" and any(map(gate_failed, gates))):
        return []
    return [defect["stage"], *([defect["recommendation"]] if defect["recommendation"] != "continue" else [])]


def alike(gates: Iterable[GateResult]) -> list[list[GateResult]]:
    """The gates in groups that were refused in the very same words. Any other gate is alone in its group."""
    groups: dict[object, list[GateResult]] = {}
    for number, gate in enumerate(gates):
        groups.setdefault((gate["defect"], gate["message"]) if gate["message"] else number, []).append(gate)
    return list(groups.values())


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
    tripped = [each for each in report["defects"] if each["tripped"]]
    if tripped := [
        d for d in tripped if standing(d, (gate for gate in gates if gate["defect"] == d["name"]))
    ]:
        line += f"; {counted(len(tripped), 'defect')} tripped"
    return line
