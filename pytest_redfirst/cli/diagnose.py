"""`diagnose`."""

from __future__ import annotations

import click

from ..breaker.diagnosis import diagnosis
from ..errors import RedfirstError
from .project import open_corpus, say
from .running import run_gates


@click.command()
@click.argument("defect")
def diagnose(defect: str) -> None:
    """Print the six-part diagnostic package of DEFECT as Markdown."""
    corpus = open_corpus()
    found = corpus.defect(defect)
    try:
        gates, trouble = run_gates(corpus, found.name)["gates"], ""
    except RedfirstError as error:
        gates, trouble = [], str(error)
    say(diagnosis(corpus, found, gates, trouble))
