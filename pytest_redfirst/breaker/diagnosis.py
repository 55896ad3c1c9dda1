"""The diagnostic package: what is owed, in place of another patch, once a defect has been rejected twice.

It holds recorded facts and the results of one run, and no opinion. A part that the facts do not support is
shown as missing, with the command that supplies it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..corpus.decisions import Decision
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..report.reviewed import versions_today
from ..report.wording import evidence, measure_of
from ..shell import command
from ..text import counted, inert, one_line
from ..verdicts.coverage import uncaught
from ..verdicts.results import GateResult
from ..verdicts.stages import Standing, in_need_of_a_gate, standing, validated
from ..verdicts.validations import covers, standing_fails, unconvinced_reviewers

_MOST_ITEMS = 30
_METHODS = {"hidden": "hidden examples", "reviewer": "a blind reviewer", "human": "a person", "": "hand"}


class _Gap(NamedTuple):
    """What a part lacks, and the command that supplies it."""

    what: str
    command: str


class _Part(NamedTuple):
    """One of the six numbered sections, as blocks of Markdown."""

    title: str
    blocks: list[str]
    gap: _Gap | None = None


def diagnosis(corpus: Corpus, defect: Defect, gates: Sequence[GateResult], trouble: str = "") -> str:
    """`trouble` says why the gates could not be run, if they could not."""
    today = versions_today(corpus.root, defect, gates)
    stands = standing(defect, gates, today)
    parts = [
        _failure(corpus, defect),
        _examples(defect),
        _gate(defect, gates, stands, trouble),
        _fix(defect, gates, stands),
        _validation(defect, stands, standing_fails(defect, today)),
    ]
    parts.append(_recommendation(defect, stands, next((part.gap for part in parts if part.gap), None)))
    blocks = [f"# Diagnostic package: {_span(defect.name)}"]
    for number, part in enumerate(parts, start=1):
        blocks += [f"## {number}. {part.title}", *filter(None, part.blocks)]
        if part.gap:
            blocks += [f"**Missing:** {part.gap.what}", _block(part.gap.command)]
    return "\n\n".join(blocks)


def _failure(corpus: Corpus, defect: Defect) -> _Part:
    facts = [
        f"{_span(defect.name)} has {counted(len(defect.rejections), 'rejection')}, "
        f"so the breaker has {'' if defect.tripped else 'not '}tripped."
    ]
    if defect.taste:
        facts.append("It is marked as a matter of taste.")
    if defect.sources:
        facts.append(f"Its sources are {', '.join(map(_span, defect.sources))}.")
    settings = _span(corpus.relative(defect.folder / "defect.yaml"))
    described = (
        _block(defect.description) if defect.description else f"No `description` is set in {settings}."
    )
    return _Part("The class of failure", [" ".join(facts), described])


def _examples(defect: Defect) -> _Part:
    ordered = sorted(defect.artifacts, key=lambda each: (each.role == "accepted", not each.live, each.date))
    blocks, gap = [_items([_example(artifact) for artifact in ordered])], None
    if defect.damage:
        blocks.append(_block(defect.damage))
        gap = _Gap("an undamaged corpus. Mend it as that message says, then run:", "redfirst status")
    elif not defect.live("rejected"):
        gap = _Gap("a live rejected example.", _command("reject", defect, "PATH", "--reason", "..."))
    return _Part("The rejected examples", blocks, gap)


def _example(artifact: Artifact) -> str:
    marks = {
        artifact.date and _span(artifact.date): True,
        "code": bool(artifact.code),
        f"at {_span(artifact.where)}": bool(artifact.where),
        "broken on purpose": artifact.deliberate,
        "an escape": bool(artifact.escape),
    }
    facts = ", ".join(mark for mark, applies in marks.items() if mark and applies)
    line = f"{artifact.role} {_span(artifact.name)}" + (f" ({facts})" if facts else "")
    lines = [f"{line}: {_span(artifact.reason)}" if artifact.reason else line]
    lines += [f"rejected again: {_span(remark.reason)}" for remark in artifact.again]
    if artifact.retired:
        lines.append(f"retired{' as a mistake' * artifact.retired.mistake}: {_span(artifact.retired.reason)}")
    return "\n  - ".join(lines)


def _gate(defect: Defect, gates: Sequence[GateResult], stands: Standing, trouble: str) -> _Part:
    title = "A gate that fails on them"
    if trouble:
        return _Part(title, [_block(trouble)], _Gap("a run of the gates.", "pytest -m red_first"))
    blocks = [block for gate in gates for block in _proof(gate)]
    missed = [artifact.name for artifact in in_need_of_a_gate(defect, uncaught(defect, gates))]
    if missed:
        names = _spans(missed)
        if any(artifact.code for artifact in uncaught(defect, gates)):
            what = f"a proven gate that is red on {names}. Mark a test that fails on that code, then run:"
            return _Part(title, blocks, _Gap(what, "pytest -m red_first --redfirst-report"))
        return _Part(
            title, blocks, _Gap(f"a proven gate that is red on {names}.", _command("suggest", defect))
        )
    if stands.stage == "needs-gate":
        what = "the proof of a gate above. Mend that gate or take it out, then run:"
        return _Part(title, blocks, _Gap(what, "redfirst status"))
    if not gates:
        why = "A person decides it." if defect.live("rejected") else "It would have nothing to face."
        blocks.append(f"There is no gate. {why}")
    return _Part(title, blocks)


def _proof(gate: GateResult) -> Iterator[str]:
    yield f"{_span(gate['id'])} is **{gate['proof']}**."
    measure = measure_of(gate)
    yield _items(
        [
            f"{each['outcome']} on {each['role']} {_span(each['name'])}{_seen(evidence(each, measure))}"
            for each in gate["artifacts"]
        ]
    )
    if gate["message"]:
        yield _block(f"{gate['message']}\n{gate['advice']}")


def _candidates(gate: GateResult) -> list[str]:
    measure = measure_of(gate)
    return [
        f"{_span(case['path'] or case['id'])}{_hashes([case['sha256']])} "
        f"**{case['candidate']}**{_seen(evidence(case, measure))}"
        for case in gate["cases"]
        if case["candidate"] != "not-run"
    ]


def _fix(defect: Defect, gates: Sequence[GateResult], stands: Standing) -> _Part:
    lines = [line for gate in gates for line in _candidates(gate)]
    blocks, gap = [_items(lines)], None
    if stands.stage == "needs-gate":
        gap = _Gap("a fix. Patch nothing until part 3 is there. Then fix it, and run:", "redfirst status")
    elif stands.stage == "needs-fix":
        gap = _Gap("a candidate that passes. Fix it, leave the gate as it is, and run:", "redfirst status")
    elif not lines:
        blocks.append("No gate has judged a candidate.")
    return _Part("A fix that turns the gate green", blocks, gap)


def _validation(defect: Defect, stands: Standing, fails: Sequence[Decision]) -> _Part:
    title = "Independent validation"
    validations = [each for each in defect.decisions if each.kind == "validation"]
    blocks = [_items([_validated(defect, each, each in fails) for each in validations])]
    if validated(defect) and not fails:
        return _Part(title, blocks)
    if stands.stage == "done":
        return _Part(title, [*blocks, "None is needed until the breaker trips."])
    commands = [_command("validate", defect, *way) for way in (["--hidden", "DIR"], ["--reviewer", "CMD"])]
    by_a_person = _command("validate", defect, "--human")
    if defect.taste or stands.recommendation == "human-decision":
        return _Part(title, blocks, _Gap("a person's validation. A person runs:", by_a_person))
    what = "an independent pass that covers the present rejections."
    if any(each.method == "hidden" for each in fails):
        what = "a pass on hidden examples that include those which failed the gates, or a person's pass."
        return _Part(title, blocks, _Gap(what, f"{commands[0]}\n{by_a_person}"))
    if unconvinced_reviewers(defect):
        what = "a pass by the reviewer that failed an earlier candidate, or by a person."
        return _Part(title, blocks, _Gap(what, f"{commands[1]}\n{by_a_person}"))
    due = "Run one of these:" if defect.tripped else "It is needed once the breaker trips:"
    return _Part(title, blocks, _Gap(f"{what} {due}", "\n".join([*commands, by_a_person])))


def _validated(defect: Defect, decision: Decision, is_standing: bool) -> str:
    state = (
        ", and it stands"
        if is_standing
        else ""
        if covers(decision, defect)
        else ", before the latest rejection"
    )
    headline = (
        f"**{decision.result or 'no result'}** by {_METHODS[decision.method]}"
        f"{_when(decision)}{state}{_seen(decision.reason)}"
    )
    details = {
        "command": [decision.reviewer] if decision.reviewer else [],
        "examples": [f"{each.role} {each.content[:8]}" for each in decision.examples],
        "candidates": [each[:8] for each in decision.candidates],
        "gates": decision.tests,
    }
    lines = [f"{name}: {_spans(values)}" for name, values in details.items() if values]
    lines += ["the answers were piped in, not typed at a terminal"] * decision.piped
    return "\n  - ".join([headline, *lines])


def _recommendation(defect: Defect, stands: Standing, first_gap: _Gap | None) -> _Part:
    decisions = [each for each in defect.decisions if each.kind != "validation"]
    blocks = [
        f"**{stands.recommendation}**, at the stage **{stands.stage}**.",
        _items([f"{each.kind}{_when(each)}{_seen(each.reason)}" for each in decisions]),
    ]
    if stands.recommendation == "human-decision":
        blocks += [
            f"A person must decide{_seen(stands.why)}",
            "Next: stop, and hand this over. A person runs:",
        ]
        blocks.append(_block(_command("validate", defect, "--human")))
    elif first_gap and stands.stage != "done":
        blocks += ["Next: supply the first missing part.", _block(first_gap.command)]
        blocks += ["If that cannot be done:", _block(_command("escalate", defect, "--reason", "..."))]
    else:
        blocks.append("Next: carry on.")
    return _Part("Recommendation", blocks)


def _command(name: str, defect: Defect, *arguments: str) -> str:
    return command("redfirst", name, defect.name, *arguments)


def _when(decision: Decision) -> str:
    return f" on {_span(decision.time[:10])}" if decision.time else ""


def _hashes(hashes: Sequence[str]) -> str:
    return f" (sha256 {', '.join(_span(each[:8]) for each in hashes)})" if any(hashes) else ""


def _seen(text: str) -> str:
    return f": {_span(text)}" if text else ""


def _items(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _MOST_ITEMS:,} more"] if lines[_MOST_ITEMS:] else []
    return "\n".join(f"- {line}" for line in [*lines[:_MOST_ITEMS], *more])


def _span(text: str) -> str:
    """Users' text as code, in which no markup works and which, unlike escapes, reads well in a terminal."""
    text = one_line(text)
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _spans(texts: Sequence[str]) -> str:
    return ", ".join(map(_span, texts[:_MOST_ITEMS])) + (" and more" if texts[_MOST_ITEMS:] else "")


def _block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{inert(text.strip())}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
