"""The checkers that hold characters against the rest of their font, or against those in `like=`."""

from collections.abc import Iterable, Mapping
from typing import Unpack

from ...errors import CannotMeasure
from ..charsets import CYRILLIC, GREEK, Chars, as_set
from ..findings import Deviation
from ..opentype.fontfile import Source
from ..opentype.instance import Instance
from ..verdict import Options, check, checked_tolerance
from . import letters

_SCRIPTS = CYRILLIC + GREEK
ASPECTS = {
    "height": "a character that lines up with one of the models",
    "weight": "a stem, a bowl or a diagonal",
    "spacing": "a letter, a figure or a common symbol, with an advance",
    "structure": "a letter, a figure or a bracket",
    "slant": "a letter with a straight stem, such as н or П",
}
"""Each with what it needs in order to measure anything."""


def assert_height(
    font: Source,
    chars: Chars = _SCRIPTS,
    *,
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if characters are shorter or taller than their models. `tolerance` is a share of the height."""
    __tracebackhide__ = True
    _match(font, chars, like, {"height": tolerance}, options)


def assert_weight(
    font: Source,
    chars: Chars = _SCRIPTS,
    *,
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if strokes are heavier or lighter than the models'. `tolerance` is a share of the thickness."""
    __tracebackhide__ = True
    _match(font, chars, like, {"weight": tolerance}, options)


def assert_spacing(
    font: Source,
    chars: Chars = _SCRIPTS,
    *,
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if the characters are looser or tighter than their models. `tolerance` is a share of the em."""
    __tracebackhide__ = True
    _match(font, chars, like, {"spacing": tolerance}, options)


def assert_structure(
    font: Source,
    chars: Chars = _SCRIPTS,
    *,
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if the characters are built unlike their models. `tolerance` is the share that may differ."""
    __tracebackhide__ = True
    _match(font, chars, like, {"structure": tolerance}, options)


def assert_slant(
    font: Source,
    chars: Chars = _SCRIPTS,
    *,
    like: Chars | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> None:
    """Fail if stems lean more or less than the models'. `tolerance` is in degrees."""
    __tracebackhide__ = True
    _match(font, chars, like, {"slant": tolerance}, options)


def assert_consistent(
    font: Source,
    chars: Chars = _SCRIPTS,
    *,
    like: Chars | None = None,
    tolerance: Mapping[str, float] | None = None,
    **options: Unpack[Options],
) -> None:
    """Check height, weight, spacing, structure and slant, and report every fault in one failure.

    The five have different units, so `tolerance` names those that it sets: `{"weight": 0.1}`.
    """
    __tracebackhide__ = True
    if tolerance is not None and not (isinstance(tolerance, Mapping) and tolerance.keys() <= ASPECTS.keys()):
        raise CannotMeasure(
            f"assert_consistent takes a tolerance for each of {', '.join(ASPECTS)}, "
            f"as in tolerance={{'weight': 0.1}}, not {tolerance!r}."
        )
    _match(font, chars, like, {aspect: (tolerance or {}).get(aspect) for aspect in ASPECTS}, options)


def _match(
    font: Source, chars: Chars, like: Chars | None, tolerances: Mapping[str, float | None], options: Options
) -> None:
    __tracebackhide__ = True
    limits = {aspect: checked_tolerance(limit) for aspect, limit in tolerances.items()}

    def examine(instance: Instance, selected: str) -> Iterable[Deviation]:
        return letters.examine(instance, selected, "" if like is None else instance.select(like), limits)

    aspect = next(iter(tolerances))
    subject = f"the {aspect}" if len(tolerances) == 1 else "the design"
    models = "the rest of the font" if like is None else as_set(like).name
    fault = f"{subject} of {as_set(chars).name} does not match {models}"
    check(font, chars, options, examine, fault=fault, needs=ASPECTS[aspect])
