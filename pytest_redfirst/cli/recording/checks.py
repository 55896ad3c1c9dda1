"""What `reject` and `accept` find out before they write anything."""

from __future__ import annotations

import os
from pathlib import Path

from ... import content
from ...corpus import sources, storage
from ...corpus.last_run import judged_files
from ...corpus.names import folded
from ...corpus.reading import Corpus
from ...corpus.records import Artifact
from ...errors import CorpusError
from ...verdicts.refusals import ABOUT_BYTES
from ..running import run_gates


def may_have_gates(corpus: Corpus, defect: str) -> bool:
    """Whether any module spells the defect's name. Starting pytest to find out would take far longer."""
    wanted = folded(defect)
    for parent, folders, files in os.walk(corpus.root):
        folders[:] = [each for each in folders if not sources.is_tools_own(Path(parent, each))]
        for path in (Path(parent, name) for name in files if name.endswith(".py")):
            if path.is_file() and wanted in folded(path.read_text(encoding="utf-8", errors="replace")):
                return True
    # A name that is put together at run time is in no module, but it is in the note of the last run.
    return bool(judged_files(corpus, defect))


def replaceable(corpus: Corpus, defect: str, name: str) -> Artifact:
    """The artifact that --replaces names. One that a gate passes is no stale record but a gap in the gate."""
    stale = corpus.defect(defect).artifact(f"rejected/{name}")
    gates = run_gates(corpus, stale.defect)["gates"] if may_have_gates(corpus, defect) else []
    for gate in gates:
        for each in gate["artifacts"]:
            if (each["role"], each["name"], each["outcome"]) == ("rejected", stale.name, "green"):
                raise CorpusError(
                    f"{gate['id']} passes {stale.name}, so that cannot be replaced: make the gate fail on "
                    "it. If it does not show the defect after all, `redfirst retire --mistake` says so on "
                    "record."
                )
    return stale


def refuse_rejected_content(corpus: Corpus, name: str, path: Path) -> None:
    """A rejected artifact saved again can neither be accepted nor replace another."""
    defect = corpus.find(name)
    if not defect or defect.about == "bytes" or not path.exists():
        return
    sha256 = storage.digest(path)
    for each in defect.live("rejected"):
        if not each.code and each.sha256 != sha256 and content.same(path, each.path):
            raise CorpusError(
                f"{path} has the same content as the rejected {each.name}, so nothing was recorded. "
                f"{ABOUT_BYTES}"
            )
