"""`validate`."""

from __future__ import annotations

import io
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import click

from ..breaker.validation.answers import Answer, Conclusion, Sample, conclusion_of, rounds_needed
from ..breaker.validation.blinding import BlindSamples
from ..breaker.validation.candidates import SampleMaker
from ..breaker.validation.hidden import hidden_artifacts, hidden_conclusion, unseen_examples
from ..breaker.validation.reviewer import Reviewer
from ..corpus import writing
from ..corpus.records import Artifact, Defect
from ..errors import CorpusError, RedfirstError
from ..fingerprint import gate_fingerprints
from ..report.reviewed import versions_today
from ..shell import command
from ..text import counted
from ..verdicts.coverage import uncaught
from ..verdicts.hidden import UNPINNED
from ..verdicts.results import GateResult
from ..verdicts.stages import Standing, standing
from ..verdicts.validations import counting_passes, standing_fails
from .asking import ask_person, ask_reviewer
from .project import open_corpus, say
from .recording import reject
from .running import run_gates

_GREEN = ("needs-validation", "done")
_FAILED_BY_A_PERSON = "A person failed it in a blind review"


@click.command()
@click.argument("names", metavar="DEFECT...", nargs=-1, required=True)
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
    names: tuple[str, ...],
    folder: Path | None,
    reviewer: str | None,
    human: bool,
    given: tuple[Path, ...],
    controls: int,
    rounds: int,
    timeout: float,
) -> None:
    """Validate the candidate of DEFECT independently, and record it. Exits with 0 only on a pass.

    With --human, name several defects that share a candidate to have them judged on one page.
    """
    if [folder is not None, bool(reviewer), human].count(True) != 1:
        raise click.UsageError("Give one of --hidden DIR, --reviewer CMD and --human.")
    if folder and given:
        raise click.UsageError("--hidden validates what the gates judge, so it takes no --candidate.")
    if names[1:] and not human:
        raise click.UsageError("Only --human takes several defects at once.")
    corpus = open_corpus()
    defects = list({each.name: each for each in map(corpus.defect, names)}.values())
    if damage := next((each.damage for each in defects if each.damage), ""):
        raise CorpusError(damage)
    hidden = hidden_artifacts(corpus, defects[0], folder) if folder else []
    # Several defects get one run, because a second could build another candidate.
    gates = run_gates(corpus, None if defects[1:] else defects[0].name)["gates"]
    if not human:
        _require_green(defects[0], gates)
    with tempfile.TemporaryDirectory(prefix="redfirst-", ignore_cleanup_errors=True) as scratch:
        makers = [SampleMaker(corpus, each, gates, Path(scratch)) for each in defects]
        if folder:
            counts = _by_hidden_examples(makers[0], folder, hidden)
        elif reviewer:
            counts = _by_reviewer(
                makers[0], Reviewer(reviewer, corpus.root, timeout), given, controls, rounds
            )
        else:
            counts = _by_a_person(makers, given, controls)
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


def _by_hidden_examples(maker: SampleMaker, folder: Path, hidden: Sequence[Artifact]) -> bool:
    defect, candidates = maker.defect, maker.judged()
    examples = unseen_examples(maker.corpus, defect, hidden, candidates)
    report = run_gates(maker.corpus, defect.name, [f"--redfirst-hidden={folder}"])
    counts = next((each["hidden"] for each in report["defects"] if each["name"] == defect.name), None)
    if not counts or not report["gates"]:
        raise RedfirstError(f"No gate of {defect.name} ran on the hidden examples, so nothing was recorded.")
    if unpinned := next((gate for gate in report["gates"] if gate["message"] == UNPINNED), None):
        raise RedfirstError(f"{UNPINNED} Nothing was recorded. {unpinned['advice']}")
    green = standing(defect, report["gates"]).stage in _GREEN
    conclusion = hidden_conclusion(counts, green, sorted(each.sha256 for each in candidates))
    return _record(
        maker, candidates, conclusion, None, method="hidden", examples=[e._asdict() for e in examples]
    )


