"""Putting the samples of a blind review to a command or to a person."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from textwrap import indent

import click

from ..breaker.validation.answers import Conclusion, conclusion_of
from ..breaker.validation.blinding import BlindSamples
from ..breaker.validation.reviewer import Reviewer, last_word
from ..errors import RedfirstError
from ..text import counted, one_line
from .project import say

_MOST_REMARKS = 5
_BEYOND_LUCK = 10
_NO_ANSWERS = (
    "The answers ended before the samples did, so nothing was recorded. A person runs this in a terminal."
)


def ask_reviewer(reviewer: Reviewer, blind: BlindSamples, rounds: int) -> Conclusion:
    say(f"Asking the reviewer about {counted(len(blind.samples), 'sample')}, in {counted(rounds, 'round')}.")
    bar = click.progressbar(length=rounds * len(blind.samples), show_pos=True, file=sys.stderr)
    with bar:
        answers = reviewer.review(blind, rounds, partial(bar.update, 1))
    if not any(answer.word for answer in answers):
        raise RedfirstError(
            f"The reviewer gave no answer, so the review is void and not recorded. {answers[0].remark}\n"
            "It runs in a fresh folder, and must print PASS or FAIL as its last line and exit with 0."
        )
    conclusion = conclusion_of(answers)
    remarks = [
        each for each in answers if each.word != ("FAIL" if each.sample.role == "rejected" else "PASS")
    ]
    for answer in remarks[:_MOST_REMARKS]:
        say(f"On a{'n' * (answer.sample.role == 'accepted')} {answer.sample.role} sample:")
        say(indent(answer.remark, "  | ", lambda line: True))
    if conclusion.result == "pass" and len(answers) < _BEYOND_LUCK:
        say(f"A reviewer that tossed a coin would have passed it 1 time in {2 ** len(answers):,}.")
    if conclusion.result == "fail" and all(each.role != "accepted" for each in blind.samples):
        say("There is no accepted control, so a reviewer that fails everything would look the same.")
    return conclusion


def ask_person(blind: BlindSamples) -> dict[str, set[int]]:
    """For the hash of each sample, the defects that the person sees in it, as indexes of the questions."""
    import webbrowser

    from ..breaker.validation.page import write_page

    if sys.stdin is None or sys.stdin.closed:
        raise RedfirstError(_NO_ANSWERS)
    order, questions = blind.shuffled(), blind.questions
    if len(questions) == 1:
        say(f"The defect: {questions[0]}")
        how = "For each, answer FAIL if it has the defect and PASS if it has not (f or p will do)."
    else:
        say("\n".join(f"Defect {number}: {one_line(each)}" for number, each in enumerate(questions, start=1)))
        how = (
            'For each, answer with the numbers of its defects, such as "1 2", or PASS (or p) if it has none.'
        )
    with tempfile.TemporaryDirectory(prefix="review-", ignore_cleanup_errors=True) as folder:
        address = write_page(blind, order, Path(folder)).as_uri()
        say(f"The samples are on this page:\n  {address}\n{how}")
        if sys.stdin.isatty():
            webbrowser.open(address)
        return {sample.sha256: _answer(number, questions) for number, sample in enumerate(order, start=1)}


def _answer(number: int, questions: Sequence[str]) -> set[int]:
    indexes = {str(index + 1): index for index in range(len(questions))}
    while True:
        try:
            typed = click.prompt(f"Sample {number}", default="", show_default=False)
        except click.Abort:
            raise RedfirstError(_NO_ANSWERS) from None
        word = last_word({"p": "PASS", "f": "FAIL"}.get(typed.strip().lower(), typed))
        if word == "PASS":
            return set()
        if len(questions) == 1:
            if word:
                return {0}
            say("Answer PASS or FAIL.")
        elif (named := typed.replace(",", " ").split()) and indexes.keys() >= set(named):
            return {indexes[each] for each in named}
        else:
            say(f"Answer PASS, or numbers from 1 to {len(questions)}.")
