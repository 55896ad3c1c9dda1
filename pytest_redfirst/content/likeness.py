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
    from .. import images
    from ..images.search import best_fits

    part, whole = part.convert("RGB"), whole.convert("RGB")
    if part.width > whole.width or part.height > whole.height or part.getcolors(1):
        return None
    fit = next(best_fits(whole, part, []))
    return (
        None
        if _findings(lambda: images.assert_similar(whole.crop(fit), part))
        else (fit[0], fit[1], *part.size)
    )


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
    from .. import images
    from ..images.reading import opened

    assert place.box
    with opened(candidate) as today, opened(rejected) as bad, opened(counterpart) as good:
        x, y, width, height = (each * bad.scale for each in place.box)
        pages = [place.page] if place.page else range(1, bad.count + 1)
        for number in (each for each in pages if each <= min(today.count, bad.count, good.count)):
            now, then, mended = today.page(number), bad.page(number), good.page(number)

            def is_alike(one: Image, other: Image) -> bool:
                box = (x, y, x + width, y + height)
                return not _findings(lambda: images.assert_similar(one.crop(box), other.crop(box)))

            if is_alike(then, mended):
                continue
            around = (
                *(max(0, each - _SURROUNDINGS) for each in (x, y)),
                *map(min, (x + width + _SURROUNDINGS, y + height + _SURROUNDINGS), then.size),
            )
            wrong, right = (
                each.crop((around[0], around[1], around[2], around[3])) for each in (then, mended)
            )
            if not _position(right, now) and (is_alike(now, then) or _position(wrong, now)):
                return True
    return False
