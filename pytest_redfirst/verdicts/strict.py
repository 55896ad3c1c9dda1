"""What a strict run, and a run with hidden examples, demand besides the passing of each gate that ran."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from ..corpus.decisions import Decision
from ..corpus.records import Defect
from ..shell import command
from ..text import counted
from .coverage import uncaught, unguarded
from .problems import Problem
from .results import GateResult, HiddenCounts, gate_failed
from .stages import in_need_of_a_gate, validated


def strict_problems(defects: Sequence[Defect], gates: Mapping[str, list[GateResult]]) -> Iterator[Problem]:
    """Some gate must run, and every rejected artifact must be guarded. `gates` has them by defect."""
    is_left_to_people = bool(defects) and all(
        validated(defect) and not in_need_of_a_gate(defect, defect.live("rejected")) for defect in defects
    )
    if not is_left_to_people and all(gate["proof"] == "skipped" for own in gates.values() for gate in own):
        advice = "Select the gates, and see that none is skipped:\n  pytest -m red_first --redfirst-strict"
        message = "No gate ran, so nothing was proven."
        yield {"kind": "strict", "defect": "", "message": message, "advice": advice}
    for defect in defects:
        own = gates.get(defect.name, [])
        missed = in_need_of_a_gate(defect, unguarded(defect, own))
        if not missed or any(map(gate_failed, own)):
            continue
        names = ", ".join(artifact.name for artifact in missed[:5]) + (", ..." if len(missed) > 5 else "")
        message = f"{counted(len(missed), 'rejected artifact')} of {defect.name} went unguarded: {names}."
        if not own:
            message += " No gate of this defect ran."
            advice = "Select its gate or, if it has none, write one."
            if not all(artifact.code for artifact in defect.live("rejected")):
                advice += f" To have one written:\n  {command('redfirst', 'suggest', defect.name)}"
        elif uncaught(defect, own) and all(gate["proof"] != "skipped" for gate in own):
            advice = "No gate that ran faces them. Select the one that does, or widen only=."
        else:
            advice = "The test that catches them was skipped, deselected or expected to fail. Let it pass."
        yield {"kind": "strict", "defect": defect.name, "message": message, "advice": advice}


def failed_validation(defect: Defect, fail: Decision) -> Problem:
    """A fail that stands. It fails a strict run, and heads the report of any other."""
    when = f" on {fail.time[:10]}" if fail.time else ""
    by_a_person = f"\n  {command('redfirst', 'validate', defect.name, '--human')}"
    if fail.method == "hidden":
        message = f"The gates of {defect.name} were failed by {fail.judge}{when}. {fail.reason}"
        advice = (
            "Hidden examples failed the gates. Make the gates measure the defect itself. Then whoever keeps "
            f"those examples validates with them again, or a person overrules them:{by_a_person}"
        )
    else:
        message = f"Today's candidate of {defect.name} was failed by {fail.judge}{when}."
        advice = f"Mend the candidate that was failed. Then a person looks at it again:{by_a_person}"
    return {"kind": "validation", "defect": defect.name, "message": message.strip(), "advice": advice}


def hidden_counts(hidden: Defect, right: Collection[str]) -> HiddenCounts:
    """`right` has a mark, which starts with its role, for each hidden artifact that was judged rightly."""
    return {
        "rejected": len(hidden.live("rejected")),
        "caught": sum(mark.startswith("rejected") for mark in right),
        "accepted": len(hidden.live("accepted")),
        "passed": sum(mark.startswith("accepted") for mark in right),
    }


def hidden_total(counts: Collection[HiddenCounts]) -> HiddenCounts:
    return {
        "rejected": sum(each["rejected"] for each in counts),
        "caught": sum(each["caught"] for each in counts),
        "accepted": sum(each["accepted"] for each in counts),
        "passed": sum(each["passed"] for each in counts),
    }


def hidden_problems(total: HiddenCounts, gates: Sequence[GateResult], *, strict: bool) -> Iterator[Problem]:
    """A gate that misses a hidden example fails by itself. This is about those that no gate was given."""
    missed = total["rejected"] - total["caught"]
    if missed and (strict or not total["caught"]) and not any(map(gate_failed, gates)):
        message = f"{missed} of {total['rejected']} hidden rejected artifacts were faced by no gate."
        advice = "See that the hidden corpus uses the gates' defect names, and that only= lets it through."
        yield {"kind": "hidden", "defect": "", "message": message, "advice": advice}
