"""Keeping a run on the hidden corpus from showing or leaving anything."""

from __future__ import annotations

import logging
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from ..compat import internals


@contextmanager
def silenced(running: pytest.Item) -> Iterator[None]:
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
        if junit := running.config.stash.get(internals.xml_key, None):
            patch.setattr(junit, "global_properties", [])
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
