"""The report as lines of text. Capitals mark what is wrong, so it needs no colour."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..corpus.last_run import KEPT
from ..text import clipped, counted, inert, one_line
from ..verdicts.changed import Changed, fails_the_run
from ..verdicts.problems import Notice, Problem
from ..verdicts.results import (
    FAILED_PROOFS,
    ArtifactResult,
    CaseResult,
    GateResult,
    HiddenCounts,
    Observed,
    closest,
    gate_failed,
)
from . import changed
from .model import DefectReport, RecordedArtifact, Report
from .wording import alike, evidence, gates_hold, is_about_gates, margin, measure_of, shown, standing, summary

MOST_ROWS = 16
MOST_TESTS = 5
MOST_FINDINGS = 3
_WIDEST_NAME = 44
_LONGEST_TEST = 60
_COLOURS = {"good": "green", "warn": "yellow", "bad": "red", "plain": ""}
_RIGHT = {"rejected": "red", "accepted": "green"}


class Line(NamedTuple):
    """A line of the terminal's report, and its colour."""

    text: str
    tone: str = ""
    """A markup name of pytest's terminal writer."""


class _Row(NamedTuple):
    """An artifact or a candidate in the table of one gate."""

    role: str
    name: str
    outcome: str
    is_wrong: bool = False
    seen: Observed | None = None
    catchers: str = ""
    details: Sequence[str] = ()


