"""What running a gate gave, as plain data: it crosses from xdist's workers and goes into the JSON report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from ..measurement import Finding, Measurement

Outcome = Literal["red", "green", "error"]
Cause = Literal[
    "", "crash", "skip", "timeout", "fixture", "untaken", "other-reason", "unpinned", "no-baseline", "stale",
    "control", "sandbox",
]  # fmt: skip
Proof = Literal["proven", "skipped", "blind", "too-strict", "empty", "broken"]
Candidate = Literal["passed", "failed", "skipped", "not-run"]

FAILED_PROOFS = ("blind", "too-strict", "empty", "broken")


class Verdict(NamedTuple):
    """A gate's proof and, unless it is proven, what is wrong and what to do about it."""

    proof: Proof
    message: str = ""
    advice: str = ""


class Observed(TypedDict):
    """What the checkers said in one run. The dicts hold the fields of Measurement, Finding and Span."""

    message: str
    measurements: list[dict[str, Any]]
    findings: list[dict[str, Any]]
    timeline: list[dict[str, Any]]
    references: list[str]
    """The paths that the run asked to compare with, from the project's root; "" for one that is no file."""


class Judgement(Observed):
    """What a run on a recorded artifact came to."""

    outcome: Outcome
    cause: Cause
    """Why the outcome is an error."""
    advice: str
    """What to do about an error on recorded code, where the cause alone does not tell."""


class Trial(Judgement):
    """One case of a gate on one recorded artifact. What it adds is for the rules, and is in no report."""

    site: int
    """Equal, within a process, for reds that came from the same lines."""
    raised: str
    """The type of an exception from the test's call that was no assertion of the gate's own."""
    unseen: list[str]
    """The places recorded with the artifact's pins that no finding touched."""
    raised_in: str
    """The innermost of the project's files in that exception's traceback."""
    has_baseline: bool
    """Whether a snapshot plugin compared something."""


class ArtifactResult(Judgement):
    """A gate on one recorded artifact: the trial that decided, and every case that was red."""

    name: str
    role: Literal["rejected", "accepted"]
    red_cases: list[str]


class CaseResult(Observed):
    """One test of a gate on today's candidate."""

    id: str
    candidate: Candidate
    path: str
    """From the project's root, or absolute. Empty if the candidate is no file."""
    sha256: str


class HiddenCounts(TypedDict):
    """All that is told of a run on hidden examples."""

    rejected: int
    caught: int
    accepted: int
    passed: int


class GateResult(TypedDict):
    """A gate's proof, and what its tests made of the candidate."""

    id: str
    defect: str
    faces: Literal["files", "code"]
    file: str
    line: int
    proof: Proof
    candidate: Candidate
    message: str
    """What is wrong with the proof."""
    advice: str
    """What to do about it. Lines that start with two spaces are commands."""
    artifacts: list[ArtifactResult]
    cases: list[CaseResult]
    never_red: list[str]
    hidden: HiddenCounts | None
    excused: NotRequired[bool]
    """The candidate failed, and an xfail mark said that it would."""


def unobserved(message: str = "") -> Observed:
    return {"message": message, "measurements": [], "findings": [], "timeline": [], "references": []}


def error_trial(cause: Cause, message: str) -> Trial:
    return {
        **unobserved(message),
        "outcome": "error",
        "cause": cause,
        "advice": "",
        "site": 0,
        "raised": "",
        "unseen": [],
        "raised_in": "",
        "has_baseline": False,
    }


def closest(measurements: Iterable[Mapping[str, Any]]) -> Measurement | None:
    """The measurement that decides: the one furthest past its limit, or else nearest to it."""
    return max((Measurement(**each) for each in measurements), key=lambda each: each.excess, default=None)


def findings_of(seen: Observed) -> list[Finding]:
    return [Finding(**{**each, "box": each.get("box") and tuple(each["box"])}) for each in seen["findings"]]


def gate_failed(gate: GateResult) -> bool:
    return gate["proof"] in FAILED_PROOFS or (gate["candidate"] == "failed" and not gate.get("excused"))
