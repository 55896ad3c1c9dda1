"""Whether a check's red is about what was complained of, or another way in which two builds differ."""

from __future__ import annotations

import re
import unicodedata

from ...corpus.place import EVERYWHERE
from ...corpus.records import Defect
from ...verdicts.red import other_reason
from .proposals import Proposal
from .trials import Observation

_SCRIPT = re.compile(
    r"\b(latin|cyrillic|greek|armenian|georgian|hebrew|arabic|devanagari|bengali|tamil|thai|hangul)\b",
    re.IGNORECASE,
)
_LONE_LETTER = re.compile(r"(?<![\w.-])(?<!\w['’])(?![aAI] )[^\W\d_](?![\w-]|['’.]\w)")
"""A letter that stands alone, other than the words "a" and "I" and a part of "it's" or "x-height"."""


def is_named(about: str, complaint: str) -> bool:
    """Whether the complaint speaks of what a check measures."""
    spaced = re.sub(r"[-_\s]+", " ", complaint)  # A defect's name is part of the complaint.
    return bool(about) and any(re.search(about, text, re.IGNORECASE) for text in (complaint, spaced))


def is_about_the_complaint(proposal: Proposal, red: Observation, defect: Defect, complaint: str) -> bool:
    """The findings must touch a place that the records name. With no place to go by, the words decide."""
    wheres = {each.where for each in defect.live("rejected")}
    if red.compares and EVERYWHERE in wheres:
        return True
    with_a_place = [each for each in defect.live("rejected") if each.where not in ("", EVERYWHERE)]
    placed = any(finding.chars or finding.box for finding in red.findings)
    if with_a_place and placed:
        return any(
            not other_reason(each, red.message, red.findings, None, bool(red.compares))
            for each in with_a_place
        )
    if proposal.about:
        found = "".join(finding.chars for finding in red.findings)
        return is_named(proposal.about, complaint) and _agrees_on_characters(found, complaint, defect)
    # Only the project's own hook, which chose it for this defect, ties such a check to the complaint.
    return not placed and not red.compares


def _agrees_on_characters(found: str, complaint: str, defect: Defect) -> bool:
    """Most fonts have some letter too short. If the complaint names a script or letters, it must be those."""
    scripts = {name.upper() for name in _SCRIPT.findall(complaint)}
    letters = _bases("".join(_LONE_LETTER.findall(complaint.removeprefix(defect.name))))
    if not found or not (scripts or letters):
        return True
    if not letters and not any(map(str.isalpha, found)):
        return True  # As in "the figures are shorter than the Latin capitals".
    return not letters.isdisjoint(_bases(found)) or any(
        unicodedata.name(char, "").partition(" ")[0] in scripts for char in found
    )


def _bases(chars: str) -> set[str]:
    return set(filter(str.isalpha, unicodedata.normalize("NFD", chars)))
