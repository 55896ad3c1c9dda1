"""The result of `--redfirst-changed` as rows, which each output lays out in its own way."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ..text import clipped, one_line
from ..verdicts.changed import Changed, ChangedTest, Outcome, fails_the_run

Tone = Literal["good", "warn", "bad", "plain"]

_LONGEST_DETAIL = 300
_ORDER: tuple[Outcome, ...] = ("red", "missing-name", "failed", "flaky", "error", "skipped", "green")
_TONES: dict[str, Tone] = {"proven": "good", "blind": "warn", "untested": "warn"}
_MEANINGS = {
    "green": "passes without the change too, so it proves nothing",
    "failed": "fails today, so it proves nothing",
    "skipped": "skipped or expected to fail, so it proves nothing",
}


class Row(NamedTuple):
    """A test, the cases of one test that fared alike, or a function."""

    label: str
    subject: str
    detail: str
    tone: Tone
    file: str
    line: int


def tone(changed: Changed) -> Tone:
    if fails_the_run(changed):
        return "bad"
    return _TONES.get(changed["verdict"], "plain")


def headline(changed: Changed) -> str:
    waived = f" Waived: {changed['waiver']}" if changed["waiver"] else ""
    return changed["message"] + waived


def rows(changed: Changed) -> list[Row]:
    functions = [
        Row(
            "unnoticed",
            each["id"],
            f"no changed test fails when it is {'emptied' if each['new'] else 'undone'}",
            "warn",
            each["file"],
            each["line"],
        )
        for each in changed["unnoticed"]
    ]
    return [*_test_rows(changed), *functions]


def with_verdict(changed: Changed) -> list[Row]:
    """The verdict and the notes, and then the rows. A verdict that fails stands at the first test's line."""
    listed = rows(changed)
    file, line = (listed[0].file, listed[0].line) if listed and fails_the_run(changed) else ("", 0)
    said = "\n".join(filter(None, [headline(changed), *changed["notes"], changed["advice"]]))
    return [Row(changed["verdict"], "", said, tone(changed), file, line), *listed]


def _test_rows(changed: Changed) -> Iterator[Row]:
    def is_worth_showing(test: ChangedTest) -> bool:
        """It is usual for a test that was merely edited to stay green, and for any to do so with no code."""
        if test["outcome"] in ("green", "skipped"):
            return changed["verdict"] == "blind" or (test["new"] and changed["verdict"] != "no-source")
        return True

    def function(test: ChangedTest) -> tuple[int, str]:
        return _ORDER.index(test["outcome"]), test["id"].partition("[")[0]

    shown = sorted(filter(is_worth_showing, changed["tests"]), key=lambda test: function(test)[0])
    for _, group in groupby(shown, function):
        first, *others = group
        outcome = first["outcome"]
        more = f" and {len(others):,} more" if others else ""
        detail = _MEANINGS.get(outcome) or clipped(
            one_line(first["message"].strip().partition("\n")[0]), _LONGEST_DETAIL
        )
        tone: Tone = "plain" if outcome in ("red", "missing-name") else "warn"
        subject = clipped(first["id"], _LONGEST_DETAIL) + more
        yield Row(outcome, subject, detail, tone, first["file"], first["line"])
