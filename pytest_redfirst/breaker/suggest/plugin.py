"""The child pytest of `redfirst suggest`. It loads the project's plugins and conftest files, and no test."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import NamedTuple

import pytest

from ...corpus.reading import Corpus
from ...errors import RedfirstError
from ...sandbox import Channel
from . import fonts, pictures
from .proposals import Proposal, Samples
from .suggestion import Suggestion, suggestion


class Request(NamedTuple):
    """What to suggest a gate for."""

    corpus: Path
    defect: str
    candidate: str
    where: str


class Refusal(NamedTuple):
    """Why there is no suggestion."""

    message: str


class Suggester:
    """Asks every plugin for proposals once the project's conftest files are loaded, and sends the result."""

    def __init__(self, config: pytest.Config, channel: Channel[Request, Suggestion | Refusal]) -> None:
        self._config, self._channel = config, channel
        # The project's addopts may ask for reports. This run proves no gate, so it must overwrite none.
        channel.silence(config)

    def pytest_configure(self) -> None:
        for builtin in (fonts, pictures):
            self._config.pluginmanager.register(builtin)

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return True if collection_path.is_file() else None

    def pytest_collection_finish(self) -> None:
        request = self._channel.request
        corpus = Corpus(request.corpus, self._config.rootpath)
        try:
            with warnings.catch_warnings(action="ignore"):
                defect = corpus.defect(request.defect)
                self._channel.send(
                    suggestion(corpus, defect, request.candidate, self._propose, request.where)
                )
        except RedfirstError as error:
            self._channel.send(Refusal(str(error)))

    def _propose(self, samples: Samples) -> list[Proposal]:
        offers = self._config.hook.pytest_redfirst_suggest(samples=samples)
        if not all(
            isinstance(offer, list) and all(isinstance(p, Proposal) for p in offer) for offer in offers
        ):
            raise RedfirstError("pytest_redfirst_suggest must give a list of Proposal, or None.")
        return [proposal for offer in offers for proposal in offer]
