"""What every command needs: the project's corpus, and a way to speak."""

from __future__ import annotations

from pathlib import Path

import click

from ..corpus.location import locate_for_a_run
from ..corpus.reading import Corpus
from ..text import inert


def open_corpus() -> Corpus:
    root, folder = locate_for_a_run(Path.cwd())
    return Corpus(folder, root)


def say(text: str = "") -> None:
    click.echo(inert(text))


def needs_words(context: click.Context, option: click.Parameter, reason: str | None) -> str:
    """Check a --reason."""
    if option.required and not (reason or "").strip():
        raise click.BadParameter("say why, in words that a reviewer will understand.")
    return (reason or "").strip()
