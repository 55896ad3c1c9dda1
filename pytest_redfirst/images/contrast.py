"""Can the text be read? WCAG 2's contrast ratio, for each word against the background around it.

Smoothing blends a letter's edge with the background, so a word's colour is that of its strongest pixel.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..errors import CannotMeasure
from ..measurement import Finding, Measurement, judge, quantity
from .background import Pixels, border, connected_components, hex_colour, largest_channel, signed, steps
from .picture import picture
from .reading import Source, opened
from .reading.colour import on_backdrop
from .selection import Ignore, Pages, Rect, Region, Selection, number_between

_STEP = 8
_LOWEST_LETTER = 6
_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)


@dataclass(frozen=True)
class _Text:
    """A word or phrase, with its colours and the contrast ratio between them."""

    place: Rect
    ink: Pixels
    background: Pixels
    ratio: float

    @property
    def strength(self) -> int:
        return int(largest_channel(self.ink - self.background))


def assert_contrast(
    actual: Source,
    region: Region | None = None,
    *,
    at_least: float = 4.5,
    ignore: Ignore = None,
    page: Pages = None,
) -> None:
    """Fail if text has less contrast than `at_least`: WCAG asks for 4.5, or 3 for large text."""
    __tracebackhide__ = True
    if number_between("at_least", at_least, 1, 21) == 1:
        raise CannotMeasure("assert_contrast(at_least=1) could never fail.")
    selection = Selection(region, ignore, page)
    lowest = np.inf
    faults: list[tuple[float, Finding]] = []
    with opened(actual) as document:
        for number in selection.numbers(document):
            image = document.page(number)
            view = selection.view(document, number, image.size)
            for text in _phrases(signed(on_backdrop(image.crop(view.area))), view.counted()):
                lowest = min(lowest, text.ratio)
                if text.ratio < at_least:
                    colours = f"{hex_colour(text.ink)} on {hex_colour(text.background)}"
                    what = f"{colours} is {quantity(text.ratio, ':1', 4)}"
                    faults.append((text.ratio, view.finding(what, text.place)))
    if lowest == np.inf:
        raise CannotMeasure(f"{document.name} is blank where it was checked: there is no text to measure.")
    measured = Measurement("contrast", lowest, float(at_least), "at_least", ":1")
    findings = [finding for _, finding in sorted(faults, key=lambda fault: fault[0])]
    judge(f"{document.name}: {measured}", [measured], findings, draw=partial(picture, actual, None, findings))


def _phrases(pixels: Pixels, counted: NDArray[np.bool_]) -> list[_Text]:
    """A thin letter has no pixel of full colour, so like neighbours in a line share their strongest."""
    outlines = steps(pixels, counted, _STEP)
    marks = list(_marks(outlines if outlines.any() else steps(pixels, counted, 0)))
    letters = [place for place, is_letter in marks if is_letter] or [place for place, _ in marks]
    phrases: list[_Text] = []
    in_band: defaultdict[int, set[int]] = defaultdict(set)
    for word in (_measured(pixels, counted, place) for place in sorted(letters)):
        beside = set().union(*(in_band[band] for band in _bands(word)))
        within_reach = (index for index in sorted(beside) if _reaches(phrases[index], word))
        index = next((index for index in within_reach if _continues(phrases[index], word)), len(phrases))
        if index < len(phrases):
            stronger = max(phrases[index], word, key=lambda text: text.ratio)
            phrases[index] = replace(stronger, place=phrases[index].place.joined(word.place))
        else:
            phrases.append(word)
        for band in _bands(word):
            in_band[band].add(index)
    return phrases


def _bands(text: _Text) -> range:
    """The strips of the page that it lies in. A word need only be held against the phrases of those."""
    return range(text.place.top // _LOWEST_LETTER, text.place.bottom // _LOWEST_LETTER + 1)


def _marks(outlines: NDArray[np.bool_]) -> Iterator[tuple[Rect, bool]]:
    """Each connected mark, and whether it could be writing: rules, specks and boxes could not."""
    from scipy.ndimage import find_objects

    patches = connected_components(outlines)
    for number, (rows, columns) in enumerate(find_objects(patches), 1):
        mark = patches[rows, columns] == number
        height, width = mark.shape
        across, down = mark.sum(axis=1), mark.sum(axis=0)
        drawn = across.sum()
        straight = across[across > 0.7 * width].sum() + down[down > 0.7 * height].sum()
        box = min(height, width) > 10 and drawn < 0.6 * height * width and straight > 0.7 * drawn
        rule = height <= _LOWEST_LETTER or width <= 4 or height > 5 * width
        yield Rect(columns.start, rows.start, columns.stop, rows.stop), not (box or rule)


def _measured(pixels: Pixels, counted: NDArray[np.bool_], place: Rect) -> _Text:
    colours, seen = pixels[place.slices], counted[place.slices]
    around = border(colours)[border(seen)]
    background = around[np.argsort(_luminance(around))[len(around) // 2]]
    colours = colours[seen]
    lighter = (_luminance(colours) + 0.05) / (_luminance(background) + 0.05)
    ratios = np.maximum(lighter, 1 / lighter)
    return _Text(place, colours[ratios.argmax()], background, float(ratios.max()))


def _luminance(colours: Pixels) -> NDArray[np.float64]:
    return np.asarray(_LINEAR[colours] @ np.array([0.2126, 0.7152, 0.0722]))


def _reaches(phrase: _Text, word: _Text) -> bool:
    return word.place.left - phrase.place.right <= phrase.place.size[1]


def _continues(phrase: _Text, word: _Text) -> bool:
    shared = min(phrase.place.bottom, word.place.bottom) - max(phrase.place.top, word.place.top)
    low, high = sorted((phrase.place.size[1], word.place.size[1]))
    if shared < low / 2 or high > 3 * low or largest_channel(phrase.background - word.background) > 2 * _STEP:
        return False
    return bool(largest_channel(phrase.ink - word.ink) <= max(phrase.strength, word.strength) / 4)
