"""Where two files differ or look alike, by the built-in comparisons, for `pin` and `approve`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.kinds import FONT, IMAGE
from ..corpus.place import Place
from ..errors import CannotMeasure
from ..measurement import Box, CheckFailed, Finding, Readings
from . import of, texts

if TYPE_CHECKING:
    from PIL.Image import Image

_SURROUNDINGS = 24
"""So many pixels around a place are sought with it, since a gap alone looks like any other gap."""
_STEP, _EDGE = 12, 64
"""Of 255 levels: a change of colour, and a slope that makes an edge."""
_LEAST_BACK, _NEARLY_ALL = 0.15, 0.8


def _findings(check: Callable[[], None]) -> list[Finding]:
    try:
        # A gate may be listening, and these readings are none of its own.
        with Readings():
            check()
    except CheckFailed as failure:
        return list(failure.findings) or [Finding(str(failure), everywhere=True)]
    return []


def differences(file: Path, reference: Path, *, exact: bool = False) -> list[Finding]:
    """For a font or a picture. `exact` also finds what a person would not see."""
    from .. import glyphs, images

    if FONT.has(file):
        return _findings(lambda: glyphs.assert_unchanged(file, reference, tolerance=0 if exact else None))
    return _findings(lambda: images.assert_similar(file, reference, tolerance=0 if exact else 1))


def position(part: Path, whole: Path) -> Box | None:
    """Where a picture was cropped from another, if it was."""
    from ..images.reading import opened

    with opened(part) as small, opened(whole) as large:
        return _position(small.page(1), large.page(1)) if small.count == large.count == 1 else None


def _position(part: Image, whole: Image) -> Box | None:
    from ..images.search import best_fits

    part, whole = part.convert("RGB"), whole.convert("RGB")
    if part.width > whole.width or part.height > whole.height or part.getcolors(1):
        return None
    fit = next(best_fits(whole, part, []))
    return (fit[0], fit[1], *part.size) if _is_alike(whole.crop(fit), part) else None


def _is_alike(first: Image, second: Image) -> bool:
    from .. import images

    return not _findings(lambda: images.assert_similar(first, second))


def shows_the_fault(candidate: Path, rejected: Path, counterpart: Path, places: Sequence[Place]) -> bool:
    """Whether the candidate looks like the rejected file, and unlike its counterpart, at any place."""
    if FONT.has(candidate) and FONT.has(rejected):
        return any(_same_letters(candidate, rejected, place.chars) for place in places if place.chars)
    if IMAGE.has(candidate) and IMAGE.has(rejected):
        return any(_same_look(candidate, rejected, counterpart, place) for place in places if place.box)
    today, bad, good = (
        set(texts.lines(each.data)) if each else set() for each in map(of, (candidate, rejected, counterpart))
    )
    return bool(bad - good) and bad - good <= today


def _same_letters(candidate: Path, rejected: Path, chars: str) -> bool:
    from .. import glyphs

    try:
        changed = "".join(
            each.chars for each in _findings(lambda: glyphs.assert_unchanged(candidate, rejected, chars))
        )
    except CannotMeasure:
        return False
    return set(changed).isdisjoint(chars)


def _same_look(candidate: Path, rejected: Path, counterpart: Path, place: Place) -> bool:
    """At the place itself, or wherever a redesign has moved it."""
    from ..images.reading import opened

    assert place.box
    with opened(candidate) as today, opened(rejected) as bad, opened(counterpart) as good:
        x, y, width, height = (each * bad.scale for each in place.box)
        pages = [place.page] if place.page else range(1, bad.count + 1)
        for number in (each for each in pages if each <= min(today.count, bad.count, good.count)):
            now, then, mended = (each.page(number).convert("RGB") for each in (today, bad, good))
            left, top = max(0, x - _SURROUNDINGS), max(0, y - _SURROUNDINGS)
            right, bottom = map(min, (x + width + _SURROUNDINGS, y + height + _SURROUNDINGS), then.size)
            around, box = (left, top, right, bottom), (x, y, x + width, y + height)
            # Usually the mended look is still in its place, which saves searching the whole page.
            if left >= right or top >= bottom or _is_alike(now.crop(around), mended.crop(around)):
                continue
            is_back = _goes_back(*(each.crop(box) for each in (now, then, mended)))
            # What is mended may have moved. Without its surroundings it counts only if it is unique.
            if (is_back or _position(then.crop(around), now)) and not (
                _position(mended.crop(around), now)
                or (_position(mended.crop(box), now) and not _position(mended.crop(box), then))
            ):
                return True
    return False


def _goes_back(now: Image, then: Image, mended: Image) -> bool:
    """Whether nearly all that has changed since the mended look has changed to the rejected one.

    That also holds for a fault that is half back. It is asked of the colours and, since a redesign may have
    recoloured the ground, of the edges alone.
    """
    import numpy as np

    colours = [np.asarray(each, np.int16) for each in (now, then, mended)]
    slopes = [np.abs(np.diff(c, axis=0)[:, 1:]) + np.abs(np.diff(c, axis=1)[1:]) for c in colours]
    edges = [255 * (each.max(axis=2, keepdims=True, initial=0) > _EDGE) for each in slopes]
    for today, bad, good in (colours, edges):
        changed, fault, unlike = (
            np.abs(a - b).max(axis=2) > _STEP for a, b in ((today, good), (bad, good), (today, bad))
        )
        back = (changed & fault & ~unlike).sum()
        if back and back >= _LEAST_BACK * fault.sum() and back >= _NEARLY_ALL * changed.sum():
            return True
    return False