def _by_reviewer(
    maker: SampleMaker, reviewer: Reviewer, given: Sequence[Path], controls: int, rounds: int
) -> bool:
    candidates = maker.to_review(given)
    _announce(maker, candidates)
    blind = BlindSamples([*candidates, *maker.controls(candidates, controls)], [maker.defect], maker.scratch)
    conclusion = ask_reviewer(reviewer, blind, max(rounds, rounds_needed(maker.defect)))
    return _record(maker, candidates, conclusion, blind, method="reviewer", reviewer=reviewer.line)


def _by_a_person(makers: Sequence[SampleMaker], given: Sequence[Path], controls: int) -> bool:
    """Each sample is asked about once for all the defects, or the candidate would be the one that recurs."""
    candidates = [maker.to_review(given) for maker in makers]
    if not set.intersection(*({each.sha256 for each in own} for own in candidates)):
        raise RedfirstError("These defects share no candidate. Validate them one after another.")
    _announce(makers[0], [each for own in candidates for each in own])
    samples = [[*own, *maker.controls(own, controls)] for maker, own in zip(makers, candidates, strict=True)]
    everything = [each for own in samples for each in own]
    blind = BlindSamples(everything, [maker.defect for maker in makers], makers[0].scratch)
    seen = ask_person(blind)
    reviews = [
        (maker, own, [Answer(each, "FAIL" if index in seen[each.sha256] else "PASS") for each in shown])
        for index, (maker, own, shown) in enumerate(zip(makers, candidates, samples, strict=True))
    ]
    counts = []
    # The fails come last: recording one runs the gates, which may build the candidate anew.
    for maker, own, answers in sorted(reviews, key=lambda each: conclusion_of(each[2]).result == "fail"):
        if makers[1:]:
            say(f"\n{maker.defect.name}")
        for sample, word, _ in answers:
            if (sample.role, word) in (("rejected", "PASS"), ("accepted", "FAIL")):
                say(f"You answered {word} on a control that is on record as {sample.role}: {sample.name}")
        try:
            piped = not sys.stdin.isatty()
            counts.append(_record(maker, own, conclusion_of(answers), blind, method="human", piped=piped))
        except RedfirstError as error:
            say(str(error))  # The answers on the other defects must not be lost.
            counts.append(False)
    return all(counts)


def _announce(maker: SampleMaker, candidates: Sequence[Sample]) -> None:
    names = [
        "the code as it stands" if maker.is_code(each) else maker.corpus.relative(each.path)
        for each in candidates
    ]
    say("\n".join(f"Candidate: {name}" for name in dict.fromkeys(names)))


def _record(
    maker: SampleMaker,
    candidates: Sequence[Sample],
    conclusion: Conclusion,
    blind: BlindSamples | None,
    **judge: object,
) -> bool:
    """Write the decision, and say what follows from it. True if it is a pass that counts.

    `blind` is None for hidden examples, which judge the gates and not one build.
    """
    corpus, defect = maker.corpus, maker.defect
    if blind and conclusion.result == "pass" and maker.has_changed(candidates):
        raise RedfirstError("The candidate changed while it was being judged, so nothing was recorded.")
    say(f"Result: {conclusion.result}. {conclusion.reason}")
    judged = [each for each in candidates if each.sha256 in conclusion.candidates]
    missed = uncaught(defect, maker.gates)
    fields = {
        **judge,
        **conclusion._asdict(),
        "judged": [{"content": each.content, "paths": list(each.sources)} for each in judged],
        "gates": gate_fingerprints(corpus, maker.gates),
        "tests": [gate["id"] for gate in maker.gates],
        "guarded": sorted(each.sha256 for each in defect.live("rejected") if each not in missed),
    }
    rejected, said = [], io.StringIO()
    try:
        if blind and judge["method"] == "human" and conclusion.result == "fail":
            with redirect_stdout(said):
                rejected = _reject(maker, judged, blind)
            defect = corpus.reopened().defect(defect.name)
    finally:
        # Whatever became of the rejection, the fail goes on record.
        record = writing.decide(
            corpus, defect, "validation", fields | {"candidates": rejected or conclusion.candidates}
        )
        # `reject` does not know of the fail, so its last words give way to the next step below.
        say(f"{said.getvalue().partition('Next:')[0]}Recorded {corpus.relative(record)}")
    defect = corpus.reopened().defect(defect.name)
    counts = any(each.path == record for each in counting_passes(defect))
    if conclusion.result == "pass" and not counts and not defect.taste:
        say("It does not count, because of an earlier fail or a new rejection.")
    stands = standing(defect, maker.gates, versions_today(corpus.root, defect, maker.gates))
    say(_next_step(defect, stands, judge["method"] == "human", conclusion))
    return counts or (defect.taste and conclusion.result == "pass")


