"""Contours that run the wrong way, slivers, and cracks between contours.

Ink is where contours wind, so direction matters wherever two meet: a stroke that runs like a counter cuts a
hole in what it overlaps, and a counter that runs like a stroke fills in. The summed area hides both, so each
contour is held against the others.
"""

from typing import Unpack

import numpy as np

from ..charsets import EVERYTHING, Chars
from ..findings import Deviation, Rule, counted
from ..geometry.outlines import Contour, Floats
from ..geometry.scanlines import scan
from ..opentype.fontfile import Source
from ..opentype.glyph import Glyph
from ..opentype.instance import Instance
from ..verdict import Options, check

_UNCLEAN = Rule("glyphs with a faulty contour", "", over=(0, "faulty"))
_SLIVER = 0.001
"""The mean thickness, as a share of the em, below which a contour is no stroke."""
_SPECK = 0.00025
"""The area, as a share of the em square, below which a hole is no counter."""
_REVERSED = "runs the wrong way, and should be reversed"
_UNSEEN = 0.002
"""A contour with no more area than a square of this side, as a share of the em, does not show."""
_PROBES = 48
_CRACK = 0.0009, 0.005
"""Between these shares of the em, white between two strokes is more than rounding and less than a counter."""
_LINES = 40


def assert_clean_outlines(font: Source, chars: Chars = EVERYTHING, **options: Unpack[Options]) -> None:
    """Fail if a contour runs the wrong way, is a sliver, or leaves a crack beside another."""
    __tracebackhide__ = True
    check(font, chars, options, examine, fault="outlines are not clean", needs="a character with ink")


def examine(instance: Instance, chars: str, *, only_visible: bool = False) -> list[Deviation]:
    """`only_visible` lets be what is drawn right: a mere speck, or a reversed one that stands free."""
    # TrueType and PostScript disagree on which way is outward, and converters often keep the other's.
    sample = instance.inked(chars + "HOnoe").values()
    balance = sum(np.sign(max((c.area for c in glyph.contours), key=abs)) for glyph in sample)
    outward = int(np.sign(balance)) or (-1 if "glyf" in instance.tables else 1)
    glyphs = instance.inked(chars)
    faults = _cracks([glyph for glyph in glyphs.values() if len(glyph.contours) > 1], instance.em)
    for char, glyph in glyphs.items():
        for contour in glyph.contours:
            if only_visible and abs(contour.area) < (_UNSEEN * instance.em) ** 2:
                continue
            others = [other for other in glyph.contours if other is not contour]
            fault = _fault(contour, others, outward, instance.em)
            if fault and not (only_visible and fault == _REVERSED):
                left, bottom, right, top = contour.bounds
                faults[char] = (
                    f"the contour from ({left:.0f}, {bottom:.0f}) to ({right:.0f}, {top:.0f}) {fault}"
                )
                break
    return counted(_UNCLEAN, faults)


def _cracks(glyphs: list[Glyph], em: int) -> dict[str, str]:
    """Where two contours were meant to abut, and a thin line of white runs between them."""
    found = {}
    for upright in (False, True) if glyphs else ():
        spans = [glyph.bounds[::2] if upright else glyph.bounds[1::2] for glyph in glyphs]
        runs = scan([glyph.contours for glyph in glyphs], spans, _LINES, upright=upright)
        white = runs.ends[0, 1:] - runs.ends[1, :-1]
        is_crack = (np.diff(runs.line) == 0) & (white > _CRACK[0] * em) & (white < _CRACK[1] * em)
        # The white in a crotch is as thin, but its edges part.
        is_crack &= np.abs(runs.slopes[0, 1:] - runs.slopes[1, :-1]) < 0.06
        owners = runs.line[1:] // _LINES
        for owner in np.flatnonzero(np.bincount(owners[is_crack]) >= 3).tolist():
            at = np.flatnonzero(is_crack & (owners == owner))[1]
            place = f"{'y' if upright else 'x'} = {runs.ends[1, at]:.0f}"
            found[glyphs[owner].char] = f"a crack of {white[at]:.1f} units at {place} should be closed"
    return found


def _fault(contour: Contour, others: list[Contour], outward: int, em: int) -> str:
    area, length = contour.area, contour.length
    if 2 * abs(area) <= _SLIVER * em * length:
        return f"is a sliver, {2 * abs(area) / (length or 1):.1f} units thick, and should be removed"
    if area * outward < 0 and abs(area) < _SPECK * em**2:
        return "is a hole too small to be a counter, and should be removed"
    probes = _just_inside(contour, _SLIVER * em / 2)
    windings = np.array([outward * _winding(other, probes) for other in others]).reshape(-1, _PROBES)
    on_ink = windings.sum(axis=0) > 0
    if area * outward < 0 and on_ink.mean() < 0.9:
        return "cuts a hole where it overlaps, and should be reversed" if on_ink.any() else _REVERSED
    if area * outward > 0 and on_ink.all():
        # A counter has ink all round it. A stroke that is hidden in another shares an edge with that one.
        around = _just_inside(contour, -_SLIVER * em / 2)
        if any((outward * _winding(other, around) > 0).all() for other in others):
            return "is filled in, and should be reversed to be a counter"
    return ""


def _just_inside(contour: Contour, depth: float) -> Floats:
    """Points evenly spread along the contour, on its inner side."""
    steps = np.diff(contour.points)
    lengths = np.hypot(*steps)
    ends = np.cumsum(lengths)
    along = (np.arange(_PROBES) + 0.5) / _PROBES * ends[-1]
    edge = np.searchsorted(ends, along)
    direction = steps[:, edge] / lengths[edge]
    inward = np.stack([-direction[1], direction[0]]) * np.sign(contour.area)
    probes: Floats = contour.points[:, edge + 1] - direction * (ends[edge] - along) + inward * depth
    return probes


def _winding(contour: Contour, probes: Floats) -> Floats:
    x, y = contour.points[:, None, :] - probes[:, :, None]
    turns = np.arctan2(
        x[:, :-1] * y[:, 1:] - x[:, 1:] * y[:, :-1], x[:, :-1] * x[:, 1:] + y[:, :-1] * y[:, 1:]
    )
    winding: Floats = np.rint(turns.sum(axis=1) / (2 * np.pi))
    return winding
