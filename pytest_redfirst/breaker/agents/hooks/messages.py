"""What an agent is told: a reminder, or why it is stopped, the one next step, and the way out."""

from __future__ import annotations

from collections.abc import Sequence

from ....corpus.records import Defect
from ....shell import command
from .project import Unfinished

NOT_FINISHED = "redfirst: this work is not finished."
_MOST_SHOWN = 3
_MOST_NAMED = 12


def tripped(defects: Sequence[Defect], unfinished: Unfinished) -> str:
    ordered = sorted(defects, key=lambda each: each not in unfinished)
    names = [
        command(each.name) + (f" (at {unfinished[each]})" if each in unfinished else "") for each in ordered
    ]
    advice = " Before you change their sources, run `redfirst status`." if unfinished else ""
    return f"redfirst: these defects have been rejected at least twice: {_listed(names)}.{advice}"


def complaint(known: Sequence[Defect], *, is_repeated: bool) -> str:
    text = (
        f"redfirst: this sounds like a {'repeated ' * is_repeated}complaint. If it is about your work, "
        'record the artifact before you edit or rebuild it: `redfirst reject DEFECT PATH --reason "their '
        'words"` (for code, `--code FILE...` in place of PATH).'
    )
    if is_repeated:
        text += " If the earlier complaint was not recorded, or the file has not changed, add `--again`."
    if known:
        latest_first = sorted(known, key=lambda each: max((a.date for a in each.artifacts), default=""))[::-1]
        text += f" Reuse a name if one fits: {_listed([command(each.name) for each in latest_first])}."
    return text


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def evidence(path: str) -> str:
    return (
        f"redfirst: {path} is on record, and only the redfirst command writes records. To add an artifact, "
        "run `redfirst reject` or `redfirst accept`. If a recorded one is wrong, tell the person: "
        "`redfirst retire` is theirs to run."
    )


def denied_edit(path: str, defects: Sequence[Defect]) -> str:
    lines = [f"redfirst: {path} may not change yet. Tests may. Do not get around this with a shell command."]
    lines += _steps(dict.fromkeys(defects, "needs-gate"))
    if not defects[0].sources:
        lines.append(
            f"If this file has no part in {defects[0].name}, list those that have under `sources:` in the "
            "defect.yaml of its folder in the corpus."
        )
    return "\n".join(lines)


def refused_stop(unfinished: Unfinished) -> str:
    return "\n".join([NOT_FINISHED, *_steps(unfinished)])


def _steps(unfinished: Unfinished) -> list[str]:
    lines, defects = [], list(unfinished)
    for defect in defects[:_MOST_SHOWN]:
        name = command(defect.name)
        lines.append(f"{name} was rejected {len(defect.rejections)} times, and is at {unfinished[defect]}.")
        lines.append(_NEXT[unfinished[defect]].format(name=name))
    if more := defects[_MOST_SHOWN:]:
        lines.append(f"`redfirst status` lists {len(more)} more.")
    name = command(defects[0].name)
    return [
        *lines,
        f'If you cannot, run `redfirst escalate {name} --reason "..."` and give the person the output of '
        f"`redfirst diagnose {name}`.",
    ]


_NEXT = {
    "needs-gate": (
        "Next: write a gate that fails on every rejected artifact (`redfirst suggest {name}` offers one), "
        "and run `redfirst status` to prove it. If the gate is already there, just run `redfirst status`."
    ),
    "needs-fix": (
        "Next: its gates are proven, and the last run's candidate did not pass them. Fix the sources and not "
        "the gate, rebuild, and run `redfirst status`."
    ),
    "needs-validation": (
        "Next: the gates pass, and the author of a fix cannot be its only judge. Run "
        '`redfirst validate {name} --reviewer "CMD"`, or with `--hidden DIR` if you were given examples that '
        "you have not seen."
    ),
}