class Page:
    """Lays out the parts of a report for a terminal of one width and encoding."""

    def __init__(self, width: int, encoding: str = "utf-8") -> None:
        self._width = max(width, 40)
        self._encoding = encoding

    def whole(self, report: Report) -> Iterator[Line]:
        yield from self.notices(report)
        by_defect: dict[str, list[GateResult]] = {defect["name"]: [] for defect in report["defects"]}
        for gate in report["gates"]:
            by_defect.setdefault(gate["defect"], []).append(gate)
        defects = {defect["name"]: defect for defect in report["defects"]}
        # What is wrong comes last, where a terminal leaves it in view.
        for name, gates in sorted(by_defect.items(), key=lambda each: any(map(gate_failed, each[1]))):
            defect = defects.get(name)
            if not gates and not (defect and defect["ran"]):
                continue
            yield from (
                self._heading(defect, gates)
                if defect
                else self._prose(name or "(no defect named)", 0, "bold")
            )
            for first, *others in alike(sorted(gates, key=gate_failed)):
                yield from self._gate(first, defect["artifacts"] if defect else [], len(others))
            if not gates:
                yield from self._prose("No gate of this defect ran.", 2, "yellow")
            if defect and standing(defect, gates):
                yield from self._advice(defect["advice"], 2)
            yield Line("")
        if left_out := [name for name, defect in defects.items() if not (defect["ran"] or by_defect[name])]:
            yield from self._prose(f"Not in this run: {clipped(', '.join(left_out), 300)}", 0, hang=2)
        yield from self.problems(report)
        yield from self.ending(report)

    def notices(self, report: Report) -> Iterator[Line]:
        for notice in report["notices"]:
            yield from self._prose(f"NOTE ({notice['kind']}) {_with_defect(notice)}", 0, "yellow", hang=2)
        if report["notices"]:
            yield Line("")

    def problems(self, report: Report) -> Iterator[Line]:
        for problem in report["problems"]:
            yield from self._prose(f"FAILED ({problem['kind']}) {_with_defect(problem)}", 0, "red", hang=2)
            yield from self._advice(problem["advice"], 2)

    def ending(self, report: Report) -> Iterator[Line]:
        hidden = f"; {_hidden(report['hidden'])}" if report["hidden"] else ""
        if is_about_gates(report):
            yield Line(f"redfirst: {summary(report)}{hidden}", "green" if gates_hold(report) else "red")
        if report["changed"]:
            yield from self._changed(report["changed"])

    def _changed(self, result: Changed) -> Iterator[Line]:
        verdict = result["verdict"].upper() if fails_the_run(result) else result["verdict"]
        yield from self._prose(f"{verdict}: {changed.headline(result)}", 0, _COLOURS[changed.tone(result)], 2)
        rows = changed.rows(result)
        width = max((len(row.label) for row in rows), default=0)
        for label, group in groupby(rows, lambda row: row.label):
            same = list(group)
            for row in same[:MOST_TESTS]:
                start = self._printable(inert(f"  {label:<{width}}  ") + one_line(row.subject))
                detail = self._printable(row.detail)
                if len(f"{start}  {detail}") <= self._width:
                    yield Line(f"{start}  {detail}", _COLOURS[row.tone])
                else:
                    yield Line(start, _COLOURS[row.tone])
                    yield from map(Line, self._wrapped(detail, width + 4, width + 4, most=2))
            if len(same) > MOST_TESTS:
                yield Line(f"  {label:<{width}}  and {len(same) - MOST_TESTS:,} more")
        for note in result["notes"]:
            yield from self._prose(f"NOTE {note}", 0, "yellow", hang=2)
        yield from self._advice(result["advice"], 0)

    def stages(self, defects: Iterable[DefectReport]) -> Iterator[Line]:
        for defect in defects:
            yield from self._heading(defect)
            yield from self._advice(defect["advice"], 2)

    def _heading(self, defect: DefectReport, gates: Sequence[GateResult] = ()) -> Iterator[Line]:
        asks = standing(defect, gates)
        facts = [
            counted(defect["rejections"], "rejection"),
            *(["tripped"] if defect["tripped"] and asks else []),
        ]
        heading = f"{defect['name']} ({', '.join(facts)})"
        yield from self._prose(f"{heading}: {', '.join(asks)}" if asks else heading, 0, "bold", hang=4)

    def _gate(self, gate: GateResult, records: Sequence[RecordedArtifact], more: int) -> Iterator[Line]:
        is_refused = gate["proof"] in FAILED_PROOFS
        label = gate["proof"].upper() if is_refused else gate["proof"]
        tone = "red" if gate_failed(gate) else "green" if gate["proof"] == "proven" else "yellow"
        others = f" and {more:,} more" if more else ""
        yield from self._prose(f"{label} {one_line(gate['id'])}{others}", 2, tone, hang=4)
        rows = [*_artifact_rows(gate, records), *_candidate_rows(gate)]
        yield from self._table(rows, measure_of(gate))
        if gate["hidden"]:
            yield from self._prose(_hidden(gate["hidden"]), 4)
        if gate["never_red"] and not is_refused:
            yield from self._prose(f"never red: {_tests(gate['never_red'])}", 4, hang=2)
        if is_refused:
            is_in_rows = any(row.is_wrong for row in rows) and not any(
                each["cause"] in ("stale", "no-baseline") for each in gate["artifacts"]
            )
            yield from self._prose(
                gate["message"].partition("\n")[0] if is_in_rows else gate["message"], 4, "red"
            )
            yield from self._advice(gate["advice"], 4)
        elif gate_failed(gate):
            yield from self._advice(gate["advice"] or "The gate is sound. Mend the candidate.", 4)

    def _table(self, rows: Sequence[_Row], measure: str) -> Iterator[Line]:
        """What was seen goes beside the outcome if it fits in every row, and else under each."""
        names = [self._printable(one_line(row.name)) for row in rows]
        gaps = [self._printable(_margin(row, measure)) for row in rows]
        sayings = [self._printable(_saying(row, measure)) for row in rows]
        name_width = min(max(map(len, names)), _WIDEST_NAME)
        gap_width = max(len(gap) + 2 if gap else 0 for gap in gaps)
        starts = [
            f"    {row.role:<9} {name:<{name_width}}  {row.outcome:<6}  {gap:<{gap_width}}"
            for row, name, gap in zip(rows, names, gaps, strict=True)
        ]
        fits = all(len(start + said) <= self._width for start, said in zip(starts, sayings, strict=True))
        for row, start, said in zip(rows, starts, sayings, strict=True):
            texts = self._wrapped(start + said if fits else start, 0, 14)
            for text in ([] if fits else [said]) + [self._printable(one_line(each)) for each in row.details]:
                texts += self._wrapped(text, 14, 14, most=3)
            yield from (Line(text, "red" if row.is_wrong else "") for text in texts)

    def _advice(self, advice: str, indent: int) -> Iterator[Line]:
        for number, text in enumerate(advice.splitlines()):
            if text.startswith("  "):
                # A command stays on one line, so that it can be pasted.
                yield Line(" " * indent + self._printable(inert(text)), "cyan")
            else:
                yield from self._prose(text if number else f"Next: {text}", indent)

    def _prose(self, text: str, indent: int, tone: str = "", hang: int = 0) -> Iterator[Line]:
        for number, paragraph in enumerate(self._printable(inert(text)).splitlines()):
            first = indent + (hang if number else 0)
            rest = indent + hang + len(paragraph) - len(paragraph.lstrip())
            is_command = paragraph.startswith(" ") and paragraph.lstrip().startswith(("redfirst ", "git "))
            texts = [" " * first + paragraph] if is_command else self._wrapped(paragraph, first, rest)
            yield from (Line(text, tone) for text in texts)

    def _wrapped(self, text: str, first: int, rest: int, most: int | None = None) -> list[str]:
        wrapped = textwrap.wrap(
            text,
            self._width,
            initial_indent=" " * first,
            subsequent_indent=" " * rest,
            break_on_hyphens=False,
            max_lines=most,
            placeholder=" ...",
        )
        return [inert(line) for line in wrapped]

    def _printable(self, text: str) -> str:
        """What the console cannot print is named by its code point."""
        if text.isascii():
            return text
        return "".join(
            char if char.encode(self._encoding, "ignore") else f"<U+{ord(char):04X}>" for char in text
        )


