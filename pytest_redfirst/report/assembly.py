"""From the gates' results and the corpus to the report. The rules that it applies are in `verdicts`."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus.decisions import Decision
from ..corpus.names import folded
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..errors import CorpusError
from ..shell import command
from ..verdicts.changed import Changed, is_ok
from ..verdicts.coverage import uncaught, unguarded
from ..verdicts.problems import Notice, Problem
from ..verdicts.results import FAILED_PROOFS, Candidate, GateResult, HiddenCounts, gate_failed
from ..verdicts.stages import Standing, in_need_of_a_gate, standing
from ..verdicts.strict import failed_validation, hidden_counts, hidden_problems, hidden_total, strict_problems
from ..verdicts.validations import counting_passes, standing_fails, unconvinced_reviewers
from .model import FORMAT, DefectReport, RecordedArtifact, Report, ValidationReport
from .reviewed import versions_today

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
    whole: bool = True,
    lapsed: Collection[Path] = (),
) -> Report:
    """The finished report of a run. `problems` and `notices` are what the run has already found.

    `hidden_right` has, for each folded defect name, a mark for each hidden artifact judged rightly.
    `whole` says that no gate was left out of the run. `lapsed` has the passes that no longer count.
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
    defects = [_without(lapsed, each) for each in defects]
    shown, fails = [], []
    for defect in defects:
        its_gates = own.get(defect.name, [])
        today = versions_today(corpus.root, defect, its_gates)
        shown.append(_defect(corpus, defect, its_gates, today, counts.get(folded(defect.name)), whole))
        if strict or shown[-1]["ran"]:
            fails += [failed_validation(defect, fail) for fail in standing_fails(defect, today)[-1:]]
    problems = list(problems)
    if strict:
        problems += fails
        problems += [
            Problem(kind="corpus", defect=d["defect"], message=d["message"], advice="") for d in damage
        ]
        # One job that proves the changed tests serves a project before it has its first gate, too.
        if defects or gates or not changed:
            problems += strict_problems(defects, own)
    else:
        failed = [Notice(kind="validation", defect=f["defect"], message=f["message"]) for f in fails]
        notices = [*failed, *damage, *notices]
    if total:
        problems += hidden_problems(total, gates, strict=strict)
    return {
        "format": FORMAT,
        "ok": not problems and not any(map(gate_failed, gates)) and is_ok(changed),
        "strict": strict,
        "base": base,
        "notices": list(notices),
        "problems": problems,
        "gates": list(gates),
        "defects": shown,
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


def _without(lapsed: Collection[Path], defect: Defect) -> Defect:
    """The defect as if these passes were void. They stay in view, and count for nothing."""
    if not any(each.path in lapsed for each in defect.decisions):
        return defect
    void: dict[str, Any] = {
        "result": "void",
        "reason": "It was a pass, which lapsed when its gate was changed.",
    }
    return replace(
        defect,
        decisions=[replace(each, **void) if each.path in lapsed else each for each in defect.decisions],
    )


def _defect(
    corpus: Corpus,
    defect: Defect,
    gates: Sequence[GateResult],
    today: Collection[str],
    hidden: HiddenCounts | None,
    whole: bool,
) -> DefectReport:
    stands = standing(defect, gates, today)
    # A gate that was left out can only supply what is missing. It cannot undo a failure or a full guard.
    ran = whole or any(map(gate_failed, gates)) or (bool(gates) and not unguarded(defect, gates))
    fails = standing_fails(defect, today)
    in_force = [*counting_passes(defect), *fails]
    advice = _advice(defect, stands, gates, fails) if ran else ""
    return {
        "name": defect.name,
        "description": defect.description,
        "taste": defect.taste,
        "rejections": len(defect.rejections),
        "tripped": defect.tripped,
        "stage": stands.stage,
        "recommendation": stands.recommendation,
        "ran": ran,
        "asks": bool(advice),
        "advice": advice,
        "uncaught": [artifact.name for artifact in uncaught(defect, gates)],
        "artifacts": [_artifact(corpus, artifact) for artifact in defect.artifacts],
        "validations": [
            _validation(each, each in in_force) for each in defect.decisions if each.kind == "validation"
        ],
        "hidden": hidden,
    }


def _validation(decision: Decision, counts: bool) -> ValidationReport:
    return {
        "result": decision.result,
        "method": decision.method,
        "judge": decision.judge,
        "date": decision.time[:10],
        "reason": decision.reason,
        "gates": list(decision.tests),
        "counts": counts,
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
        "pictures": [corpus.relative(each.path) for each in artifact.pictures],
    }


def _advice(defect: Defect, stands: Standing, gates: Sequence[GateResult], fails: Sequence[Decision]) -> str:
    def redfirst(verb: str, *words: str) -> str:
        return f"\n  {command('redfirst', verb, defect.name, *words)}"

    if stands.recommendation == "human-decision" and not any(each.method == "human" for each in fails):
        return (
            f"A person must decide, because {stands.why}. For that person:{redfirst('diagnose')}"
            + redfirst("validate", "--human")
        )
    if stands.stage == "needs-gate" and stands.recommendation != "human-decision":
        stop = "Stop patching. " if defect.tripped else ""
        if not in_need_of_a_gate(defect, uncaught(defect, gates)):
            return "One of its gates is not proven, and fails the suite. Mend that gate, or take it out."
        if all(artifact.code for artifact in defect.live("rejected")):
            return f"{stop}Run a gate that fails on all the recorded code, or write one."
        if not gates:
            return f"{stop}Run its gate or, if it has none, have one written:{redfirst('suggest')}"
        return f"{stop}A gate must fail on every rejected artifact. To have one written:{redfirst('suggest')}"
    if fails:
        return failed_validation(defect, fails[-1])["advice"]
    if stands.stage == "needs-fix":
        return "The gates are proven. Mend the candidate until they pass."
    if unconvinced_reviewers(defect) and stands.stage == "needs-validation":
        return (
            "The reviewer that failed an earlier candidate must pass this one, or a person must. "
            f"Its command is in:{redfirst('diagnose')}"
        )
    if stands.stage == "needs-validation":
        ways = redfirst("validate", "--hidden", "DIR") + redfirst("validate", "--reviewer", "CMD")
        return f"The gates pass. Have the fix validated independently, with one of:{ways}" + redfirst(
            "validate", "--human"
        )
    return ""
