"""Finding out whether a candidate that a review once failed is still in the project."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .. import content
from ..corpus import storage
from ..corpus.records import Defect
from ..errors import RedfirstError
from ..verdicts.results import GateResult


def content_at(root: Path, defect: Defect, paths: Sequence[str]) -> str:
    """One digest for the content of these files or folders, which for one path is its own."""
    digest = storage.digest if defect.about == "bytes" else content.digest
    files = [root / path for path in sorted(paths)]
    digests = [digest(file) if file.is_file() or file.is_dir() else "absent" for file in files]
    return digests[0] if len(digests) == 1 else hashlib.sha256(" ".join(digests).encode()).hexdigest()


def versions_today(root: Path, defect: Defect, gates: Sequence[GateResult]) -> set[str]:
    """The hashes and contents of today's candidates. If no review ever failed one, nothing is read.

    A gate's result names no code, and a matter of taste has no gate, so beside what the gates judged this
    looks wherever a failed candidate was.
    """
    fails = [each for each in defect.decisions if each.result == "fail" and each.method != "hidden"]
    if not fails:
        return set()
    cases = [case for gate in gates for case in gate["cases"] if case["sha256"]]
    versions = {case["sha256"] for case in cases}
    places = {(case["path"],) for case in cases} | {judged.paths for each in fails for judged in each.judged}
    for paths in filter(None, places):
        with suppress(RedfirstError):  # What cannot be read is not what the review saw.
            versions.add(content_at(root, defect, paths))
    return versions
