"""From the gates' results and the corpus to the report."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from ..corpus.names import folded
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..errors import CorpusError
from ..shell import command
from ..text import counted
from ..verdicts.coverage import uncaught, unguarded
from ..verdicts.problems import Notice, Problem
from ..verdicts.results import FAILED_PROOFS, Candidate, GateResult, HiddenCounts, gate_failed
from ..verdicts.stages import Standing, standing
from .model import FORMAT, DefectReport, RecordedArtifact, Report

_WORST_CANDIDATE_FIRST: tuple[Candidate, ...] = ("failed", "not-run", "passed", "skipped")


def merged(parts: Sequence[GateResult]) -> GateResult:
    """One gate from the results of its tests, which may have run in any order and on any worker."""
    parts = sorted(parts, key=lambda part: (part["file"], part["line"], part["cases"][0]["id"]))
    worst = max(parts, key=lambda part: (part["proof"] in FAILED_PROOFS, part["proof"] == "proven"))
    outcomes = [part["candidate"] for part in parts]
    candidate = (
        "not-run" if worst["proof"] in FAILED_PROOFS else min(outcomes, key=_WORST_CANDIDATE_FIRST.index)
    )
    return {
        **worst,
        "line": parts[0]["line"],
        "candidate": candidate,
        "excused": candidate == "failed" and not any(map(gate_failed, parts)),
        "cases": [case for part in parts for case in part["cases"]],
    }


class Assembly:
    def __init__(self, corpus: Corpus, gates: Iterable[GateResult], *, strict: bool) -> None:
        self._corpus, self._strict = corpus, strict
        self.gates = list(gates)
        self.problems: list[Problem] = []
        self.notices: list[Notice] = []
        self.defects = list(self._readable_defects())
        self._own: dict[str, list[GateResult]] = {defect.name: [] for defect in self.defects}
        spelt = {folded(defect.name): defect.name for defect in self.defects}
        for gate in self.gates:
            gate["defect"] = spelt.get(folded(gate["defect"]), gate["defect"])
            self._own.setdefault(gate["defect"], []).append(gate)
        self._hidden: dict[str, HiddenCounts] | None = None
        if strict:
            self._demand_every_artifact()

    def _readable_defects(self) -> Iterable[Defect]:
        names = []
        try:
            names = self._corpus.names()
        except CorpusError as error:
            self._damaged("", str(error))
        for name in names:
            try:
                defect = self._corpus.defect(name)
                defect.rejections  # noqa: B018 - reads the artifacts that have no record
                if self._strict and defect.damage:
                    self._damaged(name, defect.damage)
                yield defect
            except CorpusError as error:
                self._damaged(name, str(error))

    def _damaged(self, defect: str, message: str) -> None:
        if any(gate["message"] == message for gate in self.gates):
            return
        if self._strict:
            self.problems.append({"kind": "corpus", "defect": defect, "message": message, "advice": ""})
        else:
            self.notices.append({"kind": "corpus", "defect": defect, "message": message})

    def _demand_every_artifact(self) -> None:
        if all(gate["proof"] == "skipped" for gate in self.gates):
            advice = (
                "Select the gates, and see that none is skipped:\n  pytest -m red_first --redfirst-strict"
            )
            message = "No gate ran, so nothing was proven."
            self.problems.append({"kind": "strict", "defect": "", "message": message, "advice": advice})
        for defect in self.defects:
            gates = self._own[defect.name]
            missed = [] if defect.taste else unguarded(defect, gates)
            if not missed or any(map(gate_failed, gates)):
                continue
            names = ", ".join(artifact.name for artifact in missed[:5]) + (", ..." if len(missed) > 5 else "")
            message = f"{counted(len(missed), 'rejected artifact')} of {defect.name} went unguarded: {names}."
            if not gates:
                message += " No gate of this defect ran."
                advice = "Select its gate or, if it has none, write one."
                if not _is_all_code(defect):
                    advice += f" To have one written:\n  {command('redfirst', 'suggest', defect.name)}"
            elif uncaught(defect, gates) and all(gate["proof"] != "skipped" for gate in gates):
                advice = "No gate that ran faces them. Select the one that does, or widen only=."
            else:
                advice = (
                    "The test that catches them was skipped, deselected or expected to fail. Let it pass."
                )
            self.problems.append(
                {"kind": "strict", "defect": defect.name, "message": message, "advice": advice}
            )

    def add_hidden(self, hidden: Corpus, right: Mapping[str, Collection[str]]) -> None:
        """`right` has, for each folded defect name, a mark for each hidden artifact judged rightly."""
        self._hidden = {}
        for name in hidden.names():
            defect, marks = hidden.defect(name), right.get(folded(name), ())
            self._hidden[folded(name)] = {
                "rejected": len(defect.live("rejected")),
                "caught": sum(mark.startswith("rejected") for mark in marks),
                "accepted": len(defect.live("accepted")),
                "passed": sum(mark.startswith("accepted") for mark in marks),
            }
        total = _sum(self._hidden.values())
        missed = total["rejected"] - total["caught"]
        if missed and (self._strict or not total["caught"]) and not any(map(gate_failed, self.gates)):
            message = f"{missed} of {total['rejected']} hidden rejected artifacts were faced by no gate."
            advice = (
                "See that the hidden corpus uses the gates' defect names, and that only= lets it through."
            )
            self.problems.append({"kind": "hidden", "defect": "", "message": message, "advice": advice})

    def report(self, base: str | None) -> Report:
        return {
            "format": FORMAT,
            "ok": not self.problems and not any(map(gate_failed, self.gates)),
            "strict": self._strict,
            "base": base,
            "notices": self.notices,
            "problems": self.problems,
            "gates": self.gates,
            "defects": [self._defect(defect) for defect in self.defects],
            "hidden": None if self._hidden is None else _sum(self._hidden.values()),
        }

    def _defect(self, defect: Defect) -> DefectReport:
        gates = self._own[defect.name]
        stands = standing(defect, gates)
        return {
            "name": defect.name,
            "description": defect.description,
            "taste": defect.taste,
            "rejections": len(defect.rejections),
            "tripped": defect.tripped,
            "stage": stands.stage,
            "recommendation": stands.recommendation,
            "advice": _advice(defect, stands, bool(gates)),
            "uncaught": [artifact.name for artifact in uncaught(defect, gates)],
            "artifacts": [self._artifact(artifact) for artifact in defect.artifacts],
            "hidden": (self._hidden or {}).get(folded(defect.name)),
        }

    def _artifact(self, artifact: Artifact) -> RecordedArtifact:
        return {
            "name": artifact.name,
            "role": artifact.role,
            "path": self._corpus.relative(artifact.path),
            "reason": artifact.reason,
            "date": artifact.date,
            "where": artifact.where,
            "code": artifact.code,
            "deliberate": artifact.deliberate,
            "escape": bool(artifact.escape),
            "retired": artifact.retired.reason if artifact.retired else None,
            "pins": {pin.stands_for: self._corpus.relative(pin.path) for pin in artifact.pins},
        }


def _sum(counts: Collection[HiddenCounts]) -> HiddenCounts:
    return {
        "rejected": sum(each["rejected"] for each in counts),
        "caught": sum(each["caught"] for each in counts),
        "accepted": sum(each["accepted"] for each in counts),
        "passed": sum(each["passed"] for each in counts),
    }


def _is_all_code(defect: Defect) -> bool:
    """`suggest` measures files."""
    return all(artifact.code for artifact in defect.live("rejected"))


def _advice(defect: Defect, stands: Standing, has_gates: bool) -> str:
    def redfirst(verb: str, *words: str) -> str:
        return f"\n  {command('redfirst', verb, defect.name, *words)}"

    if stands.recommendation == "human-decision":
        return (
            f"A person must decide, because {stands.why}. For that person:{redfirst('diagnose')}"
            + redfirst("validate", "--human")
        )
    if stands.stage == "needs-gate":
        stop = "Stop patching. " if defect.tripped else ""
        if _is_all_code(defect):
            return f"{stop}Run a gate that fails on all the recorded code, or write one."
        if not has_gates:
            return f"{stop}Run its gate or, if it has none, have one written:{redfirst('suggest')}"
        return f"{stop}A gate must fail on every rejected artifact. To have one written:{redfirst('suggest')}"
    if stands.stage == "needs-fix":
        return "The gates are proven. Mend the candidate until they pass."
    if stands.stage == "needs-validation":
        ways = redfirst("validate", "--hidden", "DIR") + redfirst("validate", "--reviewer", "CMD")
        return f"The gates pass. Have the fix validated independently, with one of:{ways}" + redfirst(
            "validate", "--human"
        )
    return ""
