"""The channel through which every checker says what it measured and where it found fault.

A checker measures, then ends in one call of `judge`. While a gate runs, the plugin listens through
`with Readings()`, which is how reports show margins. With nobody listening, `judge` only passes or raises.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, SupportsFloat, TypeVar

from .errors import CannotMeasure

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[int, int, int, int]
"""x, y, width, height."""

_Source = TypeVar("_Source")


@dataclass(frozen=True, slots=True)
class Measurement:
    """A value and its limit. Under a unit that starts with "%" both are fractions, shown as per cent."""

    name: str
    value: float
    limit: float
    bound: Literal["at_most", "at_least"] = "at_most"
    unit: str = ""

    @property
    def holds(self) -> bool:
        return bool(self.value <= self.limit if self.bound == "at_most" else self.value >= self.limit)

    @property
    def excess(self) -> float:
        """How far the value is past the limit, as a share of the limit. Negative while it holds."""
        past = self.value - self.limit if self.bound == "at_most" else self.limit - self.value
        return past / (abs(self.limit) or 1)

    def __str__(self) -> str:
        digits = 3
        while digits < 17 and self.value != self.limit and len(set(self._shown(digits))) == 1:
            digits += 1
        value, limit = self._shown(digits)
        return f"{self.name} {value} ({self.bound.replace('_', ' ')} {limit})"

    def _shown(self, digits: int) -> tuple[str, str]:
        return quantity(self.value, self.unit, digits), quantity(self.limit, self.unit, digits)


def quantity(number: float, unit: str, digits: int = 3) -> str:
    """The number as people read it, with its unit."""
    if unit.startswith("%"):
        number *= 100
    text = f"{number:.0f}" if 10**digits <= abs(number) < 1e15 else f"{number:.{digits}g}"
    return text + unit if unit[:1] in ("", "%", "°", ":") else f"{text} {unit}"


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault, and its place: characters of a font, or a box on a page (counted from 1)."""

    message: str
    chars: str = ""
    box: Box | None = None
    page: int | None = None
    everywhere: bool = False
    """It is about the size of a picture, or covers all of it, and so says nothing of any one place."""
    part: str = ""
    """The path of a picture that was sought and not found."""


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a replay over which the decision and the expectation both stayed the same."""

    start: str
    end: str
    steps: int
    expected: str
    actual: str
    holds: bool
    right: int = 0
    """Where several stretches are told as one that does not hold: how many of its steps were right."""


@dataclass(slots=True)
class Readings:
    """What the checkers reported during one run of a gate."""

    measurements: list[Measurement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    timeline: list[Span] = field(default_factory=list)
    references: list[Path | None] = field(default_factory=list)
    """What the run asked to compare with; None for a reference that is no file."""
    own_reference: Callable[[Path | None], Path | None] | None = None
    """Gives the reference that the recorded artifact holds in place of today's, if it holds one."""

    def __enter__(self) -> Readings:
        _listening.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _listening.pop()


# Not a context variable: a test's threads and event loops must report to the same listener.
_listening: list[Readings] = []


class CheckFailed(AssertionError):
    """A checker's verdict. `draw`, if there is one, makes a picture of the fault on demand."""

    # With its module before it, the name would push the finding out of pytest's one-line summary.
    __module__ = "builtins"

    def __init__(
        self, message: str, findings: Iterable[Finding] = (), draw: Callable[[], Image] | None = None
    ) -> None:
        super().__init__(message)
        self.findings = tuple(findings)
        self.draw = draw

    def __reduce__(self) -> tuple[object, ...]:
        return AssertionError, self.args


def judge(
    headline: str,
    measurements: Iterable[Measurement],
    findings: Iterable[Finding] = (),
    *,
    timeline: Iterable[Span] = (),
    draw: Callable[[], Image] | None = None,
    shown: int = 8,
) -> None:
    """Report to the listener, and fail if there is a finding or a measurement past its limit.

    Give the findings worst first: the message has the headline and the first `shown` of them.
    """
    __tracebackhide__ = True
    measurements, findings = list(measurements), list(findings)
    for measurement in measurements:
        if math.isnan(measurement.value) or math.isnan(measurement.limit):
            raise CannotMeasure(f"{measurement.name} cannot be judged: the value or the limit is NaN.")
    if _listening:
        _listening[-1].measurements += measurements
        _listening[-1].findings += findings
        _listening[-1].timeline += timeline
    faults = [finding.message for finding in findings] or [str(m) for m in measurements if not m.holds]
    if not faults:
        return
    if len(faults) > shown:
        faults[shown:] = [f"and {len(faults) - shown} more"]
    raise CheckFailed("\n  ".join([headline, *faults] if headline else faults), findings, draw)


def assert_within(
    value: SupportsFloat,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
    name: str = "value",
    unit: str = "",
) -> None:
    """Assert that a number keeps to its limits, and let the report show by what margin."""
    __tracebackhide__ = True
    if at_most is None and at_least is None:
        raise CannotMeasure(f"assert_within({name}) could never fail. Give at_most=, at_least= or both.")
    if at_most is not None and at_least is not None and at_least > at_most:
        raise CannotMeasure(f"assert_within({name}) could never pass: at_least is above at_most.")
    measurements = []
    if at_most is not None:
        measurements.append(Measurement(name, float(value), float(at_most), "at_most", unit))
    if at_least is not None:
        measurements.append(Measurement(name, float(value), float(at_least), "at_least", unit))
    judge("", measurements)


def reference(path: _Source) -> _Source | Path:
    """What to compare with: `path` itself or, during a proof, the artifact's own pinned reference."""
    if not _listening:
        return path
    readings = _listening[-1]
    today = Path(path).absolute() if isinstance(path, str | os.PathLike) else None
    if today not in readings.references:
        readings.references.append(today)
    own = readings.own_reference(today) if readings.own_reference else None
    return own or path
