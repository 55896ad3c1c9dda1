"""Baselines from public repositories, before and after a commit. `image_pairs.csv` lists them.

The labels are model-labelled, from the commit's message and from looking at both pictures. Git fetches only
the listed files, into REDFIRST_CLONES/OWNER/NAME; a clone that is already there is used as it is.
"""

from __future__ import annotations

import csv
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RealPair:
    """One baseline on both sides of a commit, and whether the change is "harmless" or a "defect"."""

    kind: str
    label: str
    after: Path
    before: Path


def gathered(folder: Path, use: str) -> list[RealPair]:
    """The pairs that are "tuned on" or "kept aside". Their pictures are written into `folder`."""
    clones = Path(os.environ.get("REDFIRST_CLONES") or Path(tempfile.gettempdir(), "redfirst-clones"))
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as listing:
        rows = [row for row in csv.DictReader(listing) if row["use"] == use]
    pairs = []
    for number, row in enumerate(rows):
        clone = clones / row["repository"]
        if not clone.exists():
            address = f"https://github.com/{row['repository']}.git"
            subprocess.run(
                ["git", "clone", "--quiet", "--bare", "--filter=blob:none", address, clone], check=True
            )
        after, before = folder / f"{number}-after.png", folder / f"{number}-before.png"
        for target, revision in ((after, row["commit"]), (before, row["commit"] + "^")):
            command = ["git", "-C", str(clone), "cat-file", "blob", f"{revision}:{row['path']}"]
            target.write_bytes(subprocess.check_output(command))
        pairs.append(RealPair(row["kind"], row["label"], after, before))
    return pairs
