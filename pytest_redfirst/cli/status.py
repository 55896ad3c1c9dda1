"""`status`."""

from __future__ import annotations

import json
import shutil
import sys

import click

from ..breaker.agents.activity import status_lines
from ..corpus.reading import Corpus
from ..report.model import DefectReport, Report
from ..report.terminal import Page
from ..report.wording import summary
from ..verdicts.old_code import pin_offer
from .project import open_corpus, say
from .running import run_gates


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the whole report as JSON.")
def status(as_json: bool) -> None:
    """Run the gates, and say what each defect still needs.

    Exits with 1 while a gate fails, a defect that has tripped or failed a validation is not done, or the
    corpus is too damaged to tell.
    """
    corpus = open_corpus()
    report = run_gates(corpus)
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        stages = Page(shutil.get_terminal_size().columns).stages(d for d in report["defects"] if d["asks"])
        troubles = [each["message"] for each in report["problems"] if each["kind"] == "run"]
        say("\n".join([*(line.text for line in stages), *troubles, summary(report)]))
    for name in corpus.names():
        # A defect that cannot be read is not in the report. Reading it here raises the cause.
        if all(name != defect["name"] for defect in report["defects"]):
            corpus.defect(name).rejections  # noqa: B018
    if not as_json:
        for line in filter(
            None, [*_pin_offers(corpus, report), *status_lines(corpus.root), _next_step(report)]
        ):
            say(line)
    sys.exit(int(not report["ok"] or any(map(_is_overdue, report["defects"]))))


def _pin_offers(corpus: Corpus, report: Report) -> list[str]:
    """Only where the gates are proven and green. Otherwise today's files may not be the fix."""
    green = [each for each in report["defects"] if each["stage"] in ("needs-validation", "done")]
    return [pin_offer(corpus.defect(each["name"])) for each in green if not each["uncaught"]]


def _is_overdue(defect: DefectReport) -> bool:
    was_failed = any(each["result"] == "fail" for each in defect["validations"])
    return defect["stage"] != "done" and (defect["tripped"] or was_failed)


def _next_step(report: Report) -> str:
    if not report["ok"]:
        return "Next: for what each gate saw, run:\n  pytest -m red_first --redfirst-report"
    if not report["defects"]:
        return (
            "No defect is on record.\nNext: when an artifact is rejected, record it:\n"
            '  redfirst reject DEFECT PATH --reason "..."'
        )
    if any(defect["asks"] for defect in report["defects"]):
        return ""
    return "Every defect is done."
