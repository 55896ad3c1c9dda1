"""`status`."""

from __future__ import annotations

import json
import shutil
import sys

import click

from ..report.model import Report
from ..report.terminal import Page
from ..report.wording import summary
from .project import open_corpus, say
from .running import run_gates


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the whole report as JSON.")
def status(as_json: bool) -> None:
    """Run the gates, and give each defect's stage and recommendation.

    Exits with 1 while a tripped defect is not done, or the corpus is too damaged to tell.
    """
    corpus = open_corpus()
    report = run_gates(corpus)
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        stages = Page(shutil.get_terminal_size().columns).stages(report["defects"])
        say("\n".join([*(line.text for line in stages), summary(report)]))
    for name in corpus.names():
        # A defect that cannot be read is not in the report. Reading it here raises the cause.
        if all(name != defect["name"] for defect in report["defects"]):
            corpus.defect(name).rejections  # noqa: B018
    if not as_json and (step := _next_step(report)):
        say(step)
    sys.exit(int(any(defect["tripped"] and defect["stage"] != "done" for defect in report["defects"])))


def _next_step(report: Report) -> str:
    if not report["ok"]:
        return "Next: for what each gate saw, run:\n  pytest -m red_first --redfirst-report"
    if not report["defects"]:
        return (
            "No defect is on record.\nNext: when an artifact is rejected, record it:\n"
            '  redfirst reject DEFECT PATH --reason "..."'
        )
    if any(defect["advice"] for defect in report["defects"]):
        return ""
    return "Next: carry on. The gates guard each rebuild."
