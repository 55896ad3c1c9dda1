"""Text as it is shaped: word by word, each glyph with its ink and the characters that it stands for."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import uharfbuzz as hb

from ..charsets import Chars, as_set, clusters, composed, is_mark
from ..geometry.outlines import Bounds, Contour, Placed, draw, enclosing
from .instance import Instance


class Shaped(NamedTuple):
    """One glyph of a word, where shaping put it."""

    placed: Placed
    contours: list[Contour]
    bounds: Bounds
    chars: str
    """The characters that became this glyph, or that it shares with others."""
    cluster: str
    """The same with their letter and all its marks."""
    start: int
    """Where the cluster starts in the word."""
    is_mark: bool


def words_of(instance: Instance, chars: Chars, selected: str) -> list[str]:
    """The words of a string, broken at what is not selected; of a set, each character alone."""
    wanted, kept = as_set(chars), set(selected)
    text = "".join(
        cluster if kept.issuperset(composed(cluster)) and instance.can_shape(cluster) else " "
        for cluster in clusters(wanted.text)
    )
    spelt_out = composed(wanted.text)
    return list(
        dict.fromkeys([*text.split(), *(c for c in selected if c not in spelt_out and instance.has(c))])
    )


def select_text(instance: Instance, chars: Chars, ignore: Chars) -> str:
    """The characters of a text. A letter with marks need not be in the font as one character."""
    wanted, ignored = as_set(chars), set(as_set(ignore).chars)
    typed = [c for c in clusters(wanted.text) if ignored.isdisjoint(c + composed(c)) and not c.isspace()]
    instance.require("".join(cluster for cluster in typed if not instance.can_shape(cluster)))
    of_sets = (
        c for c in wanted.chars if c not in composed(wanted.text) and c not in ignored and instance.has(c)
    )
    selected = composed("".join(typed)) + "".join(of_sets)
    instance.glyphs(selected)  # Raises if one of them is damaged.
    return selected


def shaped(instance: Instance, words: list[str]) -> Iterator[list[Shaped]]:
    """The inked glyphs of each word, in the order of its characters."""
    runs = [instance.shape(word) for word in words]
    drawings = iter(draw(instance.font, [[placed] for run in runs for placed in run]))
    for word, run in zip(words, runs, strict=True):
        starts = sorted({placed.cluster for placed in run})
        ends = dict(zip(starts, [*starts[1:], len(word)], strict=True))
        glyphs = []
        for placed in run:
            start, end = placed.cluster, ends[placed.cluster]
            chars = word[start:end]
            while start and is_mark(word[start]):
                start -= 1
            while end < len(word) and is_mark(word[end]):
                end += 1
            if contours := next(drawings):
                box, mark = enclosing([c.bounds for c in contours]), _is_mark(instance, placed, chars)
                glyphs.append(Shaped(placed, contours, box, chars, word[start:end], start, mark))
        is_reversed = any(unicodedata.bidirectional(char) in ("R", "AL") for char in word)
        yield glyphs[::-1] if is_reversed and run[0].cluster >= run[-1].cluster else glyphs


def _is_mark(instance: Instance, placed: Placed, chars: str) -> bool:
    """Some fonts class a spacing vowel sign as a mark, and some give a real mark an advance."""
    is_nonspacing = [unicodedata.category(char) == "Mn" for char in chars]
    in_gdef = instance.font.face.get_layout_glyph_class(placed.glyph_id) == hb.OTLayoutGlyphClass.MARK
    return not placed.advance or all(is_nonspacing) or (in_gdef and any(is_nonspacing))


def segments(
    text: str, first: list[Placed], second: list[Placed]
) -> Iterator[tuple[str, list[Placed], list[Placed]]]:
    """The shortest pieces of a text that two shapings keep whole, with their glyphs moved to x = 0."""
    shared = {placed.cluster for placed in first} & {placed.cluster for placed in second}
    starts = sorted({0} | {start for start in shared if not is_mark(text[start])})
    pieces: list[list[list[Placed]]] = [[[], []] for _ in starts]
    for side, run in enumerate((first, second)):
        for placed in run:
            pieces[bisect_right(starts, placed.cluster) - 1][side].append(placed)
    for start, end, runs in zip(starts, [*starts[1:], len(text)], pieces, strict=True):
        origins = [next((p.x for p in run if p.advance), run[0].x) if run else 0 for run in runs]
        one, other = ([p._replace(x=p.x - x) for p in run] for run, x in zip(runs, origins, strict=True))
        yield text[start:end], one, other