def _margin(row: _Row, measure: str) -> str:
    measurement = shown(row.seen, measure) if row.seen else None
    is_deciding = row.seen and measurement and evidence(row.seen, measure) == one_line(str(measurement))
    return margin(measurement) if measurement and is_deciding else ""


def _saying(row: _Row, measure: str) -> str:
    return "; ".join(filter(None, [evidence(row.seen, measure) if row.seen else "", one_line(row.catchers)]))


def _artifact_rows(gate: GateResult, records: Sequence[RecordedArtifact]) -> Iterator[_Row]:
    def urgency(result: ArtifactResult) -> tuple[bool, float]:
        measurement = closest(result["measurements"])
        return result["outcome"] == _RIGHT[result["role"]], abs(measurement.excess) if measurement else 1e9

    for role, right in _RIGHT.items():
        recorded = {record["name"]: record for record in records if record["role"] == role}
        breakages = {name for name, record in recorded.items() if record["deliberate"]}
        own = [result for result in gate["artifacts"] if result["role"] == role]
        listed = sorted(own, key=urgency)[: MOST_ROWS // 2] if len(own) > MOST_ROWS else own
        for result in sorted(listed, key=lambda result: result["name"] in breakages):
            name, is_wrong = result["name"], result["outcome"] != right
            reason = recorded[name]["reason"] if is_wrong and name in recorded else ""
            red = result["red_cases"] if result["red_cases"] != [gate["id"]] else []
            yield _Row(
                "breakage" if name in breakages else role,
                name,
                result["outcome"].upper() if is_wrong else right,
                is_wrong,
                result,
                f"by {len(red)} tests" if len(red) > 1 else f"by {_tests(red)}" if red else "",
                [f"{role} because: {reason}"] if reason else [],
            )
        for outcome in ("error", "red", "green"):
            left = sum(each["outcome"] == outcome for each in own) - sum(
                each["outcome"] == outcome for each in listed
            )
            if left:
                yield _Row(
                    role, f"{left:,} more", right if outcome == right else outcome.upper(), outcome != right
                )


def _candidate_rows(gate: GateResult) -> Iterator[_Row]:
    cases = gate["cases"]
    file = cases[0]["path"].rpartition("/")[2] or ("today's code" if gate["faces"] == "code" else "")
    file = "" if cases[0]["path"].startswith(KEPT) else file
    failed = [case for case in cases if case["candidate"] == "failed"]
    if not failed:
        yield _Row("candidate", file, gate["candidate"].replace("-", " "), seen=max(cases, key=_strain))
    for case in failed[:MOST_ROWS]:
        name = file if len(cases) == 1 else case["id"].rpartition("::")[2]
        findings = [finding["message"] for finding in case["findings"][:MOST_FINDINGS]]
        outcome = "xfail" if gate.get("excused") else "FAILED"
        yield _Row("candidate", name, outcome, gate_failed(gate), case, details=findings)
    if len(failed) > MOST_ROWS:
        yield _Row("candidate", f"{len(failed) - MOST_ROWS:,} more", "FAILED", True)


def _tests(ids: Sequence[str]) -> str:
    """Their names. Parameters are left out of one that would not fit on a line."""
    names = [each.partition("[")[0].rpartition("::")[2] + "".join(each.partition("[")[1:]) for each in ids]
    names = [name if len(name) <= _LONGEST_TEST else name.partition("[")[0] + "[...]" for name in names]
    more = f" and {len(ids) - MOST_TESTS:,} more" if len(ids) > MOST_TESTS else ""
    return ", ".join(dict.fromkeys(names[:MOST_TESTS])) + more


def _strain(case: CaseResult) -> float:
    measurement = closest(case["measurements"])
    return measurement.excess if measurement else float("-inf")


def _with_defect(said: Notice | Problem) -> str:
    return f"{said['defect']}: {said['message']}" if said["defect"] else said["message"]


def _hidden(counts: HiddenCounts) -> str:
    accepted = f", {counts['passed']} of {counts['accepted']} accepted passed" if counts["accepted"] else ""
    return f"hidden: {counts['caught']} of {counts['rejected']} rejected caught{accepted}"
