"""Whether a failed assertion on a rejected artifact is about the recorded defect, and so counts as red."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..corpus.place import Place
from ..corpus.records import Artifact
from ..measurement import Finding


def other_reason(
    artifact: Artifact, message: str, findings: Sequence[Finding], match: re.Pattern[str] | None
) -> str:
    """Why the failure is not about the defect. Empty if it may be."""
    if match and not match.search(message):
        return f"the failure does not match {match.pattern!r}"
    placed = [finding for finding in findings if finding.chars or finding.box]
    if artifact.where and placed:
        place = Place.parse(artifact.where)
        if not any(place.is_touched_by(finding.chars, finding.box) for finding in placed):
            return f"no finding touches {artifact.where}"
    return ""
