"""Validation by a second corpus. Nothing here names one of its files: the author must not learn them."""

from __future__ import annotations

from pathlib import Path

from ...corpus import storage
from ...corpus.reading import Corpus
from ...corpus.records import Defect
from ...errors import CorpusError, RedfirstError
from ...text import counted
from ...verdicts.results import HiddenCounts
from .answers import Conclusion


def check_unseen(corpus: Corpus, defect: Defect, folder: Path) -> None:
    """Refuse a folder that could show nothing: it has no example of the defect, or one that is on record."""
    try:
        hidden = Corpus(folder, corpus.root).find(defect.name)
        damaged = bool(hidden and hidden.damage)
    except CorpusError:
        hidden, damaged = None, True
    if damaged:
        raise RedfirstError(
            f"The hidden examples of {defect.name} in {folder} are damaged. Whoever keeps them can see how "
            "with `pytest -o redfirst_corpus=DIR`."
        )
    if hidden is None or not hidden.live("rejected"):
        raise RedfirstError(
            f"{folder} has no rejected example of {defect.name}, so it could show nothing. "
            f"They belong in {folder / defect.name / 'rejected'}."
        )
    everything = [each for name in corpus.names() for each in corpus.defect(name).artifacts]
    known = {each.sha256 for each in everything if each.recorded_sha256 or each.path.exists()}
    own = {each.sha256 for each in defect.live()}
    seen = sum(
        each.sha256 in known or not own.isdisjoint(storage.digests_with_either_line_ending(each.path))
        for each in hidden.live()
    )
    if seen:
        raise RedfirstError(
            f"{folder} has {counted(seen, 'example')} already in the corpus, where the author can see "
            "them. Hidden examples must be new."
        )


def hidden_conclusion(counts: HiddenCounts, stage_holds: bool, candidates: list[str]) -> Conclusion:
    reason = (
        f"The gates caught {counts['caught']} of {counts['rejected']} hidden rejected examples, "
        f"and passed {counts['passed']} of {counts['accepted']} accepted."
    )
    right = 0 < counts["caught"] == counts["rejected"] and counts["passed"] == counts["accepted"]
    if right and not stage_holds:
        return Conclusion("fail", f"{reason} But in that run they did not pass the candidate.", candidates)
    return Conclusion("pass" if right else "fail", reason, candidates)
