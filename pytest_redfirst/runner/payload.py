"""What travels on a test's report to the process that writes the outputs. xdist sends only plain data."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypedDict

import pytest

from ..verdicts.results import CaseResult, GateResult, Verdict, unobserved
from . import PAYLOAD


class GatePart(TypedDict):
    """One test's share of a gate's result."""

    key: str
    """The same for all the tests of a gate."""
    gate: GateResult
    hidden: list[str]
    """A mark for each hidden artifact that the gate judged rightly."""


class Payload(TypedDict):
    """The results of a test's gates, and the files that those results name."""

    gates: list[GatePart]
    files: dict[str, str]
    """Base64, by the path from the project's root."""


def payload_of(report: pytest.TestReport) -> Payload | None:
    return report.__dict__.get(PAYLOAD)


def attach(report: pytest.TestReport, gates: Iterable[GatePart], files: Mapping[str, bytes]) -> None:
    payload: Payload = report.__dict__.setdefault(PAYLOAD, {"gates": [], "files": {}})
    payload["gates"] += gates
    payload["files"] |= {name: base64.b64encode(data).decode() for name, data in files.items()}


def save_files(payload: Payload, root: Path) -> None:
    """Write the files, and take them off the report, which pytest keeps until the run ends."""
    while payload["files"]:
        name, data = payload["files"].popitem()
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(base64.b64decode(data))


def untried(item: pytest.Item, gate_id: str, defect: str, verdict: Verdict) -> GateResult:
    """The result of a gate that has met neither an artifact nor its candidate."""
    file, line, _ = item.location
    case: CaseResult = {"id": item.nodeid, "candidate": "not-run", "path": "", "sha256": "", **unobserved()}
    return {
        "id": gate_id,
        "defect": defect,
        "faces": "files",
        "file": file.replace("\\", "/"),
        "line": (line or 0) + 1,
        "proof": verdict.proof,
        "candidate": "not-run",
        "excused": False,
        "message": verdict.message,
        "advice": verdict.advice,
        "artifacts": [],
        "cases": [case],
        "never_red": [],
        "hidden": None,
    }
