"""An expected red cuts a test's body short. What it had no time to undo must not reach the next run."""

from __future__ import annotations

import inspect
import os
import warnings
from contextlib import AbstractContextManager, chdir, suppress
from traceback import walk_tb

_CAN_RESUME = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def in_the_same_folder() -> AbstractContextManager[None]:
    return chdir(os.curdir)


def close_what_it_left_open(error: BaseException) -> None:
    """Free its frames' variables now. Left to the collector, an open file would warn in some other test."""
    # A coroutine that was never awaited warns in the same way, with another category.
    with warnings.catch_warnings(action="ignore"):
        for frame, _ in walk_tb(error.__traceback__):
            # Clearing a frame that only waits, such as an event loop's task, would end it.
            if not frame.f_code.co_flags & _CAN_RESUME and frame.f_globals.get("__package__") != __package__:
                with suppress(RuntimeError):
                    frame.clear()
                    # Before Python 3.13 a failed assert leaves a copy of the variables, which a read renews.
                    len(frame.f_locals)
