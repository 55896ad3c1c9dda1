"""The run joined to the corpus: each defect's artifacts and candidates, with what each gate saw in them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...corpus.last_run import KEPT
from ...corpus.names import folded
from ...verdicts.results import CaseResult, GateResult, Observed, gate_failed
from ..model import DefectReport, RecordedArtifact, Report
from .close_ups import Figure
from .embedding import Embedded, Picture

Role = Literal["rejected", "accepted", "candidate"]
ROLES: tuple[Role, ...] = ("rejected", "accepted", "candidate")
_RIGHT = {"rejected": ("red",), "accepted": ("green",), "candidate": ("passed", "skipped", "not-run")}


class Observation(NamedTuple):
    """What one gate saw in an artifact, or one of its tests in the candidate."""

    role: Role
    name: str
    test: str
    outcome: str
    observed: Observed
    red_cases: Sequence[str] = ()

    @property
    def wrong(self) -> bool:
        return self.outcome not in _RIGHT[self.role]


@dataclass(eq=False)
class ListedFile:
    """An artifact or a candidate of one defect, with what each gate saw in it."""

    role: Role
    name: str
    path: str
    record: RecordedArtifact | None = None
    sha256: str = ""
    """Of a candidate, when it was judged."""
    observations: dict[int, list[Observation]] = field(default_factory=dict)
    """Under the gate's place in its section."""
    anchor: str = ""
    """Set for the entries that get a card."""
    preview: Embedded | None = None
    complaints: list[Picture] = field(default_factory=list)

    @property
    def seen(self) -> list[Observation]:
        """The most telling first."""
        every = [each for observations in self.observations.values() for each in observations]
        return sorted(every, key=lambda each: (not each.wrong, not each.observed["findings"]))

    @property
    def deliberate(self) -> bool:
        return bool(self.record and self.record["deliberate"])

    @property
    def wrong(self) -> bool:
        return any(each.wrong for observations in self.observations.values() for each in observations)


@dataclass(eq=False)
class Section:
    """A defect's part of the page."""

    defect: DefectReport
    gates: list[GateResult]
    """Those that failed come first."""
    entries: list[ListedFile]
    """By role; within each, those that a gate got wrong come first and deliberate ones last."""
    anchor: str
    close_up: list[Figure] = field(default_factory=list)
    """A rejected picture and today's."""

    @property
    def key(self) -> str:
        return folded(self.defect["name"])

    @property
    def failed(self) -> bool:
        return any(map(gate_failed, self.gates))

    def of_role(self, role: Role) -> list[ListedFile]:
        return [entry for entry in self.entries if entry.role == role]

    def seen_by(self, gate: int) -> list[Observation]:
        return [each for entry in self.entries for each in entry.observations.get(gate, ())]


def sections_of(report: Report) -> list[Section]:
    """A section for each defect, the most urgent first."""
    gates = defaultdict(list)
    for gate in sorted(report["gates"], key=lambda gate: not gate_failed(gate)):
        gates[folded(gate["defect"])].append(gate)
    sections = []
    for number, defect in enumerate(report["defects"], 1):
        own = gates[folded(defect["name"])]
        sections.append(Section(defect, own, _entries(defect, own), f"defect-{number}"))
    return sorted(
        sections,
        key=lambda each: (
            not each.failed,
            each.defect["recommendation"] == "continue",
            not each.gates,
            each.defect["stage"] == "done",
        ),
    )


def _entries(defect: DefectReport, gates: list[GateResult]) -> list[ListedFile]:
    entries: dict[tuple[str, ...], ListedFile] = {
        (each["role"], each["name"]): ListedFile(each["role"], each["name"], each["path"], each)
        for each in defect["artifacts"]
        if each["retired"] is None
    }
    for place, gate in enumerate(gates):
        for result in gate["artifacts"]:
            role, name = result["role"], result["name"]
            entry = entries.setdefault((role, name), ListedFile(role, name, ""))
            entry.observations[place] = [
                Observation(role, name, gate["id"], result["outcome"], result, result["red_cases"])
            ]
        for case in gate["cases"]:
            fresh = ListedFile("candidate", _candidate_name(gate, case), case["path"], sha256=case["sha256"])
            entry = entries.setdefault(("candidate", fresh.name, fresh.sha256), fresh)
            observation = Observation("candidate", entry.name, case["id"], case["candidate"], case)
            entry.observations.setdefault(place, []).append(observation)
    return sorted(
        entries.values(), key=lambda entry: (ROLES.index(entry.role), not entry.wrong, entry.deliberate)
    )


def _candidate_name(gate: GateResult, case: CaseResult) -> str:
    if case["path"] and not case["path"].startswith(KEPT):
        return case["path"]
    return "Today's code" if gate["faces"] == "code" else "Today's candidate"
