"""Running pytest for a command. It runs as a child, since it is not safe to run in our own process."""

from __future__ import annotations

import json
import locale
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import click

from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..report.model import Report

_RAN = (0, 1, 5)
_PROGRESS = re.compile(rb"redfirst: proving .*: ([\d,]+ of [\d,]+ artifacts)")
_SECONDS_TO_CLEAN_UP = 3


def run_gates(corpus: Corpus, defect: str | None = None, options: Sequence[str] = ()) -> Report:
    """Run the gates, or those of one defect."""
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        report = Path(scratch, "report.json")
        arguments = [f"--redfirst-json={report}", "-m", "red_first", f"--redfirst-defect={defect or ''}"]
        result: Report = run_pytest(corpus, [*arguments, *options], report, "the gates")
    # A test with stacked markers brings along the gates of other defects.
    result["gates"] = [gate for gate in result["gates"] if defect in (None, gate["defect"])]
    return result


def run_pytest(corpus: Corpus, arguments: Sequence[str], result: Path, what: str) -> Any:
    """The JSON that the child writes to `result`."""
    with subprocess.Popen(
        [sys.executable, "-m", "pytest", f"--rootdir={corpus.root}", "--maxfail=0", "-q", *arguments],
        cwd=corpus.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as child:
        try:
            output = _attended(child, what) if sys.stderr.isatty() else child.communicate()[0]
        except KeyboardInterrupt:
            _let_it_clean_up(child)
            raise
    if child.returncode not in _RAN or not result.exists():
        lines = output.decode(locale.getpreferredencoding(False), "replace").strip().splitlines()
        raise RedfirstError("\n".join([f"pytest could not run {what}. Its output ends:", *lines[-15:]]))
    return json.loads(result.read_bytes())


def _attended(child: subprocess.Popen[bytes], what: str) -> bytes:
    """The child's output. Meanwhile one line shows the time, and how far the last long proof has got."""
    seconds, line = count(1), f"Running {what}..."
    try:
        while True:
            click.echo(f"\r{line}", nl=False, err=True)
            try:
                return child.communicate(timeout=1)[0]
            except subprocess.TimeoutExpired as so_far:
                steps = [f", {each.decode()}" for each in _PROGRESS.findall(so_far.output or b"")[-1:]]
                line = f"Running {what}... {next(seconds)} s{''.join(steps)}".ljust(len(line))
    finally:
        click.echo(err=True)


def _let_it_clean_up(child: subprocess.Popen[bytes]) -> None:
    """Ctrl-C reaches the child too, and a second would cut its cleaning short. A signal to us does not."""
    try:
        with suppress(subprocess.TimeoutExpired):
            child.communicate(timeout=_SECONDS_TO_CLEAN_UP)
        if child.poll() is None and sys.platform != "win32":
            child.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                child.communicate(timeout=_SECONDS_TO_CLEAN_UP)
    finally:
        child.kill()
