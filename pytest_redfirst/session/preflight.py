"""Refusing at the start of a run the options that would only fail at its end."""

from __future__ import annotations

from contextlib import suppress

import pytest

from ..corpus.names import did_you_mean
from ..corpus.reading import Corpus
from ..errors import CorpusError


def check(config: pytest.Config, corpus: Corpus, hidden: Corpus | None) -> None:
    for kind in ("json", "markdown", "html"):
        if str(config.getoption(f"redfirst_{kind}")).partition("::")[0].lower().endswith(".py"):
            raise CorpusError(f"--redfirst-{kind} would overwrite a module. Give --redfirst-{kind}=FILE.")
    if config.option.redfirst_base is not None:
        from ..revision import merge_base

        merge_base(corpus.root, config.option.redfirst_base, "--redfirst-base")
    if hidden:
        _check_hidden(hidden, config.option.redfirst_hidden)
        for option in ("debug", "trace"):
            if config.getoption(option, None):
                raise CorpusError(f"--{option} would show the hidden artifacts. Run it without them.")
    if config.option.redfirst_defect:
        corpus.defect(config.option.redfirst_defect)
    if config.option.redfirst_debug is not None:
        _check_debugged(corpus, config.option.redfirst_debug)


def _check_hidden(hidden: Corpus, given: str) -> None:
    from ..verdicts.hidden import DAMAGED

    try:
        defects = [hidden.defect(name) for name in hidden.names()] if given else []
    except CorpusError:
        raise CorpusError(DAMAGED) from None
    if any(defect.damage for defect in defects):
        raise CorpusError(DAMAGED)
    if not any(defect.live("rejected") for defect in defects):
        cause = "holds no rejected artifact" if given and hidden.folder.is_dir() else "is no folder"
        raise CorpusError(
            f"--redfirst-hidden: {given!r} {cause}. It is laid out like the corpus: DEFECT/rejected/FILE."
        )


def _check_debugged(corpus: Corpus, name: str) -> None:
    from ..runner.execute.debug import chosen

    artifacts = []
    for defect in corpus.names():
        with suppress(CorpusError):
            artifacts += corpus.defect(defect).live()
    if not chosen(name, artifacts):
        hint = did_you_mean(name, [artifact.name for artifact in artifacts])
        raise CorpusError(f"--redfirst-debug: no live artifact is named {name!r}.{hint}")