def _reject(maker: SampleMaker, failed: Sequence[Sample], blind: BlindSamples) -> list[str]:
    """Record what a person failed, as `reject` does, and give the hashes of the new artifacts."""
    corpus, defect = maker.corpus, maker.defect
    if any(map(maker.is_code, failed)) and maker.has_changed(()):
        say("The code has changed since it was shown, so it cannot be recorded as rejected.")
        return []
    shown = {each: blind.as_shown(each, maker.scratch) for each in failed}
    for copy in maker.accepted_copies([each._replace(path=path) for each, path in shown.items()]):
        writing.retire(corpus, defect.name, f"accepted/{copy.name}", _FAILED_BY_A_PERSON, mistake=True)
        say(f"Retired the accepted {copy.name}, which is the same.")
    for each in failed:
        is_code = maker.is_code(each)
        file = shown[each] if maker.has_changed([each]) else each.path
        paths = [corpus.root / name for name in each.sources] if is_code else [file]
        click.get_current_context().invoke(
            reject,
            defect=defect.name,
            paths=tuple(filter(Path.exists, paths)),
            reason=_FAILED_BY_A_PERSON,
            code=is_code,
            as_artifact=True,
        )
    before = {each.sha256 for each in defect.live("rejected")}
    return sorted({each.sha256 for each in corpus.reopened().defect(defect.name).live("rejected")} - before)


def _next_step(defect: Defect, stands: Standing, is_by_a_person: bool, conclusion: Conclusion) -> str:
    diagnose = command("redfirst", "diagnose", defect.name)
    if is_by_a_person and conclusion.result == "void":
        return "Next: look again. Is that control wrongly on record? Then retire it with --mistake first."
    if is_by_a_person and conclusion.result == "fail":
        if defect.taste or stands.recommendation == "human-decision":
            again = command("redfirst", "validate", defect.name, "--human")
            return f"Next: have the candidate mended, and look at it again:\n  {again}"
        return f"Next: patch nothing until a gate fails on what was failed. Start with:\n  {diagnose}"
    if stands.recommendation == "human-decision":
        return f"A person must decide: {stands.why}.\nNext: stop, and hand over the output of:\n  {diagnose}"
    if conclusion.result == "void":
        return (
            f"Next: sharpen the `description` in the defect's defect.yaml, or try an abler reviewer. It must "
            f"now be right in {counted(rounds_needed(defect), 'round')}. Or hand it to a person:\n"
            f"  {command('redfirst', 'escalate', defect.name, '--reason', '...')}"
        )
    if standing_fails(defect, ()):
        return (
            "A fail on hidden examples stands until a set that includes them passes, or a person does.\n"
            f"Next: without looking at the examples, make the gates measure the defect itself:\n  {diagnose}"
        )
    if stands.stage == "done":
        return f"{defect.name} is done.\nNext: commit the record with the fix."
    return f"{defect.name} is still at {stands.stage}.\nNext: see what is missing:\n  {diagnose}"
