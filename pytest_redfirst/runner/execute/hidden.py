"""The hidden corpus: a gate runs on it unheard, and only counts come out."""

from __future__ import annotations

import logging
import os
import shutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from ...corpus.records import Artifact
from ...verdicts.proof import Verdict
from ...verdicts.results import ArtifactResult, HiddenCounts
from ..compat import internals

DAMAGED = "The hidden corpus is damaged. To see how, run on it as the corpus: -o redfirst_corpus=DIR"


class Tally(NamedTuple):
    counts: HiddenCounts
    errors: int
    right: list[str]
    """Numbers for the artifacts that were judged rightly, so that those of several gates can be added up."""

    @classmethod
    def of(cls, artifacts: Sequence[Artifact], outcomes: Sequence[ArtifactResult], faces: str) -> Tally:
        numbers = {(artifact.role, artifact.name): number for number, artifact in enumerate(artifacts)}
        pairs = [(each["role"], each["outcome"]) for each in outcomes]
        counts: HiddenCounts = {
            "rejected": sum(role == "rejected" for role, _ in pairs),
            "caught": pairs.count(("rejected", "red")),
            "accepted": sum(role == "accepted" for role, _ in pairs),
            "passed": pairs.count(("accepted", "green")),
        }
        right = [
            f"{each['role']} {faces} {numbers[each['role'], each['name']]}"
            for each, pair in zip(outcomes, pairs, strict=True)
            if pair in (("rejected", "red"), ("accepted", "green"))
        ]
        return cls(counts, sum(outcome == "error" for _, outcome in pairs), right)

    def verdict(self) -> Verdict:
        counts = self.counts
        advice = "Make the check see the defect itself, and not only the examples that are on record."
        if self.errors:
            total = counts["rejected"] + counts["accepted"]
            return Verdict(
                "broken", f"The gate ends in an error on {self.errors} of {total} hidden artifacts.", advice
            )
        if wrong := counts["accepted"] - counts["passed"]:
            message = f"The gate fails on {wrong} of {counts['accepted']} hidden accepted artifacts."
            return Verdict("too-strict", message, advice)
        if wrong := counts["rejected"] - counts["caught"]:
            return Verdict(
                "blind", f"The gate passes {wrong} of {counts['rejected']} hidden rejected artifacts.", advice
            )
        return Verdict("proven")


@contextmanager
def hushed(running: pytest.Item) -> Iterator[None]:
    """Drop all output, log records and warnings, and what is written to temporary folders."""
    before = _temporary_paths(running)
    properties = list(running.user_properties)
    with ExitStack() as undo:
        void = undo.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        streams = [stream for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__) if stream]
        for stream in streams:
            stream.flush()
        for descriptor in (1, 2):
            saved = os.dup(descriptor)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, descriptor)
            os.dup2(void.fileno(), descriptor)
        for stream in streams:
            undo.callback(stream.flush)
        undo.enter_context(redirect_stdout(void))
        undo.enter_context(redirect_stderr(void))
        undo.enter_context(warnings.catch_warnings(record=True))
        patch = undo.enter_context(pytest.MonkeyPatch.context())
        if capture := running.config.pluginmanager.get_plugin("capturemanager"):
            patch.setattr(capture, "global_and_fixture_disabled", nullcontext)
        for plugin in running.config.pluginmanager.get_plugins():
            if type(plugin).__name__ == "LogXML":
                patch.setattr(plugin, "global_properties", [])
        loggers = [logging.root, *logging.root.manager.loggerDict.values()]
        for handler in {each for logger in loggers for each in getattr(logger, "handlers", ())}:
            handler.addFilter(_drop)
            undo.callback(handler.removeFilter, _drop)
        try:
            yield
        finally:
            running.user_properties[:] = properties
            for path in _temporary_paths(running) - before:
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)


def _drop(_: logging.LogRecord) -> bool:
    return False


def _temporary_paths(running: pytest.Item) -> set[Path]:
    base = internals.temporary_base(running.config)
    own = (getattr(running, "funcargs", None) or {}).get("tmp_path")
    return {*(base.iterdir() if base else ()), *(own.rglob("*") if isinstance(own, Path) else ())}
