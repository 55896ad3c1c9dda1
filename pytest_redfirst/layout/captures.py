"""A capture is a PNG of a page or figure that carries its geometry, so it can be judged again years later.

Importing this module loads only the standard library.
"""

from __future__ import annotations

from collections.abc import Coroutine
from typing import Any, Protocol, overload

from ..errors import CannotMeasure
from .chunk import geometry_of, with_geometry

__all__ = ["capture", "capture_now", "geometry_of", "is_capturable", "with_geometry"]

_KINDS = {
    ("matplotlib.figure", "Figure"): "figure",
    ("playwright.sync_api._generated", "Page"): "sync",
    ("playwright.sync_api._generated", "Locator"): "sync",
    ("playwright.async_api._generated", "Page"): "async",
    ("playwright.async_api._generated", "Locator"): "async",
}


class AsyncPage(Protocol):
    """A page or locator of Playwright's async API."""

    async def screenshot(self) -> bytes: ...


def kind_of(source: object) -> str | None:
    """Asked by name, so that neither library need be imported."""
    names = ((kind.__module__, kind.__name__) for kind in type(source).__mro__)
    return next((_KINDS[name] for name in names if name in _KINDS), None)


def is_capturable(source: object) -> bool:
    return kind_of(source) is not None


@overload
def capture(source: AsyncPage) -> Coroutine[Any, Any, bytes]: ...  # type: ignore[overload-overlap]
@overload
def capture(source: object) -> bytes: ...
def capture(source: object) -> bytes | Coroutine[Any, Any, bytes]:
    """The bytes of a PNG that carries the geometry of a Playwright page or locator, or a matplotlib figure.

    With Playwright's async API, await the result.
    """
    if kind_of(source) == "async":
        from .readers import web

        return web.capture_async(source)
    return capture_now(source)


def capture_now(source: object) -> bytes:
    """For callers that cannot await."""
    match kind_of(source):
        case "figure":
            from .readers import figure

            return figure.capture(source)
        case "sync":
            from .readers import web

            return web.capture(source)
        case "async":
            # A checker that returned a coroutine would pass whenever its caller forgot to await it.
            raise CannotMeasure("An async page cannot be read here. Give `await layout.capture(page)`.")
    raise CannotMeasure(
        f"Cannot capture a {type(source).__name__}. Give a Playwright page or locator, or a figure."
    )
