"""Contours that run the wrong way, and slivers.

Ink is where contours wind, so direction matters wherever two meet: a stroke that runs like a counter cuts a
hole in what it overlaps, and a counter that runs like a stroke fills in. The summed area hides both, so each
contour is held against the others.
"""

from typing import Unpack

import numpy as np

from ..charsets import EVERYTHING, Chars
from ..findings import Deviation, Rule, counted
from ..geometry.outlines import Contour, Floats
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..verdict import Options, check

_UNCLEAN = Rule("glyphs with a faulty contour", "", over=(0, "faulty"))
_SLIVER = 0.001
"""The mean thickness, as a share of the em, below which a contour is no stroke."""
_SPECK = 0.00025
"""The area, as a share of the em square, below which a hole is no counter."""
_REVERSED = "runs the wrong way, and should be reversed"
_PROBES = 48


def assert_clean_outlines(font: Source, chars: Chars = EVERYTHING, **options: Unpack[Options]) -> None:
    """Fail if a contour runs the wrong way, or is a sliver."""
    __tracebackhide__ = True
    check(font, chars, options, examine, fault="outlines are not clean", needs="a character with ink")


def examine(instance: Instance, chars: str, *, only_visible: bool = False) -> list[Deviation]:
    """A reversed contour that overlaps nothing is drawn right, so with `only_visible` it is let be."""
    # TrueType and PostScript disagree on which way is outward, and converters often keep the other's.
    sample = instance.inked(chars + "HOnoe").values()
    balance = sum(np.sign(max((c.area for c in glyph.contours), key=abs)) for glyph in sample)
    outward = int(np.sign(balance)) or (-1 if "glyf" in instance.tables else 1)
    faults = {}
    for char, glyph in instance.inked(chars).items():
        for contour in glyph.contours:
            others = [other for other in glyph.contours if other is not contour]
            fault = _fault(contour, others, outward, instance.em)
            if fault and not (only_visible and fault == _REVERSED):
                left, bottom, right, top = contour.bounds
                faults[char] = (
                    f"the contour from ({left:.0f}, {bottom:.0f}) to ({right:.0f}, {top:.0f}) {fault}"
                )
                break
    return counted(_UNCLEAN, faults)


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
    if area * outward > 0 and on_ink.all() and (windings > 0).all(axis=1).any():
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
