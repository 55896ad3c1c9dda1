"""`validate`."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from textwrap import indent

import click

from ..breaker.validation.answers import Answer, Conclusion, Sample, Word, conclusion_of, rounds_needed
from ..breaker.validation.blinding import BlindSamples, controls_of
from ..breaker.validation.candidates import SampleMaker
from ..breaker.validation.hidden import check_unseen, hidden_conclusion
from ..breaker.validation.reviewer import Reviewer, last_word
from ..corpus import writing
from ..corpus.records import Defect
from ..errors import CorpusError, RedfirstError
from ..shell import command
from ..text import counted
from ..verdicts.results import GateResult
from ..verdicts.stages import standing, validated
from .project import open_corpus, say
from .running import run_gates

_GREEN = ("needs-validation", "done")
_MOST_REMARKS = 5
_BEYOND_LUCK = 10
_NO_ANSWERS = (
    "The answers ended before the samples did, so nothing was recorded. A person runs this in a terminal."
)


@click.command()
@click.argument("name", metavar="DEFECT")
@click.option(
    "--hidden",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Prove the gates on a second corpus that the author has not seen.",
)
@click.option("--reviewer", metavar="CMD", help="Run CMD on each sample, which is {file} or {image} in it.")
@click.option("--human", is_flag=True, help="Show a person the samples on a page, and ask here.")
@click.option(
    "--candidate",
    "given",
    multiple=True,
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="A file to review, beside any that the gates judge.",
)
@click.option(
    "--controls", type=click.IntRange(1), default=10, show_default=True, help="At most so many of each role."
)
@click.option("--rounds", type=click.IntRange(1), default=1, help="How often CMD is asked about each sample.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=300,
    show_default=True,
    help="Seconds for each run of CMD.",
)
def validate(
    name: str,
    folder: Path | None,
    reviewer: str | None,
    human: bool,
    given: tuple[Path, ...],
    controls: int,
    rounds: int,
    timeout: float,
) -> None:
    """Validate the candidate of DEFECT independently, and record it. Exits with 0 only on a pass."""
    if [folder is not None, bool(reviewer), human].count(True) != 1:
        raise click.UsageError("Give one of --hidden DIR, --reviewer CMD and --human.")
    if folder and given:
        raise click.UsageError("--hidden validates what the gates judge, so it takes no --candidate.")
    corpus = open_corpus()
    defect = corpus.defect(name)
    if defect.damage:
        raise CorpusError(defect.damage)
    if folder:
        check_unseen(corpus, defect, folder)
    gates = run_gates(corpus, defect.name)["gates"]
    if not human:
        _require_green(defect, gates)
    with tempfile.TemporaryDirectory(prefix="redfirst-", ignore_cleanup_errors=True) as scratch:
        maker = SampleMaker(corpus, defect, Path(scratch))
        if folder:
            candidates = maker.judged(gates)
            method, conclusion = "hidden", _by_hidden_examples(maker, folder, candidates)
        else:
            candidates = maker.to_review(gates, given)
            for each in candidates:
                is_code = each.path.is_relative_to(scratch)
                say(f"Candidate: {'the code as it stands' if is_code else corpus.relative(each.path)}")
            samples = [*candidates, *map(maker.control, controls_of(defect, controls))]
            blind = BlindSamples(samples, defect, Path(scratch))
            if reviewer:
                judge = Reviewer(reviewer, corpus.root, timeout)
                method, conclusion = (
                    "reviewer",
                    _by_reviewer(judge, blind, max(rounds, rounds_needed(defect))),
                )
            else:
                method, conclusion = "human", _by_a_person(blind)
        if conclusion.result == "pass" and maker.has_changed(candidates):
            raise RedfirstError("The candidate changed while it was being judged, so nothing was recorded.")
    record = writing.decide(corpus, defect, "validation", {"method": method, **conclusion._asdict()})
    say(f"Result: {conclusion.result}. {conclusion.reason}\nRecorded {corpus.relative(record)}")
    defect = corpus.reopened().defect(defect.name)
    counts = conclusion.result == "pass" and (validated(defect) or defect.taste)
    if conclusion.result == "pass" and not counts:
        say("It does not count, because of an earlier fail or a new rejection.")
    say(_next_step(defect, gates, method, conclusion))
    sys.exit(0 if counts else 1)


def _require_green(defect: Defect, gates: Sequence[GateResult]) -> None:
    if not defect.live("rejected"):
        raise RedfirstError(
            f"{defect.name} has no live rejected artifact, so nothing could be shown to be red first. "
            f"Record one, or let a person run: {command('redfirst', 'validate', defect.name, '--human')}"
        )
    if (stage := standing(defect, gates).stage) not in _GREEN:
        raise RedfirstError(
            f"{defect.name} is at {stage}: validation is for a candidate that proven gates pass. "
            f"To see what is missing, run: {command('redfirst', 'diagnose', defect.name)}"
        )


def _by_hidden_examples(maker: SampleMaker, folder: Path, candidates: Sequence[Sample]) -> Conclusion:
    defect = maker.defect
    report = run_gates(maker.corpus, defect.name, [f"--redfirst-hidden={folder}"])
    counts = next((each["hidden"] for each in report["defects"] if each["name"] == defect.name), None)
    if not counts or not report["gates"]:
        raise RedfirstError(f"No gate of {defect.name} ran on the hidden examples, so nothing was recorded.")
    green = standing(defect, report["gates"]).stage in _GREEN
    return hidden_conclusion(counts, green, sorted(each.sha256 for each in candidates))


def _by_reviewer(reviewer: Reviewer, blind: BlindSamples, rounds: int) -> Conclusion:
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


def _by_a_person(blind: BlindSamples) -> Conclusion:
    import webbrowser

    from ..breaker.validation.page import write_page

    if sys.stdin is None or sys.stdin.closed:
        raise RedfirstError(_NO_ANSWERS)
    order = blind.shuffled()
    with tempfile.TemporaryDirectory(prefix="review-", ignore_cleanup_errors=True) as folder:
        address = write_page(blind, order, Path(folder)).as_uri()
        say(f"The defect: {blind.question}\nThe samples are on this page:\n  {address}")
        if sys.stdin.isatty():
            webbrowser.open(address)
        say("For each, answer FAIL if it has the defect and PASS if it has not (f or p will do).")
        return conclusion_of([Answer(sample, _ask(number)) for number, sample in enumerate(order, start=1)])


def _ask(number: int) -> Word:
    while True:
        try:
            typed = click.prompt(f"Sample {number}", default="", show_default=False)
        except click.Abort:
            raise RedfirstError(_NO_ANSWERS) from None
        if word := last_word({"p": "PASS", "f": "FAIL"}.get(typed.strip().lower(), typed)):
            return word
        say("Answer PASS or FAIL.")


def _next_step(defect: Defect, gates: Sequence[GateResult], method: str, conclusion: Conclusion) -> str:
    stands = standing(defect, gates)
    diagnose = command("redfirst", "diagnose", defect.name)
    if method == "human" and conclusion.result == "fail":
        reject = command("redfirst", "reject", defect.name, "PATH", "--reason", "...")
        return f"Next: record what was failed, so that a gate must catch it:\n  {reject}"
    if method == "human" and conclusion.result == "void":
        retire = command("redfirst", "retire", defect.name, "NAME", "--mistake", "--reason", "...")
        return f"Next: look again. If a control is wrongly on record, retire it:\n  {retire}"
    if stands.recommendation == "human-decision":
        return f"A person must decide: {stands.why}.\nNext: stop, and hand over the output of:\n  {diagnose}"
    if conclusion.result == "void":
        return (
            f"Next: sharpen the `description` in the defect's defect.yaml, or try an abler reviewer. It must "
            f"now be right in {counted(rounds_needed(defect), 'round')}. Or hand it to a person:\n"
            f"  {command('redfirst', 'escalate', defect.name, '--reason', '...')}"
        )
    if conclusion.result == "fail":
        return (
            f"Next: without looking at the examples, make the gates measure the defect itself:\n  {diagnose}"
        )
    if stands.stage == "done":
        return f"{defect.name} is done.\nNext: commit the record with the fix."
    return f"{defect.name} is still at {stands.stage}.\nNext: see what is missing:\n  {diagnose}"
