"""Running pytest for a command. It runs as a child, since it is not safe to run in our own process."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..report.model import Report
from ..sandbox import Channel, Child, Run, run_in_project
from ..sandbox.channel import Message, Request
from ..verdicts.problems import run_problem

if TYPE_CHECKING:
    import pytest

_RAN = (0, 1, 5)
_PROGRESS = re.compile(r"redfirst: proving .*: ([\d,]+ of [\d,]+ artifacts)")


class ReportSender:
    """The plugin of a child that runs the gates as usual. It sends the run's JSON report."""

    def __init__(self, config: pytest.Config, channel: Channel[None, Report]) -> None:
        self._channel, self._file = channel, channel.folder / "report.json"
        self._failed: list[str] = []
        config.option.redfirst_json = str(self._file)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self._failed.append(report.nodeid)

    def pytest_unconfigure(self) -> None:
        if not self._file.exists():
            return
        report: Report = json.loads(self._file.read_bytes())
        # A command shows none of pytest's output, so it would miss a test that fails beside its gate.
        if self._failed and report["ok"]:
            problem = run_problem(f"{self._failed[0]} fails, though its gate passes.")
            report = {**report, "ok": False, "problems": [problem]}
        self._channel.send(report)


def run_gates(corpus: Corpus, defect: str | None = None, options: Sequence[str] = ()) -> Report:
    """Run the gates, or those of one defect."""
    arguments = ["-m", "red_first", f"--redfirst-defect={defect or ''}", *options]
    report = ask_pytest(corpus, Child(ReportSender, None), arguments, "the gates")
    # A test with stacked markers brings along the gates of other defects.
    report["gates"] = [gate for gate in report["gates"] if defect in (None, gate["defect"])]
    return report


def ask_pytest(
    corpus: Corpus, child: Child[Request, Message], arguments: Sequence[str], what: str
) -> Message:
    """The child's one message. Meanwhile a line shows the time, and how far the last long proof has got."""
    shown = ""

    def show(run: Run[Request, Message]) -> None:
        nonlocal shown
        news = [f" {run.seconds:.0f} s", *_PROGRESS.findall(run.output)[-1:]] if run.seconds >= 1 else []
        if (line := f"Running {what}...{', '.join(news)}".ljust(len(shown))) != shown:
            click.echo(f"\r{(shown := line)}", nl=False, err=True)

    try:
        watch = show if sys.stderr.isatty() else None
        run = run_in_project(corpus.root, child, ["--maxfail=0", "-q", *arguments], watch)
    finally:
        click.echo(nl=bool(shown), err=True)
    if run.exit_code not in _RAN or not run.messages:
        lines = run.output.strip().splitlines()
        raise RedfirstError("\n".join([f"pytest could not run {what}. Its output ends:", *lines[-15:]]))
    return run.messages[0]
