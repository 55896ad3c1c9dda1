"""Whether a failed assertion on a rejected artifact is about the recorded defect, and so counts as red."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..corpus.place import EVERYWHERE, Place
from ..corpus.records import Artifact
from ..measurement import Finding

NO_PLACE = "it differs in size or all over, which says nothing of any one place"


def places_of(findings: Sequence[Finding]) -> list[Place]:
    """On a page that has another size, or differs all over, nothing is at a place that can be compared."""
    unlike = {finding.page for finding in findings if finding.everywhere}
    found = (Place(each.chars.strip(), each.box, each.page) for each in findings if each.page not in unlike)
    return list(dict.fromkeys(place for place in found if place.chars or place.box))


def at_fault(artifact: Artifact, findings: Sequence[Finding]) -> list[Place]:
    """Where the complaint may be: at `where`, or else at the places on record, or else at these findings."""
    if artifact.where:
        return [Place.parse(artifact.where)]
    return [place for pin in artifact.pins for place in pin.places] or places_of(findings)


def untouched(places: Iterable[Place], findings: Sequence[Finding]) -> list[Place]:
    """The places at which nothing was found. A check that reports no places is taken to see them all."""
    found = places_of(findings)
    return [place for place in places if found and not any(map(place.touches, found))]


def other_reason(
    artifact: Artifact,
    message: str,
    findings: Sequence[Finding],
    match: re.Pattern[str] | None,
    compared: bool,
) -> str:
    """Why the failure is not about the defect. Empty if it may be. `compared` is with a reference."""
    if match and not match.search(message):
        return f"the failure does not match {match.pattern!r}"
    if artifact.where == EVERYWHERE:
        return ""
    if compared and any(finding.everywhere for finding in findings) and not places_of(findings):
        return NO_PLACE
    if artifact.where and untouched([Place.parse(artifact.where)], findings):
        return f"no finding touches {artifact.where}"
    return ""
