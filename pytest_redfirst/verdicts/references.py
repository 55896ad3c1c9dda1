"""When a difference from a reference counts as red. After a redesign every old artifact has one."""

from __future__ import annotations

from pathlib import Path

from ..corpus.records import Artifact, Defect
from .results import Trial


class Vouching:
    """Follows one proof, to learn which of today's references an accepted artifact has matched.

    A red counts if the reference was the artifact's own pin, or if an accepted artifact vouches for it. That
    lasts only until one is retired: a later accepted file may be a redesign that still has the defect. For
    a hidden example, it is also enough that the reference is the counterpart of a recorded artifact.
    """

    def __init__(self, defect: Defect, root: Path) -> None:
        self._root = root
        self._may_vouch = not defect.outdated
        self._vouched: set[tuple[str, str]] = set()
        self._public = set(defect.artifacts)
        self._counterparts = {pin for each in defect.live("rejected") for pin in each.pins}

    def judged(self, trial: Trial, case: str, artifact: Artifact) -> Trial:
        # What passes on the fix of some code and fails without it is about that fix, whatever the reference.
        if artifact.role == "rejected" and (artifact.fix or artifact.code == "patch"):
            return trial
        for reference in trial["references"]:
            pin = artifact.pin_for(reference, self._root)
            if artifact.role == "accepted":
                if self._may_vouch and (not pin or pin.equals(self._root / reference)):
                    self._vouched.add((case, reference))
            elif trial["outcome"] == "red" and not pin and not self._is_sound(case, reference, artifact):
                message = f"differs from {reference or 'the reference'}, which is not pinned"
                return {**trial, "outcome": "error", "cause": "unpinned", "message": message}
        return trial

    def _is_sound(self, case: str, reference: str, artifact: Artifact) -> bool:
        is_hidden = artifact not in self._public
        return (case, reference) in self._vouched or (
            is_hidden and any(pin.equals(self._root / reference) for pin in self._counterparts)
        )
