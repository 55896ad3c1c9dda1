"""From deviations to a verdict, in the same way for every checker.

A checker says only how far each thing is off, and by which rule. Limits are applied here, so every finding
has a measurement behind it, and `tolerance=T` is green exactly when no measurement's value is above T.
"""

import math
import os
import pathlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, TypedDict

from ..errors import CannotMeasure
from ..measurement import judge
from .charsets import Chars, as_set
from .findings import Deviation, Result, findings_of, measurements_of
from .opentype.font import Features, Font, Location, load
from .opentype.fontfile import Source
from .opentype.instance import Instance

if TYPE_CHECKING:
    from PIL.Image import Image

_NOISE = 9
"""Decimals kept of a deviation, so that arithmetic cannot fail a tolerance of 0."""
_WORSE = 0.2
"""A known fault has got worse when it has grown by this share of its limit."""


class InstanceOptions(TypedDict, total=False):
    """Which glyphs of the file are meant."""

    location: Location | None
    features: Features | None
    language: str | None
    face: int | None


class SelectionOptions(InstanceOptions, total=False):
    """Which glyphs are meant, and which characters are left out."""

    ignore: Chars


class Options(SelectionOptions, total=False):
    """The options that every checker takes."""

    known: Source | None


Examine = Callable[[Instance, str], Iterable[Deviation]]
Select = Callable[[Instance, Chars, Chars], str]


def split(options: SelectionOptions) -> tuple[Chars, InstanceOptions]:
    if unknown := options.keys() - SelectionOptions.__optional_keys__:
        raise TypeError(f"This checker has no option {', '.join(sorted(unknown))}.")
    choice = options.copy()
    return choice.pop("ignore", ""), choice


def checked_tolerance(tolerance: float | None) -> float | None:
    if tolerance is not None and (not isinstance(tolerance, int | float) or not 0 <= tolerance < math.inf):
        raise CannotMeasure(f"tolerance= takes a finite number, 0 or more, not {tolerance!r}.")
    return tolerance


def tolerating(tolerance: float | None, examine: Examine) -> Examine:
    """The same examination, with one limit in place of all the defaults."""
    if (limit := checked_tolerance(tolerance)) is None:
        return examine
    return lambda instance, chars: [d._replace(rule=d.rule.at(limit)) for d in examine(instance, chars)]


def check(
    font: Source,
    chars: Chars,
    options: Options,
    examine: Examine,
    *,
    fault: str,
    needs: str,
    select: Select = Instance.select,
) -> None:
    """Examine the characters at each instance of the font, and judge all of it together."""
    __tracebackhide__ = True
    selection = options.copy()
    known = _accepted_build(selection.pop("known", None), font)
    ignore, choice = split(selection)
    results: list[Result] = []
    lacking = ""
    for instance in (opened := load(font)).instances(**choice):
        selected = select(instance, chars, ignore)
        found = _results(instance, examine(instance, selected))
        if not found:
            raise instance.cannot(f"has nothing to measure in {as_set(chars).name}: this check needs {needs}")
        if known and any(result.fails for result in found):
            found = _allowing(found, _known_faults(known, instance, selected, examine))
        results += found
        lacking = lacking or instance.lacking(selected)
    faults = sorted((r for r in results if r.fails), key=lambda result: result.severity, reverse=True)
    # A build that has lost a feature may rightly fail for it, but it must not pass as if the feature were on.
    if lacking and not faults:
        raise CannotMeasure(f"{opened.name} {lacking}.")
    headline = f"{opened.name}: {fault}" + f". It {lacking}" * bool(lacking)

    def draw() -> "Image":
        from .specimen import specimen_of

        worst = faults[0].instance
        return specimen_of(worst, findings_of([f for f in faults if f.instance is worst]))

    judge(headline, measurements_of(results), findings_of(faults), draw=draw, shown=16)


def _results(instance: Instance, deviations: Iterable[Deviation]) -> list[Result]:
    return [
        Result(abs(round(float(d.amount), _NOISE)), d.side[0], d, d.instance or instance) for d in deviations
    ]


def _accepted_build(known: Source | None, font: Source) -> Font | None:
    if isinstance(known, str | os.PathLike) and isinstance(font, str | os.PathLike):
        with suppress(OSError):
            if pathlib.Path(known).samefile(font):
                raise CannotMeasure(
                    f"known= names {os.fspath(font)} itself, so this check could never fail. "
                    "Give a copy of an accepted build, which the next build does not overwrite."
                )
    return None if known is None else load(known)


def _known_faults(known: Font, instance: Instance, chars: str, examine: Examine) -> dict[object, float]:
    """The size of each fault of the accepted build. What it lacks, or cannot show, excuses nothing."""
    with suppress(CannotMeasure):
        old = known.instance_like(instance)
        # Of a character that both builds lack, the lack itself may be the known fault.
        shared = "".join(char for char in chars if old.can_shape(char) or not instance.has(char))
        faults = sorted((r for r in _results(old, examine(old, shared)) if r.fails), key=lambda r: r.value)
        return {key: result.value for result in faults for key in result.deviation.keys}
    return {}


def _allowing(results: list[Result], known: dict[object, float]) -> list[Result]:
    """The same results, with the limit of each known fault raised to its known size."""
    allowed = []
    for result in results:
        sizes = [known.get(key, 0) for key in result.deviation.keys]
        if not result.fails or not (size := min(sizes, default=0)):
            allowed.append(result)
        elif result.deviation.rule.unit:
            allowed.append(result._replace(limit=size + _WORSE * result.limit))
        else:
            allowed.append(result._replace(value=0))
    return allowed
