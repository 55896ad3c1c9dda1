"""What every command needs: the project's corpus, and a way to speak."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from ..corpus import state
from ..corpus.location import locate
from ..corpus.reading import Corpus
from ..errors import RedfirstError
from ..text import inert


def open_corpus() -> Corpus:
    root, folder = locate(Path.cwd())
    click.get_current_context().call_on_close(partial(_refresh_the_hooks, root))
    return Corpus(folder, root)


def _refresh_the_hooks(root: Path) -> None:
    if (root / state.FOLDER / state.HOOKS_SURVEY).exists():
        from ..breaker.agents.hooks import keeping

        with suppress(RedfirstError, OSError):
            keeping.refresh(str(root))


def say(text: str = "") -> None:
    click.echo(inert(text))


def needs_words(context: click.Context, option: click.Parameter, reason: str | None) -> str:
    """Check a --reason."""
    if option.required and not (reason or "").strip():
        raise click.BadParameter("say why, in words that a reviewer will understand.")
    return (reason or "").strip()
