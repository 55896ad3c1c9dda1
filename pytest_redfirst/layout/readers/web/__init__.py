"""Reads a Playwright page or locator, with the script in `script/`, which uses only standard DOM calls.

The steps are written once, as a generator that yields the result of each call of Playwright. With the sync
API that is a value, which is sent straight back. With the async API it is awaited first.
"""

from __future__ import annotations

import json
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any, TypeVar

from ....errors import CannotMeasure
from ....images.reading.document import MAX_PIXELS
from .. import stored
from ..stored import Geometry

PATIENCE = 5.0
"""Seconds for which a page may go on loading or changing."""
_FILES = "basics rest stacking clips text generated shapes kin walk page"
_FEWEST_ATTEMPTS = 4
_FRAME = 0.017
_TIMEOUT = 30_000

_Result = TypeVar("_Result")
Steps = Generator[Any, Any, _Result]


def capture(target: Any) -> bytes:
    return _run(_capture(target))


def geometry(target: Any) -> Geometry:
    return _run(_at_rest(target, with_picture=False))[0]


def screenshot(target: Any, geometry: Geometry) -> bytes:
    return _run(_screenshot(target, geometry))


async def capture_async(target: Any) -> bytes:
    steps, result = _capture(target), None
    with _explained():
        try:
            while True:
                result = await steps.send(result)
        except StopIteration as done:
            png: bytes = done.value
            return png


def _run(steps: Steps[_Result]) -> _Result:
    result = None
    with _explained():
        try:
            while True:
                result = steps.send(result)
        except StopIteration as done:
            value: _Result = done.value
            return value


@contextmanager
def _explained() -> Iterator[None]:
    from playwright.sync_api import Error

    try:
        yield
    except Error as error:
        raise CannotMeasure(f"Cannot read the page: {error.message.splitlines()[0].rstrip('.:')}.") from None


def _capture(target: Any) -> Steps[bytes]:
    geometry, png = yield from _at_rest(target, with_picture=True)
    return stored.store(png, geometry)


def _at_rest(target: Any, *, with_picture: bool) -> Steps[tuple[Geometry, bytes]]:
    """The geometry, and the picture if it is wanted, from a time in which the page did not change."""
    page = getattr(target, "page", target)
    deadline, previous, png = None, None, b""
    attempts = count(1)
    while True:
        reading = json.loads((yield from _evaluate(target, _script(_FILES, "answer()"))))
        read_at = time.monotonic()
        if found := reading.get("geometry"):
            stored.withhold_hidden_text(found)
            if previous and _without_rules(found) == _without_rules(previous):
                return found, png
            if min(found["box"][2:]) < 1:
                raise CannotMeasure("Cannot read the page: the locator's element is hidden, or has no size.")
            if with_picture:
                png = yield from _screenshot(target, found)
            if (rest := read_at + _FRAME - time.monotonic()) > 0:
                yield page.wait_for_timeout(1000 * rest)
            # The page has only just answered, so the quicker call without a time limit will do.
            if reading["fingerprint"] == (
                yield target.evaluate(_script("rest", "withoutAnimations(fingerprint)"))
            ):
                return found, png
        else:
            yield page.wait_for_timeout(50)
        # On a slow machine one attempt may take all the time, and a screenshot can itself make a page grow.
        if next(attempts) >= _FEWEST_ATTEMPTS and deadline and read_at > deadline:
            reason = reading.get("loading", "it keeps changing")
            raise CannotMeasure(
                f"The page did not settle in {PATIENCE:g} seconds: {reason}. "
                "Wait for it, stop its timers with page.clock, or give a locator of a part that is at rest."
            )
        deadline, previous = deadline or read_at + PATIENCE, found


def _without_rules(geometry: Geometry) -> Geometry:
    """A progress bar may creep on for ever, and hides nothing."""
    return {**geometry, "shapes": [shape for shape in geometry["shapes"] if shape.get("form") != "rule"]}


def _screenshot(target: Any, geometry: Geometry) -> Steps[bytes]:
    _, _, width, height = geometry["box"]
    if width * height > MAX_PIXELS:
        raise CannotMeasure(
            f"Cannot capture the page: it has {width:g}x{height:g} pixels, and the limit is "
            f"{MAX_PIXELS // 10**6} million. Capture a part, with a locator."
        )
    whole = {} if hasattr(target, "page") else {"full_page": True}
    png: bytes = yield target.screenshot(
        type="png", scale="css", animations="disabled", timeout=_TIMEOUT, **whole
    )
    return png


def _evaluate(target: Any, script: str) -> Steps[str]:
    """A page's own `evaluate` waits for ever on a page whose script never returns. These calls give up."""
    if hasattr(target, "page"):
        answer: str = yield target.evaluate(script, timeout=_TIMEOUT)
    else:
        handle = yield target.wait_for_function(script, timeout=_TIMEOUT)
        answer = yield handle.json_value()
    return answer


@cache
def _script(names: str, result: str) -> str:
    """A function of the locator's element, or of nothing for a page. The named files share its scope."""
    folder = files(__name__) / "script"
    parts = "".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in names.split())
    return f"(target) => {{\n{parts}\nreturn {result};\n}}"
