"""What the page calls a test and a wrong result, and the colour of each verdict."""

from __future__ import annotations

from ...text import clipped
from ...verdicts.results import FAILED_PROOFS

TONES = {
    **dict.fromkeys(("proven", "passed", "done"), "good"),
    **dict.fromkeys((*FAILED_PROOFS, "failed", "stop"), "bad"),
    **dict.fromkeys(("needs-gate", "needs-fix", "needs-validation", "human-decision", "excused"), "warn"),
}
MISTAKES = {"rejected": "missed", "accepted": "false alarm", "candidate": "failed"}


def test_name(node_id: str) -> str:
    """The node id without its file."""
    return clipped(node_id.partition("::")[2] or node_id, 200)
