"""The report as GitHub-flavoured Markdown, for a step summary or a comment on a pull request.

What a reviewer must see comes first, so a report that has to be cut short loses only its end.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from ..text import clipped, counted, inert, one_line
from ..verdicts.results import ArtifactResult, GateResult, HiddenCounts, gate_failed
from . import changed
from .model import Report
from .wording import alike, evidence, is_about_gates, margin, measure_of, shown, standing, summary

_MOST_ROWS = 50
_LONGEST_LINE = 500
_LONGEST_BLOCK = 4000
_CUT_SHORT = "*Cut short to fit. `--redfirst-html` and `--redfirst-json` write the whole report.*\n"
# Also what would make a link of a bare address. An underscore between letters means nothing.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|[\w+-]+:)|(?<=www)\.", re.IGNORECASE)


def render(report: Report, most_bytes: int | None = None) -> str:
    blocks = [f"{block}\n\n" for block in _blocks(report)]
    sizes = [len(block.encode()) for block in blocks]
    if most_bytes is None or sum(sizes) <= most_bytes:
        return "".join(blocks)
    room, kept = most_bytes - len(_CUT_SHORT), 0
    while (room := room - sizes[kept]) >= 0:
        kept += 1
    return "".join(blocks[:kept]) + _CUT_SHORT if kept else ""


def _blocks(report: Report) -> Iterator[str]:
    yield f"## {'✅' if report['ok'] else '❌'} Red first: {'passed' if report['ok'] else 'failed'}"
    base = f". Compared with {report['base']}" if report["base"] else ""
    if is_about_gates(report):
        yield _text(f"{summary(report)}{base}.")
    if report["notices"]:
        yield "### For the reviewer"
        for notice in report["notices"]:
            yield f"- {_heading(notice['kind'], notice['defect'])}: {_text(notice['message'])}"
            for each in notice.get("references", ()):
                yield f"  - Before: {_text(each['old'])}\n  - Approved: {_text(each['new'])}"
    if result := report["changed"]:
        yield f"### Changes since {_text(result['ref'])}"
        yield f"**{result['verdict']}**: {_text(changed.headline(result))}"
        if rows := changed.rows(result):
            yield _table(
                ["", "Test or function", "Why"], [[row.label, row.subject, row.detail] for row in rows]
            )
        yield from (f"- {_text(note)}" for note in result["notes"])
        if result["advice"]:
            yield _verbatim(result["advice"])
    gates = sorted(report["gates"], key=lambda gate: not gate_failed(gate))
    if report["problems"] or any(map(gate_failed, gates)):
        yield "### Failures"
    for problem in report["problems"]:
        yield _heading(problem["kind"], problem["defect"])
        yield _verbatim(problem["message"], problem["advice"])
    for gate, *others in alike(filter(gate_failed, gates)):
        more = f" and {len(others):,} more" if others else ""
        yield f"{_heading(verdict(gate), gate['defect'])} in {_text(gate['id'])}{more}"
        yield _verbatim(why_failed(gate))
    if gates:
        yield "### Gates"
        yield _table(["", "Gate", "Defect", "Proof", "Red on rejected", "Candidate"], [*map(_row, gates)])
    if report["hidden"]:
        yield f"Hidden examples: {_hidden(report['hidden'])}."
    yield from _defects(report)
    reasons: dict[tuple[str, str, str], str] = {
        (defect["name"], artifact["role"], artifact["name"]): artifact["reason"]
        for defect in report["defects"]
        for artifact in defect["artifacts"]
    }
    if gates:
        yield "### What each gate saw"
    yield from (_details(gate, reasons) for gate in gates)


def verdict(gate: GateResult) -> str:
    """What failed in a gate that did, in a word or two."""
    return "candidate failed" if gate["proof"] == "proven" else gate["proof"]


def why_failed(gate: GateResult) -> str:
    cases = [case["message"] for case in gate["cases"] if case["candidate"] == "failed"]
    return "\n".join(filter(None, [gate["message"], *dict.fromkeys(cases), gate["advice"]]))


def _row(gate: GateResult) -> list[str]:
    rejected = [each["outcome"] for each in gate["artifacts"] if each["role"] == "rejected"]
    taken = (shown(case, measure_of(gate)) for case in gate["cases"])
    decisive = max(filter(None, taken), key=lambda each: each.excess, default=None)
    spare = margin(decisive) if decisive else ""
    return [
        "❌" if gate_failed(gate) else "✅" if gate["candidate"] == "passed" else "➖",
        gate["id"],
        gate["defect"],
        gate["proof"],
        f"{rejected.count('red'):,} of {len(rejected):,}",
        f"{gate['candidate']} ({spare})" if spare else gate["candidate"],
    ]


def _defects(report: Report) -> Iterator[str]:
    """Only the defects that ask for something, and every validation."""
    gates: dict[str, list[GateResult]] = {}
    for gate in report["gates"]:
        gates.setdefault(gate["defect"], []).append(gate)
    asking = [
        (each, asks) for each in report["defects"] if (asks := standing(each, gates.get(each["name"], ())))
    ]
    if asking:
        yield "### Still to do"
    for defect, asks in asking:
        uncaught = f" Not caught: {', '.join(defect['uncaught'])}." if defect["uncaught"] else ""
        facts = _text(f"{counted(defect['rejections'], 'rejection')}.{uncaught}")
        yield f"{_heading(', '.join(asks), defect['name'])}: {facts}\n\n{_verbatim(defect['advice'])}"
    rows = [
        [
            defect["name"],
            each["result"] + ("" if each["counts"] else " (not in force)"),
            each["judge"],
            each["date"],
            each["reason"],
        ]
        for defect in report["defects"]
        for each in defect["validations"]
    ]
    if rows:
        yield "### Validations"
        yield _table(["Defect", "Result", "Judged by", "Date", "Reason"], rows)


def _details(gate: GateResult, reasons: dict[tuple[str, str, str], str]) -> str:
    measure = measure_of(gate)
    rows = [
        ["candidate", case["path"] or case["id"], case["candidate"], evidence(case, measure), ""]
        for case in gate["cases"]
    ]
    for each in sorted(gate["artifacts"], key=_as_expected):
        outcome = each["outcome"] if _as_expected(each) else f"❌ {each['outcome']}"
        reason = reasons.get((gate["defect"], each["role"], each["name"]), "")
        rows.append([each["role"], each["name"], outcome, evidence(each, measure), reason])
    parts = [_table(["Role", "Artifact", "Outcome", "Evidence", "Reason"], rows)]
    if gate["never_red"]:
        parts.append(_text(f"Never red: {', '.join(gate['never_red'])}"))
    if gate["hidden"]:
        parts.append(f"Hidden examples: {_hidden(gate['hidden'])}.")
    title = html.escape(one_line(f"{gate['id']} ({gate['defect']})"))
    start = f"<details{' open' if gate_failed(gate) else ''}><summary>{title}</summary>"
    return "\n\n".join([start, *parts, "</details>"])


def _as_expected(result: ArtifactResult) -> bool:
    return result["outcome"] == ("red" if result["role"] == "rejected" else "green")


def _hidden(counts: HiddenCounts) -> str:
    return (
        f"{counts['caught']:,} of {counts['rejected']:,} rejected caught, "
        f"{counts['passed']:,} of {counts['accepted']:,} accepted passed"
    )


def _heading(kind: str, defect: str) -> str:
    return f"**{kind.capitalize()}**" + (f" · {_text(defect)}" if defect else "")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([*map(_text, row)] for row in rows[:_MOST_ROWS])]
    more = f"\n\nAnd {counted(len(rows) - _MOST_ROWS, 'more row')}." if len(rows) > _MOST_ROWS else ""
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + more


def _text(text: str) -> str:
    """Users' text, to stand inside a line."""
    escaped = _MARKUP.sub(r"\\\g<0>", clipped(one_line(text), _LONGEST_LINE))
    return html.escape(escaped, quote=False)


def _verbatim(*texts: str) -> str:
    lines = clipped(inert("\n".join(filter(None, texts))), _LONGEST_BLOCK)
    return f"<pre>\n{html.escape(lines, quote=False)}\n</pre>"
