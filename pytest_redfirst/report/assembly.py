"""From the gates' results and the corpus to the report. The rules that it applies are in `verdicts`."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from ..corpus.names import folded
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..errors import CorpusError
from ..shell import command
from ..verdicts.changed import Changed, is_ok
from ..verdicts.coverage import uncaught
from ..verdicts.problems import Notice, Problem
from ..verdicts.results import FAILED_PROOFS, Candidate, GateResult, HiddenCounts, gate_failed
from ..verdicts.stages import Standing, standing
from ..verdicts.strict import hidden_counts, hidden_problems, hidden_total, strict_problems
from .model import FORMAT, DefectReport, RecordedArtifact, Report

_WORST_CANDIDATE_FIRST: tuple[Candidate, ...] = ("failed", "not-run", "passed", "skipped")


def merged_gates(corpus: Corpus, parts: Mapping[str, Sequence[GateResult]]) -> list[GateResult]:
    """One result for each key, in the order of the source, with its defect spelt as the corpus spells it."""
    spelling = {}
    with suppress(CorpusError):  # `assemble` reports a corpus that cannot be listed.
        spelling = {folded(name): name for name in corpus.names()}
    gates = [_merged(parts[key], spelling) for key in sorted(parts)]
    return sorted(gates, key=lambda gate: (gate["file"], gate["line"]))


def _merged(parts: Sequence[GateResult], spelling: Mapping[str, str]) -> GateResult:
    """One gate from the results of its tests, which may have run in any order and on any worker."""
    parts = sorted(parts, key=lambda part: (part["file"], part["line"], part["cases"][0]["id"]))
    worst = max(parts, key=lambda part: (part["proof"] in FAILED_PROOFS, part["proof"] == "proven"))
    outcomes = [part["candidate"] for part in parts]
    candidate = (
        "not-run" if worst["proof"] in FAILED_PROOFS else min(outcomes, key=_WORST_CANDIDATE_FIRST.index)
    )
    return {
        **worst,
        "defect": spelling.get(folded(worst["defect"]), worst["defect"]),
        "line": parts[0]["line"],
        "candidate": candidate,
        "excused": candidate == "failed" and not any(map(gate_failed, parts)),
        "cases": [case for part in parts for case in part["cases"]],
    }


def assemble(
    corpus: Corpus,
    gates: Sequence[GateResult],
    *,
    strict: bool = False,
    base: str | None = None,
    hidden: Corpus | None = None,
    hidden_right: Mapping[str, Collection[str]] | None = None,
    problems: Sequence[Problem] = (),
    notices: Sequence[Notice] = (),
    changed: Changed | None = None,
) -> Report:
    """The finished report of a run. `problems` and `notices` are what the run has already found.

    `hidden_right` has, for each folded defect name, a mark for each hidden artifact judged rightly.
    """
    own: dict[str, list[GateResult]] = {}
    for gate in gates:
        own.setdefault(gate["defect"], []).append(gate)
    defects, damage = _readable_defects(corpus, verify=strict)
    told = {gate["message"] for gate in gates}
    damage = [each for each in damage if each["message"] not in told]
    counts = {
        folded(name): hidden_counts(hidden.defect(name), (hidden_right or {}).get(folded(name), ()))
        for name in (hidden.names() if hidden else ())
        if hidden
    }
    total = hidden_total(counts.values()) if hidden else None
    problems = list(problems)
    if strict:
        problems += [
            Problem(kind="corpus", defect=d["defect"], message=d["message"], advice="") for d in damage
        ]
        # One job that proves the changed tests serves a project before it has its first gate, too.
        if defects or gates or not changed:
            problems += strict_problems(defects, own)
    if total:
        problems += hidden_problems(total, gates, strict=strict)
    return {
        "format": FORMAT,
        "ok": not problems and not any(map(gate_failed, gates)) and is_ok(changed),
        "strict": strict,
        "base": base,
        "notices": [*([] if strict else damage), *notices],
        "problems": problems,
        "gates": list(gates),
        "defects": [_defect(corpus, d, own.get(d.name, []), counts.get(folded(d.name))) for d in defects],
        "hidden": total,
        "changed": changed,
    }


def _readable_defects(corpus: Corpus, *, verify: bool) -> tuple[list[Defect], list[Notice]]:
    """The defects that can be read, and what is wrong with the corpus. `verify` checks the artifacts too."""
    defects: list[Defect] = []
    damage: list[Notice] = []
    try:
        names = corpus.names()
    except CorpusError as error:
        return [], [{"kind": "corpus", "defect": "", "message": str(error)}]
    for name in names:
        try:
            defect = corpus.defect(name)
            defect.rejections  # noqa: B018 - reads the artifacts that have no record
            message = defect.damage if verify else ""
            defects.append(defect)
        except CorpusError as error:
            message = str(error)
        if message:
            damage.append({"kind": "corpus", "defect": name, "message": message})
    return defects, damage


def _defect(
    corpus: Corpus, defect: Defect, gates: Sequence[GateResult], hidden: HiddenCounts | None
) -> DefectReport:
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
        "artifacts": [_artifact(corpus, artifact) for artifact in defect.artifacts],
        "hidden": hidden,
    }


def _artifact(corpus: Corpus, artifact: Artifact) -> RecordedArtifact:
    return {
        "name": artifact.name,
        "role": artifact.role,
        "path": corpus.relative(artifact.path),
        "reason": artifact.reason,
        "date": artifact.date,
        "where": artifact.where,
        "code": artifact.code,
        "deliberate": artifact.deliberate,
        "escape": bool(artifact.escape),
        "retired": artifact.retired.reason if artifact.retired else None,
        "pins": {pin.stands_for: corpus.relative(pin.path) for pin in artifact.pins},
    }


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
        if all(artifact.code for artifact in defect.live("rejected")):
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
